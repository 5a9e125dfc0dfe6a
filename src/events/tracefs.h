/* Reaching tracefs, which describes the kernel's tracepoints. */
#ifndef EVENTS_TRACEFS_H
#define EVENTS_TRACEFS_H

#include "base/buffer.h"

/* Returns a descriptor of its top folder, or a negative errno. Where it is not mounted, a
 * privileged caller gets a mount that is attached nowhere and ends with the descriptor. */
int tracefs_open(const char *root, struct sonde_error *error);

/* Adds the file with a formatted path to the buffer. Returns 0 or a negative errno. */
PRINTF_LIKE(3) int tracefs_read(int tracefs_fd, struct buffer *contents, const char *format, ...);

#endif

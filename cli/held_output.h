/* Text that would spoil the screen waits here until that is closed. Any thread may add to it. */
#ifndef CLI_HELD_OUTPUT_H
#define CLI_HELD_OUTPUT_H

#include <stddef.h>

void held_output_begin(void);
/* Writes what was held to standard error. Only the last few kilobytes are kept. */
void held_output_end(void);

/* Takes in what can be read at once from a descriptor that does not block. Returns as read(). */
long held_output_read(int fd);
/* A sonde_notice_fn that prints a warning, now or when the holding ends. */
void held_output_notice(void *context, const char *message);

#endif

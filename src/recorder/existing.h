/* Records for what exists before recording starts, which the kernel therefore does not report.
 * `id` is that of an event, for their trailers. */
#ifndef RECORDER_EXISTING_H
#define RECORDER_EXISTING_H

#include "recorder/stream.h"

/* Adds the mappings of the kernel and its modules, or a notice if their addresses are hidden. */
int existing_kernel(struct stream *stream, uint64_t id, const char *root,
		    const struct notifier *notifier, struct sonde_error *error);

/* Names a launched command for the moments before its exec does. */
int existing_command(struct stream *stream, uint64_t id, pid_t pid, const char *program,
		     struct sonde_error *error);

#endif

/* Records for what exists before recording starts, which the kernel therefore does not report. */
#ifndef RECORDER_EXISTING_H
#define RECORDER_EXISTING_H

#include "events/target.h"
#include "recorder/archive.h"

/* Adds the mappings of the kernel and its modules, or a notice if their addresses are hidden. */
int existing_kernel(struct archive *archive, const struct backend *backend,
		    const struct notifier *notifier, struct sonde_error *error);

/* Names a launched command for the moments before its exec does. */
int existing_command(struct archive *archive, pid_t pid, const char *program,
		     struct sonde_error *error);

/* Names the threads of the target's processes, or of all, and adds their executable mappings, or
 * with `data` all mappings. A process that has gone, or may not be inspected, is left out. */
int existing_tasks(struct archive *archive, const struct target *target, bool data,
		   struct sonde_error *error);

#endif

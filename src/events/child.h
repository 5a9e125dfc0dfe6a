/* A command as an ordinary child process. These are the operations of events/backend.h. */
#ifndef EVENTS_CHILD_H
#define EVENTS_CHILD_H

#include "events/backend.h"

int child_launch(struct backend *backend, const struct launch_options *options,
		 struct backend_command **command, struct sonde_error *error);
int child_start(struct backend_command *command, struct sonde_error *error);
/* The same, but it leaves waiting for a child that failed to the caller. */
int child_release(struct backend_command *command, struct sonde_error *error);
int child_wait(struct backend_command *command, bool block);
int child_signal(struct backend_command *command, int signal);
void child_free(struct backend_command *command);

#endif

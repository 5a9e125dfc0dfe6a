/* The loop of a running recorder: when to read the rings, to dump, to change rates and to end. */
#ifndef RECORDER_ROUNDS_H
#define RECORDER_ROUNDS_H

#include "events/target.h"
#include "recorder/collector.h"
#include "recorder/worker.h"

struct rounds_parts {
	const struct sonde_recorder_options *options;
	const struct notifier *notifier;
	struct rig *rig;
	struct collector *collector;
	struct worker *worker;
	struct target *target;
	struct backend_command *command; /* or NULL */
	int dump_fd;			 /* an eventfd */
	uint64_t started_ms;
};

/* Returns once the worker has the last batch, with the events turned off. */
int rounds_run(const struct rounds_parts *parts, struct sonde_error *error);

#endif

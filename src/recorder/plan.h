/* From the options to the attributes that events are opened with, and the size of the rings. */
#ifndef RECORDER_PLAN_H
#define RECORDER_PLAN_H

#include <sonde/recorder.h>

#include "events/set.h"

struct plan {
	const struct sonde_recorder_options *options;
	struct backend *backend;
	struct event_list *list;
	struct event_targets targets;
	const struct notifier *notifier;
};

/* Returns 0 or -EINVAL. */
int plan_check_options(const struct sonde_recorder_options *options, struct sonde_error *error);

/* Fills the empty list with the events to record, opens them and maps their rings. */
int plan_open(const struct plan *plan, struct event_set *set, struct sonde_error *error);

/* Returns an event's attributes as the file has them. */
struct attr plan_stored_attr(const struct sonde_recorder_options *options, const struct attr *attr);

#endif

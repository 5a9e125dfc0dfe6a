/* What the options mean for the attributes of events, in the kernel and in the file. */
#ifndef RECORDER_ATTRIBUTES_H
#define RECORDER_ATTRIBUTES_H

#include "recorder/plan.h"

/* Completes the attributes of the named events, except for tracking and what depends on rings. */
void attributes_choose(const struct plan *plan, struct event_list *list);
/* Sets up an event that takes no samples, and whose records end like those of `first`. */
void attributes_choose_tracker(const struct plan *plan, const struct attr *first,
			       struct attr *tracker);
/* Returns the flags that make an event report mappings and tasks. */
uint64_t attributes_tracking_flags(const struct sonde_recorder_options *options);

/* Returns a named event's attributes as the file has them. */
struct attr attributes_stored(const struct sonde_recorder_options *options, const struct rig *rig,
			      size_t event);

#endif

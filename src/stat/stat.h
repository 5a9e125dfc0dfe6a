/* The state of one count, shared by its set-up, its course and its readings. */
#ifndef STAT_STAT_H
#define STAT_STAT_H

#include <sonde/stat.h>

#include "events/target.h"
#include "stat/usage.h"

/* One event, in total or on one CPU or thread. */
struct stat_row {
	struct sonde_stat_count count;
	size_t event;
	size_t place; /* the index of its CPU or thread, if the counts are split */
	struct event_reading before;
};

/* For refused events: one thread's figures, or those of the whole command. */
struct stat_usage {
	struct task_usage before;
	struct task_usage now;
};

struct sonde_stat {
	struct sonde_stat_options options;
	struct notifier notifier;
	struct backend *backend;
	struct backend_command *command; /* or NULL */
	struct target target;
	struct event_list list;
	struct event_set set;

	bool started;
	bool counting; /* the delay is over */
	bool ended;
	uint64_t start_ns; /* on the monotonic clock; the next three count from it */
	uint64_t covered_from_ns;
	uint64_t end_ns;
	uint64_t cpus_seen_ns;

	ARRAY(struct stat_usage) usages; /* by thread; empty unless some event needs them */
	struct task_usage first_thread;	 /* of the command, at its end */
	ARRAY(struct stat_row) rows;
	const struct sonde_stat_count **counts;
	struct sonde_stat_reading reading;
};

/* Returns the errno with which an event or its group's leader was refused, or zero. */
static inline int stat_refusal(const struct sonde_stat *stat, const struct event *event)
{
	if (event->tool)
		return 0;
	return event->refusal ? event->refusal : stat->list.all.items[event->leader].refusal;
}

/* As sonde_stat_new(), on a backend that is freed with the count, or at once after a failure. */
int stat_new_on(struct backend *backend, const struct sonde_stat_options *options,
		struct sonde_stat **stat, struct sonde_error *error);

/* Whether resource usage gives the count of a refused event. */
bool stat_uses_usage(const struct sonde_stat *stat, const struct event *event);
/* Parses and opens the events, and says what was refused. */
int stat_open_events(struct sonde_stat *stat, struct sonde_error *error);
/* Makes the rows of open events. Returns 0 or -ENOMEM. */
int stat_make_rows(struct sonde_stat *stat);
/* Fills in the rows for the time that stat->reading covers. */
int stat_read_rows(struct sonde_stat *stat, struct sonde_error *error);

#endif

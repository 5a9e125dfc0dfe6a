/* What the kernel counts for every task anyway, and tells without perf events. */
#ifndef STAT_USAGE_H
#define STAT_USAGE_H

#include "events/list.h"

enum usage_kind {
	USAGE_CPU_NS,
	USAGE_FAULTS,
	USAGE_MINOR_FAULTS,
	USAGE_MAJOR_FAULTS,
	USAGE_SWITCHES,
	USAGE_MIGRATIONS,
	USAGE_KIND_COUNT
};

/* All zero means that nothing is known. */
struct task_usage {
	uint64_t values[USAGE_KIND_COUNT];
	bool known[USAGE_KIND_COUNT];
};

/* Returns the figure that is the same quantity as an event, or USAGE_KIND_COUNT. */
enum usage_kind usage_kind_of(const struct event *event);

/* Reads one thread's figures from /proc. */
void usage_of_thread(const char *root, pid_t tid, struct task_usage *usage);

/* Gives those of an ended command, with its threads and the children that it waited for.
 * `first_thread` was read after its end and before it was collected. */
void usage_of_command(const struct rusage *total, const struct task_usage *first_thread,
		      struct task_usage *usage);

static inline uint64_t timeval_ns(struct timeval time)
{
	return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_usec * 1000;
}

#endif

/* Events by name, in perf's syntax, which docs/events.md describes. */
#ifndef SONDE_EVENTS_H
#define SONDE_EVENTS_H

#include <stddef.h>

#include <sonde/error.h>

SONDE_BEGIN_DECLS

struct perf_event_attr;

/* What counters and samplers watch. Their options name it with an `id`. */
enum sonde_scope {
	SONDE_SCOPE_THREAD,  /* one thread; 0 is the one that makes the object */
	SONDE_SCOPE_PROCESS, /* all its threads, and the threads and children that they start later;
				0 is the calling process */
	SONDE_SCOPE_CPU,     /* whatever runs on one CPU */
};

/* Translates a list such as "cycles:u,sched:*" to attributes for perf_event_open(2) on this
 * machine. Fills in at most `capacity` of them, each `attr_size` bytes long, and opens nothing.
 * Returns how many events the list has, or -EINVAL for a mistake in it, -E2BIG if an event needs
 * a member beyond `attr_size`, -ENOENT or -EACCES if tracefs is out of reach, or -ENOMEM. */
SONDE_API int sonde_events_encode(const char *events, struct perf_event_attr *attrs,
				  size_t attr_size, size_t capacity, struct sonde_error *error);

SONDE_END_DECLS

#endif

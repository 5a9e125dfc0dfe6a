/* Opening events on the thread, process or CPU that counters or a sampler watch. */
#ifndef EVENTS_SCOPE_H
#define EVENTS_SCOPE_H

#include <sonde/events.h>

#include "events/set.h"

static inline bool scope_is_caller(uint32_t scope, int32_t id, pid_t caller_tid)
{
	return scope == SONDE_SCOPE_THREAD && (!id || id == caller_tid);
}

/* As event_set_open(), with a site for the thread, the CPU, or each present thread of the process.
 * Also returns -EINVAL for a bad scope or ID, and -ESRCH or -ENODEV if it names nothing. */
int scope_open_set(struct event_set *set, struct backend *backend, struct event_list *list,
		   uint32_t scope, int32_t id, const struct notifier *notifier,
		   struct sonde_error *error);

#endif

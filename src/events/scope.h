/* The places at which counters or a sampler open their events. */
#ifndef EVENTS_SCOPE_H
#define EVENTS_SCOPE_H

#include <sonde/events.h>

#include "events/backend.h"

/* All zero is an empty list. Freed with array_free(). */
struct scope_sites {
	struct backend_target *items;
	size_t count;
	size_t capacity;
};

/* Fills an empty list with the thread, the CPU, or each present thread of the process. Returns 0,
 * -EINVAL for a bad scope or ID, -ESRCH, -ENODEV or -ENOMEM. */
int scope_list_sites(struct backend *backend, uint32_t scope, int32_t id, struct scope_sites *sites,
		     struct sonde_error *error);

#endif

/* Asking a backend whether it grants an event, without counting anything. */
#ifndef EVENTS_PROBE_H
#define EVENTS_PROBE_H

#include "events/backend.h"

#define ATTR_USER_ONLY (ATTR_EXCLUDE_KERNEL | ATTR_EXCLUDE_HV)

/* Opens the event disabled, and closes it. Returns 0, or a negative errno with the backend's
 * explanation in `error`, which may be NULL. */
int probe_event(struct backend *backend, const struct attr *attr,
		const struct backend_target *target, struct sonde_error *error);

/* The same for the least that can be asked of a target. */
int probe_target(struct backend *backend, const struct backend_target *target,
		 struct sonde_error *error);

#endif

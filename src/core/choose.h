/* Choosing between the kernel and the core. It is here because it needs both. */
#ifndef CORE_CHOOSE_H
#define CORE_CHOOSE_H

#include "events/backend.h"

/* Makes a core with one kind of host. */
typedef int core_maker_fn(struct backend **backend, struct sonde_error *error);

/* Makes the backend named "kernel" or "core". With NULL or "auto" it is the kernel, unless that
 * refuses perf_event_open altogether: then it is the core, and one notice says why and what is
 * missing. `notifier` may be NULL. Returns 0, -EINVAL for another name, or the maker's error. */
int backend_choose_with(core_maker_fn *make_core, const char *name, const struct notifier *notifier,
			struct backend **backend, struct sonde_error *error);
/* The same with the core that watches other processes. */
int backend_choose(const char *name, const struct notifier *notifier, struct backend **backend,
		   struct sonde_error *error);
/* The same, but keeps to the kernel if the core is refused too, so that events can be shown as not
 * permitted instead of absent. */
int backend_choose_to_list(const char *name, const struct notifier *notifier,
			   struct backend **backend, struct sonde_error *error);

#endif

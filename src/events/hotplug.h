/* Noticing CPUs that run without their events. The kernel takes the events of a whole CPU away for
 * good when it goes offline, and tells nobody. A CPU that was offline at the start never had any.
 */
#ifndef EVENTS_HOTPLUG_H
#define EVENTS_HOTPLUG_H

#include "events/backend.h"

enum {
	HOTPLUG_LOOK_MS = 500 /* how often to look */
};

struct hotplug_cpu {
	int number;
	uint64_t life; /* differs each time that it comes online; zero if that does not matter */
};

/* All zero looks at nothing. */
struct hotplug {
	struct backend *backend;
	bool wants_all;			 /* a CPU that is not known is missing too */
	ARRAY(struct hotplug_cpu) known; /* those with events, and those already reported */
};

/* Notes the CPUs on which events are about to be opened: for all that runs there if `whole_cpus`,
 * or else for some tasks. Returns 0 or -ENOMEM. */
int hotplug_begin(struct hotplug *hotplug, struct backend *backend, const struct cpu_list *cpus,
		  bool whole_cpus, bool wants_all);

/* Gives one notice for each CPU that is online and has no events. It also finds one that left and
 * came back since the last look. */
void hotplug_look(struct hotplug *hotplug, const struct notifier *notifier);

void hotplug_free(struct hotplug *hotplug);

#endif

#include "events/hotplug.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#define CONSEQUENCE "so what runs there is missing; start again to include it"

/* The kernel makes this folder anew, under a new number, each time that the CPU comes online. */
static uint64_t life_of(const struct backend *backend, int cpu)
{
	char path[PATH_MAX];
	struct stat status;

	snprintf(path, sizeof(path), "%s/sys/devices/system/cpu/cpu%d/topology", backend->root,
		 cpu);
	return stat(path, &status) ? 0 : status.st_ino;
}

int hotplug_begin(struct hotplug *hotplug, struct backend *backend, const struct cpu_list *cpus,
		  bool whole_cpus, bool wants_all)
{
	hotplug->known.count = 0;
	for (size_t i = 0; i < cpus->count; i++) {
		/* A task's events stay with the task, and work again when their CPU is back. */
		struct hotplug_cpu cpu = { cpus->items[i],
					   whole_cpus ? life_of(backend, cpus->items[i]) : 0 };

		if (!array_push(&hotplug->known, cpu))
			return -ENOMEM;
	}
	hotplug->backend = backend;
	hotplug->wants_all = wants_all;
	return 0;
}

static struct hotplug_cpu *find_known(const struct hotplug *hotplug, int number)
{
	for (size_t i = 0; i < hotplug->known.count; i++) {
		if (hotplug->known.items[i].number == number)
			return &hotplug->known.items[i];
	}
	return NULL;
}

static void look_at_online(struct hotplug *hotplug, int number, const struct notifier *notifier)
{
	struct hotplug_cpu *cpu = find_known(hotplug, number);
	uint64_t life = cpu && cpu->life ? life_of(hotplug->backend, number) : 0;

	if (life && life != cpu->life) {
		cpu->life = 0;
		notify(notifier,
		       "CPU %d went offline and came back without its events, " CONSEQUENCE,
		       number);
	} else if (!cpu && hotplug->wants_all &&
		   array_push(&hotplug->known, (struct hotplug_cpu){ .number = number })) {
		notify(notifier, "CPU %d came online after the start, " CONSEQUENCE, number);
	}
}

void hotplug_look(struct hotplug *hotplug, const struct notifier *notifier)
{
	struct cpu_list online = { 0 };

	if (hotplug->backend && !hotplug->backend->ops->cpus(hotplug->backend, &online)) {
		for (size_t i = 0; i < online.count; i++)
			look_at_online(hotplug, online.items[i], notifier);
	}
	array_free(&online);
}

void hotplug_free(struct hotplug *hotplug)
{
	array_free(&hotplug->known);
	*hotplug = (struct hotplug){ 0 };
}

#include "target.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool target_was_named(const struct sonde_target *target)
{
	return target->pids || target->tids || target->cpus || target->cgroups || target->all_cpus;
}

const char *target_parse_all_cpus(void *all_cpus, const char *value)
{
	(void)value;
	*(uint64_t *)all_cpus = 1;
	return NULL;
}

const char *emulation_choice_settle(struct emulation_choice *choice,
				    const struct sonde_emulation **emulation)
{
	struct sonde_emulation *chosen = &choice->emulation;

	chosen->size = sizeof(*chosen);
	*emulation = choice->wanted ? chosen : NULL;
	if (!choice->wanted && (chosen->sysroot || chosen->cpu_count || chosen->settings))
		return "--sysroot, --emulate-cpus and --emulate-with need --emulate";
	return NULL;
}

const char *event_choice_add(void *target, const char *value)
{
	struct event_choice *choice = target;
	const char **events = reallocarray(choice->events, choice->count + 2, sizeof(*events));
	char **filters;

	if (!events)
		return option_out_of_memory;
	choice->events = events;
	filters = reallocarray(choice->filters, choice->count + 1, sizeof(*filters));
	if (!filters)
		return option_out_of_memory;
	choice->filters = filters;
	filters[choice->count] = NULL;
	events[choice->count++] = value;
	events[choice->count] = NULL;
	return NULL;
}

const char *event_choice_add_filter(void *target, const char *value)
{
	struct event_choice *choice = target;
	char **last, *joined;

	if (!choice->count)
		return "a filter must follow the -e that it is for";
	last = &choice->filters[choice->count - 1];
	if ((*last ? asprintf(&joined, "(%s) && (%s)", *last, value)
		   : asprintf(&joined, "%s", value)) < 0)
		return option_out_of_memory;
	free(*last);
	*last = joined;
	return NULL;
}

void event_choice_free(struct event_choice *choice)
{
	for (size_t i = 0; i < choice->count; i++)
		free(choice->filters[i]);
	free(choice->filters);
	free(choice->events);
	*choice = (struct event_choice){ 0 };
}

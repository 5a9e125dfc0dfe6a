/* Events by name: perf's syntax, turned into attributes. docs/events.md has the syntax. */
#ifndef EVENTS_LIST_H
#define EVENTS_LIST_H

#include "events/backend.h"
#include "events/names.h"

struct event {
	const char *name; /* as it was written, unless a term renames it */
	/* What to count, the modifiers, and any period or frequency from its own terms. */
	struct attr attr;
	uint64_t config_chosen; /* the bits of attr.config that its terms gave, as one or as zero */
	size_t leader;		/* the index of its group's first event; its own outside a group */
	bool grouped;		/* written in braces */
	bool levels_chosen;	/* has u, k or h, so that it may not be narrowed to user space */
	bool most_precise;	/* P */
	bool sample_read;	/* S */
	bool no_inherit;	/* the term of that name */
	const struct pmu *pmu;	/* the backend's, if it was named through one */
	const char *alias;	/* the PMU's name for it, or NULL */
	const char *tracepoint; /* "system/name", or NULL */
	const char *filter;	/* in the kernel's syntax, or NULL */
	const char *unit;	/* of its alias, or NULL */
	double unit_scale;	/* what turns a count into that unit, or zero */
	enum tool_event tool;	/* its attributes are then those of a dummy */
	/* If it is not supported or not permitted, a set opens without it and sets `refusal`. */
	bool optional;
	int refusal; /* a positive errno value */
};

/* All zero is an empty list. It must not outlive the backend that it was parsed for. */
struct event_list {
	ARRAY(struct event) all;
	struct arena strings;
};

/* Adds the events of a text such as "{cycles,faults}:u,sched:*", or none of them.
 * Returns 0, -EINVAL with the position of a mistake, or the errno of reaching tracefs. */
int event_list_parse(struct event_list *list, struct backend *backend, const char *text,
		     struct sonde_error *error);
/* The same for each text of a list that ends with NULL. `filters` is NULL, or has for each text
 * NULL or a filter for its events, which are then tracepoints or take address filters. */
int event_list_parse_all(struct event_list *list, struct backend *backend, const char *const *texts,
			 const char *const *filters, struct sonde_error *error);
void event_list_free(struct event_list *list);

/* Whether it counts on only one of this machine's several kinds of core. */
bool event_is_hybrid(const struct event *event, const struct backend *backend);

static inline bool event_runs_on(const struct event *event, int cpu)
{
	return cpu < 0 || !event->pmu || !event->pmu->cpus.count ||
	       cpu_list_has(&event->pmu->cpus, cpu);
}

#endif

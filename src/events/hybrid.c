/* Machines with several kinds of core, each with a PMU of its own. */
#include "events/parser.h"

enum {
	/* Where a hardware or cache event's config names a PMU. */
	EXTENDED_TYPE_SHIFT = 32
};

static bool has_kinds_of_core(const struct backend *backend)
{
	size_t count = 0;

	for (size_t i = 0; i < backend->pmus.all.count; i++)
		count += backend->pmus.all.items[i].in_cores;
	return count > 1;
}

bool event_is_hybrid(const struct event *event, const struct backend *backend)
{
	return event->pmu && event->pmu->in_cores && has_kinds_of_core(backend);
}

void parser_bind_generic(const struct parser *parser, struct event *event,
			 const struct attr *generic)
{
	event->attr.type = generic->type == PERF_TYPE_RAW ? event->pmu->type : generic->type;
	event->attr.config = generic->config;
	if (generic->type != PERF_TYPE_RAW && has_kinds_of_core(parser->backend))
		event->attr.config |= (uint64_t)event->pmu->type << EXTENDED_TYPE_SHIFT;
}

int parser_add_generic(struct parser *parser, const struct attr *generic)
{
	struct backend *backend = parser->backend;
	bool in_cores = generic->type != PERF_TYPE_SOFTWARE;
	int result = 0;

	if (in_cores && backend_list_pmus(backend))
		return fail_memory(parser->error);
	if (!in_cores || !has_kinds_of_core(backend))
		return parser_add(parser, (struct event){ .attr = *generic });
	for (size_t i = 0; !result && i < backend->pmus.all.count; i++) {
		struct pmu *pmu = &backend->pmus.all.items[i];
		struct event event = { .pmu = pmu };

		if (!pmu->in_cores)
			continue;
		if (backend_describe_pmu(backend, pmu))
			return fail_memory(parser->error);
		parser_bind_generic(parser, &event, generic);
		result = parser_add(parser, event);
	}
	return result;
}

static bool group_uses(const struct event_list *list, size_t first, size_t end,
		       const struct pmu *pmu)
{
	for (size_t i = first; i < end; i++) {
		if (list->all.items[i].pmu == pmu)
			return true;
	}
	return false;
}

/* Members of no core PMU go into each group, where they count while that group is on a CPU. */
static bool append_group(struct parser *parser, size_t first, size_t end, const struct pmu *pmu)
{
	struct event_list *list = parser->list;
	size_t leader = list->all.count;

	for (size_t i = first; i < end; i++) {
		struct event event = list->all.items[i];

		event.leader = leader;
		if ((event.pmu == pmu || !event_is_hybrid(&event, parser->backend)) &&
		    !array_push(&list->all, event))
			return false;
	}
	return true;
}

int parser_split_group(struct parser *parser, size_t first)
{
	const struct pmu_list *pmus = &parser->backend->pmus;
	struct event_list *list = parser->list;
	size_t end = list->all.count, old_count = end - first;

	for (size_t i = 0; i < pmus->all.count; i++) {
		const struct pmu *pmu = &pmus->all.items[i];

		if (pmu->in_cores && group_uses(list, first, end, pmu) &&
		    !append_group(parser, first, end, pmu))
			return fail_memory(parser->error);
	}
	if (list->all.count == end)
		return 0;
	list->all.count -= old_count;
	for (size_t i = first; i < list->all.count; i++) {
		list->all.items[i] = list->all.items[i + old_count];
		list->all.items[i].leader -= old_count;
	}
	return 0;
}

#include "trace/counts.h"

#include "base/error.h"
#include "base/table.h"

enum {
	FIRST_EDGE_SLOTS = 256
};

int trace_counts_add(struct trace_counts *counts, const struct trace_batch *batch)
{
	const trace_step *steps = batch->steps;
	size_t count = batch->count;
	uint64_t *totals;

	if (!array_extend(&counts->steps, (size_t)batch->block_count * 2))
		return -ENOMEM;
	totals = counts->steps.items;
#pragma GCC unroll 4
	for (size_t i = 0; i < count; i++)
		totals[steps[i]]++;
	return 0;
}

static struct trace_indirect_edge *probe_edge(struct trace_indirect_edge *edges, size_t slots,
					      trace_step from, uint32_t to_block)
{
	for (size_t at = (size_t)hash_pair(from, to_block);; at++) {
		struct trace_indirect_edge *edge = &edges[at & (slots - 1)];

		if (!edge->from || (edge->from == from && edge->to_block == to_block))
			return edge;
	}
}

static bool grow_edges(struct trace_counts *counts)
{
	size_t slots = MAX(counts->edge_slots * 2, FIRST_EDGE_SLOTS);
	struct trace_indirect_edge *edges = calloc(slots, sizeof(*edges));

	if (!edges)
		return false;
	for (size_t i = 0; i < counts->edge_slots; i++) {
		const struct trace_indirect_edge *old = &counts->edges[i];

		if (old->from)
			*probe_edge(edges, slots, old->from, old->to_block) = *old;
	}
	free(counts->edges);
	counts->edges = edges;
	counts->edge_slots = slots;
	return true;
}

static bool count_edge(struct trace_counts *counts, trace_step from, uint32_t to_block)
{
	struct trace_indirect_edge *edge;

	if (counts->edge_count * 2 >= counts->edge_slots && !grow_edges(counts))
		return false;
	edge = probe_edge(counts->edges, counts->edge_slots, from, to_block);
	counts->edge_count += !edge->from;
	*edge = (struct trace_indirect_edge){ from, to_block, edge->count + 1 };
	return true;
}

/* Whether the next step after such an event is still where the last branch went. */
static bool keeps_the_flow(enum trace_event_kind kind)
{
	return kind != TRACE_EVENT_EXCEPTION && kind != TRACE_EVENT_TRACE_ON &&
	       kind != TRACE_EVENT_GAP && kind != TRACE_EVENT_UNKNOWN_PATH &&
	       kind != TRACE_EVENT_TRANSACTION_FAIL && kind != TRACE_EVENT_CACHE_FLUSH;
}

int trace_counts_add_indirect(struct trace_counts *counts, const struct trace_batch *batch)
{
	trace_step open = counts->open_branch;

	for (size_t i = 0; i < batch->count; i++) {
		trace_step step = batch->steps[i];

		if (open && !count_edge(counts, open, trace_step_block(step)))
			return -ENOMEM;
		open = batch->effects[step] & TRACE_EFFECT_INDIRECT ? step : 0;
	}
	counts->open_branch = !batch->event || keeps_the_flow(batch->event->kind) ? open : 0;
	return 0;
}

void trace_counts_clear(struct trace_counts *counts)
{
	array_free(&counts->steps);
	free(counts->edges);
	*counts = (struct trace_counts){ 0 };
}

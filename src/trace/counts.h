/* How often each block and edge ran. */
#ifndef TRACE_COUNTS_H
#define TRACE_COUNTS_H

#include "base/array.h"
#include "trace/flow.h"

struct trace_indirect_edge {
	trace_step from; /* 0 in an unused slot */
	uint32_t to_block;
	uint64_t count;
};

/* All zero is empty. Read and clear it at each TRACE_EVENT_CACHE_FLUSH. */
struct trace_counts {
	/* By step. A block ran steps[2 * index] times falling through, and steps[2 * index + 1]
	 * times with its last instruction taken. */
	ARRAY(uint64_t) steps;
	/* A hash table of taken indirect branches, filled by trace_counts_add_indirect(). */
	struct trace_indirect_edge *edges;
	size_t edge_slots;
	size_t edge_count;
	trace_step open_branch; /* an indirect branch that ended the last batch */
};

/* Both return 0 or -ENOMEM. */
int trace_counts_add(struct trace_counts *counts, const struct trace_batch *batch);
int trace_counts_add_indirect(struct trace_counts *counts, const struct trace_batch *batch);

/* Frees the memory and leaves the counts empty. */
void trace_counts_clear(struct trace_counts *counts);

#endif

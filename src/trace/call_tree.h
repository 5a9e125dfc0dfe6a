/* Exact instruction counts for every call path of a trace, put together from its pieces' logs. */
#ifndef TRACE_CALL_TREE_H
#define TRACE_CALL_TREE_H

#include "trace/call_log.h"

/* The callers of this node's children are unknown. */
#define TREE_UNKNOWN 0

/* A node without a label is not a frame. It is where a thread's trace began, and its parent is
 * the caller that the thread was later seen to return to, or TREE_UNKNOWN. */
struct tree_node {
	uint32_t parent, label;
	union {
		uint32_t context;
		uint32_t origin; /* without a label: its index plus one, or zero */
	};
	uint32_t depth;
	uint64_t instructions;
};

/* The first instruction that a thread was seen to run in a program. */
struct tree_origin {
	const struct mapping *mapping;
	uint64_t address;
};

struct tree_context {
	struct trace_thread thread;
	uint32_t cpu;
	bool admitted;
};

/* All zero, with the labels' capture, is an empty tree. */
struct trace_tree {
	struct trace_labels labels;
	bool by_cpu;
	/* If set, says whether what ran at some time, on some CPU, is wanted. */
	bool (*admits)(const void *filter, uint32_t cpu, uint64_t time_ns);
	const void *filter;
	bool timed; /* that depends on the time */

	ARRAY(struct tree_node) nodes; /* in the order in which they first ran */
	ARRAY(struct tree_context) contexts;
	ARRAY(struct tree_origin) origins;

	ARRAY(struct tree_thread) threads;
	struct table node_index, context_index, thread_index;
	uint64_t depth_sum;
	ARRAY(uint32_t) grafted;
};

/* Each thread's slices come in the order in which it ran. Returns 0 or -ENOMEM. */
int trace_tree_add(struct trace_tree *tree, const struct call_log *log, struct log_slice slice);
void trace_tree_free(struct trace_tree *tree);

#endif

#include "trace/call_tree.h"

/* Past these limits a path loses its callers, which bounds the memory. No instruction is lost. */
enum {
	DEPTH_MAX = 1024,
	NODES_MAX = 1 << 20,
	DEPTH_SUM_MAX = 16 << 20,
	FOUND_CALLERS_MAX = 256,
};

#define NO_NODE UINT32_MAX

struct tree_thread {
	struct call_stack stack;
	uint32_t base; /* the node below its frames */
	uint32_t found_callers;
	bool has_run;
};

/* Where a log is being applied. */
struct graft {
	struct trace_tree *tree;
	const struct call_log *log;
	struct tree_thread *thread;
	uint32_t context;
	size_t node, frame; /* the next of the log's */
};

static uint32_t add_node(struct trace_tree *tree, struct tree_node node)
{
	tree->depth_sum += node.depth;
	return array_push(&tree->nodes, node) ? (uint32_t)tree->nodes.count - 1 : NO_NODE;
}

static bool is_full(const struct trace_tree *tree)
{
	return tree->nodes.count >= NODES_MAX || tree->depth_sum >= DEPTH_SUM_MAX;
}

static uint32_t find_node(struct trace_tree *tree, uint32_t parent, uint32_t label,
			  uint32_t context)
{
	uint32_t node =
		(uint32_t)table_get(&tree->node_index, (uint64_t)parent << 32 | label, context);
	uint32_t depth = tree->nodes.items[parent].depth + 1;

	if (node)
		return node;
	if (parent != TREE_UNKNOWN && (depth > DEPTH_MAX || is_full(tree)))
		return find_node(tree, TREE_UNKNOWN, label, context);
	node = add_node(tree, (struct tree_node){ .parent = parent,
						  .label = label,
						  .context = context,
						  .depth = depth });
	return node != NO_NODE && table_put(&tree->node_index, (uint64_t)parent << 32 | label,
					    context, node)
		       ? node
		       : NO_NODE;
}

static int find_context(struct graft *graft, const struct log_entry *entry)
{
	struct trace_tree *tree = graft->tree;
	uint32_t cpu = entry->sighting.source->cpu;
	struct tree_context context = {
		.thread = entry->sighting.thread,
		.cpu = tree->by_cpu ? cpu : CAPTURE_UNKNOWN,
		.admitted = !tree->admits || tree->admits(tree->filter, cpu, entry->time_ns),
	};
	uint64_t key = (uint64_t)context.thread.tid << 32 | context.cpu;
	uint64_t subkey = hash_pair((uintptr_t)context.thread.comm,
				    context.thread.pid * 2ULL + context.admitted);
	uint64_t number = table_get(&tree->context_index, key, subkey);

	if (!number) {
		number = tree->contexts.count + 1;
		if (!array_push(&tree->contexts, context) ||
		    !table_put(&tree->context_index, key, subkey, number))
			return -ENOMEM;
	}
	graft->context = (uint32_t)number - 1;
	return 0;
}

static int see_thread(struct graft *graft, const struct log_entry *entry)
{
	struct trace_tree *tree = graft->tree;
	uint64_t key = call_sighting_key(&entry->sighting);
	uint64_t number = table_get(&tree->thread_index, key, 0);

	if (!number) {
		number = tree->threads.count + 1;
		if (!array_extend(&tree->threads, number) ||
		    !table_put(&tree->thread_index, key, 0, number))
			return -ENOMEM;
	}
	graft->thread = &tree->threads.items[number - 1];
	if (call_stack_see(&graft->thread->stack, &entry->sighting)) {
		graft->thread->base = add_node(tree, (struct tree_node){ 0 });
		graft->thread->found_callers = 0;
		graft->thread->has_run = false;
	}
	return graft->thread->base == NO_NODE ? -ENOMEM : find_context(graft, entry);
}

/* The thread returns to a function that was on its stack all along. Everything that it has run so
 * far is moved under that. */
static int find_caller(struct graft *graft, const struct log_stretch *stretch)
{
	struct trace_block call = { .start = stretch->start - 2,
				    .cookie = stretch->mapping,
				    .size_bytes = 2,
				    .instructions = 1,
				    .isa = TRACE_A32 };
	struct tree_thread *thread = graft->thread;
	struct trace_tree *tree = graft->tree;
	struct block_label label;
	uint32_t base, caller;

	if (thread->base == TREE_UNKNOWN || thread->found_callers++ >= FOUND_CALLERS_MAX ||
	    stretch->first.at_entry || call.start < stretch->mapping->start) {
		thread->base = TREE_UNKNOWN;
		return 0;
	}
	base = add_node(tree, (struct tree_node){ 0 });
	if (base == NO_NODE || trace_labels_assign(&tree->labels, &call, 1, &label))
		return -ENOMEM;
	caller = find_node(tree, base, label.label, graft->context);
	if (caller == NO_NODE)
		return -ENOMEM;
	tree->nodes.items[thread->base].parent = caller;
	thread->base = base;
	return 0;
}

static int graft_nodes(struct graft *graft, const struct log_stretch *stretch)
{
	const struct call_stack *stack = &graft->thread->stack;
	struct trace_tree *tree = graft->tree;
	uint32_t *grafted = tree->grafted.items;

	grafted[graft->node] = stack->frames.count
				       ? stack->frames.items[stack->frames.count - 1].node
				       : graft->thread->base;
	for (size_t i = graft->node + 1; i < graft->node + stretch->node_count; i++) {
		const struct log_node *node = &graft->log->nodes.items[i];

		grafted[i] = find_node(tree, grafted[node->parent], node->label, graft->context);
		if (grafted[i] == NO_NODE)
			return -ENOMEM;
		tree->nodes.items[grafted[i]].instructions += node->instructions;
	}
	graft->node += stretch->node_count;
	return 0;
}

static int note_origin(struct graft *graft, const struct log_stretch *stretch)
{
	struct trace_tree *tree = graft->tree;

	graft->thread->has_run = true;
	if (!array_push(&tree->origins, (struct tree_origin){ stretch->mapping, stretch->start }))
		return -ENOMEM;
	tree->nodes.items[graft->thread->base].origin = (uint32_t)tree->origins.count;
	return 0;
}

static int add_stretch(struct graft *graft, const struct log_stretch *stretch)
{
	struct call_stack *stack = &graft->thread->stack;
	enum call_outcome outcome = call_stack_arrive(stack, stretch->start, stretch->first);

	if (!graft->thread->has_run && note_origin(graft, stretch))
		return -ENOMEM;
	if (outcome == CALLS_FORGOTTEN)
		graft->thread->base = TREE_UNKNOWN;
	if ((outcome == CALLS_PAST_START && find_caller(graft, stretch)) ||
	    graft_nodes(graft, stretch))
		return -ENOMEM;
	for (uint32_t i = 0; i < stretch->frame_count; i++) {
		struct call_frame frame = graft->log->frames.items[graft->frame++];

		frame.node = graft->tree->grafted.items[frame.node];
		if (call_stack_push(stack, frame))
			return -ENOMEM;
	}
	stack->running =
		(struct call_frame){ .function = stretch->last.function,
				     .node = graft->tree->grafted.items[stretch->last_node],
				     .kernel = stretch->last.kernel };
	return call_stack_leave(stack, stretch->last_effect, stretch->end);
}

int trace_tree_add(struct trace_tree *tree, const struct call_log *log, struct log_slice slice)
{
	struct graft graft = {
		.tree = tree, .log = log, .node = slice.first_node, .frame = slice.first_frame
	};
	int result = 0;

	if (!array_extend(&tree->nodes, 1) || !array_reserve(&tree->grafted, log->nodes.count))
		return -ENOMEM;
	for (size_t i = slice.first_entry; i < slice.end_entry && !result; i++) {
		const struct log_entry *entry = &log->entries.items[i];

		/* A slice starts with a sighting. */
		if (entry->kind == LOG_SIGHTING || !graft.thread)
			result = see_thread(&graft, entry);
		else if (entry->kind == LOG_STRETCH)
			result = add_stretch(&graft, &entry->stretch);
		else
			result = call_stack_event(&graft.thread->stack, entry->event, entry->cause,
						  entry->address);
	}
	return result;
}

void trace_tree_free(struct trace_tree *tree)
{
	for (size_t i = 0; i < tree->threads.count; i++)
		array_free(&tree->threads.items[i].stack.frames);
	array_free(&tree->threads);
	array_free(&tree->nodes);
	array_free(&tree->contexts);
	array_free(&tree->origins);
	array_free(&tree->grafted);
	table_free(&tree->node_index);
	table_free(&tree->context_index);
	table_free(&tree->thread_index);
	trace_labels_free(&tree->labels);
}

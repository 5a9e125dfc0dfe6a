#include "profile/forest.h"

#include "profile/stack_file.h"

enum {
	/* The sample has this many stacks of the lightest node, and a path is added at half of
	 * them. */
	SAMPLED_PER_NODE = 128,
	/* If it has no room for that many, a path still needs this many. */
	SAMPLED_PER_PATH = 4,
	FIRST_STEP_FRAMES = 8,
	/* Cells for each node's worth of weight, so that light branches seldom add up to one. */
	CELLS_PER_NODE = 64,
	CELLS_MAX = 1 << 22,
	/* Parts of the memory that the stacks had. */
	SAMPLE_DIVISOR = 4,
	NODES_DIVISOR = 2,
	/* With less, each tree would take many passes of its own. */
	LEAST_BUDGET_BYTES = 1 << 20,
};

/* The roots come first, so zero is no child and no sibling. */
struct forest_node {
	uint64_t weight, samples;
	uint64_t own_weight, own_samples;
	uint32_t function;
	uint32_t first_child, next_sibling;
};

struct forest {
	struct forest_plan plan;
	ARRAY(struct forest_node) nodes;
	struct table later_children; /* all but the first, by parent and function */
	size_t nodes_max;

	ARRAY(uint64_t) cells; /* a power of two */
	uint64_t full_weight;  /* of a cell */
	uint32_t step_frames;  /* the most that are added at once */

	ARRAY(struct profile_stack *) sample;
	struct arena sample_memory;
	uint64_t stride_weight, skipped_weight;
	bool probing, has_piece; /* only find out whether a stack is in any tree */
};

static inline uint32_t find_child(const struct forest *forest, uint32_t parent, uint32_t function)
{
	const struct forest_node *nodes = forest->nodes.items;
	uint32_t first = nodes[parent].first_child;

	if (!first || nodes[first].function == function)
		return first;
	return nodes[first].next_sibling
		       ? (uint32_t)table_get(&forest->later_children, parent, function)
		       : 0;
}

static inline uint32_t take_function(const struct forest *forest, struct call_piece *piece)
{
	const struct forest_plan *plan = &forest->plan;
	uint32_t site = call_piece_take(piece, plan->shape.callee_first);

	return plan->label_of_site ? plan->label_of_site[site]
				   : plan->profile->sites.list.items[site].function;
}

static bool add_child(struct forest *forest, uint32_t parent, uint32_t function)
{
	uint32_t child = (uint32_t)forest->nodes.count,
		 first = forest->nodes.items[parent].first_child;
	struct forest_node *nodes;

	if (child == UINT32_MAX ||
	    !array_push(&forest->nodes, (struct forest_node){ .function = function }))
		return false;
	nodes = forest->nodes.items;
	if (!first) {
		nodes[parent].first_child = child;
		return true;
	}
	nodes[child].next_sibling = nodes[first].next_sibling;
	nodes[first].next_sibling = child;
	return table_put(&forest->later_children, parent, function, child);
}

/* Notes that a piece leaves the tree at a node, for a function and then the rest of the piece. */
static int leave(struct forest *forest, uint32_t node, uint32_t function, struct call_piece rest)
{
	uint64_t *cell =
		&forest->cells.items[hash_pair(node, function) & (forest->cells.count - 1)];

	if (rest.stack->weight < forest->full_weight - *cell) {
		*cell += rest.stack->weight;
		return 0;
	}
	*cell = 0;
	/* A frame at a time would take a pass for each level, and whole paths would fill memory
	 * with their light ends. So the step is short at first, and doubles with each pass. */
	for (uint32_t added = 1; add_child(forest, node, function); added++) {
		if (rest.start == rest.end || added == forest->step_frames)
			return forest->nodes.count > forest->nodes_max ? -E2BIG : 0;
		node = (uint32_t)forest->nodes.count - 1;
		function = take_function(forest, &rest);
	}
	return -ENOMEM;
}

int forest_add(struct forest *forest, uint32_t tree, struct call_piece piece)
{
	uint64_t weight = piece.stack->weight, samples = piece.stack->samples;

	forest->has_piece = true;
	for (uint32_t at = tree; !forest->probing;) {
		struct forest_node *node = &forest->nodes.items[at];
		uint32_t function, child;

		node->weight += weight;
		node->samples += samples;
		if (piece.start == piece.end) {
			node->own_weight += weight;
			node->own_samples += samples;
			break;
		}
		function = take_function(forest, &piece);
		child = find_child(forest, at, function);
		if (!child)
			return leave(forest, at, function, piece);
		at = child;
	}
	return 0;
}

uint32_t forest_reach(const struct forest *forest, uint32_t tree, struct call_piece piece)
{
	uint32_t frames = 0;

	for (uint32_t at = tree; piece.start < piece.end; frames++) {
		at = find_child(forest, at, take_function(forest, &piece));
		if (!at || forest->nodes.items[at].weight < forest->plan.shape.least_weight)
			break;
	}
	return frames;
}

static int cut_stack(void *context, const struct profile_stack *stack)
{
	struct forest *forest = context;

	if (stack_context(forest->plan.profile, stack)->event != forest->plan.event)
		return 0;
	return forest->plan.cut(forest->plan.context, forest, stack);
}

/* Takes the stacks that lie at even steps of weight, each with the weight of its steps. */
static int sample_stack(void *context, const struct profile_stack *stack)
{
	struct forest *forest = context;
	uint64_t reached = forest->skipped_weight + stack->weight;
	struct profile_stack *copy;
	int result;

	if (stack_context(forest->plan.profile, stack)->event != forest->plan.event)
		return 0;
	forest->skipped_weight = reached % forest->stride_weight;
	if (reached < forest->stride_weight)
		return 0;
	forest->has_piece = false;
	result = cut_stack(forest, stack);
	if (result || !forest->has_piece)
		return result;
	copy = arena_copy(&forest->sample_memory, stack, stack_bytes(stack));
	if (!copy || !array_push(&forest->sample, copy))
		return -ENOMEM;
	copy->weight = reached - forest->skipped_weight;
	return 0;
}

static double mean_stack_bytes(const struct sonde_profile *profile)
{
	uint64_t count = profile->stacks.count +
			 (profile->stack_file ? profile->stack_file->stack_count : 0);

	return sizeof(struct profile_stack) +
	       sizeof(uint32_t) * (double)profile->frame_count / (double)MAX(count, 1);
}

static int take_sample(struct forest *forest, size_t room_bytes)
{
	const struct forest_plan *plan = &forest->plan;
	double weight =
		MIN(plan->weight, (double)plan->profile->events.items[plan->event].kept_weight);
	double room = 1 + (double)room_bytes / mean_stack_bytes(plan->profile);
	int result;

	forest->stride_weight = 1 + MAX(plan->shape.least_weight / SAMPLED_PER_NODE,
					(uint64_t)MIN(weight / room, 0x1p63));
	forest->probing = true;
	result = profile_each_stack(plan->profile, sample_stack, forest);
	forest->probing = false;
	return result;
}

static uint64_t sampled_path_weight(const struct forest *forest)
{
	uint64_t stride_weight = MIN(forest->stride_weight, UINT64_MAX / SAMPLED_PER_PATH);

	return MAX(forest->plan.shape.least_weight / 2, SAMPLED_PER_PATH * stride_weight);
}

static int cut_sample(struct forest *forest)
{
	int result = 0;

	for (size_t i = 0; i < forest->sample.count && !result; i++)
		result = cut_stack(forest, forest->sample.items[i]);
	return result;
}

static int cut_all(struct forest *forest)
{
	return profile_each_stack(forest->plan.profile, cut_stack, forest);
}

/* Repeats a pass until it finds every path of a weight in the trees already. */
static int settle(struct forest *forest, int (*pass)(struct forest *forest), uint64_t weight)
{
	size_t known;
	int result;

	forest->full_weight = weight;
	do {
		known = forest->nodes.count;
		for (size_t i = 0; i < known; i++) {
			struct forest_node *node = &forest->nodes.items[i];

			node->weight = node->samples = node->own_weight = node->own_samples = 0;
		}
		memset(forest->cells.items, 0, forest->cells.count * sizeof(*forest->cells.items));
		result = pass(forest);
		forest->step_frames = 2 * MIN(forest->step_frames, UINT32_MAX / 2);
	} while (!result && forest->nodes.count > known);
	return result;
}

static size_t cells_needed(const struct forest_plan *plan)
{
	double wanted = CELLS_PER_NODE * plan->weight / ((double)plan->shape.least_weight + 1);
	size_t count = 1;

	while (count < CELLS_MAX && (double)count < wanted)
		count *= 2;
	return count;
}

int forest_grow(const struct forest_plan *plan, struct forest **forest)
{
	size_t budget_bytes = MAX(stack_budget_bytes(), LEAST_BUDGET_BYTES);
	struct forest *made = calloc(1, sizeof(*made));
	int result = -ENOMEM;

	if (!made)
		return result;
	made->plan = *plan;
	made->step_frames = FIRST_STEP_FRAMES;
	made->nodes_max = plan->tree_count > 1
				  ? budget_bytes / NODES_DIVISOR / sizeof(struct forest_node)
				  : SIZE_MAX;
	if (array_extend(&made->nodes, plan->tree_count) &&
	    array_extend(&made->cells, cells_needed(plan)))
		result = take_sample(made, budget_bytes / SAMPLE_DIVISOR);
	result = result ?: settle(made, cut_sample, sampled_path_weight(made));
	array_free(&made->sample);
	arena_free(&made->sample_memory);
	result = result ?: settle(made, cut_all, plan->shape.least_weight);
	array_free(&made->cells);
	if (result)
		forest_free(made);
	else
		*forest = made;
	return result;
}

void forest_free(struct forest *forest)
{
	if (!forest)
		return;
	array_free(&forest->nodes);
	table_free(&forest->later_children);
	free(forest);
}

static bool copy_node(struct call_tree *tree, const struct forest_node *node)
{
	return array_push(&tree->nodes, (struct call_node){ .weight = node->weight,
							    .samples = node->samples,
							    .own_weight = node->own_weight,
							    .own_samples = node->own_samples,
							    .function = node->function });
}

int forest_take(const struct forest *forest, uint32_t index, struct call_tree *tree)
{
	const struct forest_node *nodes = forest->nodes.items;
	ARRAY(uint32_t) sources = { 0 }; /* beside the tree's nodes */
	bool done;

	tree->nodes.count = 0;
	done = copy_node(tree, &nodes[index]) && array_push(&sources, index);
	for (size_t at = 0; done && at < sources.count; at++) {
		uint32_t source = sources.items[at];

		tree->nodes.items[at].first_child = (uint32_t)tree->nodes.count;
		for (uint32_t child = nodes[source].first_child; done && child;
		     child = nodes[child].next_sibling)
			done = copy_node(tree, &nodes[child]);
		call_tree_keep_heavy(tree, &tree->nodes.items[at], &forest->plan.shape);
		for (size_t i = sources.count; done && i < tree->nodes.count; i++)
			done = array_push(&sources, find_child(forest, source,
							       tree->nodes.items[i].function));
	}
	array_free(&sources);
	return done ? 0 : -ENOMEM;
}

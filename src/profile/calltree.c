#include "profile/calltree.h"

#define ENDED UINT32_MAX

enum {
	PREFETCH_DISTANCE = 8
};

static int heavier_first(const void *left, const void *right)
{
	const struct call_node *a = left, *b = right;

	return a->weight != b->weight ? COMPARE(b->weight, a->weight)
				      : COMPARE(a->function, b->function);
}

static inline uint32_t next_index(const struct call_piece *piece, bool callee_first)
{
	return callee_first ? piece->start : piece->end - (piece->end > 0);
}

/* Takes one function off each of a node's pieces, and adds a child for each distinct one. */
static int add_children(struct call_tree *tree, const struct sites *sites, size_t parent,
			bool callee_first)
{
	struct call_node own = tree->nodes.items[parent];

	for (uint32_t i = 0; i < own.piece_count; i++) {
		struct call_piece *piece = &tree->pieces.items[own.first_piece + i];
		const struct profile_stack *stack = piece->stack;
		uint32_t function, *node;

		/* The stacks of a node lie all over memory. */
		if (i + PREFETCH_DISTANCE < own.piece_count) {
			const struct call_piece *ahead = piece + PREFETCH_DISTANCE;

			__builtin_prefetch(ahead->stack);
			__builtin_prefetch(&ahead->stack->sites[next_index(ahead, callee_first)]);
		}
		if (!parent) {
			own.weight += stack->weight;
			own.samples += stack->samples;
		}
		if (piece->start == piece->end) {
			own.own_weight += stack->weight;
			own.own_samples += stack->samples;
			tree->next_functions.items[i] = ENDED;
			continue;
		}
		function = sites->list.items[call_piece_take(piece, callee_first)].function;
		tree->next_functions.items[i] = function;
		node = &tree->node_of_function.items[function];
		if (!*node) {
			*node = (uint32_t)tree->nodes.count;
			if (!array_push(&tree->nodes, (struct call_node){ .function = function }))
				return -ENOMEM;
		}
		tree->nodes.items[*node].weight += stack->weight;
		tree->nodes.items[*node].samples += stack->samples;
		tree->nodes.items[*node].piece_count++;
	}
	tree->nodes.items[parent] = own;
	for (size_t i = own.first_child; i < tree->nodes.count; i++)
		tree->node_of_function.items[tree->nodes.items[i].function] = 0;
	return 0;
}

void call_tree_keep_heavy(struct call_tree *tree, struct call_node *parent,
			  const struct call_tree_shape *shape)
{
	struct call_node *children = &tree->nodes.items[parent->first_child];
	size_t found = tree->nodes.count - parent->first_child;

	for (size_t i = 0; i < found; i++) {
		if (children[i].weight >= shape->least_weight &&
		    (double)children[i].weight >= shape->least_share * (double)parent->weight)
			children[parent->child_count++] = children[i];
	}
	tree->nodes.count = parent->first_child + parent->child_count;
	qsort(children, parent->child_count, sizeof(*children), heavier_first);
}

/* Rearranges the parent's pieces so that those of each child are together. */
static void share_out_pieces(struct call_tree *tree, const struct call_node *parent)
{
	struct call_node *children = &tree->nodes.items[parent->first_child];
	struct call_piece *pieces = &tree->pieces.items[parent->first_piece];
	uint32_t *next_place = tree->node_of_function.items, used = 0;

	for (uint32_t i = 0; i < parent->child_count; i++) {
		children[i].first_piece = parent->first_piece + used;
		next_place[children[i].function] = used + 1;
		used += children[i].piece_count;
	}
	if (used && children[0].piece_count < parent->piece_count) {
		for (uint32_t i = 0; i < parent->piece_count; i++) {
			uint32_t function = tree->next_functions.items[i];

			if (function != ENDED && next_place[function])
				tree->spare.items[next_place[function]++ - 1] = pieces[i];
		}
		memcpy(pieces, tree->spare.items, used * sizeof(*pieces));
	}
	for (uint32_t i = 0; i < parent->child_count; i++)
		next_place[children[i].function] = 0;
}

int call_tree_build(struct call_tree *tree, const struct sites *sites,
		    const struct call_tree_shape *shape)
{
	tree->nodes.count = 0;
	if (!array_reserve(&tree->spare, tree->pieces.count) ||
	    !array_reserve(&tree->next_functions, tree->pieces.count) ||
	    !array_extend(&tree->node_of_function, sites->functions.count) ||
	    !array_push(&tree->nodes,
			(struct call_node){ .piece_count = (uint32_t)tree->pieces.count }))
		return -ENOMEM;
	for (size_t at = 0; at < tree->nodes.count && tree->pieces.count; at++) {
		tree->nodes.items[at].first_child = (uint32_t)tree->nodes.count;
		if (add_children(tree, sites, at, shape->callee_first))
			return -ENOMEM;
		call_tree_keep_heavy(tree, &tree->nodes.items[at], shape);
		share_out_pieces(tree, &tree->nodes.items[at]);
	}
	tree->pieces.count = 0;
	return 0;
}

void call_tree_free(struct call_tree *tree)
{
	array_free(&tree->pieces);
	array_free(&tree->nodes);
	array_free(&tree->spare);
	array_free(&tree->next_functions);
	array_free(&tree->node_of_function);
}

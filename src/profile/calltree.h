/* Call trees of functions, built from pieces of stacks.
 *
 * A tree is grown from the top by splitting its pieces on their next function, and a branch that is
 * too light to show is dropped before anything below it is looked at. Time and memory thus follow
 * what is shown, not the number of distinct paths.
 */
#ifndef PROFILE_CALLTREE_H
#define PROFILE_CALLTREE_H

#include "profile/profile.h"

/* The sites of a stack from index `start` up to, but not including, `end`. */
struct call_piece {
	const struct profile_stack *stack;
	uint32_t start, end;
};

/* Shortens a piece that is not empty by one frame, and returns the site of that. */
static inline uint32_t call_piece_take(struct call_piece *piece, bool callee_first)
{
	return piece->stack->sites[callee_first ? piece->start++ : --piece->end];
}

/* Node zero is the root, and has no function. */
struct call_node {
	uint64_t weight, samples;	  /* with all that lies below */
	uint64_t own_weight, own_samples; /* of the pieces that end here */
	uint32_t function;
	uint32_t first_child; /* children are consecutive, heaviest first */
	uint32_t child_count;
	uint32_t first_piece, piece_count;
};

struct call_tree_shape {
	bool callee_first;     /* grow from the inner end of the pieces */
	uint64_t least_weight; /* of a node */
	double least_share;    /* of its parent's weight, from 0 to 1 */
};

/* All zero is an empty tree. One tree may be built many times over the same profile. */
struct call_tree {
	ARRAY(struct call_piece) pieces; /* the caller fills these in; building uses them up */
	ARRAY(struct call_node) nodes;

	ARRAY(struct call_piece) spare;
	ARRAY(uint32_t) next_functions;
	ARRAY(uint32_t) node_of_function;
};

/* Returns 0 or -ENOMEM. */
int call_tree_build(struct call_tree *tree, const struct sites *sites,
		    const struct call_tree_shape *shape);
/* Of the nodes from a parent's `first_child` to the end, makes the heavy ones its children and
 * drops the others. */
void call_tree_keep_heavy(struct call_tree *tree, struct call_node *parent,
			  const struct call_tree_shape *shape);
void call_tree_free(struct call_tree *tree);

#endif

/* The call trees of calltree.h, for a profile whose stacks are in a file, or too many for a tree
 * of all their paths.
 *
 * Many trees are counted in one pass over the stacks, and have nodes only for paths that may be
 * heavy. Weight that leaves a tree is added to a cell, chosen by a hash of the missing branch. When
 * a cell gets as heavy as a node has to be, the path is added and the pass must be repeated. A pass
 * that adds nothing thus has exact counts, and proves that no heavy branch is missing.
 *
 * The paths are first found on a sample of the stacks, so one pass over the file is usually enough.
 * The sample has no say in the result.
 */
#ifndef PROFILE_FOREST_H
#define PROFILE_FOREST_H

#include "profile/calltree.h"

struct forest;

/* Calls forest_add() for each piece that a stack gives to a tree. Returns 0 or what that did. */
typedef int forest_cut_fn(void *context, struct forest *forest, const struct profile_stack *stack);

struct forest_plan {
	const struct sonde_profile *profile;
	uint32_t event; /* only its stacks are cut */
	uint32_t tree_count;
	double weight; /* of all the trees together */
	struct call_tree_shape shape;
	const uint32_t *label_of_site; /* if not NULL, labels take the place of functions */
	forest_cut_fn *cut;
	void *context;
};

/* Returns 0, -E2BIG if there are several trees and they do not fit in memory together, or a failure
 * of profile_each_stack(). */
int forest_grow(const struct forest_plan *plan, struct forest **forest);
/* Accepts NULL. */
void forest_free(struct forest *forest);

int forest_add(struct forest *forest, uint32_t tree, struct call_piece piece);

/* How many frames of a piece lie on a path that is heavy enough for a node. */
uint32_t forest_reach(const struct forest *forest, uint32_t tree, struct call_piece piece);

/* Gives `tree` the nodes that call_tree_build() makes of the same pieces. Returns 0 or -ENOMEM. */
int forest_take(const struct forest *forest, uint32_t index, struct call_tree *tree);

#endif

/* The ranges and branches that samples with a branch stack saw run. */
#ifndef PROFILE_BRANCH_STACKS_H
#define PROFILE_BRANCH_STACKS_H

#include "profile/profile.h"

/* For one recording. All zero is an empty one. */
struct branch_stacks {
	struct table range_index, branch_index;
};

/* Adds a sample's to the profile's, if it lists every kind of branch. Returns 0 or -ENOMEM. */
int branch_stacks_add(struct branch_stacks *stacks, struct sonde_profile *profile,
		      const struct samples *stream, const struct observation *seen);
void branch_stacks_free(struct branch_stacks *stacks);

#endif

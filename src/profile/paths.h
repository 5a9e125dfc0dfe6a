/* Call paths as a tree of labels, from the root down. All zero is an empty tree. */
#ifndef PROFILE_PATHS_H
#define PROFILE_PATHS_H

#include "profile/labels.h"
#include "profile/profile.h"

#define PATH_ROOT 0
#define PATH_NONE UINT32_MAX

/* A path's number is greater than its parent's. */
struct path {
	uint32_t parent;
	uint32_t label; /* LABEL_NONE for the root */
};

struct paths {
	ARRAY(struct path) list;
	struct table index;
};

/* These find or add a path. They return PATH_NONE when out of memory, or when given that. */
uint32_t paths_extend(struct paths *paths, uint32_t parent, uint32_t label);
/* Follows a stack down from a path, with the label of each site. */
uint32_t paths_follow(struct paths *paths, uint32_t start, const uint32_t *label_of_site,
		      const struct profile_stack *stack);
/* The same from the root, with the stack's comm on top. */
uint32_t paths_follow_thread(struct paths *paths, struct labels *labels,
			     const struct sonde_profile *profile,
			     const struct profile_stack *stack);

void paths_free(struct paths *paths);

#endif

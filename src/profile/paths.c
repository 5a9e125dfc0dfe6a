#include "profile/paths.h"

uint32_t paths_extend(struct paths *paths, uint32_t parent, uint32_t label)
{
	uint64_t known = table_get(&paths->index, parent, label);

	if (known)
		return (uint32_t)known;
	if (parent == PATH_NONE || label == LABEL_NONE || paths->list.count >= INT32_MAX ||
	    (!paths->list.count &&
	     !array_push(&paths->list, (struct path){ .label = LABEL_NONE })) ||
	    !array_push(&paths->list, (struct path){ .parent = parent, .label = label }) ||
	    !table_put(&paths->index, parent, label, paths->list.count - 1))
		return PATH_NONE;
	return (uint32_t)paths->list.count - 1;
}

uint32_t paths_follow(struct paths *paths, uint32_t start, const uint32_t *label_of_site,
		      const struct profile_stack *stack)
{
	for (uint32_t depth = stack->depth; depth; depth--)
		start = paths_extend(paths, start, label_of_site[stack->sites[depth - 1]]);
	return start;
}

uint32_t paths_follow_thread(struct paths *paths, struct labels *labels,
			     const struct sonde_profile *profile, const struct profile_stack *stack)
{
	uint32_t thread = labels_add(labels, stack_context(profile, stack)->comm, "", LABEL_THREAD);

	return paths_follow(paths, paths_extend(paths, PATH_ROOT, thread), labels->of_site.items,
			    stack);
}

void paths_free(struct paths *paths)
{
	array_free(&paths->list);
	table_free(&paths->index);
}

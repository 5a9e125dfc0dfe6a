/* One event's samples grouped by sort keys, with self and inclusive weights. */
#ifndef PROFILE_RANKING_H
#define PROFILE_RANKING_H

#include "profile/sort_keys.h"

struct ranking_row {
	uint64_t self_weight, self_samples;
	uint64_t total_weight; /* of the stacks that hold it, each counted once */
	uint32_t stack_count;  /* of those */
	uint32_t height;       /* its least distance from a root, which orders equal rows */
	uint32_t context_group, site_group;
	uint64_t visit;
};

/* Where a row appears in a stack. */
struct occurrence {
	uint32_t row;
	uint32_t depth; /* the stack's sites up to here are the row and what it calls */
	bool is_self;
};

struct ranking_group {
	const char **columns; /* by key; NULL for keys of the other kind */
};

struct ranking_plan {
	struct sort_order order;
	bool children;		    /* callers get rows too */
	bool named_only;	    /* code without a name gets none */
	const char *dsos, *symbols; /* only these get rows; lists with commas, or NULL */
};

struct ranking {
	const struct sonde_profile *profile;
	const struct ranking_plan *plan;
	uint32_t event;
	ARRAY(struct ranking_row) rows;
	ARRAY(uint32_t) sorted; /* rows, heaviest first */
	ARRAY(struct occurrence) occurrences;

	ARRAY(struct ranking_group) groups;
	uint32_t *context_groups;
	struct ranking_site *sites;
	struct table group_index, row_index;
	struct strpool texts;
	struct buffer text;
	uint64_t visit;
};

/* The plan must outlive the ranking. Fails as profile_each_stack() does. Free the result in every
 * case. */
int ranking_build(struct ranking *ranking, const struct sonde_profile *profile, uint32_t event,
		  const struct ranking_plan *plan);
void ranking_free(struct ranking *ranking);

/* Replaces `occurrences` by the distinct rows of a stack. That of the sampled instruction
 * spans the whole stack. Returns 0 or -ENOMEM. */
int ranking_locate(struct ranking *ranking, const struct profile_stack *stack);

const char *ranking_column(const struct ranking *ranking, const struct ranking_row *row,
			   size_t key);

#endif

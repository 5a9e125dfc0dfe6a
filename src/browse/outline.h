/* The rows of a ranking, and under those that are open their callers or callees, as a flat list. */
#ifndef BROWSE_OUTLINE_H
#define BROWSE_OUTLINE_H

#include "profile/calltree.h"
#include "profile/ranking.h"

#define OUTLINE_GUIDES 64

struct outline_line {
	uint64_t key; /* made of the names that lead to it, so it outlasts the profile */
	uint32_t row;
	uint32_t depth;		      /* zero for the row itself */
	const struct call_node *node; /* NULL for the row itself */
	uint64_t guides;	      /* a bit for each level at which siblings follow */
	bool opens, is_open;
};

/* Set the first six members and zero the rest. */
struct outline {
	struct ranking_plan plan;
	bool callers;
	bool relative;
	double percent_limit;
	uint32_t event;
	char filter[64]; /* keeps the rows that hold this, in either case */

	const struct sonde_profile *profile;
	struct ranking_plan used_plan;
	struct ranking ranking;
	bool has_stacks;
	uint64_t total_weight;
	ARRAY(struct outline_line) lines;

	struct table open;  /* by key */
	struct table trees; /* by row */
	struct arena tree_memory;
	struct call_tree tree;
};

/* These return 0 or -ENOMEM. */

/* Starts afresh, after a change of the profile, the event, the plan or the direction. */
int outline_rank(struct outline *outline, const struct sonde_profile *profile);
/* Makes the lines again, after a change of the filter or of what is open. */
int outline_list(struct outline *outline);
int outline_set_open(struct outline *outline, size_t line, bool open);
/* Opens a line, and every branch under it that has a noticeable part of its weight. */
int outline_open_hot(struct outline *outline, size_t line);
/* Finds the function that holds a line's code, which is FUNCTION_TRUNCATED if there is none. */
int outline_function(struct outline *outline, size_t line, uint32_t *function);

void outline_free(struct outline *outline);

#endif

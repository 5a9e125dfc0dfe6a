/* Two sets of recordings, compared by call path and by function. Both are matched by name alone,
 * so that a binary may be rebuilt or renamed in between. */
#ifndef PROFILE_COMPARISON_H
#define PROFILE_COMPARISON_H

#include "profile/estimate.h"
#include "profile/paths.h"

struct compared {
	struct evidence sides[SIDE_COUNT];
	double weight, variance; /* in the recording being added */
};

struct compared_function {
	struct compared self, total;
	const void *last_stack;
};

enum finding_kind {
	FINDING_PATH,
	FINDING_SELF,
	FINDING_TOTAL,
};

struct finding {
	enum finding_kind kind;
	uint32_t subject; /* a path, or else a label */
	struct change change;
};

/* Set labels.match to LABELS_BY_STEM and zero the rest. */
struct comparison {
	const char *event;
	struct attr attr;
	struct labels labels;
	struct paths paths;
	ARRAY(struct compared) by_path; /* with all that they call */
	ARRAY(struct compared_function) by_label;
	uint64_t samples[SIDE_COUNT];
	struct estimator estimator;
	ARRAY(struct finding) findings; /* paths first, then functions; the largest change first */
};

/* Adds one event of one recording. Returns 0 or -ENOMEM. */
int comparison_add(struct comparison *comparison, enum side side,
		   const struct sonde_profile *profile, uint32_t event);
/* Fills in the findings, once both sides have samples. Changes under `least_share` of the larger
 * total are left out. Returns 0 or -ENOMEM. */
int comparison_conclude(struct comparison *comparison, double least_share);
void comparison_free(struct comparison *comparison);

static inline struct change comparison_of_path(const struct comparison *comparison, uint32_t path)
{
	return estimate_change(&comparison->estimator, comparison->by_path.items[path].sides);
}

#endif

/* Whether a weight changed between two sets of recordings, by more than chance explains. */
#ifndef PROFILE_ESTIMATE_H
#define PROFILE_ESTIMATE_H

#include <stdbool.h>
#include <stddef.h>

enum side {
	SIDE_BEFORE,
	SIDE_AFTER,
	SIDE_COUNT
};

/* Sums over the recordings of one side. */
struct evidence {
	double weight;
	double weight_squares;
	double sampling_variance; /* the squares of the samples' own weights */
};

struct estimator {
	size_t recordings[SIDE_COUNT];
	double sample_weight; /* of a typical sample */
	double run_noise;     /* the least by which runs are taken to differ, as a share */
	double least_change;  /* in weight; anything smaller is not worth a mention */
	double critical;      /* standard deviations at which a change is significant */
};

struct change {
	double weights[SIDE_COUNT]; /* the mean of a recording */
	double low, high;	    /* the 95% interval of after / before; `high` may be infinite */
	bool significant;
};

/* Returns the `critical` that keeps the chance of any false finding among so many at 1%. */
double estimate_critical(size_t comparisons);

struct change estimate_change(const struct estimator *estimator,
			      const struct evidence sides[SIDE_COUNT]);

#endif

#include "profile/estimate.h"

#include <math.h>

#define FALSE_FINDING_CHANCE 0.01
#define DEVIATIONS_FOR_95_PERCENT 1.96

double estimate_critical(size_t comparisons)
{
	double chance = FALSE_FINDING_CHANCE / fmax((double)comparisons, 1),
	       deviations = DEVIATIONS_FOR_95_PERCENT;

	while (erfc(deviations / M_SQRT2) > chance)
		deviations += 0.01;
	return deviations;
}

/* The variance of a side's mean: what sampling and the least noise between runs give, or what the
 * recordings show among themselves if that is more. */
static double variance_of_mean(const struct estimator *estimator, const struct evidence *evidence,
			       double count)
{
	double mean = evidence->weight / count;
	double modelled =
		fmax(evidence->sampling_variance, 0) / count + pow(estimator->run_noise * mean, 2);
	double observed =
		count > 1 ? (evidence->weight_squares - count * mean * mean) / (count - 1) : 0;

	return fmax(modelled, observed) / count;
}

struct change estimate_change(const struct estimator *estimator,
			      const struct evidence sides[SIDE_COUNT])
{
	double means[SIDE_COUNT], variances[SIDE_COUNT], log_variance = 0, difference, spread;
	struct change change;

	for (int side = 0; side < SIDE_COUNT; side++) {
		double count = (double)estimator->recordings[side];
		/* With no sample at all, there may well have been about one. */
		double least = estimator->sample_weight / count;

		change.weights[side] = fmax(sides[side].weight, 0) / count;
		means[side] = fmax(change.weights[side], least / 2);
		variances[side] =
			fmax(variance_of_mean(estimator, &sides[side], count), least * least / 2);
		log_variance += variances[side] / (means[side] * means[side]);
	}
	spread = exp(DEVIATIONS_FOR_95_PERCENT * sqrt(log_variance));
	change.low = change.weights[SIDE_AFTER] > 0
			     ? means[SIDE_AFTER] / means[SIDE_BEFORE] / spread
			     : 0;
	change.high = change.weights[SIDE_BEFORE] > 0
			      ? means[SIDE_AFTER] / means[SIDE_BEFORE] * spread
			      : INFINITY;
	difference = fabs(change.weights[SIDE_AFTER] - change.weights[SIDE_BEFORE]);
	change.significant = difference > 0 && difference >= estimator->least_change &&
			     difference > estimator->critical * sqrt(variances[SIDE_BEFORE] +
								     variances[SIDE_AFTER]);
	return change;
}

/* Making samplers through the public API. */
#ifndef TESTS_SAMPLING_H
#define TESTS_SAMPLING_H

#include "faults.h"

#include <errno.h>
#include <stdio.h>

#include <sonde/sampler.h>

#define OPTIONS(...)                                                                   \
	((struct sonde_sampler_options){ .size = sizeof(struct sonde_sampler_options), \
					 __VA_ARGS__ })
#define RING(...) \
	(&(struct sonde_ring_params){ .size = sizeof(struct sonde_ring_params), __VA_ARGS__ })

static inline struct sonde_sampler *open_sampler(const char *events,
						 struct sonde_sampler_options options)
{
	struct sonde_sampler *sampler;
	struct sonde_error error;

	if (sonde_sampler_new(events, &options, &sampler, &error))
		fail_msg("%s\n", error.message);
	return sampler;
}

static inline struct sonde_sampler_totals totals_of(struct sonde_sampler *sampler, size_t event)
{
	struct sonde_sampler_totals totals;

	require(!sonde_sampler_totals(sampler, event, &totals));
	return totals;
}

#endif

/* The sampler of <sonde/sampler.h>, and its ring. */
#ifndef EVENTS_SAMPLER_H
#define EVENTS_SAMPLER_H

#include <sonde/sampler.h>

#include "events/period_log.h"
#include "events/set.h"
#include "ring/aux.h"
#include "wire/tally.h"

/* What decides when an event overflows, and so where its samples' weights come from. */
enum pace {
	PACE_NONE,	/* a member of a group whose leader samples for it */
	PACE_PMU,	/* a period, which each sample gives */
	PACE_FREQUENCY, /* a frequency; each sample gives the period that it was tuned to */
	PACE_SOFTWARE,	/* a period, which is in the log: asking for it would sample every hit */
	PACE_CLOCK,	/* a period in nanoseconds, which samples go on giving after a change */
};

struct sampler_event {
	struct backend_event *handle;
	uint64_t id;
	enum pace pace;
	struct period_log periods; /* for PACE_SOFTWARE and PACE_CLOCK */
	uint64_t period;	   /* the latest, likewise */
	_Atomic bool enabled;	   /* as last asked for */
	_Atomic bool limited;	   /* has been armed, so it may have stopped by itself */
	uint64_t samples;
	uint64_t unthrottled_ns; /* of an UNTHROTTLE that a backward ring gave before its pair */
};

struct sonde_ring {
	struct sonde_sampler *sampler;
	struct ring *data;
	_Atomic enum sonde_ring_state state;
	atomic_flag in_use;
	struct tally tally;
	struct sample_scratch *scratch;
	struct sonde_sample sample;

	struct aux_reader aux;
	struct aux_chunk chunk;
	size_t parts_given; /* of the chunk */
};

struct sonde_sampler {
	struct backend *backend;
	struct event_list list;
	struct event_set set;
	struct sampler_event *events;
	struct sonde_ring ring;
	uint64_t highest_frequency_hz;
	int signal;
	pid_t pid; /* of the process that made it */
	atomic_flag changing;
};

/* As sonde_sampler_new(), with options of this version, on a backend that it takes over even if it
 * fails. */
int sampler_open(struct backend *backend, const char *events,
		 const struct sonde_sampler_options *options, struct sonde_sampler **sampler,
		 struct sonde_error *error);

/* Turns a rate into the value that the backend takes for an event of that pace.
 * Returns 0, -EOPNOTSUPP for the wrong unit, or -ERANGE. */
int sampler_convert_rate(const struct sonde_sampler *sampler, enum pace pace, bool in_hertz,
			 uint64_t *rate);

/* Fills in the attributes of every event, and `pace`. Returns 0 or -EINVAL. */
int sampler_plan(struct sonde_sampler *sampler, const struct sonde_sampler_options *options,
		 const struct sonde_ring_params *ring, struct sonde_error *error);

#endif

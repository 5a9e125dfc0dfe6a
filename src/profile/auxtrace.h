/* The seam for hardware that writes to AUX areas: one decoder for each type of AUXTRACE_INFO. */
#ifndef PROFILE_AUXTRACE_H
#define PROFILE_AUXTRACE_H

#include "profile/itrace.h"

struct observation;
struct samples;
struct sonde_profile;

/* Functions that return int return a negative errno on failure. `state` is what open() made. */
struct auxtrace_decoder {
	/* Whether a recording may hold such trace. It is asked before the first record, which may
	 * be before the AUXTRACE_INFO. */
	bool (*expects)(const struct meta *meta);
	int (*open)(struct samples *stream, void **state, struct sonde_error *error);
	void (*close)(void *state);

	/* Sees each record other than a sample, after the machine has. */
	int (*note)(void *state, const struct reader_item *item, struct sonde_error *error);
	/* Makes up a sample and returns 1, or returns 0 if it has none for now. It is asked before
	 * each record, and with `at_end` after the last. It fills in the observation's `item`,
	 * `sample`, `event` and, unless the machine's task will do, `task`. It adds its events with
	 * samples_add_event() once it knows that there is trace. */
	int (*next)(void *state, bool at_end, struct observation *made, struct sonde_error *error);
	/* After the last sample, adds whatever is not samples. May be NULL. */
	int (*add_to_profile)(void *state, struct sonde_profile *profile,
			      struct sonde_error *error);
	/* Sends notices about gaps, for views that have no trust summary. May be NULL. */
	void (*warn)(void *state);
};

extern const struct auxtrace_decoder cpum_sf_decoder, cs_etm_decoder;

#endif

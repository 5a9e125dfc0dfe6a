/* Samples that the s390 sampling facility wrote to AUX areas, as part of a recording's totals. */
#ifndef PERFDATA_AUX_SAMPLES_H
#define PERFDATA_AUX_SAMPLES_H

#include "perfdata/reader.h"

/* Whether the AUXTRACE_INFO has been read, and is that of cpum_sf. */
bool aux_samples_announced(const struct meta *meta);
/* Returns the index of the SF_CYCLES_BASIC_DIAG event, or -1. */
int aux_samples_event(const struct meta *meta);
/* The weight of a sample whose block gives no interval. For an event with a frequency it is in
 * nanoseconds, as no recording says how many cycles those are. */
uint64_t aux_samples_period(const struct attr *attr);

/* Adds the blocks of one AUXTRACE record to the totals and to those of their event. */
void aux_samples_count(const struct meta *meta, struct blob blocks, struct reader_totals *totals,
		       struct reader_event_totals *events);
/* Adds what they lost, once the loss that records tell of is in the totals. */
void aux_samples_finish(const struct meta *meta, struct reader_totals *totals,
			struct reader_event_totals *events);

#endif

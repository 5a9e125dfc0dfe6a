/* cpum_sf's blocks behind the public struct sonde_trace. Each AUX area is a source, and each entry
 * is a packet. The functions answer those of <sonde/trace.h> with the like names. */
#ifndef TRACE_CPUM_SF_LISTING_H
#define TRACE_CPUM_SF_LISTING_H

#include "trace/cpum_sf.h"
#include "trace/handle.h"

/* Makes the handle of an empty capture show the blocks, or with `buffer` those of one area. It
 * takes them over, also on failure. Returns 0, -EINVAL for an unknown buffer, or -ENOMEM. */
int sf_listing_attach(struct sonde_trace *trace, struct sf_trace *blocks, const char *buffer,
		      uint64_t full_areas, struct sonde_error *error);
/* Accepts NULL. */
void sf_listing_free(struct sf_listing *listing);

int sf_listing_next_packet(struct sonde_trace *trace, const struct sonde_trace_packet **packet,
			   struct sonde_error *error);
/* For the layers that samples do not have. Returns -ENODATA. */
int sf_listing_refuse(struct sonde_error *error);
const struct sonde_trace_totals *sf_listing_totals(struct sonde_trace *trace,
						   const struct sonde_trace_source *source);
const struct sonde_trace_problem *sf_listing_problem(struct sonde_trace *trace, size_t index);

#endif

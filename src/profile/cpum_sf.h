/* Samples of the s390 sampling facility in perf.data. Its decoder is in profile/auxtrace.h. */
#ifndef PROFILE_CPUM_SF_H
#define PROFILE_CPUM_SF_H

#include <sonde/trace.h>

#include "profile/samples.h"

/* Reads a stream whose decoder is cpum_sf's to its end, and makes a handle on its blocks, which
 * outlives the stream. Returns as sonde_trace_open() does. */
int cpum_sf_open_trace(struct samples *stream, const char *buffer, struct sonde_trace **trace,
		       struct sonde_error *error);

#endif

/* Turning a tracepoint's raw data into text, from the formats in a recording. */
#ifndef PERFDATA_TRACEPOINT_H
#define PERFDATA_TRACEPOINT_H

#include "perfdata/meta.h"

struct tracepoints;

/* Returns the name of the kernel function at an address and sets its start, or returns NULL. */
typedef const char *kernel_symbol_fn(void *context, uint64_t address, uint64_t *start);

/* `resolve` may be NULL. Returns 0, -ENOMEM, or -EBADMSG for damaged formats. */
int tracepoints_open(struct blob tracing_data, kernel_symbol_fn *resolve, void *context,
		     struct tracepoints **opened, struct sonde_error *error);
void tracepoints_close(struct tracepoints *tracepoints);

/* Adds the fields as perf script prints them, not yet escaped. `id` is the event's config.
 * Returns false, adding nothing, if the format is unknown or the data does not fit it. */
bool tracepoints_format(struct tracepoints *tracepoints, uint64_t id,
			const struct sonde_sample *sample, struct buffer *text);

#endif

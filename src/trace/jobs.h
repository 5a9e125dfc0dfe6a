/* Decoding a whole capture on several threads, with the result that one thread would give. */
#ifndef TRACE_JOBS_H
#define TRACE_JOBS_H

#include <sonde/profile.h>

#include "trace/call_tree.h"
#include "trace/tally.h"

struct trace_jobs {
	uint64_t threads;	 /* zero for one on each CPU that may be used */
	struct trace_tree *tree; /* to add to, or NULL */
	sonde_progress_fn *progress;
	void *context;
};

/* Adds to the tally. Returns 0, -ENOMEM, or the errno of a failed read. */
int trace_jobs_run(struct capture *capture, const struct trace_jobs *jobs,
		   struct trace_tally *tally, struct sonde_error *error);

#endif

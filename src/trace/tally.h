/* How much was decoded, and what was not, with the reasons. */
#ifndef TRACE_TALLY_H
#define TRACE_TALLY_H

#include "trace/walker.h"

struct trace_totals {
	uint64_t size_bytes, instructions, exceptions, gaps;
	uint64_t unplaced_instructions; /* counted by Q elements, which do not say where they ran */
};

/* Gaps of one cause, and for missing code of one image. */
struct trace_problem {
	unsigned int cause;
	struct image *image; /* or NULL */
	uint64_t count;
	uint64_t address; /* of the first, where code is at fault */
};

/* All zero is an empty tally. */
struct trace_tally {
	struct trace_totals all;
	ARRAY(struct trace_totals) sources;
	ARRAY(struct trace_problem) problems;
	uint64_t unclaimed_bytes;
};

/* These return 0 or -ENOMEM. An event counts in `all` and in the problems only. */
int trace_tally_event(struct trace_tally *tally, const struct walker *walker,
		      const struct trace_event *event);
int trace_tally_merge(struct trace_tally *tally, const struct trace_tally *part, uint32_t source);
void trace_tally_free(struct trace_tally *tally);

uint64_t trace_batch_instructions(const struct trace_batch *batch);

/* Says what is wrong, and returns what to do about it. */
const char *trace_problem_describe(const struct trace_problem *problem, bool in_snapshot,
				   char *text, size_t size_bytes);
/* Sends a notice for each of the worst problems. */
void trace_tally_warn(const struct trace_tally *tally, const struct capture *capture);

#endif

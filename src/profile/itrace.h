/* What to make of hardware trace: perf's --itrace. */
#ifndef PROFILE_ITRACE_H
#define PROFILE_ITRACE_H

#include "perfdata/reader.h"

/* Properties of a made-up branch sample. */
enum branch_flag {
	BRANCH_IS_BRANCH = 1 << 0,
	BRANCH_IS_CALL = 1 << 1,
	BRANCH_IS_RETURN = 1 << 2,
	BRANCH_IS_CONDITIONAL = 1 << 3,
	BRANCH_IS_SYSCALL = 1 << 4,
	BRANCH_IS_ASYNC = 1 << 5,
	BRANCH_IS_INTERRUPT = 1 << 6,
	BRANCH_TRACE_BEGINS = 1 << 7,
	BRANCH_TRACE_ENDS = 1 << 8,
	BRANCH_MAY_RETURN = 1 << 9, /* an indirect jump, which perf shows as a return */
};

/* All zero makes no samples, which leaves a profile to count exactly. */
struct itrace {
	uint64_t period;	  /* of instruction samples; zero for none */
	bool period_is_time;	  /* it was given in nanoseconds or ticks */
	bool branches;		  /* samples of them */
	bool calls, returns;	  /* with either, only those branches */
	bool errors;		  /* gaps, where they are */
	uint32_t callchain_depth; /* in instruction samples */
	uint32_t last_branches;	  /* likewise */
};

static inline bool itrace_makes_samples(const struct itrace *itrace)
{
	return itrace->period || itrace->branches;
}

/* Parses letters such as "i1000ig16". Accepts NULL. Returns 0 or -EINVAL. */
int itrace_parse(struct itrace *itrace, const char *text, struct sonde_error *error);

#endif

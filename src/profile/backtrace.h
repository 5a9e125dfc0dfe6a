/* From a sample's call chain to sites, and to a verdict on whether the stack is whole. */
#ifndef PROFILE_BACKTRACE_H
#define PROFILE_BACKTRACE_H

#include "profile/samples.h"

enum verdict {
	VERDICT_NO_STACK, /* the event records none */
	VERDICT_COMPLETE,
	VERDICT_UNSURE, /* a frame-pointer chain that ends in code without names */
	VERDICT_CUT_COPY,
	VERDICT_CUT_RULES,
	VERDICT_CUT_DEPTH,
	VERDICT_CUT_KERNEL_DEPTH,
	VERDICT_CUT_FRAME_POINTERS,
	VERDICT_CUT_TRACE,
	VERDICT_COUNT
};

static inline bool verdict_is_cut(enum verdict verdict)
{
	return verdict >= VERDICT_CUT_COPY;
}

/* Marks a site that was reached by a return address, which is one past the site's offset. */
#define BACKTRACE_RETURN (1U << 31)

/* All zero is an empty backtrace. */
struct backtrace {
	ARRAY(uint32_t) sites; /* innermost first; there is always room for one more */
};

/* Replaces the backtrace by that of a sample. `return_mark` is BACKTRACE_RETURN or zero.
 * Returns 0 or -ENOMEM. */
int backtrace_resolve(struct backtrace *backtrace, const struct samples *stream,
		      const struct observation *seen, uint32_t return_mark);

enum verdict backtrace_judge(const struct samples *stream, const struct observation *seen);

#endif

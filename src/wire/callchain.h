/* What sonde adds to the kernel's call chains, in a form that perf skips.
 *
 * The address after a PERF_CONTEXT_* marker is an exact instruction; the others are return
 * addresses. The unwinder puts a marker before a signal trampoline and before the frame that the
 * signal interrupted, and ends the user frames with as many PERF_CONTEXT_USER markers as the value
 * of their enum stack_end.
 */
#ifndef WIRE_CALLCHAIN_H
#define WIRE_CALLCHAIN_H

#include <stdbool.h>
#include <stdint.h>

#include "wire/abi.h"

/* These values are stored in recordings. */
enum stack_end {
	STACK_UNMARKED = 0,  /* not unwound by sonde */
	STACK_COMPLETE = 1,  /* reached the thread's first frame */
	STACK_CUT_COPY = 2,  /* ran past the copy of the stack */
	STACK_CUT_RULES = 3, /* reached code with no usable unwinding rules */
	STACK_CUT_DEPTH = 4, /* reached the limit on frames */
	STACK_END_COUNT
};

static inline bool callchain_is_marker(uint64_t entry)
{
	return entry >= (uint64_t)PERF_CONTEXT_MAX;
}

static inline enum stack_end callchain_end(const uint64_t *chain, uint32_t count)
{
	uint32_t frames_end = count, at;

	while (frames_end && chain[frames_end - 1] == (uint64_t)PERF_CONTEXT_USER)
		frames_end--;
	if (frames_end == count || count - frames_end >= STACK_END_COUNT)
		return STACK_UNMARKED;
	/* The kernel itself may end with one marker, but never after a user frame. */
	for (at = frames_end; at && !callchain_is_marker(chain[at - 1]);)
		at--;
	if (!at || chain[at - 1] != (uint64_t)PERF_CONTEXT_USER)
		return STACK_UNMARKED;
	return (enum stack_end)(count - frames_end);
}

#endif

/* Walking one user stack: by rules through the copy, and on along the kernel's frame pointers. */
#ifndef UNWIND_WALK_H
#define UNWIND_WALK_H

#include "unwind/rulebook.h"
#include "wire/callchain.h"

struct walk {
	struct stepper stepper;
	struct rulebook *book;
	struct space *space;
	/* What the kernel found: the sampled address, then one return address for each record. */
	const uint64_t *kernel_frames;
	size_t kernel_frame_count;
	/* Where frames and markers go. The walk adds at most two entries at `limit`. */
	uint64_t *next;
	const uint64_t *limit;
};

/* Adds the frame and its callers. */
enum stack_end walk_stack(struct walk *walk, const struct frame *first);

/* Returns the rule at a return address, or NULL if that is not code. Takes the signature of
 * pointer authentication off the address. */
const struct rule *walk_return_to(struct walk *walk, uint64_t *pc);

#endif

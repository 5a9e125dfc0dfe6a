/* A thread's stack of return addresses, kept by following its calls and returns. It needs neither
 * frame pointers nor unwinding tables. Everything here needs the core's lock. */
#ifndef EMULATOR_SHADOW_H
#define EMULATOR_SHADOW_H

#include "emulator/endings.h"

struct shadow_frame {
	uint64_t return_address; /* zero if a signal struck in an unknown place */
	bool signal;
};

/* All zero is empty. */
struct shadow_stack {
	struct shadow_frame *frames; /* outermost first */
	size_t depth, capacity;
};

void shadow_push(struct shadow_stack *stack, struct core *core, struct shadow_frame frame);
/* A return that does not go to the innermost frame. */
void shadow_unwind(struct shadow_stack *stack, uint64_t address);
void shadow_leave_handler(struct shadow_stack *stack);
void shadow_copy(struct shadow_stack *to, const struct shadow_stack *from, struct core *core);
void shadow_free(struct shadow_stack *stack, struct core *core);

/* Follows a block that led to that address. */
static inline void shadow_follow(struct shadow_stack *stack, struct core *core,
				 const struct machine_block *block, uint64_t next_address)
{
	if (!(block->ending & (TRACE_END_CALL | TRACE_END_INDIRECT)) || !next_address)
		return;
	if (block->ending & TRACE_END_CALL) {
		/* Unless it was not taken, or only reads the program counter. */
		if (next_address != block_end(block))
			shadow_push(stack, core, (struct shadow_frame){ block_end(block), false });
	} else if (stack->depth && stack->frames[stack->depth - 1].return_address == next_address &&
		   !stack->frames[stack->depth - 1].signal) {
		stack->depth--;
	} else if (block->ending & TRACE_END_RETURN && next_address != block_end(block)) {
		shadow_unwind(stack, next_address);
	}
}

#endif

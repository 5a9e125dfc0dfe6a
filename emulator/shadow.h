/* A thread's stack of return addresses, kept by following its calls and returns. It needs neither
 * frame pointers nor unwinding tables. Everything here needs the core's lock. */
#ifndef EMULATOR_SHADOW_H
#define EMULATOR_SHADOW_H

#include "emulator/endings.h"
#include "wire/callchain.h"

#define SHADOW_CHAIN_FRAMES 1024
#define SHADOW_CHAIN_ENTRIES (SHADOW_CHAIN_FRAMES + STACK_END_COUNT)

struct shadow_frame {
	uint64_t return_address; /* zero if a signal struck in an unknown place */
	bool signal;
};

/* All zero is empty. */
struct shadow_stack {
	struct shadow_frame *frames; /* outermost first */
	size_t depth, capacity;
};

/* Follows the batch's blocks from `first` up to `end`, which is not followed. */
void shadow_follow(struct shadow_stack *stack, struct core *core, const struct machine_batch *batch,
		   size_t first, size_t end);
/* A signal struck at that address, which is zero if unknown. */
void shadow_enter_handler(struct shadow_stack *stack, struct core *core, uint64_t address);
/* Returns that address. */
uint64_t shadow_leave_handler(struct shadow_stack *stack);

/* Writes the call chain of an instruction, as wire/callchain.h describes it. Returns its length. */
uint32_t shadow_chain(const struct shadow_stack *stack, uint64_t address,
		      uint64_t chain[SHADOW_CHAIN_ENTRIES]);

void shadow_copy(struct shadow_stack *to, const struct shadow_stack *from, struct core *core);
void shadow_free(struct shadow_stack *stack, struct core *core);

#endif

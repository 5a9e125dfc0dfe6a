/* One frame's registers, and stepping from it to its caller. */
#ifndef UNWIND_FRAME_H
#define UNWIND_FRAME_H

#include "unwind/abi.h"

struct frame {
	uint64_t pc;
	bool exact;	/* as in struct site */
	uint64_t known; /* a bit for each register; an unknown stack pointer is a lower bound */
	uint64_t registers[REGISTERS_MAX];
};

/* The part of the stack that a sample holds. */
struct stack_copy {
	const uint8_t *bytes;
	uint64_t start;
	uint64_t size_bytes;
	uint8_t word_bytes;
	bool swap;
};

enum step {
	STEP_DONE,
	STEP_BEYOND_COPY,
	STEP_FAILED,
};

static inline bool frame_knows(const struct frame *frame, unsigned int number)
{
	return number < REGISTERS_MAX && frame->known >> number & 1;
}

static inline bool stack_read(const struct stack_copy *stack, uint64_t address, uint64_t *word)
{
	uint64_t at = address - stack->start;

	if (at >= stack->size_bytes || stack->size_bytes - at < stack->word_bytes)
		return false;
	*word = stack->word_bytes == sizeof(uint64_t) ? load_u64(stack->bytes + at, stack->swap)
						      : load_u32(stack->bytes + at, stack->swap);
	return true;
}

struct expressions;

/* What stays the same while one sample is unwound. */
struct stepper {
	const struct abi *abi;
	const struct expressions *expressions;
	struct stack_copy stack;
};

/* Turns a frame into its caller's by a RULE_STEP. After STEP_BEYOND_COPY it is unchanged. */
enum step frame_step(const struct stepper *stepper, const struct rule *rule, struct frame *frame);

#endif

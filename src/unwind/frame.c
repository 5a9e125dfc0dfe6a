#include "unwind/frame.h"

#include "unwind/expression.h"

#define BIT(number) (UINT64_C(1) << (number))

/* Works out a location's value, or its address if it is in memory. */
static enum step locate(const struct stepper *stepper, const struct frame *frame,
			const struct location *location, uint64_t cfa, uint64_t *result)
{
	switch (location->kind) {
	case LOCATION_AT_CFA:
	case LOCATION_CFA:
		*result = cfa + (uint64_t)location->offset;
		return STEP_DONE;
	case LOCATION_AT_REGISTER:
	case LOCATION_REGISTER:
		if (!frame_knows(frame, location->base))
			return STEP_FAILED;
		*result = frame->registers[location->base] + (uint64_t)location->offset;
		return STEP_DONE;
	case LOCATION_AT_EXPRESSION:
	case LOCATION_EXPRESSION:
		return expression_evaluate(stepper, location->offset, frame, cfa, result);
	default:
		return STEP_FAILED;
	}
}

static bool in_memory(const struct location *location)
{
	return location->kind == LOCATION_AT_CFA || location->kind == LOCATION_AT_REGISTER ||
	       location->kind == LOCATION_AT_EXPRESSION;
}

static enum step fetch(const struct stepper *stepper, const struct frame *frame,
		       const struct location *location, uint64_t cfa, uint64_t *value)
{
	enum step step = locate(stepper, frame, location, cfa, value);

	if (step != STEP_DONE || !in_memory(location))
		return step;
	return stack_read(&stepper->stack, *value, value) ? STEP_DONE : STEP_BEYOND_COPY;
}

static inline void restore_from(const struct stack_copy *stack, uint64_t address,
				unsigned int target, bool in_epilogue, struct frame *frame)
{
	if (stack_read(stack, address, &frame->registers[target]))
		frame->known |= BIT(target);
	/* Compilers do not say when a register has been popped. Its slot is then below the stack
	 * pointer, and the register itself holds the caller's value. */
	else if (!in_epilogue || address >= stack->start)
		frame->known &= ~BIT(target);
}

static void restore_any(const struct stepper *stepper, const struct rule *rule, uint64_t cfa,
			const struct frame *callee, struct frame *frame)
{
	for (unsigned int i = 0; i < rule->save_count; i++) {
		const struct location *save = &rule->saves[i];
		uint64_t result;

		if (locate(stepper, callee, save, cfa, &result) != STEP_DONE) {
			frame->known &= ~BIT(save->target);
		} else if (in_memory(save)) {
			restore_from(&stepper->stack, result, save->target, callee->exact, frame);
		} else {
			frame->registers[save->target] = result;
			frame->known |= BIT(save->target);
		}
	}
}

static enum step find_cfa(const struct stepper *stepper, const struct rule *rule,
			  const struct frame *frame, uint64_t *cfa)
{
	const struct abi *abi = stepper->abi;
	const struct location *saved_fp;

	if (frame_knows(frame, abi->sp) || !rule->has_record || !frame_knows(frame, abi->fp))
		return fetch(stepper, frame, &rule->cfa, 0, cfa);
	/* The callee was left by its frame pointer, so only this frame's record places it. */
	saved_fp = rule_saved(rule, abi->fp);
	if (!saved_fp || saved_fp->kind != LOCATION_AT_CFA)
		return STEP_FAILED;
	*cfa = frame->registers[abi->fp] - (uint64_t)saved_fp->offset;
	return STEP_DONE;
}

/* Makes the changes that are the same for every rule, before the saved registers are restored. */
static inline void leave(const struct abi *abi, const struct rule *rule, uint64_t cfa,
			 struct frame *frame)
{
	frame->registers[abi->sp] = cfa - abi->cfa_bias_bytes;
	if (rule->assumed)
		frame->known = abi->floating_record ? 0 : BIT(abi->sp);
	else
		frame->known = (frame->known | BIT(abi->sp)) & ~BIT(abi->link);
}

static enum step step_any(const struct stepper *stepper, const struct rule *rule,
			  struct frame *frame)
{
	const struct abi *abi = stepper->abi;
	const struct frame callee = *frame;
	uint64_t cfa, pc, callee_sp = callee.registers[abi->sp];
	enum step step = find_cfa(stepper, rule, frame, &cfa);

	if (step != STEP_DONE)
		return step;
	if (!rule->signal && cfa < callee_sp)
		return STEP_FAILED;
	step = fetch(stepper, frame, &rule->return_address, cfa, &pc);
	if (step != STEP_DONE)
		return step;
	leave(abi, rule, cfa, frame);
	restore_any(stepper, rule, cfa, &callee, frame);
	frame->pc = pc & abi->address_mask;
	frame->exact = rule->signal;
	/* Only an interrupted function can have used no stack. A handler may have its own. */
	if (!rule->signal && !callee.exact && frame->registers[abi->sp] == callee_sp)
		return STEP_FAILED;
	return STEP_DONE;
}

enum step frame_step(const struct stepper *stepper, const struct rule *rule, struct frame *frame)
{
	const struct abi *abi = stepper->abi;
	const struct stack_copy stack = stepper->stack;
	uint64_t cfa, pc, slot;

	if (!rule->plain || !(frame->known & BIT(rule->cfa.base)))
		return step_any(stepper, rule, frame);
	cfa = frame->registers[rule->cfa.base] + (uint64_t)rule->cfa.offset;
	slot = cfa + (uint64_t)rule->return_address.offset;
	if (slot < frame->registers[abi->sp] || cfa <= frame->registers[abi->sp] ||
	    cfa & (stack.word_bytes - 1))
		return rule->assumed ? STEP_FAILED : step_any(stepper, rule, frame);
	if (!stack_read(&stack, slot, &pc))
		return STEP_BEYOND_COPY;
	leave(abi, rule, cfa, frame);
	for (unsigned int i = 0; i < rule->save_count; i++)
		restore_from(&stack, cfa + (uint64_t)rule->saves[i].offset, rule->saves[i].target,
			     frame->exact, frame);
	frame->pc = pc & abi->address_mask;
	frame->exact = false;
	return STEP_DONE;
}

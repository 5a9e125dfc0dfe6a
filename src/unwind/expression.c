#include "unwind/expression.h"

#include <dwarf.h>

#define DEPTH_MAX 32
#define STEPS_MAX 256

struct evaluation {
	const struct stepper *stepper;
	const struct frame *frame;
	struct cursor code;
	enum step status;
	size_t depth;
	uint64_t values[DEPTH_MAX];
};

static uint64_t refuse(struct evaluation *state, enum step why)
{
	if (state->status == STEP_DONE)
		state->status = why;
	return 0;
}

static bool is_narrow(const struct evaluation *state)
{
	return state->stepper->stack.word_bytes == sizeof(uint32_t);
}

static void push(struct evaluation *state, uint64_t value)
{
	if (state->depth == DEPTH_MAX)
		refuse(state, STEP_FAILED);
	else
		state->values[state->depth++] = is_narrow(state) ? (uint32_t)value : value;
}

static uint64_t pop(struct evaluation *state)
{
	return state->depth ? state->values[--state->depth] : refuse(state, STEP_FAILED);
}

static uint64_t pick(struct evaluation *state, uint64_t index)
{
	return index < state->depth ? state->values[state->depth - 1 - index]
				    : refuse(state, STEP_FAILED);
}

static int64_t as_signed(const struct evaluation *state, uint64_t value)
{
	return is_narrow(state) ? (int32_t)value : (int64_t)value;
}

static uint64_t register_value(struct evaluation *state, uint64_t number)
{
	if (number == state->stepper->abi->pc)
		return state->frame->pc;
	if (number >= REGISTERS_MAX || !frame_knows(state->frame, number))
		return refuse(state, STEP_FAILED);
	return state->frame->registers[number];
}

static uint64_t load(struct evaluation *state, uint64_t address, uint64_t size_bytes)
{
	const struct stack_copy *stack = &state->stepper->stack;
	unsigned int spare_bits;
	uint64_t word;

	if (!size_bytes || size_bytes > stack->word_bytes)
		return refuse(state, STEP_FAILED);
	if (!stack_read(stack, address, &word))
		return refuse(state, STEP_BEYOND_COPY);
	spare_bits = 8 * (stack->word_bytes - size_bytes);
	if (stack->swap != HOST_IS_BIG_ENDIAN)
		return word >> spare_bits;
	return word & UINT64_MAX >> (64 - 8 * size_bytes);
}

static uint64_t combine(struct evaluation *state, uint8_t atom, uint64_t a, uint64_t b)
{
	int64_t signed_a = as_signed(state, a), signed_b = as_signed(state, b);

	switch (atom) {
	case DW_OP_and:
		return a & b;
	case DW_OP_or:
		return a | b;
	case DW_OP_xor:
		return a ^ b;
	case DW_OP_plus:
		return a + b;
	case DW_OP_minus:
		return a - b;
	case DW_OP_mul:
		return a * b;
	case DW_OP_div:
		if (!b)
			return refuse(state, STEP_FAILED);
		return signed_b == -1 ? -a : (uint64_t)(signed_a / signed_b);
	case DW_OP_mod:
		return b ? a % b : refuse(state, STEP_FAILED);
	case DW_OP_shl:
		return b < 64 ? a << b : 0;
	case DW_OP_shr:
		return b < 64 ? a >> b : 0;
	case DW_OP_shra:
		return (uint64_t)(signed_a >> MIN(b, 63));
	case DW_OP_eq:
		return a == b;
	case DW_OP_ne:
		return a != b;
	case DW_OP_lt:
		return signed_a < signed_b;
	case DW_OP_le:
		return signed_a <= signed_b;
	case DW_OP_gt:
		return signed_a > signed_b;
	case DW_OP_ge:
		return signed_a >= signed_b;
	default:
		return refuse(state, STEP_FAILED);
	}
}

static uint64_t constant(struct cursor *code, uint8_t atom)
{
	switch (atom) {
	case DW_OP_const1u:
		return cursor_u8(code);
	case DW_OP_const1s:
		return (uint64_t)(int8_t)cursor_u8(code);
	case DW_OP_const2u:
		return cursor_u16(code);
	case DW_OP_const2s:
		return (uint64_t)(int16_t)cursor_u16(code);
	case DW_OP_const4u:
		return cursor_u32(code);
	case DW_OP_const4s:
		return (uint64_t)(int32_t)cursor_u32(code);
	case DW_OP_constu:
		return cursor_uleb128(code);
	case DW_OP_consts:
		return (uint64_t)cursor_sleb128(code);
	default:
		return cursor_u64(code);
	}
}

static uint64_t from_register(struct evaluation *state, uint64_t number)
{
	return register_value(state, number) + (uint64_t)cursor_sleb128(&state->code);
}

/* Returns the value of an operation that pushes one, having popped its operands. */
static uint64_t compute(struct evaluation *state, uint8_t atom)
{
	uint64_t top;

	if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
		return atom - DW_OP_lit0;
	if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
		return from_register(state, atom - DW_OP_breg0);
	if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
		return constant(&state->code, atom);
	switch (atom) {
	case DW_OP_bregx:
		return from_register(state, cursor_uleb128(&state->code));
	case DW_OP_dup:
		return pick(state, 0);
	case DW_OP_over:
		return pick(state, 1);
	case DW_OP_pick:
		return pick(state, cursor_u8(&state->code));
	case DW_OP_deref:
		return load(state, pop(state), state->stepper->stack.word_bytes);
	case DW_OP_deref_size:
		return load(state, pop(state), cursor_u8(&state->code));
	case DW_OP_plus_uconst:
		return pop(state) + cursor_uleb128(&state->code);
	case DW_OP_neg:
		return -pop(state);
	case DW_OP_not:
		return ~pop(state);
	case DW_OP_abs:
		top = pop(state);
		return as_signed(state, top) < 0 ? -top : top;
	default:
		top = pop(state);
		return combine(state, atom, pop(state), top);
	}
}

/* Moves the top value down, under the next `count`. */
static void sink(struct evaluation *state, size_t count)
{
	uint64_t top = pick(state, 0), *bottom;

	if (count >= state->depth) {
		refuse(state, STEP_FAILED);
		return;
	}
	bottom = &state->values[state->depth - 1 - count];
	memmove(bottom + 1, bottom, count * sizeof(*bottom));
	*bottom = top;
}

static void branch(struct evaluation *state, const struct expression *expression, bool taken)
{
	ptrdiff_t distance = (int16_t)cursor_u16(&state->code);

	if (!taken)
		return;
	if (distance < expression->code.at - state->code.at ||
	    distance > state->code.end - state->code.at)
		refuse(state, STEP_FAILED);
	else
		state->code.at += distance;
}

enum step expression_evaluate(const struct stepper *stepper, size_t number,
			      const struct frame *frame, uint64_t cfa, uint64_t *result)
{
	const struct expression *expression = &stepper->expressions->list.items[number];
	struct evaluation state = { .stepper = stepper, .frame = frame, .code = expression->code };

	if (expression->starts_with_cfa)
		push(&state, cfa);
	for (size_t steps = 0; cursor_left(&state.code) && state.status == STEP_DONE;) {
		uint8_t atom = cursor_u8(&state.code);

		if (++steps > STEPS_MAX)
			return STEP_FAILED;
		if (atom == DW_OP_skip || atom == DW_OP_bra)
			branch(&state, expression, atom == DW_OP_skip || pop(&state));
		else if (atom == DW_OP_swap || atom == DW_OP_rot)
			sink(&state, atom == DW_OP_swap ? 1 : 2);
		else if (atom == DW_OP_drop)
			pop(&state);
		else if (atom != DW_OP_nop)
			push(&state, compute(&state, atom));
	}
	*result = pop(&state);
	return state.code.overrun ? STEP_FAILED : state.status;
}

#include "emulator/shadow.h"

enum {
	FIRST_CAPACITY = 64,
	DEPTH_MAX = 1 << 20,
	SEARCH_FRAMES = 4096,
	FUNCTION_BYTES_MAX = 1 << 16,
};

static bool grow(struct shadow_stack *stack, struct core *core, size_t capacity)
{
	struct shadow_frame *frames = core_alloc(core, capacity * sizeof(*frames));

	if (!frames)
		return false;
	if (stack->depth)
		memcpy(frames, stack->frames, stack->depth * sizeof(*frames));
	core_release(core, stack->frames);
	stack->frames = frames;
	stack->capacity = capacity;
	return true;
}

static void push(struct shadow_stack *stack, struct core *core, struct shadow_frame frame)
{
	if (stack->depth == stack->capacity &&
	    (stack->depth >= DEPTH_MAX ||
	     !grow(stack, core, MAX(2 * stack->capacity, FIRST_CAPACITY)))) {
		size_t kept = stack->depth / 2;

		if (!kept)
			return;
		memmove(stack->frames, stack->frames + stack->depth - kept, kept * sizeof(frame));
		stack->depth = kept;
	}
	stack->frames[stack->depth++] = frame;
}

/* longjmp() and exceptions land in a function that has a call under way, but not just after that
 * call. The nearest return address is taken to be in the same function. */
static void unwind(struct shadow_stack *stack, uint64_t address)
{
	size_t last = stack->depth - MIN(stack->depth, SEARCH_FRAMES), depth = stack->depth;
	uint64_t nearest = FUNCTION_BYTES_MAX;

	for (size_t i = stack->depth; nearest && i-- > last;) {
		uint64_t other = stack->frames[i].return_address;
		uint64_t distance = other > address ? other - address : address - other;

		if (distance < nearest) {
			nearest = distance;
			depth = i;
		}
	}
	stack->depth = depth;
}

static void follow_block(struct shadow_stack *stack, struct core *core,
			 const struct machine_block *block, uint64_t next_address)
{
	const struct shadow_frame *top = stack->depth ? &stack->frames[stack->depth - 1] : NULL;
	/* Otherwise it was not taken, or is a call that only reads the program counter. */
	bool left = next_address && next_address != block_end(block);

	if (block->ending & TRACE_END_CALL) {
		if (left)
			push(stack, core, (struct shadow_frame){ block_end(block), false });
	} else if (!top || top->signal) {
		/* A handler returns to the code that ends it with a system call. */
	} else if (top->return_address == next_address) {
		stack->depth--;
	} else if (left && block->ending & TRACE_END_RETURN) {
		unwind(stack, next_address);
	}
}

void shadow_follow(struct shadow_stack *stack, struct core *core, const struct machine_batch *batch,
		   size_t first, size_t end)
{
	const struct machine_block *blocks = batch->blocks;
	const uint32_t *numbers = batch->numbers;

	for (size_t i = first; i < end; i++) {
		if (__builtin_expect(
			    !(blocks[numbers[i]].ending & (TRACE_END_CALL | TRACE_END_INDIRECT)),
			    true))
			continue;
		follow_block(stack, core, &blocks[numbers[i]],
			     i + 1 < batch->count ? blocks[numbers[i + 1]].address
						  : batch->next_address);
	}
}

void shadow_enter_handler(struct shadow_stack *stack, struct core *core, uint64_t address)
{
	push(stack, core, (struct shadow_frame){ address, true });
}

uint64_t shadow_leave_handler(struct shadow_stack *stack)
{
	for (size_t i = stack->depth; i--;) {
		if (stack->frames[i].signal) {
			stack->depth = i;
			return stack->frames[i].return_address;
		}
	}
	return 0;
}

uint32_t shadow_chain(const struct shadow_stack *stack, uint64_t address,
		      uint64_t chain[SHADOW_CHAIN_ENTRIES])
{
	size_t left = stack->depth;
	uint32_t count = 0;

	chain[count++] = PERF_CONTEXT_USER;
	chain[count++] = address;
	while (left && count < SHADOW_CHAIN_FRAMES) {
		const struct shadow_frame *frame = &stack->frames[--left];

		if (!frame->return_address)
			continue;
		if (frame->signal)
			chain[count++] = PERF_CONTEXT_USER;
		chain[count++] = frame->return_address;
	}
	for (int marks = left ? STACK_CUT_DEPTH : STACK_COMPLETE; marks; marks--)
		chain[count++] = PERF_CONTEXT_USER;
	return count;
}

void shadow_copy(struct shadow_stack *to, const struct shadow_stack *from, struct core *core)
{
	if (!from->depth || !grow(to, core, from->capacity))
		return;
	memcpy(to->frames, from->frames, from->depth * sizeof(*to->frames));
	to->depth = from->depth;
}

void shadow_free(struct shadow_stack *stack, struct core *core)
{
	core_release(core, stack->frames);
	*stack = (struct shadow_stack){ 0 };
}

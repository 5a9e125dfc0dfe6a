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

void shadow_push(struct shadow_stack *stack, struct core *core, struct shadow_frame frame)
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
void shadow_unwind(struct shadow_stack *stack, uint64_t address)
{
	size_t last = stack->depth - MIN(stack->depth, SEARCH_FRAMES), depth = stack->depth;
	uint64_t nearest = FUNCTION_BYTES_MAX;

	/* A handler returns to the code that ends it with a system call. */
	if (!stack->depth || stack->frames[stack->depth - 1].signal)
		return;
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

void shadow_leave_handler(struct shadow_stack *stack)
{
	for (size_t i = stack->depth; i--;) {
		if (stack->frames[i].signal) {
			stack->depth = i;
			return;
		}
	}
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

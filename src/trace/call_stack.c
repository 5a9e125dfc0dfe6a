#include "trace/call_stack.h"

enum {
	FRAMES_MAX = 1 << 14,
	/* Keeps the cost of an arrival that matches nothing from growing with the stack. */
	SEARCH_FRAMES = 2048,
	NOT_FOUND = -1,
};

bool call_event_matters(const struct trace_event *event)
{
	return event->kind == TRACE_EVENT_EXCEPTION ||
	       event->kind == TRACE_EVENT_EXCEPTION_RETURN || event->kind == TRACE_EVENT_TRACE_ON ||
	       event->kind == TRACE_EVENT_GAP || event->kind == TRACE_EVENT_UNKNOWN_PATH ||
	       event->kind == TRACE_EVENT_TRANSACTION_FAIL;
}

/* Whether a thread that has moved to another CPU is known to go on from where it was last seen. */
static bool follows_on(const struct call_stack *stack, const struct call_sighting *sighting)
{
	if (stack->timestamp && sighting->timestamp)
		return stack->timestamp <= sighting->timestamp;
	return stack->to_order <= sighting->from_order || stack->to_order == sighting->to_order;
}

bool call_stack_see(struct call_stack *stack, const struct call_sighting *sighting)
{
	bool is_new = !stack->source || stack->program != sighting->thread.program;

	if (is_new) {
		stack->frames.count = 0;
		stack->running = (struct call_frame){ 0 };
		stack->pending = TRANSFER_PLAIN;
	} else if (stack->source != sighting->source && !follows_on(stack, sighting)) {
		stack->pending = TRANSFER_LOST;
	}
	if (sighting->timestamp || stack->source != sighting->source)
		stack->timestamp = sighting->timestamp;
	stack->source = sighting->source;
	stack->to_order = sighting->to_order;
	stack->program = sighting->thread.program;
	return is_new;
}

int call_stack_push(struct call_stack *stack, struct call_frame frame)
{
	if (stack->frames.count == FRAMES_MAX) {
		stack->frames.count /= 2;
		memcpy(stack->frames.items, stack->frames.items + stack->frames.count,
		       stack->frames.count * sizeof(frame));
	}
	return array_push(&stack->frames, frame) ? 0 : -ENOMEM;
}

static int lowest_searched(const struct call_stack *stack)
{
	return MAX((int)stack->frames.count - SEARCH_FRAMES, 0);
}

static int find_address(const struct call_stack *stack, uint64_t address, bool exceptions_only)
{
	for (int i = (int)stack->frames.count - 1; i >= lowest_searched(stack); i--) {
		const struct call_frame *frame = &stack->frames.items[i];

		if (frame->return_address == address && (frame->exception || !exceptions_only))
			return i;
	}
	return NOT_FOUND;
}

static int find_function(const struct call_stack *stack, uint32_t function)
{
	for (int i = (int)stack->frames.count - 1; function && i >= lowest_searched(stack); i--) {
		if (stack->frames.items[i].function == function)
			return i;
	}
	return NOT_FOUND;
}

static int find_exception(const struct call_stack *stack)
{
	for (int i = (int)stack->frames.count - 1; i >= lowest_searched(stack); i--) {
		if (stack->frames.items[i].exception)
			return i;
	}
	return NOT_FOUND;
}

static void return_to(struct call_stack *stack, int frame)
{
	stack->running = stack->frames.items[frame];
	stack->frames.count = (size_t)frame;
}

static enum call_outcome forget(struct call_stack *stack)
{
	stack->frames.count = 0;
	return CALLS_FORGOTTEN;
}

static int find_frame(const struct call_stack *stack, uint64_t address, struct block_label label)
{
	enum call_transfer transfer = stack->pending;
	bool by_exception = transfer == TRANSFER_EXCEPTION || transfer == TRANSFER_EXCEPTION_RETURN;
	/* A call that never returns may be a function's last instruction, and then its return
	 * address is the entry of the next. */
	int frame = find_address(stack, address,
				 by_exception || (label.at_entry && transfer != TRANSFER_RETURN));

	if (frame != NOT_FOUND || label.at_entry ||
	    (transfer == TRANSFER_EXCEPTION && label.kernel))
		return frame;
	return find_function(stack, label.function);
}

static enum call_outcome resolve(struct call_stack *stack, uint64_t address,
				 struct block_label label)
{
	enum call_transfer transfer = stack->pending;
	size_t count = stack->frames.count;
	int frame;

	if (transfer == TRANSFER_LOST)
		return forget(stack);
	if (transfer == TRANSFER_JUMP &&
	    (label.at_entry || label.function == stack->running.function))
		return CALLS_KNOWN;
	if (transfer == TRANSFER_UNSEEN && label.function &&
	    label.function == stack->running.function)
		return CALLS_KNOWN;
	frame = find_frame(stack, address, label);
	if (frame != NOT_FOUND) {
		return_to(stack, frame);
		return CALLS_KNOWN;
	}
	if (transfer == TRANSFER_EXCEPTION_RETURN) {
		/* To a signal handler, which is shown as called by what it interrupted. */
		stack->frames.count = (size_t)find_exception(stack) + 1;
		return stack->frames.count ? CALLS_KNOWN : forget(stack);
	}
	/* A handler starts at its entry. So the thread has run elsewhere, as on another CPU. */
	if (transfer == TRANSFER_EXCEPTION && label.function && !label.at_entry && !label.kernel)
		return forget(stack);
	/* A signal handler returns to a trampoline that nothing called. */
	if (transfer != TRANSFER_RETURN || (count && stack->frames.items[count - 1].exception))
		return CALLS_KNOWN;
	return count ? forget(stack) : CALLS_PAST_START;
}

enum call_outcome call_stack_arrive(struct call_stack *stack, uint64_t address,
				    struct block_label label)
{
	enum call_outcome outcome =
		stack->pending == TRANSFER_PLAIN ? CALLS_KNOWN : resolve(stack, address, label);

	stack->pending = TRANSFER_PLAIN;
	stack->running.function = label.function;
	stack->running.kernel = label.kernel;
	return outcome;
}

static int push_running(struct call_stack *stack, uint64_t return_address, bool exception)
{
	struct call_frame frame = stack->running;

	frame.return_address = return_address;
	frame.exception = exception;
	stack->running.function = 0;
	return call_stack_push(stack, frame);
}

int call_stack_leave(struct call_stack *stack, uint32_t effect, uint64_t end)
{
	if (effect & TRACE_EFFECT_CALL)
		return push_running(stack, end, false);
	if (effect & (TRACE_EFFECT_RETURN | TRACE_EFFECT_EXCEPTION_RETURN)) {
		stack->pending = effect & TRACE_EFFECT_EXCEPTION_RETURN ? TRANSFER_EXCEPTION_RETURN
									: TRANSFER_RETURN;
		stack->running.function = 0;
	} else if (effect & TRACE_EFFECT_INDIRECT) {
		stack->pending = TRANSFER_JUMP;
	}
	return 0;
}

static int take_exception(struct call_stack *stack, uint64_t address)
{
	/* It may have come between a return and the instruction that was returned to. */
	if (stack->pending == TRANSFER_RETURN || stack->pending == TRANSFER_EXCEPTION ||
	    stack->pending == TRANSFER_EXCEPTION_RETURN) {
		int frame = find_address(stack, address, stack->pending != TRANSFER_RETURN);

		if (frame != NOT_FOUND)
			return_to(stack, frame);
		else if (stack->pending == TRANSFER_RETURN)
			/* What has returned is not the handler's caller. */
			stack->running.node =
				stack->frames.count
					? stack->frames.items[stack->frames.count - 1].node
					: 0;
	}
	stack->pending = TRANSFER_EXCEPTION;
	return push_running(stack, address, true);
}

int call_stack_event(struct call_stack *stack, enum trace_event_kind kind, unsigned int cause,
		     uint64_t address)
{
	bool code_is_missing = cause == TRACE_GAP_NO_CODE || cause == WALKER_GAP_AMBIGUOUS;

	if (stack->pending == TRANSFER_LOST)
		return 0;
	if (kind == TRACE_EVENT_EXCEPTION)
		return take_exception(stack, address);
	if (kind == TRACE_EVENT_EXCEPTION_RETURN)
		stack->pending = TRANSFER_EXCEPTION_RETURN;
	else if (kind == TRACE_EVENT_GAP && !code_is_missing)
		stack->pending =
			stack->running.function || stack->running.node || stack->frames.count
				? TRANSFER_LOST
				: stack->pending;
	else if (stack->pending != TRANSFER_EXCEPTION &&
		 (kind != TRACE_EVENT_TRACE_ON || stack->pending != TRANSFER_EXCEPTION_RETURN))
		stack->pending = TRANSFER_UNSEEN;
	return 0;
}

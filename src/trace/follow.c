#include "trace/follow.h"

#include "base/array.h"

/* The address of an exception that follows another at once, on a Cortex-M. */
#define M_PROFILE_TAIL_CHAIN 0xfffffffeU

enum {
	MAX_Q_BLOCKS = TRACE_SPARE_STEPS / 2
};

static bool pc_is_known(const struct trace_position *position)
{
	return position->certainty != TRACE_PC_UNKNOWN && position->certainty != TRACE_PC_STALE;
}

static struct trace_event *emit(struct trace_flow *flow, enum trace_event_kind kind,
				const struct trace_element *element)
{
	flow->has_event = true;
	flow->event = (struct trace_event){ .kind = kind,
					    .offset = element->offset,
					    .context = flow->position.context };
	return &flow->event;
}

static void emit_at(struct trace_flow *flow, enum trace_event_kind kind,
		    const struct trace_element *element, uint64_t value)
{
	struct trace_event *event = emit(flow, kind, element);

	event->value = value;
	event->has_address = pc_is_known(&flow->position);
	event->address = event->has_address ? flow->position.pc.address : 0;
}

static void forget_pc(struct trace_position *position)
{
	position->certainty = TRACE_PC_UNKNOWN;
	position->pc = (struct trace_location){ 0 };
	position->open_instructions = 0;
	position->awaited_by_call = false;
	/* Calls and returns go unseen from here on. */
	position->return_depth = 0;
}

static void lose(struct trace_flow *flow, enum trace_gap_cause cause,
		 const struct trace_element *element)
{
	struct trace_location pc = flow->position.pc;

	emit_at(flow, TRACE_EVENT_GAP, element, 0);
	flow->event.cause = cause;
	forget_pc(&flow->position);
	flow->position.returns_lost = flow->parser.config.return_stack;
	if (flow->parser.config.trust_code && cause == TRACE_GAP_MISMATCH) {
		flow->position.pc = pc;
		flow->position.certainty = TRACE_PC_STALE;
	}
}

/* The code cannot have given this trace. Returns whether to go on regardless. */
static bool contradict(struct trace_flow *flow, const struct trace_element *element)
{
	struct trace_position before = flow->position;

	lose(flow, TRACE_GAP_MISMATCH, element);
	if (flow->parser.config.trust_code)
		flow->position = before;
	return flow->parser.config.trust_code;
}

static void set_pc(struct trace_position *position, struct trace_location location)
{
	position->pc = location;
	position->certainty = TRACE_PC_GIVEN;
	position->awaited_by_call = false;
}

static struct trace_location locate(const struct trace_flow *flow, struct trace_location location)
{
	return etm4_locate(location, flow->position.context.aarch64);
}

static struct trace_location *return_entry(struct trace_position *position, uint32_t below_top)
{
	return &position->returns[(position->return_top - below_top) % TRACE_RETURN_STACK];
}

void trace_follow_leave(struct trace_flow *flow, trace_step step)
{
	const struct trace_block *block = &flow->blocks.items[trace_step_block(step)];
	struct trace_position *position = &flow->position;
	bool taken = trace_step_taken(step);
	bool pushes = taken && block->ending & TRACE_END_CALL && flow->parser.config.return_stack;
	bool indirect = taken && block->ending & TRACE_END_INDIRECT;

	if (pushes) {
		position->return_top++;
		position->return_depth = MIN(position->return_depth + 1, TRACE_RETURN_STACK);
		*return_entry(position, 0) = trace_block_end(block);
	}
	position->pc = trace_block_successor(block, taken);
	position->certainty = indirect ? TRACE_PC_AWAITED : TRACE_PC_INFERRED;
	position->awaited_by_call = indirect && pushes;
}

static void add_step(struct trace_flow *flow, uint32_t index, bool taken)
{
	trace_step step = index * 2 + taken;

	flow->steps[flow->step_count++] = step;
	trace_follow_leave(flow, step);
}

/* An indirect branch that no address follows went to the top of the return stack. */
static bool pop_return(struct trace_position *position)
{
	struct trace_location target = *return_entry(position, position->awaited_by_call);

	if (position->return_depth <= position->awaited_by_call)
		return false;
	if (position->awaited_by_call)
		*return_entry(position, 1) = *return_entry(position, 0);
	position->return_top--;
	position->return_depth--;
	set_pc(position, target);
	return true;
}

/* Returns whether the position is known, for an element that moves on from it. */
static bool settle_pc(struct trace_flow *flow, const struct trace_element *element)
{
	struct trace_position *position = &flow->position;

	if (position->certainty == TRACE_PC_AWAITED && !pop_return(position))
		lose(flow, position->returns_lost ? TRACE_GAP_RETURN_UNKNOWN : TRACE_GAP_MISMATCH,
		     element);
	return pc_is_known(position) && position->has_context;
}

/* The block at the position, or 0 after reporting a gap. */
static uint32_t current_block(struct trace_flow *flow, const struct trace_element *element)
{
	struct trace_location pc = flow->position.pc;
	uint32_t index = trace_blocks_enter(&flow->blocks, pc);

	if (!index)
		index = trace_blocks_find(&flow->blocks, pc);
	if (!index)
		lose(flow, pc.isa == TRACE_JAZELLE ? TRACE_GAP_UNSUPPORTED_ISA : TRACE_GAP_NO_CODE,
		     element);
	return index;
}

static void use_up(struct trace_flow *flow, struct trace_element *element, uint32_t count)
{
	element->count -= count;
	flow->queue.committed -= count;
}

static void use_atoms(struct trace_flow *flow, struct trace_element *element, uint32_t count)
{
	element->value >>= count;
	use_up(flow, element, count);
}

/* Runs through a block that the trace says was left by its end. Returns whether that end was a
 * waypoint, and so used the atom. */
static bool pass_block(struct trace_flow *flow, const struct trace_element *element, uint32_t index,
		       bool taken)
{
	const struct trace_block *block = &flow->blocks.items[index];

	if (!block->ending) {
		add_step(flow, index, true);
		return false;
	}
	if (!trace_block_is_closed(block))
		lose(flow, TRACE_GAP_MISMATCH, element);
	else if (taken || trace_block_can_fall_through(block) || contradict(flow, element))
		add_step(flow, index, taken);
	return true;
}

/* The functions for each kind of element return whether they are done with it. */

static bool follow_atoms(struct trace_flow *flow, struct trace_element *element)
{
	while (element->count && flow->queue.committed && !flow->has_event &&
	       flow->step_count < TRACE_BATCH_STEPS) {
		uint32_t index = settle_pc(flow, element) ? current_block(flow, element) : 0;

		if (!index)
			use_atoms(flow, element,
				  (uint32_t)MIN(element->count, flow->queue.committed));
		else if (pass_block(flow, element, index, element->value & 1))
			use_atoms(flow, element, 1);
	}
	return !element->count;
}

/* Runs from the start of a block to an address inside it, or at its end. */
static void pass_part(struct trace_flow *flow, const struct trace_element *element, uint32_t index,
		      uint64_t size_bytes)
{
	uint32_t part = trace_blocks_cut(&flow->blocks, index, UINT32_MAX, size_bytes);

	if (part && flow->blocks.items[part].size_bytes == size_bytes)
		add_step(flow, part, true);
	else
		lose(flow, TRACE_GAP_MISMATCH, element);
}

/* Runs one block closer to an address, with no atom to pass a waypoint. */
static void approach(struct trace_flow *flow, const struct trace_element *element, uint64_t address)
{
	uint64_t distance = address - flow->position.pc.address;
	uint32_t index = current_block(flow, element);
	const struct trace_block *block = &flow->blocks.items[index];

	if (!index)
		return;
	flow->position.certainty = TRACE_PC_GIVEN;
	if (distance <= block->size_bytes)
		pass_part(flow, element, index, distance);
	else if (!block->ending)
		add_step(flow, index, true);
	else if (contradict(flow, element))
		pass_block(flow, element, index, false);
}

static bool follow_exception(struct trace_flow *flow, struct trace_element *element)
{
	struct trace_position *position = &flow->position;
	struct trace_location preferred = locate(flow, element->location);
	bool chained = flow->parser.config.m_profile && preferred.address == M_PROFILE_TAIL_CHAIN;

	settle_pc(flow, element);
	if (flow->has_event)
		return false;
	if (element->has_address && !chained) {
		if (position->certainty != TRACE_PC_UNKNOWN && position->has_context &&
		    position->pc.address < preferred.address) {
			approach(flow, element, preferred.address);
			if (position->certainty == TRACE_PC_STALE)
				forget_pc(position);
			return false;
		}
		set_pc(position, preferred);
	}
	emit_at(flow, TRACE_EVENT_EXCEPTION, element, element->value);
	/* The handler's address comes next, unless the handler is not traced. */
	if (position->certainty == TRACE_PC_INFERRED)
		position->certainty = TRACE_PC_GIVEN;
	return true;
}

/* For a source address and for PTM's waypoint update: runs through the instruction there. */
static bool follow_through(struct trace_flow *flow, struct trace_element *element)
{
	struct trace_position *position = &flow->position;
	struct trace_location last = locate(flow, element->location);
	bool source = element->kind == TRACE_ELEMENT_SOURCE;
	const struct trace_block *block;
	uint64_t distance;
	uint32_t index;

	if (position->certainty == TRACE_PC_AWAITED && !pop_return(position))
		forget_pc(position);
	if (!settle_pc(flow, element) || position->pc.address > last.address) {
		if (!source || !position->has_context)
			return true;
		set_pc(position, last);
	}
	index = current_block(flow, element);
	if (!index)
		return true;
	block = &flow->blocks.items[index];
	distance = last.address - block->start;
	if (distance >= block->size_bytes) {
		if (source || !block->ending)
			pass_block(flow, element, index, false);
		else
			lose(flow, TRACE_GAP_MISMATCH, element);
		return false;
	}
	if (distance == block->size_bytes - block->last_bytes && trace_block_is_closed(block)) {
		add_step(flow, index, true);
		return true;
	}
	index = source ? 0 : trace_blocks_cut(&flow->blocks, index, UINT32_MAX, distance + 1);
	if (index)
		add_step(flow, index, true);
	else
		lose(flow, TRACE_GAP_MISMATCH, element);
	return true;
}

/* The path of a Q element is certain if no branch comes before its last instruction. */
static bool follow_straight_path(struct trace_flow *flow, uint64_t instructions, uint64_t next)
{
	trace_step *steps = &flow->steps[flow->step_count];
	struct trace_location at = flow->position.pc;

	for (size_t count = 0; count < MAX_Q_BLOCKS; count++) {
		uint32_t index = trace_blocks_find(&flow->blocks, at);
		const struct trace_block *block = &flow->blocks.items[index];
		bool branches, taken;

		if (index &&
		    (instructions < block->instructions || block->ending & TRACE_END_RUNAWAY))
			index = trace_blocks_cut(&flow->blocks, index, (uint32_t)instructions,
						 UINT64_MAX);
		if (!index)
			return false;
		block = &flow->blocks.items[index];
		branches = block->ending & (TRACE_END_DIRECT | TRACE_END_INDIRECT);
		at = trace_block_end(block);
		taken = !(branches && block->ending & TRACE_END_CONDITIONAL && at.address == next);
		steps[count] = index * 2 + taken;
		instructions -= block->instructions;
		if (!instructions && (branches || at.address == next)) {
			flow->step_count += count + 1;
			return true;
		}
		if (!instructions || branches)
			return false;
	}
	return false;
}

static bool follow_q(struct trace_flow *flow, struct trace_element *element)
{
	struct trace_position *position = &flow->position;
	struct trace_location next = locate(flow, element->location);

	if (position->certainty == TRACE_PC_AWAITED && !pop_return(position))
		forget_pc(position);
	if (!settle_pc(flow, element) || !element->value || !element->has_address ||
	    !follow_straight_path(flow, element->value, next.address))
		emit_at(flow, TRACE_EVENT_UNKNOWN_PATH, element, element->value);
	forget_pc(position);
	if (element->has_address)
		set_pc(position, next);
	return true;
}

static bool follow_target(struct trace_flow *flow, const struct trace_element *element)
{
	struct trace_position *position = &flow->position;
	struct trace_location target = locate(flow, element->location);

	if (position->certainty == TRACE_PC_INFERRED && position->pc.address != target.address)
		contradict(flow, element);
	set_pc(position, target);
	return true;
}

static bool follow_context(struct trace_flow *flow, const struct trace_element *element)
{
	struct trace_position *position = &flow->position;
	bool same = position->has_context && trace_context_digest(&position->context) ==
						     trace_context_digest(&element->context);

	position->context = element->context;
	position->has_context = true;
	if (position->certainty != TRACE_PC_UNKNOWN)
		position->pc = locate(flow, position->pc);
	if (!same)
		emit(flow, TRACE_EVENT_CONTEXT, element);
	return true;
}

/* ETMv3 has an atom for each instruction, and an exception can take the last one back. So they
 * are counted up, and become a step when something else comes. */
static void close_instructions(struct trace_flow *flow, const struct trace_element *element)
{
	struct trace_position *position = &flow->position;
	uint32_t count = position->open_instructions;
	uint32_t index = count ? current_block(flow, element) : 0;
	const struct trace_block *block = &flow->blocks.items[index];
	bool whole = count == block->instructions && trace_block_is_closed(block);

	position->open_instructions = 0;
	if (index && !whole)
		index = trace_blocks_cut(&flow->blocks, index, count, UINT64_MAX);
	if (index)
		add_step(flow, index, !whole || position->open_executed);
	if (position->open_cycles && !flow->has_event) {
		emit(flow, TRACE_EVENT_CYCLES, element)->value = position->open_cycles;
		position->open_cycles = 0;
	}
}

static bool follow_instructions(struct trace_flow *flow, struct trace_element *element)
{
	struct trace_position *position = &flow->position;
	uint32_t index = settle_pc(flow, element) ? current_block(flow, element) : 0;
	uint32_t length = flow->blocks.items[index].instructions, count;

	if (!index)
		return true;
	if (position->open_instructions >= length) {
		close_instructions(flow, element);
		return false;
	}
	count = MIN(element->count, length - position->open_instructions);
	position->open_instructions += count;
	position->open_executed = element->value >> (count - 1) & 1;
	use_atoms(flow, element, count);
	return !element->count;
}

static bool follow_event(struct trace_flow *flow, const struct trace_element *element)
{
	struct trace_event *event = emit(flow, element->event, element);

	event->cause = element->cause;
	event->value = element->value;
	return true;
}

static bool follow_any(struct trace_flow *flow, struct trace_element *element)
{
	struct trace_position *position = &flow->position;

	switch (element->kind) {
	case TRACE_ELEMENT_INSTRUCTIONS:
		return follow_instructions(flow, element);
	case TRACE_ELEMENT_CANCEL:
		position->open_instructions -= position->open_instructions > 0;
		return true;
	case TRACE_ELEMENT_CYCLES:
		position->open_cycles += element->value;
		return true;
	default:
		break;
	}
	if (position->open_instructions || position->open_cycles) {
		close_instructions(flow, element);
		return false;
	}
	switch (element->kind) {
	case TRACE_ELEMENT_ATOMS:
		return follow_atoms(flow, element);
	case TRACE_ELEMENT_TARGET:
		return follow_target(flow, element);
	case TRACE_ELEMENT_ADDRESS:
		set_pc(position, locate(flow, element->location));
		return true;
	case TRACE_ELEMENT_CONTEXT:
		return follow_context(flow, element);
	case TRACE_ELEMENT_EXCEPTION:
		return follow_exception(flow, element);
	case TRACE_ELEMENT_Q:
		return follow_q(flow, element);
	case TRACE_ELEMENT_SOURCE:
	case TRACE_ELEMENT_REACHED:
		return follow_through(flow, element);
	case TRACE_ELEMENT_SYNC:
		position->return_depth = 0;
		position->returns_lost = false;
		return true;
	case TRACE_ELEMENT_LOST:
		forget_pc(position);
		return true;
	case TRACE_ELEMENT_EVENT:
		return follow_event(flow, element);
	default:
		use_up(flow, element, (uint32_t)MIN(element->count, flow->queue.committed));
		return !element->count;
	}
}

void trace_follow(struct trace_flow *flow, struct trace_element *element)
{
	if (follow_any(flow, element)) {
		use_up(flow, element, element->count);
		flow->queue.first++;
	}
}

#include "trace/elements.h"

#include "base/array.h"
#include "base/table.h"

enum {
	ETE_TRANSACTION_FAIL = 0x18,
	MOST_ELEMENTS_PER_PACKET = 8
};

void trace_queue_reset(struct trace_queue *queue)
{
	memset(queue, 0, offsetof(struct trace_queue, items));
}

static struct trace_element *push(struct trace_queue *queue, enum trace_element_kind kind,
				  uint64_t offset, uint32_t count)
{
	struct trace_element *element = trace_queue_at(queue, queue->end++);

	*element = (struct trace_element){ .kind = kind, .offset = offset, .count = count };
	queue->speculative += count;
	return element;
}

static struct trace_element *push_event(struct trace_queue *queue, enum trace_event_kind event,
					const struct trace_packet *packet, uint32_t count)
{
	struct trace_element *element = push(queue, TRACE_ELEMENT_EVENT, packet->offset, count);

	element->event = event;
	element->value = packet->value;
	return element;
}

static struct trace_element *push_gap(struct trace_queue *queue, enum trace_gap_cause cause,
				      uint64_t offset)
{
	struct trace_element *element = push(queue, TRACE_ELEMENT_EVENT, offset, 0);

	element->event = TRACE_EVENT_GAP;
	element->cause = cause;
	return element;
}

static void set_address(struct trace_element *element, const struct trace_packet *packet)
{
	element->location = (struct trace_location){ packet->address, packet->isa };
	element->has_address = packet->has_address;
}

static void push_address(struct trace_queue *queue, enum trace_element_kind kind,
			 const struct trace_packet *packet, uint32_t count)
{
	set_address(push(queue, kind, packet->offset, count), packet);
}

static void push_context(struct trace_queue *queue, const struct trace_packet *packet)
{
	if (packet->has_context)
		push(queue, TRACE_ELEMENT_CONTEXT, packet->offset, 0)->context = packet->context;
}

static void push_atoms(struct trace_queue *queue, enum trace_element_kind kind,
		       const struct trace_packet *packet)
{
	if (packet->atom_count)
		push(queue, kind, packet->offset, packet->atom_count)->value = packet->atoms;
}

static void push_cycles(struct trace_queue *queue, const struct trace_packet *packet)
{
	if (packet->has_cycles)
		push_event(queue, TRACE_EVENT_CYCLES, packet, 0)->value = packet->cycles;
}

/* Time and events happened, whatever becomes of the instructions around them. */
static bool survives_cancel(const struct trace_element *element)
{
	if (element->kind != TRACE_ELEMENT_EVENT)
		return element->kind == TRACE_ELEMENT_SYNC;
	return element->event == TRACE_EVENT_TIMESTAMP || element->event == TRACE_EVENT_CYCLES ||
	       element->event == TRACE_EVENT_MARKER;
}

/* Removes the newest P0 elements, of which there are enough, and what depends on them. */
static void cancel(struct trace_queue *queue, uint64_t count)
{
	uint32_t from = queue->end, kept;

	queue->speculative -= count;
	while (count) {
		struct trace_element *element = trace_queue_at(queue, --from);
		uint32_t removed = (uint32_t)MIN(count, element->count);

		element->count -= removed;
		count -= removed;
	}
	for (kept = from; from != queue->end; from++) {
		const struct trace_element *element = trace_queue_at(queue, from);

		if (element->count || survives_cancel(element))
			*trace_queue_at(queue, kept++) = *element;
	}
	queue->end = kept;
}

static void discard(struct trace_queue *queue, uint64_t offset)
{
	cancel(queue, queue->speculative);
	queue->has_waiting = false;
	queue->held_return = false;
	push(queue, TRACE_ELEMENT_LOST, offset, 0);
}

/* Gives up until the next sync. */
static void break_off(struct trace_queue *queue, enum trace_gap_cause cause, uint64_t offset)
{
	discard(queue, offset);
	push_gap(queue, cause, offset);
	queue->started = false;
	queue->reported = true;
}

/* Flips the newest atom. An address after it was the target of the wrong outcome. */
static bool mispredict(struct trace_queue *queue)
{
	for (uint32_t at = queue->end; at != queue->first;) {
		struct trace_element *element = trace_queue_at(queue, --at);

		if (element->kind == TRACE_ELEMENT_ATOMS) {
			element->value ^= UINT64_C(1) << (element->count - 1);
			return true;
		}
		if (element->kind == TRACE_ELEMENT_NOTHING && element->count)
			return true; /* it may be from before the sync */
		if (element->kind == TRACE_ELEMENT_TARGET)
			element->kind = TRACE_ELEMENT_NOTHING;
	}
	return false;
}

static void commit(struct trace_queue *queue, uint64_t count)
{
	queue->speculative -= count;
	queue->committed += count;
}

static void resolve(struct trace_queue *queue, const struct trace_config *config,
		    const struct trace_packet *packet)
{
	/* Where nothing is speculative, commits only say which elements a cycle count is for. */
	if (config->max_speculation) {
		if ((uint64_t)packet->commit + packet->cancel > queue->speculative) {
			break_off(queue, TRACE_GAP_SPECULATION, packet->offset);
			return;
		}
		commit(queue, packet->commit);
	} else if (packet->cancel || packet->mispredict) {
		break_off(queue, TRACE_GAP_BAD_PACKET, packet->offset);
		return;
	}
	if (packet->cancel)
		cancel(queue, packet->cancel);
	if (packet->mispredict && !mispredict(queue))
		break_off(queue, TRACE_GAP_SPECULATION, packet->offset);
	if (queue->speculative > config->max_speculation)
		commit(queue, queue->speculative - config->max_speculation);
}

static void await_address(struct trace_queue *queue, enum trace_element_kind kind,
			  const struct trace_packet *packet, uint64_t value)
{
	queue->waiting =
		(struct trace_element){ .kind = kind, .offset = packet->offset, .value = value };
	queue->has_waiting = true;
	queue->waiting_at_target = packet->exception_at_target;
}

/* Completes an exception or Q with the packet that gives its address, or says that it has none. */
static void complete_waiting(struct trace_queue *queue, const struct trace_config *config,
			     const struct trace_packet *packet)
{
	const struct trace_element *waiting = &queue->waiting;
	bool exception = waiting->kind == TRACE_ELEMENT_EXCEPTION;
	struct trace_element *element;

	queue->has_waiting = false;
	if (exception && config->protocol == TRACE_ETE && waiting->value == ETE_TRANSACTION_FAIL) {
		push(queue, TRACE_ELEMENT_LOST, waiting->offset, 0);
		push(queue, TRACE_ELEMENT_EVENT, waiting->offset, 0)->event =
			TRACE_EVENT_TRANSACTION_FAIL;
		return;
	}
	if (exception)
		push_context(queue, packet);
	if (queue->waiting_at_target && packet->has_address)
		push_address(queue, TRACE_ELEMENT_TARGET, packet, 0);
	element = push(queue, waiting->kind, waiting->offset, 1);
	element->value = waiting->value;
	set_address(element, packet);
	if (!exception)
		push_context(queue, packet);
}

/* Returns whether the packet is used up. */
static bool serve_waiting(struct trace_queue *queue, const struct trace_config *config,
			  const struct trace_packet *packet)
{
	switch (packet->kind) {
	case TRACE_PACKET_ADDRESS:
	case TRACE_PACKET_IGNORE:
		complete_waiting(queue, config, packet);
		return true;
	case TRACE_PACKET_ATOMS:
	case TRACE_PACKET_EXCEPTION:
	case TRACE_PACKET_Q:
	case TRACE_PACKET_SOURCE_ADDRESS:
	case TRACE_PACKET_TRACE_ON:
		if (queue->waiting.kind == TRACE_ELEMENT_EXCEPTION) {
			break_off(queue, TRACE_GAP_BAD_PACKET, packet->offset);
			return true;
		}
		complete_waiting(queue, config, &(struct trace_packet){ 0 });
		return false;
	default:
		return false;
	}
}

static void add_q(struct trace_queue *queue, const struct trace_config *config,
		  const struct trace_packet *packet)
{
	await_address(queue, TRACE_ELEMENT_Q, packet, packet->value);
	if (packet->has_address)
		complete_waiting(queue, config, packet);
}

static void add_etm4(struct trace_queue *queue, const struct trace_config *config,
		     const struct trace_packet *packet)
{
	if (queue->has_waiting && serve_waiting(queue, config, packet))
		return;
	switch (packet->kind) {
	case TRACE_PACKET_ATOMS:
	case TRACE_PACKET_CANCEL:
	case TRACE_PACKET_MISPREDICT:
		push_atoms(queue, TRACE_ELEMENT_ATOMS, packet);
		break;
	case TRACE_PACKET_ADDRESS:
		push_context(queue, packet);
		push_address(queue, TRACE_ELEMENT_TARGET, packet, 0);
		break;
	case TRACE_PACKET_TRACE_INFO:
		push(queue, TRACE_ELEMENT_SYNC, packet->offset, 0);
		break;
	case TRACE_PACKET_TRACE_ON:
		push(queue, TRACE_ELEMENT_LOST, packet->offset, 0);
		push_event(queue, TRACE_EVENT_TRACE_ON, packet, 0);
		break;
	case TRACE_PACKET_EXCEPTION:
		await_address(queue, TRACE_ELEMENT_EXCEPTION, packet, packet->exception);
		break;
	case TRACE_PACKET_EXCEPTION_RETURN:
		push_event(queue, TRACE_EVENT_EXCEPTION_RETURN, packet, config->m_profile);
		break;
	case TRACE_PACKET_FUNCTION_RETURN:
		push(queue, TRACE_ELEMENT_NOTHING, packet->offset, 1);
		break;
	case TRACE_PACKET_Q:
		add_q(queue, config, packet);
		break;
	case TRACE_PACKET_SOURCE_ADDRESS:
		push_address(queue, TRACE_ELEMENT_SOURCE, packet, 1);
		break;
	case TRACE_PACKET_DISCARD:
		discard(queue, packet->offset);
		break;
	case TRACE_PACKET_TRANSACTION_START:
		push_event(queue, TRACE_EVENT_TRANSACTION_START, packet,
			   config->transaction_start_is_p0);
		break;
	case TRACE_PACKET_TRANSACTION_COMMIT:
		push_event(queue, TRACE_EVENT_TRANSACTION_COMMIT, packet, 0);
		break;
	case TRACE_PACKET_INSTRUMENTATION:
		push_event(queue, TRACE_EVENT_INSTRUMENTATION, packet, 0);
		break;
	case TRACE_PACKET_CYCLES:
		push_cycles(queue, packet);
		break;
	default:
		break;
	}
}

static void add_isync(struct trace_queue *queue, const struct trace_packet *packet)
{
	if (packet->value == TRACE_SYNC_OVERFLOW)
		push_gap(queue, TRACE_GAP_OVERFLOW, packet->offset);
	if (packet->value != TRACE_SYNC_PERIODIC)
		push_event(queue, TRACE_EVENT_TRACE_ON, packet, 0)->value = 0;
	push(queue, TRACE_ELEMENT_SYNC, packet->offset, 0);
	push_context(queue, packet);
	push_address(queue, TRACE_ELEMENT_ADDRESS, packet, 0);
}

static void add_branch(struct trace_queue *queue, bool ptm, const struct trace_packet *packet)
{
	if (packet->cancel)
		push(queue, TRACE_ELEMENT_CANCEL, packet->offset, 0);
	if (packet->has_exception)
		push(queue, TRACE_ELEMENT_EXCEPTION, packet->offset, 1)->value = packet->exception;
	else if (ptm) /* the packet stands for an E atom too */
		push(queue, TRACE_ELEMENT_ATOMS, packet->offset, 1)->value = 1;
	push_context(queue, packet);
	push_address(queue, ptm ? TRACE_ELEMENT_TARGET : TRACE_ELEMENT_ADDRESS, packet, 0);
}

static void release_return(struct trace_queue *queue, uint64_t offset)
{
	if (queue->held_return)
		push(queue, TRACE_ELEMENT_EVENT, offset, 0)->event = TRACE_EVENT_EXCEPTION_RETURN;
	queue->held_return = false;
}

static void add_etm3(struct trace_queue *queue, bool ptm, const struct trace_packet *packet)
{
	if (packet->has_cycles && !ptm)
		push(queue, TRACE_ELEMENT_CYCLES, packet->offset, 0)->value = packet->cycles;
	switch (packet->kind) {
	case TRACE_PACKET_ATOMS:
		push_atoms(queue, ptm ? TRACE_ELEMENT_ATOMS : TRACE_ELEMENT_INSTRUCTIONS, packet);
		break;
	case TRACE_PACKET_BRANCH:
		add_branch(queue, ptm, packet);
		break;
	case TRACE_PACKET_ISYNC:
		add_isync(queue, packet);
		break;
	case TRACE_PACKET_WAYPOINT_UPDATE:
		push_address(queue, TRACE_ELEMENT_REACHED, packet, 1);
		break;
	case TRACE_PACKET_EXCEPTION_RETURN:
		queue->held_return = true;
		if (ptm)
			release_return(queue, packet->offset);
		break;
	default:
		break;
	}
	if (ptm)
		push_cycles(queue, packet);
}

static void report_skipped(struct trace_queue *queue, uint64_t offset)
{
	if (queue->skipped_bytes)
		push_gap(queue, TRACE_GAP_NO_SYNC, offset - queue->skipped_bytes)->value =
			queue->skipped_bytes;
	queue->skipped_bytes = 0;
}

/* Returns whether the packet starts the trace. */
static bool try_start(struct trace_queue *queue, const struct trace_config *config,
		      const struct trace_packet *packet)
{
	if (packet->kind != TRACE_PACKET_TRACE_INFO && packet->kind != TRACE_PACKET_ISYNC) {
		bool filler =
			packet->kind == TRACE_PACKET_ASYNC || packet->kind == TRACE_PACKET_IGNORE;

		if (!queue->reported && (!filler || queue->skipped_bytes))
			queue->skipped_bytes += packet->size_bytes;
		return false;
	}
	report_skipped(queue, packet->offset);
	queue->started = true;
	queue->reported = false;
	/* Commits and cancels will also count the elements that were open at the sync. */
	if (packet->kind == TRACE_PACKET_TRACE_INFO)
		push(queue, TRACE_ELEMENT_NOTHING, packet->offset,
		     (uint32_t)MIN(packet->value, config->max_speculation));
	return true;
}

void trace_queue_packet(struct trace_queue *queue, const struct trace_config *config,
			const struct trace_packet *packet)
{
	if (queue->end - queue->first > TRACE_QUEUE_ELEMENTS - MOST_ELEMENTS_PER_PACKET) {
		break_off(queue, TRACE_GAP_SPECULATION, packet->offset);
		return;
	}
	if (!queue->started && !try_start(queue, config, packet))
		return;
	if (packet->cancel)
		queue->held_return = false;
	release_return(queue, packet->offset);

	switch (packet->kind) {
	case TRACE_PACKET_INVALID:
		break_off(queue, TRACE_GAP_BAD_PACKET, packet->offset);
		return;
	case TRACE_PACKET_TRUNCATED:
		break_off(queue, TRACE_GAP_TRUNCATED, packet->offset);
		return;
	case TRACE_PACKET_OVERFLOW:
		break_off(queue, TRACE_GAP_OVERFLOW, packet->offset);
		return;
	case TRACE_PACKET_CONTEXT:
		push_context(queue, packet);
		break;
	case TRACE_PACKET_TIMESTAMP:
		push_event(queue, TRACE_EVENT_TIMESTAMP, packet, 0);
		break;
	case TRACE_PACKET_EVENT:
		push_event(queue, TRACE_EVENT_MARKER, packet, 0);
		break;
	default:
		break;
	}
	if (trace_is_etm4(config)) {
		add_etm4(queue, config, packet);
		resolve(queue, config, packet);
	} else {
		add_etm3(queue, config->protocol == TRACE_PTM, packet);
		commit(queue, queue->speculative);
	}
}

void trace_queue_finish(struct trace_queue *queue, uint64_t offset)
{
	release_return(queue, offset);
	report_skipped(queue, offset);
	discard(queue, offset);
}

static uint64_t element_digest(const struct trace_element *element)
{
	const uint64_t fields[] = { element->offset,
				    element->value,
				    element->location.address,
				    element->location.isa,
				    trace_context_digest(&element->context),
				    element->count,
				    element->kind,
				    element->event,
				    element->cause,
				    element->has_address };

	return hash_bytes(fields, sizeof(fields));
}

uint64_t trace_queue_digest(const struct trace_queue *queue)
{
	const uint64_t fields[] = {
		queue->committed,
		queue->speculative,
		queue->started,
		queue->reported,
		queue->skipped_bytes,
		queue->held_return,
		queue->has_waiting ? element_digest(&queue->waiting) + queue->waiting_at_target : 0
	};
	uint64_t digest = hash_bytes(fields, sizeof(fields));

	for (uint32_t at = queue->first; at != queue->end; at++)
		digest =
			hash_pair(digest, element_digest(&queue->items[at % TRACE_QUEUE_ELEMENTS]));
	return digest;
}

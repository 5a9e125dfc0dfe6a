#include "base/array.h"
#include "emulator/encoders/protocol.h"
#include "emulator/encoders/view.h"

enum {
	/* A place is a multiple of four, or odd. */
	NO_PLACE = 2
};

static encoder_place place_of(uint64_t address, unsigned int isa)
{
	return address | (isa == TRACE_T32);
}

static bool is_always_taken(const struct machine_block *block)
{
	if (block->ending & TRACE_END_WAYPOINT)
		return true;
	if (!block->ending || block->ending & TRACE_END_CONDITIONAL)
		return false;
	/* An IT in the block before may have made a T32 branch conditional. A return never leads to
	 * the instruction after it, and a direct branch shows whether it does. */
	if (block->isa == TRACE_T32 && block->ending & TRACE_END_DIRECT)
		return block->target == block->address + block->size_bytes;
	return block->isa != TRACE_T32 || !(block->ending & TRACE_END_RETURN);
}

struct encoder_block encoder_describe(const struct machine_block *block)
{
	bool direct = block->ending & TRACE_END_DIRECT;

	return (struct encoder_block){
		.start = place_of(block->address, block->isa),
		.untaken = is_always_taken(block)
				   ? NO_PLACE
				   : (uint32_t)place_of(block->address + block->size_bytes,
							block->isa),
		.halfwords = block->size_bytes / 2,
		.instructions = block->instructions,
		.flags = (block->ending ? 0 : ENCODER_NO_WAYPOINT) | (direct ? ENCODER_DIRECT : 0) |
			 (block->ending & TRACE_END_INDIRECT ? ENCODER_INDIRECT : 0) |
			 (block->ending & TRACE_END_CALL ? ENCODER_CALL : 0) |
			 (direct && block->target_isa != block->isa ? ENCODER_EXCHANGE : 0),
	};
}

void encoder_put_continued(struct encoder *encoder, uint64_t value, uint64_t needed,
			   unsigned int width)
{
	for (; needed >> 7 && width > 8; value >>= 7, needed >>= 7, width -= 7)
		put_byte(encoder, 0x80 | value);
	put_byte(encoder, value & (width > 8 ? 0x7f : (1U << width) - 1));
}

static uint64_t reverse_bits(uint64_t bits, unsigned int count)
{
	uint64_t reversed = 0;

	for (unsigned int i = 0; i < count; i++)
		reversed = 2 * reversed + (bits >> i & 1);
	return reversed;
}

static struct encoder_tail make_tail(const struct encoder_protocol *protocol, unsigned int atoms)
{
	unsigned int count = 31 - (unsigned int)__builtin_clz(atoms);
	uint64_t oldest_first = reverse_bits(atoms, count);
	struct encoder_tail tail = { 0 };

	for (unsigned int done = 0; done < count; tail.count++)
		done += protocol->pack(oldest_first >> done, count - done, &tail.bytes[tail.count]);
	return tail;
}

/* A packet is left out if the atoms that follow could make it longer. */
static struct encoder_head make_head(const struct encoder_protocol *protocol, unsigned int atoms)
{
	const unsigned int count = ENCODER_TAIL_ATOMS + 1;
	uint64_t oldest_first = reverse_bits(atoms, count);
	struct encoder_head head = { 0 };

	while (head.count < sizeof(head.bytes) && head.atoms < count) {
		unsigned int left = count - head.atoms;
		uint64_t rest = oldest_first >> head.atoms;
		uint8_t header;

		if (protocol->pack(rest, left + 1, &header) > left ||
		    protocol->pack(rest | 1U << left, left + 1, &header) > left)
			break;
		head.atoms += protocol->pack(rest, left, &head.bytes[head.count++]);
	}
	head.count += !head.count;
	return head;
}

void encoder_init(struct encoder *encoder, enum trace_protocol protocol,
		  struct etm_settings *settings)
{
	memset(encoder, 0, offsetof(struct encoder, tails));
	encoder->settings = settings;
	encoder->config.protocol = protocol;
	encoder->protocol = protocol == TRACE_ETM3  ? &encoder_etm3
			    : protocol == TRACE_PTM ? &encoder_ptm
						    : &encoder_etm4;
}

/* Only for a source that is used, which keeps this out of the start of a run that only counts. */
static void make_tables(struct encoder *encoder)
{
	encoder->atoms = ENCODER_NO_ATOMS;
	for (unsigned int i = 0; encoder->protocol->pack && i < COUNT_OF(encoder->tails); i++) {
		encoder->tails[i] = make_tail(encoder->protocol, MAX(i, ENCODER_NO_ATOMS));
		encoder->heads[i] = make_head(encoder->protocol, i);
	}
}

void encoder_start(struct encoder *encoder)
{
	const struct trace_config *config = &encoder->config;

	encoder->config = trace_config_from(config->protocol, &encoder->settings->registers);
	if (!encoder->atoms)
		make_tables(encoder);
	encoder->tracing = false;
	encoder->sync_in_bytes = 0;
	encoder->announced = ENCODER_INDIRECT | (config->branch_broadcast ? ENCODER_DIRECT : 0) |
			     (config->return_stack ? ENCODER_CALL : 0) |
			     (config->protocol == TRACE_ETM3 ? ENCODER_EXCHANGE : 0);
}

static bool is_plain(const struct etm_settings *settings)
{
	return !settings->filtered && !settings->cycle_counts;
}

size_t encoder_blocks_within(const struct encoder *encoder, size_t room_bytes)
{
	/* Atoms and the longest address, and a share of syncs that are at least that far apart. */
	enum {
		WAYPOINT_BYTES = 16,
		ETM3_BYTES = 48,
		USUAL_SYNC_BYTES = 256
	};
	uint32_t period_bytes = encoder->settings->sync_period_bytes;

	if (room_bytes < ENCODER_STEP_BYTES_MAX || !is_plain(encoder->settings) ||
	    (period_bytes && period_bytes < USUAL_SYNC_BYTES))
		return room_bytes / ENCODER_STEP_BYTES_MAX;
	return (room_bytes - ENCODER_STEP_BYTES_MAX) /
	       (encoder->config.protocol == TRACE_ETM3 ? ETM3_BYTES : WAYPOINT_BYTES);
}

static void put_timestamp(struct encoder *encoder)
{
	if (encoder->settings->timestamps)
		encoder->protocol->timestamp(encoder);
}

/* Turns trace on, or repeats for a sync what a decoder already knows. */
static void locate(struct encoder *encoder, encoder_place place)
{
	uint32_t period_bytes = encoder->settings->sync_period_bytes;
	bool sync = encoder->sync_in_bytes <= 0;

	encoder->protocol->flush(encoder);
	if (sync) {
		encoder->sync_in_bytes = period_bytes ? period_bytes : INT64_MAX;
		encoder->timestamp = 0;
	}
	if (!encoder->tracing)
		encoder->counted_until = encoder->now;
	encoder->return_depth = 0;
	encoder->protocol->locate(encoder, place, sync);
	encoder->tracing = true;
	put_timestamp(encoder);
}

static void leave_block(struct encoder *encoder, const struct machine_block *block,
			encoder_place next)
{
	encoder->next = next;
	encoder->past_waypoint = !block->ending;
	if (encoder->past_waypoint)
		encoder->last = place_of(block->address, block->isa) + block->size_bytes -
				block->sizes[block->instructions - 1];
}

/* One block, with all that is rare: filters, syncs and cycle counts. */
static void step(struct encoder *encoder, const struct machine_block *whole,
		 struct encoder_block block, encoder_place next)
{
	unsigned int skipped = encoder_view(encoder->settings, whole);

	/* Only at a waypoint does a decoder know how far execution has come. */
	if (!encoder->tracing || !encoder->past_waypoint) {
		if (skipped) {
			encoder->tracing = false;
			encoder->now += skipped;
			if (skipped == block.instructions)
				return;
			block.start += machine_instruction_address(whole, skipped) - whole->address;
			block.halfwords -= (block.start - whole->address) / 2;
			block.instructions -= skipped;
		}
		if (!encoder->tracing || encoder->sync_in_bytes <= 0)
			locate(encoder, block.start);
	}
	encoder->now += block.instructions;
	encoder->protocol->pass(encoder, &block, next);
	leave_block(encoder, whole, next);
}

/* Where nobody saw the outcome of the last branch, a conditional one is not taken, and an indirect
 * one leads to address zero. An exception follows, so no instruction is made up. */
static encoder_place place_after(const struct machine_batch *batch,
				 const struct machine_block *block)
{
	bool branches = block->ending & (TRACE_END_DIRECT | TRACE_END_INDIRECT);

	if (!branches || (!batch->next_address && block->ending & TRACE_END_CONDITIONAL))
		return place_of(block->address + block->size_bytes, block->isa);
	if (batch->next_address)
		return place_of(batch->next_address, batch->next_isa);
	return block->ending & TRACE_END_DIRECT ? place_of(block->target, block->target_isa) : 0;
}

size_t encoder_run(struct encoder *encoder, const struct encoder_block *blocks,
		   const struct machine_batch *batch, size_t first, size_t count, uint8_t *out)
{
	bool plain = is_plain(encoder->settings);
	const uint32_t *at = batch->numbers + first, *end = at + count;
	const uint32_t *last = batch->numbers + batch->count - 1;

	encoder->out = out;
	while (at != end) {
		const uint8_t *before = encoder->out;

		if (plain && encoder->tracing && encoder->sync_in_bytes > 0 && at != last) {
			size_t length = MIN((size_t)(MIN(end, last) - at), ENCODER_SPRINT_BLOCKS);

			encoder->protocol->sprint(encoder, blocks, at, length);
			at += length;
			leave_block(encoder, &batch->blocks[at[-1]], blocks[*at].start);
		} else {
			const struct machine_block *block = &batch->blocks[*at];

			step(encoder, block, blocks[*at],
			     at == last ? place_after(batch, block) : blocks[at[1]].start);
			at++;
		}
		encoder->sync_in_bytes -= encoder->out - before;
	}
	encoder->protocol->flush(encoder);
	return (size_t)(encoder->out - out);
}

size_t encoder_interrupt(struct encoder *encoder, enum machine_exception_kind kind, uint8_t *out)
{
	if (!encoder->tracing)
		return 0;
	encoder->out = out;
	encoder->protocol->exception(encoder, kind);
	put_timestamp(encoder);
	encoder->tracing = false;
	encoder->sync_in_bytes -= encoder->out - out;
	return (size_t)(encoder->out - out);
}

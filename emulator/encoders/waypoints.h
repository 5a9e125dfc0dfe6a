/* What ETMv4 and PTM share: an atom for each waypoint, and the return stack. The functions that
 * they are given are known when these are compiled, so nothing is called through a pointer. */
#ifndef EMULATOR_ENCODERS_WAYPOINTS_H
#define EMULATOR_ENCODERS_WAYPOINTS_H

#include "base/array.h"
#include "emulator/encoders/protocol.h"

#define ALWAYS_INLINE inline __attribute__((always_inline))

/* Packs the oldest of more atoms than a head has, which are E as far as a head goes. They are in
 * the high bits. Returns how many it took. */
typedef unsigned int waypoints_run_fn(uint64_t atoms, unsigned int count, uint8_t *header);
/* A waypoint whose atom is E, and which has one of the flags in `announced`. */
typedef void waypoints_branch_fn(struct encoder *encoder, const struct encoder_block *block,
				 encoder_place target);

static ALWAYS_INLINE void waypoints_drain(struct encoder *encoder, waypoints_run_fn *pack_run,
					  unsigned int keep)
{
	unsigned int count = 63 - (unsigned int)__builtin_clzll(encoder->atoms);
	uint64_t oldest = encoder->atoms << 1 << (63 - count);
	uint8_t *out = encoder->out;

	while (count > keep) {
		const struct encoder_head *head =
			&encoder->heads[oldest >> (63 - ENCODER_TAIL_ATOMS)];
		unsigned int packed = head->atoms, size_bytes = head->count;

		memcpy(out, head->bytes, sizeof(head->bytes));
		if (!packed)
			packed = pack_run(oldest, count, out);
		out += size_bytes;
		oldest <<= packed;
		count -= packed;
	}
	encoder->atoms = (oldest >> 1 | UINT64_C(1) << 63) >> (63 - count);
	encoder->out = out;
}

static ALWAYS_INLINE void waypoints_flush(struct encoder *encoder, waypoints_run_fn *pack_run)
{
	const struct encoder_tail *tail;
	uint8_t *out;

	if (encoder->atoms >= COUNT_OF(encoder->tails))
		waypoints_drain(encoder, pack_run, ENCODER_TAIL_ATOMS);
	tail = &encoder->tails[encoder->atoms];
	out = encoder->out;
	encoder->out += tail->count;
	encoder->atoms = ENCODER_NO_ATOMS;
	memcpy(out, tail, sizeof(*tail));
}

static inline bool waypoints_are_full(uint64_t atoms)
{
	return atoms >> 63;
}

/* Keeps as many atoms as one packet can take, so that a full word costs no compression. */
static ALWAYS_INLINE void waypoints_make_room(struct encoder *encoder, waypoints_run_fn *pack_run)
{
	enum {
		LONGEST_PACKET_ATOMS = 24
	};

	if (waypoints_are_full(encoder->atoms))
		waypoints_drain(encoder, pack_run, LONGEST_PACKET_ATOMS - 1);
}

static inline void waypoints_add(struct encoder *encoder, bool executed)
{
	encoder->atoms = 2 * encoder->atoms + executed;
}

/* Takes a branch through the return stack. Returns whether its target must be in the trace. */
static inline bool waypoints_need_address(struct encoder *encoder,
					  const struct encoder_block *block, encoder_place target)
{
	const struct trace_config *config = &encoder->config;

	if (!config->return_stack || config->branch_broadcast)
		return true;
	/* A call could match the top as well, but decoders disagree on what is popped then. */
	if (block->flags & ENCODER_CALL) {
		encoder->returns[++encoder->return_top % ENCODER_RETURNS] =
			encoder_block_end(block);
		encoder->return_depth += encoder->return_depth < ENCODER_RETURNS;
		return block->flags & ENCODER_INDIRECT;
	}
	if (!encoder->return_depth ||
	    encoder->returns[encoder->return_top % ENCODER_RETURNS] != target)
		return true;
	encoder->return_top--;
	encoder->return_depth--;
	return false;
}

/* Whether a branch is taken cannot be predicted, so the usual block does not branch on it. */
static ALWAYS_INLINE void waypoints_sprint(struct encoder *encoder,
					   const struct encoder_block *blocks,
					   const uint32_t *numbers, size_t count,
					   waypoints_run_fn *pack_run, waypoints_branch_fn *branch)
{
	const struct encoder_block *block = &blocks[*numbers];
	const unsigned int unusual = encoder->announced | ENCODER_NO_WAYPOINT;
	uint64_t atoms = encoder->atoms, now = encoder->now;

	for (const uint32_t *end = numbers + count; numbers != end;) {
		const struct encoder_block *next = &blocks[*++numbers];
		bool taken = encoder_taken(block, next->start);

		now += block->instructions;
		if (__builtin_expect(!(block->flags & unusual), 1)) {
			atoms = 2 * atoms + taken;
		} else if (!(block->flags & ENCODER_NO_WAYPOINT)) {
			encoder->atoms = atoms;
			if (taken)
				branch(encoder, block, next->start);
			else
				waypoints_add(encoder, false);
			atoms = encoder->atoms;
		}
		if (__builtin_expect(waypoints_are_full(atoms), 0)) {
			encoder->atoms = atoms;
			waypoints_make_room(encoder, pack_run);
			atoms = encoder->atoms;
		}
		block = next;
	}
	encoder->atoms = atoms;
	encoder->now = now;
}

#endif

/* What ETMv4 and PTM share: an atom for each waypoint, and the return stack. The functions that
 * they are given are known when these are compiled, so nothing is called through a pointer. */
#ifndef EMULATOR_ENCODERS_WAYPOINTS_H
#define EMULATOR_ENCODERS_WAYPOINTS_H

#include "emulator/encoders/protocol.h"

#define ALWAYS_INLINE inline __attribute__((always_inline))
#define WAYPOINTS_HELD_MAX 60

typedef unsigned int waypoints_pack_fn(uint64_t atoms, unsigned int count, uint8_t *header);
/* A waypoint whose atom is E, and which has one of the flags in `announced`. */
typedef void waypoints_branch_fn(struct encoder *encoder, const struct encoder_block *block,
				 encoder_place target);

static ALWAYS_INLINE void waypoints_drain(struct encoder *encoder, waypoints_pack_fn *pack,
					  unsigned int keep)
{
	uint64_t atoms = encoder->atoms;
	unsigned int count = encoder->atom_count;
	uint8_t *out = encoder->out;

	while (count > keep) {
		unsigned int packed = pack(atoms, count, out++);

		atoms >>= packed;
		count -= packed;
	}
	encoder->atoms = atoms;
	encoder->atom_count = count;
	encoder->out = out;
}

static ALWAYS_INLINE void waypoints_flush(struct encoder *encoder, waypoints_pack_fn *pack)
{
	struct encoder_tail tail;

	waypoints_drain(encoder, pack, ENCODER_TAIL_ATOMS);
	tail = encoder->tails[encoder->atoms | 1U << encoder->atom_count];
	memcpy(encoder->out, &tail, sizeof(tail));
	encoder->out += tail.count;
	encoder->atoms = encoder->atom_count = 0;
}

/* Keeps as many atoms as one packet can take, so that a full word costs no compression. */
static ALWAYS_INLINE void waypoints_make_room(struct encoder *encoder, waypoints_pack_fn *pack)
{
	enum {
		LONGEST_PACKET_ATOMS = 24
	};

	if (encoder->atom_count >= WAYPOINTS_HELD_MAX)
		waypoints_drain(encoder, pack, LONGEST_PACKET_ATOMS - 1);
}

static inline void waypoints_add(struct encoder *encoder, bool executed)
{
	encoder->atoms |= (uint64_t)executed << encoder->atom_count++;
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

static ALWAYS_INLINE void waypoints_sprint(struct encoder *encoder,
					   const struct encoder_block *blocks,
					   const uint32_t *numbers, size_t count,
					   waypoints_pack_fn *pack, waypoints_branch_fn *branch)
{
	const struct encoder_block *block = &blocks[*numbers];
	const unsigned int announced = encoder->announced;
	uint64_t atoms = encoder->atoms, now = encoder->now;
	unsigned int held = encoder->atom_count;

	for (const uint32_t *end = numbers + count; numbers != end;) {
		const struct encoder_block *next = &blocks[*++numbers];
		uint64_t taken = encoder_taken(block, next->start);

		now += block->instructions;
		/* Whether a branch is taken cannot be predicted, so nothing else branches on it. */
		if (__builtin_expect(block->flags & announced & -taken, 0)) {
			encoder->atoms = atoms;
			encoder->atom_count = held;
			branch(encoder, block, next->start);
			atoms = encoder->atoms;
			held = encoder->atom_count;
		} else {
			atoms |= (taken & block->flags & ENCODER_WAYPOINT) << held;
			held += block->flags & ENCODER_WAYPOINT;
		}
		if (__builtin_expect(held >= WAYPOINTS_HELD_MAX, 0)) {
			encoder->atoms = atoms;
			encoder->atom_count = held;
			waypoints_make_room(encoder, pack);
			atoms = encoder->atoms;
			held = encoder->atom_count;
		}
		block = next;
	}
	encoder->atoms = atoms;
	encoder->atom_count = held;
	encoder->now = now;
}

#endif

/* What the protocols provide to the encoder, and what they share. */
#ifndef EMULATOR_ENCODERS_PROTOCOL_H
#define EMULATOR_ENCODERS_PROTOCOL_H

#include <string.h>

#include "base/cursor.h"
#include "emulator/encoders/encoder.h"

#define ENCODER_NOWHERE UINT64_MAX
#define ENCODER_NO_ATOMS 1
/* A sync can be late by the trace of this many blocks. */
#define ENCODER_SPRINT_BLOCKS 256

struct encoder_protocol {
	/* Packs at least one atom, from the oldest in bit 0, into a header, and returns how many.
	 * ETMv3, whose atoms are only counted, has none. */
	unsigned int (*pack)(uint64_t atoms, unsigned int count, uint8_t *header);
	void (*flush)(struct encoder *encoder);
	/* Says where execution is. A sync also lets a decoder start here. No atoms are held. */
	void (*locate)(struct encoder *encoder, encoder_place place, bool sync);
	void (*timestamp)(struct encoder *encoder);
	/* Any block, after the clock has moved past it. */
	void (*pass)(struct encoder *encoder, const struct encoder_block *block,
		     encoder_place next);
	/* The same as pass() for up to ENCODER_SPRINT_BLOCKS without cycle counts; it moves the
	 * clock. The number after the last must be valid. */
	void (*sprint)(struct encoder *encoder, const struct encoder_block *blocks,
		       const uint32_t *numbers, size_t count);
	/* No atoms are held. */
	void (*exception)(struct encoder *encoder, enum machine_exception_kind kind);
};

extern const struct encoder_protocol encoder_etm4, encoder_etm3, encoder_ptm;

static inline void put_byte(struct encoder *encoder, uint64_t value)
{
	*encoder->out++ = (uint8_t)value;
}

static inline void put_little_endian(struct encoder *encoder, uint64_t value, unsigned int bytes)
{
	uint64_t stored = load_u64(&value, SWAP_LITTLE_ENDIAN);
	uint8_t *out = encoder->out;

	encoder->out += bytes;
	memcpy(out, &stored, sizeof(stored));
}

static inline void put_async(struct encoder *encoder, unsigned int zeros)
{
	memset(encoder->out, 0, zeros);
	encoder->out += zeros;
	put_byte(encoder, 0x80);
}

/* Seven bits a byte, as far as `needed` has set bits. The last byte of a number of full width has
 * no continuation bit. */
void encoder_put_continued(struct encoder *encoder, uint64_t value, uint64_t needed,
			   unsigned int width);

static inline encoder_place encoder_block_end(const struct encoder_block *block)
{
	return block->start + UINT64_C(2) * block->halfwords;
}

static inline bool encoder_taken(const struct encoder_block *block, encoder_place next)
{
	return (uint32_t)next != block->untaken;
}

/* Returns the cycles since the last call. */
static inline uint64_t encoder_take_cycles(struct encoder *encoder)
{
	uint64_t cycles = encoder->now - encoder->counted_until;

	encoder->counted_until = encoder->now;
	return cycles;
}

#endif

/* C bit-fields on the wire: big-endian compilers allocate them from the other end of the word. */
#ifndef WIRE_BITS_H
#define WIRE_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Moves the fields of a word between the two allocations, keeping each field's value.
 * `widths` lists the first fields in order of declaration; the rest are single bits. */
static inline uint64_t bits_mirror(uint64_t word, const uint8_t *widths, size_t width_count,
				   bool to_big_endian)
{
	uint64_t result = 0;

	for (unsigned int low = 0, field = 0; low < 64; field++) {
		unsigned int width = field < width_count ? widths[field] : 1;
		unsigned int high = 64 - low - width;
		uint64_t mask = (1ULL << width) - 1;

		result |=
			to_big_endian ? (word >> low & mask) << high : (word >> high & mask) << low;
		low += width;
	}
	return result;
}

/* The same for the flags of a perf_branch_entry. */
static inline uint64_t branch_flags_mirror(uint64_t flags, bool to_big_endian)
{
	/* mispred, predicted, in_tx, abort, cycles, type, spec, new_type, priv, reserved */
	static const uint8_t widths[] = { 1, 1, 1, 1, 16, 4, 2, 4, 3, 31 };

	return bits_mirror(flags, widths, sizeof(widths), to_big_endian);
}

#endif

/* Fields of registers, packets and opcodes, by the bit numbers that Arm's manuals use. */
#ifndef TRACE_BITS_H
#define TRACE_BITS_H

#include <stdbool.h>
#include <stdint.h>

/* `count` is 0 to 64. */
static inline uint64_t low_mask(unsigned int count)
{
	return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

static inline uint32_t bits_of(uint32_t word, unsigned int high, unsigned int low)
{
	return word >> low & (uint32_t)low_mask(high - low + 1);
}

static inline bool bit_of(uint32_t word, unsigned int position)
{
	return word >> position & 1;
}

static inline uint64_t replace_low_bits(uint64_t old, uint64_t fresh, unsigned int count)
{
	return (old & ~low_mask(count)) | (fresh & low_mask(count));
}

/* The result wraps around when it is added to an address. */
static inline uint64_t extend_sign(uint64_t value, unsigned int count)
{
	uint64_t sign = UINT64_C(1) << (count - 1);

	return (value ^ sign) - sign;
}

#endif

/* The ETMv4 packets that make up most of a trace: atoms and addresses. The parser and the flow's
 * fast path both read them with these functions. */
#ifndef TRACE_ETM4_FORMAT_H
#define TRACE_ETM4_FORMAT_H

#include "trace/parser.h"

/* IS0 is for A64 and A32, IS1 for T32. */
enum {
	ETM4_ADDRESS_MATCH = 0x90, /* to 0x92, by the entry of the history */
	ETM4_ADDRESS_SHORT_IS0 = 0x95,
	ETM4_ADDRESS_SHORT_IS1 = 0x96,
	ETM4_ADDRESS_32_IS0 = 0x9a,
	ETM4_ADDRESS_32_IS1 = 0x9b,
	ETM4_ADDRESS_64_IS0 = 0x9d,
	ETM4_ADDRESS_64_IS1 = 0x9e,
	ETM4_FIRST_ATOMS = 0xc0, /* every header from here on */
	ETM4_MAX_ATOMS = 24,
	ETM4_MAX_ADDRESS_BYTES = 8,
};

struct etm4_atoms {
	uint32_t pattern; /* 1 is E; the oldest is bit 0 */
	uint8_t count;
};

struct etm4_atoms etm4_atoms_of(uint8_t header);

static inline size_t etm4_short_address(const uint8_t *payload, unsigned int alignment_bits,
					uint64_t *address)
{
	/* Without branches, because the length cannot be predicted. */
	unsigned int more = payload[0] >> 7;
	uint64_t mask = (UINT64_C(0x80) << (alignment_bits + 8 * more)) - 1;
	uint64_t fresh = ((payload[0] & 0x7fU) | (uint64_t)payload[1] << 7) << alignment_bits;

	*address = (*address & ~mask) | (fresh & mask);
	return 1 + more;
}

/* The bytes of a long address hold seven bits each up to bit 7 (IS1) or bit 15 (IS0). */
static inline uint64_t etm4_long_address_is0(const uint8_t *payload)
{
	uint64_t raw = load_u64(payload, SWAP_LITTLE_ENDIAN);

	return (raw & ~UINT64_C(0xffff)) | (raw & 0x7f00) << 1 | (raw & 0x7f) << 2;
}

static inline uint64_t etm4_long_address_is1(const uint8_t *payload)
{
	uint64_t raw = load_u64(payload, SWAP_LITTLE_ENDIAN);

	return (raw & ~UINT64_C(0xff)) | (raw & 0x7f) << 1;
}

/* Expands the payload of an address packet, of which ETM4_MAX_ADDRESS_BYTES must be readable.
 * Returns its size, or -1 if the header is of another packet. */
static inline __attribute__((always_inline)) int etm4_address(uint8_t header,
							      const uint8_t *payload,
							      const struct trace_location *recent,
							      struct trace_location *location)
{
	location->address = recent[0].address;
	location->isa = TRACE_A32;
	if (header == ETM4_ADDRESS_SHORT_IS0)
		return (int)etm4_short_address(payload, 2, &location->address);
	if (header == ETM4_ADDRESS_32_IS0) {
		location->address =
			replace_low_bits(location->address, etm4_long_address_is0(payload), 32);
		return 4;
	}
	if (header >= ETM4_ADDRESS_MATCH && header < ETM4_ADDRESS_MATCH + TRACE_ADDRESS_HISTORY) {
		*location = recent[header - ETM4_ADDRESS_MATCH];
		return 0;
	}
	if (header == ETM4_ADDRESS_64_IS0) {
		location->address = etm4_long_address_is0(payload);
		return 8;
	}
	location->isa = TRACE_T32;
	if (header == ETM4_ADDRESS_SHORT_IS1)
		return (int)etm4_short_address(payload, 1, &location->address);
	if (header == ETM4_ADDRESS_32_IS1) {
		location->address =
			replace_low_bits(location->address, etm4_long_address_is1(payload), 32);
		return 4;
	}
	if (header == ETM4_ADDRESS_64_IS1) {
		location->address = etm4_long_address_is1(payload);
		return 8;
	}
	return -1;
}

static inline void etm4_remember(struct trace_location *recent, struct trace_location location)
{
	recent[2] = recent[1];
	recent[1] = recent[0];
	recent[0] = location;
}

/* An address packet says only whether the code is T32. The context says the rest. */
static inline struct trace_location etm4_locate(struct trace_location location, bool aarch64)
{
	if (aarch64)
		return (struct trace_location){ location.address, TRACE_A64 };
	return (struct trace_location){ (uint32_t)location.address,
					location.isa == TRACE_A64 ? TRACE_A32 : location.isa };
}

#endif

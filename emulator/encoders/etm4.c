/* The packets of ETMv4, for a core in AArch64 state that does not speculate. */
#include "base/array.h"
#include "emulator/encoders/waypoints.h"
#include "trace/etm4_format.h"

enum header {
	TRACE_INFO = 0x01,
	TIMESTAMP = 0x02,
	TRACE_ON = 0x04,
	EXCEPTION = 0x06,
	CYCLES_FORMAT_2 = 0x0c,
	CYCLES_FORMAT_1 = 0x0e,
	CYCLES_FORMAT_3 = 0x10,
	ADDRESS_CONTEXT_64_IS0 = 0x85,
	ATOMS_FORMAT_6 = 0xc0,
	ATOMS_FORMAT_2 = 0xd8,
	ATOMS_FORMAT_1 = 0xf6,
	ATOMS_FORMAT_3 = 0xf8,
};

enum {
	ASYNC_ZEROS = 11,
	CYCLE_BITS = 20,
	FORMAT_6_LEAST_RUN = 3,
	FORMAT_6_ENDS_WITH_N = 1 << 5,
};

/* Formats 4 and 5 each have four patterns, which are indexed with the oldest atom in bit 0. */
static const uint8_t format_4[16] = { [0xe] = 0xdc, [0x0] = 0xdd, [0xa] = 0xde, [0x5] = 0xdf };
static const uint8_t format_5[32] = { [0x1e] = 0xf5, [0x00] = 0xd5, [0x0a] = 0xd6, [0x15] = 0xd7 };

/* A run of E and the atom after it. */
static unsigned int pack_format_6(unsigned int run, bool ends_with_e, uint8_t *header)
{
	*header = (uint8_t)((ATOMS_FORMAT_6 + run - FORMAT_6_LEAST_RUN) |
			    (ends_with_e ? 0 : FORMAT_6_ENDS_WITH_N));
	return run + 1;
}

static unsigned int pack_atoms(uint64_t atoms, unsigned int count, uint8_t *header)
{
	static const uint8_t formats[] = { 0, ATOMS_FORMAT_1, ATOMS_FORMAT_2, ATOMS_FORMAT_3 };
	unsigned int run = MIN((unsigned int)__builtin_ctzll(~atoms), count - 1);

	if (run >= FORMAT_6_LEAST_RUN)
		return pack_format_6(run, atoms >> run & 1, header);
	if (count >= 5 && (*header = format_5[atoms & 0x1f]))
		return 5;
	if (count >= 4 && (*header = format_4[atoms & 0xf]))
		return 4;
	count = MIN(count, 3);
	*header = (uint8_t)(formats[count] | (atoms & ((1U << count) - 1)));
	return count;
}

static inline unsigned int pack_run(uint64_t atoms, unsigned int count, uint8_t *header)
{
	unsigned int most = MIN(count, ETM4_MAX_ATOMS) - 1;
	unsigned int run = MIN((unsigned int)__builtin_clzll(~atoms), most);

	return pack_format_6(run, atoms << run >> 63, header);
}

static inline void flush(struct encoder *encoder)
{
	waypoints_flush(encoder, pack_run);
}

static void remember(struct encoder *encoder, encoder_place address)
{
	encoder->recent[2] = encoder->recent[1];
	encoder->recent[1] = encoder->recent[0];
	encoder->recent[0] = address;
}

/* The first two bytes of a long address hold seven bits each. */
static uint64_t long_payload(encoder_place address)
{
	return (address & ~UINT64_C(0xffff)) | (address >> 1 & 0x7f00) | (address >> 2 & 0x7f);
}

static ALWAYS_INLINE void put_address(struct encoder *encoder, encoder_place address)
{
	enum {
		ONE_BYTE_BITS = 9,
		TWO_BYTES_BITS = 17
	};
	const encoder_place *recent = encoder->recent;
	uint64_t changed = address ^ recent[0];
	unsigned int matches =
		(address == recent[0]) | (address == recent[1]) << 1 | (address == recent[2]) << 2;
	uint8_t *out = encoder->out;

	if (matches) {
		put_byte(encoder, ETM4_ADDRESS_MATCH + (unsigned int)__builtin_ctz(matches));
	} else if (!(changed >> TWO_BYTES_BITS)) {
		bool more = changed >> ONE_BYTE_BITS;

		encoder->out += 2 + more;
		out[0] = ETM4_ADDRESS_SHORT_IS0;
		out[1] = (uint8_t)((address >> 2 & 0x7f) | (unsigned int)more << 7);
		out[2] = (uint8_t)(address >> ONE_BYTE_BITS);
	} else if (!(changed >> 32)) {
		put_byte(encoder, ETM4_ADDRESS_32_IS0);
		put_little_endian(encoder, long_payload(address), 4);
	} else {
		put_byte(encoder, ETM4_ADDRESS_64_IS0);
		put_little_endian(encoder, long_payload(address), 8);
	}
	remember(encoder, address);
}

static void put_trace_info(struct encoder *encoder)
{
	enum {
		HAS_INFO = 1 << 0,
		HAS_CYCT = 1 << 3
	};
	const struct etm_settings *settings = encoder->settings;

	put_byte(encoder, TRACE_INFO);
	put_byte(encoder, HAS_INFO | (settings->cycle_counts ? HAS_CYCT : 0));
	put_byte(encoder, settings->cycle_counts);
	if (settings->cycle_counts)
		encoder_put_continued(encoder, settings->cycle_threshold, settings->cycle_threshold,
				      32);
	/* The history is now zero, but not every decoder resets it: match none of it. */
	encoder->recent[0] = encoder->recent[1] = encoder->recent[2] = ENCODER_NOWHERE;
}

static void locate(struct encoder *encoder, encoder_place place, bool sync)
{
	enum {
		SF = 1 << 4,
		NS = 1 << 5,
		HAS_CONTEXT_ID = 1 << 7
	};
	const struct etm_settings *settings = encoder->settings;

	if (sync) {
		put_async(encoder, ASYNC_ZEROS);
		put_trace_info(encoder);
	}
	if (!encoder->tracing)
		put_byte(encoder, TRACE_ON);
	put_byte(encoder, ADDRESS_CONTEXT_64_IS0);
	put_little_endian(encoder, long_payload(place), 8);
	remember(encoder, place);
	put_byte(encoder, SF | NS | (settings->context_id_bytes ? HAS_CONTEXT_ID : 0));
	if (settings->context_id_bytes)
		put_little_endian(encoder, encoder->context_id, encoder->config.context_id_bytes);
}

static void put_timestamp(struct encoder *encoder)
{
	put_byte(encoder, TIMESTAMP);
	encoder_put_continued(encoder, encoder->now, encoder->now ^ encoder->timestamp, 64);
	encoder->timestamp = encoder->now;
}

/* The count is for the last atom or exception, and leaves out the threshold. */
static void count_cycles(struct encoder *encoder)
{
	enum {
		FORMAT_3_LIMIT = 4,
		FORMAT_2_LIMIT = 16
	};
	uint32_t threshold = encoder->settings->cycle_threshold;
	uint64_t excess;

	if (!encoder->settings->cycle_counts || encoder->now - encoder->counted_until < threshold)
		return;
	flush(encoder);
	excess = encoder_take_cycles(encoder) - threshold;
	excess = MIN(excess, (1U << CYCLE_BITS) - 1);
	if (excess < FORMAT_3_LIMIT) {
		put_byte(encoder, CYCLES_FORMAT_3 | excess);
		return;
	}
	put_byte(encoder, excess < FORMAT_2_LIMIT ? CYCLES_FORMAT_2 : CYCLES_FORMAT_1);
	encoder_put_continued(encoder, excess, excess, CYCLE_BITS);
}

static ALWAYS_INLINE void branch(struct encoder *encoder, const struct encoder_block *block,
				 encoder_place target)
{
	waypoints_add(encoder, true);
	if (waypoints_need_address(encoder, block, target)) {
		flush(encoder);
		put_address(encoder, target);
	}
}

static void pass(struct encoder *encoder, const struct encoder_block *block, encoder_place next)
{
	bool taken = encoder_taken(block, next);

	if (block->flags & ENCODER_NO_WAYPOINT)
		return;
	if (taken && block->flags & encoder->announced)
		branch(encoder, block, next);
	else
		waypoints_add(encoder, taken);
	waypoints_make_room(encoder, pack_run);
	count_cycles(encoder);
}

static void sprint(struct encoder *encoder, const struct encoder_block *blocks,
		   const uint32_t *numbers, size_t count)
{
	waypoints_sprint(encoder, blocks, numbers, count, pack_run, branch);
}

static void put_exception(struct encoder *encoder, enum machine_exception_kind kind)
{
	enum {
		ADDRESS_FOLLOWS = 1 << 0
	};
	static const uint8_t types[] = {
		[MACHINE_SYSTEM_CALL] = 0x02,
		[MACHINE_UNDEFINED] = 0x03,
		[MACHINE_DATA_FAULT] = 0x0c,
		[MACHINE_INTERRUPT] = 0x0e,
	};

	put_byte(encoder, EXCEPTION);
	put_byte(encoder, types[kind] << 1 | ADDRESS_FOLLOWS);
	put_address(encoder, encoder->next);
	count_cycles(encoder);
}

const struct encoder_protocol encoder_etm4 = {
	.pack = pack_atoms,
	.flush = flush,
	.locate = locate,
	.timestamp = put_timestamp,
	.pass = pass,
	.sprint = sprint,
	.exception = put_exception,
};

/* The packets of ETMv3.5, which has an atom for every instruction, and of PTM, which keeps most of
 * its formats but has atoms only for waypoints. */
#include "base/array.h"
#include "emulator/encoders/waypoints.h"

enum header {
	BRANCH = 0x01,
	ISYNC = 0x08,
	TIMESTAMP = 0x42,
	ISYNC_WITH_CYCLES = 0x70,
	WAYPOINT_UPDATE = 0x72,
	ATOMS = 0x80,
};

enum {
	ASYNC_ZEROS = 5,
	CONTINUES = 1 << 7,
	HAS_INFO = 1 << 6,
	ENDS_WITH_N = 1 << 6, /* in a P-header of format 1 */
	MOST_E = 15,
	MOST_TIMED_E = 7,
	PTM_MOST_ATOMS = 5,
};

#define HIGH_VECTORS 0xffff0000U

static bool is_ptm(const struct encoder *encoder)
{
	return encoder->config.protocol == TRACE_PTM;
}

static bool is_thumb(encoder_place place)
{
	return place & 1;
}

/* All five bytes, of which the last tells the instruction set. */
static void put_whole_address(struct encoder *encoder, encoder_place place, unsigned int info)
{
	enum {
		IS_A32 = 1 << 3,
		IS_T32 = 1 << 4
	};
	uint32_t value = (uint32_t)place >> (is_thumb(place) ? 1 : 2);

	put_byte(encoder, CONTINUES | value << 1 | BRANCH);
	for (unsigned int shift = 6; shift < 27; shift += 7)
		put_byte(encoder, CONTINUES | value >> shift);
	put_byte(encoder, info | (is_thumb(place) ? IS_T32 : IS_A32) | value >> 27);
	encoder->recent[0] = place;
}

static inline void put_address(struct encoder *encoder, encoder_place place)
{
	/* The alternative encoding gives up a bit of the last byte, to tell of exceptions. */
	unsigned int last_bits = encoder->config.alternative_branches ? 6 : 7;
	unsigned int shift = is_thumb(place) ? 1 : 2;
	uint32_t value = (uint32_t)place >> shift;
	uint32_t changed = (uint32_t)(place ^ encoder->recent[0]) >> shift;
	unsigned int more =
		!!(changed >> 6) + !!(changed >> (6 + last_bits)) + !!(changed >> (13 + last_bits));
	uint8_t *out = encoder->out;

	if (is_thumb(place ^ encoder->recent[0]) || changed >> (20 + last_bits)) {
		put_whole_address(encoder, place, 0);
		return;
	}
	out[0] = (uint8_t)(CONTINUES | value << 1 | BRANCH);
	out[1] = (uint8_t)(CONTINUES | value >> 6);
	out[2] = (uint8_t)(CONTINUES | value >> 13);
	out[3] = (uint8_t)(value >> 20);
	out[more] &= (1U << (more ? last_bits : 7)) - 1;
	encoder->out += more + 1;
	encoder->recent[0] = place;
}

/* Four bits share the first byte with two others. */
static void put_ptm_cycles_in(struct encoder *encoder, unsigned int first, uint64_t cycles)
{
	enum {
		MORE_CYCLES = 1 << 6
	};
	uint32_t high = (uint32_t)cycles >> 4;

	put_byte(encoder, first | (cycles & 0xf) << 2 | (high ? MORE_CYCLES : 0));
	if (high)
		encoder_put_continued(encoder, high, high, 28);
}

static void put_ptm_cycles(struct encoder *encoder)
{
	if (is_ptm(encoder) && encoder->settings->cycle_counts)
		put_ptm_cycles_in(encoder, 0, encoder_take_cycles(encoder));
}

static void locate(struct encoder *encoder, encoder_place place, bool sync)
{
	enum {
		ALWAYS_SET = 1 << 0,
		NS = 1 << 3,
		TRACE_WAS_OFF = 1 << 5
	};
	const struct etm_settings *settings = encoder->settings;
	unsigned int info = ALWAYS_SET | NS | (encoder->tracing ? 0 : TRACE_WAS_OFF);
	bool counts = settings->cycle_counts && !encoder->tracing;

	if (sync)
		put_async(encoder, ASYNC_ZEROS);
	encoder->recent[0] = place;
	if (is_ptm(encoder)) {
		put_byte(encoder, ISYNC);
		put_little_endian(encoder, place, 4);
		put_byte(encoder, info);
		if (counts)
			put_ptm_cycles(encoder);
		put_little_endian(encoder, encoder->context_id, encoder->config.context_id_bytes);
		return;
	}
	put_byte(encoder, counts ? ISYNC_WITH_CYCLES : ISYNC);
	if (counts)
		put_byte(encoder, 0); /* how long trace was off is not known */
	put_little_endian(encoder, encoder->context_id, encoder->config.context_id_bytes);
	put_byte(encoder, info);
	put_little_endian(encoder, place, 4);
}

static void put_timestamp(struct encoder *encoder)
{
	const struct trace_config *config = &encoder->config;
	uint64_t value = encoder->now ^ (config->gray_timestamps ? encoder->now >> 1 : 0);

	put_byte(encoder, TIMESTAMP);
	encoder_put_continued(encoder, value, value ^ encoder->timestamp,
			      config->wide_timestamps ? 64 : 48);
	encoder->timestamp = value;
	put_ptm_cycles(encoder);
}

/* A branch to the vector, with the exception's number. */
static void put_exception(struct encoder *encoder, enum machine_exception_kind kind)
{
	enum {
		NS = 1 << 0
	};
	static const struct {
		uint8_t number, vector;
	} exceptions[] = {
		[MACHINE_UNDEFINED] = { 9, 0x04 },
		[MACHINE_SYSTEM_CALL] = { 10, 0x08 },
		[MACHINE_DATA_FAULT] = { 12, 0x10 },
		[MACHINE_INTERRUPT] = { 14, 0x18 },
	};

	if (is_ptm(encoder) && encoder->past_waypoint) {
		put_byte(encoder, WAYPOINT_UPDATE);
		put_address(encoder, encoder->last);
	}
	put_whole_address(encoder, HIGH_VECTORS + exceptions[kind].vector, HAS_INFO);
	put_byte(encoder, exceptions[kind].number << 1 | NS);
	put_ptm_cycles(encoder);
}

/* ETMv3. Only a branch shows that it failed its condition, so `atom_count` counts a run of E. */

static inline void put_run(struct encoder *encoder, bool ends_with_n)
{
	unsigned int most = encoder->settings->cycle_counts ? MOST_TIMED_E : MOST_E;

	for (; encoder->atom_count > most; encoder->atom_count -= most)
		put_byte(encoder, ATOMS | most << 2);
	if (encoder->atom_count || ends_with_n)
		put_byte(encoder,
			 ATOMS | encoder->atom_count << 2 | (ends_with_n ? ENDS_WITH_N : 0));
	encoder->atom_count = 0;
}

static void etm3_flush(struct encoder *encoder)
{
	put_run(encoder, false);
}

static inline bool etm3_fails(const struct encoder_block *block, bool taken)
{
	return block->flags & ENCODER_WAYPOINT & (taken ^ 1);
}

static inline void etm3_pass(struct encoder *encoder, const struct encoder_block *block,
			     encoder_place next)
{
	bool taken = encoder_taken(block, next), fails = etm3_fails(block, taken);
	bool announced = taken && block->flags & encoder->announced;

	encoder->atom_count += block->instructions - fails;
	if (fails || announced || encoder->atom_count > MOST_E)
		put_run(encoder, fails);
	if (announced)
		put_address(encoder, next);
}

static void etm3_sprint(struct encoder *encoder, const struct encoder_block *blocks,
			const uint32_t *numbers, size_t count)
{
	const struct encoder_block *block = &blocks[*numbers];
	const unsigned int announced = encoder->announced;
	unsigned int run = encoder->atom_count;
	uint64_t now = encoder->now;
	uint8_t *out = encoder->out;

	for (const uint32_t *end = numbers + count; numbers != end;) {
		const struct encoder_block *next = &blocks[*++numbers];
		unsigned int taken = encoder_taken(block, next->start);
		unsigned int fails = etm3_fails(block, taken);

		now += block->instructions;
		run += block->instructions - fails;
		/* Headers are written in any case and kept if needed, which takes no branches. */
		do {
			unsigned int full = run > MOST_E;

			*out = ATOMS | MOST_E << 2;
			out += full;
			run -= MOST_E & -full;
		} while (__builtin_expect(run > MOST_E, 0));
		*out = (uint8_t)(ATOMS | ENDS_WITH_N | run << 2);
		out += fails;
		run &= fails - 1;
		if (__builtin_expect(block->flags & announced & -taken, 0)) {
			*out = (uint8_t)(ATOMS | run << 2);
			encoder->out = out + 1;
			put_address(encoder, next->start);
			out = encoder->out;
			run = 0;
		}
		block = next;
	}
	encoder->atom_count = run;
	encoder->now = now;
	encoder->out = out;
}

const struct encoder_protocol encoder_etm3 = {
	.flush = etm3_flush,
	.locate = locate,
	.timestamp = put_timestamp,
	.pass = etm3_pass,
	.sprint = etm3_sprint,
	.exception = put_exception,
};

/* PTM. A set bit marks where a header's atoms start. The oldest comes first, and 0 is E. */

static inline unsigned int ptm_pack(uint64_t atoms, unsigned int count, uint8_t *header)
{
	unsigned int packed = MIN(count, PTM_MOST_ATOMS), fails = (unsigned int)~atoms;
	unsigned int reversed = (fails & 1) << 4 | (fails & 2) << 2 | (fails & 4) |
				(fails & 8) >> 2 | (fails & 16) >> 4;

	*header = (uint8_t)(ATOMS | (1U << PTM_MOST_ATOMS | reversed) >> (PTM_MOST_ATOMS - packed)
										 << 1);
	return packed;
}

static inline void ptm_flush(struct encoder *encoder)
{
	waypoints_flush(encoder, ptm_pack);
}

static inline void ptm_atom(struct encoder *encoder, bool executed)
{
	if (encoder->settings->cycle_counts)
		put_ptm_cycles_in(encoder, ATOMS | !executed << 1, encoder_take_cycles(encoder));
	else
		waypoints_add(encoder, executed);
}

/* An address stands for the atom as well. */
static inline void ptm_branch(struct encoder *encoder, const struct encoder_block *block,
			      encoder_place target)
{
	if (!waypoints_need_address(encoder, block, target)) {
		ptm_atom(encoder, true);
		return;
	}
	ptm_flush(encoder);
	put_address(encoder, target);
	put_ptm_cycles(encoder);
}

static void ptm_pass(struct encoder *encoder, const struct encoder_block *block, encoder_place next)
{
	bool taken = encoder_taken(block, next);

	if (taken && block->flags & encoder->announced)
		ptm_branch(encoder, block, next);
	else if (block->flags & ENCODER_WAYPOINT)
		ptm_atom(encoder, taken);
	waypoints_make_room(encoder, ptm_pack);
}

static void ptm_sprint(struct encoder *encoder, const struct encoder_block *blocks,
		       const uint32_t *numbers, size_t count)
{
	waypoints_sprint(encoder, blocks, numbers, count, ptm_pack, ptm_branch);
}

const struct encoder_protocol encoder_ptm = {
	.pack = ptm_pack,
	.flush = ptm_flush,
	.locate = locate,
	.timestamp = put_timestamp,
	.pass = ptm_pass,
	.sprint = ptm_sprint,
	.exception = put_exception,
};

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

/* The first four bytes of an address, each with the bit that says that another follows. */
static inline uint32_t spread_address(uint32_t value)
{
	return CONTINUES * 0x01010101U | BRANCH | (value & 0x3f) << 1 | (value & 0x7f << 6) << 2 |
	       (value & 0x7f << 13) << 3 | (value & 0x7f << 20) << 4;
}

/* All five bytes, of which the last tells the instruction set. */
static void put_whole_address(struct encoder *encoder, encoder_place place, unsigned int info)
{
	enum {
		IS_A32 = 1 << 3,
		IS_T32 = 1 << 4
	};
	uint32_t value = (uint32_t)place >> (is_thumb(place) ? 1 : 2);

	put_little_endian(encoder, spread_address(value), 4);
	put_byte(encoder, info | (is_thumb(place) ? IS_T32 : IS_A32) | value >> 27);
	encoder->recent[0] = place;
}

static ALWAYS_INLINE void put_address(struct encoder *encoder, encoder_place place)
{
	/* The alternative encoding gives up a bit of the last byte, to tell of exceptions. */
	unsigned int last_bits = encoder->config.alternative_branches ? 6 : 7;
	unsigned int shift = is_thumb(place) ? 1 : 2;
	uint32_t value = (uint32_t)place >> shift;
	uint32_t changed = (uint32_t)(place ^ encoder->recent[0]) >> shift;
	unsigned int more =
		!!(changed >> 6) + !!(changed >> (6 + last_bits)) + !!(changed >> (13 + last_bits));
	uint32_t kept = (1U << (8 * more + (more ? last_bits : 7))) - 1;

	if (is_thumb(place ^ encoder->recent[0]) || changed >> (20 + last_bits)) {
		put_whole_address(encoder, place, 0);
		return;
	}
	encoder->recent[0] = place;
	put_little_endian(encoder, spread_address(value) & kept, more + 1);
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

/* ETMv3. Only a branch shows that it failed its condition, so `run` counts a run of E. */

static inline void put_run(struct encoder *encoder, bool ends_with_n)
{
	unsigned int most = encoder->settings->cycle_counts ? MOST_TIMED_E : MOST_E;

	for (; encoder->run > most; encoder->run -= most)
		put_byte(encoder, ATOMS | most << 2);
	if (encoder->run || ends_with_n)
		put_byte(encoder, ATOMS | encoder->run << 2 | (ends_with_n ? ENDS_WITH_N : 0));
	encoder->run = 0;
}

static void etm3_flush(struct encoder *encoder)
{
	put_run(encoder, false);
}

static void etm3_pass(struct encoder *encoder, const struct encoder_block *block,
		      encoder_place next)
{
	bool taken = encoder_taken(block, next);
	bool fails = !taken && !(block->flags & ENCODER_NO_WAYPOINT);
	bool announced = taken && block->flags & encoder->announced;

	encoder->run += block->instructions - fails;
	if (fails || announced || encoder->run > MOST_E)
		put_run(encoder, fails);
	if (announced)
		put_address(encoder, next);
}

/* Writes full headers until 1 to MOST_E atoms are left, or none if there were none. */
static inline unsigned int shorten_run(uint8_t **out, unsigned int run)
{
	const uint64_t full_headers = (ATOMS | MOST_E << 2) * UINT64_C(0x0101010101010101);
	unsigned int full = (run - !!run) / MOST_E;

	memcpy(*out, &full_headers, sizeof(full_headers));
	if (__builtin_expect(full > sizeof(full_headers), 0))
		memset(*out, ATOMS | MOST_E << 2, full);
	*out += full;
	return run - full * MOST_E;
}

/* What ends the runs of E in a sprint. Positions count instructions from the start of the first. */
struct run_ends {
	uint32_t failures[ENCODER_SPRINT_BLOCKS + 1];
	struct announced_branch {
		uint32_t position, failures_before, target;
	} branches[ENCODER_SPRINT_BLOCKS];
	uint32_t failure_count, branch_count, last_position;
};

/* Whether a branch is taken cannot be predicted, so the usual block does not branch on it: it notes
 * its position in any case, and keeps the note if it fails. */
static void find_run_ends(const struct encoder *encoder, const struct encoder_block *blocks,
			  const uint32_t *numbers, size_t count, struct run_ends *ends)
{
	const struct encoder_block *block = &blocks[*numbers];
	const unsigned int unusual = encoder->announced | ENCODER_NO_WAYPOINT;
	uint32_t position = encoder->run;
	size_t failed = 0, branched = 0;

	for (const uint32_t *end = numbers + count; numbers != end;) {
		const struct encoder_block *next = &blocks[*++numbers];
		bool taken = encoder_taken(block, next->start);

		position += block->instructions;
		ends->failures[failed] = position;
		if (__builtin_expect(!(block->flags & unusual), 1)) {
			failed += !taken;
		} else if (!(block->flags & ENCODER_NO_WAYPOINT)) {
			ends->branches[branched] =
				(struct announced_branch){ position, (uint32_t)failed,
							   (uint32_t)next->start };
			branched += taken;
			failed += !taken;
		}
		block = next;
	}
	ends->failure_count = (uint32_t)failed;
	ends->branch_count = (uint32_t)branched;
	ends->last_position = position;
}

/* Writes the atoms from one position to another, with these failures between them, except the last
 * few E. Returns how many those are. */
static inline unsigned int put_runs(struct encoder *encoder, uint32_t from, uint32_t to,
				    const uint32_t *failure, const uint32_t *end)
{
	uint8_t *out = encoder->out;
	unsigned int run;

	for (; failure != end; failure++) {
		uint32_t position = *failure;

		run = shorten_run(&out, position - 1 - from);
		*out++ = (uint8_t)(ATOMS | ENDS_WITH_N | run << 2);
		from = position;
	}
	run = shorten_run(&out, to - from);
	encoder->out = out;
	return run;
}

static void etm3_sprint(struct encoder *encoder, const struct encoder_block *blocks,
			const uint32_t *numbers, size_t count)
{
	struct announced_branch done = { 0 };
	struct run_ends ends;

	find_run_ends(encoder, blocks, numbers, count, &ends);
	encoder->now += ends.last_position - encoder->run;
	for (size_t i = 0; i < ends.branch_count; done = ends.branches[i++]) {
		const struct announced_branch *branch = &ends.branches[i];
		unsigned int run = put_runs(encoder, done.position, branch->position,
					    ends.failures + done.failures_before,
					    ends.failures + branch->failures_before);

		put_byte(encoder, ATOMS | run << 2);
		put_address(encoder, branch->target);
	}
	encoder->run =
		put_runs(encoder, done.position, ends.last_position,
			 ends.failures + done.failures_before, ends.failures + ends.failure_count);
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

static unsigned int ptm_pack(uint64_t atoms, unsigned int count, uint8_t *header)
{
	unsigned int packed = MIN(count, PTM_MOST_ATOMS), fails = (unsigned int)~atoms;
	unsigned int reversed = (fails & 1) << 4 | (fails & 2) << 2 | (fails & 4) |
				(fails & 8) >> 2 | (fails & 16) >> 4;

	*header = (uint8_t)(ATOMS | (1U << PTM_MOST_ATOMS | reversed) >> (PTM_MOST_ATOMS - packed)
										 << 1);
	return packed;
}

static inline unsigned int ptm_pack_run(uint64_t atoms, unsigned int count, uint8_t *header)
{
	return ptm_pack(atoms >> (64 - PTM_MOST_ATOMS), count, header);
}

static inline void ptm_flush(struct encoder *encoder)
{
	waypoints_flush(encoder, ptm_pack_run);
}

static inline void ptm_atom(struct encoder *encoder, bool executed)
{
	if (encoder->settings->cycle_counts)
		put_ptm_cycles_in(encoder, ATOMS | !executed << 1, encoder_take_cycles(encoder));
	else
		waypoints_add(encoder, executed);
}

/* An address stands for the atom as well. */
static ALWAYS_INLINE void ptm_branch(struct encoder *encoder, const struct encoder_block *block,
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
	else if (!(block->flags & ENCODER_NO_WAYPOINT))
		ptm_atom(encoder, taken);
	waypoints_make_room(encoder, ptm_pack_run);
}

static void ptm_sprint(struct encoder *encoder, const struct encoder_block *blocks,
		       const uint32_t *numbers, size_t count)
{
	waypoints_sprint(encoder, blocks, numbers, count, ptm_pack_run, ptm_branch);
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

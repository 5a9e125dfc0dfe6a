#include "wire/cpum_sf.h"

#include <linux/perf_event.h>

#include "base/array.h"
#include "base/cursor.h"

/* Bits count from the least significant of an entry's first word. */
enum {
	FORMAT_SHIFT = 48,
	UNIQUE_SHIFT = 40,
	DAT_BIT = 37,
	WAIT_BIT = 36,
	PROBLEM_STATE_BIT = 35,
	ADDRESS_SPACE_SHIFT = 33,
	INVALID_BIT = 32,
	LEVEL_SHIFT = 30,
	ADDRESS_OFFSET = 8,
	GUEST_PARAMETER_OFFSET = 16,
	HOST_PARAMETER_OFFSET = 24,
	HOST_ASN = 0xffff,
	WORD_BYTES = 8,
};

/* The same for a trailer. An extended clock starts with one more byte, its epoch. */
enum {
	FULL_BIT = 63,
	ALERT_BIT = 62,
	EXTENDED_CLOCK_BIT = 61,
	BASIC_BYTES_SHIFT = 16,
	LOST_OFFSET = 8,
	TOD_OFFSET = 16,
	PROGRAM_USE_OFFSET = 48,
	HAS_BASE_BIT = 63,
	INTERVAL_TAG_SHIFT = 48,
	INTERVAL_TAG_BITS = 15,
	INTERVAL_TAG = 0x534e,
	TOD_BASE_OFFSET = 56,
};

/* So many units of the TOD clock take so many nanoseconds. */
enum {
	STEP_TOD = 512,
	STEP_NS = 125,
};

bool sf_takes_event(uint32_t type, uint64_t config)
{
	if (type == PERF_TYPE_HARDWARE)
		return config == PERF_COUNT_HW_CPU_CYCLES;
	return type == PERF_TYPE_RAW &&
	       (config == SF_CYCLES_BASIC || config == SF_CYCLES_BASIC_DIAG);
}

static uint64_t load(const uint8_t *at)
{
	return load_u64(at, SWAP_BIG_ENDIAN);
}

static void store(uint8_t *at, uint64_t word)
{
	word = load((const uint8_t *)&word);
	memcpy(at, &word, sizeof(word));
}

static uint64_t field(uint64_t word, unsigned int shift, unsigned int width)
{
	return word >> shift & ((1ULL << width) - 1);
}

static uint64_t placed(uint64_t value, unsigned int shift)
{
	return value << shift;
}

static uint16_t format_at(const uint8_t *at)
{
	return load_u16(at, SWAP_BIG_ENDIAN);
}

static struct sf_basic load_basic(const uint8_t *at)
{
	uint64_t word = load(at);

	return (struct sf_basic){
		.format = format_at(at),
		.asn = (uint16_t)word,
		.unique_instructions = (uint8_t)field(word, UNIQUE_SHIFT, 4),
		.address_space = (uint8_t)field(word, ADDRESS_SPACE_SHIFT, 2),
		.level = (uint8_t)field(word, LEVEL_SHIFT, 2),
		.dat = field(word, DAT_BIT, 1),
		.wait = field(word, WAIT_BIT, 1),
		.problem_state = field(word, PROBLEM_STATE_BIT, 1),
		.invalid = field(word, INVALID_BIT, 1),
		.address = load(at + ADDRESS_OFFSET),
		.guest_parameter = load(at + GUEST_PARAMETER_OFFSET),
		.host_parameter = load(at + HOST_PARAMETER_OFFSET),
	};
}

void sf_store_basic(uint8_t *at, const struct sf_basic *basic)
{
	store(at, placed(basic->format, FORMAT_SHIFT) |
			  placed(basic->unique_instructions, UNIQUE_SHIFT) |
			  placed(basic->dat, DAT_BIT) | placed(basic->wait, WAIT_BIT) |
			  placed(basic->problem_state, PROBLEM_STATE_BIT) |
			  placed(basic->address_space, ADDRESS_SPACE_SHIFT) |
			  placed(basic->invalid, INVALID_BIT) | placed(basic->level, LEVEL_SHIFT) |
			  basic->asn);
	store(at + ADDRESS_OFFSET, basic->address);
	store(at + GUEST_PARAMETER_OFFSET, basic->guest_parameter);
	store(at + HOST_PARAMETER_OFFSET, basic->host_parameter);
}

void sf_store_diagnostic(uint8_t *at, size_t size_bytes, struct sf_diagnostic diagnostic)
{
	memset(at, 0, size_bytes);
	store(at,
	      placed(diagnostic.format, FORMAT_SHIFT) | placed(diagnostic.invalid, INVALID_BIT));
}

struct sf_trailer sf_load_trailer(const uint8_t *block)
{
	const uint8_t *at = block + SF_ENTRIES_BYTES;
	uint64_t word = load(at), own = load(at + PROGRAM_USE_OFFSET);
	bool extended_clock = field(word, EXTENDED_CLOCK_BIT, 1);
	bool has_interval = field(own, INTERVAL_TAG_SHIFT, INTERVAL_TAG_BITS) == INTERVAL_TAG;

	return (struct sf_trailer){
		.full = field(word, FULL_BIT, 1),
		.alert = field(word, ALERT_BIT, 1),
		.extended_clock = extended_clock,
		.basic_bytes = (uint16_t)(word >> BASIC_BYTES_SHIFT),
		.diagnostic_bytes = (uint16_t)word,
		.lost = load(at + LOST_OFFSET),
		.tod = load(at + TOD_OFFSET + extended_clock),
		.has_base = field(own, HAS_BASE_BIT, 1),
		.tod_base = load(at + TOD_BASE_OFFSET),
		.interval_cycles = has_interval ? field(own, 0, INTERVAL_TAG_SHIFT) : 0,
	};
}

void sf_store_trailer(uint8_t *block, const struct sf_trailer *trailer)
{
	uint8_t *at = block + SF_ENTRIES_BYTES;
	uint64_t tag = trailer->interval_cycles ? INTERVAL_TAG : 0;

	memset(at, 0, SF_TRAILER_BYTES);
	store(at, placed(trailer->full, FULL_BIT) | placed(trailer->alert, ALERT_BIT) |
			  placed(trailer->extended_clock, EXTENDED_CLOCK_BIT) |
			  placed(trailer->basic_bytes, BASIC_BYTES_SHIFT) |
			  trailer->diagnostic_bytes);
	store(at + LOST_OFFSET, trailer->lost);
	store(at + TOD_OFFSET + trailer->extended_clock, trailer->tod);
	store(at + PROGRAM_USE_OFFSET, placed(trailer->has_base, HAS_BASE_BIT) |
					       placed(tag, INTERVAL_TAG_SHIFT) |
					       trailer->interval_cycles);
	store(at + TOD_BASE_OFFSET, trailer->tod_base);
}

uint64_t sf_tod_from_ns(uint64_t time_ns)
{
	return time_ns / STEP_NS * STEP_TOD +
	       (time_ns % STEP_NS * STEP_TOD + STEP_NS - 1) / STEP_NS;
}

uint64_t sf_tod_to_ns(uint64_t tod)
{
	return tod / STEP_TOD * STEP_NS + tod % STEP_TOD * STEP_NS / STEP_TOD;
}

uint64_t sf_trailer_time_ns(const struct sf_trailer *trailer)
{
	/* The clock wraps in 2042, so only the difference shows a time before the base. */
	uint64_t elapsed = trailer->tod - trailer->tod_base;

	return trailer->has_base && trailer->tod && elapsed <= INT64_MAX ? sf_tod_to_ns(elapsed)
									 : 0;
}

unsigned int sf_machine_type(const char *cpu_id)
{
	const char *comma = cpu_id ? strchr(cpu_id, ',') : NULL;
	unsigned long type = comma ? strtoul(comma + 1, NULL, 10) : 0;

	return type <= UINT16_MAX ? (unsigned int)type : 0;
}

uint16_t sf_old_diagnostic_bytes(unsigned int machine_type)
{
	/* Each generation has a large machine, and a small one of the next type. */
	static const struct {
		uint16_t type, diagnostic_bytes;
	} generations[] = { { 2097, 64 }, { 2817, 74 }, { 2827, 85 }, { 2964, 112 } };

	for (size_t i = 0; i < COUNT_OF(generations); i++) {
		if (machine_type - generations[i].type < 2)
			return generations[i].diagnostic_bytes;
	}
	return 0;
}

uint16_t sf_basic_mode(const struct sf_basic *basic)
{
	/* Old machines give no level. Their host has no guest parameter, and one ASN. */
	bool guest = basic->level == SF_LEVEL_GUEST ||
		     (basic->level != SF_LEVEL_PARTITION &&
		      (basic->guest_parameter || basic->asn != HOST_ASN));

	if (guest)
		return basic->problem_state ? PERF_RECORD_MISC_GUEST_USER
					    : PERF_RECORD_MISC_GUEST_KERNEL;
	return basic->problem_state ? PERF_RECORD_MISC_USER : PERF_RECORD_MISC_KERNEL;
}

static const struct {
	const char *cause, *remedy;
} damages[SF_DAMAGE_COUNT] = {
	[SF_DAMAGE_CUT] = { "a block of samples is cut short", "" },
	[SF_DAMAGE_SIZES] = { "a block's trailer gives impossible sizes for its entries", "" },
	[SF_DAMAGE_OLD_MACHINE] = { "neither a block's trailer nor the machine type gives the size "
				    "of its entries",
				    "a recording from an old machine needs its cpuid feature" },
	[SF_DAMAGE_ENTRIES] = { "entries of a block have an unknown format", "" },
	[SF_DAMAGE_AREA_FULL] = { "the AUX area was full",
				  "record with a larger area, as in -m ,16M, or a larger -c" },
};

const char *sf_damage_cause(enum sf_damage damage)
{
	return damages[damage].cause;
}

const char *sf_damage_remedy(enum sf_damage damage)
{
	return damages[damage].remedy;
}

void sf_block_open(struct sf_block *block, const uint8_t *bytes, size_t size_bytes,
		   unsigned int machine_type)
{
	struct sf_trailer *trailer = &block->trailer;
	uint32_t pair_bytes;

	*block = (struct sf_block){ .bytes = bytes,
				    .size_bytes = (uint32_t)MIN(size_bytes, SF_BLOCK_BYTES) };
	if (size_bytes < SF_BLOCK_BYTES)
		return;
	*trailer = sf_load_trailer(bytes);
	if (!trailer->basic_bytes && !trailer->diagnostic_bytes) {
		trailer->diagnostic_bytes = sf_old_diagnostic_bytes(machine_type);
		trailer->basic_bytes = trailer->diagnostic_bytes ? SF_BASIC_BYTES : 0;
	}
	pair_bytes = (uint32_t)trailer->basic_bytes + trailer->diagnostic_bytes;
	if (trailer->basic_bytes == SF_BASIC_BYTES && pair_bytes <= SF_ENTRIES_BYTES &&
	    (!trailer->diagnostic_bytes || trailer->diagnostic_bytes >= WORD_BYTES))
		block->pair_bytes = pair_bytes;
}

static bool has_room(const struct sf_block *block, uint32_t offset)
{
	return offset + block->pair_bytes <= SF_ENTRIES_BYTES;
}

/* A basic entry alone is too easily found in bytes that are read with the wrong sizes. */
static bool has_pair(const struct sf_block *block, uint32_t offset)
{
	const uint8_t *at = block->bytes + offset;

	return format_at(at) == SF_FORMAT_BASIC &&
	       (block->pair_bytes == SF_BASIC_BYTES ||
		format_at(at + SF_BASIC_BYTES) >= SF_FORMAT_DIAGNOSTIC);
}

static enum sf_damage damage_of_block(const struct sf_block *block)
{
	if (block->size_bytes < SF_BLOCK_BYTES)
		return SF_DAMAGE_CUT;
	return block->trailer.basic_bytes || block->trailer.diagnostic_bytes
		       ? SF_DAMAGE_SIZES
		       : SF_DAMAGE_OLD_MACHINE;
}

static void take_pair_or_gap(struct sf_block *block, struct sf_entry *entry)
{
	uint32_t end = block->at;

	while (has_room(block, end) && !has_pair(block, end))
		end += block->pair_bytes;
	if (end > block->at) {
		entry->kind = SF_ENTRY_GAP;
		entry->damage = SF_DAMAGE_ENTRIES;
		entry->size_bytes = end - block->at;
		return;
	}
	entry->kind = SF_ENTRY_BASIC;
	entry->basic = load_basic(block->bytes + block->at);
	entry->size_bytes = SF_BASIC_BYTES;
	block->in_pair = block->pair_bytes > SF_BASIC_BYTES;
}

bool sf_block_next(struct sf_block *block, struct sf_entry *entry)
{
	const uint8_t *at;

	if (block->at == block->size_bytes)
		return false;
	at = block->bytes + block->at;
	entry->offset = block->at;
	if (!block->pair_bytes) {
		entry->kind = SF_ENTRY_GAP;
		entry->damage = damage_of_block(block);
		entry->size_bytes = block->size_bytes;
	} else if (block->in_pair) {
		entry->kind = SF_ENTRY_DIAGNOSTIC;
		entry->diagnostic =
			(struct sf_diagnostic){ format_at(at), field(load(at), INVALID_BIT, 1) };
		entry->size_bytes = block->trailer.diagnostic_bytes;
		block->in_pair = false;
	} else if (has_room(block, block->at) && (block->trailer.full || format_at(at))) {
		take_pair_or_gap(block, entry);
	} else {
		entry->kind = SF_ENTRY_TRAILER;
		entry->offset = SF_ENTRIES_BYTES;
		entry->size_bytes = SF_TRAILER_BYTES;
	}
	block->at = entry->offset + entry->size_bytes;
	return true;
}

uint32_t sf_block_count(struct sf_block block, struct sf_counts *counts)
{
	uint32_t spanned_bytes = 0;
	struct sf_entry entry;

	counts->blocks++;
	counts->size_bytes += block.size_bytes;
	while (sf_block_next(&block, &entry)) {
		if (entry.kind == SF_ENTRY_GAP) {
			counts->gaps[entry.damage]++;
		} else if (entry.kind == SF_ENTRY_TRAILER) {
			/* No machine loses more while one block waits, and sums must not wrap. */
			counts->lost_samples += MIN(block.trailer.lost, UINT32_MAX);
		} else if (entry.kind == SF_ENTRY_BASIC && entry.basic.invalid) {
			counts->invalid_entries++;
		} else if (entry.kind == SF_ENTRY_BASIC) {
			counts->wait_entries += entry.basic.wait;
			counts->samples += !entry.basic.wait;
			spanned_bytes = entry.offset + block.pair_bytes;
		}
	}
	return block.pair_bytes ? spanned_bytes / block.pair_bytes : 0;
}

uint64_t sf_gap_count(const struct sf_counts *counts)
{
	uint64_t gaps = 0;

	for (int damage = 0; damage < SF_DAMAGE_COUNT; damage++)
		gaps += counts->gaps[damage];
	return gaps;
}

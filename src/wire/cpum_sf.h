/* The sample-data blocks of the s390 sampling facility, cpum_sf. They are big-endian, whatever the
 * file that holds them. Listing, counting, decoding and the driver all use this one parser. */
#ifndef WIRE_CPUM_SF_H
#define WIRE_CPUM_SF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
	SF_CYCLES_BASIC = 0xb0000,
	SF_CYCLES_BASIC_DIAG = 0xbd000,
	SF_AUXTRACE_TYPE = 5,

	SF_BLOCK_BYTES = 4096,
	SF_TRAILER_BYTES = 64,
	SF_ENTRIES_BYTES = SF_BLOCK_BYTES - SF_TRAILER_BYTES,
	SF_BASIC_BYTES = 32,
	SF_FORMAT_BASIC = 0x0001,
	SF_FORMAT_DIAGNOSTIC = 0x8001, /* and above */
	SF_LEVEL_PARTITION = 1,
	SF_LEVEL_GUEST = 2,
};

/* Whether an event of this PERF_TYPE_* and config is the facility's when it is sampled. */
bool sf_takes_event(uint32_t type, uint64_t config);

struct sf_basic {
	uint16_t format;
	uint16_t asn; /* of the primary address space */
	uint8_t unique_instructions, address_space, level;
	bool dat, wait, problem_state, invalid;
	uint64_t address;
	uint64_t guest_parameter;
	uint64_t host_parameter; /* Linux keeps the thread's ID in the low half */
};

/* The rest of such an entry depends on the model, and is not public. */
struct sf_diagnostic {
	uint16_t format;
	bool invalid;
};

struct sf_trailer {
	bool full, alert, extended_clock;
	uint16_t basic_bytes, diagnostic_bytes; /* both zero on old machines */
	uint64_t lost;				/* entries that found this block still full */
	uint64_t tod;				/* when it became full */
	/* The hardware leaves these to the driver. Only sonde's gives the interval. */
	bool has_base;
	uint64_t tod_base;
	uint64_t interval_cycles;
};

void sf_store_basic(uint8_t *at, const struct sf_basic *basic);
void sf_store_diagnostic(uint8_t *at, size_t size_bytes, struct sf_diagnostic diagnostic);
struct sf_trailer sf_load_trailer(const uint8_t *block);
void sf_store_trailer(uint8_t *block, const struct sf_trailer *trailer);

/* The TOD clock has 4096 units to the microsecond. The way there and back is exact. */
uint64_t sf_tod_from_ns(uint64_t time_ns);
uint64_t sf_tod_to_ns(uint64_t tod);
/* When the block became full, on the kernel's default clock, or zero if it does not say. */
uint64_t sf_trailer_time_ns(const struct sf_trailer *trailer);

/* From a CPU ID such as "IBM,2964,400,N96", which may be NULL. Zero if it has none. */
unsigned int sf_machine_type(const char *cpu_id);
/* For machines that leave the sizes out of the trailer; zero for all others. */
uint16_t sf_old_diagnostic_bytes(unsigned int machine_type);

/* PERF_RECORD_MISC_USER, KERNEL, GUEST_USER or GUEST_KERNEL. */
uint16_t sf_basic_mode(const struct sf_basic *basic);

static inline bool sf_basic_is_sample(const struct sf_basic *basic)
{
	return !basic->invalid && !basic->wait;
}

enum sf_damage {
	SF_DAMAGE_CUT,
	SF_DAMAGE_SIZES,
	SF_DAMAGE_OLD_MACHINE,
	SF_DAMAGE_ENTRIES,
	SF_DAMAGE_AREA_FULL, /* told by an AUX record, never by a block */
	SF_DAMAGE_COUNT
};

const char *sf_damage_cause(enum sf_damage damage);
/* May be empty. */
const char *sf_damage_remedy(enum sf_damage damage);

enum sf_entry_kind {
	SF_ENTRY_BASIC,
	SF_ENTRY_DIAGNOSTIC,
	SF_ENTRY_TRAILER, /* its contents are the block's `trailer` */
	SF_ENTRY_GAP,
};

struct sf_entry {
	enum sf_entry_kind kind;
	uint32_t offset, size_bytes; /* in the block */
	union {
		struct sf_basic basic;
		struct sf_diagnostic diagnostic;
		enum sf_damage damage;
	};
};

/* A position in one block. A copy goes on from the same place. */
struct sf_block {
	const uint8_t *bytes;
	uint32_t size_bytes, at;
	struct sf_trailer trailer; /* with the sizes filled in; all zero if the block is cut */
	uint32_t pair_bytes;	   /* a basic entry and its diagnostic one; zero if not known */
	bool in_pair;
};

/* Takes one block from the start of the bytes, or all of them if they are fewer. */
void sf_block_open(struct sf_block *block, const uint8_t *bytes, size_t size_bytes,
		   unsigned int machine_type);
/* Returns false after the last entry. Damage is an entry too, and the next good pair follows it. */
bool sf_block_next(struct sf_block *block, struct sf_entry *entry);

struct sf_counts {
	uint64_t size_bytes, blocks;
	uint64_t samples, wait_entries, invalid_entries, lost_samples;
	uint64_t gaps[SF_DAMAGE_COUNT];
};

/* Adds up a block that was just opened. Returns the number of pairs up to the last one that is not
 * invalid, which is how many intervals the block spans. */
uint32_t sf_block_count(struct sf_block block, struct sf_counts *counts);
uint64_t sf_gap_count(const struct sf_counts *counts);

#endif

/* The instructions of the CPU-measurement sampling facility, as its driver needs them.
 *
 * The facility stores an entry every so many cycles, in blocks (wire/cpum_sf.h) that a chain of
 * tables lists. A table entry is a big-endian address: of a block, or with SF_TABLE_LINK of the
 * next table. Blocks and tables are aligned to 4096 bytes. Addresses are those of this process. */
#ifndef DRIVERS_CPUM_SF_FACILITY_H
#define DRIVERS_CPUM_SF_FACILITY_H

#include "base/cursor.h"
#include "wire/cpum_sf.h"

enum {
	SF_TABLE_ENTRY_BYTES = 8,
	SF_TABLE_LINK = 1,
};

/* The control block. A function must be enabled to be active, and samples only while active. */
struct sf_controls {
	bool basic_enabled, basic_active;
	bool diagnostic_enabled, diagnostic_active;
	uint64_t interval_cycles;
	uint8_t *table_entry; /* TEAR: the one that lists the current block */
	uint8_t *data_entry;  /* DEAR: where in that block the next entry goes */
};

struct sf_information {
	bool basic_authorized, diagnostic_authorized;
	uint16_t diagnostic_bytes;
	uint32_t cycles_per_us;
	uint64_t min_interval_cycles, max_interval_cycles;
	struct sf_controls controls; /* as they stand; all zero while disabled */
};

/* Causes of a measurement alert. */
enum sf_alert {
	SF_ALERT_REQUESTED = 1 << 0,	 /* a block became full whose trailer asks for an alert */
	SF_ALERT_LOSS = 1 << 1,		 /* an entry found its block still full */
	SF_ALERT_INVALID_ENTRY = 1 << 2, /* of a table; the facility has disabled itself */
};

struct sf_facility;

struct sf_facility_ops {
	/* QUERY SAMPLING INFORMATION */
	void (*query)(struct sf_facility *facility, int cpu, struct sf_information *information);
	/* LOAD SAMPLING CONTROLS. Returns 0, or changes nothing and returns -EPERM for a function
	 * that is not authorized or -EINVAL. */
	int (*load)(struct sf_facility *facility, int cpu, const struct sf_controls *controls);
};

/* An implementation puts this at the start of its own state. */
struct sf_facility {
	const struct sf_facility_ops *ops;
	uint64_t tod_base; /* the TOD clock when the core's clock was zero */
};

static inline uint64_t sf_table_load(const uint8_t *table_entry)
{
	return load_u64(table_entry, SWAP_BIG_ENDIAN);
}

static inline void sf_table_store(uint8_t *table_entry, const void *target, bool link)
{
	uint64_t entry = (uintptr_t)target | (link ? SF_TABLE_LINK : 0);

	entry = load_u64(&entry, SWAP_BIG_ENDIAN);
	memcpy(table_entry, &entry, sizeof(entry));
}

#endif

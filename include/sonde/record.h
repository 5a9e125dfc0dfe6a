/* Records and samples, as they come out of a ring or a recording.
 * The PERF_* constants are those of <linux/perf_event.h>.
 */
#ifndef SONDE_RECORD_H
#define SONDE_RECORD_H

#include <stddef.h>
#include <stdint.h>

#include <sonde/error.h>

SONDE_BEGIN_DECLS

/* One whole record. Its bytes are borrowed from whatever handed it out. */
struct sonde_record {
	uint32_t type; /* PERF_RECORD_* */
	uint16_t misc; /* PERF_RECORD_MISC_* */
	uint32_t size_bytes;
	const uint8_t *bytes; /* starts at the record's header; in the writer's byte order */
};

/* One taken branch. The flags have the layout of a little-endian perf_branch_entry. */
struct sonde_branch {
	uint64_t from;
	uint64_t to;
	uint64_t flags;
};

/* One counter's value, read at the time of a sample. */
struct sonde_sample_value {
	uint64_t value;
	uint64_t id;
	uint64_t lost;
};

struct sonde_registers {
	uint64_t abi;		/* PERF_SAMPLE_REGS_ABI_*; with NONE there are no values */
	uint64_t mask;		/* which of the architecture's perf registers are present */
	const uint64_t *values; /* one for each bit of the mask, lowest first */
};

/* A parsed sample, owned by the library, which may add members at the end. Numbers and arrays are
 * in the host's byte order. A member whose bit is not in `fields` is zero, except that pid, tid
 * and cpu are then UINT32_MAX, and period is the event's fixed period, or 1.
 */
struct sonde_sample {
	uint64_t fields; /* PERF_SAMPLE_* */
	uint64_t id;
	uint64_t ip;
	uint64_t time_ns;
	uint64_t period;
	uint32_t pid;
	uint32_t tid;
	uint32_t cpu;
	uint16_t misc; /* the record's; PERF_RECORD_MISC_CPUMODE_MASK selects user or kernel */

	uint32_t callchain_count;
	uint32_t branch_count;
	uint32_t value_count;
	uint32_t raw_size_bytes;
	const uint64_t *callchain; /* innermost first, with PERF_CONTEXT_* markers */
	const struct sonde_branch *branches;
	const struct sonde_sample_value *values;
	const uint8_t *raw; /* in the writer's byte order */

	struct sonde_registers user_registers;
	struct sonde_registers interrupt_registers;
	const uint8_t *stack;	   /* the user stack from its pointer up, in the writer's order */
	uint64_t stack_size_bytes; /* how much of it is valid */
	uint64_t stack_room_bytes; /* how much the record had room for */
	const uint8_t *aux;
	uint64_t aux_size_bytes;

	uint64_t stream_id;
	uint64_t addr;
	uint64_t time_enabled_ns;
	uint64_t time_running_ns;
	uint64_t branch_hw_index;
	uint64_t weight; /* with PERF_SAMPLE_WEIGHT_STRUCT, the first of three */
	uint16_t weight2;
	uint16_t weight3;
	uint64_t data_source;
	uint64_t transaction;
	uint64_t physical_addr;
	uint64_t cgroup;
	uint64_t data_page_size_bytes;
	uint64_t code_page_size_bytes;
};

/* Returns a record type's name without its prefix, such as "THROTTLE", or NULL if it is unknown. */
SONDE_API const char *sonde_record_type_name(uint32_t type);

SONDE_END_DECLS

#endif

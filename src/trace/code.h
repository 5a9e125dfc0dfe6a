/* The traced program's code, and the blocks that the decoder cuts it into. */
#ifndef TRACE_CODE_H
#define TRACE_CODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum trace_isa {
	TRACE_A64,
	TRACE_A32,
	TRACE_T32,
	TRACE_JAZELLE
};

enum trace_security {
	TRACE_SECURE,
	TRACE_NON_SECURE,
	TRACE_ROOT,
	TRACE_REALM
};

#define TRACE_LEVEL_UNKNOWN 0xff

struct trace_context {
	uint32_t context_id;
	uint32_t vmid;
	uint8_t exception_level; /* 0 to 3; ETMv3 and PTM know only 2, else TRACE_LEVEL_UNKNOWN */
	uint8_t security;	 /* enum trace_security */
	bool aarch64;
	bool has_context_id;
	bool has_vmid;
};

struct trace_code {
	const uint8_t *bytes; /* the code at the address; borrowed until the next read */
	size_t size_bytes;    /* how much follows, best up to the end of the mapping */
	const void *cookie;   /* copied into blocks that start here; never looked at */
};

/* Finds the code at `address` in address space `space` (see trace_flow_set_space()), or returns
 * false. It is called once per new block, and for each visit to an address without code. */
typedef bool trace_read_fn(void *reader, uint32_t space, uint64_t address, struct trace_code *code);

/* Properties of a block's last instruction. None is set for a block that is cut short, for
 * example by an exception. */
enum trace_ending {
	TRACE_END_DIRECT = 1 << 0,   /* a branch to `target` */
	TRACE_END_INDIRECT = 1 << 1, /* a branch to where the trace says */
	TRACE_END_CALL = 1 << 2,
	TRACE_END_RETURN = 1 << 3,
	TRACE_END_EXCEPTION_RETURN = 1 << 4,
	TRACE_END_CONDITIONAL = 1 << 5, /* by its encoding or by an IT in the same block */
	TRACE_END_WAYPOINT = 1 << 6,	/* has an atom but does not branch: ISB, WFI, TSTART */
	TRACE_END_RUNAWAY = 1 << 7,	/* no waypoint in sight; such a block is never a step */
};

/* Instructions that run one after the other. Blocks may overlap. */
struct trace_block {
	uint64_t start;
	uint64_t target;
	const void *cookie;
	uint32_t space;
	uint32_t size_bytes;
	uint32_t instructions; /* at least 1 */
	uint8_t last_bytes;    /* the size of the last instruction */
	uint8_t ending;	       /* enum trace_ending */
	uint8_t isa;	       /* enum trace_isa */
	uint8_t target_isa;
};

/* The size of the instruction whose first two bytes are at `bytes`. */
static inline unsigned int trace_instruction_bytes(enum trace_isa isa, const uint8_t *bytes)
{
	const uint8_t first_wide_prefix = 0xe8;

	return isa != TRACE_T32 || bytes[1] >= first_wide_prefix ? 4 : 2;
}

#endif

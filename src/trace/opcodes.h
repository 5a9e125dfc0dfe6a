/* Which instructions end a block, and where they go. */
#ifndef TRACE_OPCODES_H
#define TRACE_OPCODES_H

#include "trace/code.h"

/* Instructions that have an atom only in some trace units. */
enum trace_optional_waypoints {
	TRACE_WAITS = 1 << 0,
	TRACE_BARRIERS = 1 << 1,
	TRACE_TRANSACTIONS = 1 << 2,
};

struct trace_opcode_class {
	uint64_t target; /* of a direct branch */
	uint8_t target_isa;
	uint8_t ending; /* enum trace_ending; 0 for an ordinary instruction */
};

/* A T32 opcode has its first halfword in the high half; the low half of a short one is ignored. */
struct trace_opcode_class trace_classify(enum trace_isa isa, uint32_t opcode, uint64_t address,
					 unsigned int optional_waypoints);

/* False for most ordinary A64 instructions, and for nothing else. */
static inline bool trace_a64_may_end_block(uint32_t opcode)
{
	const uint32_t group_mask = 0x1c000000, branches_and_system = 0x14000000;

	return (opcode & group_mask) == branches_and_system;
}

/* How many of the following instructions a T32 opcode makes conditional: 0 unless it is IT. */
unsigned int trace_it_length(uint32_t opcode);

#endif

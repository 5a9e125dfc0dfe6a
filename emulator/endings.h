/* What a guest's instructions do to the flow of control. */
#ifndef EMULATOR_ENDINGS_H
#define EMULATOR_ENDINGS_H

#include "emulator/machine.h"

#define BLOCK_BRANCHES (TRACE_END_DIRECT | TRACE_END_INDIRECT)

static inline uint64_t block_end(const struct machine_block *block)
{
	return block->address + block->size_bytes;
}

/* Sets the block's ending and target from its code and ISA. */
void block_find_ending(struct machine_block *block);

/* Returns the ISA of a block whose instructions could be Arm or 32-bit Thumb ones. The text is
 * QEMU's disassembly of the last of them, and may be empty. */
enum trace_isa block_arm_or_thumb(const struct machine_block *block, const char *text);

#endif

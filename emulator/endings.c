#include "emulator/endings.h"

#include <inttypes.h>
#include <stdio.h>

#include "trace/bits.h"
#include "trace/opcodes.h"

/* Linux provides small functions in the top page of a 32-bit Arm process. */
#define ARM_KERNEL_HELPERS 0xffff0000U
#define A64_BR_X30 0xd61f03c0U
#define A32_ALWAYS 0xe

enum {
	S390X_ALWAYS = 15,
	S390X_RETURN_REGISTER = 14,
	S390X_STACK_REGISTER = 15,
	S390X_WHOLE_BYTE = -1,
};

enum s390x_form {
	S390X_JUMP,
	S390X_MASKED, /* the mask of conditions is in the second byte */
	S390X_CALL,
};

enum s390x_target {
	S390X_REGISTER, /* register 0 means no branch */
	S390X_STORAGE,
	S390X_RELATIVE_16,
	S390X_RELATIVE_32,
};

static const struct s390x_branch {
	uint8_t first;
	int16_t rest; /* of the opcode */
	uint8_t form;
	uint8_t target;
} s390x_branches[] = {
	{ 0x05, S390X_WHOLE_BYTE, S390X_CALL, S390X_REGISTER },	   /* BALR */
	{ 0x06, S390X_WHOLE_BYTE, S390X_JUMP, S390X_REGISTER },	   /* BCTR */
	{ 0x07, S390X_WHOLE_BYTE, S390X_MASKED, S390X_REGISTER },  /* BCR */
	{ 0x0d, S390X_WHOLE_BYTE, S390X_CALL, S390X_REGISTER },	   /* BASR */
	{ 0x45, S390X_WHOLE_BYTE, S390X_CALL, S390X_STORAGE },	   /* BAL */
	{ 0x46, S390X_WHOLE_BYTE, S390X_JUMP, S390X_STORAGE },	   /* BCT */
	{ 0x47, S390X_WHOLE_BYTE, S390X_MASKED, S390X_STORAGE },   /* BC */
	{ 0x4d, S390X_WHOLE_BYTE, S390X_CALL, S390X_STORAGE },	   /* BAS */
	{ 0x84, S390X_WHOLE_BYTE, S390X_JUMP, S390X_RELATIVE_16 }, /* BRXH */
	{ 0x85, S390X_WHOLE_BYTE, S390X_JUMP, S390X_RELATIVE_16 }, /* BRXLE */
	{ 0x86, S390X_WHOLE_BYTE, S390X_JUMP, S390X_STORAGE },	   /* BXH */
	{ 0x87, S390X_WHOLE_BYTE, S390X_JUMP, S390X_STORAGE },	   /* BXLE */
	{ 0xa7, 0x4, S390X_MASKED, S390X_RELATIVE_16 },		   /* BRC */
	{ 0xa7, 0x5, S390X_CALL, S390X_RELATIVE_16 },		   /* BRAS */
	{ 0xa7, 0x6, S390X_JUMP, S390X_RELATIVE_16 },		   /* BRCT */
	{ 0xa7, 0x7, S390X_JUMP, S390X_RELATIVE_16 },		   /* BRCTG */
	{ 0xb9, 0x46, S390X_JUMP, S390X_REGISTER },		   /* BCTGR */
	{ 0xc0, 0x4, S390X_MASKED, S390X_RELATIVE_32 },		   /* BRCL */
	{ 0xc0, 0x5, S390X_CALL, S390X_RELATIVE_32 },		   /* BRASL */
	{ 0xcc, 0x6, S390X_JUMP, S390X_RELATIVE_32 },		   /* BRCTH */
	{ 0xe3, 0x46, S390X_JUMP, S390X_STORAGE },		   /* BCTG */
	{ 0xe3, 0x47, S390X_MASKED, S390X_STORAGE },		   /* BIC */
	{ 0xeb, 0x44, S390X_JUMP, S390X_STORAGE },		   /* BXHG */
	{ 0xeb, 0x45, S390X_JUMP, S390X_STORAGE },		   /* BXLEG */
	{ 0xec, 0x44, S390X_JUMP, S390X_RELATIVE_16 },		   /* BRXHG */
	{ 0xec, 0x45, S390X_JUMP, S390X_RELATIVE_16 },		   /* BRXLG */
	{ 0xec, 0x64, S390X_JUMP, S390X_RELATIVE_16 },		   /* CGRJ */
	{ 0xec, 0x65, S390X_JUMP, S390X_RELATIVE_16 },		   /* CLGRJ */
	{ 0xec, 0x76, S390X_JUMP, S390X_RELATIVE_16 },		   /* CRJ */
	{ 0xec, 0x77, S390X_JUMP, S390X_RELATIVE_16 },		   /* CLRJ */
	{ 0xec, 0x7c, S390X_JUMP, S390X_RELATIVE_16 },		   /* CGIJ */
	{ 0xec, 0x7d, S390X_JUMP, S390X_RELATIVE_16 },		   /* CLGIJ */
	{ 0xec, 0x7e, S390X_JUMP, S390X_RELATIVE_16 },		   /* CIJ */
	{ 0xec, 0x7f, S390X_JUMP, S390X_RELATIVE_16 },		   /* CLIJ */
	{ 0xec, 0xe4, S390X_JUMP, S390X_STORAGE },		   /* CGRB */
	{ 0xec, 0xe5, S390X_JUMP, S390X_STORAGE },		   /* CLGRB */
	{ 0xec, 0xf6, S390X_JUMP, S390X_STORAGE },		   /* CRB */
	{ 0xec, 0xf7, S390X_JUMP, S390X_STORAGE },		   /* CLRB */
	{ 0xec, 0xfc, S390X_JUMP, S390X_STORAGE },		   /* CGIB */
	{ 0xec, 0xfd, S390X_JUMP, S390X_STORAGE },		   /* CLGIB */
	{ 0xec, 0xfe, S390X_JUMP, S390X_STORAGE },		   /* CIB */
	{ 0xec, 0xff, S390X_JUMP, S390X_STORAGE },		   /* CLIB */
};

static int s390x_rest_of_opcode(const uint8_t *code)
{
	const uint8_t two_byte_opcodes = 0xb9, first_split_opcodes = 0xe3;

	if (code[0] >= first_split_opcodes)
		return code[5];
	return code[0] == two_byte_opcodes ? code[1] : code[1] & 0xf;
}

static const struct s390x_branch *s390x_find_branch(const uint8_t *code)
{
	for (size_t i = 0; i < COUNT_OF(s390x_branches); i++) {
		const struct s390x_branch *branch = &s390x_branches[i];

		if (branch->first == code[0] && (branch->rest == S390X_WHOLE_BYTE ||
						 branch->rest == s390x_rest_of_opcode(code)))
			return branch;
	}
	return NULL;
}

static struct trace_opcode_class s390x_classify(const uint8_t *bytes, size_t size_bytes,
						uint64_t address)
{
	struct trace_opcode_class found = { .target_isa = MACHINE_ISA_S390X };
	unsigned int mask = bytes[1] >> 4, source = bytes[size_bytes - 1] & 0xf;
	const struct s390x_branch *branch;
	uint8_t code[6] = { 0 };
	uint32_t offset;

	memcpy(code, bytes, MIN(size_bytes, sizeof(code)));
	branch = s390x_find_branch(code);
	if (!branch || (branch->form == S390X_MASKED && !mask) ||
	    (branch->target == S390X_REGISTER && !source))
		return found;
	offset = (uint32_t)code[2] << 24 | (uint32_t)code[3] << 16 | (uint32_t)code[4] << 8 |
		 code[5];
	if (branch->target == S390X_RELATIVE_16)
		found.target = address + 2 * extend_sign(offset >> 16, 16);
	else if (branch->target == S390X_RELATIVE_32)
		found.target = address + 2 * extend_sign(offset, 32);
	found.ending = branch->target >= S390X_RELATIVE_16 ? TRACE_END_DIRECT : TRACE_END_INDIRECT;
	if (branch->form == S390X_CALL)
		found.ending |= TRACE_END_CALL;
	else if (branch->form == S390X_JUMP || mask != S390X_ALWAYS)
		found.ending |= TRACE_END_CONDITIONAL;
	if (branch->form == S390X_MASKED && branch->target == S390X_REGISTER &&
	    source == S390X_RETURN_REGISTER)
		found.ending |= TRACE_END_RETURN;
	return found;
}

/* Whether LGR %r15 comes just before the last instruction, as where longjmp() leaves. */
static bool s390x_switches_stack(const struct machine_block *block)
{
	static const uint8_t load_register[] = { 0xb9, 0x04, 0x00 };
	const uint8_t *code =
		block->code + block->size_bytes - block->sizes[block->instructions - 1];

	return block->instructions > 1 && block->sizes[block->instructions - 2] == 4 &&
	       !memcmp(code - 4, load_register, sizeof(load_register)) &&
	       code[-1] >> 4 == S390X_STACK_REGISTER;
}

static uint32_t half_at(const uint8_t *code)
{
	return code[0] | (uint32_t)code[1] << 8;
}

static struct trace_opcode_class classify_last(const struct machine_block *block, unsigned int isa)
{
	size_t size_bytes = block->sizes[block->instructions - 1];
	const uint8_t *code = block->code + block->size_bytes - size_bytes;
	uint64_t address = block_end(block) - size_bytes;
	uint32_t first = half_at(code), second = size_bytes > 2 ? half_at(code + 2) : 0;
	uint32_t opcode = isa == TRACE_T32 ? first << 16 | second : second << 16 | first;
	struct trace_opcode_class found;

	if (isa == MACHINE_ISA_S390X) {
		found = s390x_classify(code, size_bytes, address);
		if (found.ending == TRACE_END_INDIRECT && s390x_switches_stack(block))
			found.ending |= TRACE_END_RETURN;
		return found;
	}
	found = trace_classify(isa, opcode, address, 0);
	/* The first is how longjmp() leaves. */
	if ((isa == TRACE_A64 && opcode == A64_BR_X30) ||
	    (isa == TRACE_A32 && address >= ARM_KERNEL_HELPERS && !opcode))
		found.ending = TRACE_END_INDIRECT | TRACE_END_RETURN;
	return found;
}

void block_find_ending(struct machine_block *block)
{
	struct trace_opcode_class found = classify_last(block, block->isa);

	block->ending = found.ending;
	block->target = found.target;
	block->target_isa = found.target_isa;
}

/* Whether reading the last instruction in this ISA gives the branch that QEMU saw. */
static bool text_agrees(const struct machine_block *block, enum trace_isa isa, const char *text)
{
	struct trace_opcode_class found = classify_last(block, isa);
	char target[sizeof("0x") + 2 * sizeof(found.target)];

	if (!text[0])
		return found.ending & BLOCK_BRANCHES;
	snprintf(target, sizeof(target), "0x%" PRIx64, found.target);
	if (found.ending & TRACE_END_DIRECT)
		return strstr(text, target);
	return found.ending & TRACE_END_INDIRECT &&
	       (strstr(text, "pc") || text[0] == 'b' || !strncmp(text, "tb", 2));
}

enum trace_isa block_arm_or_thumb(const struct machine_block *block, const char *text)
{
	bool arm = text_agrees(block, TRACE_A32, text), thumb = text_agrees(block, TRACE_T32, text);

	if (arm != thumb)
		return arm ? TRACE_A32 : TRACE_T32;
	/* No branch ends it, so a reading that finds one is wrong. */
	if (!arm && classify_last(block, TRACE_T32).ending & BLOCK_BRANCHES)
		return TRACE_A32;
	if (!arm && classify_last(block, TRACE_A32).ending & BLOCK_BRANCHES)
		return TRACE_T32;
	/* Most Arm instructions are unconditional, and few Thumb ones look so.
	 */
	for (size_t at = 0; at < block->size_bytes; at += 4) {
		if (block->code[at + 3] >> 4 != A32_ALWAYS)
			return TRACE_T32;
	}
	return strstr(text, ".w") ? TRACE_T32 : TRACE_A32;
}

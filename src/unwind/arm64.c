#include "unwind/abi.h"

enum {
	FP = 29,
	LR,
	SP,
	PC
};

#define WORD_BYTES 8
#define INSTRUCTION_BYTES 4
#define ADDRESS_BITS 48
/* From the stack pointer at the trampoline, past the siginfo, to x0 in the ucontext. */
#define SIGFRAME_X0_OFFSET 312
#define PROLOGUE_INSTRUCTIONS_MAX 32

#define MOV_X8_RT_SIGRETURN 0xd2801168U
#define SVC_0 0xd4000001U
#define IS_BL(word) (((word)&0xfc000000U) == 0x94000000U)
#define IS_BLR(word) (((word)&0xfefff000U) == 0xd63f0000U) /* with or without authentication */
#define IS_BRANCH_OR_SYSTEM(word) (((word)&0x1c000000U) == 0x14000000U)
#define IS_ADD_FP_SP(word) (((word)&0xff8003ffU) == 0x910003fdU)

/* Returns zero, which is no instruction, where there is no code. */
static uint32_t instruction_at(const struct site *site, int index)
{
	uint8_t code[INSTRUCTION_BYTES];

	if (!site_read(site, index * INSTRUCTION_BYTES, code, sizeof(code)))
		return 0;
	return load_u32(code, SWAP_LITTLE_ENDIAN);
}

static bool is_sigreturn(const struct site *site, int index)
{
	return instruction_at(site, index) == MOV_X8_RT_SIGRETURN &&
	       instruction_at(site, index + 1) == SVC_0;
}

static bool recognize(const struct site *site, struct rule *rule)
{
	if (!is_sigreturn(site, 0) &&
	    !(site->exact && (is_sigreturn(site, -1) || is_sigreturn(site, -2))))
		return false;
	rule->kind = RULE_STEP;
	rule->signal = true;
	rule->cfa = location_register(SP, SIGFRAME_X0_OFFSET);
	for (int number = 0; number <= SP; number++)
		rule_save(rule, number, location_at_cfa(number * WORD_BYTES));
	rule->return_address = location_at_cfa(PC * WORD_BYTES);
	return true;
}

static bool follows_call(const struct site *site)
{
	uint32_t word = instruction_at(site, -1);

	return IS_BL(word) || IS_BLR(word);
}

static bool before_record(const struct site *site)
{
	for (int index = 0; index < PROLOGUE_INSTRUCTIONS_MAX; index++) {
		uint32_t word = instruction_at(site, index);

		if (IS_ADD_FP_SP(word))
			return true;
		if (IS_BRANCH_OR_SYSTEM(word))
			break;
	}
	return false;
}

const struct abi abi_arm64 = {
	.arch = ARCH_ARM64,
	.compat = &abi_arm,
	.word_bytes = WORD_BYTES,
	.register_count = PC,
	.perf_registers = { 0,	1,  2,	3,  4,	5,  6,	7,  8,	9,  10, 11, 12, 13, 14, 15,
			    16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, FP, LR, SP },
	.perf_pc = PC,
	.pc = PC,
	.sp = SP,
	.fp = FP,
	.link = LR,
	.floating_record = true,
	.signs_addresses = true,
	.address_mask = (UINT64_C(1) << ADDRESS_BITS) - 1,
	.at_entry = LINK_REGISTER_RULE(SP, LR, 0),
	.by_frame_pointer = FRAME_RECORD_RULE(FP, WORD_BYTES),
	.recognize = recognize,
	.follows_call = follows_call,
	.before_record = before_record,
};

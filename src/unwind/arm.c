/* 32-bit Arm. Compilers and instruction sets disagree on frame records, so none is followed. */
#include "unwind/abi.h"
#include "unwind/exidx.h"

#define WORD_BYTES 4
#define THUMB_BIT 1U
/* From the stack pointer at a trampoline to r0 in the ucontext, which may follow a siginfo. */
#define UCONTEXT_R0_OFFSET 32
#define SIGINFO_BYTES 128

/* `mov r7, #NUMBER` as a little-endian word: in Arm code, in Thumb-2, and in Thumb with the svc. */
static const uint32_t sigreturn_words[] = { 0xe3a07077, 0x0777f04f, 0xdf002777 };
static const uint32_t rt_sigreturn_words[] = { 0xe3a070ad, 0x07adf04f, 0xdf0027ad };

#define IS_ARM_BL(word) (((word)&0x0f000000U) == 0x0b000000U || ((word)&0xfe000000U) == 0xfa000000U)
#define IS_ARM_BLX_REGISTER(word) (((word)&0x0ffffff0U) == 0x012fff30U)
#define IS_THUMB_BL(word) (((word)&0xc000f800U) == 0xc000f000U)
#define ENDS_IN_THUMB_BLX_REGISTER(word) (((word)&0xff870000U) == 0x47800000U)

static uint32_t word_at(const struct site *site, int distance)
{
	uint8_t code[WORD_BYTES];

	return site_read(site, distance, code, sizeof(code)) ? load_u32(code, SWAP_LITTLE_ENDIAN)
							     : 0;
}

static bool recognize(const struct site *site, struct rule *rule)
{
	uint32_t word = word_at(site, 0);

	for (size_t i = 0; i < COUNT_OF(sigreturn_words); i++) {
		if (word != sigreturn_words[i] && word != rt_sigreturn_words[i])
			continue;
		rule->kind = RULE_STEP;
		rule->signal = true;
		rule->cfa = location_register(ARM_SP, UCONTEXT_R0_OFFSET);
		if (word == rt_sigreturn_words[i])
			rule->cfa.offset += SIGINFO_BYTES;
		for (int number = 0; number < ARM_PC; number++)
			rule_save(rule, number, location_at_cfa(number * WORD_BYTES));
		rule->return_address = location_at_cfa(ARM_PC * WORD_BYTES);
		return true;
	}
	return false;
}

static bool follows_call(const struct site *site)
{
	uint32_t word = word_at(site, -WORD_BYTES);

	return IS_THUMB_BL(word) || ENDS_IN_THUMB_BLX_REGISTER(word) ||
	       (site->offset % WORD_BYTES == 0 && (IS_ARM_BL(word) || IS_ARM_BLX_REGISTER(word)));
}

const struct abi abi_arm = {
	.arch = ARCH_ARM,
	.word_bytes = WORD_BYTES,
	.register_count = ARM_PC,
	.perf_registers = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, ARM_SP, ARM_LR },
	.perf_pc = ARM_PC,
	.pc = ARM_PC,
	.sp = ARM_SP,
	.fp = NO_REGISTER,
	.link = ARM_LR,
	.address_mask = UINT32_MAX & ~THUMB_BIT,
	.at_entry = LINK_REGISTER_RULE(ARM_SP, ARM_LR, 0),
	.recognize = recognize,
	.derive = exidx_rule,
	.follows_call = follows_call,
};

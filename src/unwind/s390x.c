#include "unwind/abi.h"

enum {
	R14 = 14,
	R15,
	GENERAL_COUNT,
	/* A function that calls nothing saves general registers in f0 to f7, and not on the stack.
	 */
	REGISTER_COUNT = GENERAL_COUNT + 8
};

#define WORD_BYTES 8
#define PERF_S390_F(number) (16 + (number))
#define PERF_S390_PC 33
#define DWARF_PSW_ADDRESS 65
/* The area at the bottom of every frame, where the callee saves registers. */
#define SAVE_AREA_BYTES 160
/* From the stack pointer at a trampoline to the saved r0, which follows the PSW address. */
#define SIGFRAME_R0_OFFSET 192
#define RT_SIGFRAME_R0_OFFSET 352

static const uint8_t svc_sigreturn[] = { 0x0a, 119 };
static const uint8_t svc_rt_sigreturn[] = { 0x0a, 173 };
/* The first two bytes of the calls that leave their return address in r14. */
static const uint8_t brasl_r14[] = { 0xc0, 0xe5 };
static const uint8_t bras_r14[] = { 0xa7, 0xe5 };
#define IS_BASR_R14(code) ((code)[0] == 0x0d && (code)[1] >> 4 == R14)
#define BRASL_BYTES 6
#define BRAS_BYTES 4
#define BASR_BYTES 2

static bool recognize(const struct site *site, struct rule *rule)
{
	if (site_matches(site, 0, svc_sigreturn, sizeof(svc_sigreturn)))
		rule->cfa = location_register(R15, SIGFRAME_R0_OFFSET);
	else if (site_matches(site, 0, svc_rt_sigreturn, sizeof(svc_rt_sigreturn)))
		rule->cfa = location_register(R15, RT_SIGFRAME_R0_OFFSET);
	else
		return false;
	rule->kind = RULE_STEP;
	rule->signal = true;
	for (int number = 0; number < GENERAL_COUNT; number++)
		rule_save(rule, number, location_at_cfa(number * WORD_BYTES));
	rule->return_address = location_at_cfa(-WORD_BYTES);
	return true;
}

static bool follows_call(const struct site *site)
{
	uint8_t code[BASR_BYTES];

	return site_matches(site, -BRASL_BYTES, brasl_r14, sizeof(brasl_r14)) ||
	       site_matches(site, -BRAS_BYTES, bras_r14, sizeof(bras_r14)) ||
	       (site_read(site, -BASR_BYTES, code, sizeof(code)) && IS_BASR_R14(code));
}

const struct abi abi_s390x = {
	.arch = ARCH_S390X,
	.word_bytes = WORD_BYTES,
	.register_count = REGISTER_COUNT,
	.perf_registers = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, R14, R15,
			    PERF_S390_F(0), PERF_S390_F(2), PERF_S390_F(4), PERF_S390_F(6),
			    PERF_S390_F(1), PERF_S390_F(3), PERF_S390_F(5), PERF_S390_F(7) },
	.perf_pc = PERF_S390_PC,
	.pc = DWARF_PSW_ADDRESS,
	.sp = R15,
	.fp = NO_REGISTER,
	.link = R14,
	.cfa_bias_bytes = SAVE_AREA_BYTES,
	.address_mask = UINT64_MAX,
	.at_entry = LINK_REGISTER_RULE(R15, R14, SAVE_AREA_BYTES),
	/* The back chain leads to the caller's save area. It is optional, and so may be stale. */
	.by_frame_pointer = {
		.kind = RULE_STEP,
		.assumed = true,
		.guessed = true,
		.save_count = 1,
		.cfa = { .kind = LOCATION_AT_REGISTER, .base = R15 },
		.return_address = { .kind = LOCATION_AT_CFA, .offset = R14 * WORD_BYTES },
		.saves = { { .kind = LOCATION_AT_CFA, .target = R15, .offset = R15 * WORD_BYTES } },
	},
	.recognize = recognize,
	.follows_call = follows_call,
};

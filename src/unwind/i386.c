#include "unwind/abi.h"
#include "unwind/x86.h"

enum {
	EAX,
	ECX,
	EDX,
	EBX,
	ESP,
	EBP,
	ESI,
	EDI,
	EIP
};

#define WORD_BYTES 4
/* From the stack pointer at a trampoline to its struct sigcontext, and within that. */
#define SIGCONTEXT_OFFSET 4
#define RT_SIGCONTEXT_OFFSET 160
#define SIGCONTEXT_EDI 16
#define SIGCONTEXT_EIP 56

static const uint8_t sigreturn_code[] = {
	0x58,			      /* pop %eax */
	0xb8, 0x77, 0x00, 0x00, 0x00, /* mov $__NR_sigreturn, %eax */
	0xcd, 0x80,		      /* int $0x80 */
};
static const uint8_t rt_sigreturn_code[] = {
	0xb8, 0xad, 0x00, 0x00, 0x00, /* mov $__NR_rt_sigreturn, %eax */
	0xcd, 0x80,		      /* int $0x80 */
};

static bool recognize(const struct site *site, struct rule *rule)
{
	if (site_matches(site, 0, sigreturn_code, sizeof(sigreturn_code)))
		rule->cfa = location_register(ESP, SIGCONTEXT_OFFSET);
	else if (site_matches(site, 0, rt_sigreturn_code, sizeof(rt_sigreturn_code)))
		rule->cfa = location_register(ESP, RT_SIGCONTEXT_OFFSET);
	else
		return false;
	rule->kind = RULE_STEP;
	rule->signal = true;
	for (int number = EAX; number <= EDI; number++)
		rule_save(rule, number,
			  location_at_cfa(SIGCONTEXT_EDI + (EDI - number) * WORD_BYTES));
	rule->return_address = location_at_cfa(SIGCONTEXT_EIP);
	return true;
}

/* A task in a system call stands in __kernel_vsyscall, which has pushed three registers. */
static void vsyscall_rule(struct rule *rule)
{
	*rule = abi_i386.at_entry;
	rule->cfa.offset += 3 * WORD_BYTES;
	rule_save(rule, EBP, location_at_cfa(-rule->cfa.offset));
}

static bool derive(const struct site *site, struct rule *rule)
{
	static const uint8_t by_encoding[] = { EAX, ECX, EDX, EBX, ESP, EBP, ESI, EDI };

	/* The 32-bit vdso is missing if its task was gone before it could be copied. */
	if (image_info(site->image)->kind == IMAGE_VDSO) {
		if (site->exact)
			vsyscall_rule(rule);
		return site->exact;
	}
	return x86_scan(&abi_i386, by_encoding, site, rule);
}

const struct abi abi_i386 = {
	.arch = ARCH_I386,
	.word_bytes = WORD_BYTES,
	.register_count = EIP,
	.perf_registers = { PERF_X86_AX, PERF_X86_CX, PERF_X86_DX, PERF_X86_BX, PERF_X86_SP,
			    PERF_X86_BP, PERF_X86_SI, PERF_X86_DI },
	.perf_pc = PERF_X86_IP,
	.pc = EIP,
	.sp = ESP,
	.fp = EBP,
	.link = NO_REGISTER,
	.address_mask = UINT32_MAX,
	.at_entry = X86_ENTRY_RULE(ESP, WORD_BYTES),
	.by_frame_pointer = FRAME_RECORD_RULE(EBP, WORD_BYTES),
	.recognize = recognize,
	.derive = derive,
	.follows_call = x86_follows_call,
	.place_frame_pointer = x86_place_frame_pointer,
};

#include "unwind/abi.h"
#include "unwind/x86.h"

enum {
	RAX,
	RDX,
	RCX,
	RBX,
	RSI,
	RDI,
	RBP,
	RSP,
	R8,
	R9,
	R10,
	R11,
	R12,
	R13,
	R14,
	R15,
	RIP
};

#define WORD_BYTES 8
#define UCONTEXT_REGISTERS_OFFSET 40

static const uint8_t sigreturn_code[] = {
	0x48, 0xc7, 0xc0, 0x0f, 0x00, 0x00, 0x00, /* mov $__NR_rt_sigreturn, %rax */
	0x0f, 0x05,				  /* syscall */
};
static const uint8_t endbr64_code[] = { 0xf3, 0x0f, 0x1e, 0xfa };
/* What a function that was started by makecontext() returns to. */
static const uint8_t start_context_code[] = {
	0x48, 0x89, 0xdc,	/* mov %rbx, %rsp */
	0x48, 0x8b, 0x3c, 0x24, /* mov (%rsp), %rdi */
};
static const uint8_t clone_code[] = {
	0x0f, 0x05,	  /* syscall */
	0x48, 0x85, 0xc0, /* test %rax, %rax */
	0x7c,		  /* jl, and then jz to the new thread's code */
};
#define CLONE_EDGE_BYTES 9
#define SYSCALL_BYTES 2

static void signal_rule(struct rule *rule)
{
	static const uint8_t order[] = { R8,  R9,  R10, R11, R12, R13, R14, R15,
					 RDI, RSI, RBP, RBX, RDX, RAX, RCX, RSP };

	rule->kind = RULE_STEP;
	rule->signal = true;
	rule->cfa = location_register(RSP, UCONTEXT_REGISTERS_OFFSET);
	for (size_t i = 0; i < COUNT_OF(order); i++)
		rule_save(rule, order[i], location_at_cfa(i * WORD_BYTES));
	rule->return_address = location_at_cfa(COUNT_OF(order) * WORD_BYTES);
}

static bool starts_with(const uint8_t *code, const uint8_t *pattern, size_t size_bytes)
{
	return !memcmp(code, pattern, size_bytes);
}

/* Every new address comes by here, so the code is read only once. */
static bool recognize(const struct site *site, struct rule *rule)
{
	enum {
		BEFORE_BYTES = sizeof(sigreturn_code) - SYSCALL_BYTES
	};
	uint8_t window[BEFORE_BYTES + SITE_PATTERN_MAX_BYTES] = { 0 };
	const uint8_t *code = window + BEFORE_BYTES;
	size_t before_bytes = MIN(site->offset, BEFORE_BYTES);

	image_read(site->image, site->offset - before_bytes, window + BEFORE_BYTES - before_bytes,
		   before_bytes + SITE_PATTERN_MAX_BYTES);
	/* An interrupted trampoline may stand at its start, at its system call, or after that. */
	if (starts_with(code, sigreturn_code, sizeof(sigreturn_code)) ||
	    (site->exact &&
	     (starts_with(window, sigreturn_code, sizeof(sigreturn_code)) ||
	      starts_with(window + SYSCALL_BYTES, sigreturn_code, sizeof(sigreturn_code))))) {
		signal_rule(rule);
		return true;
	}
	if (starts_with(code, endbr64_code, sizeof(endbr64_code)))
		code += sizeof(endbr64_code);
	if (!starts_with(code, start_context_code, sizeof(start_context_code)))
		return false;
	rule->kind = RULE_ROOT;
	return true;
}

/* glibc leaves these instructions without rules, because two threads run them. */
static bool at_clone_edge(const struct site *site)
{
	for (int back = SYSCALL_BYTES; site->exact && back <= CLONE_EDGE_BYTES; back++)
		if (site_matches(site, -back, clone_code, sizeof(clone_code)))
			return true;
	return false;
}

static bool derive(const struct site *site, struct rule *rule)
{
	static const uint8_t by_encoding[] = { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI,
					       R8,  R9,	 R10, R11, R12, R13, R14, R15 };

	if (!x86_scan(&abi_x86_64, by_encoding, site, rule))
		return false;
	rule->after_clone = at_clone_edge(site);
	return true;
}

static bool ends_thread(const uint8_t *code, size_t size_bytes)
{
	static const uint8_t exit_loop[] = {
		0x0f, 0x05, /* syscall */
		0xeb, 0xf8, /* jmp back to the two instructions that set it up */
	};

	return memmem(code, size_bytes, exit_loop, sizeof(exit_loop));
}

const struct abi abi_x86_64 = {
	.arch = ARCH_X86_64,
	.compat = &abi_i386,
	.word_bytes = WORD_BYTES,
	.register_count = RIP,
	.perf_registers = { PERF_X86_AX, PERF_X86_DX, PERF_X86_CX, PERF_X86_BX, PERF_X86_SI,
			    PERF_X86_DI, PERF_X86_BP, PERF_X86_SP, PERF_X86_R8, PERF_X86_R9,
			    PERF_X86_R10, PERF_X86_R11, PERF_X86_R12, PERF_X86_R13, PERF_X86_R14,
			    PERF_X86_R15 },
	.perf_pc = PERF_X86_IP,
	.pc = RIP,
	.sp = RSP,
	.fp = RBP,
	.link = NO_REGISTER,
	.address_mask = UINT64_MAX,
	.at_entry = X86_ENTRY_RULE(RSP, WORD_BYTES),
	.by_frame_pointer = FRAME_RECORD_RULE(RBP, WORD_BYTES),
	.recognize = recognize,
	.marks_trampolines = true,
	.derive = derive,
	.follows_call = x86_follows_call,
	.place_frame_pointer = x86_place_frame_pointer,
	.ends_thread = ends_thread,
};

/* What x86-64 and i386 share: perf's register numbers, and reading their code. */
#ifndef UNWIND_X86_H
#define UNWIND_X86_H

#include "unwind/abi.h"

enum {
	PERF_X86_AX,
	PERF_X86_BX,
	PERF_X86_CX,
	PERF_X86_DX,
	PERF_X86_SI,
	PERF_X86_DI,
	PERF_X86_BP,
	PERF_X86_SP,
	PERF_X86_IP,
	PERF_X86_R8 = 16,
	PERF_X86_R9,
	PERF_X86_R10,
	PERF_X86_R11,
	PERF_X86_R12,
	PERF_X86_R13,
	PERF_X86_R14,
	PERF_X86_R15,
};

#define X86_ENTRY_RULE(sp, word_bytes)                                                      \
	{                                                                                   \
		.kind = RULE_STEP, .guessed = true,                                         \
		.cfa = { .kind = LOCATION_REGISTER, .base = (sp), .offset = (word_bytes) }, \
		.return_address = { .kind = LOCATION_AT_CFA, .offset = -(word_bytes) },     \
	}

#define X86_INSTRUCTION_MAX_BYTES 15
/* As instructions encode them. */
#define X86_SP 4
#define X86_BP 5

/* What an instruction does to the flow of control and to the stack. */
enum x86_effect {
	X86_OTHER,
	X86_UNKNOWN, /* not decoded, stops the program, or sets the stack pointer some other way */
	X86_PUSH,
	X86_POP,
	X86_ADD_SP,
	X86_SP_TO_BP,
	X86_BP_TO_SP, /* plus the operand */
	X86_LEAVE,
	X86_CALL,
	X86_RETURN,
	X86_JUMP,
	X86_BRANCH,
	X86_JUMP_SLOT, /* through a fixed place in memory, as in a PLT */
};

struct x86_instruction {
	enum x86_effect effect;
	unsigned int size_bytes;
	int64_t operand; /* the distance of a jump, an amount, or the register popped, else -1 */
};

struct x86_instruction x86_decode(const uint8_t *code, size_t size_bytes, bool long_mode);
bool x86_follows_call(const struct site *site);
bool x86_place_frame_pointer(const struct abi *abi, const struct site *site, uint64_t *distance);

/* Finds a rule by following the code to a return. `by_encoding` gives DWARF register numbers. */
bool x86_scan(const struct abi *abi, const uint8_t *by_encoding, const struct site *site,
	      struct rule *rule);

#endif

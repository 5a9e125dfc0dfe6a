/* Instructions as text, by Capstone, which is loaded only when a disassembler is made. */
#ifndef SYMBOLS_DISASSEMBLY_H
#define SYMBOLS_DISASSEMBLY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arch.h"
#include "base/error.h"

#define INSTRUCTION_MAX_BYTES 15

struct disassembler;

struct disassembly {
	uint8_t size_bytes;
	bool known; /* otherwise the text is a directive with the bytes, such as ".inst 0x…" */
	bool has_target; /* it is a direct jump or call */
	uint64_t target;
	char text[200]; /* the mnemonic, and after a space the operands; AT&T syntax on x86 */
};

/* Returns 0, -ENOMEM, -ENOENT if Capstone is not installed, or -ENOTSUP for an unknown
 * architecture. `thumb` selects T32 on ARCH_ARM. One thread may use a disassembler at a time. */
int disassembler_new(enum arch arch, bool thumb, struct disassembler **disassembler,
		     struct sonde_error *error);
/* Accepts NULL. */
void disassembler_free(struct disassembler *disassembler);

/* Does nothing on other architectures than x86. */
void disassembler_use_intel_syntax(struct disassembler *disassembler);

/* Describes the instruction at the start of `code`. Takes at least one byte if there is any. */
void disassemble(struct disassembler *disassembler, const uint8_t *code, size_t size_bytes,
		 uint64_t address, struct disassembly *instruction);

#endif

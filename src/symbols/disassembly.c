#include "symbols/disassembly.h"

#include <capstone/capstone.h>
#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/array.h"
#include "base/cursor.h"

#define TEXT_OF(value) #value
#define LIBRARY_NAME(major) "libcapstone.so." TEXT_OF(major)

/* Linking Capstone would make every command relocate its megabytes of tables at start. */
struct disassembler {
	enum arch arch;
	bool thumb;
	void *library;
	csh handle;
	cs_insn *instruction;
	__typeof__(cs_open) *open;
	__typeof__(cs_close) *close;
	__typeof__(cs_option) *option;
	__typeof__(cs_malloc) *allocate;
	__typeof__(cs_free) *release;
	__typeof__(cs_disasm_iter) *next;
};

static bool load_library(struct disassembler *made)
{
	made->library = dlopen(LIBRARY_NAME(CS_API_MAJOR), RTLD_NOW | RTLD_LOCAL);
	if (!made->library)
		return false;
	made->open = dlsym(made->library, "cs_open");
	made->close = dlsym(made->library, "cs_close");
	made->option = dlsym(made->library, "cs_option");
	made->allocate = dlsym(made->library, "cs_malloc");
	made->release = dlsym(made->library, "cs_free");
	made->next = dlsym(made->library, "cs_disasm_iter");
	return made->open && made->close && made->option && made->allocate && made->release &&
	       made->next;
}

static int start(struct disassembler *made, struct sonde_error *error)
{
	static const struct {
		cs_arch arch;
		cs_mode mode;
	} targets[] = {
		[ARCH_X86_64] = { CS_ARCH_X86, CS_MODE_64 },
		[ARCH_I386] = { CS_ARCH_X86, CS_MODE_32 },
		[ARCH_ARM64] = { CS_ARCH_ARM64, CS_MODE_ARM },
		[ARCH_ARM] = { CS_ARCH_ARM, CS_MODE_ARM },
		[ARCH_S390X] = { CS_ARCH_SYSZ, CS_MODE_BIG_ENDIAN },
	};
	cs_arch arch = targets[made->arch].arch;

	if (!load_library(made)) {
		int result = fail(error, ENOENT, "cannot disassemble without %s",
				  LIBRARY_NAME(CS_API_MAJOR));

		error_remedy(error, "install Capstone (libcapstone%d in Debian)", CS_API_MAJOR);
		return result;
	}
	if (made->arch == ARCH_UNKNOWN ||
	    made->open(arch, made->thumb ? CS_MODE_THUMB : targets[made->arch].mode, &made->handle))
		return fail(error, ENOTSUP, "cannot disassemble code for architecture %s",
			    arch_name(made->arch));
	made->option(made->handle, CS_OPT_DETAIL, CS_OPT_ON);
	if (arch == CS_ARCH_X86)
		made->option(made->handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
	made->instruction = made->allocate(made->handle);
	return made->instruction ? 0 : fail_memory(error);
}

int disassembler_new(enum arch arch, bool thumb, struct disassembler **disassembler,
		     struct sonde_error *error)
{
	struct disassembler *made = calloc(1, sizeof(*made));
	int result;

	if (!made)
		return fail_memory(error);
	made->arch = arch;
	made->thumb = thumb && arch == ARCH_ARM;
	result = start(made, error);
	if (result)
		disassembler_free(made);
	else
		*disassembler = made;
	return result;
}

void disassembler_free(struct disassembler *disassembler)
{
	if (!disassembler)
		return;
	if (disassembler->instruction)
		disassembler->release(disassembler->instruction, 1);
	if (disassembler->handle)
		disassembler->close(&disassembler->handle);
	if (disassembler->library)
		dlclose(disassembler->library);
	free(disassembler);
}

void disassembler_use_intel_syntax(struct disassembler *disassembler)
{
	if (disassembler->arch == ARCH_X86_64 || disassembler->arch == ARCH_I386)
		disassembler->option(disassembler->handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_INTEL);
}

/* The length that the encoding gives an instruction which Capstone does not know. */
static size_t unknown_length(const struct disassembler *disassembler, const uint8_t *code,
			     size_t size_bytes)
{
	static const uint8_t s390_lengths[] = { 2, 4, 4, 6 };
	const uint8_t first_wide_thumb = 0xe8;

	if (disassembler->arch == ARCH_S390X)
		return s390_lengths[code[0] >> 6];
	if (disassembler->thumb)
		return size_bytes > 1 && code[1] >= first_wide_thumb ? 4 : 2;
	return disassembler->arch == ARCH_ARM64 || disassembler->arch == ARCH_ARM ? 4 : 1;
}

static void describe_unknown(const struct disassembler *disassembler, const uint8_t *code,
			     size_t size_bytes, struct disassembly *instruction)
{
	size_t length = MIN(unknown_length(disassembler, code, size_bytes), size_bytes), used = 0;
	char *text = instruction->text;

	instruction->size_bytes = (uint8_t)length;
	if (length == 4 && disassembler->arch != ARCH_S390X && !disassembler->thumb) {
		snprintf(text, sizeof(instruction->text), ".inst 0x%08" PRIx32,
			 load_u32(code, SWAP_LITTLE_ENDIAN));
		return;
	}
	for (size_t i = 0; i < length; i++)
		used += (size_t)snprintf(text + used, sizeof(instruction->text) - used, "%s0x%02x",
					 i ? ", " : ".byte ", code[i]);
}

static bool is_branch(const struct disassembler *disassembler, const cs_insn *found)
{
	const char *name = found->mnemonic;

	for (uint8_t i = 0; i < found->detail->groups_count; i++) {
		uint8_t group = found->detail->groups[i];

		if (group == CS_GRP_JUMP || group == CS_GRP_CALL || group == CS_GRP_BRANCH_RELATIVE)
			return true;
	}
	/* Capstone 4 leaves most s390 branches out of those groups. The relative ones are j…, br…
	 * and the compare-and-jumps, c…j…. */
	return disassembler->arch == ARCH_S390X &&
	       (*name == 'j' || !strncmp(name, "br", 2) || (*name == 'c' && strchr(name, 'j')));
}

/* In every syntax, a direct branch has its target as the last operand, which is a bare number. */
static bool parse_target(const char *operands, uint64_t *target)
{
	const char *last = strrchr(operands, ' ');
	char *end;

	last = last ? last + 1 : operands;
	last += *last == '#';
	*target = strtoull(last, &end, 0);
	return end != last && !*end;
}

void disassemble(struct disassembler *disassembler, const uint8_t *code, size_t size_bytes,
		 uint64_t address, struct disassembly *instruction)
{
	cs_insn *found = disassembler->instruction;
	const uint8_t *rest = code;
	size_t left_bytes = size_bytes;

	*instruction = (struct disassembly){ 0 };
	if (!size_bytes)
		return;
	if (!disassembler->next(disassembler->handle, &rest, &left_bytes, &address, found)) {
		describe_unknown(disassembler, code, size_bytes, instruction);
		return;
	}
	instruction->known = true;
	instruction->size_bytes = (uint8_t)found->size;
	instruction->has_target =
		is_branch(disassembler, found) && parse_target(found->op_str, &instruction->target);
	snprintf(instruction->text, sizeof(instruction->text), "%s%s%s", found->mnemonic,
		 *found->op_str ? " " : "", found->op_str);
}

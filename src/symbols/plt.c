/* Each PLT entry jumps through a slot of the GOT, and the slot's relocation names the function.
 * Decoding the jump is right for every layout, where counting entries is right only for some. */
#include <stdio.h>

#include "symbols/elf_symbols.h"

enum {
	PLT_NAME_MAX_BYTES = 4096,
	PLT_ENTRY_MAX_BYTES = 32
};

struct plt {
	struct symtab *table;
	const struct binary *binary;
	struct table targets;	/* names by the address of their slot */
	struct table functions; /* numbers of the table's entries, from 1, by address */
	uint64_t got_address;
};

/* What a decoder is given: PLT_ENTRY_MAX_BYTES of code, padded with zeros. */
struct stub {
	const uint8_t *code;
	uint64_t address;
	uint64_t slot;
	size_t size_bytes; /* preset to the step between the places that are tried */
};

static bool decode_x86(const struct plt *plt, struct stub *stub)
{
	static const uint8_t endbr[] = { 0xf3, 0x0f, 0x1e };
	enum {
		BND = 0xf2,
		JMP = 0xff,
		ABSOLUTE_OR_RIP = 0x25,
		FROM_EBX = 0xa3,
		JMP_BYTES = 6
	};
	size_t at = memcmp(stub->code, endbr, sizeof(endbr)) ? 0 : sizeof(endbr) + 1;
	uint64_t operand;

	if (at)
		stub->size_bytes = 16;
	at += stub->code[at] == BND;
	if (stub->code[at] != JMP)
		return false;
	operand = (uint64_t)(int32_t)load_u32(stub->code + at + 2, SWAP_LITTLE_ENDIAN);
	if (stub->code[at + 1] == FROM_EBX)
		stub->slot = (uint32_t)(plt->got_address + operand);
	else if (plt->binary->header.e_machine == EM_386)
		stub->slot = (uint32_t)operand;
	else
		stub->slot = stub->address + at + JMP_BYTES + operand;
	return stub->code[at + 1] == FROM_EBX || stub->code[at + 1] == ABSOLUTE_OR_RIP;
}

static uint32_t arm_word(const struct stub *stub, size_t index)
{
	return load_u32(stub->code + 4 * index, SWAP_LITTLE_ENDIAN);
}

/* [bti c;] adrp x16, PAGE; ldr x17, [x16, OFFSET]; add; [autia1716;] br x17 */
static bool decode_arm64(struct stub *stub)
{
	const uint32_t bti_c = 0xd503245f, adrp_x16 = 0x90000010, adrp_mask = 0x9f00001f;
	const uint32_t ldr_x17 = 0xf9400211, ldr_mask = 0xffc003ff, br_x17 = 0xd61f0220;
	size_t at = arm_word(stub, 0) == bti_c;
	uint32_t adrp = arm_word(stub, at), ldr = arm_word(stub, at + 1);
	uint64_t pages = (adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3), sign = 1 << 20;

	if ((adrp & adrp_mask) != adrp_x16 || (ldr & ldr_mask) != ldr_x17)
		return false;
	stub->slot = (((stub->address + 4 * at) >> 12) + (pages ^ sign) - sign) << 12;
	stub->slot += (ldr >> 10 & 0xfff) * 8;
	stub->size_bytes = 4 * (at + (arm_word(stub, at + 3) == br_x17 ? 4 : 5));
	return true;
}

/* [bx pc; nop;] add ip, pc, #A; add ip, ip, #B...; ldr pc, [ip, #C]! */
static bool decode_arm(struct stub *stub)
{
	const uint32_t add_ip_pc = 0xe28fc, add_ip_ip = 0xe28cc, ldr_pc = 0xe5bcf, bx_pc = 0x4778;
	size_t first = (arm_word(stub, 0) & 0xffff) == bx_pc, at = first;
	uint32_t slot = (uint32_t)stub->address + 4 * first + 8;

	for (; at < 4 && arm_word(stub, at) >> 12 == (at == first ? add_ip_pc : add_ip_ip); at++) {
		uint32_t value = arm_word(stub, at) & 0xff;
		uint32_t rotation = (arm_word(stub, at) >> 8 & 0xf) * 2;

		slot += value >> rotation | value << (-rotation & 31);
	}
	if (at == first || arm_word(stub, at) >> 12 != ldr_pc)
		return false;
	stub->slot = slot + (arm_word(stub, at) & 0xfff);
	stub->size_bytes = 4 * (at + 1);
	return true;
}

/* larl %r1, SLOT */
static bool decode_s390x(struct stub *stub)
{
	const uint16_t larl_r1 = 0xc010;
	int64_t halfwords = (int32_t)load_u32(stub->code + 2, SWAP_BIG_ENDIAN);

	stub->slot = stub->address + (uint64_t)(2 * halfwords);
	stub->size_bytes = 32;
	return load_u16(stub->code, SWAP_BIG_ENDIAN) == larl_r1;
}

static bool decode(const struct plt *plt, bool lazy, struct stub *stub)
{
	stub->size_bytes = 4;
	switch (arch_from_elf(plt->binary->header.e_machine)) {
	case ARCH_X86_64:
	case ARCH_I386:
		stub->size_bytes = lazy ? 16 : 8;
		return decode_x86(plt, stub);
	case ARCH_ARM64:
		return decode_arm64(stub);
	case ARCH_ARM:
		return decode_arm(stub);
	case ARCH_S390X:
		return decode_s390x(stub);
	default:
		return false;
	}
}

/* An IRELATIVE relocation has no symbol, but the address of the function's resolver. */
static const char *function_at(struct plt *plt, uint64_t address)
{
	const struct symtab *table = plt->table;
	uint64_t number;

	for (size_t i = plt->functions.count ? 0 : table->spans.all.count; i--;) {
		const struct span *span = &table->spans.all.items[i];

		/* Backwards, so that an exported name comes before the resolver's own. */
		if (!table_get(&plt->functions, span->start, 0) &&
		    !table_put(&plt->functions, span->start, 0, span->item + 1))
			return NULL;
	}
	number = table_get(&plt->functions, address, 0);
	return number ? table->entries.items[number - 1].name : NULL;
}

static bool read_relocation(Elf_Data *data, int index, GElf_Rela *relocation)
{
	GElf_Rel plain;

	if (data->d_type == ELF_T_RELA)
		return gelf_getrela(data, index, relocation);
	if (!gelf_getrel(data, index, &plain))
		return false;
	*relocation = (GElf_Rela){ .r_offset = plain.r_offset, .r_info = plain.r_info };
	return true;
}

static void add_targets(struct plt *plt, const char *section_name, bool with_resolvers)
{
	Elf *elf = plt->binary->elf;
	GElf_Shdr header, symbols_header;
	Elf_Data *data = elf_getdata(binary_section(plt->binary, section_name, &header), NULL);
	Elf_Scn *symbols_section = data ? elf_getscn(elf, header.sh_link) : NULL;
	Elf_Data *symbols = elf_getdata(symbols_section, NULL);
	GElf_Rela relocation;

	if (!data || !gelf_getshdr(symbols_section, &symbols_header))
		return;
	for (int i = 0; read_relocation(data, i, &relocation); i++) {
		int index = (int)GELF_R_SYM(relocation.r_info);
		const char *name = NULL;
		GElf_Sym symbol;

		if (index > 0 && gelf_getsym(symbols, index, &symbol))
			name = elf_strptr(elf, symbols_header.sh_link, symbol.st_name);
		else if (with_resolvers && relocation.r_addend)
			name = function_at(plt, (uint64_t)relocation.r_addend);
		if (name && *name &&
		    !table_put_pointer(&plt->targets, relocation.r_offset, 0, name))
			return;
	}
}

static void add_entries(struct plt *plt, const char *section_name)
{
	struct cursor code = binary_contents(plt->binary, section_name);
	bool lazy = strcmp(section_name, ".plt.got") != 0;
	GElf_Shdr header;

	if (!binary_section(plt->binary, section_name, &header))
		return;
	for (uint64_t address = header.sh_addr; cursor_left(&code);) {
		uint8_t padded[PLT_ENTRY_MAX_BYTES] = { 0 };
		struct stub stub = { .code = padded, .address = address };
		char name[PLT_NAME_MAX_BYTES];
		struct symtab_entry entry = { .name = name, .binding = BINDING_GLOBAL };
		const char *target = NULL;

		memcpy(padded, code.at, MIN(sizeof(padded), cursor_left(&code)));
		if (decode(plt, lazy && header.sh_entsize != 8, &stub))
			target = table_get_pointer(&plt->targets, stub.slot, 0);
		if (target && snprintf(name, sizeof(name), "%s@plt", target) < (int)sizeof(name) &&
		    !symtab_add_copy(plt->table, address, stub.size_bytes, entry, strlen(name)))
			return;
		address += stub.size_bytes;
		cursor_take(&code, stub.size_bytes);
	}
}

void plt_symbols_add(struct symtab *table, const struct binary *binary)
{
	static const char *const sections[] = { ".plt", ".plt.sec", ".plt.got", ".iplt" };
	struct plt plt = { .table = table, .binary = binary };
	GElf_Shdr got;

	if (binary_section(binary, ".got.plt", &got) || binary_section(binary, ".got", &got))
		plt.got_address = got.sh_addr;
	add_targets(&plt, ".rela.plt", true);
	add_targets(&plt, ".rel.plt", true);
	if (binary_has_section(binary, ".plt.got")) {
		add_targets(&plt, ".rela.dyn", false);
		add_targets(&plt, ".rel.dyn", false);
	}
	for (size_t i = 0; i < COUNT_OF(sections); i++)
		add_entries(&plt, sections[i]);
	table_free(&plt.targets);
	table_free(&plt.functions);
}

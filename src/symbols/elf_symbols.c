#include "symbols/elf_symbols.h"

struct elf_table {
	Elf_Data *symbols;
	struct cursor strings;
};

static bool open_table(const struct binary *binary, uint32_t type, struct elf_table *table)
{
	Elf_Scn *section = NULL;
	Elf_Data *strings;
	GElf_Shdr header;

	do {
		section = elf_nextscn(binary->elf, section);
		if (!section || !gelf_getshdr(section, &header))
			return false;
	} while (header.sh_type != type);
	table->symbols = elf_getdata(section, NULL);
	strings = elf_getdata(elf_getscn(binary->elf, header.sh_link), NULL);
	if (!table->symbols || !strings || !strings->d_buf || !strings->d_size)
		return false;
	table->strings = cursor_over(strings->d_buf, strings->d_size, false);
	return !table->strings.end[-1];
}

static const char *symbol_name(const struct elf_table *table, const GElf_Sym *symbol)
{
	if (symbol->st_name >= cursor_left(&table->strings))
		return "";
	return (const char *)table->strings.at + symbol->st_name;
}

/* Arm and RISC-V mark changes between kinds of code and data with "$a", "$t", "$x" and "$d". */
static bool is_mapping_symbol(const char *name)
{
	return name[0] == '$' && name[1] && strchr("atxd", name[1]) &&
	       (!name[2] || name[2] == '.' || !strncmp(name + 2, "rv", 2));
}

static bool is_wanted(const GElf_Sym *symbol, const char *name, const GElf_Shdr *section)
{
	switch (GELF_ST_TYPE(symbol->st_info)) {
	case STT_FUNC:
	case STT_GNU_IFUNC:
		return true;
	case STT_OBJECT:
		return symbol->st_size && section->sh_flags & SHF_ALLOC;
	case STT_NOTYPE:
		return section->sh_flags & SHF_EXECINSTR && !is_mapping_symbol(name) &&
		       strncmp(name, ".L", 2) != 0 &&
		       (symbol->st_size || GELF_ST_VISIBILITY(symbol->st_other) != STV_HIDDEN);
	default:
		return false;
	}
}

static enum binding binding_of(const GElf_Sym *symbol)
{
	if (GELF_ST_BIND(symbol->st_info) == STB_WEAK)
		return BINDING_WEAK;
	return GELF_ST_BIND(symbol->st_info) == STB_GLOBAL ? BINDING_GLOBAL : BINDING_LOCAL;
}

bool elf_symbols_add(struct symtab *table, const struct binary *binary, uint32_t type)
{
	size_t section_index = SHN_UNDEF;
	GElf_Shdr section = { 0 };
	struct elf_table source;
	GElf_Sym symbol;

	if (!open_table(binary, type, &source))
		return false;
	for (int i = 1; gelf_getsym(source.symbols, i, &symbol); i++) {
		struct symtab_entry entry = { .name = symbol_name(&source, &symbol),
					      .binding = binding_of(&symbol),
					      .unsized = !symbol.st_size };
		uint64_t start = symbol.st_value, size_bytes = symbol.st_size;

		if (!*entry.name || symbol.st_shndx == SHN_UNDEF ||
		    symbol.st_shndx >= SHN_LORESERVE)
			continue;
		if (symbol.st_shndx != section_index &&
		    !gelf_getshdr(elf_getscn(binary->elf, symbol.st_shndx), &section))
			continue;
		section_index = symbol.st_shndx;
		if (!is_wanted(&symbol, entry.name, &section))
			continue;
		if (binary->header.e_machine == EM_ARM &&
		    GELF_ST_TYPE(symbol.st_info) != STT_OBJECT)
			start &= ~(uint64_t)1; /* the Thumb bit */
		if (entry.unsized && start - section.sh_addr >= section.sh_size)
			continue;
		/* Between exported symbols lie other functions, so the next one is no bound. */
		if (entry.unsized)
			size_bytes =
				type == SHT_DYNSYM ? 1 : section.sh_addr + section.sh_size - start;
		if (!symtab_add(table, start, size_bytes, entry))
			break;
	}
	return true;
}

bool elf_symbol_address(const struct binary *binary, const char *name, uint64_t *address)
{
	struct elf_table source;
	GElf_Sym symbol;

	if (!open_table(binary, SHT_SYMTAB, &source))
		return false;
	for (int i = 1; gelf_getsym(source.symbols, i, &symbol); i++) {
		if (!strcmp(symbol_name(&source, &symbol), name)) {
			*address = symbol.st_value;
			return true;
		}
	}
	return false;
}

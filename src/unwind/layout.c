#include "unwind/layout.h"

#include "base/array.h"

enum arch layout_arch(Elf *elf)
{
	GElf_Ehdr header;

	return elf && gelf_getehdr(elf, &header) ? arch_from_elf(header.e_machine) : ARCH_UNKNOWN;
}

bool layout_segment(Elf *elf, uint32_t type, GElf_Phdr *segment)
{
	for (int i = 0; elf && gelf_getphdr(elf, i, segment); i++)
		if (segment->p_type == type)
			return true;
	return false;
}

Elf_Scn *layout_section(Elf *elf, const char *name, GElf_Shdr *header)
{
	size_t names;

	if (!elf || elf_getshdrstrndx(elf, &names))
		return NULL;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		const char *found;

		if (!gelf_getshdr(section, header) || header->sh_type == SHT_NOBITS)
			continue;
		found = elf_strptr(elf, names, header->sh_name);
		if (found && !strcmp(found, name))
			return section;
	}
	return NULL;
}

struct cursor layout_at_address(Elf *elf, uint64_t address)
{
	size_t file_bytes = 0;
	const char *file = elf ? elf_rawfile(elf, &file_bytes) : NULL;
	GElf_Phdr segment;

	for (int i = 0; file && file_bytes > EI_DATA && gelf_getphdr(elf, i, &segment); i++) {
		uint64_t within = address - segment.p_vaddr, offset = segment.p_offset + within;

		if (segment.p_type == PT_LOAD && within < segment.p_filesz && offset < file_bytes)
			return cursor_over(file + offset,
					   MIN(segment.p_filesz - within, file_bytes - offset),
					   (file[EI_DATA] == ELFDATA2MSB) != HOST_IS_BIG_ENDIAN);
	}
	return cursor_over("", 0, false);
}

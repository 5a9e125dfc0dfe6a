#include "unwind/layout.h"

enum arch layout_arch(Elf *elf)
{
	GElf_Ehdr header;

	return elf && gelf_getehdr(elf, &header) ? arch_from_elf(header.e_machine) : ARCH_UNKNOWN;
}

struct cursor layout_cursor(Elf *elf, const Elf_Data *data)
{
	const char *ident = elf ? elf_getident(elf, NULL) : NULL;

	if (!ident || !data || !data->d_buf)
		return cursor_over("", 0, false);
	return cursor_over(data->d_buf, data->d_size,
			   (ident[EI_DATA] == ELFDATA2MSB) != HOST_IS_BIG_ENDIAN);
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
	for (Elf_Scn *section = NULL; elf && (section = elf_nextscn(elf, section));) {
		struct cursor contents;
		GElf_Shdr header;

		if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_ALLOC) ||
		    address - header.sh_addr >= header.sh_size)
			continue;
		contents = layout_cursor(elf, elf_rawdata(section, NULL));
		cursor_take(&contents, address - header.sh_addr);
		if (cursor_left(&contents))
			return contents;
	}
	return layout_cursor(elf, NULL);
}

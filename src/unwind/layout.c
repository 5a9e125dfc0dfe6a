#include "unwind/layout.h"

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
	const char *ident = elf ? elf_getident(elf, NULL) : NULL;

	for (Elf_Scn *section = NULL; ident && (section = elf_nextscn(elf, section));) {
		GElf_Shdr header;
		Elf_Data *data;
		uint64_t within;

		if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_ALLOC))
			continue;
		within = address - header.sh_addr;
		data = within < header.sh_size ? elf_rawdata(section, NULL) : NULL;
		if (data && data->d_buf && within < data->d_size)
			return cursor_over((const char *)data->d_buf + within,
					   data->d_size - within,
					   (ident[EI_DATA] == ELFDATA2MSB) != HOST_IS_BIG_ENDIAN);
	}
	return cursor_over("", 0, false);
}

#include "export/annotation_regions.h"

#include <gelf.h>

#include "unwind/x86.h"

struct search {
	struct regions *regions;
	uint64_t start, size_bytes;
	uint64_t nearest; /* the address of the symbol that gave the first region its kind */
	bool has_thumb;
};

/* Mapping symbols are "$a", "$x", "$t" and "$d", with any suffix after a dot. A stripped binary has
 * none, but the address of a Thumb function is odd. */
static bool marks_region(const struct search *search, const GElf_Sym *symbol, const char *name,
			 struct region *region)
{
	*region = (struct region){ .address = symbol->st_value, .kind = REGION_CODE };
	if (symbol->st_shndx == SHN_UNDEF)
		return false;
	if (search->has_thumb && GELF_ST_TYPE(symbol->st_info) == STT_FUNC) {
		region->address &= ~(uint64_t)1;
		region->kind = symbol->st_value & 1 ? REGION_THUMB : REGION_CODE;
		return region->address == search->start;
	}
	if (!name || name[0] != '$' || !name[1] || !strchr("axtd", name[1]) ||
	    (name[2] && name[2] != '.'))
		return false;
	if (name[1] == 'd') {
		region->kind = REGION_DATA;
		return region->address > search->start;
	}
	region->kind = name[1] == 't' && search->has_thumb ? REGION_THUMB : REGION_CODE;
	return true;
}

static int search_table(struct search *search, Elf *elf, Elf_Scn *section, size_t strings)
{
	Elf_Data *data = elf_getdata(section, NULL);
	struct region region;
	GElf_Sym symbol;

	for (int i = 1; data && gelf_getsym(data, i, &symbol); i++) {
		if (!marks_region(search, &symbol, elf_strptr(elf, strings, symbol.st_name),
				  &region))
			continue;
		if (region.address <= search->start && region.address >= search->nearest) {
			search->nearest = region.address;
			search->regions->list.items[0].kind = region.kind;
		} else if (region.address - search->start < search->size_bytes &&
			   !array_push(&search->regions->list, region)) {
			return -ENOMEM;
		}
	}
	return 0;
}

static int search_file(struct search *search, Elf *elf)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; elf && (section = elf_nextscn(elf, section));) {
		if (gelf_getshdr(section, &header) &&
		    (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM) &&
		    search_table(search, elf, section, header.sh_link))
			return -ENOMEM;
	}
	return 0;
}

static int by_address(const void *left, const void *right)
{
	const struct region *a = left, *b = right;

	return COMPARE(a->address, b->address);
}

int regions_find(struct regions *regions, struct image *image, enum arch arch, uint64_t address,
		 uint64_t size_bytes)
{
	struct search search = { .regions = regions,
				 .start = address,
				 .size_bytes = size_bytes,
				 .has_thumb = arch == ARCH_ARM };

	if (!array_push(&regions->list, (struct region){ .address = address }))
		return -ENOMEM;
	if (arch != ARCH_ARM && arch != ARCH_ARM64)
		return 0;
	if (search_file(&search, image_elf(image)) || search_file(&search, image_debug_elf(image)))
		return -ENOMEM;
	array_sort(&regions->list, by_address);
	return 0;
}

size_t region_x86_length(enum arch arch, const uint8_t *code, size_t size_bytes)
{
	if (arch != ARCH_X86_64 && arch != ARCH_I386)
		return 0;
	return x86_decode(code, MIN(size_bytes, X86_INSTRUCTION_MAX_BYTES), arch == ARCH_X86_64)
		.size_bytes;
}

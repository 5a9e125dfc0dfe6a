#include "symbols/debug_info.h"

#include <elfutils/libdwelf.h>
#include <libdeflate.h>
#include <unistd.h>
#include <zstd.h>

#include "symbols/section_cache.h"

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

/* The most that DEFLATE can achieve. */
enum {
	COMPRESSION_RATIO_MAX = 1032
};

static const char *const unused_sections[] = {
	"line", "loc", "loclists", "macinfo", "macro", "frame", "pubnames", "pubtypes",
};

static Elf_Scn *debug_section(const struct binary *binary, const char *name, GElf_Shdr *header)
{
	char full[PATH_MAX];
	Elf_Scn *section;

	format_path(full, ".debug_%s", name);
	section = binary_section(binary, full, header);
	format_path(full, ".zdebug_%s", name);
	return section ? section : binary_section(binary, full, header);
}

static bool has_debug_info(const struct binary *binary)
{
	GElf_Shdr header;

	/* A module's addresses would need relocating. */
	return binary && binary->header.e_type != ET_REL && debug_section(binary, "info", &header);
}

static bool decompress(uint32_t type, const void *packed, size_t packed_bytes, void *out,
		       size_t size_bytes)
{
	struct libdeflate_decompressor *state;
	bool done;

	if (type == ELFCOMPRESS_ZSTD)
		return ZSTD_decompress(out, size_bytes, packed, packed_bytes) == size_bytes;
	state = type == ELFCOMPRESS_ZLIB ? libdeflate_alloc_decompressor() : NULL;
	if (!state)
		return false;
	done = !libdeflate_zlib_decompress(state, packed, packed_bytes, out, size_bytes, NULL);
	libdeflate_free_decompressor(state);
	return done;
}

/* The caller frees the contents in either case. */
static bool unpack(const struct binary *binary, Elf_Scn *section, const GElf_Chdr *compression,
		   const uint8_t *packed, size_t packed_bytes, struct inflated *contents)
{
	size_t size_bytes = compression->ch_size;
	struct section_cache cache;
	bool cached = compression->ch_type == ELFCOMPRESS_ZLIB &&
		      section_cache_find(&cache, binary, elf_ndxscn(section), size_bytes);

	if (cached && section_cache_load(&cache, packed, packed_bytes, contents))
		return true;
	contents->bytes = malloc(size_bytes + (cached ? sizeof(struct build_id) : 0));
	if (!contents->bytes ||
	    !decompress(compression->ch_type, packed, packed_bytes, contents->bytes, size_bytes))
		return false;
	if (cached)
		section_cache_store(&cache, contents->bytes);
	return true;
}

/* Inflating is most of the cost of inlines in a distribution's libraries. libelf would use zlib,
 * which takes twice as long, and before version 0.189 it cannot read zstd. */
static void inflate_section(struct binary *binary, Elf_Scn *section)
{
	size_t prefix_bytes = gelf_fsize(binary->elf, ELF_T_CHDR, 1, EV_CURRENT);
	GElf_Chdr compression;
	GElf_Shdr header;
	Elf_Data *data;
	struct inflated contents = { 0 };

	if (!gelf_getshdr(section, &header) || !gelf_getchdr(section, &compression))
		return;
	data = elf_getdata(section, NULL);
	if (!data || data->d_size < prefix_bytes || !compression.ch_size ||
	    compression.ch_size / COMPRESSION_RATIO_MAX > data->d_size)
		return;
	if (!unpack(binary, section, &compression, (const uint8_t *)data->d_buf + prefix_bytes,
		    data->d_size - prefix_bytes, &contents) ||
	    !array_push(&binary->inflated, contents)) {
		inflated_free(contents);
		return;
	}
	data->d_buf = contents.bytes;
	data->d_size = compression.ch_size;
	data->d_type = ELF_T_BYTE;
	header.sh_flags &= ~(uint64_t)SHF_COMPRESSED;
	gelf_update_shdr(section, &header);
}

/* libdw takes it on trust that the last string of a section ends within it. */
static bool strings_are_terminated(const struct binary *binary)
{
	static const char *const names[] = { "str", "line_str" };

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		GElf_Shdr header;
		Elf_Scn *section = debug_section(binary, names[i], &header);
		Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;

		if (data && data->d_buf && data->d_size &&
		    ((const char *)data->d_buf)[data->d_size - 1])
			return false;
	}
	return true;
}

/* libdw reads and inflates every section that it knows as it starts, except those of type NOBITS.
 * So the unused ones have that type for a moment, in libelf's copy of the headers. */
static Dwarf *begin_dwarf(struct binary *binary, bool lines)
{
	Elf_Scn *sections[COUNT_OF(unused_sections)] = { 0 };
	GElf_Shdr headers[COUNT_OF(unused_sections)];
	Dwarf *dwarf;

	for (size_t i = lines; i < COUNT_OF(sections); i++) {
		sections[i] = debug_section(binary, unused_sections[i], &headers[i]);
		if (sections[i]) {
			GElf_Shdr hidden = headers[i];

			hidden.sh_type = SHT_NOBITS;
			gelf_update_shdr(sections[i], &hidden);
		}
	}
	for (Elf_Scn *next = NULL; (next = elf_nextscn(binary->elf, next));)
		inflate_section(binary, next);
	dwarf = dwarf_begin_elf(binary->elf, DWARF_C_READ, NULL);
	for (size_t i = 0; i < COUNT_OF(sections); i++) {
		if (sections[i])
			gelf_update_shdr(sections[i], &headers[i]);
	}
	if (!dwarf || strings_are_terminated(binary))
		return dwarf;
	dwarf_end(dwarf);
	return NULL;
}

static bool open_shared(struct machine *machine, const struct binary *user, const char *name,
			const struct build_id *id, struct binary *shared)
{
	char link[PATH_MAX], folder[PATH_MAX] = "", path[PATH_MAX];
	const char *symfs = machine->options.symfs;
	char *slash;

	if (name[0] != '/' && user->has_descriptor &&
	    format_path(link, "/proc/self/fd/%d", user->fd) &&
	    readlink(link, folder, sizeof(folder) - 1) > 0 && (slash = strrchr(folder, '/')))
		*slash = '\0';
	return (symfs && format_path(path, "%s/%s", symfs, name) &&
		binary_open_build(shared, path, id)) ||
	       (format_path(path, "%s/%s", folder, name) && binary_open_build(shared, path, id)) ||
	       open_by_build_id(machine, id, true, shared);
}

/* Left to itself, libdw would take any file of that name, whatever its build. */
static bool attach_shared(struct debug_info *info, struct image *image, const struct binary *binary,
			  bool lines)
{
	struct build_id id = { 0 };
	const void *id_bytes;
	const char *name;
	ssize_t id_size = dwelf_dwarf_gnu_debugaltlink(info->dwarf, &name, &id_bytes);

	if (id_size <= 0)
		return !id_size;
	id.size_bytes = MIN(id_size, BUILD_ID_MAX_BYTES);
	memcpy(id.bytes, id_bytes, id.size_bytes);
	if (!info->shared_binary.elf) {
		if (!open_shared(image->machine, binary, name, &id, &info->shared_binary))
			return false;
		machine_keep_binary(image->machine, &info->shared_binary);
	}
	info->shared = begin_dwarf(&info->shared_binary, lines);
	if (info->shared)
		dwarf_setalt(info->dwarf, info->shared);
	return info->shared;
}

bool debug_info_open(struct debug_info *info, struct image *image, bool lines)
{
	struct binary *binary = image_binary(image);

	if (!has_debug_info(binary))
		binary = image_debug_binary(image);
	if (!has_debug_info(binary))
		return false;
	info->dwarf = begin_dwarf(binary, lines);
	if (info->dwarf && binary_intact(binary) && attach_shared(info, image, binary, lines))
		return true;
	debug_info_end(info);
	return false;
}

void debug_info_end(struct debug_info *info)
{
	dwarf_end(info->dwarf);
	dwarf_end(info->shared);
	info->dwarf = info->shared = NULL;
}

void debug_info_close(struct debug_info *info)
{
	debug_info_end(info);
	binary_close(&info->shared_binary);
}

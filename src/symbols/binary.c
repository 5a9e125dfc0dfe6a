#include "symbols/binary.h"

#include <lzma.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"

enum {
	NOTES_MAX_BYTES = 4096,
	DEBUGDATA_STEP_BYTES = 256 * 1024,
	DEBUGDATA_MAX_BYTES = 256 * 1024 * 1024,
	PROGRAM_HEADERS_MAX = 4096,
};

void build_id_from_notes(struct build_id *id, struct cursor notes)
{
	while (cursor_left(&notes)) {
		uint64_t name_bytes = cursor_u32(&notes), value_bytes = cursor_u32(&notes);
		uint32_t type = cursor_u32(&notes);
		const uint8_t *name = cursor_take(&notes, ROUND_UP(name_bytes, 4));
		const uint8_t *value = cursor_take(&notes, value_bytes);

		if (name && value && type == NT_GNU_BUILD_ID && name_bytes == sizeof("GNU") &&
		    !memcmp(name, "GNU", sizeof("GNU"))) {
			*id = (struct build_id){ .size_bytes =
							 MIN(value_bytes, BUILD_ID_MAX_BYTES) };
			memcpy(id->bytes, value, id->size_bytes);
			return;
		}
		cursor_take(&notes, -value_bytes % 4);
	}
}

bool build_id_equal(const struct build_id *a, const struct build_id *b)
{
	for (size_t i = 0; i < BUILD_ID_MAX_BYTES; i++) {
		if ((i < a->size_bytes ? a->bytes[i] : 0) != (i < b->size_bytes ? b->bytes[i] : 0))
			return false;
	}
	return true;
}

void build_id_text(const struct build_id *id, char text[BUILD_ID_TEXT_BYTES])
{
	text[0] = '\0';
	for (size_t i = 0; i < MIN(id->size_bytes, BUILD_ID_MAX_BYTES); i++)
		snprintf(text + 2 * i, 3, "%02x", id->bytes[i]);
}

static bool is_swapped(const struct binary *binary)
{
	return (binary->header.e_ident[EI_DATA] == ELFDATA2MSB) != HOST_IS_BIG_ENDIAN;
}

static void read_notes(const struct binary *binary, uint64_t offset, uint64_t size_bytes,
		       struct build_id *id)
{
	uint8_t notes[NOTES_MAX_BYTES];

	size_bytes = binary_read(binary, offset, notes, MIN(size_bytes, sizeof(notes)));
	build_id_from_notes(id, cursor_over(notes, size_bytes, is_swapped(binary)));
}

static bool program_header(const struct binary *binary, int index, GElf_Phdr *header)
{
	return index < MIN(binary->header.e_phnum, PROGRAM_HEADERS_MAX) &&
	       gelf_getphdr(binary->elf, index, header);
}

/* Reads from the file, not from what libelf remembers of it. */
static struct build_id read_build_id(const struct binary *binary)
{
	struct build_id id = { 0 };
	Elf_Scn *section = NULL;
	GElf_Phdr segment;
	GElf_Shdr header;

	while (!id.size_bytes && (section = elf_nextscn(binary->elf, section))) {
		if (gelf_getshdr(section, &header) && header.sh_type == SHT_NOTE)
			read_notes(binary, header.sh_offset, header.sh_size, &id);
	}
	for (int i = 0; !id.size_bytes && program_header(binary, i, &segment); i++) {
		if (segment.p_type == PT_NOTE)
			read_notes(binary, segment.p_offset, segment.p_filesz, &id);
	}
	return id;
}

static int begin(struct binary *binary)
{
	elf_version(EV_CURRENT);
	binary->elf = binary->memory ? elf_memory(binary->memory, (size_t)binary->status.st_size)
				     : elf_begin(binary->fd, ELF_C_READ, NULL);
	if (!binary->elf || !gelf_getehdr(binary->elf, &binary->header)) {
		binary_close(binary);
		return -ENOEXEC;
	}
	binary->build_id = read_build_id(binary);
	return 0;
}

int binary_from_descriptor(struct binary *binary, int fd)
{
	*binary = (struct binary){ .fd = fd, .has_descriptor = true };
	if (!fstat(fd, &binary->status))
		return begin(binary);
	binary_close(binary);
	return -EIO;
}

int binary_open(struct binary *binary, const char *path)
{
	int fd = file_open_regular(path, NULL);

	return fd < 0 ? fd : binary_from_descriptor(binary, fd);
}

bool binary_keep_if_build(struct binary *binary, const struct build_id *id)
{
	if (build_id_equal(id, &binary->build_id))
		return true;
	binary_close(binary);
	return false;
}

bool binary_open_build(struct binary *binary, const char *path, const struct build_id *id)
{
	return !binary_open(binary, path) && binary_keep_if_build(binary, id);
}

static int from_buffer(struct binary *binary, struct buffer *contents)
{
	*binary = (struct binary){ .memory = contents->bytes };
	binary->status.st_size = (off_t)contents->size_bytes;
	if (contents->bytes && !contents->failed)
		return begin(binary);
	binary_close(binary);
	return -ENOEXEC;
}

int binary_from_copy(struct binary *binary, const void *bytes, size_t size_bytes)
{
	struct buffer copy = { 0 };

	buffer_add(&copy, bytes, size_bytes);
	return from_buffer(binary, &copy);
}

int binary_from_debugdata(struct binary *binary, const struct binary *outer)
{
	struct cursor packed = binary_contents(outer, ".gnu_debugdata");
	lzma_stream stream = { .next_in = packed.at, .avail_in = cursor_left(&packed) };
	struct buffer contents = { 0 };
	lzma_ret result;

	if (!stream.avail_in)
		return -ENOENT;
	result = lzma_stream_decoder(&stream, DEBUGDATA_MAX_BYTES, 0);
	while (result == LZMA_OK && contents.size_bytes < DEBUGDATA_MAX_BYTES &&
	       (stream.next_out = buffer_extend(&contents, DEBUGDATA_STEP_BYTES))) {
		stream.avail_out = DEBUGDATA_STEP_BYTES;
		result = lzma_code(&stream, LZMA_FINISH);
		contents.size_bytes -= stream.avail_out;
	}
	lzma_end(&stream);
	contents.failed |= result != LZMA_STREAM_END;
	return from_buffer(binary, &contents);
}

void inflated_free(struct inflated contents)
{
	if (contents.mapped_bytes)
		munmap(contents.bytes, contents.mapped_bytes);
	else
		free(contents.bytes);
}

void binary_close(struct binary *binary)
{
	elf_end(binary->elf);
	if (binary->has_descriptor)
		close(binary->fd);
	free(binary->memory);
	for (size_t i = 0; i < binary->inflated.count; i++)
		inflated_free(binary->inflated.items[i]);
	array_free(&binary->inflated);
	*binary = (struct binary){ 0 };
}

void binary_detach(struct binary *binary)
{
	if (!binary->has_descriptor || elf_cntl(binary->elf, ELF_C_FDREAD))
		return;
	close(binary->fd);
	binary->has_descriptor = false;
}

bool binary_intact(struct binary *binary)
{
	struct build_id id;
	struct stat now;

	if (!binary->has_descriptor)
		return true;
	if (fstat(binary->fd, &now) || now.st_size != binary->status.st_size)
		return false;
	if (same_contents_stamp(&now, &binary->status))
		return true;
	id = read_build_id(binary);
	if (!id.size_bytes || !build_id_equal(&id, &binary->build_id))
		return false;
	binary->status = now;
	return true;
}

size_t binary_read(const struct binary *binary, uint64_t offset, void *bytes, size_t size_bytes)
{
	uint64_t file_bytes = (uint64_t)binary->status.st_size;
	const char *contents;
	ssize_t got;

	if (offset >= file_bytes)
		return 0;
	size_bytes = MIN(size_bytes, file_bytes - offset);
	if (binary->has_descriptor) {
		got = file_read_at(binary->fd, bytes, size_bytes, offset);
		return got < 0 ? 0 : (size_t)got;
	}
	contents = elf_rawfile(binary->elf, NULL);
	if (!contents)
		return 0;
	memcpy(bytes, contents + offset, size_bytes);
	return size_bytes;
}

Elf_Scn *binary_section(const struct binary *binary, const char *name, GElf_Shdr *header)
{
	Elf_Scn *section = NULL;
	size_t names;

	if (!binary->elf || elf_getshdrstrndx(binary->elf, &names))
		return NULL;
	while ((section = elf_nextscn(binary->elf, section)) && gelf_getshdr(section, header)) {
		const char *found = elf_strptr(binary->elf, names, header->sh_name);

		if (found && !strcmp(found, name) && header->sh_type != SHT_NOBITS)
			return section;
	}
	return NULL;
}

bool binary_has_section(const struct binary *binary, const char *name)
{
	GElf_Shdr header;

	return binary_section(binary, name, &header);
}

struct cursor binary_contents(const struct binary *binary, const char *name)
{
	GElf_Shdr header;
	Elf_Data *data = elf_getdata(binary_section(binary, name, &header), NULL);

	return cursor_over(data ? data->d_buf : NULL, data ? data->d_size : 0, is_swapped(binary));
}

static bool add_segments(const struct binary *binary, uint32_t execute_flag,
			 struct segments *segments)
{
	GElf_Phdr header;

	for (int i = 0; program_header(binary, i, &header); i++) {
		struct segment segment = { header.p_offset, header.p_vaddr, header.p_filesz };

		if (header.p_type == PT_LOAD && (header.p_flags & PF_X) == execute_flag &&
		    !array_push(&segments->all, segment))
			return false;
	}
	return true;
}

bool binary_segments(const struct binary *binary, struct segments *segments)
{
	segments->all.count = 0;
	return add_segments(binary, PF_X, segments) && add_segments(binary, 0, segments);
}

bool segments_address(const struct segments *segments, uint64_t offset, uint64_t *address)
{
	for (size_t i = 0; i < segments->all.count; i++) {
		const struct segment *segment = &segments->all.items[i];

		if (offset >= segment->offset && offset - segment->offset < segment->size_bytes) {
			*address = offset - segment->offset + segment->address;
			return true;
		}
	}
	return false;
}

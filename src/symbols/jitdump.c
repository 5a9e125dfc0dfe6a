/* The jitdump format: a header, then timed records of code being loaded and moved. */
#include "base/file.h"
#include "symbols/jit.h"

#define JITDUMP_MAGIC 0x4a695444
#define JITDUMP_FLAGS_ARCH_TIMESTAMP 1

enum {
	FILE_HEADER_BYTES = 40,
	RECORD_PREFIX_BYTES = 16,
	/* Only the fields and the name are needed, not the code that follows them. */
	LOAD_READ_BYTES = 4096,
	DEBUG_INFO_MAX_BYTES = 16 * 1024 * 1024,
};

enum record_id {
	JIT_CODE_LOAD = 0,
	JIT_CODE_MOVE = 1,
	JIT_CODE_DEBUG_INFO = 2,
};

static bool read_header(const struct image *image, struct jit_files *jit)
{
	uint8_t bytes[FILE_HEADER_BYTES];
	uint64_t header_bytes, created_ns;
	struct cursor header;

	if (file_read_at(jit->dump.fd, bytes, sizeof(bytes), 0) != sizeof(bytes))
		return false;
	jit->swap = load_u32(bytes, false) != JITDUMP_MAGIC;
	header = cursor_over(bytes, sizeof(bytes), jit->swap);
	if (cursor_u32(&header) != JITDUMP_MAGIC)
		return false;
	cursor_u32(&header); /* version */
	header_bytes = cursor_u32(&header);
	cursor_take(&header, 3 * sizeof(uint32_t)); /* elf_mach, pad1, pid */
	created_ns = cursor_u64(&header);
	jit->untimed = cursor_u64(&header) & JITDUMP_FLAGS_ARCH_TIMESTAMP;
	/* The header is written and the marker mapped at nearly the same moment, which relates the
	 * two clocks. Some runtimes give the time of day there, while their records are monotonic.
	 */
	if (!image->machine->options.monotonic_times && jit->marker_ns &&
	    created_ns < jit->marker_ns + jit->marker_ns / 2 && created_ns > jit->marker_ns / 2)
		jit->clock_offset_ns = jit->marker_ns - created_ns;
	jit->dump.position = MAX(header_bytes, sizeof(bytes));
	return true;
}

static bool read_debug_info(struct image *image, struct cursor *body)
{
	struct jit_files *jit = image->jit;
	const char *file = NULL;

	jit->pending_address = cursor_u64(body);
	jit->pending_line = jit->lines.count;
	for (uint64_t count = cursor_u64(body); count; count--) {
		struct jit_line line = { .offset = cursor_u64(body) - jit->pending_address };
		const char *name;

		line.line = cursor_u32(body);
		line.discriminator = cursor_u32(body);
		name = cursor_string(body);
		if (body->overrun)
			break;
		if (strcmp(name, "\xff") != 0) /* which repeats the last name */
			file = names_add(&image->machine->names, name);
		line.file = file;
		if (!array_push(&jit->lines, line))
			return false;
	}
	return true;
}

static bool read_load(struct image *image, struct cursor *body, uint64_t time_ns)
{
	struct jit_files *jit = image->jit;
	struct symtab_entry entry = { .since_ns = time_ns };
	uint64_t address, size_bytes, code_index, number = image->symbols.entries.count;
	size_t first_line = jit->pending_line;

	cursor_take(body, 2 * sizeof(uint32_t) + sizeof(uint64_t)); /* pid, tid, vma */
	address = cursor_u64(body);
	size_bytes = cursor_u64(body);
	code_index = cursor_u64(body);
	if (body->overrun || !cursor_left(body))
		return true;
	entry.name = (const char *)body->at;
	if (address == jit->pending_address && first_line < jit->lines.count) {
		jit->pending_line = jit->lines.count;
		if (!table_put(&jit->line_ranges, number, 0,
			       (uint64_t)first_line << 32 | (jit->lines.count - first_line)))
			return false;
	}
	return symtab_add_copy(&image->symbols, address, size_bytes, entry,
			       strnlen(entry.name, cursor_left(body))) &&
	       table_put(&jit->by_code_index, code_index, 0, number + 1);
}

static bool read_move(struct image *image, struct cursor *body, uint64_t time_ns)
{
	struct jit_files *jit = image->jit;
	struct symtab *table = &image->symbols;
	struct symtab_entry entry = { .since_ns = time_ns };
	uint64_t address, size_bytes, number, lines;

	cursor_take(body, 2 * sizeof(uint32_t) + 2 * sizeof(uint64_t)); /* pid, tid, vma, old */
	address = cursor_u64(body);
	size_bytes = cursor_u64(body);
	number = table_get(&jit->by_code_index, cursor_u64(body), 0);
	if (body->overrun || !number)
		return true;
	entry.name = table->entries.items[number - 1].name;
	lines = table_get(&jit->line_ranges, number - 1, 0);
	return (!lines || table_put(&jit->line_ranges, table->entries.count, 0, lines)) &&
	       symtab_add(table, address, size_bytes, entry);
}

/* Returns false at a record that is cut or corrupt, and when out of memory. */
static bool read_record(struct image *image, struct buffer *room)
{
	struct jit_files *jit = image->jit;
	uint64_t position = jit->dump.position, size_bytes, time_ns;
	uint8_t prefix[RECORD_PREFIX_BYTES];
	struct cursor body = cursor_over(prefix, sizeof(prefix), jit->swap);
	uint32_t id;

	if (file_read_at(jit->dump.fd, prefix, sizeof(prefix), position) != sizeof(prefix))
		return false;
	id = cursor_u32(&body);
	size_bytes = cursor_u32(&body);
	time_ns = jit->untimed ? 0 : cursor_u64(&body) + jit->clock_offset_ns;
	if (size_bytes < sizeof(prefix) || position + size_bytes > (uint64_t)jit->dump.seen_bytes)
		return false;
	jit->dump.position += size_bytes;
	if (id > JIT_CODE_DEBUG_INFO || size_bytes == sizeof(prefix))
		return true;
	size_bytes = MIN(size_bytes - sizeof(prefix),
			 id == JIT_CODE_DEBUG_INFO ? DEBUG_INFO_MAX_BYTES : LOAD_READ_BYTES);
	room->size_bytes = 0;
	if (!buffer_extend(room, size_bytes) ||
	    file_read_at(jit->dump.fd, room->bytes, size_bytes, position + sizeof(prefix)) !=
		    (ssize_t)size_bytes)
		return false;
	body = cursor_over(room->bytes, size_bytes, jit->swap);
	if (id == JIT_CODE_DEBUG_INFO)
		return read_debug_info(image, &body);
	return id == JIT_CODE_LOAD ? read_load(image, &body, time_ns)
				   : read_move(image, &body, time_ns);
}

static bool has_lines(const struct image *image, const struct span *span)
{
	return table_get(&image->jit->line_ranges, span->item, 0);
}

/* Keeps the spans from `first` on apart, so that a search for lines need not pass over those of a
 * perf map. If one is missing its lines could go to another, so then none is kept. */
static void note_functions(struct image *image, size_t first)
{
	const struct symtab *table = &image->symbols;
	struct spans *dumped = &image->jit->dumped;

	for (size_t i = first; i < table->spans.all.count; i++) {
		const struct span *span = &table->spans.all.items[i];

		if ((has_lines(image, span) || symtab_entry(table, span)->since_ns) &&
		    !spans_add(dumped, span->start, span->end, span->item)) {
			spans_free(dumped);
			return;
		}
	}
	spans_sort(dumped);
	spans_link(dumped);
}

void jitdump_read(struct image *image)
{
	size_t first = image->symbols.spans.all.count;
	struct buffer room = { 0 };

	if (!image->jit->dump.position && !read_header(image, image->jit))
		return;
	while (read_record(image, &room))
		continue;
	buffer_free(&room);
	note_functions(image, first);
}

/* Returns the only function with lines that was ever at an address, or NULL. */
static const struct span *find_with_lines(struct image *image, uint64_t address)
{
	const struct span *span;

	image_symtab(image); /* reads the dump */
	span = image->jit ? spans_first(&image->jit->dumped, address) : NULL;
	return span && has_lines(image, span) && !spans_next(&image->jit->dumped, span, address)
		       ? span
		       : NULL;
}

size_t jitdump_source(struct image *image, uint64_t address, struct source_frame *frame)
{
	const struct span *span = find_with_lines(image, address);
	struct names *names = &image->machine->names;
	const struct jit_line *lines, *best = NULL;
	uint64_t range;

	if (!span)
		return 0;
	range = table_get(&image->jit->line_ranges, span->item, 0);
	lines = image->jit->lines.items + (range >> 32);
	for (uint32_t i = 0; i < (uint32_t)range; i++) {
		if (lines[i].offset <= address - span->start &&
		    (!best || lines[i].offset >= best->offset))
			best = &lines[i];
	}
	if (!best)
		return 0;
	*frame = (struct source_frame){
		.linkage_name = names_add(names, symtab_entry(&image->symbols, span)->name),
		.file = best->file,
		.line = best->line,
		.discriminator = best->discriminator,
	};
	frame->function = names_demangle(names, frame->linkage_name);
	return 1;
}

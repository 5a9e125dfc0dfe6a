/* Taking in the symbols that a recording carries. */
#include "symbols/saved.h"

/* hiperf stores the symbols that were hit, many without a size. Each reaches the next, within this.
 */
enum {
	UNSIZED_MAX_BYTES = 64 * 1024
};

void saved_image_free(struct saved_image *saved)
{
	array_free(&saved->segments.all);
	symtab_free(&saved->symbols);
	buffer_free(&saved->contents);
	free(saved);
}

static struct cursor take_bytes(struct cursor *cursor)
{
	uint64_t size_bytes = cursor_uleb128(cursor);
	const uint8_t *bytes = cursor_take(cursor, size_bytes);

	return cursor_over(bytes, bytes ? size_bytes : 0, false);
}

static struct build_id take_build_id(struct cursor *cursor)
{
	struct cursor bytes = take_bytes(cursor);
	struct build_id id = { .size_bytes = MIN(cursor_left(&bytes), BUILD_ID_MAX_BYTES) };

	if (id.size_bytes)
		memcpy(id.bytes, bytes.at, id.size_bytes);
	return id;
}

static void take_identity(struct cursor *record, struct identity *identity)
{
	identity->path = cursor_string(record);
	identity->build_id = take_build_id(record);
	identity->major = (uint32_t)cursor_uleb128(record);
	identity->minor = (uint32_t)cursor_uleb128(record);
	identity->inode = cursor_uleb128(record);
	identity->variant = cursor_uleb128(record);
}

static bool take_layout(struct cursor *record, struct saved_image *saved)
{
	struct cursor contents;

	for (uint64_t count = cursor_uleb128(record); count && !record->overrun; count--) {
		struct segment segment = { .offset = cursor_uleb128(record) };

		segment.address = cursor_uleb128(record);
		segment.size_bytes = cursor_uleb128(record);
		if (!array_push(&saved->segments.all, segment))
			return false;
	}
	contents = take_bytes(record);
	if (cursor_left(&contents))
		buffer_add(&saved->contents, contents.at, cursor_left(&contents));
	return !saved->contents.failed;
}

static bool take_symbols(struct cursor *record, struct symtab *table)
{
	uint64_t start = 0;

	table->later_wins = cursor_uleb128(record) & SAVED_FLAG_LATER_WINS;
	for (uint64_t count = cursor_uleb128(record); count && !record->overrun; count--) {
		struct symtab_entry entry = { 0 };
		uint64_t size_bytes;

		start += cursor_uleb128(record);
		size_bytes = cursor_uleb128(record);
		entry.since_ns = cursor_uleb128(record);
		entry.name = cursor_string(record);
		if (!symtab_add_copy(table, start, size_bytes, entry, strlen(entry.name)))
			return false;
	}
	return true;
}

/* Takes over the saved image, even on failure. */
static int adopt(struct machine *machine, const char *path, uint64_t hash,
		 struct saved_image *saved)
{
	if (!array_push(&machine->saved, saved)) {
		saved_image_free(saved);
		return -ENOMEM;
	}
	path = strpool_add(&machine->names.pool, path, strlen(path));
	symtab_finish(&saved->symbols);
	saved->earlier = table_get_pointer(&machine->saved_by_identity, (uintptr_t)path, hash);
	return path && table_put_pointer(&machine->saved_by_identity, (uintptr_t)path, hash, saved)
		       ? 0
		       : -ENOMEM;
}

static int load_image(struct machine *machine, struct cursor record)
{
	struct saved_image *saved = calloc(1, sizeof(*saved));
	struct identity identity = { 0 };
	uint64_t state;

	if (!saved)
		return -ENOMEM;
	take_identity(&record, &identity);
	saved->since_ns = cursor_uleb128(&record);
	state = cursor_uleb128(&record);
	saved->state = state <= IMAGE_RESTRICTED ? (enum image_state)state : IMAGE_MISSING;
	saved->build_id = take_build_id(&record);
	if (take_layout(&record, saved) && take_symbols(&record, &saved->symbols) &&
	    !record.overrun)
		return adopt(machine, identity.path, identity_hash(&identity), saved);
	saved_image_free(saved);
	return record.overrun ? -EBADMSG : -ENOMEM;
}

int machine_load_symbols(struct machine *machine, const uint8_t *bytes, size_t size_bytes,
			 struct sonde_error *error)
{
	struct cursor section = cursor_over(bytes, size_bytes, false);
	const uint8_t *magic = size_bytes ? cursor_take(&section, SAVED_MAGIC_BYTES) : NULL;
	int result = 0;

	if (!size_bytes)
		return 0;
	if (!magic || memcmp(magic, SAVED_MAGIC, SAVED_MAGIC_BYTES) != 0)
		return fail(error, EBADMSG, "the saved symbols are corrupt at their start");
	if (cursor_uleb128(&section) != SAVED_VERSION) {
		result = fail(error, ENOTSUP, "the saved symbols are of an unknown version");
		error_remedy(error, "use a newer sonde");
	}
	while (!result && cursor_left(&section)) {
		size_t offset = size_bytes - cursor_left(&section);

		result = load_image(machine, take_bytes(&section));
		if (result == -EBADMSG)
			return fail(error, result,
				    "the saved symbols are corrupt at their byte %zu", offset);
	}
	return result == -ENOMEM ? fail_memory(error) : result;
}

int machine_embed_symbols(struct machine *machine, const struct embedded_symbols *embedded)
{
	struct saved_image *saved = calloc(1, sizeof(*saved));
	struct segment segment = { .size_bytes = UINT64_MAX };
	enum arch arch = machine->options.arch;
	uint64_t thumb_bit = arch == ARCH_ARM || arch == ARCH_ARM64;
	bool added;

	if (!saved)
		return -ENOMEM;
	saved->absolute = embedded->absolute;
	saved->maybe_absolute = !embedded->text_address;
	if (!embedded->absolute) {
		saved->unplaced = embedded->text_offset == UINT64_MAX;
		segment.offset = embedded->text_offset;
		segment.address = embedded->text_address;
	}
	added = array_push(&saved->segments.all, segment);
	for (size_t i = 0; added && i < embedded->count; i++) {
		const struct symbol *symbol = &embedded->symbols[i];
		struct symtab_entry entry = { .name = symbol->linkage_name,
					      .unsized = !symbol->size_bytes };

		added = symtab_add_copy(&saved->symbols, symbol->offset & ~thumb_bit,
					symbol->size_bytes ?: UNSIZED_MAX_BYTES, entry,
					strlen(entry.name));
	}
	if (added)
		return adopt(machine, embedded->path, 0, saved);
	saved_image_free(saved);
	return -ENOMEM;
}

void saved_image_place(struct saved_image *saved, struct mapping *mapping)
{
	const struct span *first = saved->symbols.spans.all.items;

	/* simpleperf stores JIT code like a file, but with run-time addresses. */
	if (saved->maybe_absolute && first && first->start >= mapping->start &&
	    first->start < mapping->end) {
		saved->absolute = true;
		saved->unplaced = false;
		saved->segments.all.items[0].offset = 0;
	}
	if (saved->absolute)
		mapping->image_offset = mapping->start;
	if (saved->unplaced && mapping->executable) {
		saved->segments.all.items[0].offset = mapping->image_offset;
		saved->unplaced = false;
	}
}

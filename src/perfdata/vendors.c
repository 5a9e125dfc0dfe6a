#include "perfdata/vendors.h"

#include <ctype.h>

#include "perfdata/features.h"

enum simpleperf_file_kind {
	SIMPLEPERF_KERNEL = 0,
	SIMPLEPERF_ELF = 2,
	SIMPLEPERF_SYMBOL_MAP = 4,
};

static struct meta_symbol_file *add_file(struct catalog *catalog)
{
	struct meta_symbol_file file = { .path = "", .text_offset = META_OFFSET_UNKNOWN };

	if (array_push(&catalog->meta.symbol_files, file))
		return &catalog->meta.symbol_files.items[catalog->meta.symbol_files.count - 1];
	catalog->out_of_memory = true;
	return NULL;
}

static void add_symbol(struct catalog *catalog, struct meta_symbol_file *file,
		       struct meta_symbol symbol)
{
	if (symbol.name && *symbol.name)
		catalog->out_of_memory |= !array_push(&file->symbols, symbol);
}

static struct cursor take_part(struct cursor *cursor, uint64_t size_bytes)
{
	const uint8_t *bytes = cursor_take(cursor, size_bytes);

	return cursor_over(bytes, bytes ? (size_t)size_bytes : 0, cursor->swap);
}

static const char *keep_part(struct catalog *catalog, struct cursor part)
{
	return catalog_keep_string(catalog, part.at, cursor_left(&part));
}

static void set_simpleperf_kind(struct meta_symbol_file *file, uint64_t kind)
{
	file->kernel = kind == SIMPLEPERF_KERNEL;
	file->absolute = kind == SIMPLEPERF_SYMBOL_MAP;
}

void simpleperf_parse_files(struct catalog *catalog, struct cursor *cursor)
{
	while (cursor_left(cursor) && !cursor->overrun) {
		struct cursor entry = take_part(cursor, cursor_u32(cursor));
		struct meta_symbol_file *file = add_file(catalog);
		uint32_t kind;

		if (!file)
			return;
		file->path = catalog_keep_string(catalog, cursor_string(&entry), RECORD_MAX_BYTES);
		kind = cursor_u32(&entry);
		set_simpleperf_kind(file, kind);
		file->text_address = cursor_u64(&entry);
		for (uint32_t left = cursor_u32(&entry); left && !entry.overrun; left--) {
			struct meta_symbol symbol = { .start = cursor_u64(&entry) };

			symbol.size_bytes = cursor_u32(&entry);
			symbol.name = catalog_keep_string(catalog, cursor_string(&entry),
							  RECORD_MAX_BYTES);
			add_symbol(catalog, file, symbol);
		}
		if (kind == SIMPLEPERF_ELF && cursor_left(&entry))
			file->text_offset = cursor_u64(&entry);
		cursor->overrun |= entry.overrun;
	}
}

/* One field of a protocol buffer. These messages use only numbers and nested bytes. */
struct field {
	uint64_t number;
	uint64_t value;
	struct cursor bytes;
};

static bool take_field(struct cursor *message, struct field *field)
{
	enum {
		WIRE_NUMBER = 0,
		WIRE_BYTES = 2,
		WIRE_TYPE_BITS = 3
	};
	uint64_t key, wire_type;

	if (!cursor_left(message))
		return false;
	key = cursor_uleb128(message);
	wire_type = key % (1U << WIRE_TYPE_BITS);
	field->number = key >> WIRE_TYPE_BITS;
	field->value = cursor_uleb128(message);
	field->bytes = take_part(message, wire_type == WIRE_BYTES ? field->value : 0);
	message->overrun |= wire_type != WIRE_NUMBER && wire_type != WIRE_BYTES;
	return !message->overrun;
}

static struct meta_symbol parse_symbol_message(struct catalog *catalog, struct cursor *message)
{
	enum {
		ADDRESS = 1,
		LENGTH,
		NAME
	};
	struct meta_symbol symbol = { 0 };

	for (struct field field; take_field(message, &field);) {
		if (field.number == ADDRESS)
			symbol.start = field.value;
		else if (field.number == LENGTH)
			symbol.size_bytes = field.value;
		else if (field.number == NAME)
			symbol.name = keep_part(catalog, field.bytes);
	}
	return symbol;
}

static void parse_file_message(struct catalog *catalog, struct cursor *message,
			       struct meta_symbol_file *file)
{
	enum {
		PATH = 1,
		KIND,
		TEXT_ADDRESS,
		SYMBOL,
		DEX_DETAILS,
		ELF_DETAILS
	};

	set_simpleperf_kind(file, 0); /* a field that is zero is left out */
	for (struct field field, inner; take_field(message, &field);) {
		if (field.number == PATH)
			file->path = keep_part(catalog, field.bytes);
		else if (field.number == KIND)
			set_simpleperf_kind(file, field.value);
		else if (field.number == TEXT_ADDRESS)
			file->text_address = field.value;
		else if (field.number == SYMBOL)
			add_symbol(catalog, file, parse_symbol_message(catalog, &field.bytes));
		else if (field.number == ELF_DETAILS)
			file->text_offset = take_field(&field.bytes, &inner) ? inner.value : 0;
	}
}

void simpleperf_parse_files2(struct catalog *catalog, struct cursor *cursor)
{
	while (cursor_left(cursor) && !cursor->overrun) {
		struct cursor message = take_part(cursor, cursor_u32(cursor));
		struct meta_symbol_file *file = add_file(catalog);

		if (!file)
			return;
		parse_file_message(catalog, &message, file);
		cursor->overrun |= message.overrun;
	}
}

/* Lines of NAME,TYPE,CONFIG. */
static void parse_event_names(struct catalog *catalog, const char *lines)
{
	while (*lines) {
		size_t name_length = strcspn(lines, ",\n");

		if (lines[name_length] == ',') {
			char *end;
			uint32_t type = (uint32_t)strtoul(lines + name_length + 1, &end, 10);

			if (*end == ',')
				catalog_name_config(
					catalog, type, strtoull(end + 1, NULL, 10),
					catalog_keep_string(catalog, lines, name_length));
		}
		lines += strcspn(lines, "\n");
		lines += strspn(lines, "\n");
	}
}

void simpleperf_parse_info(struct catalog *catalog, struct cursor *cursor)
{
	while (cursor_left(cursor)) {
		const char *key = cursor_string(cursor);
		const char *value = *key ? cursor_string(cursor) : "";

		if (!strcmp(key, "event_type_info"))
			parse_event_names(catalog, value);
		else if (!strcmp(key, "simpleperf_version"))
			catalog->meta.writer_version =
				catalog_keep_string(catalog, value, RECORD_MAX_BYTES);
	}
}

static void add_hexadecimal_build_id(struct catalog *catalog, const struct meta_symbol_file *file,
				     const char *digits)
{
	struct meta_build_id entry = {
		.path = file->path,
		.cpumode = file->kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER,
	};

	for (; isxdigit((uint8_t)digits[0]) && isxdigit((uint8_t)digits[1]) &&
	       entry.id.size_bytes < BUILD_ID_MAX_BYTES;
	     digits += 2)
		entry.id.bytes[entry.id.size_bytes++] =
			(uint8_t)strtoul((char[]){ digits[0], digits[1], '\0' }, NULL, 16);
	if (entry.id.size_bytes && !*digits)
		catalog->out_of_memory |= !array_push(&catalog->meta.build_ids, entry);
}

void hiperf_parse_files(struct catalog *catalog, struct cursor *cursor)
{
	enum {
		HIPERF_KERNEL = 0
	};

	for (uint32_t files = cursor_u32(cursor); files && !cursor->overrun; files--) {
		struct meta_symbol_file *file = add_file(catalog);

		if (!file)
			return;
		file->path = feature_take_string(catalog, cursor);
		file->kernel = cursor_u32(cursor) == HIPERF_KERNEL;
		file->text_address = cursor_u64(cursor);
		file->text_offset = cursor_u64(cursor);
		add_hexadecimal_build_id(catalog, file, feature_take_string(catalog, cursor));
		for (uint32_t left = cursor_u32(cursor); left && !cursor->overrun; left--) {
			struct meta_symbol symbol = { .start = cursor_u64(cursor) };

			symbol.size_bytes = cursor_u32(cursor);
			symbol.name = feature_take_string(catalog, cursor);
			add_symbol(catalog, file, symbol);
		}
	}
}

void hiperf_parse_stacks(struct catalog *catalog, struct cursor *cursor)
{
	for (uint32_t processes = cursor_u32(cursor); processes && !cursor->overrun; processes--) {
		uint32_t pid = cursor_u32(cursor);

		cursor_u32(cursor); /* the room that the recorder had */
		for (uint32_t left = cursor_u32(cursor); left && !cursor->overrun; left--) {
			uint32_t index = cursor_u32(cursor);
			uint64_t frame = cursor_u64(cursor);

			if (frame)
				catalog->out_of_memory |=
					!table_put(&catalog->hiperf_frames, pid, index, frame);
		}
	}
}

/* A reference has the innermost frame's index, and above it the depth. A frame has the low bits of
 * an address, then its caller's index, then a bit that stands for all the address's high bits. */
void hiperf_restore_stack(const struct catalog *catalog, const struct sonde_record *record,
			  struct sample_scratch *scratch, struct sonde_sample *sample)
{
	enum {
		ADDRESS_BITS = 40,
		INDEX_BITS = 23,
		MOST_FRAMES = 1024
	};
	const uint64_t address_mask = (1ULL << ADDRESS_BITS) - 1,
		       index_mask = (1U << INDEX_BITS) - 1;
	uint64_t reference = load_u64(record->bytes + record->size_bytes - sizeof(reference),
				      catalog->meta.swap);
	uint64_t index = reference & index_mask, depth = MIN(reference >> INDEX_BITS, MOST_FRAMES);
	uint64_t *chain = scratch->words + COUNT_OF(scratch->words) - MOST_FRAMES;

	if (sample->callchain_count || !(sample->fields & PERF_SAMPLE_CALLCHAIN))
		return;
	sample->callchain = chain;
	while (index && sample->callchain_count < depth) {
		uint64_t frame = table_get(&catalog->hiperf_frames, sample->pid, index);

		if (!frame)
			break;
		chain[sample->callchain_count++] =
			(frame & address_mask) |
			(frame >> (ADDRESS_BITS + INDEX_BITS) ? ~address_mask : 0);
		index = frame >> ADDRESS_BITS & index_mask;
	}
}

#include "perfdata/header.h"

#include <inttypes.h>

#include "perfdata/features.h"

#define LARGEST_ATTR_SLOT_BYTES 4096
#define SLOT_BYTES_OFFSET 16
#define ATTRS_OFFSET 24
#define DATA_OFFSET 40

struct header_reader {
	const struct input *input;
	const struct notifier *notifier;
	struct catalog *catalog;
	struct header *header;
	struct sonde_error *error;
	struct buffer table, contents;

	uint64_t slot_bytes;
	struct section attrs, event_types;
	uint64_t features[FEATURE_COUNT / 64];
};

static struct section take_section(struct cursor *cursor)
{
	struct section section = { .offset = cursor_u64(cursor) };

	section.size_bytes = cursor_u64(cursor);
	return section;
}

static struct cursor cursor_in(const struct header_reader *reader, const struct buffer *buffer)
{
	return cursor_over(buffer->bytes, buffer->size_bytes, reader->catalog->meta.swap);
}

static int load(struct header_reader *reader, uint64_t offset, uint64_t size_bytes)
{
	return input_load(reader->input, (struct section){ offset, size_bytes }, &reader->contents,
			  reader->error);
}

static struct blob loaded(const struct header_reader *reader)
{
	return (struct blob){ reader->contents.bytes, reader->contents.size_bytes };
}

static bool has_feature(const struct header_reader *reader, unsigned int feature)
{
	return reader->features[feature / 64] >> feature % 64 & 1;
}

static void warn_of_damage(const struct header_reader *reader, uint64_t offset)
{
	notify(reader->notifier,
	       "%s: offset %" PRIu64 ": skipped a damaged part of the description",
	       reader->input->name, offset);
}

static int fail_foreign(const struct input *input, size_t start_bytes, struct sonde_error *error)
{
	int result = fail(error, EBADMSG, "%s: offset 0: %s", input->name,
			  start_bytes ? "not a perf.data recording: its magic number is missing"
				      : "it is empty");

	error_remedy(error, "make a recording with 'sonde record', or name one with -i");
	return result;
}

/* Sets the byte order, and the size that the header gives itself. */
static int read_magic(struct header_reader *reader, struct blob start, uint64_t *header_bytes)
{
	bool *swap = &reader->catalog->meta.swap;

	if (!memcmp(start.bytes, FILE_MAGIC_VERSION_1, MAGIC_BYTES))
		*swap = load_u64(start.bytes + MAGIC_BYTES, false) > UINT32_MAX;
	else if (load_u64(start.bytes, true) == FILE_MAGIC)
		*swap = true;
	else if (load_u64(start.bytes, false) != FILE_MAGIC)
		return fail_foreign(reader->input, start.size_bytes, reader->error);
	if (start.size_bytes < PIPE_HEADER_BYTES)
		return fail_corrupt(reader->error, reader->input, start.size_bytes,
				    "the file ends inside its header");
	*header_bytes = load_u64(start.bytes + MAGIC_BYTES, *swap);
	return 0;
}

/* The bitmap is of longs, so a 32-bit big-endian writer has the halves of each word exchanged.
 * perf always stores a host name, and at least some feature in the first half. */
static void fix_feature_halves(struct header_reader *reader)
{
	bool exchanged =
		!(uint32_t)reader->features[0] || (!has_feature(reader, FEATURE_HOSTNAME) &&
						   has_feature(reader, FEATURE_HOSTNAME + 32));

	if (reader->catalog->meta.swap != SWAP_BIG_ENDIAN || !reader->features[0] || !exchanged)
		return;
	for (size_t at = 0; at < COUNT_OF(reader->features); at++)
		reader->features[at] = reader->features[at] << 32 | reader->features[at] >> 32;
}

static int read_fields(struct header_reader *reader, uint64_t header_bytes)
{
	const struct input *input = reader->input;
	struct cursor cursor;
	int result;

	if (header_bytes != FILE_HEADER_BYTES_WITHOUT_FEATURES &&
	    (header_bytes < FILE_HEADER_BYTES || header_bytes > UINT16_MAX))
		return fail_corrupt(reader->error, input, MAGIC_BYTES,
				    "the header claims to have %" PRIu64 " bytes", header_bytes);
	result = load(reader, 0, header_bytes);
	if (result <= 0)
		return result ? result
			      : fail_corrupt(reader->error, input, input->size_bytes,
					     "the file ends inside its header");
	cursor = cursor_in(reader, &reader->contents);
	cursor_take(&cursor, PIPE_HEADER_BYTES);
	reader->slot_bytes = cursor_u64(&cursor);
	reader->attrs = take_section(&cursor);
	reader->header->data = take_section(&cursor);
	reader->event_types = take_section(&cursor);
	for (size_t at = 0; at < COUNT_OF(reader->features); at++)
		reader->features[at] = cursor_u64(&cursor);
	fix_feature_halves(reader);
	if (reader->header->data.offset < header_bytes)
		return fail_corrupt(reader->error, input, DATA_OFFSET,
				    "the records overlap the header");
	return 0;
}

static int read_ids(struct header_reader *reader, struct section ids, uint64_t offset)
{
	int result = ids.size_bytes ? load(reader, ids.offset, ids.size_bytes) : 1;

	if (!result)
		return fail_corrupt(reader->error, reader->input, offset,
				    "an event's IDs lie past the end of the file");
	if (result > 0 &&
	    !catalog_add_ids(reader->catalog, reader->catalog->events.count - 1,
			     reader->contents.bytes, (size_t)ids.size_bytes / sizeof(uint64_t)))
		return fail_corrupt(reader->error, reader->input, offset,
				    "the events have more than %u IDs", MOST_EVENT_IDS);
	return MIN(result, 0);
}

static int read_attrs(struct header_reader *reader)
{
	uint64_t slot_bytes = reader->slot_bytes, count, id_bytes = 0;
	const struct input *input = reader->input;
	struct cursor cursor;
	int result;

	if (slot_bytes < PERF_ATTR_SIZE_VER0 + SECTION_BYTES ||
	    slot_bytes > LARGEST_ATTR_SLOT_BYTES)
		return fail_corrupt(reader->error, input, SLOT_BYTES_OFFSET,
				    "an event's attributes cannot have %" PRIu64 " bytes",
				    slot_bytes);
	count = reader->attrs.size_bytes / slot_bytes;
	if (!count || count > MOST_EVENTS)
		return fail_corrupt(reader->error, input, ATTRS_OFFSET,
				    "the header claims %" PRIu64 " events", count);
	result = input_load(input, reader->attrs, &reader->table, reader->error);
	if (!result)
		return fail_corrupt(reader->error, input, input->size_bytes,
				    "the file ends before its list of events does");
	cursor = cursor_in(reader, &reader->table);
	for (uint64_t at = 0; at < count && result >= 0; at++) {
		size_t attr_bytes = (size_t)slot_bytes - SECTION_BYTES;
		uint64_t offset = reader->attrs.offset + at * slot_bytes + attr_bytes;
		struct section ids;

		catalog_add_event(reader->catalog, cursor_take(&cursor, attr_bytes), attr_bytes);
		ids = take_section(&cursor);
		id_bytes += MIN(ids.size_bytes, input->size_bytes);
		if (id_bytes > input->size_bytes)
			return fail_corrupt(reader->error, input, offset,
					    "the events claim more IDs than the file has room for");
		result = read_ids(reader, ids, offset);
	}
	return MIN(result, 0);
}

static int read_event_types(struct header_reader *reader)
{
	int result = load(reader, reader->event_types.offset, reader->event_types.size_bytes);
	struct cursor cursor = cursor_in(reader, &reader->contents);

	while (result > 0 && cursor_left(&cursor))
		feature_take_event_type(reader->catalog, &cursor);
	return MIN(result, 0);
}

/* Returns the size of sonde's first description, which follows the attributes; zero if none. */
static int64_t find_block(struct header_reader *reader, uint64_t offset)
{
	int result;

	if (offset + BLOCK_HEADER_BYTES > reader->header->data.offset)
		return 0;
	result = load(reader, offset, BLOCK_HEADER_BYTES);
	if (result <= 0)
		return result;
	return (int64_t)feature_block_bytes(reader->contents.bytes, reader->catalog->meta.swap);
}

static int read_block(struct header_reader *reader)
{
	uint64_t offset = reader->attrs.offset + reader->attrs.size_bytes;
	int64_t size_bytes = find_block(reader, offset);
	int result = size_bytes > 0 ? load(reader, offset, (uint64_t)size_bytes) : (int)size_bytes;

	if (result > 0 && !feature_parse_block(reader->catalog, loaded(reader)))
		warn_of_damage(reader, offset);
	return MIN(result, 0);
}

/* Returns 1, 0 if the table is not all there, or a negative errno. */
static int load_feature_table(struct header_reader *reader)
{
	struct section data = reader->header->data, table = { data.offset + data.size_bytes, 0 };
	struct cursor cursor;
	uint64_t first;
	int result;

	for (size_t at = 0; at < COUNT_OF(reader->features); at++)
		table.size_bytes +=
			(uint64_t)__builtin_popcountll(reader->features[at]) * SECTION_BYTES;
	if (!input_holds(reader->input, data))
		return 0;
	result = input_load(reader->input, table, &reader->table, reader->error);
	if (result <= 0 || data.size_bytes)
		return result;
	/* A recorder that is killed leaves the size zero, with records where the table would be. */
	cursor = cursor_in(reader, &reader->table);
	first = cursor_u64(&cursor);
	if (!table.size_bytes)
		return reader->input->size_bytes == data.offset;
	return first >= table.offset + table.size_bytes && first <= reader->input->size_bytes;
}

static bool is_whole(const struct header_reader *reader)
{
	struct cursor cursor = cursor_in(reader, &reader->table);

	while (cursor_left(&cursor)) {
		if (!input_holds(reader->input, take_section(&cursor)))
			return false;
	}
	return true;
}

static int read_features(struct header_reader *reader)
{
	struct cursor cursor = cursor_in(reader, &reader->table);

	for (unsigned int feature = 0; feature < FEATURE_COUNT; feature++) {
		struct section section;
		int result;

		if (!has_feature(reader, feature))
			continue;
		section = take_section(&cursor);
		if (!feature_is_used(feature)) {
			feature_skip(reader->catalog, feature);
			continue;
		}
		result = load(reader, section.offset, section.size_bytes);
		if (result < 0)
			return result;
		if (result && !feature_parse(reader->catalog, feature, loaded(reader)))
			warn_of_damage(reader, section.offset);
	}
	return 0;
}

static int read_file(struct header_reader *reader, uint64_t header_bytes)
{
	struct header *header = reader->header;
	int result = read_fields(reader, header_bytes), has_table;

	if (!result)
		result = read_attrs(reader);
	if (!result)
		result = read_event_types(reader);
	has_table = result ? result : load_feature_table(reader);
	if (has_table < 0)
		return has_table;
	header->has_members = has_feature(reader, FEATURE_DIRECTORY);
	header->cut = !has_table || !is_whole(reader);
	if (!has_table && (!header->data.size_bytes || !input_holds(reader->input, header->data)))
		header->data.size_bytes = UINT64_MAX;
	if (header->cut || !has_feature(reader, FEATURE_SONDE))
		result = read_block(reader);
	if (reader->catalog->has_block && !has_feature(reader, FEATURE_SONDE)) {
		header->cut = true; /* its table, if any, only points into the block */
		return result;
	}
	return result || !has_table ? result : read_features(reader);
}

/* A pipe that sonde wrote ends with symbols, which are of most use before the first sample. */
static int read_pipe_ending(struct header_reader *reader)
{
	uint64_t footer_offset = reader->input->size_bytes - FOOTER_BYTES, size_bytes;
	int result = load(reader, footer_offset, FOOTER_BYTES);
	struct cursor cursor = cursor_in(reader, &reader->contents);
	const uint8_t *start = cursor_take(&cursor, RECORD_HEADER_BYTES + MAGIC_BYTES);

	if (result <= 0 || !start ||
	    memcmp(start + RECORD_HEADER_BYTES, FOOTER_MAGIC, MAGIC_BYTES) != 0)
		return MIN(result, 0);
	size_bytes = cursor_u64(&cursor);
	result = load(reader, footer_offset - size_bytes, size_bytes);
	cursor = cursor_in(reader, &reader->contents);
	while (result > 0 && cursor_left(&cursor) >= RECORD_HEADER_BYTES) {
		struct sonde_record record = record_at(cursor.at, cursor.swap);

		if (record.type != RECORD_EVENT_TYPE || !cursor_take(&cursor, record.size_bytes) ||
		    !feature_parse_record(reader->catalog, &record))
			break;
	}
	buffer_free(&reader->catalog->pieces);
	return MIN(result, 0);
}

int header_read(const struct input *input, struct blob start, const struct notifier *notifier,
		struct catalog *catalog, struct header *header, struct sonde_error *error)
{
	struct header_reader reader = {
		.input = input,
		.notifier = notifier,
		.catalog = catalog,
		.header = header,
		.error = error,
	};
	uint64_t header_bytes = 0;
	int result = read_magic(&reader, start, &header_bytes);

	*header = (struct header){ .data = { PIPE_HEADER_BYTES, UINT64_MAX } };
	catalog->meta.pipe = header_bytes == PIPE_HEADER_BYTES;
	if (!result)
		result = catalog->meta.pipe ? read_pipe_ending(&reader)
					    : read_file(&reader, header_bytes);
	header->cut |= input->cut;
	buffer_free(&reader.table);
	buffer_free(&reader.contents);
	return result;
}

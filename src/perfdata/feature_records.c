/* The records that stand in for a file's header in a pipe, and others that describe. */
#include "perfdata/features.h"
#include "perfdata/rate_change.h"

static struct blob rest_of(const struct cursor *cursor)
{
	return (struct blob){ cursor->at, cursor_left(cursor) };
}

static bool parse_attr(struct catalog *catalog, struct cursor *cursor)
{
	struct cursor ahead = *cursor;
	const uint8_t *attr;
	uint32_t attr_bytes;

	cursor_u32(&ahead); /* the type */
	attr_bytes = cursor_u32(&ahead);
	if (!attr_bytes)
		attr_bytes = PERF_ATTR_SIZE_VER0;
	attr = cursor_take(cursor, attr_bytes);
	return attr && attr_bytes >= PERF_ATTR_SIZE_VER0 &&
	       catalog_add_event(catalog, attr, attr_bytes) &&
	       catalog_add_ids(catalog, catalog->events.count - 1, cursor->at,
			       cursor_left(cursor) / sizeof(uint64_t));
}

static bool add_piece(struct catalog *catalog, struct blob piece)
{
	if (catalog->pieces.size_bytes > LARGEST_SECTION_BYTES)
		return false;
	buffer_add(&catalog->pieces, piece.bytes, piece.size_bytes);
	catalog->out_of_memory |= catalog->pieces.failed;
	return true;
}

static bool parse_block_piece(struct catalog *catalog, struct blob piece)
{
	struct buffer *pieces = &catalog->pieces;
	uint64_t block_bytes;
	bool intact;

	/* In a file that can seek, the final block was read first. */
	if (catalog->has_ending)
		return true;
	if (!add_piece(catalog, piece))
		return false;
	if (pieces->size_bytes < BLOCK_HEADER_BYTES)
		return true;
	block_bytes = feature_block_bytes(pieces->bytes, catalog->meta.swap);
	if (pieces->size_bytes < block_bytes)
		return true;
	intact = block_bytes &&
		 feature_parse_block(catalog, (struct blob){ pieces->bytes, (size_t)block_bytes });
	buffer_free(pieces);
	return intact;
}

static bool add_rate_change(struct catalog *catalog, struct cursor *cursor)
{
	struct sonde_rate_change change;

	if (!rate_change_parse(cursor, &change) || change.event >= catalog->events.count)
		return false;
	catalog->out_of_memory |= !array_push(&catalog->meta.rate_changes, change);
	return true;
}

static bool parse_event_type(struct catalog *catalog, struct cursor *cursor)
{
	struct cursor ahead = *cursor;
	const uint8_t *magic = cursor_take(&ahead, MAGIC_BYTES);

	if (magic && !memcmp(magic, PIECE_MAGIC, MAGIC_BYTES))
		return parse_block_piece(catalog, rest_of(&ahead));
	if (magic && !memcmp(magic, RATE_CHANGE_MAGIC, MAGIC_BYTES))
		return add_rate_change(catalog, &ahead);
	if (magic && memcmp(magic, FOOTER_MAGIC, MAGIC_BYTES) != 0)
		feature_take_event_type(catalog, cursor);
	return magic;
}

static void parse_event_update(struct catalog *catalog, struct cursor *cursor)
{
	enum {
		UPDATE_NAME = 2
	};
	uint64_t kind = cursor_u64(cursor);
	int event = catalog_event_of_id(catalog, cursor_u64(cursor));

	if (kind == UPDATE_NAME && event >= 0)
		catalog_name_event(catalog, (size_t)event,
				   catalog_keep_string(catalog, cursor->at, cursor_left(cursor)),
				   NAME_FROM_UPDATE);
}

static void parse_time_conversion(struct catalog *catalog, struct cursor *cursor)
{
	struct meta_time_conversion *conversion = &catalog->meta.time_conversion;

	conversion->shift = cursor_u64(cursor);
	conversion->multiplier = cursor_u64(cursor);
	conversion->zero = cursor_u64(cursor);
	conversion->present = !cursor->overrun;
	if (!cursor_left(cursor))
		return;
	conversion->cycles = cursor_u64(cursor);
	conversion->mask = cursor_u64(cursor);
	cursor_u8(cursor); /* whether `zero` is valid */
	conversion->short_counter = cursor_u8(cursor);
}

static bool parse_simpleperf_ids(struct catalog *catalog, struct cursor *cursor)
{
	for (uint64_t left = cursor_u64(cursor); left; left--) {
		uint64_t event = cursor_u64(cursor);
		const uint8_t *id = cursor_take(cursor, sizeof(uint64_t));

		if (!id || event >= catalog->events.count ||
		    !catalog_add_ids(catalog, (size_t)event, id, 1))
			return false;
	}
	return true;
}

/* simpleperf's records with a 32-bit size and then that many bytes. */
static bool parse_simpleperf_text(struct catalog *catalog, uint32_t type, struct cursor *cursor)
{
	uint32_t size_bytes = cursor_u32(cursor);
	struct blob text = { cursor_take(cursor, size_bytes), size_bytes };

	if (!text.bytes)
		return false;
	if (type != RECORD_SIMPLEPERF_KERNEL_SYMBOL)
		return feature_parse(catalog, FEATURE_TRACING_DATA, text);
	catalog->meta.kallsyms = catalog_keep(catalog, text.bytes, text.size_bytes);
	return true;
}

/* simpleperf splits a record that is too large for the 16-bit size. */
static bool parse_joined_record(struct catalog *catalog)
{
	struct cursor cursor =
		cursor_over(catalog->pieces.bytes, catalog->pieces.size_bytes, catalog->meta.swap);
	uint32_t type = cursor_u32(&cursor);
	bool intact = true;

	cursor_u32(&cursor);
	if (type == RECORD_SIMPLEPERF_EVENT_ID)
		intact = parse_simpleperf_ids(catalog, &cursor);
	else if (type == RECORD_SIMPLEPERF_KERNEL_SYMBOL ||
		 type == RECORD_SIMPLEPERF_TRACING_DATA || type == RECORD_TRACING_DATA)
		intact = parse_simpleperf_text(catalog, type, &cursor);
	buffer_free(&catalog->pieces);
	return intact;
}

bool feature_parse_record(struct catalog *catalog, const struct sonde_record *record)
{
	struct cursor cursor = cursor_over(record->bytes, record->size_bytes, catalog->meta.swap);
	uint64_t feature;

	cursor_take(&cursor, RECORD_HEADER_BYTES);
	switch (record->type) {
	case RECORD_ATTR:
		return parse_attr(catalog, &cursor);
	case RECORD_EVENT_TYPE:
		return parse_event_type(catalog, &cursor);
	case RECORD_BUILD_ID:
		return catalog->has_ending ||
		       feature_parse(catalog, FEATURE_BUILD_ID,
				     (struct blob){ record->bytes, record->size_bytes });
	case RECORD_FEATURE:
		feature = cursor_u64(&cursor);
		/* sonde repeats these for perf; its blocks say the same and more. */
		return catalog->has_block || feature_parse(catalog, feature, rest_of(&cursor));
	case RECORD_EVENT_UPDATE:
		parse_event_update(catalog, &cursor);
		break;
	case RECORD_TIME_CONV:
		parse_time_conversion(catalog, &cursor);
		break;
	case RECORD_AUXTRACE_INFO:
		catalog->meta.auxtrace_info =
			catalog_keep(catalog, cursor.at, cursor_left(&cursor));
		break;
	case RECORD_TRACING_DATA:
		/* In a pipe the data follows the record. Old simpleperf has it inside. */
		return catalog->meta.pipe || parse_simpleperf_text(catalog, record->type, &cursor);
	case RECORD_SIMPLEPERF_TRACING_DATA:
	case RECORD_SIMPLEPERF_KERNEL_SYMBOL:
		return parse_simpleperf_text(catalog, record->type, &cursor);
	case RECORD_SIMPLEPERF_EVENT_ID:
		return parse_simpleperf_ids(catalog, &cursor);
	case RECORD_SIMPLEPERF_SPLIT:
		return add_piece(catalog, rest_of(&cursor));
	case RECORD_SIMPLEPERF_SPLIT_END:
		return parse_joined_record(catalog);
	default:
		break;
	}
	return !cursor.overrun;
}

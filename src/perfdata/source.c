#include "perfdata/source.h"

#include <inttypes.h>

#include "perfdata/features.h"

#define SMALLEST_READ_BYTES 4096
/* Copied stacks that are mostly zero shrink a thousandfold; this is well beyond that. */
#define LARGEST_RATIO 8192
#define UNCHECKED_UNPACKED_BYTES (256U << 20)

/* What a step returns, besides 0 at the end and a negative errno. */
enum {
	MADE_RUN = 1,
	GO_ON = 2
};

static const uint8_t *lane_at(const struct lane *lane)
{
	return lane->chunk->bytes + lane->start;
}

static uint32_t lane_left(const struct lane *lane)
{
	return lane->end - lane->start;
}

/* Makes room after an incomplete record, leaving alone the bytes that runs still use. */
static bool lane_make_room(struct lane *lane, struct chunk_pool *pool)
{
	struct chunk *old = lane->chunk, *fresh = old;

	if (old && CHUNK_BYTES - lane->end >= SMALLEST_READ_BYTES)
		return true;
	if (!old || old->users > 1)
		fresh = chunk_take(pool, CHUNK_BYTES);
	if (!fresh)
		return false;
	if (old)
		memmove(fresh->bytes, lane_at(lane), lane_left(lane));
	if (fresh != old)
		chunk_release(pool, old);
	*lane = (struct lane){ fresh, 0, lane_left(lane) };
	return true;
}

static void skip_plain(struct source *source, uint32_t size_bytes)
{
	source->plain.start += size_bytes;
	source->offset += size_bytes;
}

static uint64_t offset_of(const struct source *source, const struct lane *lane)
{
	return lane == &source->plain ? source->offset : source->packed_offset;
}

static void make_run(struct source *source, struct lane *lane, uint32_t size_bytes, struct run *run)
{
	*run = (struct run){ .offset = offset_of(source, lane),
			     .chunk = lane->chunk,
			     .at = lane_at(lane),
			     .size_bytes = size_bytes,
			     .loaded_bytes = size_bytes,
			     .packed = lane != &source->plain };
	lane->chunk->users++;
	lane->start += size_bytes;
	if (!run->packed)
		source->offset += size_bytes;
}

/* The lane starts with a whole kernel record. */
static void take_kernel_records(struct source *source, const struct source_context *context,
				struct lane *lane, struct run *run)
{
	const struct catalog *catalog = context->catalog;
	const uint8_t *start = lane_at(lane), *at = start, *end = start + lane_left(lane);
	bool swap = catalog->meta.swap, timed = context->timed;
	uint64_t first_ns = 0, last_ns = 0;

	while (end - at >= RECORD_HEADER_BYTES) {
		struct sonde_record record = record_at(at, swap);
		uint64_t time_ns;

		if (record.type >= RECORD_USER_START || record.size_bytes < RECORD_HEADER_BYTES ||
		    record.size_bytes > (size_t)(end - at))
			break;
		time_ns = timed ? catalog_time_of(catalog, &record) : 0;
		if (time_ns < last_ns)
			break;
		if (at == start)
			first_ns = time_ns;
		last_ns = time_ns;
		at += record.size_bytes;
	}
	make_run(source, lane, (uint32_t)(at - start), run);
	run->time_ns = first_ns;
	if (last_ns)
		source->latest_ns = last_ns;
}

/* The record may be incomplete, and then yields the blocks that are whole. */
static int start_unpacking(struct source *source, struct source_context *context,
			   const struct sonde_record *record, bool whole, struct sonde_error *error)
{
	struct cursor cursor =
		cursor_over(record->bytes, record->size_bytes, context->catalog->meta.swap);
	uint64_t size_bytes;

	cursor_take(&cursor, RECORD_HEADER_BYTES);
	size_bytes =
		record->type == RECORD_COMPRESSED2 ? cursor_u64(&cursor) : cursor_left(&cursor);
	if (whole && (cursor.overrun || size_bytes > cursor_left(&cursor)))
		return fail_corrupt(error, &source->input, source->offset,
				    "compressed data is longer than its record");
	if (!source->zstd)
		source->zstd = ZSTD_createDCtx();
	if (!source->zstd)
		return fail_memory(error);
	source->packed =
		(ZSTD_inBuffer){ cursor.at, (size_t)MIN(size_bytes, cursor_left(&cursor)), 0 };
	source->packed_offset = source->offset;
	source->unpacking = true;
	context->catalog->meta.compressed = true;
	return GO_ON;
}

static int unpack(struct source *source, struct source_context *context, struct sonde_error *error)
{
	struct lane *lane = &source->unpacked;
	ZSTD_outBuffer out;
	size_t status;

	if (!lane_make_room(lane, &context->pool))
		return fail_memory(error);
	out = (ZSTD_outBuffer){ lane->chunk->bytes + lane->end, CHUNK_BYTES - lane->end, 0 };
	status = ZSTD_decompressStream(source->zstd, &out, &source->packed);
	if (ZSTD_isError(status))
		return fail_corrupt(error, &source->input, source->packed_offset,
				    "bad zstd data: %s", ZSTD_getErrorName(status));
	lane->end += (uint32_t)out.pos;
	source->unpacked_bytes += out.pos;
	source->unpacking = source->packed.pos < source->packed.size || out.pos == out.size;
	if (source->unpacked_bytes > UNCHECKED_UNPACKED_BYTES &&
	    source->unpacked_bytes / LARGEST_RATIO > source->offset)
		return fail_corrupt(error, &source->input, source->packed_offset,
				    "compressed records grow more than %d times", LARGEST_RATIO);
	return GO_ON;
}

static bool is_compressed(uint32_t type)
{
	return type == RECORD_COMPRESSED || type == RECORD_COMPRESSED2;
}

static int end_early(struct source *source)
{
	source->cut = true;
	return 0;
}

/* Copies what follows a record. The buffer grows only as the bytes arrive. */
static int read_payload(struct source *source, uint64_t size_bytes, struct sonde_error *error)
{
	uint32_t at_hand = (uint32_t)MIN(size_bytes, lane_left(&source->plain));
	struct buffer *payload = &source->payload;

	if (size_bytes > LARGEST_SECTION_BYTES)
		return fail_corrupt(error, &source->input, source->offset,
				    "%" PRIu64 " bytes of trace are over the limit of 1 GiB",
				    size_bytes);
	payload->size_bytes = 0;
	buffer_add(payload, lane_at(&source->plain), at_hand);
	skip_plain(source, at_hand);
	while (payload->size_bytes < size_bytes) {
		size_t step = (size_t)MIN(size_bytes - payload->size_bytes, CHUNK_BYTES);
		uint8_t *room = buffer_extend(payload, step);
		ssize_t got = room ? input_read(&source->input, room, step, source->offset, error)
				   : fail_memory(error);

		if (got <= 0)
			return got ? (int)got : end_early(source);
		payload->size_bytes -= step - (size_t)got;
		source->offset += (uint64_t)got;
	}
	return payload->failed ? fail_memory(error) : MADE_RUN;
}

static int skip_payload(struct source *source, uint64_t size_bytes, struct sonde_error *error)
{
	if (!source->input.seekable)
		return read_payload(source, size_bytes, error);
	if (source->end_offset != UINT64_MAX && size_bytes > source->end_offset - source->offset)
		return fail_corrupt(error, &source->input, source->offset,
				    "%" PRIu64 " bytes of trace run past the end of the records",
				    size_bytes);
	if (!input_holds(&source->input, (struct section){ source->offset, size_bytes }))
		return end_early(source);
	source->plain.start += (uint32_t)MIN(size_bytes, lane_left(&source->plain));
	source->offset += size_bytes;
	return MADE_RUN;
}

/* Deals with the bytes that two kinds of record have beyond their stated size. */
static int take_payload(struct source *source, struct catalog *catalog,
			const struct sonde_record *record, struct sonde_error *error)
{
	struct cursor cursor = cursor_over(record->bytes, record->size_bytes, catalog->meta.swap);
	int result;

	cursor_take(&cursor, RECORD_HEADER_BYTES);
	if (record->type == RECORD_AUXTRACE)
		return skip_payload(source, cursor_u64(&cursor), error);
	if (record->type != RECORD_TRACING_DATA || !catalog->meta.pipe)
		return MADE_RUN;
	result = read_payload(source, cursor_u32(&cursor), error);
	if (result > 0)
		feature_parse(catalog, FEATURE_TRACING_DATA,
			      (struct blob){ source->payload.bytes, source->payload.size_bytes });
	return result;
}

static int take_user_record(struct source *source, struct source_context *context,
			    struct lane *lane, struct run *run, struct sonde_error *error)
{
	struct catalog *catalog = context->catalog;
	struct sonde_record record = record_at(lane_at(lane), catalog->meta.swap);
	bool plain = lane == &source->plain;
	int result = MADE_RUN;

	if (!feature_parse_record(catalog, &record)) {
		if (record.type == RECORD_ATTR)
			return fail_corrupt(
				error, &source->input, offset_of(source, lane),
				"an event's attributes are malformed, or there are too many");
		if (!context->warned_of_damage)
			notify(&context->notifier,
			       "%s: offset %" PRIu64 ": skipped a damaged %s record",
			       source->input.name, offset_of(source, lane),
			       sonde_record_type_name(record.type));
		context->warned_of_damage = true;
	}
	if (plain && is_compressed(record.type))
		result = start_unpacking(source, context, &record, true, error);
	if (result < 0)
		return result;
	make_run(source, lane, record.size_bytes, run);
	result = plain ? take_payload(source, catalog, &record, error) : MADE_RUN;
	if (result > 0 && catalog->out_of_memory)
		result = fail_memory(error);
	if (result <= 0)
		chunk_release(&context->pool, run->chunk);
	return result;
}

static bool is_text(const uint8_t *bytes, size_t size_bytes)
{
	for (size_t at = 0; at < size_bytes; at++) {
		if ((bytes[at] < ' ' || bytes[at] > '~') && bytes[at] != '\n')
			return false;
	}
	return true;
}

/* perf's messages end up among its records when both go to one place. No header looks like text. */
static bool skip_message(struct source *source)
{
	const uint8_t *at = lane_at(&source->plain), *newline;
	uint32_t left = lane_left(&source->plain);

	if (!is_text(at, RECORD_HEADER_BYTES))
		return false;
	newline = memchr(at, '\n', left);
	if (newline)
		left = (uint32_t)(newline + 1 - at);
	if (!is_text(at, left))
		return false;
	skip_plain(source, left);
	source->has_text = true;
	return true;
}

static int end_of_input(struct source *source, struct source_context *context,
			struct sonde_error *error)
{
	uint32_t left = lane_left(&source->plain);
	bool bounded = source->end_offset != UINT64_MAX;

	if (bounded && left && source->offset + left == source->end_offset)
		return fail_corrupt(error, &source->input, source->offset,
				    "a record runs past the end of the data section");
	if (source->has_text && is_text(lane_at(&source->plain), left))
		left = 0;
	source->cut |= left || lane_left(&source->unpacked) ||
		       (bounded && source->offset < source->end_offset);
	if (left > RECORD_HEADER_BYTES) {
		struct sonde_record record =
			record_at(lane_at(&source->plain), context->catalog->meta.swap);

		if (is_compressed(record.type)) {
			record.size_bytes = left;
			source->plain.end = source->plain.start;
			source->end_offset = source->offset;
			return start_unpacking(source, context, &record, false, error);
		}
	}
	return 0;
}

static int refill(struct source *source, struct source_context *context, struct sonde_error *error)
{
	struct lane *lane = &source->plain;
	uint64_t offset = source->offset + lane_left(lane);
	ssize_t got = 0;

	if (!lane_make_room(lane, &context->pool))
		return fail_memory(error);
	if (offset < source->end_offset &&
	    (!source->input.seekable || offset < source->input.size_bytes))
		got = input_read(&source->input, lane->chunk->bytes + lane->end,
				 (size_t)MIN(CHUNK_BYTES - lane->end, source->end_offset - offset),
				 offset, error);
	if (got <= 0)
		return got ? (int)got : end_of_input(source, context, error);
	lane->end += (uint32_t)got;
	return GO_ON;
}

/* Makes a run from a lane. Returns as a step does, but GO_ON only if the lane needs more bytes. */
static int take_from(struct source *source, struct source_context *context, struct lane *lane,
		     struct run *run, struct sonde_error *error)
{
	const struct meta *meta = &context->catalog->meta;
	struct sonde_record record;

	do {
		if (lane_left(lane) < RECORD_HEADER_BYTES)
			return GO_ON;
	} while (meta->pipe && lane == &source->plain && skip_message(source));
	record = record_at(lane_at(lane), meta->swap);
	if (record.size_bytes < RECORD_HEADER_BYTES) {
		/* A crash can leave zeros, or part of the feature table, after the last record. */
		if (source->cut && source->end_offset == UINT64_MAX)
			return 0;
		return fail_corrupt(error, &source->input, offset_of(source, lane),
				    "a record claims to have %" PRIu32 " bytes", record.size_bytes);
	}
	if (record.size_bytes > lane_left(lane))
		return GO_ON;
	if (record.type >= RECORD_USER_START)
		return take_user_record(source, context, lane, run, error);
	if (!meta->events.count)
		return fail_corrupt(error, &source->input, offset_of(source, lane),
				    "a record comes before any event is described");
	take_kernel_records(source, context, lane, run);
	return MADE_RUN;
}

int source_next(struct source *source, struct source_context *context, struct run *run,
		struct sonde_error *error)
{
	int result;

	do {
		result = take_from(source, context, &source->unpacked, run, error);
		if (result != GO_ON)
			break;
		if (source->unpacking) {
			result = unpack(source, context, error);
			continue;
		}
		result = take_from(source, context, &source->plain, run, error);
		if (result == GO_ON)
			result = refill(source, context, error);
	} while (result == GO_ON);
	return result;
}

void source_end(struct source *source, struct source_context *context)
{
	chunk_release(&context->pool, source->plain.chunk);
	chunk_release(&context->pool, source->unpacked.chunk);
	source->plain = source->unpacked = (struct lane){ 0 };
	ZSTD_freeDCtx(source->zstd);
	source->zstd = NULL;
	buffer_free(&source->payload);
	source->ended = true;
}

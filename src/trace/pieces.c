#include "trace/pieces.h"

#include "base/file.h"
#include "trace/flow.h"
#include "trace/packet.h"

enum {
	INPUT_BYTES = 64 << 10,
	/* Sources sync every few kilobytes, so one is usually this near a piece's end. */
	SYNC_SEARCH_BYTES = 16 << 10,
	SPARE_MAX = 8,
	PEEK_BYTES = 64,
	ASYNC_LEAST_ZEROS = 5,
	NO_LANE = -1,
	LANE_UNSEEN = -2,
};

struct splitter_buffer {
	struct frames frames;
	bool open; /* the next segment goes on from the last */
	ARRAY(uint32_t) busy_lanes;
	int32_t lane_of_id[FRAME_ID_COUNT];
};

static const struct capture_segment *current_segment(const struct splitter *splitter)
{
	return &splitter->capture->segments.items[splitter->segment];
}

static struct splitter_buffer *current_buffer(const struct splitter *splitter)
{
	return &splitter->buffers.items[current_segment(splitter)->buffer];
}

/* Returns the lane, NO_LANE for bytes that belong to no source, or -ENOMEM. */
static int find_lane(struct splitter *splitter, int source)
{
	uint32_t buffer = current_segment(splitter)->buffer;
	uint64_t number = table_get(&splitter->lane_index, buffer, (uint64_t)source);
	struct piece lane = { .lane = (uint32_t)splitter->lanes.count, .source = (uint32_t)source };

	if (source < 0 || number)
		return (int)number - 1;
	if (!array_push(&splitter->lanes, lane) ||
	    !table_put(&splitter->lane_index, buffer, (uint64_t)source, splitter->lanes.count))
		return -ENOMEM;
	return (int)lane.lane;
}

static struct buffer take_spare(struct splitter *splitter)
{
	return splitter->spare.count ? splitter->spare.items[--splitter->spare.count]
				     : (struct buffer){ 0 };
}

void splitter_recycle(struct splitter *splitter, struct piece *piece)
{
	piece->memory.size_bytes = 0;
	if (!piece->memory.bytes || splitter->spare.count == SPARE_MAX ||
	    !array_push(&splitter->spare, piece->memory))
		buffer_free(&piece->memory);
	*piece = (struct piece){ 0 };
}

/* Hands over a lane's bytes up to `end`. Those from `keep` on start its next piece. */
static int cut(struct splitter *splitter, struct piece *lane, size_t keep, size_t end)
{
	struct piece piece = *lane;

	piece.memory.size_bytes = end;
	if (!array_push(&splitter->ready, piece))
		return -ENOMEM;
	lane->offset += end - lane->priming_bytes;
	lane->priming_bytes = end - keep;
	lane->first = lane->last = lane->lost = false;
	if (piece.last) {
		lane->memory = (struct buffer){ 0 };
		return 0;
	}
	end = lane->memory.size_bytes;
	lane->memory = take_spare(splitter);
	lane->segment = *current_segment(splitter);
	buffer_add(&lane->memory, piece.memory.bytes + keep, end - keep);
	return lane->memory.failed ? -ENOMEM : 0;
}

static int cut_at_sync(struct splitter *splitter, struct piece *lane)
{
	const struct capture_source *source = &splitter->capture->sources.items[lane->source];
	size_t size_bytes = lane->memory.size_bytes;

	for (size_t back = SYNC_SEARCH_BYTES; source->decodable; back *= 8) {
		size_t from = size_bytes - MIN(back, piece_size_bytes(lane));
		size_t sync = from + trace_find_sync(&source->config, lane->memory.bytes + from,
						     size_bytes - from);

		if (sync + TRACE_PRIMING_BYTES <= size_bytes)
			return cut(splitter, lane, sync, sync + TRACE_PRIMING_BYTES);
		if (from == lane->priming_bytes)
			break;
	}
	return cut(splitter, lane, size_bytes, size_bytes);
}

static int close_lanes(struct splitter *splitter, bool lost)
{
	struct splitter_buffer *buffer = current_buffer(splitter);

	for (size_t i = 0; i < buffer->busy_lanes.count; i++) {
		struct piece *lane = &splitter->lanes.items[buffer->busy_lanes.items[i]];

		lane->last = true;
		lane->lost = lost;
		if (cut(splitter, lane, lane->memory.size_bytes, lane->memory.size_bytes))
			return -ENOMEM;
	}
	buffer->busy_lanes.count = 0;
	for (size_t id = 0; id < FRAME_ID_COUNT; id++)
		buffer->lane_of_id[id] = LANE_UNSEEN;
	return 0;
}

static int open_lane(struct splitter *splitter, int source)
{
	int index = find_lane(splitter, source);
	struct piece *lane;

	if (index < 0)
		return index;
	if (!array_push(&current_buffer(splitter)->busy_lanes, (uint32_t)index))
		return -ENOMEM;
	lane = &splitter->lanes.items[index];
	lane->first = true;
	lane->memory = take_spare(splitter);
	lane->segment = *current_segment(splitter);
	return index;
}

static int take_bytes(struct splitter *splitter, struct splitter_buffer *buffer, int id)
{
	const struct capture *capture = splitter->capture;
	size_t room_bytes = MIN((size_t)INPUT_BYTES, capture->piece_bytes);
	struct piece *lane;
	uint8_t *out;

	if (buffer->lane_of_id[id] == LANE_UNSEEN) {
		int index = open_lane(splitter,
				      capture_source_of(capture, current_segment(splitter), id));

		if (index == -ENOMEM)
			return index;
		buffer->lane_of_id[id] = index;
	}
	if (buffer->lane_of_id[id] == NO_LANE) {
		uint8_t dropped[1024];
		size_t size_bytes = frames_take(&buffer->frames, dropped, sizeof(dropped));

		splitter->unclaimed_bytes += id && id <= FRAME_ID_LAST ? size_bytes : 0;
		return 0;
	}
	lane = &splitter->lanes.items[buffer->lane_of_id[id]];
	out = buffer_extend(&lane->memory, room_bytes);
	if (!out)
		return -ENOMEM;
	lane->memory.size_bytes -= room_bytes - frames_take(&buffer->frames, out, room_bytes);
	lane->segment.to_order = current_segment(splitter)->to_order;
	return piece_size_bytes(lane) >= capture->piece_bytes ? cut_at_sync(splitter, lane) : 0;
}

/* A source that was switched off and on again starts with a sync. */
static bool starts_afresh(const struct capture *capture, const struct capture_segment *segment)
{
	uint8_t input[PEEK_BYTES], data[ASYNC_LEAST_ZEROS], zeros[ASYNC_LEAST_ZEROS] = { 0 };
	ssize_t size_bytes =
		file_read_at(capture->files.items[segment->file].fd, input,
			     MIN(sizeof(input), segment->size_bytes), segment->file_offset);
	struct frames frames;
	size_t count = 0;

	frames_init(&frames, segment->layout);
	frames_feed(&frames, input, (size_t)MAX(size_bytes, 0));
	while (count < sizeof(data) && frames_peek(&frames) >= (segment->layout != FRAMES_RAW))
		count += frames_take(&frames, data + count, sizeof(data) - count);
	return capture->history.machine && count == sizeof(data) && !memcmp(data, zeros, count);
}

static int end_segment(struct splitter *splitter, bool cut_short)
{
	const struct capture *capture = splitter->capture;
	struct capture_segment segment = *current_segment(splitter);
	struct splitter_buffer *buffer = current_buffer(splitter);
	bool lost = segment.lost || cut_short;
	int result = 0;

	buffer->open = segment.successor && !lost &&
		       !starts_afresh(capture, &capture->segments.items[segment.successor]);
	/* A loss needs a source to be told of, even if nothing else came. */
	segment.layout = FRAMES_RAW;
	if (lost && !buffer->busy_lanes.count &&
	    open_lane(splitter, capture_source_of(capture, &segment, 0)) == -ENOMEM)
		return -ENOMEM;
	if (!buffer->open)
		result = close_lanes(splitter, lost);
	splitter->segment++;
	splitter->segment_bytes = 0;
	splitter->in_segment = false;
	return result;
}

static int begin_segment(struct splitter *splitter)
{
	if (!splitter->input)
		splitter->input = malloc(INPUT_BYTES);
	if (!splitter->input || !array_extend(&splitter->buffers, splitter->capture->buffers.count))
		return -ENOMEM;
	splitter->in_segment = true;
	if (current_buffer(splitter)->open)
		return 0;
	frames_init(&current_buffer(splitter)->frames, current_segment(splitter)->layout);
	return close_lanes(splitter, false);
}

static int read_on(struct splitter *splitter, struct sonde_error *error)
{
	const struct capture_segment *segment = current_segment(splitter);
	uint64_t left_bytes = segment->size_bytes - splitter->segment_bytes;
	const struct capture_file *file;
	ssize_t size_bytes;

	if (!left_bytes)
		return end_segment(splitter, false) ? fail_memory(error) : 0;
	file = &splitter->capture->files.items[segment->file];
	size_bytes = file_read_at(file->fd, splitter->input, MIN(left_bytes, (uint64_t)INPUT_BYTES),
				  segment->file_offset + splitter->segment_bytes);
	if (size_bytes < 0)
		return fail_system(error, (int)size_bytes, "cannot read the trace in %s",
				   file->path);
	if (!size_bytes)
		return end_segment(splitter, true) ? fail_memory(error) : 0;
	splitter->segment_bytes += (uint64_t)size_bytes;
	splitter->done_bytes += (uint64_t)size_bytes;
	frames_feed(&current_buffer(splitter)->frames, splitter->input, (size_t)size_bytes);
	return 0;
}

static int advance(struct splitter *splitter, struct sonde_error *error)
{
	struct splitter_buffer *buffer;
	int id;

	if (!splitter->in_segment && begin_segment(splitter))
		return fail_memory(error);
	buffer = current_buffer(splitter);
	id = frames_peek(&buffer->frames);
	if (id == FRAMES_EMPTY)
		return read_on(splitter, error);
	if (id == FRAMES_BARRIER ? close_lanes(splitter, true) : take_bytes(splitter, buffer, id))
		return fail_memory(error);
	return 0;
}

int splitter_next(struct splitter *splitter, struct piece *piece, struct sonde_error *error)
{
	if (splitter->next_ready == splitter->ready.count)
		splitter->next_ready = splitter->ready.count = 0;
	while (!splitter->ready.count) {
		int result;

		if (splitter->segment == splitter->capture->segments.count)
			return 0;
		result = advance(splitter, error);
		if (result)
			return result;
	}
	*piece = splitter->ready.items[splitter->next_ready++];
	return 1;
}

void splitter_free(struct splitter *splitter)
{
	for (size_t i = splitter->next_ready; i < splitter->ready.count; i++)
		buffer_free(&splitter->ready.items[i].memory);
	for (size_t i = 0; i < splitter->lanes.count; i++)
		buffer_free(&splitter->lanes.items[i].memory);
	for (size_t i = 0; i < splitter->spare.count; i++)
		buffer_free(&splitter->spare.items[i]);
	for (size_t i = 0; i < splitter->buffers.count; i++)
		array_free(&splitter->buffers.items[i].busy_lanes);
	array_free(&splitter->ready);
	array_free(&splitter->lanes);
	array_free(&splitter->spare);
	array_free(&splitter->buffers);
	table_free(&splitter->lane_index);
	free(splitter->input);
	*splitter = (struct splitter){ .capture = splitter->capture };
}

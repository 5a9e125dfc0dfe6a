#include "trace/frames.h"

#include "base/array.h"
#include "base/cursor.h"

#define FULL_SYNC 0x7fffffffU

enum {
	SYNC_BYTES = 4,
	/* Every sync starts with this, which in a frame would select the prohibited ID 0x7f. */
	SYNC_FIRST_BYTE = 0xff,
	DSTREAM_BLOCK_BYTES = 512,
	DSTREAM_TRACE_BYTES = 504,
};

void frames_init(struct frames *frames, enum frame_layout layout)
{
	*frames = (struct frames){ .layout = layout,
				   .copy = frames_choose_copy(),
				   .synced = layout == FRAMES_MEMORY };
}

void frames_feed(struct frames *frames, const uint8_t *bytes, size_t size_bytes)
{
	frames->at = bytes;
	frames->end = size_bytes ? bytes + size_bytes : bytes;
	frames->fed_bytes += size_bytes;
}

static void add_data(struct frames *frames, uint8_t id, uint8_t byte)
{
	frames->ids[frames->data_count] = id;
	frames->data[frames->data_count++] = byte;
}

/* An even byte is an ID if its low bit is set. The last byte has one bit for each even byte: for
 * data its true low bit, and for an ID whether the next byte still belongs to the old source. */
static void take_apart(struct frames *frames, const uint8_t *frame)
{
	frames->data_at = frames->data_count = 0;
	for (unsigned int at = 0; at < FRAME_DATA_BYTES; at += 2) {
		uint8_t flag = frame[FRAME_DATA_BYTES] >> at / 2 & 1, before = frames->id;

		if (frame[at] & 1)
			frames->id = frame[at] >> 1;
		else
			add_data(frames, frames->id, frame[at] | flag);
		if (at + 1 < FRAME_DATA_BYTES)
			add_data(frames, flag ? before : frames->id, frame[at + 1]);
	}
}

static void meet_barrier(struct frames *frames)
{
	frames->barrier = true;
	frames->id = FRAME_ID_NULL;
}

static void gather_from_memory(struct frames *frames)
{
	size_t size_bytes =
		MIN((size_t)(frames->end - frames->at), (size_t)FRAME_BYTES - frames->held_count);
	size_t sync_bytes = 0;

	memcpy(frames->held + frames->held_count, frames->at, size_bytes);
	frames->at += size_bytes;
	frames->held_count += (uint8_t)size_bytes;
	if (frames->held_count < FRAME_BYTES)
		return;
	while (sync_bytes < FRAME_BYTES &&
	       load_u32(frames->held + sync_bytes, SWAP_LITTLE_ENDIAN) == FULL_SYNC)
		sync_bytes += SYNC_BYTES;
	frames->held_count = sync_bytes ? (uint8_t)(FRAME_BYTES - sync_bytes) : 0;
	if (!sync_bytes)
		take_apart(frames, frames->held);
	else if (sync_bytes == FRAME_BYTES)
		meet_barrier(frames);
	else
		memmove(frames->held, frames->held + sync_bytes, frames->held_count);
}

static void gather_from_port(struct frames *frames)
{
	uint8_t byte = *frames->at++;

	frames->last_word = frames->last_word >> 8 | (uint32_t)byte << 24;
	if (frames->last_word == FULL_SYNC) {
		/* All that may be held is the start of this sync's second half. */
		if (frames->synced && frames->held_count != 1)
			meet_barrier(frames);
		frames->synced = true;
		frames->held_count = 0;
		return;
	}
	if (!frames->synced)
		return;
	frames->held[frames->held_count++] = byte;
	if (frames->held_count % 2 == 0 && frames->held[frames->held_count - 2] == SYNC_FIRST_BYTE)
		frames->held_count -= 2;
	if (frames->held_count == FRAME_BYTES) {
		frames->held_count = 0;
		take_apart(frames, frames->held);
	}
}

/* Skips a probe's own bytes, and returns how much trace follows without a break. */
static size_t trace_ahead(struct frames *frames)
{
	size_t left_bytes = (size_t)(frames->end - frames->at);
	size_t in_block = (frames->fed_bytes - left_bytes) % DSTREAM_BLOCK_BYTES;

	if (frames->layout != FRAMES_DSTREAM || !left_bytes)
		return left_bytes;
	if (in_block >= DSTREAM_TRACE_BYTES) {
		size_t skipped = MIN(left_bytes, DSTREAM_BLOCK_BYTES - in_block);

		frames->at += skipped;
		left_bytes -= skipped;
		in_block = 0;
	}
	return MIN(left_bytes, DSTREAM_TRACE_BYTES - in_block);
}

int frames_peek(struct frames *frames)
{
	if (frames->layout == FRAMES_RAW)
		return frames->at == frames->end ? FRAMES_EMPTY : FRAME_ID_NULL;
	while (frames->data_at == frames->data_count) {
		if (frames->barrier) {
			frames->barrier = false;
			return FRAMES_BARRIER;
		}
		if (!trace_ahead(frames))
			return FRAMES_EMPTY;
		if (frames->layout == FRAMES_MEMORY)
			gather_from_memory(frames);
		else
			gather_from_port(frames);
	}
	return frames->ids[frames->data_at];
}

static uint8_t *copy_whole_frames(struct frames *frames, uint8_t *out, size_t room_bytes)
{
	size_t count = MIN(trace_ahead(frames), room_bytes) / FRAME_BYTES;

	count = frames->copy(frames->at, count, frames->id, &out);
	frames->at += count * FRAME_BYTES;
	if (count)
		frames->last_word = load_u32(frames->at - SYNC_BYTES, SWAP_LITTLE_ENDIAN);
	return out;
}

size_t frames_take(struct frames *frames, uint8_t *out, size_t room_bytes)
{
	uint8_t *next = out, *end = out + room_bytes, id = frames->ids[frames->data_at];

	if (frames->layout == FRAMES_RAW) {
		size_t size_bytes = MIN(room_bytes, (size_t)(frames->end - frames->at));

		memcpy(out, frames->at, size_bytes);
		frames->at += size_bytes;
		return size_bytes;
	}
	while (next < end && frames->data_at < frames->data_count &&
	       frames->ids[frames->data_at] == id)
		*next++ = frames->data[frames->data_at++];
	if (frames->data_at == frames->data_count && frames->id == id)
		next = copy_whole_frames(frames, next, (size_t)(end - next));
	return (size_t)(next - out);
}

/* The CoreSight formatter, undone: 16-byte frames back into the bytes of each trace source. */
#ifndef TRACE_FRAMES_H
#define TRACE_FRAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum frame_layout {
	FRAMES_RAW,	/* one source's bytes, with no frames */
	FRAMES_MEMORY,	/* aligned frames, from an ETB, ETF or ETR */
	FRAMES_TPIU,	/* frames among full and half syncs, from a trace port */
	FRAMES_DSTREAM, /* the same, in blocks of 512 bytes that end with a probe's 8 */
};

enum {
	FRAME_BYTES = 16,
	FRAME_DATA_BYTES = 15,
	FRAME_ID_NULL = 0,    /* padding, bytes of an unknown source, and all of a raw stream */
	FRAME_ID_LAST = 0x6f, /* higher IDs are triggers and the like */
	FRAME_ID_COUNT = 0x80,

	FRAMES_EMPTY = -1,
	FRAMES_BARRIER = -2,
};

/* Copies the data of up to `count` frames while they hold only bytes of source `id`. Each frame may
 * write 16 bytes. Advances *out, and returns how many frames it took. */
typedef size_t frames_copy_fn(const uint8_t *frames, size_t count, uint8_t id, uint8_t **out);

frames_copy_fn frames_copy_portable;
/* Returns the fastest that this processor runs. */
frames_copy_fn *frames_choose_copy(void);

struct frames {
	enum frame_layout layout;
	frames_copy_fn *copy;
	const uint8_t *at, *end;
	uint64_t fed_bytes; /* up to `end` */
	uint8_t id;
	bool synced, barrier;
	uint32_t last_word; /* the four bytes before `at`, the latest highest */

	/* A frame that is being gathered, and one that has been taken apart. */
	uint8_t held[FRAME_BYTES], held_count;
	uint8_t data[FRAME_DATA_BYTES], ids[FRAME_DATA_BYTES], data_at, data_count;
};

void frames_init(struct frames *frames, enum frame_layout layout);
/* Gives the next input, which is borrowed until frames_peek() returns FRAMES_EMPTY. It may be cut
 * anywhere. */
void frames_feed(struct frames *frames, const uint8_t *bytes, size_t size_bytes);

/* Returns the ID of the source whose bytes come next, FRAMES_EMPTY, or once FRAMES_BARRIER where
 * every source has lost bytes. */
int frames_peek(struct frames *frames);
/* After frames_peek() gave an ID, copies at least one byte of that source. Returns how many. */
size_t frames_take(struct frames *frames, uint8_t *out, size_t room_bytes);

#endif

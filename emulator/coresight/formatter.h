/* The CoreSight formatter, which interleaves the bytes of trace sources in 16-byte frames. */
#ifndef EMULATOR_CORESIGHT_FORMATTER_H
#define EMULATOR_CORESIGHT_FORMATTER_H

#include "trace/frames.h"

/* All zero is one that has just been started. */
struct formatter {
	uint8_t frame[FRAME_BYTES];
	uint8_t position; /* in that frame */
	uint8_t id;
	uint8_t frames_since_id;
	bool owes_padding;
};

/* What a source has yet to send. */
struct formatter_input {
	uint8_t id;
	const uint8_t *bytes;
	size_t size_bytes;
};

/* Takes input until none is left or `count` frames are complete. Returns how many are. */
size_t formatter_run(struct formatter *formatter, struct formatter_input *input, uint8_t *frames,
		     size_t count);
/* Gives the next frame of a flush, or returns false when that is complete. A frame that has been
 * begun is padded, and one of padding alone follows the data: perf 6.1 decodes only the start of
 * the last frame of timestamped trace. */
bool formatter_flush(struct formatter *formatter, uint8_t *frame);

#endif

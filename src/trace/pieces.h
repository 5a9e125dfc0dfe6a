/* A capture's buffers, taken out of their frames and cut into pieces of one source each. */
#ifndef TRACE_PIECES_H
#define TRACE_PIECES_H

#include "trace/capture.h"

/* A lane is one source's bytes in one buffer. Its pieces come in order, and form runs from a
 * `first` to a `last` without loss in between. */
struct piece {
	/* Starts with `priming_bytes` that end the piece before, from a sync on: see flow.h. */
	struct buffer memory;
	size_t priming_bytes;
	uint64_t offset; /* in the lane, of what follows the priming */
	uint32_t lane, source;
	bool first, last;
	bool lost; /* trace is missing after it */
	struct capture_segment segment;
};

static inline const uint8_t *piece_bytes(const struct piece *piece)
{
	return piece->memory.bytes ? piece->memory.bytes + piece->priming_bytes : NULL;
}

static inline size_t piece_size_bytes(const struct piece *piece)
{
	return piece->memory.size_bytes - piece->priming_bytes;
}

/* All zero, with a capture, stands at the start. */
struct splitter {
	const struct capture *capture;
	size_t segment;
	uint64_t segment_bytes; /* how much of it has been read */
	uint64_t done_bytes;
	uint64_t unclaimed_bytes; /* under IDs that no source has */
	bool in_segment;
	uint8_t *input;
	ARRAY(struct splitter_buffer) buffers;
	ARRAY(struct piece) lanes; /* the piece that each is gathering */
	struct table lane_index;
	ARRAY(struct piece) ready;
	size_t next_ready;
	ARRAY(struct buffer) spare;
};

/* Returns 1 and a piece for the caller to keep, 0 at the end, or a negative errno. */
int splitter_next(struct splitter *splitter, struct piece *piece, struct sonde_error *error);
/* Takes a piece's memory back. Accepts a piece that is all zero. */
void splitter_recycle(struct splitter *splitter, struct piece *piece);
void splitter_free(struct splitter *splitter);

#endif

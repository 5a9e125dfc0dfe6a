/* Reading an AUX area: a power of two of bytes of hardware trace, beside a data ring whose control
 * page holds its head and tail. events/aux_map.h maps one on an event. */
#ifndef RING_AUX_H
#define RING_AUX_H

#include "ring/ring.h"

struct aux_params {
	size_t size_bytes; /* a power of two, and at least one page */
	/* The area is mapped read-only, and the writer overwrites the oldest trace. */
	bool snapshot;
};

/* All zero is a reader without an area. */
struct aux_reader {
	struct aux_params params;
	const uint8_t *data;
	_Atomic uint64_t *head;
	_Atomic uint64_t *tail;
	uint64_t position; /* just past the last chunk */
	bool head_wraps;   /* the writer keeps the head modulo the size, and has gone round */
};

/* A stretch of trace, oldest first. Its second part is empty unless it wraps. */
struct aux_chunk {
	uint64_t offset; /* in all that was written, as AUX and AUXTRACE records give it */
	size_t size_bytes;
	uint64_t overwritten_bytes; /* since the last snapshot, where the writer's head tells */
	struct {
		const uint8_t *bytes;
		size_t size_bytes;
	} parts[2];
};

/* Announces an area in a ring's control page, and gives the offset at which to map it. Returns 0,
 * or -EINVAL for a bad size or a read-only ring. */
int aux_announce(struct ring *ring, const struct aux_params *params, uint64_t *offset);
/* Starts to read the mapping, which stays the caller's. */
void aux_reader_init(struct aux_reader *reader, struct ring *ring, const void *mapping,
		     const struct aux_params *params);

/* The rest neither allocates nor blocks, and is safe in a signal handler. */

/* Hands out all that was written since the last chunk, or as much of it as a snapshot still holds.
 * The writer of a snapshot is disabled from before this call until the chunk has been used.
 * Returns 1, 0 if nothing is new, or -EBADMSG for an impossible head, which is then skipped to. */
int aux_reader_next(struct aux_reader *reader, struct aux_chunk *chunk);

/* Gives the space of all chunks back to the writer. A writer that ran out of it has disabled its
 * event, and said so with PERF_AUX_FLAG_TRUNCATED: enable the event again after this call. */
void aux_reader_release(struct aux_reader *reader);

#endif

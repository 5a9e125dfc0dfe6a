/* The ring that a sampler's events share, and the AUX area beside it. docs/library.md is the guide.
 *
 * These functions allocate nothing and are safe in a signal handler. One reader at a time uses a
 * ring: a call that overlaps or interrupts another fails with -EAGAIN.
 */
#ifndef SONDE_RING_H
#define SONDE_RING_H

#include <sonde/record.h>

SONDE_BEGIN_DECLS

struct sonde_ring;

enum sonde_ring_mode {
	/* Read-write. Records come out oldest first, and those that find it full are lost. */
	SONDE_RING_FORWARD,
	/* Read-only. New records overwrite the oldest. It is read while paused, newest first. */
	SONDE_RING_BACKWARD,
};

enum sonde_aux_mode {
	SONDE_AUX_FULL,	    /* tracing stops while the area is full */
	SONDE_AUX_SNAPSHOT, /* new trace overwrites the oldest, and is read while paused */
};

/* Sizes are rounded up to a power of two of pages. */
struct sonde_ring_params {
	size_t size;
	uint64_t data_bytes; /* by default 128 KiB */
	/* How much is written before the descriptor becomes readable; by default one sample. */
	uint64_t wakeup_bytes;
	uint64_t aux_bytes; /* for the first event's hardware trace; needs a forward ring */
	uint32_t mode;	    /* enum sonde_ring_mode */
	uint32_t aux_mode;  /* enum sonde_aux_mode */
};

/* What is overwritten, a backward ring or a snapshot area, goes round these states in order. */
enum sonde_ring_state {
	SONDE_RING_RUNNING,
	SONDE_RING_PAUSED,  /* by sonde_ring_pause() */
	SONDE_RING_DRAINED, /* by reading until the result is 0 */
};

/* Hands out the next whole record of any type, which is borrowed until the next call that reads.
 * Returns 1, 0 when there is none, -EBUSY for a backward ring that is running, or -EBADMSG for a
 * corrupt record, after which reading can go on. */
SONDE_API int sonde_ring_next(struct sonde_ring *ring, struct sonde_record *record);

/* Hands out the next stretch of the AUX area, oldest first, which is borrowed until the next call.
 * `offset` is its place in all the trace that was written, so a jump is a gap. An event that was
 * stopped by a full area starts again. Returns the size in bytes, 0 when there is none, -ENODATA
 * without an area, -EBUSY for a snapshot area that is running, or -EBADMSG for a corrupt head. */
SONDE_API int64_t sonde_ring_next_aux(struct sonde_ring *ring, const uint8_t **bytes,
				      uint64_t *offset);

/* Holds the writer back so that the latest data can be read. Samples that fall due meanwhile count
 * as lost. Returns 0, -EINVAL if nothing is overwritten, or -EALREADY unless it is running. */
SONDE_API int sonde_ring_pause(struct sonde_ring *ring);
/* Returns 0, -EBUSY if it has not been drained, or -EALREADY if it is running. */
SONDE_API int sonde_ring_resume(struct sonde_ring *ring);
SONDE_API enum sonde_ring_state sonde_ring_state(const struct sonde_ring *ring);

/* Returns a descriptor to poll, which stays the ring's. It becomes readable as `wakeup_bytes` says,
 * and hangs up once the watched thread has exited. The ring can still be read then. */
SONDE_API int sonde_ring_fd(const struct sonde_ring *ring);

/* Waits until a forward ring or a full-mode AUX area has something to read, for at most the given
 * time, or for ever if that is negative. Returns 1, 0 if it has nothing yet, -EPIPE once the thread
 * has exited and all has been read, -EINTR, or -EINVAL for a backward ring. */
SONDE_API int sonde_ring_wait(struct sonde_ring *ring, int timeout_ms);

SONDE_END_DECLS

#endif

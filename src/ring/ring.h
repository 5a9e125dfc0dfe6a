/* Reading a data ring of the kernel's layout: one control page, then a power of two of bytes. */
#ifndef RING_RING_H
#define RING_RING_H

#include <stdatomic.h>
#include <stdbool.h>

#include <sonde/record.h>

struct ring_params {
	size_t data_bytes; /* a power of two, and at least one page */
	/* The writer cannot see how far the reader is, and so overwrites the oldest records. */
	bool read_only;
	/* The events have ATTR_WRITE_BACKWARD. Records then come out newest first. */
	bool backward;
};

struct backend_event;

struct ring {
	struct ring_params params;
	void *control; /* the start of the mapping */
	const uint8_t *data;
	_Atomic uint64_t *head;
	_Atomic uint64_t *tail;
	uint64_t position;	/* of the next record */
	uint64_t end;		/* of this pass */
	uint64_t previous_head; /* where the last pass over a backward ring began */
	uint8_t *joined;	/* room for a record that wraps */
	/* Optional, and set after ring_init(). Each pass first calls it with `owner`. */
	void (*acknowledge)(struct backend_event *owner);
	struct backend_event *owner;
};

size_t ring_page_bytes(void);
size_t ring_mapping_bytes(const struct ring_params *params);

/* Starts to read a mapping, which stays the caller's. Returns 0, -ENOMEM, or -EINVAL for a bad
 * size or a read-only forward ring, whose oldest record cannot be found once it has been lapped. */
int ring_init(struct ring *ring, void *mapping, const struct ring_params *params);
void ring_destroy(struct ring *ring);

/* The rest neither allocates nor blocks, and is safe in a signal handler. */

/* Starts a pass over what has been written so far, and returns its size in bytes. The writer of
 * a backward ring is paused from before this call to the end of the pass. */
size_t ring_begin(struct ring *ring);

/* Hands out the next whole record of the pass, borrowed until the next call or ring_release().
 * Returns 1, 0 at the end of the pass, or -EBADMSG for a corrupt header, which ends the pass. */
int ring_next(struct ring *ring, struct sonde_record *record);

/* How many bytes the writer has written since it began, in either direction. */
uint64_t ring_written_bytes(const struct ring *ring);
/* What that was just before it wrote the record that was last handed out. */
uint64_t ring_written_before(const struct ring *ring, const struct sonde_record *record);

/* Gives the space of all records handed out back to the writer. */
void ring_release(struct ring *ring);

#endif

/* Writing a data ring of the kernel's layout. The reader may be in another process: all that the
 * two share is the mapping. There is one writer at a time. Nothing here allocates or blocks. */
#ifndef RING_WRITER_H
#define RING_WRITER_H

#include "ring/ring.h"
#include "wire/sample.h"

enum ring_write_result {
	RING_WRITTEN,
	RING_WRITTEN_WAKE, /* and a watermark was passed, so the reader is due a wake-up */
	RING_LOST,
};

struct ring_writer {
	struct ring_params params;
	uint8_t *data;
	_Atomic uint64_t *head;
	_Atomic uint64_t *tail;
	uint64_t written_bytes; /* the head, or its negative in a backward ring */
	uint64_t watermark_bytes;
	uint64_t woken_bytes; /* written_bytes at the last watermark */
	uint32_t unwoken_samples;
	uint64_t lost; /* records since the last LOST */
	bool paused;   /* the owner's to set: records are then lost */
};

/* Lays out a zeroed mapping of ring_mapping_bytes(). A watermark of zero means half the ring. */
void ring_writer_init(struct ring_writer *writer, void *mapping, const struct ring_params *params,
		      size_t watermark_bytes);

/* The size of the largest record that fits, or SIZE_MAX if the ring overwrites. */
size_t ring_writer_room_bytes(const struct ring_writer *writer);

/* Writes a whole record of the event with these attributes, or counts it as lost. After a loss, a
 * LOST record goes with it, which takes its ID and trailer from `identity`. */
enum ring_write_result ring_writer_put(struct ring_writer *writer, const struct attr *attr,
				       const struct sonde_sample *identity, const uint8_t *record);

/* Copies bytes to a position in an area whose size is a power of two, wrapping around. */
void ring_copy_in(uint8_t *area, size_t area_bytes, uint64_t position, const void *bytes,
		  size_t size_bytes);

#endif

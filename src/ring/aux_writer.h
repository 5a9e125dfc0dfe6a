/* Writing an AUX area, under the same terms as ring/writer.h. */
#ifndef RING_AUX_WRITER_H
#define RING_AUX_WRITER_H

#include "ring/aux.h"

struct aux_writer {
	struct aux_params params;
	_Atomic uint64_t *head;
	_Atomic uint64_t *tail;
	uint64_t position; /* the head */
	uint64_t watermark_bytes;
	uint64_t woken_position;
};

/* `control` is the start of the data ring's mapping. A watermark of zero means half the area. */
void aux_writer_init(struct aux_writer *writer, void *control, const struct aux_params *params,
		     size_t watermark_bytes);
/* How much may be written at the position: in snapshot mode, the whole area. */
size_t aux_writer_room_bytes(const struct aux_writer *writer);
/* Publishes bytes that were written at the position. Returns whether to wake the reader. */
bool aux_writer_advance(struct aux_writer *writer, size_t size_bytes);

#endif

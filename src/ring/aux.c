#include "ring/aux.h"

#include <errno.h>

#include "base/array.h"
#include "wire/abi.h"

/* How much of the area's end is searched for trace, to see whether the writer has been there. */
#define PROBE_BYTES 4096

#define CONTROL_WORD(ring, member) \
	((void *)((uint8_t *)(ring)->control + offsetof(struct perf_event_mmap_page, member)))

int aux_announce(struct ring *ring, const struct aux_params *params, uint64_t *offset)
{
	uint64_t size_bytes = params->size_bytes;

	if (size_bytes < ring_page_bytes() || size_bytes & (size_bytes - 1) ||
	    ring->params.read_only)
		return -EINVAL;
	*offset = ring_mapping_bytes(&ring->params);
	memcpy(CONTROL_WORD(ring, aux_offset), offset, sizeof(*offset));
	memcpy(CONTROL_WORD(ring, aux_size), &size_bytes, sizeof(size_bytes));
	return 0;
}

void aux_reader_init(struct aux_reader *reader, struct ring *ring, const void *mapping,
		     const struct aux_params *params)
{
	*reader = (struct aux_reader){
		.params = *params,
		.data = mapping,
		.head = CONTROL_WORD(ring, aux_head),
		.tail = CONTROL_WORD(ring, aux_tail),
	};
	reader->position = atomic_load_explicit(reader->tail, memory_order_relaxed);
}

/* An area starts out zeroed, so anything beyond the head is from an earlier lap. */
static bool has_trace_beyond(const struct aux_reader *reader, size_t head)
{
	size_t size_bytes = reader->params.size_bytes;

	for (size_t at = MAX(head, size_bytes - PROBE_BYTES); at < size_bytes; at++) {
		if (reader->data[at])
			return true;
	}
	return false;
}

/* CoreSight's head counts all bytes. That of Intel PT and BTS is a place in the area, which does
 * not tell how many laps have passed, so from the first on each snapshot is the whole area. */
static uint64_t snapshot_end(struct aux_reader *reader, uint64_t head)
{
	size_t size_bytes = reader->params.size_bytes;
	uint64_t least = reader->position + size_bytes;

	if (!reader->head_wraps && head < size_bytes)
		reader->head_wraps = head < reader->position || has_trace_beyond(reader, head);
	return reader->head_wraps ? least + ((head - least) & (size_bytes - 1)) : head;
}

int aux_reader_next(struct aux_reader *reader, struct aux_chunk *chunk)
{
	/* Acquire: the trace before the head is complete once the head is seen. */
	uint64_t end = atomic_load_explicit(reader->head, memory_order_acquire), written_bytes;
	size_t area_bytes = reader->params.size_bytes, size_bytes, start, before_wrap;

	if (reader->params.snapshot)
		end = snapshot_end(reader, end);
	written_bytes = end - reader->position;
	reader->position = end;
	*chunk = (struct aux_chunk){ .offset = end };
	if (written_bytes > (reader->params.snapshot ? (uint64_t)INT64_MAX : area_bytes))
		return -EBADMSG;
	size_bytes = MIN(written_bytes, area_bytes);
	start = (end - size_bytes) & (area_bytes - 1);
	before_wrap = MIN(size_bytes, area_bytes - start);
	*chunk = (struct aux_chunk){
		.offset = end - size_bytes,
		.size_bytes = size_bytes,
		.overwritten_bytes = written_bytes - size_bytes,
		.parts = { { reader->data + start, before_wrap },
			   { reader->data, size_bytes - before_wrap } },
	};
	return size_bytes != 0;
}

void aux_reader_release(struct aux_reader *reader)
{
	/* Release: the writer may reuse these bytes as soon as it sees the tail. */
	if (!reader->params.snapshot)
		atomic_store_explicit(reader->tail, reader->position, memory_order_release);
}

#include "ring/ring.h"

#include <errno.h>
#include <unistd.h>

#include "base/array.h"
#include "wire/sample.h"

size_t ring_page_bytes(void)
{
	return (size_t)sysconf(_SC_PAGESIZE);
}

size_t ring_mapping_bytes(const struct ring_params *params)
{
	return ring_page_bytes() + params->data_bytes;
}

int ring_init(struct ring *ring, void *mapping, const struct ring_params *params)
{
	uint8_t *start = mapping;
	size_t size_bytes = params->data_bytes;

	if (size_bytes < ring_page_bytes() || size_bytes & (size_bytes - 1) ||
	    (params->read_only && !params->backward))
		return -EINVAL;
	*ring = (struct ring){
		.params = *params,
		.control = mapping,
		.data = start + ring_page_bytes(),
		.head = (void *)(start + offsetof(struct perf_event_mmap_page, data_head)),
		.tail = (void *)(start + offsetof(struct perf_event_mmap_page, data_tail)),
		.joined = malloc(MIN(size_bytes, RECORD_MAX_BYTES)),
	};
	ring->position = ring->end = atomic_load_explicit(ring->tail, memory_order_relaxed);
	return ring->joined ? 0 : -ENOMEM;
}

void ring_destroy(struct ring *ring)
{
	free(ring->joined);
	*ring = (struct ring){ 0 };
}

size_t ring_begin(struct ring *ring)
{
	uint64_t head;

	if (ring->acknowledge)
		ring->acknowledge(ring->owner);
	/* Acquire: the records before the head are complete once the head is seen. */
	head = atomic_load_explicit(ring->head, memory_order_acquire);
	if (ring->params.backward) {
		ring->position = head;
		ring->end = head + MIN(ring->previous_head - head, ring->params.data_bytes);
		ring->previous_head = head;
	} else {
		ring->end = head;
	}
	return (size_t)(ring->end - ring->position);
}

static const uint8_t *contiguous(struct ring *ring, size_t size_bytes)
{
	size_t offset = ring->position & (ring->params.data_bytes - 1);
	size_t before_wrap = ring->params.data_bytes - offset;

	if (size_bytes <= before_wrap)
		return ring->data + offset;
	memcpy(ring->joined, ring->data + offset, before_wrap);
	memcpy(ring->joined + before_wrap, ring->data, size_bytes - before_wrap);
	return ring->joined;
}

int ring_next(struct ring *ring, struct sonde_record *record)
{
	uint64_t left = ring->end - ring->position;

	if (!left)
		return 0;
	if (left >= RECORD_HEADER_BYTES && left <= ring->params.data_bytes) {
		*record = record_at(contiguous(ring, RECORD_HEADER_BYTES), false);
		if (record->size_bytes >= RECORD_HEADER_BYTES && record->size_bytes <= left) {
			record->bytes = contiguous(ring, record->size_bytes);
			ring->position += record->size_bytes;
			return 1;
		}
	}
	ring->position = ring->end;
	/* The oldest record of a lapped backward ring has lost its end to the newest. */
	return ring->params.backward ? 0 : -EBADMSG;
}

uint64_t ring_written_bytes(const struct ring *ring)
{
	uint64_t head = atomic_load_explicit(ring->head, memory_order_acquire);

	return ring->params.backward ? -head : head;
}

uint64_t ring_written_before(const struct ring *ring, const struct sonde_record *record)
{
	return ring->params.backward ? -ring->position : ring->position - record->size_bytes;
}

void ring_release(struct ring *ring)
{
	if (ring->params.read_only)
		return;
	/* Release: the writer may reuse these bytes as soon as it sees the tail. */
	atomic_store_explicit(ring->tail,
			      ring->params.backward ? ring->previous_head : ring->position,
			      memory_order_release);
}

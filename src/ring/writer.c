#include "ring/writer.h"

#include "base/array.h"

enum {
	LOST_BODY_BYTES = 2 * sizeof(uint64_t),
	TRAILER_MAX_BYTES = 6 * sizeof(uint64_t),
	LOST_MAX_BYTES = RECORD_HEADER_BYTES + LOST_BODY_BYTES + TRAILER_MAX_BYTES,
};

void ring_writer_init(struct ring_writer *writer, void *mapping, const struct ring_params *params,
		      size_t watermark_bytes)
{
	struct perf_event_mmap_page *control = mapping;

	control->data_offset = ring_page_bytes();
	control->data_size = params->data_bytes;
	*writer = (struct ring_writer){
		.params = *params,
		.data = (uint8_t *)mapping + ring_page_bytes(),
		.head = (void *)&control->data_head,
		.tail = (void *)&control->data_tail,
		.watermark_bytes = watermark_bytes ? MIN(watermark_bytes, params->data_bytes)
						   : params->data_bytes / 2,
	};
}

size_t ring_writer_room_bytes(const struct ring_writer *writer)
{
	uint64_t tail, used_bytes;

	if (writer->params.read_only)
		return SIZE_MAX;
	/* Acquire: the reader is done with what lies before the tail. */
	tail = atomic_load_explicit(writer->tail, memory_order_acquire);
	used_bytes = writer->written_bytes - (writer->params.backward ? -tail : tail);
	/* As in the kernel, one byte stays free. An impossible tail leaves no room. */
	return used_bytes < writer->params.data_bytes ? writer->params.data_bytes - used_bytes - 1
						      : 0;
}

void ring_copy_in(uint8_t *area, size_t area_bytes, uint64_t position, const void *bytes,
		  size_t size_bytes)
{
	for (const uint8_t *next = bytes; size_bytes;) {
		size_t offset = position & (area_bytes - 1);
		size_t part_bytes = MIN(size_bytes, area_bytes - offset);

		memcpy(area + offset, next, part_bytes);
		next += part_bytes;
		position += part_bytes;
		size_bytes -= part_bytes;
	}
}

static size_t encode_lost(uint64_t count, const struct attr *attr,
			  const struct sonde_sample *identity, uint8_t *bytes)
{
	uint64_t body[] = { identity->id, count };
	size_t size_bytes = RECORD_HEADER_BYTES + sizeof(body) + sample_trailer_bytes(attr);

	record_put_header(bytes, PERF_RECORD_LOST, 0, (uint16_t)size_bytes);
	memcpy(bytes + RECORD_HEADER_BYTES, body, sizeof(body));
	sample_encode_trailer(attr, identity, bytes + RECORD_HEADER_BYTES + sizeof(body));
	return size_bytes;
}

static bool wake_is_due(struct ring_writer *writer, const struct attr *attr, uint32_t type)
{
	uint64_t unwoken_bytes = writer->written_bytes - writer->woken_bytes;
	bool due = unwoken_bytes > writer->watermark_bytes;

	if (due)
		writer->woken_bytes += unwoken_bytes - unwoken_bytes % writer->watermark_bytes;
	if (type == PERF_RECORD_SAMPLE && !(attr->flags & ATTR_WATERMARK) && attr->wakeup_events &&
	    ++writer->unwoken_samples >= attr->wakeup_events) {
		writer->unwoken_samples = 0;
		due = true;
	}
	return due;
}

enum ring_write_result ring_writer_put(struct ring_writer *writer, const struct attr *attr,
				       const struct sonde_sample *identity, const uint8_t *record)
{
	struct sonde_record header = record_at(record, false);
	uint8_t lost[LOST_MAX_BYTES];
	size_t lost_bytes = writer->lost ? encode_lost(writer->lost, attr, identity, lost) : 0;
	size_t total_bytes = lost_bytes + header.size_bytes, ring_bytes = writer->params.data_bytes;
	uint64_t end = writer->written_bytes + total_bytes;
	uint64_t start = writer->params.backward ? -end : writer->written_bytes;

	if (writer->paused || total_bytes > MIN(ring_writer_room_bytes(writer), ring_bytes)) {
		writer->lost++;
		return RING_LOST;
	}
	ring_copy_in(writer->data, ring_bytes, start, lost, lost_bytes);
	ring_copy_in(writer->data, ring_bytes, start + lost_bytes, record, header.size_bytes);
	writer->lost = 0;
	writer->written_bytes = end;
	/* Release: the record is complete before the head says so. */
	atomic_store_explicit(writer->head, writer->params.backward ? -end : end,
			      memory_order_release);
	return wake_is_due(writer, attr, header.type) ? RING_WRITTEN_WAKE : RING_WRITTEN;
}

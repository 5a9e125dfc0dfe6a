#include "ring/aux_writer.h"

#include "base/array.h"
#include "wire/abi.h"

void aux_writer_init(struct aux_writer *writer, void *control, const struct aux_params *params,
		     size_t watermark_bytes)
{
	struct perf_event_mmap_page *page = control;

	page->aux_head = page->aux_tail = 0;
	*writer = (struct aux_writer){
		.params = *params,
		.head = (void *)&page->aux_head,
		.tail = (void *)&page->aux_tail,
		.watermark_bytes = watermark_bytes ? MIN(watermark_bytes, params->size_bytes)
						   : params->size_bytes / 2,
	};
}

size_t aux_writer_room_bytes(const struct aux_writer *writer)
{
	uint64_t used_bytes;

	if (writer->params.snapshot)
		return writer->params.size_bytes;
	used_bytes = writer->position - atomic_load_explicit(writer->tail, memory_order_acquire);
	return used_bytes < writer->params.size_bytes ? writer->params.size_bytes - used_bytes : 0;
}

bool aux_writer_advance(struct aux_writer *writer, size_t size_bytes)
{
	writer->position += size_bytes;
	atomic_store_explicit(writer->head, writer->position, memory_order_release);
	if (writer->params.snapshot ||
	    writer->position - writer->woken_position < writer->watermark_bytes)
		return false;
	writer->woken_position = writer->position - writer->position % writer->watermark_bytes;
	return true;
}

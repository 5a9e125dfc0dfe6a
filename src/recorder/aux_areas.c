#include "recorder/aux_areas.h"

#include "base/cursor.h"
#include "recorder/clock.h"

enum {
	AUXTRACE_SIZE_OFFSET = RECORD_HEADER_BYTES,
	AUXTRACE_REFERENCE_OFFSET = RECORD_HEADER_BYTES + 2 * sizeof(uint64_t),
	AUX_FLAGS_OFFSET = RECORD_HEADER_BYTES + 2 * sizeof(uint64_t),
	/* An event that cannot start says so at each try, and each time wakes the reader. */
	RETRY_INTERVAL_MS = 100,
};

static bool traces(const struct aux_recording *aux, const struct event_set *set,
		   const struct event_slot *slot)
{
	return slot->handle && (size_t)(slot - set->slots) % set->list->all.count == aux->event;
}

int aux_areas_map(struct aux_recording *aux, struct event_set *set, size_t size_bytes,
		  struct sonde_error *error)
{
	struct aux_params params = { .size_bytes = size_bytes, .snapshot = aux->snapshot_bytes };
	int result = array_extend(&aux->areas, set->rings.count) ? 0 : fail_memory(error);

	for (size_t i = 0; !result && i < set->rings.count; i++) {
		struct event_ring *ring = &set->rings.items[i];
		struct aux_area *area = &aux->areas.items[i];
		struct event_slot *slot = ring->owner;

		while (slot < ring->end && !traces(aux, set, slot))
			slot++;
		if (slot == ring->end)
			continue;
		area->slot = slot;
		result = aux_map(&area->reader, set->backend, slot->handle, &ring->ring, &params,
				 error);
	}
	return result;
}

void aux_areas_unmap(struct aux_recording *aux, struct event_set *set)
{
	for (size_t i = 0; i < aux->areas.count; i++) {
		struct aux_area *area = &aux->areas.items[i];

		if (area->slot)
			aux_unmap(&area->reader, set->backend, area->slot->handle);
	}
	array_free(&aux->areas);
}

void aux_area_note(struct aux_area *area, const struct sonde_record *record)
{
	/* What was lost may have told of a truncation. */
	if (record->type == PERF_RECORD_LOST)
		area->stalled = true;
	if (record->type == PERF_RECORD_AUX &&
	    record->size_bytes >= AUX_FLAGS_OFFSET + sizeof(uint64_t))
		area->stalled |=
			load_u64(record->bytes + AUX_FLAGS_OFFSET, false) & PERF_AUX_FLAG_TRUNCATED;
}

/* A failure means that the thread has gone, and so has nothing more to trace. */
static void switch_events(const struct aux_recording *aux, struct event_set *set, size_t ring_index,
			  bool on)
{
	const struct event_ring *ring = &set->rings.items[ring_index];
	const struct backend_ops *ops = set->backend->ops;

	for (const struct event_slot *slot = ring->owner; aux->running && slot < ring->end;
	     slot++) {
		if (traces(aux, set, slot))
			(on ? ops->enable : ops->disable)(slot->handle, false);
	}
}

void aux_areas_pause(const struct aux_recording *aux, struct event_set *set)
{
	for (size_t i = 0; i < aux->areas.count; i++)
		switch_events(aux, set, i, false);
}

void aux_areas_resume(const struct aux_recording *aux, struct event_set *set)
{
	for (size_t i = 0; i < aux->areas.count; i++)
		switch_events(aux, set, i, true);
}

static void keep_newest(struct aux_chunk *chunk, uint64_t size_bytes)
{
	for (size_t i = 0; i < COUNT_OF(chunk->parts) && chunk->size_bytes > size_bytes; i++) {
		size_t excess = MIN(chunk->size_bytes - size_bytes, chunk->parts[i].size_bytes);

		chunk->parts[i].bytes += excess;
		chunk->parts[i].size_bytes -= excess;
		chunk->offset += excess;
		chunk->size_bytes -= excess;
	}
}

/* A chunk stays whole: perf decodes only those AUX records that lie within one AUXTRACE. */
static void add_chunk(const struct aux_chunk *chunk, size_t queue,
		      const struct backend_target *target, uint64_t time_ns, struct buffer *batch)
{
	uint8_t header[RECORD_HEADER_BYTES];

	record_put_header(header, RECORD_AUXTRACE, 0, AUXTRACE_RECORD_BYTES);
	buffer_add(batch, header, sizeof(header));
	buffer_add_u64(batch, ROUND_UP(chunk->size_bytes, sizeof(uint64_t)));
	buffer_add_u64(batch, chunk->offset);
	buffer_add_u64(batch, time_ns); /* the reference, whose meaning is the recorder's choice */
	buffer_add_u32(batch, (uint32_t)queue);
	buffer_add_u32(batch,
		       target->flags & PERF_FLAG_PID_CGROUP ? UINT32_MAX : (uint32_t)target->tid);
	buffer_add_u32(batch, (uint32_t)target->cpu);
	buffer_add_u32(batch, 0);
	for (size_t i = 0; i < COUNT_OF(chunk->parts); i++)
		buffer_add(batch, chunk->parts[i].bytes, chunk->parts[i].size_bytes);
	buffer_add_zeros(batch, -chunk->size_bytes % sizeof(uint64_t));
}

/* An event that finds its area full turns itself off without a record. */
static bool should_restart(struct aux_area *area, size_t drained_bytes)
{
	area->stalled |= drained_bytes + 1 >= area->reader.params.size_bytes;
	if (!area->stalled || (!drained_bytes && recorder_now_ms() < area->retry_ms))
		return false;
	area->stalled = false;
	area->retry_ms = recorder_now_ms() + RETRY_INTERVAL_MS;
	return true;
}

int aux_areas_drain(struct aux_recording *aux, struct event_set *set, uint64_t time_ns,
		    struct buffer *batch)
{
	for (size_t i = 0; i < aux->areas.count; i++) {
		struct aux_area *area = &aux->areas.items[i];
		struct aux_chunk chunk;

		if (!area->reader.data)
			continue;
		if (aux_reader_next(&area->reader, &chunk) < 0)
			return -EBADMSG;
		if (aux->snapshot_bytes)
			keep_newest(&chunk, aux->snapshot_bytes);
		if (chunk.size_bytes)
			add_chunk(&chunk, i, &area->slot->target, time_ns, batch);
		aux_reader_release(&area->reader);
		if (!aux->snapshot_bytes && should_restart(area, chunk.size_bytes))
			switch_events(aux, set, i, true);
	}
	return 0;
}

struct blob aux_record_trace(const struct sonde_record *record)
{
	return (struct blob){ record->bytes + AUXTRACE_RECORD_BYTES,
			      load_u64(record->bytes + AUXTRACE_SIZE_OFFSET, false) };
}

uint64_t aux_record_time_ns(const struct sonde_record *record)
{
	return load_u64(record->bytes + AUXTRACE_REFERENCE_OFFSET, false);
}

/* A PMU's writing to an AUX area. */
#include "core/internal.h"

static struct core_ring *aux_ring(const struct core_event *event)
{
	struct core_ring *ring = event->port->ring;

	return ring && ring->aux_pmu == event->pmu ? ring : NULL;
}

static void disable_for_lack_of_room(struct core_event *event)
{
	event->must_disable = true;
	core_event_unsettle(event);
	core_event_wake(event);
}

size_t core_aux_room_bytes(const struct core_event *event)
{
	const struct core_ring *ring = aux_ring(event);

	return ring && !ring->aux_area.snapshot ? aux_writer_room_bytes(&ring->aux) : SIZE_MAX;
}

int core_aux_begin(struct core_event *event, struct core_aux *aux)
{
	struct core_ring *ring = aux_ring(event);

	*aux = (struct core_aux){ 0 };
	if (!ring)
		return -ENXIO;
	if (ring->aux_busy)
		return -EBUSY;
	aux->room_bytes = aux_writer_room_bytes(&ring->aux);
	if (!aux->room_bytes) {
		/* The record is how the reader learns that it has to enable the event again. */
		struct sideband record = { .type = PERF_RECORD_AUX,
					   .aux = { .offset = ring->aux.position,
						    .flags = PERF_AUX_FLAG_TRUNCATED } };

		core_write_sideband(event, NULL, &record);
		disable_for_lack_of_room(event);
		return -ENOSPC;
	}
	ring->aux_busy = true;
	aux->event = event;
	aux->area = ring->aux_area;
	aux->data = ring->aux_data;
	aux->head = ring->aux.position;
	return 0;
}

void core_aux_refresh(struct core_aux *aux)
{
	aux->room_bytes = aux_writer_room_bytes(&aux->event->port->ring->aux);
}

void core_aux_copy(const struct core_aux *aux, size_t offset_bytes, const void *bytes,
		   size_t size_bytes)
{
	ring_copy_in(aux->area.bytes, aux->area.size_bytes, aux->head + offset_bytes, bytes,
		     size_bytes);
}

void core_aux_end(struct core_aux *aux, size_t size_bytes, uint64_t flags)
{
	struct core_event *event = aux->event;
	struct core_ring *ring = event->port->ring;
	struct sideband record = { .type = PERF_RECORD_AUX,
				   .aux = { aux->head, size_bytes, flags } };
	bool wake = aux_writer_advance(&ring->aux, size_bytes);

	if (aux->area.snapshot) {
		record.aux.offset += size_bytes;
		record.aux.flags |= PERF_AUX_FLAG_OVERWRITE;
	}
	if (size_bytes || flags & ~(uint64_t)PERF_AUX_FLAG_OVERWRITE)
		core_write_sideband(event, NULL, &record);
	ring->aux_busy = false;
	aux->event = NULL;
	if (flags & PERF_AUX_FLAG_TRUNCATED)
		disable_for_lack_of_room(event);
	else if (wake)
		core_event_wake(event);
	if (wake || flags & PERF_AUX_FLAG_TRUNCATED)
		core_port_signal(event->port, false);
}

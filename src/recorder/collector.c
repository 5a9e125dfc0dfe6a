#include "recorder/collector.h"

#include "recorder/affinity.h"
#include "wire/sideband.h"

static bool add_forward_rings(struct collector *collector, struct event_set *set, uint64_t flags)
{
	for (size_t i = 0; i < set->rings.count; i++) {
		struct collector_ring ring = { .source = &set->rings.items[i] };

		if (ring.source->ring.params.backward)
			continue;
		if (set == &collector->rig->set && collector->rig->aux.kind)
			ring.area = &collector->rig->aux.areas.items[i];
		if (flags & (SONDE_RECORD_AFFINITY_CPU | SONDE_RECORD_AFFINITY_NODE))
			affinity_near(ring.source->owner->target.cpu,
				      flags & SONDE_RECORD_AFFINITY_NODE, set->backend->root,
				      &ring.near);
		if (!array_push(&collector->rings, ring))
			return false;
	}
	return true;
}

int collector_init(struct collector *collector, struct rig *rig, const struct roster *roster,
		   const int alarm_fds[ALARM_COUNT], uint64_t flags)
{
	*collector = (struct collector){ .rig = rig, .roster = roster };
	/* Mappings are read last, so that a batch has those of all its samples. */
	if (!add_forward_rings(collector, &rig->set, flags) ||
	    !add_forward_rings(collector, &rig->tracker, flags))
		return -ENOMEM;
	collector->polls = calloc(ALARM_COUNT + collector->rings.count, sizeof(*collector->polls));
	collector->scratch = malloc(sizeof(*collector->scratch));
	collector->reported_lost = calloc(rig->set.site_count * rig->list.all.count,
					  sizeof(*collector->reported_lost));
	if (!collector->polls || !collector->scratch || !collector->reported_lost)
		return -ENOMEM;
	for (size_t i = 0; i < ALARM_COUNT; i++)
		collector->polls[i] = (struct pollfd){ .fd = alarm_fds[i], .events = POLLIN };
	return 0;
}

void collector_free(struct collector *collector)
{
	array_free(&collector->rings);
	free(collector->polls);
	free(collector->scratch);
	free(collector->reported_lost);
	*collector = (struct collector){ 0 };
}

int collector_wait(struct collector *collector, int timeout_ms)
{
	struct pollfd *ring_polls = collector->polls + ALARM_COUNT;
	struct collector_ring *rings = collector->rings.items;
	size_t ring_count = collector->rings.count;
	int alarms = 0;

	for (size_t i = 0; i < ring_count; i++)
		ring_polls[i] = (struct pollfd){ .fd = event_ring_poll_fd(rings[i].source),
						 .events = POLLIN };
	if (poll(collector->polls, ALARM_COUNT + ring_count, timeout_ms) < 0)
		return errno == EINTR ? 0 : negative_code(errno);
	for (size_t i = 0; i < ring_count; i++) {
		if (ring_polls[i].revents & ~POLLIN)
			event_ring_hung_up(rings[i].source);
	}
	for (int i = 0; i < ALARM_COUNT; i++)
		alarms |= collector->polls[i].revents ? 1 << i : 0;
	return alarms;
}

bool collector_holds(struct collector *collector, uint64_t size_bytes)
{
	for (size_t i = 0; i < collector->rings.count; i++) {
		if (collector->polls[ALARM_COUNT + i].revents & POLLIN ||
		    ring_begin(&collector->rings.items[i].source->ring) >= size_bytes)
			return true;
	}
	return false;
}

/* Most of a large copy of the stack is room that was never filled, and is not worth touching. */
static int add_trimmed(struct collector *collector, const struct sonde_record *record,
		       struct buffer *batch)
{
	const struct attr *attr =
		roster_attr(collector->roster, roster_event(collector->roster, record));
	struct sonde_sample sample;
	uint8_t *bytes;

	if (sample_parse(attr, record, false, collector->scratch, &sample))
		return -EBADMSG;
	/* One spare word still tells a copy that reached the top of the stack from a full one. */
	sample.stack_room_bytes =
		MIN(sample.stack_room_bytes, sample.stack_size_bytes + sizeof(uint64_t));
	bytes = buffer_extend(batch, sample_encoded_bytes(attr, &sample));
	if (bytes)
		sample_encode(attr, &sample, bytes);
	return 0;
}

static int add_record(struct collector *collector, const struct sonde_record *record,
		      struct buffer *batch)
{
	if (record->type == PERF_RECORD_SAMPLE && collector->roster->has_stacks)
		return add_trimmed(collector, record, batch);
	buffer_add(batch, record->bytes, record->size_bytes);
	return 0;
}

static int drain_ring(struct collector *collector, struct collector_ring *from,
		      struct buffer *batch)
{
	struct collector_counts *counts = &collector->counts;
	struct ring *ring = &from->source->ring;
	size_t size_bytes = ring_begin(ring), start_bytes = batch->size_bytes;
	struct sonde_record record;
	int result;

	if (!size_bytes)
		return 0;
	affinity_move(&from->near);
	while ((result = ring_next(ring, &record)) > 0) {
		counts->samples += record.type == PERF_RECORD_SAMPLE;
		counts->throttles += record.type == PERF_RECORD_THROTTLE;
		counts->overflows += record.type == PERF_RECORD_LOST;
		if (from->area)
			aux_area_note(from->area, &record);
		if (ring->position == ring->end)
			counts->latest_ns =
				MAX(counts->latest_ns, roster_time_ns(collector->roster, &record));
		if (add_record(collector, &record, batch))
			return -EBADMSG;
	}
	ring_release(ring);
	counts->sample_bytes += batch->size_bytes - start_bytes;
	return result;
}

static int drain(struct collector *collector, bool with_trace, struct buffer *batch)
{
	struct rig *rig = collector->rig;
	uint64_t busy_rings = 0;
	int result = 0;

	for (size_t i = 0; !result && i < collector->rings.count; i++) {
		uint64_t before = collector->counts.samples;

		result = drain_ring(collector, &collector->rings.items[i], batch);
		busy_rings += collector->counts.samples > before;
	}
	collector->counts.busy_rings = MAX(collector->counts.busy_rings, busy_rings);
	if (!result && with_trace)
		result = aux_areas_drain(&rig->aux, &rig->set, collector->counts.latest_ns, batch);
	return batch->failed ? -ENOMEM : result;
}

int collector_drain(struct collector *collector, struct buffer *batch)
{
	return drain(collector, !collector->rig->aux.snapshot_bytes, batch);
}

int collector_snapshot_trace(struct collector *collector, struct buffer *batch)
{
	struct rig *rig = collector->rig;
	int result;

	aux_areas_pause(&rig->aux, &rig->set);
	result = drain(collector, true, batch);
	aux_areas_resume(&rig->aux, &rig->set);
	return result;
}

/* Pausing does not wait for a record that is being written, which takes the place of the oldest.
 * So the far end of a full ring is left alone, for the length of the longest record seen. */
static void snapshot_ring(struct collector *collector, struct ring *ring, struct buffer *batch)
{
	size_t room_bytes = ring->params.data_bytes, longest_bytes = 0;
	struct sonde_record record;

	ring_begin(ring);
	while (ring_next(ring, &record) > 0) {
		longest_bytes = MAX(longest_bytes, record.size_bytes);
		room_bytes -= record.size_bytes;
		if (room_bytes < longest_bytes || add_record(collector, &record, batch))
			return;
	}
}

int collector_snapshot(struct collector *collector, struct buffer *batch)
{
	struct event_set *set = &collector->rig->set;

	for (size_t i = 0; i < set->rings.count; i++) {
		struct event_ring *ring = &set->rings.items[i];
		int result;

		if (!ring->ring.params.backward)
			continue;
		result = set->backend->ops->pause_output(ring->owner->handle, true);
		if (result)
			return result;
		snapshot_ring(collector, &ring->ring, batch);
		set->backend->ops->pause_output(ring->owner->handle, false);
	}
	return batch->failed ? -ENOMEM : 0;
}

/* A LOST record names whichever event wrote next, and the last loss gets none. These are exact. */
int collector_count_losses(struct collector *collector, struct buffer *batch)
{
	struct event_set *set = &collector->rig->set;
	uint64_t *reported = collector->reported_lost;

	for (size_t site = 0; site < set->site_count; site++) {
		for (size_t event = 0; event < set->list->all.count; event++, reported++) {
			struct sonde_sample trailer = {
				.id = event_set_slot(set, site, event)->id
			};
			struct sideband lost = { .type = PERF_RECORD_LOST_SAMPLES };
			struct event_reading reading;

			if (event_set_read(set, site, event, &reading) || reading.lost <= *reported)
				continue;
			lost.lost.count = reading.lost - *reported;
			*reported = reading.lost;
			sideband_encode(roster_attr(collector->roster, 0), &lost, &trailer, batch);
		}
	}
	return batch->failed ? -ENOMEM : 0;
}

/* Reading a sampler's ring and AUX area. */
#include <poll.h>
#include <time.h>

#include "events/sampler.h"

static bool enter(struct sonde_ring *ring)
{
	return !atomic_flag_test_and_set_explicit(&ring->in_use, memory_order_acquire);
}

static void leave(struct sonde_ring *ring)
{
	atomic_flag_clear_explicit(&ring->in_use, memory_order_release);
}

static int event_with_id(const struct sonde_sampler *sampler, uint64_t id)
{
	for (size_t i = 0; i < sampler->list.all.count; i++) {
		if (sampler->events[i].id == id)
			return (int)i;
	}
	return TALLY_NO_EVENT;
}

/* A backward ring gives the end of a throttle before its start. */
static void tally_reversed_throttle(struct sonde_ring *ring, int index, struct sideband *sideband,
				    const struct sonde_sample *trailer)
{
	struct sampler_event *event = &ring->sampler->events[index];

	if (sideband->type == PERF_RECORD_UNTHROTTLE) {
		event->unthrottled_ns = sideband->time_ns;
	} else if (event->unthrottled_ns >= sideband->time_ns) {
		tally_add(&ring->tally, index, sideband, trailer);
		sideband->type = PERF_RECORD_UNTHROTTLE;
		sideband->time_ns = event->unthrottled_ns;
		tally_add(&ring->tally, index, sideband, trailer);
		event->unthrottled_ns = 0;
	}
}

/* The tally's room was reserved, so adding to it cannot fail. */
static int tally_record(struct sonde_ring *ring, const struct sonde_record *record)
{
	const struct attr *attr = &ring->sampler->list.all.items[0].attr;
	bool throttle =
		record->type == PERF_RECORD_THROTTLE || record->type == PERF_RECORD_UNTHROTTLE;
	struct sonde_sample trailer;
	struct sideband sideband;
	int event;

	/* This record names whichever event wrote next. The events' own counts are right. */
	if (record->type == PERF_RECORD_LOST && attr->read_format & PERF_FORMAT_LOST)
		return 0;
	if (sideband_parse(attr, record, false, &sideband, &trailer))
		return -EBADMSG;
	event = event_with_id(ring->sampler, throttle ? sideband.throttle.id : trailer.id);
	if (event == TALLY_NO_EVENT)
		return 0;
	/* Nothing is inherited, so an event is one stream wherever its thread goes. */
	trailer.cpu = 0;
	if (throttle && ring->data->params.backward)
		tally_reversed_throttle(ring, event, &sideband, &trailer);
	else
		tally_add(&ring->tally, event, &sideband, &trailer);
	return 0;
}

/* Returns 0, with the event if it is a sample, or -EBADMSG. */
static int account_for(struct sonde_ring *ring, const struct sonde_record *record, int *event)
{
	struct cursor cursor = cursor_over(record->bytes, record->size_bytes, false);

	if (record->type != PERF_RECORD_SAMPLE)
		return tally_wants(record->type) ? tally_record(ring, record) : 0;
	cursor_take(&cursor, RECORD_HEADER_BYTES);
	*event = event_with_id(ring->sampler, cursor_u64(&cursor));
	if (*event == TALLY_NO_EVENT)
		return -EBADMSG;
	ring->sampler->events[*event].samples++;
	return 0;
}

static int next_record(struct sonde_ring *ring, struct sonde_record *record, int *event)
{
	struct ring *data = ring->data;
	int result;

	if (data->params.backward) {
		if (ring->state == SONDE_RING_RUNNING)
			return -EBUSY;
		result = ring_next(data, record);
		if (!result)
			ring->state = SONDE_RING_DRAINED;
	} else {
		ring_release(data);
		if (data->position == data->end)
			ring_begin(data);
		result = ring_next(data, record);
	}
	return result == 1 && account_for(ring, record, event) ? -EBADMSG : result;
}

int sonde_ring_next(struct sonde_ring *ring, struct sonde_record *record)
{
	int result, event;

	if (!enter(ring))
		return -EAGAIN;
	result = next_record(ring, record, &event);
	leave(ring);
	return result;
}

static int parse_sample(struct sonde_ring *ring, const struct sonde_record *record, size_t index)
{
	const struct attr *attr = &ring->sampler->list.all.items[index].attr;
	const struct sampler_event *event = &ring->sampler->events[index];
	struct sonde_sample *sample = &ring->sample;

	if (sample_parse(attr, record, false, ring->scratch, sample))
		return -EBADMSG;
	/* Any other period than the first was measured or kept up to date by the backend. */
	if (event->periods.changes && sample->period == attr->sample_period)
		sample->period =
			period_log_find(&event->periods, ring_written_before(ring->data, record));
	sample->fields |= PERF_SAMPLE_PERIOD;
	return 1;
}

int sonde_sampler_next(struct sonde_sampler *sampler, const struct sonde_sample **sample,
		       size_t *event)
{
	struct sonde_ring *ring = &sampler->ring;
	struct sonde_record record;
	int result, index = 0;

	if (!enter(ring))
		return -EAGAIN;
	do
		result = next_record(ring, &record, &index);
	while (result == 1 && record.type != PERF_RECORD_SAMPLE);
	if (result == 1)
		result = parse_sample(ring, &record, (size_t)index);
	leave(ring);
	*sample = result == 1 ? &ring->sample : NULL;
	if (event && result == 1)
		*event = (size_t)index;
	return result;
}

int sonde_sampler_totals(struct sonde_sampler *sampler, size_t event,
			 struct sonde_sampler_totals *totals)
{
	int saved_errno = errno, result;
	struct event_reading reading;
	struct tally_result tally;

	if (event >= sampler->list.all.count)
		return -ENOENT;
	result = event_set_read(&sampler->set, 0, event, &reading);
	errno = saved_errno;
	if (result)
		return result;
	tally = tally_of_event(&sampler->ring.tally, (int)event);
	*totals = (struct sonde_sampler_totals){
		.count = reading.value,
		.samples = sampler->events[event].samples,
		.lost_samples = reading.lost + tally.lost_samples,
		.throttled_ns = tally.throttled_ns,
		.throttle_count = tally.throttle_count,
		.name = sampler->list.all.items[event].name,
	};
	return 0;
}

/* Disabling is also what makes a trace driver bring the head up to date. */
static int run_tracer(struct sonde_ring *ring, bool running)
{
	const struct backend_ops *ops = ring->sampler->backend->ops;
	const struct sampler_event *tracer = &ring->sampler->events[0];
	int saved_errno = errno, result = 0;

	if (!running)
		result = ops->disable(tracer->handle, false);
	else if (tracer->enabled && !tracer->limited)
		result = ops->enable(tracer->handle, false);
	errno = saved_errno;
	return result;
}

static bool has_part_left(const struct sonde_ring *ring)
{
	return ring->parts_given < COUNT_OF(ring->chunk.parts) &&
	       ring->chunk.parts[ring->parts_given].size_bytes;
}

/* The record that tells of a full area may be unread or lost, so the event is always restarted. */
static int next_chunk(struct sonde_ring *ring)
{
	bool had_chunk = ring->chunk.size_bytes;
	int result;

	ring->parts_given = 0;
	if (ring->aux.params.snapshot) {
		ring->chunk = (struct aux_chunk){ 0 };
		ring->state = SONDE_RING_DRAINED;
		return 0;
	}
	aux_reader_release(&ring->aux);
	result = had_chunk ? run_tracer(ring, true) : 0;
	ring->chunk = (struct aux_chunk){ 0 };
	return result ? result : aux_reader_next(&ring->aux, &ring->chunk);
}

static int64_t next_part(struct sonde_ring *ring, const uint8_t **bytes, uint64_t *offset)
{
	const struct aux_chunk *chunk = &ring->chunk;
	int result;

	if (!ring->aux.data)
		return -ENODATA;
	if (ring->aux.params.snapshot && ring->state == SONDE_RING_RUNNING)
		return -EBUSY;
	result = has_part_left(ring) ? 1 : next_chunk(ring);
	if (result <= 0)
		return result;
	*bytes = chunk->parts[ring->parts_given].bytes;
	*offset = chunk->offset + (ring->parts_given ? chunk->parts[0].size_bytes : 0);
	return (int64_t)chunk->parts[ring->parts_given++].size_bytes;
}

int64_t sonde_ring_next_aux(struct sonde_ring *ring, const uint8_t **bytes, uint64_t *offset)
{
	int64_t result;

	if (!enter(ring))
		return -EAGAIN;
	result = next_part(ring, bytes, offset);
	leave(ring);
	return result;
}

static int run_writer(struct sonde_ring *ring, bool running)
{
	const struct sonde_sampler *sampler = ring->sampler;
	int saved_errno = errno, result;

	if (ring->aux.params.snapshot)
		return run_tracer(ring, running);
	result = sampler->backend->ops->pause_output(sampler->events[0].handle, !running);
	errno = saved_errno;
	return result;
}

static int pause_ring(struct sonde_ring *ring)
{
	int result;

	if (!ring->data->params.backward && !ring->aux.params.snapshot)
		return -EINVAL;
	result = ring->state == SONDE_RING_RUNNING ? run_writer(ring, false) : -EALREADY;
	if (result)
		return result;
	/* After a corrupt head the chunk is empty, and the next snapshot is whole again. */
	if (ring->aux.params.snapshot)
		aux_reader_next(&ring->aux, &ring->chunk);
	else
		ring_begin(ring->data);
	ring->state = SONDE_RING_PAUSED;
	return 0;
}

static int resume_ring(struct sonde_ring *ring)
{
	int result;

	if (ring->state != SONDE_RING_DRAINED)
		return ring->state == SONDE_RING_PAUSED ? -EBUSY : -EALREADY;
	result = run_writer(ring, true);
	if (!result)
		ring->state = SONDE_RING_RUNNING;
	return result;
}

static int change_state(struct sonde_ring *ring, int (*change)(struct sonde_ring *ring))
{
	int result;

	if (!enter(ring))
		return -EAGAIN;
	result = change(ring);
	leave(ring);
	return result;
}

int sonde_ring_pause(struct sonde_ring *ring)
{
	return change_state(ring, pause_ring);
}

int sonde_ring_resume(struct sonde_ring *ring)
{
	return change_state(ring, resume_ring);
}

enum sonde_ring_state sonde_ring_state(const struct sonde_ring *ring)
{
	return ring->state;
}

int sonde_ring_fd(const struct sonde_ring *ring)
{
	return ring->sampler->events[0].handle->poll_fd;
}

/* Also ends the wake-up, where polling does not. */
static bool has_unread(const struct sonde_ring *ring)
{
	const struct aux_reader *aux = &ring->aux;

	if (ring->data->acknowledge)
		ring->data->acknowledge(ring->data->owner);
	return ring_written_bytes(ring->data) != ring->data->position ||
	       (aux->data && !aux->params.snapshot &&
		(has_part_left(ring) || *aux->head != aux->position));
}

static int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* A wake-up may be for records that have since been read, so it is no answer by itself. */
int sonde_ring_wait(struct sonde_ring *ring, int timeout_ms)
{
	struct pollfd watched = { .fd = sonde_ring_fd(ring), .events = POLLIN };
	int64_t end_ms = now_ms() + timeout_ms;
	int saved_errno = errno, ready = 1;

	if (ring->data->params.backward)
		return -EINVAL;
	while (!has_unread(ring)) {
		int64_t left_ms = end_ms - now_ms();

		if (watched.revents & ~POLLIN)
			return -EPIPE;
		if (ready <= 0)
			return ready;
		ready = poll(&watched, 1, timeout_ms < 0 ? -1 : (int)MAX(left_ms, 0));
		if (ready < 0)
			ready = negative_code(errno);
		else if (timeout_ms >= 0 && left_ms < 0)
			ready = 0;
		errno = saved_errno;
	}
	return 1;
}

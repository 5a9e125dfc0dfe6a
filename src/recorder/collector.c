#include "recorder/collector.h"

int collector_init(struct collector *collector, struct event_set *set, const struct roster *roster,
		   const int alarm_fds[ALARM_COUNT])
{
	*collector = (struct collector){
		.set = set,
		.roster = roster,
		.polls = calloc(ALARM_COUNT + set->rings.count, sizeof(*collector->polls)),
		.scratch = malloc(sizeof(*collector->scratch)),
	};
	if (!collector->polls || !collector->scratch)
		return -ENOMEM;
	for (size_t i = 0; i < ALARM_COUNT; i++)
		collector->polls[i] = (struct pollfd){ .fd = alarm_fds[i], .events = POLLIN };
	return 0;
}

void collector_free(struct collector *collector)
{
	free(collector->polls);
	free(collector->scratch);
	*collector = (struct collector){ 0 };
}

int collector_wait(struct collector *collector, int timeout_ms)
{
	struct pollfd *ring_polls = collector->polls + ALARM_COUNT;
	struct event_ring *rings = collector->set->rings.items;
	size_t ring_count = collector->set->rings.count;
	int alarms = 0;

	for (size_t i = 0; i < ring_count; i++)
		ring_polls[i] =
			(struct pollfd){ .fd = event_ring_poll_fd(&rings[i]), .events = POLLIN };
	if (poll(collector->polls, ALARM_COUNT + ring_count, timeout_ms) < 0)
		return errno == EINTR ? 0 : negative_code(errno);
	for (size_t i = 0; i < ring_count; i++) {
		if (ring_polls[i].revents & ~POLLIN)
			event_ring_hung_up(&rings[i]);
	}
	for (int i = 0; i < ALARM_COUNT; i++)
		alarms |= collector->polls[i].revents ? 1 << i : 0;
	return alarms;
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

static int drain_ring(struct collector *collector, struct ring *ring, struct buffer *batch)
{
	struct sonde_record record;
	int result;

	if (!ring_begin(ring))
		return 0;
	while ((result = ring_next(ring, &record)) > 0) {
		if (record.type != PERF_RECORD_SAMPLE || !collector->roster->has_stacks)
			buffer_add(batch, record.bytes, record.size_bytes);
		else if (add_trimmed(collector, &record, batch))
			return -EBADMSG;
	}
	ring_release(ring);
	return result;
}

int collector_drain(struct collector *collector, struct buffer *batch)
{
	int result = 0;

	for (size_t i = 0; !result && i < collector->set->rings.count; i++)
		result = drain_ring(collector, &collector->set->rings.items[i].ring, batch);
	return batch->failed ? -ENOMEM : result;
}

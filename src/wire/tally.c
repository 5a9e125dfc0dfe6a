#include "wire/tally.h"

/* At HZ=100, with a margin for a late tick. */
#define LONGEST_TICK_NS 11000000U
#define ENOUGH_TO_AVERAGE 8

struct spans {
	uint64_t count;
	uint64_t total_ns;
};

struct tally_event {
	uint64_t ring_lost, summary_lost, hardware_lost;
	uint64_t throttle_count;
	struct spans ordinary; /* lifted within a tick */
	struct spans doubtful;
	uint64_t stalled_ns;
};

static struct tally_event *event_slot(struct tally *tally, int event)
{
	size_t index = event < 0 ? 0 : (size_t)event + 1;

	return array_extend(&tally->events, index + 1) ? &tally->events.items[index] : NULL;
}

bool tally_reserve(struct tally *tally, int event_count)
{
	bool reserved = event_slot(tally, event_count - 1);

	for (int i = 0; reserved && i <= event_count; i++)
		reserved = table_put(&tally->throttled_since, (uint64_t)i, 0, 1);
	table_clear(&tally->throttled_since);
	return reserved;
}

/* Start times are stored plus one, as a table cannot hold zero. */
static void close_span(struct tally_event *event, uint64_t stored_start, uint64_t end_ns,
		       bool lifted)
{
	uint64_t length_ns = end_ns >= stored_start ? end_ns - (stored_start - 1) : 0;
	struct spans *spans =
		lifted && length_ns <= LONGEST_TICK_NS ? &event->ordinary : &event->doubtful;

	spans->count++;
	spans->total_ns += lifted ? length_ns : MIN(length_ns, LONGEST_TICK_NS);
}

/* The stream ID tells apart the CPUs of an event and the children that inherited it. A stream that
 * comes back on another CPU was off the CPU in between, so the CPU is part of the key. */
static bool add_throttle(struct tally *tally, struct tally_event *event,
			 const struct sideband *sideband, uint32_t cpu)
{
	uint64_t stream = sideband->throttle.stream_id;
	uint64_t place = (uint64_t)(event - tally->events.items) << 32 | cpu;
	uint64_t start = table_get(&tally->throttled_since, stream, place);
	bool lifted = sideband->type == PERF_RECORD_UNTHROTTLE;

	if (start) {
		close_span(event, start, sideband->time_ns, lifted);
		table_remove(&tally->throttled_since, stream, place);
	}
	if (lifted)
		return true;
	event->throttle_count++;
	return table_put(&tally->throttled_since, stream, place,
			 MIN(sideband->time_ns, UINT64_MAX - 1) + 1);
}

bool tally_add_summary(struct tally *tally, int event, uint64_t lost_samples)
{
	struct tally_event *slot = event_slot(tally, event);

	if (!slot)
		return false;
	slot->summary_lost += lost_samples;
	tally->summary_lost += lost_samples;
	return true;
}

static bool is_summary(const struct sonde_sample *trailer)
{
	return !trailer->time_ns && (!trailer->pid || trailer->pid == UINT32_MAX);
}

bool tally_add(struct tally *tally, int event, const struct sideband *sideband,
	       const struct sonde_sample *trailer)
{
	struct tally_event *slot;

	if (!tally_wants(sideband->type))
		return true;
	slot = event_slot(tally, event);
	if (!slot)
		return false;
	if (sideband->type == PERF_RECORD_LOST) {
		slot->ring_lost += sideband->lost.count;
		tally->ring_lost += sideband->lost.count;
	} else if (sideband->type != PERF_RECORD_LOST_SAMPLES) {
		return add_throttle(tally, slot, sideband, trailer->cpu);
	} else if (!(sideband->misc & RECORD_MISC_LOST_SAMPLES_FILTERED)) {
		if (is_summary(trailer))
			return tally_add_summary(tally, event, sideband->lost.count);
		slot->hardware_lost += sideband->lost.count;
	}
	return true;
}

static uint64_t cpu_bit(uint32_t cpu)
{
	return UINT64_C(1) << cpu % 64;
}

/* Returns false if the thread is under no suspicion. */
static bool end_silence(struct tally *tally, uint64_t tid, uint64_t index, uint64_t now_ns)
{
	struct table_slot *since;

	if (!table_get(&tally->silent_since, tid, index))
		return false;
	since = table_probe(&tally->silent_since, tid, index);
	if (now_ns > since->value && now_ns - since->value > LONGEST_TICK_NS)
		tally->events.items[index].stalled_ns += now_ns - since->value;
	since->value = MAX(since->value, now_ns);
	return true;
}

static void clear_suspicion(struct tally *tally, uint64_t tid, uint64_t index)
{
	table_remove(&tally->silent_since, tid, index);
	table_remove(&tally->unproven_cpus, tid, index);
}

void tally_end_stall(struct tally *tally, int event, const struct sonde_sample *sample)
{
	uint64_t index = (uint64_t)event + 1, cpus;

	if (!end_silence(tally, sample->tid, index, sample->time_ns))
		return;
	cpus = table_get(&tally->unproven_cpus, sample->tid, index) & ~cpu_bit(sample->cpu);
	if (cpus)
		table_probe(&tally->unproven_cpus, sample->tid, index)->value = cpus;
	else
		clear_suspicion(tally, sample->tid, index);
}

bool tally_follow_stalls(struct tally *tally, int event, const struct attr *attr,
			 const struct sideband *sideband, const struct sonde_sample *trailer)
{
	uint64_t index = (uint64_t)event + 1, cpus;

	if (sideband->type == PERF_RECORD_EXIT && tally->silent_since.count) {
		for (index = 0; index < tally->events.count; index++) {
			if (end_silence(tally, sideband->tid, index, sideband->time_ns))
				clear_suspicion(tally, sideband->tid, index);
		}
	}
	if (sideband->type != PERF_RECORD_UNTHROTTLE || attr->type != PERF_TYPE_TRACEPOINT ||
	    event < 0 || !trailer->tid)
		return true;
	cpus = table_get(&tally->unproven_cpus, trailer->tid, index);
	return event_slot(tally, event) &&
	       table_put(&tally->unproven_cpus, trailer->tid, index,
			 cpus | cpu_bit(trailer->cpu)) &&
	       (cpus ||
		table_put(&tally->silent_since, trailer->tid, index, MAX(sideband->time_ns, 1)));
}

static void free_tables(struct tally *tally)
{
	table_free(&tally->throttled_since);
	table_free(&tally->unproven_cpus);
	table_free(&tally->silent_since);
}

void tally_end(struct tally *tally, uint64_t end_ns)
{
	for (size_t at = 0; at < tally->silent_since.capacity; at++) {
		const struct table_slot *open = &tally->silent_since.slots[at];

		if (open->value)
			end_silence(tally, open->key, open->subkey, end_ns);
	}
	for (size_t at = 0; at < tally->throttled_since.capacity; at++) {
		const struct table_slot *open = &tally->throttled_since.slots[at];

		if (open->value)
			close_span(&tally->events.items[open->subkey >> 32], open->value, end_ns,
				   false);
	}
	free_tables(tally);
}

struct tally_result tally_of_event(const struct tally *tally, int event)
{
	size_t index = event < 0 ? 0 : (size_t)event + 1;
	const struct tally_event *slot;
	uint64_t doubtful_ns;

	if (index >= tally->events.count)
		return (struct tally_result){ 0 };
	slot = &tally->events.items[index];
	doubtful_ns = slot->doubtful.total_ns;
	if (slot->ordinary.count >= ENOUGH_TO_AVERAGE)
		doubtful_ns = MIN(doubtful_ns, slot->ordinary.total_ns / slot->ordinary.count *
						       slot->doubtful.count);
	return (struct tally_result){
		.lost_samples = slot->hardware_lost +
				(tally->summary_lost ? slot->summary_lost : slot->ring_lost),
		.throttled_ns = slot->ordinary.total_ns + doubtful_ns + slot->stalled_ns,
		.throttle_count = slot->throttle_count,
	};
}

struct tally_result tally_of_all(const struct tally *tally)
{
	struct tally_result all = { 0 };

	for (size_t index = 0; index < tally->events.count; index++) {
		struct tally_result one = tally_of_event(tally, (int)index - 1);

		all.lost_samples += one.lost_samples;
		all.throttled_ns += one.throttled_ns;
		all.throttle_count += one.throttle_count;
	}
	/* Summaries can fall short of LOST, as when a file is cut among them. */
	if (tally->summary_lost && tally->ring_lost > tally->summary_lost)
		all.lost_samples += tally->ring_lost - tally->summary_lost;
	return all;
}

void tally_free(struct tally *tally)
{
	array_free(&tally->events);
	free_tables(tally);
	*tally = (struct tally){ 0 };
}

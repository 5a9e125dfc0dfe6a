#include "perfdata/aux_samples.h"

#include "base/cursor.h"

#define NS_PER_SECOND 1000000000U

bool aux_samples_announced(const struct meta *meta)
{
	struct cursor info =
		cursor_over(meta->auxtrace_info.bytes, meta->auxtrace_info.size_bytes, meta->swap);

	return cursor_u32(&info) == SF_AUXTRACE_TYPE && meta->events.count;
}

int aux_samples_event(const struct meta *meta)
{
	for (size_t i = 0; i < meta->events.count; i++) {
		const struct attr *attr = &meta->events.items[i].attr;

		if (attr->config == SF_CYCLES_BASIC_DIAG &&
		    (attr->type == PERF_TYPE_RAW || attr->type >= PERF_TYPE_MAX))
			return (int)i;
	}
	return -1;
}

uint64_t aux_samples_period(const struct attr *attr)
{
	uint64_t period = attr->sample_period;

	if (period && attr->flags & ATTR_FREQ)
		period = NS_PER_SECOND / period;
	return MAX(period, 1);
}

void aux_samples_count(const struct meta *meta, struct blob blocks, struct reader_totals *totals,
		       struct reader_event_totals *events)
{
	int event = MAX(aux_samples_event(meta), 0);
	uint64_t period = aux_samples_period(&meta->events.items[event].attr);
	unsigned int machine_type = sf_machine_type(meta->cpu_id);

	for (size_t at = 0; at < blocks.size_bytes; at += SF_BLOCK_BYTES) {
		uint64_t before = totals->aux.samples, samples, weight, time_ns;
		struct sf_block block;

		sf_block_open(&block, blocks.bytes + at, blocks.size_bytes - at, machine_type);
		sf_block_count(block, &totals->aux);
		samples = totals->aux.samples - before;
		weight = samples * (block.trailer.interval_cycles ?: period);
		events[event].samples += samples;
		events[event].period_sum += weight;
		totals->all.period_sum += weight;
		time_ns = samples ? sf_trailer_time_ns(&block.trailer) : 0;
		if (time_ns)
			reader_totals_span(totals, time_ns);
	}
}

void aux_samples_finish(const struct meta *meta, struct reader_totals *totals,
			struct reader_event_totals *events)
{
	if (!totals->aux.lost_samples)
		return;
	totals->all.lost_samples += totals->aux.lost_samples;
	events[MAX(aux_samples_event(meta), 0)].lost_samples += totals->aux.lost_samples;
}

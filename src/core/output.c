/* Putting an event's records together, and into its ring. */
#include "core/internal.h"
#include "wire/callchain.h"

#define RECORD_MAX_ALIGNED_BYTES (RECORD_MAX_BYTES / 8 * 8)

struct core_task *core_event_task(const struct core_event *event)
{
	return event->task || event->cpu < 0 ? event->task : event->core->cpus[event->cpu].task;
}

/* Fills in who, where and when, except for what the sample's `fields` say that it has. */
static void identify(const struct core_event *event, const struct core_task *task,
		     struct sonde_sample *sample)
{
	if (!(sample->fields & PERF_SAMPLE_TID)) {
		sample->pid = task ? (uint32_t)task->pid : 0;
		sample->tid = task ? (uint32_t)task->tid : 0;
	}
	if (!(sample->fields & PERF_SAMPLE_TIME))
		sample->time_ns = core_event_now_ns(event);
	sample->id = event->port->event->id;
	sample->stream_id = event->id;
	sample->cpu = (uint32_t)(event->context ? event->context->cpu : MAX(event->cpu, 0));
}

static void put_record(struct core_event *event, const struct sonde_sample *identity)
{
	struct core_port *port = event->port;
	enum ring_write_result result = ring_writer_put(&port->ring->writer, &event->attr, identity,
							event->core->record.bytes);

	if (result == RING_LOST)
		port->lost++;
	else if (result == RING_WRITTEN_WAKE)
		core_event_wake(event);
}

static bool chain_excludes(const struct attr *attr, uint64_t marker)
{
	return attr->flags &
	       (marker == (uint64_t)PERF_CONTEXT_USER ? ATTR_EXCLUDE_CALLCHAIN_USER
						      : ATTR_EXCLUDE_CALLCHAIN_KERNEL);
}

static void cut_chain(const struct core_event *event, struct sonde_sample *sample)
{
	const struct attr *attr = &event->attr;
	uint32_t frames_left =
		attr->sample_max_stack ? attr->sample_max_stack : CORE_DEFAULT_STACK_FRAMES;
	uint64_t *chain = event->core->chain;
	bool excluded = false;
	uint32_t count = 0;

	for (uint32_t i = 0; i < sample->callchain_count && count < CORE_CHAIN_MAX; i++) {
		uint64_t entry = sample->callchain[i];

		if (callchain_is_marker(entry))
			excluded = chain_excludes(attr, entry);
		else if (!excluded && !frames_left--)
			break;
		if (!excluded)
			chain[count++] = entry;
	}
	sample->callchain = chain;
	sample->callchain_count = count;
}

/* Cuts the stack to the size that was asked for, or what is left of the largest record. The kernel
 * pads a shorter copy to that size, which would cost more than all the rest of a sample. */
static void cut_stack(const struct attr *attr, struct sonde_sample *sample)
{
	uint64_t size_bytes = sample->stack_size_bytes;
	size_t other_bytes;

	sample->stack_size_bytes = sample->stack_room_bytes = 0;
	other_bytes = sample_encoded_bytes(attr, sample) + sizeof(uint64_t);
	if (!sample->stack || other_bytes > RECORD_MAX_ALIGNED_BYTES)
		return;
	sample->stack_size_bytes = MIN(
		size_bytes, MIN(attr->sample_stack_user, RECORD_MAX_ALIGNED_BYTES - other_bytes));
	sample->stack_room_bytes = ROUND_UP(sample->stack_size_bytes, sizeof(uint64_t));
}

void core_write_sample(struct core_event *event, const struct sonde_sample *occurrence)
{
	const struct attr *attr = &event->attr;
	struct sonde_sample sample;

	if (!event->port->ring)
		return;
	sample = *occurrence;
	identify(event, core_event_task(event), &sample);
	if (!(sample.fields & PERF_SAMPLE_PERIOD))
		sample.period = event->last_period;
	if (attr->sample_type & PERF_SAMPLE_READ)
		core_sample_values(event, &sample);
	if (attr->sample_type & PERF_SAMPLE_CALLCHAIN)
		cut_chain(event, &sample);
	if (attr->sample_type & PERF_SAMPLE_STACK_USER)
		cut_stack(attr, &sample);
	if (sample_encoded_bytes(attr, &sample) > RECORD_MAX_BYTES) {
		core_event_lost_samples(event, 1);
		return;
	}
	sample_encode(attr, &sample, event->core->record.bytes);
	put_record(event, &sample);
}

void core_write_sideband(struct core_event *event, const struct core_task *task,
			 struct sideband *record)
{
	struct sonde_sample trailer = { 0 };

	if (!event->port->ring)
		return;
	identify(event, task ? task : core_event_task(event), &trailer);
	record->time_ns = trailer.time_ns;
	event->core->record.size_bytes = 0;
	sideband_encode(&event->attr, record, &trailer, &event->core->record);
	put_record(event, &trailer);
}

void core_event_lost_samples(struct core_event *event, uint64_t count)
{
	struct sideband record = { .type = PERF_RECORD_LOST_SAMPLES, .lost.count = count };

	core_write_sideband(event, NULL, &record);
}

void core_event_hardware_id(struct core_event *event, uint64_t hardware_id)
{
	struct sideband record = { .type = PERF_RECORD_AUX_OUTPUT_HW_ID,
				   .aux_output.hardware_id = hardware_id };

	core_write_sideband(event, NULL, &record);
}

size_t core_ring_room_bytes(const struct core_event *event)
{
	const struct core_ring *ring = event->port->ring;

	return ring ? ring_writer_room_bytes(&ring->writer) : SIZE_MAX;
}

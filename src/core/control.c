/* Controlling and reading an open event. */
#include "core/internal.h"

struct totals {
	uint64_t count, enabled_ns, running_ns;
};

static void switch_family(struct core_event *event, bool enabled)
{
	for (; event; event = core_family_next(event))
		core_event_switch(event, enabled);
}

static int switch_events(struct core_event *event, bool whole_group, bool enabled)
{
	core_lock(event->core);
	if (!whole_group) {
		switch_family(event, enabled);
	} else {
		/* The leader gates the others, so this order starts and stops them together. */
		if (!enabled)
			switch_family(event->leader, false);
		for (struct core_event *at = event->leader->next_member; at; at = at->next_member)
			switch_family(at, enabled);
		if (enabled)
			switch_family(event->leader, true);
	}
	core_unlock(event->core);
	return 0;
}

int core_enable(struct backend_event *handle, bool whole_group)
{
	return switch_events(core_event_of(handle), whole_group, true);
}

int core_disable(struct backend_event *handle, bool whole_group)
{
	return switch_events(core_event_of(handle), whole_group, false);
}

int core_refresh(struct backend_event *handle, int overflows)
{
	struct core_event *event = core_event_of(handle);
	int result = -EINVAL, total;

	core_lock(event->core);
	if (!(event->attr.flags & ATTR_INHERIT) && core_event_samples(event) && overflows >= 0 &&
	    !__builtin_add_overflow(event->overflows_left, overflows, &total)) {
		event->overflows_left = total;
		core_event_switch(event, true);
		result = 0;
	}
	core_unlock(event->core);
	return result;
}

static int set_period(struct core_event *event, uint64_t value)
{
	bool frequency = event->attr.flags & ATTR_FREQ;

	if (!core_event_samples(event) || !value ||
	    value > (frequency ? event->core->options.sample_rate_hz : INT64_MAX))
		return -EINVAL;
	if (event->pmu->ops->check_period && event->pmu->ops->check_period(event, value))
		return -EINVAL;
	/* What the PMU has buffered was taken with the old period, so it stops first. */
	core_event_suspend(event);
	event->attr.sample_period = value;
	if (!frequency)
		event->period = event->last_period = value;
	event->period_left = 0;
	core_event_resume(event);
	if (event->throttled && event->context) {
		core_group_unthrottle(event->leader);
		core_context_schedule(event->context);
	}
	return 0;
}

int core_set_period(struct backend_event *handle, uint64_t value)
{
	struct core_event *event = core_event_of(handle);
	int result;

	core_lock(event->core);
	result = set_period(event, value);
	core_unlock(event->core);
	return result;
}

int core_id(struct backend_event *handle, uint64_t *id)
{
	*id = core_event_of(handle)->id;
	return 0;
}

static struct totals own_totals(struct core_event *event)
{
	if (event->started && event->pmu->ops->read)
		event->pmu->ops->read(event);
	if (event->context)
		core_context_sync(event->context);
	return (struct totals){ event->count + event->exited_count,
				event->enabled_ns + event->exited_enabled_ns,
				event->running_ns + event->exited_running_ns };
}

static struct totals family_totals(struct core_event *event)
{
	struct totals sum = { 0 };

	for (; event; event = core_family_next(event)) {
		struct totals own = own_totals(event);

		sum.count += own.count;
		sum.enabled_ns += own.enabled_ns;
		sum.running_ns += own.running_ns;
	}
	return sum;
}

static void gather(struct core_event *event, struct totals (*totals_of)(struct core_event *),
		   struct sonde_sample *sample)
{
	bool group = event->attr.read_format & PERF_FORMAT_GROUP;
	struct sonde_sample_value *values = event->core->values;

	sample->values = values;
	sample->value_count = 0;
	for (event = group ? event->leader : event; event;
	     event = group ? event->next_member : NULL) {
		struct totals totals = totals_of(event);

		if (!sample->value_count) {
			sample->time_enabled_ns = totals.enabled_ns;
			sample->time_running_ns = totals.running_ns;
		}
		values[sample->value_count++] =
			(struct sonde_sample_value){ .value = totals.count,
						     .id = event->port->event->id,
						     .lost = event->port->lost };
	}
}

void core_sample_values(struct core_event *event, struct sonde_sample *sample)
{
	gather(event, own_totals, sample);
}

static ssize_t read_locked(struct core_event *event, uint64_t *words, size_t size_bytes)
{
	/* The words are the body of a sample that has nothing else. */
	struct attr only_values = { .sample_type = PERF_SAMPLE_READ,
				    .read_format = event->attr.read_format };
	uint8_t *record = event->core->record.bytes;
	struct sonde_sample sample = { 0 };
	size_t body_bytes;

	if (event->state == CORE_EVENT_ERROR)
		return 0;
	gather(event, family_totals, &sample);
	body_bytes = sample_encoded_bytes(&only_values, &sample) - RECORD_HEADER_BYTES;
	if (body_bytes > size_bytes)
		return -ENOSPC;
	sample_encode(&only_values, &sample, record);
	memcpy(words, record + RECORD_HEADER_BYTES, body_bytes);
	return (ssize_t)body_bytes;
}

ssize_t core_read(struct backend_event *handle, uint64_t *words, size_t size_bytes)
{
	struct core_event *event = core_event_of(handle);
	ssize_t result;

	core_lock(event->core);
	result = read_locked(event, words, size_bytes);
	core_unlock(event->core);
	return result;
}

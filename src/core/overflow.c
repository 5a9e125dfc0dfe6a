/* The overflow path, and counting in software. */
#include "core/internal.h"

enum {
	CLOCK_PERIOD_MIN_NS = 10000,
	TUNING_DIVISOR = 8, /* a retuning closes this fraction of the gap */
	TUNING_MAX_TICKS = 2,
};

/* Leaves room for arithmetic on period_left. */
#define TUNED_PERIOD_MAX ((uint64_t)1 << 62)

void core_event_use_clock_period(struct core_event *event)
{
	struct attr *attr = &event->attr;

	if (!core_event_samples(event))
		return;
	if (attr->flags & ATTR_FREQ)
		attr->sample_period = CORE_NS_PER_SECOND / attr->sample_period;
	attr->flags &= ~ATTR_FREQ;
	attr->sample_period = MAX(attr->sample_period, CLOCK_PERIOD_MIN_NS);
	event->period = event->last_period = attr->sample_period;
	event->period_left = (int64_t)attr->sample_period;
}

static uint64_t level_flags(uint16_t misc)
{
	switch (misc & PERF_RECORD_MISC_CPUMODE_MASK) {
	case PERF_RECORD_MISC_USER:
		return ATTR_EXCLUDE_USER | ATTR_EXCLUDE_HOST;
	case PERF_RECORD_MISC_KERNEL:
		return ATTR_EXCLUDE_KERNEL | ATTR_EXCLUDE_HOST;
	case PERF_RECORD_MISC_GUEST_USER:
		return ATTR_EXCLUDE_USER | ATTR_EXCLUDE_GUEST;
	case PERF_RECORD_MISC_GUEST_KERNEL:
		return ATTR_EXCLUDE_KERNEL | ATTR_EXCLUDE_GUEST;
	case PERF_RECORD_MISC_HYPERVISOR:
		return ATTR_EXCLUDE_HV;
	default:
		return 0;
	}
}

bool core_event_excludes(const struct core_event *event, const struct sonde_sample *sample)
{
	if (!sample)
		return false;
	if (event->attr.flags & level_flags(sample->misc))
		return true;
	return event->attr.flags & ATTR_EXCLUDE_IDLE &&
	       (sample->fields & PERF_SAMPLE_TID ? !sample->tid : !core_event_task(event));
}

static void set_throttled(struct core_event *leader, bool throttled)
{
	struct sideband record = {
		.type = throttled ? PERF_RECORD_THROTTLE : PERF_RECORD_UNTHROTTLE,
		.throttle = { .id = leader->port->event->id, .stream_id = leader->id },
	};

	for (struct core_event *event = leader; event; event = event->next_member) {
		event->throttled = throttled;
		event->interrupts = 0;
		if (throttled)
			core_event_unsettle(event);
	}
	core_write_sideband(leader, NULL, &record);
}

void core_group_unthrottle(struct core_event *leader)
{
	set_throttled(leader, false);
}

static void count_interrupt(struct core_event *event, uint64_t now_ns, bool may_throttle)
{
	struct core *core = event->core;
	uint64_t tick = now_ns / core->options.tick_ns;

	event->interrupts = event->interrupts_tick == tick ? event->interrupts + 1 : 1;
	event->interrupts_tick = tick;
	if (!may_throttle || event->interrupts < core->interrupts_per_tick)
		return;
	event->leader->interrupts_tick = tick;
	core->tick_wanted = true;
	set_throttled(event->leader, true);
}

uint64_t core_tuned_period(const struct core_event *event, uint64_t count, uint64_t elapsed_ns)
{
	/* Both products can pass 64 bits, and not every machine has wider integers. */
	double exact = (double)count * CORE_NS_PER_SECOND /
		       ((double)elapsed_ns * (double)event->attr.sample_period);
	uint64_t target = exact < (double)TUNED_PERIOD_MAX ? (uint64_t)exact : TUNED_PERIOD_MAX;
	uint64_t period = event->period;
	uint64_t gap = target > period ? target - period : period - target;
	uint64_t step = (gap + TUNING_DIVISOR - 1) / TUNING_DIVISOR;

	return target > period ? period + step : MAX(period - step, 1);
}

static void tune_at_overflow(struct core_event *event, uint64_t now_ns)
{
	uint64_t elapsed_ns = now_ns - event->last_overflow_ns;

	event->last_overflow_ns = now_ns;
	if (elapsed_ns && elapsed_ns < TUNING_MAX_TICKS * event->core->options.tick_ns)
		event->period = core_tuned_period(event, event->last_period, elapsed_ns);
}

bool core_event_overflow(struct core_event *event, const struct sonde_sample *sample,
			 bool may_throttle)
{
	uint64_t now_ns;
	bool limit_reached;

	if (event->throttled || event->must_disable)
		return true;
	if (!core_event_samples(event) || core_event_excludes(event, sample))
		return false;
	now_ns = core_now_ns(event->core);
	count_interrupt(event, now_ns, may_throttle);
	if (event->attr.flags & ATTR_FREQ && !(event->pmu->flags & CORE_PMU_OWN_FREQUENCY))
		tune_at_overflow(event, now_ns);
	limit_reached = event->overflows_left && !--event->overflows_left;
	if (limit_reached) {
		event->must_disable = true;
		core_event_unsettle(event);
	}
	if (sample)
		core_write_sample(event, sample);
	core_port_signal(event->port, limit_reached);
	return event->throttled || limit_reached;
}

/* Returns how many periods have elapsed, and starts the next. */
static uint64_t use_periods(struct core_event *event, uint64_t amount)
{
	uint64_t left = event->period_left > 0 ? (uint64_t)event->period_left : event->period;
	uint64_t period = event->period;

	if (event->period_left <= 0)
		event->last_period = period;
	if (amount < left) {
		event->period_left = (int64_t)(left - amount);
		return 0;
	}
	event->period_left = (int64_t)(period - (amount - left) % period);
	return 1 + (amount - left) / period;
}

static bool overflow_for(struct core_event *event, uint64_t period,
			 const struct sonde_sample *sample, bool may_throttle)
{
	struct sonde_sample taken;

	if (!sample)
		return core_event_overflow(event, NULL, may_throttle);
	taken = *sample;
	taken.fields |= PERF_SAMPLE_PERIOD;
	taken.period = period;
	return core_event_overflow(event, &taken, may_throttle);
}

void core_event_elapse(struct core_event *event, uint64_t amount, const struct sonde_sample *sample)
{
	uint64_t overflows, next_period = event->period;

	if (!core_event_samples(event) || core_event_excludes(event, sample))
		return;
	overflows = use_periods(event, amount);
	for (uint64_t i = 0; i < overflows; i++) {
		bool refused = overflow_for(event, event->last_period, sample, i > 0);

		event->last_period = next_period;
		if (refused)
			break;
	}
}

void core_event_count(struct core_event *event, uint64_t amount, const struct sonde_sample *sample)
{
	if (!amount || !core_event_counts(event) || core_event_excludes(event, sample))
		return;
	event->count += amount;
	if (event->attr.sample_type & PERF_SAMPLE_PERIOD && !(event->attr.flags & ATTR_FREQ))
		overflow_for(event, amount, sample, false);
	else
		core_event_elapse(event, amount, sample);
}

static void count_in(struct core_context *context, const struct attr *kind, uint64_t amount,
		     const struct sonde_sample *sample)
{
	for (struct core_event *event = context->events; event; event = event->next) {
		if (event->attr.type == kind->type && event->attr.config == kind->config)
			core_event_count(event, amount, sample);
	}
}

void core_task_count(struct core_task *task, uint32_t type, uint64_t config, uint64_t amount,
		     const struct sonde_sample *sample)
{
	struct attr kind = { .type = type, .config = config };

	count_in(&task->context, &kind, amount, sample);
	if (task->context.running)
		count_in(&task->core->cpus[task->context.cpu].context, &kind, amount, sample);
}

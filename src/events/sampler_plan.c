/* From a sampler's options to the attributes of its events. */
#include "events/sampler.h"

#include <inttypes.h>

#define NS_PER_SECOND 1000000000U
#define COMMON_FIELDS (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME)

enum {
	DEFAULT_FREQUENCY_HZ = 999,	  /* off the beat of timers that run at round rates */
	SHORTEST_CLOCK_PERIOD_NS = 10000, /* the kernel takes a shorter one, and ignores it */
	STACK_MAX_BYTES = 65528,
};

static bool is_clock(const struct attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE && (attr->config == PERF_COUNT_SW_CPU_CLOCK ||
						    attr->config == PERF_COUNT_SW_TASK_CLOCK);
}

static bool marks_a_place(const struct event *event)
{
	return event->attr.type == PERF_TYPE_TRACEPOINT ||
	       event->attr.type == PERF_TYPE_BREAKPOINT ||
	       (event->pmu &&
		(!strcmp(event->pmu->name, "kprobe") || !strcmp(event->pmu->name, "uprobe")));
}

static enum pace pace_of(const struct event *event, bool in_hertz)
{
	if (is_clock(&event->attr))
		return PACE_CLOCK;
	if (in_hertz)
		return PACE_FREQUENCY;
	return event->attr.type == PERF_TYPE_SOFTWARE || marks_a_place(event) ? PACE_SOFTWARE
									      : PACE_PMU;
}

/* The kernel turns a clock's frequency into a period when it is opened, and takes every later
 * value as nanoseconds. So clocks are always given periods. */
int sampler_convert_rate(const struct sonde_sampler *sampler, enum pace pace, bool in_hertz,
			 uint64_t *rate)
{
	if (pace == PACE_NONE || (pace != PACE_CLOCK && in_hertz != (pace == PACE_FREQUENCY)))
		return -EOPNOTSUPP;
	if (!*rate || *rate > (in_hertz ? sampler->highest_frequency_hz : (uint64_t)INT64_MAX))
		return -ERANGE;
	if (pace != PACE_CLOCK)
		return 0;
	if (in_hertz)
		*rate = NS_PER_SECOND / *rate;
	return *rate < SHORTEST_CLOCK_PERIOD_NS ? -ERANGE : 0;
}

static int plan_rate(struct sonde_sampler *sampler, size_t index,
		     const struct sonde_sampler_options *options, struct sonde_error *error)
{
	struct event *event = &sampler->list.all.items[index];
	struct attr *attr = &event->attr;
	bool in_hertz = attr->flags & ATTR_FREQ;
	uint64_t rate = attr->sample_period;
	enum pace pace;

	if (!rate) {
		in_hertz = options->frequency_hz || (!options->period && !marks_a_place(event));
		rate = in_hertz ? options->frequency_hz : options->period;
	}
	if (!rate)
		rate = in_hertz ? MIN(DEFAULT_FREQUENCY_HZ, sampler->highest_frequency_hz) : 1;
	pace = pace_of(event, in_hertz);
	attr->sample_period = rate;
	if (sampler_convert_rate(sampler, pace, in_hertz, &attr->sample_period)) {
		error_set(error, EINVAL, "%s cannot have a %s of %" PRIu64, event->name,
			  in_hertz ? "frequency" : "period", rate);
		error_remedy(error, "the limits are %" PRIu64 " Hz, and %d ns for a clock",
			     sampler->highest_frequency_hz, SHORTEST_CLOCK_PERIOD_NS);
		return -EINVAL;
	}
	attr->flags = (attr->flags & ~ATTR_FREQ) | (pace == PACE_FREQUENCY ? ATTR_FREQ : 0);
	attr->sample_type |= pace == PACE_SOFTWARE ? 0 : PERF_SAMPLE_PERIOD;
	sampler->events[index].pace = pace;
	return 0;
}

static void plan_fields(struct event *event, const struct sonde_sampler_options *options)
{
	struct attr *attr = &event->attr;

	attr->sample_type = COMMON_FIELDS | (options->fields & ~(uint64_t)PERF_SAMPLE_PERIOD) |
			    (options->user_registers ? PERF_SAMPLE_REGS_USER : 0) |
			    (options->stack_bytes ? PERF_SAMPLE_STACK_USER : 0) |
			    (options->branch_types ? PERF_SAMPLE_BRANCH_STACK : 0) |
			    (event->sample_read ? PERF_SAMPLE_READ : 0);
	attr->sample_regs_user = options->user_registers;
	attr->sample_stack_user = (uint32_t)ROUND_UP(options->stack_bytes, sizeof(uint64_t));
	attr->branch_sample_type = options->branch_types;
	attr->read_format = PERF_FORMAT_ID | PERF_FORMAT_LOST;
	if (attr->sample_type & PERF_SAMPLE_READ)
		attr->read_format |= PERF_FORMAT_TOTAL_TIME_ENABLED |
				     PERF_FORMAT_TOTAL_TIME_RUNNING |
				     (event->grouped ? PERF_FORMAT_GROUP : 0);
	if (attr->flags & ATTR_EXCLUDE_KERNEL && attr->sample_type & PERF_SAMPLE_CALLCHAIN)
		attr->flags |= ATTR_EXCLUDE_CALLCHAIN_KERNEL;
}

static void plan_output(struct attr *attr, const struct sonde_ring_params *ring)
{
	attr->flags |= ATTR_SAMPLE_ID_ALL | (ring->wakeup_bytes ? ATTR_WATERMARK : 0) |
		       (ring->mode == SONDE_RING_BACKWARD ? ATTR_WRITE_BACKWARD : 0);
	attr->wakeup_events = ring->wakeup_bytes ? (uint32_t)ring->wakeup_bytes : 1;
}

int sampler_plan(struct sonde_sampler *sampler, const struct sonde_sampler_options *options,
		 const struct sonde_ring_params *ring, struct sonde_error *error)
{
	if (options->frequency_hz && options->period)
		return fail(error, EINVAL, "a frequency and a period cannot both be set");
	if (options->stack_bytes > STACK_MAX_BYTES)
		return fail(error, EINVAL, "a sample holds at most %d bytes of stack",
			    STACK_MAX_BYTES);
	for (size_t i = 0; i < sampler->list.all.count; i++) {
		struct event *event = &sampler->list.all.items[i];
		bool leads = event->leader == i;

		plan_fields(event, options);
		plan_output(&event->attr, ring);
		event->attr.flags |= leads ? ATTR_DISABLED : 0;
		sampler->events[i].enabled = !leads;
		if (!leads && sampler->list.all.items[event->leader].sample_read) {
			event->attr.flags &= ~ATTR_FREQ;
			event->attr.sample_period = 0;
		} else if (plan_rate(sampler, i, options, error)) {
			return -EINVAL;
		}
	}
	return 0;
}

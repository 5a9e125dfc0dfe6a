#include "core/timer/internal.h"

enum {
	PERIOD_MIN_NS = 1000000000 / TRACER_RATE_MAX_HZ,
	/* Longer periods are made up of ticks of this length. */
	PERIOD_MAX_NS = 100000000,
};

struct counter {
	uint64_t seen;	 /* the task's usage when the count was last brought up to date */
	int64_t owed_ns; /* what no sample stands for yet */
};

static struct tracer *tracer_of(const struct core_event *event)
{
	return (struct tracer *)((char *)event->pmu - offsetof(struct tracer, pmu));
}

static void raise_to(uint64_t *value, uint64_t at_least)
{
	*value = MAX(*value, at_least);
}

void timer_pmu_read_usage(struct tracer *tracer, struct traced *thread)
{
	const struct core_task *task = thread->task;
	struct procfs files = procfs_of(task->pid, task->tid, NULL);
	uint64_t *usage = thread->usage;
	struct procfs_schedule schedule;
	struct procfs_status status;
	struct procfs_stat stat;

	if (thread->usage_final || !procfs_stat(&files, &stat))
		return;
	if (tracer->has_schedstat && procfs_schedule(&files, &schedule))
		stat.cpu_ns = schedule.cpu_ns;
	raise_to(&usage[USAGE_CPU_NS], stat.cpu_ns);
	raise_to(&usage[USAGE_MINOR_FAULTS], stat.minor_faults);
	raise_to(&usage[USAGE_MAJOR_FAULTS], stat.major_faults);
	if (tracer->wants_counts && procfs_status(&files, &status)) {
		uint64_t switches = status.sleeps + status.preemptions, stops = thread->stops;

		raise_to(&usage[USAGE_SWITCHES], switches - MIN(switches, stops));
	}
}

/* The tracer's thread has what it needs from the last stop, and must be quick. */
static const uint64_t *usage_now(struct tracer *tracer, struct traced *thread)
{
	if (!pthread_equal(pthread_self(), tracer->thread))
		timer_pmu_read_usage(tracer, thread);
	return thread->usage;
}

uint64_t timer_pmu_task_time_ns(struct core_host *host, struct core_task *task)
{
	return task->host_data ? usage_now((struct tracer *)host, task->host_data)[USAGE_CPU_NS]
			       : 0;
}

static bool is_clock(const struct attr *attr)
{
	return attr->config == PERF_COUNT_SW_CPU_CLOCK || attr->config == PERF_COUNT_SW_TASK_CLOCK;
}

bool timer_pmu_can_sample(const struct attr *attr)
{
	return is_clock(attr) && !(attr->flags & ATTR_EXCLUDE_USER);
}

/* Returns false for an event that resource usage does not tell. */
static bool pick(const struct attr *attr, const uint64_t *usage, uint64_t *value)
{
	if (is_clock(attr))
		*value = usage[USAGE_CPU_NS];
	else if (attr->config == PERF_COUNT_SW_PAGE_FAULTS)
		*value = usage[USAGE_MINOR_FAULTS] + usage[USAGE_MAJOR_FAULTS];
	else if (attr->config == PERF_COUNT_SW_PAGE_FAULTS_MIN)
		*value = usage[USAGE_MINOR_FAULTS];
	else if (attr->config == PERF_COUNT_SW_PAGE_FAULTS_MAJ)
		*value = usage[USAGE_MAJOR_FAULTS];
	else if (attr->config == PERF_COUNT_SW_CONTEXT_SWITCHES)
		*value = usage[USAGE_SWITCHES];
	else
		return false;
	return true;
}

static void tick_at_least_every(struct tracer *tracer, uint64_t period_ns)
{
	period_ns = MAX(MIN(period_ns, PERIOD_MAX_NS), PERIOD_MIN_NS);
	if (tracer->period_ns && tracer->period_ns <= period_ns)
		return;
	tracer->period_ns = (unsigned int)period_ns;
	tracer_wake(tracer);
}

static void note_needs(struct tracer *tracer, const struct attr *attr)
{
	if (attr->sample_type & PERF_SAMPLE_STACK_USER)
		tracer->stack_bytes = MAX(tracer->stack_bytes, attr->sample_stack_user);
	if (attr->sample_type & PERF_SAMPLE_CALLCHAIN &&
	    !(attr->flags & ATTR_EXCLUDE_CALLCHAIN_USER))
		tracer->wants_chain = true;
	if (attr->flags & ATTR_MMAP_DATA)
		tracer->wants_data_maps = true;
	if (!is_clock(attr))
		tracer->wants_counts = true;
}

static int init(struct core_event *event)
{
	const uint64_t no_usage[USAGE_KINDS] = { 0 };
	const struct attr *attr = &event->attr;
	uint64_t value;

	if (!pick(attr, no_usage, &value))
		return -ENOENT;
	if (!event->task || (core_event_samples(event) && !timer_pmu_can_sample(attr)))
		return -EOPNOTSUPP;
	event->pmu_data = core_alloc(event->core, sizeof(struct counter));
	if (!event->pmu_data)
		return -ENOMEM;
	note_needs(tracer_of(event), attr);
	if (core_event_samples(event))
		core_event_use_clock_period(event);
	return 0;
}

static void destroy(struct core_event *event)
{
	core_release(event->core, event->pmu_data);
}

/* Returns what the event's task has used since the last call. */
static uint64_t advance(struct core_event *event)
{
	struct counter *counter = event->pmu_data;
	uint64_t before = counter->seen;

	pick(&event->attr, usage_now(tracer_of(event), event->task->host_data), &counter->seen);
	return counter->seen - before;
}

static void start(struct core_event *event)
{
	struct traced *thread = event->task->host_data;

	advance(event);
	if (!core_event_samples(event))
		return;
	thread->samplers++;
	tick_at_least_every(tracer_of(event), event->period);
}

static void read_count(struct core_event *event)
{
	event->count += advance(event);
}

static void stop(struct core_event *event)
{
	struct traced *thread = event->task->host_data;

	read_count(event);
	if (core_event_samples(event))
		thread->samplers--;
}

/* The tracer's own rate is the limit on samples, so nothing is throttled. */
static void overflow(struct core_event *event, struct sonde_sample *sample, uint64_t cpu_ns,
		     bool flush)
{
	struct counter *counter = event->pmu_data;
	int64_t period_ns = (int64_t)event->period;

	counter->owed_ns += (int64_t)cpu_ns;
	if (event->attr.sample_type & PERF_SAMPLE_PERIOD) {
		if (counter->owed_ns <= 0 || (!flush && counter->owed_ns < period_ns))
			return;
		sample->period = (uint64_t)counter->owed_ns;
		counter->owed_ns = 0;
		core_event_overflow(event, sample, false);
		return;
	}
	/* Rounding to the nearest period keeps the sum right for short-lived threads. */
	sample->period = (uint64_t)period_ns;
	while (counter->owed_ns > period_ns / 2) {
		counter->owed_ns -= period_ns;
		if (core_event_overflow(event, sample, false))
			break;
	}
}

void timer_pmu_sample(struct tracer *tracer, struct traced *thread, struct sonde_sample *sample,
		      bool last)
{
	uint64_t cpu_ns = sample->period;

	for (struct core_event *event = thread->task->context.events; event; event = event->next) {
		if (event->pmu == &tracer->pmu && core_event_samples(event) &&
		    core_event_counts(event))
			overflow(event, sample, cpu_ns, last || event->period <= tracer->period_ns);
	}
}

void timer_pmu_init(struct tracer *tracer)
{
	static const struct core_pmu_ops ops = {
		.init = init, .destroy = destroy, .start = start, .stop = stop, .read = read_count
	};

	tracer->pmu = (struct core_pmu){ .ops = &ops,
					 .name = "software",
					 .type = PERF_TYPE_SOFTWARE,
					 .flags = CORE_PMU_OWN_FREQUENCY };
}

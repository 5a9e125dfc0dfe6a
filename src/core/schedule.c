/* Putting events on CPUs and taking them off, their times, and the tick. */
#include "core/internal.h"

enum {
	REMAINDER_MAX_PERIODS = 8
};

static void hold_pmus(const struct core_context *context, bool held)
{
	for (struct core_pmu *pmu = context->core->pmus; pmu; pmu = pmu->next) {
		void (*call)(struct core_pmu *, int) = held ? pmu->ops->disable : pmu->ops->enable;

		if (call)
			call(pmu, context->cpu);
	}
}

static bool is_enabled(const struct core_event *event)
{
	return event->state >= CORE_EVENT_INACTIVE && event->leader->state >= CORE_EVENT_INACTIVE;
}

static bool should_run(const struct core_event *event)
{
	const struct core_context *context = event->context;

	return is_enabled(event) && context->running &&
	       (event->cpu < 0 || event->cpu == context->cpu);
}

static bool is_tuned(const struct core_event *event)
{
	return event->attr.flags & ATTR_FREQ && core_event_samples(event) &&
	       !(event->pmu->flags & CORE_PMU_OWN_FREQUENCY);
}

void core_context_sync(struct core_context *context)
{
	struct core_host *host = context->core->host;

	if (context->task && host->ops->task_time_ns) {
		uint64_t time_ns = host->ops->task_time_ns(host, context->task);

		context->time_ns = MAX(context->time_ns, time_ns);
	} else {
		uint64_t now_ns = core_now_ns(context->core);

		if (context->running)
			context->time_ns += now_ns - context->stamp_ns;
		context->stamp_ns = now_ns;
	}
	for (struct core_event *event = context->events; event; event = event->next) {
		uint64_t elapsed_ns = context->time_ns - event->stamp_ns;

		event->stamp_ns = context->time_ns;
		if (is_enabled(event))
			event->enabled_ns += elapsed_ns;
		if (event->state == CORE_EVENT_ACTIVE)
			event->running_ns += elapsed_ns;
	}
}

static void announce_trace(struct core_event *event)
{
	const struct core_task *task = core_event_task(event);
	struct sideband record = { .type = PERF_RECORD_ITRACE_START,
				   .pid = task ? (uint32_t)task->pid : 0,
				   .tid = task ? (uint32_t)task->tid : 0 };

	event->trace_announced = true;
	core_write_sideband(event, task, &record);
}

static void start(struct core_event *event)
{
	if (event->state != CORE_EVENT_ACTIVE || event->started || event->throttled ||
	    event->must_disable)
		return;
	if (event->pmu->flags & CORE_PMU_TRACE && !event->trace_announced)
		announce_trace(event);
	event->core->tick_wanted |= is_tuned(event);
	event->started = true;
	if (event->pmu->ops->start)
		event->pmu->ops->start(event);
}

static void stop(struct core_event *event)
{
	/* It counts as started during the call, so that the PMU can hand over what it holds. */
	if (event->started && event->pmu->ops->stop)
		event->pmu->ops->stop(event);
	event->started = false;
}

static void take_off(struct core_event *event)
{
	if (event->active_cpu < 0)
		return;
	stop(event);
	if (event->pmu->ops->remove)
		event->pmu->ops->remove(event);
	event->active_cpu = -1;
	if (event->state == CORE_EVENT_ACTIVE)
		event->state = CORE_EVENT_INACTIVE;
}

static bool put_on(struct core_event *event)
{
	event->active_cpu = event->context->cpu;
	if (event->pmu->ops->add && event->pmu->ops->add(event)) {
		event->active_cpu = -1;
		return false;
	}
	event->state = CORE_EVENT_ACTIVE;
	return true;
}

/* All of a group runs, or none. */
static void run_group(struct core_event *leader)
{
	struct core_event *at;
	bool fits = true;

	if (leader->state != CORE_EVENT_ACTIVE && leader->throttled)
		core_group_unthrottle(leader);
	for (at = leader; at && fits; at = at->next_member)
		fits = at->state != CORE_EVENT_INACTIVE || put_on(at);
	for (at = leader; at; at = at->next_member) {
		if (fits)
			start(at);
		else
			take_off(at);
	}
	if (!fits && leader->attr.flags & ATTR_PINNED)
		leader->state = CORE_EVENT_ERROR;
	else if (!fits)
		leader->context->crowded = leader->core->tick_wanted = true;
}

static bool is_candidate(const struct core_event *event, bool pinned)
{
	return event->leader == event && should_run(event) &&
	       pinned == ((event->attr.flags & ATTR_PINNED) != 0);
}

/* Runs the candidates from the `first` up to the `end`, and returns how many there are in all. */
static size_t run_groups(struct core_context *context, bool pinned, size_t first, size_t end)
{
	size_t index = 0;

	for (struct core_event *event = context->events; event; event = event->next) {
		if (!is_candidate(event, pinned))
			continue;
		if (index >= first && index < end)
			run_group(event);
		index++;
	}
	return index;
}

static void schedule(struct core_context *context, bool rotate)
{
	bool pinned_waits = false;
	size_t count, first;

	if (!context->events)
		return;
	hold_pmus(context, true);
	for (struct core_event *event = context->events; event; event = event->next)
		pinned_waits |= is_candidate(event, true) && event->state != CORE_EVENT_ACTIVE;
	for (struct core_event *event = context->events; event; event = event->next) {
		bool yields =
			(rotate || pinned_waits) && !(event->leader->attr.flags & ATTR_PINNED);

		if (yields || !should_run(event))
			take_off(event);
	}
	context->crowded = false;
	run_groups(context, true, 0, SIZE_MAX);
	count = run_groups(context, false, 0, 0);
	context->turn += rotate;
	first = count ? context->turn % count : 0;
	run_groups(context, false, first, count);
	run_groups(context, false, 0, first);
	hold_pmus(context, false);
}

void core_context_schedule(struct core_context *context)
{
	schedule(context, false);
}

void core_event_switch(struct core_event *event, bool enabled)
{
	if (!event->context)
		return;
	if (enabled != (event->state >= CORE_EVENT_INACTIVE)) {
		core_context_sync(event->context);
		event->state = enabled ? CORE_EVENT_INACTIVE : CORE_EVENT_OFF;
		core_context_schedule(event->context);
	}
	/* Only now, so that what a PMU hands over as it stops cannot pass the overflow limit. */
	if (!enabled)
		event->must_disable = false;
}

void core_event_suspend(struct core_event *event)
{
	if (event->state != CORE_EVENT_ACTIVE)
		return;
	hold_pmus(event->context, true);
	stop(event);
}

void core_event_resume(struct core_event *event)
{
	if (event->state != CORE_EVENT_ACTIVE)
		return;
	start(event);
	hold_pmus(event->context, false);
}

void core_event_halt(struct core_event *event)
{
	if (!event->started)
		return;
	hold_pmus(event->context, true);
	stop(event);
	hold_pmus(event->context, false);
}

void core_event_unsettle(struct core_event *event)
{
	if (event->unsettled || !event->context)
		return;
	event->unsettled = true;
	event->next_unsettled = event->core->unsettled;
	event->core->unsettled = event;
}

void core_event_forget(struct core_event *event)
{
	struct core_event **link = &event->core->unsettled;

	if (!event->unsettled)
		return;
	while (*link != event)
		link = &(*link)->next_unsettled;
	*link = event->next_unsettled;
	event->unsettled = false;
}

void core_settle(struct core *core)
{
	while (core->unsettled) {
		struct core_event *event = core->unsettled;

		core_event_forget(event);
		if (event->must_disable)
			core_event_switch(event, false);
		else if (event->throttled)
			core_event_halt(event);
	}
}

static void retune(struct core_event *event)
{
	uint64_t elapsed_ns = event->running_ns - event->running_at_tick_ns, count;

	if (event->pmu->ops->read)
		event->pmu->ops->read(event);
	count = event->count - event->count_at_tick;
	event->count_at_tick = event->count;
	event->running_at_tick_ns = event->running_ns;
	if (!count || !elapsed_ns)
		return;
	event->period = core_tuned_period(event, count, elapsed_ns);
	if (event->period_left / REMAINDER_MAX_PERIODS > (int64_t)event->period) {
		core_event_suspend(event);
		event->period_left = 0;
		core_event_resume(event);
	}
}

static void tick_context(struct core_context *context)
{
	struct core *core = context->core;
	bool unthrottled = false;

	if (!context->running || !context->events)
		return;
	core_context_sync(context);
	for (struct core_event *event = context->events; event; event = event->next) {
		if (event->state != CORE_EVENT_ACTIVE)
			continue;
		if (event->throttled && event->leader == event &&
		    event->interrupts_tick < core->tick) {
			core_group_unthrottle(event);
			unthrottled = true;
		}
		if (event->started && is_tuned(event))
			retune(event);
		core->tick_wanted |= event->throttled || is_tuned(event);
	}
	if (unthrottled || context->crowded)
		schedule(context, context->crowded);
}

static void tick_all(struct core *core)
{
	core_settle(core);
	core->tick_wanted = false;
	for (int cpu = 0; cpu < core->options.cpu_count; cpu++)
		tick_context(&core->cpus[cpu].context);
	for (size_t i = 0; i < CORE_TASK_BUCKETS; i++) {
		for (struct core_task *task = core->tasks[i]; task; task = task->next)
			tick_context(&task->context);
	}
}

uint64_t core_tick(struct core *core)
{
	uint64_t tick = core_now_ns(core) / core->options.tick_ns;
	bool begun = tick != core->tick;

	core->tick = tick;
	if (begun && core->tick_wanted)
		tick_all(core);
	return (tick + 1) * core->options.tick_ns;
}

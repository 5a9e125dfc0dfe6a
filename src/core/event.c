/* Opening, inheriting and closing events. */
#include <time.h>
#include <unistd.h>

#include "core/internal.h"

#define UNSUPPORTED_FLAGS (ATTR_AUX_OUTPUT | ATTR_SIGTRAP)
#define KNOWN_READ_FORMAT (2 * (uint64_t)PERF_FORMAT_LOST - 1)

static bool clock_is_known(int32_t clock)
{
	return clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_RAW ||
	       clock == CLOCK_REALTIME || clock == CLOCK_BOOTTIME || clock == CLOCK_TAI;
}

static int check_attr(const struct core *core, const struct attr *attr)
{
	uint64_t highest = attr->flags & ATTR_FREQ ? core->options.sample_rate_hz : INT64_MAX;
	unsigned int abilities = core->host->abilities;

	if (attr->sample_period > highest || attr->read_format & ~KNOWN_READ_FORMAT ||
	    (attr->flags & ATTR_USE_CLOCKID && !clock_is_known(attr->clockid)))
		return -EINVAL;
	if (attr->sample_type & PERF_SAMPLE_STACK_USER &&
	    (attr->sample_stack_user >= RECORD_MAX_BYTES || attr->sample_stack_user % 8))
		return -EINVAL;
	if (attr->flags & UNSUPPORTED_FLAGS || attr->aux_sample_size || attr->aux_action ||
	    (attr->flags & ATTR_INHERIT && !(abilities & CORE_HOST_FORKS)) ||
	    (attr->flags & ATTR_CONTEXT_SWITCH && !(abilities & CORE_HOST_SWITCHES)))
		return -EOPNOTSUPP;
	return 0;
}

static int find_context(struct core *core, const struct backend_target *target,
			struct core_context **context)
{
	pid_t tid = target->tid ? target->tid : gettid();
	struct core_task *task;

	if (target->flags)
		return -EOPNOTSUPP;
	if (target->cpu < -1 || target->cpu >= core->options.cpu_count ||
	    (tid < 0 && target->cpu < 0))
		return -EINVAL;
	if (tid < 0) {
		*context = &core->cpus[target->cpu].context;
		return core->host->abilities & CORE_HOST_CPUS ? 0 : -EOPNOTSUPP;
	}
	if (!core_task_find(core, tid) && core->host->ops->attach) {
		int result = core->host->ops->attach(core->host, tid);

		if (result)
			return result;
	}
	task = core_task_find(core, tid);
	if (!task)
		return -ESRCH;
	*context = &task->context;
	return 0;
}

static int check_member(const struct core_event *event, const struct core_event *leader)
{
	size_t count = 0;

	if (leader->leader != leader || leader->context != event->context ||
	    leader->cpu != event->cpu || event->attr.flags & (ATTR_PINNED | ATTR_EXCLUSIVE) ||
	    (leader->attr.flags ^ event->attr.flags) & ATTR_INHERIT)
		return -EINVAL;
	for (; leader; leader = leader->next_member)
		count++;
	return count < CORE_GROUP_MAX ? 0 : -E2BIG;
}

static bool is_offered(const struct core_pmu *pmu, uint32_t type)
{
	return pmu->type == type || (pmu->flags & CORE_PMU_GENERIC &&
				     (type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE ||
				      type == PERF_TYPE_RAW));
}

static void destroy_in_pmu(struct core_event *event)
{
	if (event->pmu->ops->destroy)
		event->pmu->ops->destroy(event);
}

static int find_pmu(struct core_event *event)
{
	int result = -ENOENT;

	for (struct core_pmu *pmu = event->core->pmus; pmu && result == -ENOENT; pmu = pmu->next) {
		event->pmu = pmu;
		if (is_offered(pmu, event->attr.type))
			result = pmu->ops->init(event);
		if (!result && event->attr.sample_type & PERF_SAMPLE_BRANCH_STACK &&
		    !(pmu->flags & CORE_PMU_BRANCHES)) {
			destroy_in_pmu(event);
			result = -EOPNOTSUPP;
		}
	}
	return result;
}

static struct core_event *new_event(struct core_context *context, const struct attr *attr, int cpu)
{
	struct core *core = context->core;
	struct core_event *event = core_alloc(core, sizeof(*event));
	uint64_t period =
		attr->flags & ATTR_FREQ ? MIN(attr->sample_period, 1) : attr->sample_period;

	if (!event)
		return NULL;
	*event = (struct core_event){
		.handle.poll_fd = -1,
		.core = core,
		.attr = *attr,
		.task = context->task,
		.cpu = cpu,
		.active_cpu = -1,
		.state = attr->flags & ATTR_DISABLED ? CORE_EVENT_OFF : CORE_EVENT_INACTIVE,
		.period = period,
		.last_period = period,
		.period_left = (int64_t)period,
		.id = ++core->last_id,
		.context = context,
		.leader = event,
	};
	return event;
}

/* The context's times are up to date. */
static void install(struct core_event *event, struct core_event *leader)
{
	struct core_event **link = &event->context->events;

	while (*link)
		link = &(*link)->next;
	*link = event;
	event->stamp_ns = event->context->time_ns;
	if (!leader)
		return;
	event->leader = leader;
	while (leader->next_member)
		leader = leader->next_member;
	leader->next_member = event;
}

static int prepare(struct core_event *event, const struct core_event *leader)
{
	int result = leader ? check_member(event, leader) : 0;

	event->owner_pid = getpid();
	if (!result)
		result = find_pmu(event);
	if (result)
		return result;
	result = core_port_open(event);
	if (result)
		destroy_in_pmu(event);
	return result;
}

static int open_locked(struct core *core, const struct attr *attr,
		       const struct backend_target *target, struct core_event *leader,
		       struct backend_event **handle)
{
	struct core_context *context = NULL;
	struct core_event *event;
	int result = check_attr(core, attr);

	if (!result)
		result = find_context(core, target, &context);
	if (result)
		return result;
	event = new_event(context, attr, target->cpu);
	if (!event)
		return -ENOMEM;
	result = prepare(event, leader);
	if (result) {
		core_release(core, event);
		return result;
	}
	core_context_sync(context);
	install(event, leader);
	core_context_schedule(context);
	*handle = &event->handle;
	return 0;
}

int core_open(struct backend *backend, const struct attr *attr, const struct backend_target *target,
	      struct backend_event *leader, struct backend_event **event)
{
	struct core *core = core_of(backend);
	int result;

	core_lock(core);
	result = open_locked(core, attr, target, core_event_of(leader), event);
	core_unlock(core);
	return result;
}

static void release_event(struct core_event *event)
{
	core_release(event->core, event->filters);
	core_release(event->core, event);
}

static int copy_from(struct core_event *event, const struct core_event *source)
{
	event->pmu = source->pmu;
	event->port = source->port;
	event->owner_pid = source->owner_pid;
	event->state = source->state >= CORE_EVENT_INACTIVE ? CORE_EVENT_INACTIVE : CORE_EVENT_OFF;
	if (event->attr.flags & ATTR_FREQ) {
		event->period = event->last_period = source->period;
		event->period_left = (int64_t)source->period;
	}
	if (source->filters) {
		event->filters = core_alloc(event->core, sizeof(*event->filters));
		if (!event->filters)
			return -ENOMEM;
		*event->filters = *source->filters;
	}
	return event->pmu->ops->init(event);
}

static int inherit_group(struct core_event *source, struct core_task *child)
{
	struct core_event *leader = NULL;

	for (; source; source = source->next_member) {
		struct core_event *parent = source->parent ? source->parent : source;
		struct core_event *event = new_event(&child->context, &parent->attr, parent->cpu);
		int result;

		if (!event)
			return -ENOMEM;
		event->parent = parent;
		result = copy_from(event, source);
		if (result) {
			release_event(event);
			return result;
		}
		event->next_child = parent->children;
		event->child_link = &parent->children;
		if (parent->children)
			parent->children->child_link = &event->next_child;
		parent->children = event;
		install(event, leader);
		leader = event->leader;
	}
	return 0;
}

int core_events_inherit(struct core_task *parent, struct core_task *child)
{
	int result = 0;

	for (struct core_event *at = parent->context.events; at && !result; at = at->next) {
		if (at->leader == at && at->attr.flags & ATTR_INHERIT &&
		    (child->pid == parent->pid || !(at->attr.flags & ATTR_INHERIT_THREAD)))
			result = inherit_group(at, child);
	}
	return result;
}

/* The members of a leader that leaves carry on as groups of their own. */
static void leave_group(struct core_event *event)
{
	struct core_event *at = event->leader, *next;

	if (at != event) {
		while (at->next_member != event)
			at = at->next_member;
		at->next_member = event->next_member;
		return;
	}
	for (; at; at = next) {
		next = at->next_member;
		at->leader = at;
		at->next_member = NULL;
	}
}

static void leave_context(struct core_event *event)
{
	struct core_event **link = &event->context->events;

	core_event_switch(event, false);
	core_event_forget(event);
	while (*link != event)
		link = &(*link)->next;
	*link = event->next;
	event->context = NULL;
	event->task = NULL;
	event->state = CORE_EVENT_EXITED;
}

static void free_event(struct core_event *event)
{
	leave_group(event);
	destroy_in_pmu(event);
	release_event(event);
}

void core_event_retire(struct core_event *event)
{
	struct core_event *opened = event->port->event;

	leave_context(event);
	if (event->parent) {
		opened->exited_count += event->count;
		opened->exited_enabled_ns += event->enabled_ns;
		opened->exited_running_ns += event->running_ns;
		*event->child_link = event->next_child;
		if (event->next_child)
			event->next_child->child_link = event->child_link;
		free_event(event);
	}
	if (opened->state == CORE_EVENT_EXITED && !opened->children)
		core_port_hang_up(opened->port);
}

void core_close(struct backend_event *handle)
{
	struct core_event *event = core_event_of(handle);
	struct core_context *context = event->context;
	struct core *core = event->core;

	core_lock(core);
	for (struct core_event *child = event->children, *next; child; child = next) {
		struct core_context *of_child = child->context;

		next = child->next_child;
		core_event_retire(child);
		core_context_schedule(of_child);
	}
	if (context)
		leave_context(event);
	core_port_close(event->port);
	free_event(event);
	if (context)
		core_context_schedule(context);
	core_unlock(core);
}

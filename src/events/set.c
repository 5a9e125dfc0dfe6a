#include "events/set.h"

#include "base/cursor.h"
#include "events/diagnosis.h"
#include "events/negotiate.h"

enum {
	READ_WORDS_MAX = 2048 /* the kernel refuses groups that need more */
};

static int apply_filter(struct backend *backend, const struct event *event,
			struct backend_event *handle, struct sonde_error *error)
{
	int result = event->filter ? backend->ops->set_filter(handle, event->filter) : 0;

	if (!result)
		return 0;
	result = fail_system(error, result, "%s refuses the filter '%s'", event->name,
			     event->filter);
	if (event->tracepoint)
		error_remedy(error, "its fields are in /sys/kernel/tracing/events/%s/format",
			     event->tracepoint);
	return result;
}

/* EINVAL is how many PMUs say that they lack an event, or room for it in a group. */
static bool may_do_without(const struct event *event, int code)
{
	return event->optional && (code_means_unsupported(code) || code_means_denied(code) ||
				   (code == EINVAL && event->attr.type != PERF_TYPE_BREAKPOINT));
}

static int explain_failure(struct backend *backend, const struct event *event,
			   const struct backend_failure *failure, bool attached,
			   struct sonde_error *error)
{
	backend->ops->explain(backend, failure, error);
	if (attached)
		error_prefix(error, "cannot open %s on thread %d", event->name,
			     failure->target.tid);
	else
		error_prefix(error, "cannot open %s", event->name);
	return -failure->code;
}

static int open_event(struct event_set *set, struct negotiation *negotiation, size_t index,
		      bool threads_may_end, struct sonde_error *error)
{
	struct event *event = &set->list->all.items[index];
	struct backend *backend = set->backend;
	bool negotiated = false, ended = false;
	int result = 0;

	event->refusal = 0;
	if (event->tool && !event->optional)
		return fail(error, EINVAL, "%s is measured only by sonde stat", event->name);
	for (size_t site = 0; !result && site < set->site_count; site++) {
		struct event_slot *slot = event_set_slot(set, site, index);
		struct backend_event *leader = event_set_slot(set, site, event->leader)->handle;
		struct backend_failure failure = { .attr = &event->attr, .target = slot->target };

		if (!event_runs_on(event, slot->target.cpu) || (event->leader != index && !leader))
			continue;
		failure.code = negotiated
				       ? -backend->ops->open(backend, &event->attr, &slot->target,
							     leader, &slot->handle)
				       : -negotiate_open(negotiation, event, &slot->target, leader,
							 &slot->handle);
		if (failure.code == ESRCH && threads_may_end) {
			ended = true;
			continue;
		}
		if (failure.code && !negotiated && may_do_without(event, failure.code)) {
			event->refusal = failure.code;
			return 0;
		}
		if (failure.code)
			return explain_failure(backend, event, &failure, threads_may_end, error);
		negotiated = true;
		result = apply_filter(backend, event, slot->handle, error);
	}
	if (negotiated)
		return result;
	if (ended)
		return fail(error, ESRCH, "cannot open %s: the threads have ended", event->name);
	if (event->optional)
		return 0;
	return fail(error, ENODEV, "cannot open %s: its PMU is on none of these CPUs", event->name);
}

static struct backend_target slot_target(const struct event_targets *targets, size_t site,
					 size_t event)
{
	size_t cgroup = targets->cgroup_count == 1 ? 0 : event;
	struct backend_target target = { .cpu = targets->cpus[site / targets->tid_count],
					 .tid = targets->tids[site % targets->tid_count],
					 .flags = targets->flags };

	if (cgroup < targets->cgroup_count && targets->cgroup_fds[cgroup] >= 0) {
		target.tid = targets->cgroup_fds[cgroup];
		target.flags |= PERF_FLAG_PID_CGROUP;
	}
	return target;
}

int event_set_open(struct event_set *set, struct backend *backend, struct event_list *list,
		   const struct event_targets *targets, const struct notifier *notifier,
		   struct sonde_error *error)
{
	struct negotiation negotiation = { .backend = backend, .list = list, .notifier = notifier };
	size_t site_count = targets->cpu_count * targets->tid_count;
	struct event_slot *slots;
	int result = 0;

	*set = (struct event_set){ 0 };
	if (!site_count || !list->all.count)
		return fail(error, EINVAL, "there is nothing to measure");
	slots = calloc(site_count, list->all.count * sizeof(*slots));
	if (!slots)
		return fail_memory(error);
	*set = (struct event_set){
		.backend = backend, .list = list, .slots = slots, .site_count = site_count
	};
	for (size_t i = 0; i < site_count * list->all.count; i++)
		slots[i].target = slot_target(targets, i / list->all.count, i % list->all.count);
	for (size_t i = 0; !result && i < list->all.count; i++)
		result = open_event(set, &negotiation, i, targets->threads_may_end, error);
	if (result)
		event_set_close(set);
	return result;
}

void event_set_close(struct event_set *set)
{
	if (!set->slots)
		return;
	event_set_unmap(set);
	/* Members go first, or each would carry on as a group of its own. */
	for (size_t i = set->site_count * set->list->all.count; i--;) {
		if (set->slots[i].handle)
			set->backend->ops->close(set->slots[i].handle);
	}
	free(set->slots);
	*set = (struct event_set){ 0 };
}

int event_set_enable(struct event_set *set, bool enabled)
{
	const struct backend_ops *ops = set->backend->ops;
	int first_failure = 0;

	for (size_t site = 0; site < set->site_count; site++) {
		for (size_t i = 0; i < set->list->all.count; i++) {
			struct backend_event *handle = event_set_slot(set, site, i)->handle;
			int result;

			if (!handle || set->list->all.items[i].leader != i)
				continue;
			result = enabled ? ops->enable(handle, false) : ops->disable(handle, false);
			if (!first_failure)
				first_failure = result;
		}
	}
	return first_failure;
}

static uint64_t take_if(struct cursor *cursor, uint64_t present)
{
	return present ? cursor_u64(cursor) : 0;
}

int event_set_read(struct event_set *set, size_t site, size_t event, struct event_reading *reading)
{
	struct backend_event *handle = event_set_slot(set, site, event)->handle;
	const struct event *events = set->list->all.items;
	uint64_t format = events[event].attr.read_format, words[READ_WORDS_MAX];
	bool group = format & PERF_FORMAT_GROUP;
	struct cursor cursor;
	ssize_t size_bytes;

	*reading = (struct event_reading){ 0 };
	if (!handle)
		return 0;
	size_bytes = set->backend->ops->read(handle, words, sizeof(words));
	if (size_bytes < 0)
		return (int)size_bytes;
	cursor = cursor_over(words, (size_t)size_bytes, false);
	reading->value = cursor_u64(&cursor); /* in a group, the number of members */
	reading->enabled_ns = take_if(&cursor, format & PERF_FORMAT_TOTAL_TIME_ENABLED);
	reading->running_ns = take_if(&cursor, format & PERF_FORMAT_TOTAL_TIME_RUNNING);
	for (size_t i = group ? events[event].leader : event; i <= event; i++) {
		if (!event_set_slot(set, site, i)->handle)
			continue;
		if (group)
			reading->value = cursor_u64(&cursor);
		take_if(&cursor, format & PERF_FORMAT_ID);
		reading->lost = take_if(&cursor, format & PERF_FORMAT_LOST);
	}
	return cursor.overrun ? -ENODATA : 0;
}

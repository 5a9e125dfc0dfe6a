/* Choosing and opening the events of a count, and saying what stands in for refused ones. */
#include "base/buffer.h"
#include "events/diagnosis.h"
#include "events/probe.h"
#include "stat/stat.h"

static const char *const details[] = {
	"L1-dcache-loads,L1-dcache-load-misses,LLC-loads,LLC-load-misses",
	("L1-icache-loads,L1-icache-load-misses,dTLB-loads,dTLB-load-misses,iTLB-loads,"
	 "iTLB-load-misses"),
	"L1-dcache-prefetches,L1-dcache-prefetch-misses",
};

static int parse_events(struct sonde_stat *stat, struct sonde_error *error)
{
	const struct sonde_stat_options *options = &stat->options;
	const struct backend_guest *guest = stat->backend->guest;
	const char *const of_guest[] = { guest ? guest->counted_events : NULL, NULL };
	const char *const of_perf[] = {
		stat->target.kind == TARGET_CPUS ? "cpu-clock" : "task-clock",
		"context-switches,cpu-migrations,page-faults",
		"cycles,instructions,branches,branch-misses",
		NULL,
	};
	const char *const *defaults = guest ? of_guest : of_perf;
	bool named = options->events && options->events[0];
	int result =
		event_list_parse_all(&stat->list, stat->backend, named ? options->events : defaults,
				     named ? options->filters : NULL, error);

	for (size_t i = 0; !result && i < MIN(options->detail, COUNT_OF(details)); i++)
		result = event_list_parse(&stat->list, stat->backend, details[i], error);
	return result;
}

static void set_attributes(const struct sonde_stat *stat, struct event *event, bool leads)
{
	struct attr *attr = &event->attr;

	event->optional = true;
	attr->sample_period = 0;
	attr->flags &= ~ATTR_FREQ;
	attr->read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	if (!stat->options.no_inherit && !event->no_inherit)
		attr->flags |= ATTR_INHERIT;
	if (leads)
		attr->flags |= ATTR_DISABLED;
	if (leads && stat->target.kind == TARGET_COMMAND && !stat->options.delay_ns)
		attr->flags |= ATTR_ENABLE_ON_EXEC;
}

/* Resource usage covers a command's whole life with its children; /proc, a thread on any CPU. */
bool stat_uses_usage(const struct sonde_stat *stat, const struct event *event)
{
	if (stat->backend->guest || !stat_refusal(stat, event) ||
	    usage_kind_of(event) == USAGE_KIND_COUNT)
		return false;
	if (stat->target.kind == TARGET_COMMAND)
		return event->attr.flags & ATTR_INHERIT && !stat->options.delay_ns;
	return stat->target.kind == TARGET_TASKS && !stat->target.cpus_chosen;
}

static void explain_refusal(struct sonde_stat *stat, size_t event, struct sonde_error *why)
{
	const struct event *refused = &stat->list.all.items[event];
	struct backend_failure failure = { .code = refused->refusal,
					   .attr = &refused->attr,
					   .target = event_set_slot(&stat->set, 0, event)->target };

	stat->backend->ops->explain(stat->backend, &failure, why);
}

static void add_name(struct buffer *names, const struct event *event)
{
	buffer_printf(names, "%s%s", names->size_bytes ? ", " : "", event->name);
}

static void tell_refusals(struct sonde_stat *stat, const struct sonde_error *why)
{
	struct buffer replaced = { 0 }, missing = { 0 }, line = { 0 };

	for (size_t i = 0; i < stat->list.all.count; i++) {
		const struct event *event = &stat->list.all.items[i];

		if (stat_uses_usage(stat, event))
			add_name(&replaced, event);
		else if (code_means_denied(stat_refusal(stat, event)))
			add_name(&missing, event);
	}
	buffer_printf(&line, "%s", why->message);
	if (replaced.size_bytes)
		buffer_printf(&line, "; from resource usage, where that tells: %.200s",
			      (const char *)replaced.bytes);
	if (missing.size_bytes)
		buffer_printf(&line, "; missing: %.200s", (const char *)missing.bytes);
	if (why->remedy[0])
		buffer_printf(&line, "; %s", why->remedy);
	if (line.size_bytes)
		notify(&stat->notifier, "%s", (const char *)line.bytes);
	buffer_free(&replaced);
	buffer_free(&missing);
	buffer_free(&line);
}

/* Only a command is measured, by its resource usage, when the target is closed altogether. */
static int check_target(struct sonde_stat *stat, struct sonde_error *error)
{
	const struct backend_target *site = &stat->set.slots[0].target;
	const char *backend = stat->options.backend;
	struct sonde_error why;
	int result;

	if (stat->target.kind == TARGET_COMMAND && (!backend || strcmp(backend, "kernel") != 0))
		return 0;
	result = probe_target(stat->backend, site, &why);
	if (!code_means_denied(-result))
		return 0;
	if (error)
		*error = why;
	if (stat->target.kind == TARGET_TASKS)
		error_prefix(error, "cannot watch thread %d", site->tid);
	else
		error_prefix(error, "cannot count events");
	return result;
}

static int weigh_refusals(struct sonde_stat *stat, struct sonde_error *error)
{
	size_t denied = SIZE_MAX, replaced = SIZE_MAX;
	struct sonde_error why;
	int result;

	for (size_t i = stat->list.all.count; i--;) {
		const struct event *event = &stat->list.all.items[i];

		if (stat_uses_usage(stat, event))
			replaced = event->refusal ? i : event->leader;
		if (event->tool)
			continue;
		if (code_means_denied(event->refusal))
			denied = i;
		if (event->refusal == EINVAL && event->grouped)
			notify(&stat->notifier,
			       "%s does not fit into its group, or its PMU lacks it", event->name);
		else if (event->refusal == EINVAL && event->pmu && event->pmu->cpus.count &&
			 !event->pmu->in_cores && stat->target.kind != TARGET_CPUS)
			notify(&stat->notifier, "%s cannot follow a process; add -a", event->name);
	}
	if (replaced != SIZE_MAX && !array_extend(&stat->usages, stat->target.threads.count))
		return fail_memory(error);
	if (denied == SIZE_MAX && replaced == SIZE_MAX)
		return 0;
	result = denied != SIZE_MAX ? check_target(stat, error) : 0;
	if (result)
		return result;
	explain_refusal(stat, denied != SIZE_MAX ? denied : replaced, &why);
	tell_refusals(stat, &why);
	return 0;
}

int stat_open_events(struct sonde_stat *stat, struct sonde_error *error)
{
	int result = parse_events(stat, error);

	if (result)
		return result;
	for (size_t i = 0; i < stat->list.all.count; i++)
		set_attributes(stat, &stat->list.all.items[i], stat->list.all.items[i].leader == i);
	result = target_open_set(&stat->target, &stat->set, &stat->list, false, &stat->notifier,
				 error);
	return result ? result : weigh_refusals(stat, error);
}

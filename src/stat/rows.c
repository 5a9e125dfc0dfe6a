/* Turning what the events read into counts: sums, differences, scaling and stand-ins. */
#include "events/diagnosis.h"
#include "stat/stat.h"

#define LEVEL_FLAGS                                                                      \
	(ATTR_EXCLUDE_USER | ATTR_EXCLUDE_KERNEL | ATTR_EXCLUDE_HV | ATTR_EXCLUDE_IDLE | \
	 ATTR_EXCLUDE_HOST)

static bool is_clock(const struct attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE && (attr->config == PERF_COUNT_SW_CPU_CLOCK ||
						    attr->config == PERF_COUNT_SW_TASK_CLOCK);
}

static const char *cgroup_name(struct sonde_stat *stat, size_t event)
{
	const char *at = stat->target.cgroup_fds.count ? stat->options.target->cgroups : NULL;

	if (!at)
		return NULL;
	for (size_t i = 0; stat->target.cgroup_fds.count > 1 && i < event; i++) {
		at = strchrnul(at, ',');
		at += *at == ',';
	}
	return arena_string(&stat->list.strings, at, strcspn(at, ","));
}

/* A scope is numbered by the first row that has it. */
static uint32_t scope_of(const struct sonde_stat *stat, const struct event *event,
			 const char *cgroup)
{
	for (size_t i = 0; i < stat->rows.count; i++) {
		const struct stat_row *row = &stat->rows.items[i];

		if (!((stat->list.all.items[row->event].attr.flags ^ event->attr.flags) &
		      LEVEL_FLAGS) &&
		    (!cgroup || !strcmp(cgroup, row->count.cgroup)))
			return row->count.scope;
	}
	return (uint32_t)stat->rows.count;
}

static struct sonde_stat_count describe(const struct sonde_stat *stat, const struct event *event,
					const char *cgroup)
{
	struct sonde_stat_count count = { .event = event->name,
					  .unit = event->unit ? event->unit : "",
					  .cgroup = cgroup,
					  .unit_scale = event->unit_scale ? event->unit_scale : 1,
					  .type = event->attr.type,
					  .config = event->attr.config,
					  .scope = scope_of(stat, event, cgroup),
					  .cpu = -1,
					  .tid = -1 };

	if (is_clock(&event->attr)) {
		count.unit = "msec";
		count.unit_scale = 1e-6;
	} else if (event->tool) {
		count.unit = "ns";
	}
	return count;
}

static int name_thread(struct sonde_stat *stat, struct stat_row *row)
{
	struct task_state state;

	row->count.tid = stat->target.threads.items[row->place].tid;
	if (row->event) {
		row->count.thread_name = stat->rows.items[row->place].count.thread_name;
		return 0;
	}
	task_read_state(stat->backend->root, row->count.tid, &state);
	row->count.thread_name = arena_string(&stat->list.strings, state.name, strlen(state.name));
	return row->count.thread_name ? 0 : -ENOMEM;
}

static int add_rows(struct sonde_stat *stat, size_t index)
{
	const struct event *event = &stat->list.all.items[index];
	const char *cgroup = cgroup_name(stat, index);
	struct stat_row row = { .event = index };
	size_t place_count = 1;

	if (stat->target.cgroup_fds.count && !cgroup)
		return -ENOMEM;
	row.count = describe(stat, event, cgroup);
	if (stat->options.split == SONDE_STAT_BY_CPU)
		place_count = stat->target.cpus.count;
	else if (stat->options.split == SONDE_STAT_BY_THREAD)
		place_count = stat->target.threads.count;
	for (; row.place < place_count; row.place++) {
		if (stat->options.split == SONDE_STAT_BY_CPU)
			row.count.cpu = stat->target.cpus.items[row.place];
		if (stat->options.split == SONDE_STAT_BY_THREAD && name_thread(stat, &row))
			return -ENOMEM;
		if (event_runs_on(event, row.count.cpu) && !array_push(&stat->rows, row))
			return -ENOMEM;
	}
	return 0;
}

int stat_make_rows(struct sonde_stat *stat)
{
	for (size_t i = 0; i < stat->list.all.count; i++) {
		if (add_rows(stat, i))
			return -ENOMEM;
	}
	stat->counts = calloc(stat->rows.count + 1, sizeof(const struct sonde_stat_count *));
	if (!stat->counts)
		return -ENOMEM;
	for (size_t i = 0; i < stat->rows.count; i++)
		stat->counts[i] = &stat->rows.items[i].count;
	stat->reading.counts = stat->counts;
	stat->reading.count = stat->rows.count;
	return 0;
}

static int sum_sites(struct sonde_stat *stat, const struct stat_row *row, struct event_reading *sum)
{
	bool split = stat->options.split != SONDE_STAT_TOTAL;
	size_t step = 1;

	/* Sites go by CPU, then thread, and whole CPUs have one site each. */
	if (split)
		step = row->count.cpu >= 0 ? stat->set.site_count : stat->target.threads.count;
	for (size_t site = row->place; site < stat->set.site_count; site += step) {
		struct event_reading reading;
		int result = event_set_read(&stat->set, site, row->event, &reading);

		/* A pinned event that lost its counter has nothing to read. */
		if (result == -ENODATA)
			continue;
		if (result)
			return result;
		sum->value += reading.value;
		sum->enabled_ns += reading.enabled_ns;
		sum->running_ns += reading.running_ns;
	}
	return 0;
}

/* A thread's event that is tied to some CPUs is enabled, but idle, while the thread is elsewhere.
 * Scaling would then make up events that never happened on those CPUs. */
static bool may_scale(const struct sonde_stat *stat, const struct event *event)
{
	if (stat->target.kind == TARGET_CPUS)
		return true;
	for (size_t i = event->leader;
	     i < stat->list.all.count && stat->list.all.items[i].leader == event->leader; i++) {
		if (event_is_hybrid(&stat->list.all.items[i], stat->backend))
			return false;
	}
	return !stat->target.cpus_chosen;
}

static int read_event(struct sonde_stat *stat, struct stat_row *row)
{
	struct sonde_stat_count *count = &row->count;
	struct event_reading now = { 0 };
	int result = sum_sites(stat, row, &now);

	count->state = SONDE_STAT_NOT_COUNTED;
	if (result || now.running_ns < row->before.running_ns || now.value < row->before.value)
		return result;
	count->enabled_ns = now.enabled_ns - row->before.enabled_ns;
	count->running_ns = now.running_ns - row->before.running_ns;
	if (count->running_ns) {
		count->value = now.value - row->before.value;
		count->state = SONDE_STAT_COUNTED;
	}
	if (count->running_ns && count->running_ns < count->enabled_ns &&
	    may_scale(stat, &stat->list.all.items[row->event])) {
		double estimate = (double)count->value * (double)count->enabled_ns /
				  (double)count->running_ns;

		count->value = estimate < 0x1p64 ? (uint64_t)(estimate + 0.5) : UINT64_MAX;
		count->state = SONDE_STAT_SCALED;
	}
	row->before = now;
	return 0;
}

static void give(struct sonde_stat *stat, struct sonde_stat_count *count, uint32_t state,
		 uint64_t value)
{
	count->state = state;
	count->value = value;
	count->enabled_ns = count->running_ns = stat->reading.elapsed_ns;
}

static void read_tool(struct sonde_stat *stat, struct sonde_stat_count *count, enum tool_event tool)
{
	const struct sonde_stat_reading *reading = &stat->reading;

	count->state = SONDE_STAT_NOT_COUNTED;
	if (tool == TOOL_DURATION)
		give(stat, count, SONDE_STAT_COUNTED, reading->elapsed_ns);
	else if (reading->has_times && !stat->covered_from_ns)
		give(stat, count, SONDE_STAT_COUNTED,
		     tool == TOOL_USER_TIME ? reading->user_ns : reading->system_ns);
}

/* A sum that lacks a thread would be too low, so then there is none. */
static void read_usage(struct sonde_stat *stat, struct stat_row *row, enum usage_kind kind)
{
	size_t end = row->count.tid >= 0 ? row->place + 1 : stat->usages.count;
	uint64_t sum = 0;

	for (size_t i = row->place; i < end; i++) {
		const struct stat_usage *usage = &stat->usages.items[i];

		if (!usage->before.known[kind] || !usage->now.known[kind])
			return;
		if (usage->now.values[kind] > usage->before.values[kind])
			sum += usage->now.values[kind] - usage->before.values[kind];
	}
	give(stat, &row->count, SONDE_STAT_FROM_USAGE, sum);
}

int stat_read_rows(struct sonde_stat *stat, struct sonde_error *error)
{
	for (size_t i = 0; i < stat->rows.count; i++) {
		struct stat_row *row = &stat->rows.items[i];
		const struct event *event = &stat->list.all.items[row->event];
		int result = 0;

		row->count.value = row->count.enabled_ns = row->count.running_ns = 0;
		if (event->tool)
			read_tool(stat, &row->count, event->tool);
		else if (code_means_denied(stat_refusal(stat, event)))
			row->count.state = SONDE_STAT_NOT_PERMITTED;
		else if (event->refusal)
			row->count.state = SONDE_STAT_NOT_SUPPORTED;
		else
			result = read_event(stat, row);
		if (result)
			return fail_system(error, result, "cannot read %s", event->name);
		if (stat_uses_usage(stat, event))
			read_usage(stat, row, usage_kind_of(event));
	}
	return 0;
}

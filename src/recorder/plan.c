#include "recorder/plan.h"

#include <inttypes.h>

#include "events/diagnosis.h"
#include "recorder/rings.h"
#include "unwind/unwind.h"

#define STACK_FIELDS (PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER)
#define TRACKING_FLAGS                                                                     \
	(ATTR_MMAP | ATTR_MMAP2 | ATTR_BUILD_ID | ATTR_COMM | ATTR_COMM_EXEC | ATTR_TASK | \
	 ATTR_KSYMBOL)

enum {
	DEFAULT_FREQUENCY_HZ = 999, /* off the beat of timers that run at round rates */
	COMPRESSION_LEVEL_MAX = 22,
	KERNEL_FRAMES_MAX = 1024,
};

int plan_check_options(const struct sonde_recorder_options *options, struct sonde_error *error)
{
	if (!options->command || !options->command[0])
		return fail(error, EINVAL, "there is no command to record");
	if (options->frequency_hz && options->period)
		return fail(error, EINVAL, "a frequency and a period cannot both be set");
	if (options->period > INT64_MAX)
		return fail(error, EINVAL, "the period is too large");
	if (options->call_graph > SONDE_CALL_GRAPH_LBR)
		return fail(error, EINVAL, "unknown kind of call graph");
	if (options->stack_copy_bytes > STACK_COPY_MAX_BYTES)
		return fail(error, EINVAL, "a copy of the stack has at most %d bytes",
			    STACK_COPY_MAX_BYTES);
	if (options->ring_bytes > RING_MAX_BYTES)
		return fail(error, EINVAL, "a ring has at most %d MiB", RING_MAX_BYTES >> 20);
	if (options->compression_level > COMPRESSION_LEVEL_MAX)
		return fail(error, EINVAL, "the compression level is at most %d",
			    COMPRESSION_LEVEL_MAX);
	return 0;
}

static void choose_rate(const struct plan *plan, struct event *event, uint64_t highest_hz)
{
	const struct sonde_recorder_options *options = plan->options;
	struct attr *attr = &event->attr;
	bool discrete = attr->type == PERF_TYPE_TRACEPOINT || attr->type == PERF_TYPE_BREAKPOINT;

	if (attr->sample_period) {
		/* Its own terms outrank the options. */
	} else if (options->period || (discrete && !options->frequency_hz)) {
		attr->sample_period = options->period ? options->period : 1;
	} else {
		attr->sample_period =
			options->frequency_hz ? options->frequency_hz : DEFAULT_FREQUENCY_HZ;
		attr->flags |= ATTR_FREQ;
	}
	if (attr->flags & ATTR_FREQ && attr->sample_period > highest_hz) {
		notify(plan->notifier,
		       "sampling at %" PRIu64 " Hz, which is kernel.perf_event_max_sample_rate",
		       highest_hz);
		attr->sample_period = highest_hz;
	}
	/* With this field, a software event ignores a fixed period and samples every occurrence. */
	if (attr->flags & ATTR_FREQ || (discrete && attr->sample_period == 1))
		attr->sample_type |= PERF_SAMPLE_PERIOD;
}

static void choose_call_graph(const struct plan *plan, struct attr *attr)
{
	uint32_t mode = plan->options->call_graph;
	uint64_t registers = unwind_register_mask(plan->backend->arch);

	if (mode == SONDE_CALL_GRAPH_NONE)
		return;
	attr->sample_type |= PERF_SAMPLE_CALLCHAIN;
	if (attr->flags & ATTR_EXCLUDE_KERNEL)
		attr->flags |= ATTR_EXCLUDE_CALLCHAIN_KERNEL;
	if (mode == SONDE_CALL_GRAPH_LBR) {
		attr->sample_type |= PERF_SAMPLE_BRANCH_STACK;
		attr->branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_CALL_STACK |
					   PERF_SAMPLE_BRANCH_NO_CYCLES |
					   PERF_SAMPLE_BRANCH_NO_FLAGS;
	} else if (mode != SONDE_CALL_GRAPH_FP && registers) {
		attr->sample_type |= STACK_FIELDS;
		attr->sample_regs_user = registers;
		if (mode == SONDE_CALL_GRAPH_DWARF)
			attr->flags |= ATTR_EXCLUDE_CALLCHAIN_USER;
	}
}

/* The leader's samples carry the values of the whole group, and the others take none. */
static void choose_group_reading(const struct plan *plan, struct event *event,
				 const struct event *leader)
{
	struct attr *attr = &event->attr;

	attr->sample_type |= PERF_SAMPLE_READ;
	attr->read_format |= event->grouped ? PERF_FORMAT_GROUP : 0;
	attr->flags &= ~ATTR_INHERIT;
	if (event == leader) {
		notify(plan->notifier,
		       "%s follows only the command's first thread, because of the modifier S",
		       event->name);
		return;
	}
	attr->flags &= ~ATTR_FREQ;
	attr->sample_period = 0;
	attr->sample_type = leader->attr.sample_type;
	attr->sample_regs_user = leader->attr.sample_regs_user;
	attr->branch_sample_type = leader->attr.branch_sample_type;
}

static bool sees_everything(const struct plan *plan, const struct event *event)
{
	for (size_t i = 0; i < plan->targets.cpu_count; i++) {
		if (!event_runs_on(event, plan->targets.cpus[i]))
			return false;
	}
	return !event->sample_read && !event->no_inherit;
}

/* These are the same for all events, so that any record's ID and time are found in one way. */
static uint64_t common_fields(const struct event_list *list)
{
	uint64_t fields = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME;

	if (list->all.count > 1 || list->all.items[0].sample_read)
		fields |= PERF_SAMPLE_IDENTIFIER;
	for (size_t i = 0; i < list->all.count; i++) {
		if (list->all.items[i].attr.type == PERF_TYPE_TRACEPOINT)
			fields |= PERF_SAMPLE_CPU;
	}
	return fields;
}

static int choose_attributes(const struct plan *plan, struct sonde_error *error)
{
	struct event_list *list = plan->list;
	struct backend_limits limits;
	size_t tracker = 0;
	uint64_t fields;

	/* One event reports mappings and tasks, and it has to be wherever any other is. */
	if (!sees_everything(plan, &list->all.items[0])) {
		int result = event_list_parse(list, plan->backend, "dummy:u", error);

		if (result)
			return result;
		tracker = list->all.count - 1;
	}
	list->all.items[tracker].attr.flags |= TRACKING_FLAGS;
	/* perf reads a binary's unwinding tables through its data mappings. */
	if (plan->options->call_graph == SONDE_CALL_GRAPH_DWARF)
		list->all.items[tracker].attr.flags |= ATTR_MMAP_DATA;
	fields = common_fields(list);
	plan->backend->ops->limits(plan->backend, &limits);
	for (size_t i = 0; i < list->all.count; i++) {
		struct event *event = &list->all.items[i],
			     *leader = &list->all.items[event->leader];
		struct attr *attr = &event->attr;

		attr->sample_type = fields;
		if (attr->type == PERF_TYPE_TRACEPOINT)
			attr->sample_type |= PERF_SAMPLE_RAW;
		attr->read_format = PERF_FORMAT_ID | PERF_FORMAT_LOST;
		attr->flags |= ATTR_SAMPLE_ID_ALL | (leader->no_inherit ? 0 : ATTR_INHERIT);
		if (event == leader)
			attr->flags |= ATTR_DISABLED | ATTR_ENABLE_ON_EXEC;
		choose_rate(plan, event, limits.sample_rate_hz);
		choose_call_graph(plan, attr);
		if (leader->sample_read)
			choose_group_reading(plan, event, leader);
	}
	return 0;
}

static int open_named(const struct plan *plan, const char *const *names, struct event_set *set,
		      struct sonde_error *error)
{
	int result = 0;

	for (; !result && *names; names++)
		result = event_list_parse(plan->list, plan->backend, *names, error);
	if (!result)
		result = choose_attributes(plan, error);
	return result ? result : rings_open(plan, set, error);
}

int plan_open(const struct plan *plan, struct event_set *set, struct sonde_error *error)
{
	const struct sonde_recorder_options *options = plan->options;
	int result;

	if (options->events && options->events[0])
		return open_named(plan, options->events, set, error);
	result = open_named(plan, (const char *[]){ "cycles", NULL }, set, error);
	if (!code_means_unsupported(-result))
		return result;
	event_list_free(plan->list);
	return open_named(plan, (const char *[]){ "cpu-clock", NULL }, set, error);
}

struct attr plan_stored_attr(const struct sonde_recorder_options *options, const struct attr *attr)
{
	struct attr stored = *attr;

	if (options->call_graph == SONDE_CALL_GRAPH_AUTO && attr->sample_type & STACK_FIELDS) {
		stored.sample_type &= ~(uint64_t)STACK_FIELDS;
		stored.sample_regs_user = 0;
		stored.sample_stack_user = 0;
		stored.sample_max_stack = UNWIND_FRAMES_MAX + KERNEL_FRAMES_MAX;
	}
	return stored;
}

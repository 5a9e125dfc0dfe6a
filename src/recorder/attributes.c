#include "recorder/attributes.h"

#include <inttypes.h>

#include "unwind/unwind.h"
#include "wire/cpum_sf.h"

#define STACK_FIELDS (PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER)
#define COMMON_FIELDS                                                                   \
	(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_IDENTIFIER | \
	 PERF_SAMPLE_CPU)
#define TRACKING_FLAGS                                                                     \
	(ATTR_MMAP | ATTR_MMAP2 | ATTR_BUILD_ID | ATTR_COMM | ATTR_COMM_EXEC | ATTR_TASK | \
	 ATTR_KSYMBOL)

enum {
	DEFAULT_FREQUENCY_HZ = 999, /* off the beat of timers that run at round rates */
	KERNEL_FRAMES_MAX = 1024,
};

static void choose_rate(const struct plan *plan, struct event *event, uint64_t highest_hz)
{
	const struct sonde_recorder_options *options = plan->options;
	struct attr *attr = &event->attr;
	bool discrete = attr->type == PERF_TYPE_TRACEPOINT || attr->type == PERF_TYPE_BREAKPOINT;

	if (attr->sample_period) {
		/* Its own terms outrank the options. */
	} else if (options->period || (discrete && !options->frequency_hz)) {
		attr->sample_period = options->period ? options->period : 1;
	} else if (plan->backend->guest && !options->frequency_hz) {
		attr->sample_period = plan->backend->guest->period;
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
	if (options->flags & SONDE_RECORD_NO_PERIOD && options->max_overhead_percent <= 0)
		return;
	/* With this field, a software event ignores a fixed period and samples every occurrence. */
	if (attr->flags & ATTR_FREQ || (discrete && attr->sample_period == 1) ||
	    options->flags & SONDE_RECORD_PERIOD)
		attr->sample_type |= PERF_SAMPLE_PERIOD;
	/* cpum_sf clamps a period to its limits, so only a sample knows what it stands for. */
	if (plan->backend->arch == ARCH_S390X && sf_takes_event(attr->type, attr->config))
		attr->sample_type |= PERF_SAMPLE_PERIOD;
}

/* Frame pointers pass over the caller of a function without a frame. The core gives registers only
 * for a command. */
static uint64_t leaf_registers(const struct plan *plan)
{
	if (plan->backend->user_samples_only && plan->target->kind != TARGET_COMMAND)
		return 0;
	return unwind_leaf_register_mask(plan->backend->arch);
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
	if (plan->backend->guest && mode <= SONDE_CALL_GRAPH_FP) {
		attr->sample_max_stack = plan->backend->guest->chain_frames;
	} else if (mode == SONDE_CALL_GRAPH_LBR) {
		attr->sample_type |= PERF_SAMPLE_BRANCH_STACK;
		attr->branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_CALL_STACK |
					   PERF_SAMPLE_BRANCH_NO_CYCLES |
					   PERF_SAMPLE_BRANCH_NO_FLAGS;
	} else if (mode != SONDE_CALL_GRAPH_FP && registers) {
		attr->sample_type |= STACK_FIELDS;
		attr->sample_regs_user = registers;
		if (mode == SONDE_CALL_GRAPH_DWARF)
			attr->flags |= ATTR_EXCLUDE_CALLCHAIN_USER;
	} else if (leaf_registers(plan)) {
		attr->sample_type |= PERF_SAMPLE_REGS_USER;
		attr->sample_regs_user = leaf_registers(plan);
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
		notify(plan->notifier, "%s does not follow new threads, because of the modifier S",
		       event->name);
		return;
	}
	attr->flags &= ~ATTR_FREQ;
	attr->sample_period = 0;
	attr->sample_type = leader->attr.sample_type;
	attr->sample_regs_user = leader->attr.sample_regs_user;
	attr->branch_sample_type = leader->attr.branch_sample_type;
}

/* These are the same for all events, so that any record's ID and time are found in one way. */
static uint64_t common_fields(const struct plan *plan, const struct event_list *list)
{
	uint64_t fields = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME;

	if (list->all.count > 1 || list->all.items[0].sample_read ||
	    plan->options->max_overhead_percent > 0)
		fields |= PERF_SAMPLE_IDENTIFIER;
	if (plan->target->kind == TARGET_CPUS || plan->options->flags & SONDE_RECORD_CPU)
		fields |= PERF_SAMPLE_CPU;
	for (size_t i = 0; i < list->all.count; i++) {
		if (list->all.items[i].attr.type == PERF_TYPE_TRACEPOINT)
			fields |= PERF_SAMPLE_CPU;
	}
	return fields;
}

static void choose_extra_fields(const struct sonde_recorder_options *options, struct attr *attr)
{
	if (attr->type == PERF_TYPE_TRACEPOINT)
		attr->sample_type |= PERF_SAMPLE_RAW;
	if (options->flags & SONDE_RECORD_DATA_ADDRESSES)
		attr->sample_type |= PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC;
	if (options->flags & SONDE_RECORD_WEIGHTS)
		attr->sample_type |= PERF_SAMPLE_WEIGHT;
	if (options->branch_filter) {
		attr->sample_type |= PERF_SAMPLE_BRANCH_STACK;
		attr->branch_sample_type = options->branch_filter;
	}
	if (options->flags & SONDE_RECORD_THREAD_COUNTS) {
		attr->flags |= ATTR_INHERIT_STAT;
		attr->read_format |=
			PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	}
}

static void choose_levels(const struct sonde_recorder_options *options, struct event *event)
{
	bool user = options->flags & SONDE_RECORD_USER_ONLY;

	if (!user && !(options->flags & SONDE_RECORD_KERNEL_ONLY))
		return;
	event->attr.flags &= ~(ATTR_EXCLUDE_USER | ATTR_EXCLUDE_KERNEL);
	event->attr.flags |= user ? ATTR_EXCLUDE_KERNEL : ATTR_EXCLUDE_USER;
	event->levels_chosen = true;
}

static void choose_basics(const struct plan *plan, bool may_inherit, struct attr *attr)
{
	const struct sonde_recorder_options *options = plan->options;

	attr->read_format = PERF_FORMAT_ID;
	attr->flags |= ATTR_SAMPLE_ID_ALL;
	if (may_inherit && !(options->flags & SONDE_RECORD_NO_INHERIT))
		attr->flags |= ATTR_INHERIT;
	if (options->flags & SONDE_RECORD_CLOCK) {
		attr->flags |= ATTR_USE_CLOCKID;
		attr->clockid = (int32_t)options->clock_id;
	}
}

void attributes_choose(const struct plan *plan, struct event_list *list)
{
	const struct sonde_recorder_options *options = plan->options;
	bool on_exec = plan->target->kind == TARGET_COMMAND && !options->delay_ms;
	uint64_t fields = common_fields(plan, list);
	struct backend_limits limits;

	plan->backend->ops->limits(plan->backend, &limits);
	for (size_t i = 0; i < list->all.count; i++) {
		struct event *event = &list->all.items[i],
			     *leader = &list->all.items[event->leader];
		struct attr *attr = &event->attr;

		attr->sample_type = fields;
		choose_basics(plan, !leader->no_inherit, attr);
		attr->read_format |= PERF_FORMAT_LOST;
		if (event == leader)
			attr->flags |= ATTR_DISABLED | (on_exec ? ATTR_ENABLE_ON_EXEC : 0);
		if (options->flags & SONDE_RECORD_OVERWRITE)
			attr->flags |= ATTR_WRITE_BACKWARD;
		choose_levels(options, event);
		choose_extra_fields(options, attr);
		choose_rate(plan, event, limits.sample_rate_hz);
		choose_call_graph(plan, attr);
		if (leader->sample_read)
			choose_group_reading(plan, event, leader);
	}
}

void attributes_choose_tracker(const struct plan *plan, const struct attr *first,
			       struct attr *tracker)
{
	choose_basics(plan, true, tracker);
	tracker->sample_type = first->sample_type & COMMON_FIELDS;
	tracker->sample_period = 1;
	tracker->flags |=
		ATTR_DISABLED | (plan->target->kind == TARGET_COMMAND ? ATTR_ENABLE_ON_EXEC : 0);
}

uint64_t attributes_tracking_flags(const struct sonde_recorder_options *options)
{
	/* perf reads a binary's unwinding tables through its data mappings. */
	bool data = options->call_graph == SONDE_CALL_GRAPH_DWARF ||
		    options->flags & SONDE_RECORD_DATA_ADDRESSES;

	return TRACKING_FLAGS | (data ? ATTR_MMAP_DATA : 0);
}

struct attr attributes_stored(const struct sonde_recorder_options *options, const struct rig *rig,
			      size_t event)
{
	struct attr stored = rig->list.all.items[event].attr;

	if (options->call_graph == SONDE_CALL_GRAPH_AUTO && stored.sample_type & STACK_FIELDS) {
		stored.sample_type &= ~(uint64_t)STACK_FIELDS;
		stored.sample_regs_user = 0;
		stored.sample_stack_user = 0;
		stored.sample_max_stack = UNWIND_FRAMES_MAX + KERNEL_FRAMES_MAX;
	}
	if (rig->roles.items[event].geared)
		stored.sample_type |= PERF_SAMPLE_PERIOD;
	/* The file has its records in time order, and those of the tracker as the first event's. */
	stored.flags &= ~ATTR_WRITE_BACKWARD;
	if (!event && rig->tracker_list.all.count)
		stored.flags |= rig->tracker_list.all.items[0].attr.flags &
				(TRACKING_FLAGS | ATTR_MMAP_DATA | ATTR_CONTEXT_SWITCH);
	return stored;
}

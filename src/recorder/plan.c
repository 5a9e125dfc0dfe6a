#include "recorder/plan.h"

#include "events/diagnosis.h"
#include "recorder/attributes.h"
#include "recorder/aux_plan.h"
#include "recorder/rings.h"
#include "recorder/waits.h"

static bool sees_everything(const struct plan *plan, const struct event *event)
{
	for (size_t i = 0; i < plan->target->cpus.count; i++) {
		if (!event_runs_on(event, plan->target->cpus.items[i]))
			return false;
	}
	return !plan->target->cpus_chosen && !event->sample_read && !event->no_inherit;
}

/* The first event can report mappings and tasks if it is always on, wherever any other is, and if
 * its ring is unlikely to fill. Losing such a record costs names, and would count as a sample. */
static bool needs_tracker(const struct plan *plan, const struct event_list *list)
{
	const struct sonde_recorder_options *options = plan->options;

	for (size_t i = 0; i < list->all.count; i++) {
		if (!(list->all.items[i].attr.flags & ATTR_FREQ))
			return true;
	}
	return options->flags & SONDE_RECORD_OVERWRITE || options->max_overhead_percent > 0 ||
	       options->delay_ms || options->ring_bytes || plan->target->kind == TARGET_CPUS ||
	       !sees_everything(plan, &list->all.items[0]);
}

/* An event that traces is turned off at times, and so cannot report them either. Without times, the
 * records of both have to share a ring to be in order. */
static int add_tracking_beside_trace(const struct plan *plan, struct rig *rig,
				     struct sonde_error *error)
{
	struct event_list *list = rig->aux.timeless ? &rig->list : &rig->tracker_list;
	int result = event_list_parse(list, plan->backend, "dummy:u", error);
	struct attr *tracker;

	if (result)
		return result;
	tracker = &list->all.items[list->all.count - 1].attr;
	attributes_choose_tracker(plan, &rig->list.all.items[0].attr, tracker);
	tracker->flags |= attributes_tracking_flags(plan->options);
	if (rig->aux.wants_switches || plan->options->flags & SONDE_RECORD_SWITCHES)
		tracker->flags |= ATTR_CONTEXT_SWITCH;
	/* It does not wait for a delay with the rest of its set. */
	if (rig->aux.timeless && plan->target->kind != TARGET_COMMAND)
		tracker->flags &= ~ATTR_DISABLED;
	return 0;
}

static int add_tracking(const struct plan *plan, struct rig *rig, struct sonde_error *error)
{
	struct attr *first = &rig->list.all.items[0].attr, *tracker = first;

	if (needs_tracker(plan, &rig->list)) {
		int result = event_list_parse(&rig->tracker_list, plan->backend, "dummy:u", error);

		if (result)
			return result;
		tracker = &rig->tracker_list.all.items[0].attr;
		attributes_choose_tracker(plan, first, tracker);
	}
	tracker->flags |= attributes_tracking_flags(plan->options);
	/* A flight recorder keeps all side-band records, and these are too many. */
	if (plan->options->flags & (SONDE_RECORD_SWITCHES | SONDE_RECORD_OFF_CPU))
		(first->flags & ATTR_WRITE_BACKWARD ? first : tracker)->flags |=
			ATTR_CONTEXT_SWITCH;
	return 0;
}

static int open_list(const struct plan *plan, struct rig *rig, struct sonde_error *error)
{
	int result;

	attributes_choose(plan, &rig->list);
	for (size_t i = 1; rig->times_waits && i <= WAIT_KIND_COUNT; i++)
		rig->list.all.items[rig->list.all.count - i].attr.sample_type |= PERF_SAMPLE_PERIOD;
	result = aux_plan_choose(plan, rig, error);
	if (!result)
		result = (rig->aux.kind ? add_tracking_beside_trace : add_tracking)(plan, rig,
										    error);
	if (!result && rig_assign_roles(rig, plan->options->max_overhead_percent > 0))
		result = fail_memory(error);
	return result ?: rings_open(plan, rig, error);
}

static int open_named(const struct plan *plan, const char *const *names, const char *const *filters,
		      struct rig *rig, struct sonde_error *error)
{
	return event_list_parse_all(&rig->list, plan->backend, names, filters, error)
		       ?: open_list(plan, rig, error);
}

static int try_with_waits(const struct plan *plan, const char *wait_events, struct rig *rig,
			  struct sonde_error *error)
{
	const struct sonde_recorder_options *options = plan->options;
	int result = options->events && options->events[0]
			     ? event_list_parse_all(&rig->list, plan->backend, options->events,
						    options->filters, error)
			     : event_list_parse(&rig->list, plan->backend, "cpu-clock", error);

	rig->times_waits = true;
	if (!result)
		result = event_list_parse(&rig->list, plan->backend, wait_events, error);
	return result ?: open_list(plan, rig, error);
}

/* The kernel gives a thread's stack as it leaves the CPU only to those who may watch the kernel. */
static int open_with_waits(const struct plan *plan, struct rig *rig, struct sonde_error *error)
{
#define BLOCKED_TERMS "/period=1,name=" BLOCKED_TIME_EVENT "/"
#define RUNNABLE_EVENT ",dummy/period=1,name=" RUNNABLE_TIME_EVENT "/u"
	struct plan quiet = *plan;
	int result = -EACCES;

	if (plan->target->kind == TARGET_CPUS || plan->target->cpus_chosen)
		return fail(error, EINVAL, "--off-cpu follows threads: give a command, -p or -t");
	if (plan->backend->user_samples_only) {
		result = fail(error, EOPNOTSUPP,
			      "--off-cpu needs the kernel's records of context switches");
		error_remedy(error, "'sonde doctor' says what keeps perf events from working");
		return result;
	}
	quiet.notifier = NULL;
	if (!(plan->options->flags & SONDE_RECORD_USER_ONLY))
		result = try_with_waits(
			&quiet, "context-switches" BLOCKED_TERMS "uk" RUNNABLE_EVENT, rig, error);
	if (result != -EACCES && result != -EPERM)
		return result;
	rig_free(rig);
	return try_with_waits(plan, "dummy" BLOCKED_TERMS "u" RUNNABLE_EVENT, rig, error);
}

int plan_open(const struct plan *plan, struct rig *rig, struct sonde_error *error)
{
	const struct sonde_recorder_options *options = plan->options;
	int result;

	if (options->max_overhead_percent > 0 && plan->target->cgroup_fds.count > 1)
		return fail(error, EINVAL, "--max-overhead works with one cgroup at most");
	if (options->flags & SONDE_RECORD_OFF_CPU)
		return open_with_waits(plan, rig, error);
	if (options->events && options->events[0])
		return open_named(plan, options->events, options->filters, rig, error);
	if (plan->backend->guest)
		return open_named(plan,
				  (const char *[]){ plan->backend->guest->sampled_events, NULL },
				  NULL, rig, error);
	result = open_named(plan, (const char *[]){ "cycles", NULL }, NULL, rig, error);
	if (!code_means_unsupported(-result))
		return result;
	rig_free(rig);
	return open_named(plan, (const char *[]){ "cpu-clock", NULL }, NULL, rig, error);
}

#include "recorder/rings.h"

#include <stdio.h>

#include "recorder/checks.h"

enum {
	/* A ring holds what arrives in this part of a second, in case the reader is kept waiting.
	 */
	RING_SECOND_DIVISOR = 8,
	PLAIN_RING_BYTES = 512 << 10,
	AMPLE_RING_BYTES = 2 << 20,
	DEFAULT_RING_MAX_BYTES = 32 << 20,
	ALL_RINGS_BYTES = 128 << 20, /* beyond this, rings shrink to the ample size */
	/* A flight recorder's rings are all the past that it has. */
	OVERWRITE_RING_SECONDS = 2,
	OVERWRITE_STACK_COPY_BYTES = 16384,
	TRACKER_RING_BYTES = 512 << 10,
	TRACKER_RING_MIN_BYTES = 64 << 10, /* that is taken from the room for samples */
	/* The reader is woken when this part of a ring is full. */
	WATERMARK_DIVISOR = 4,

	AUX_AREA_BYTES = 4 << 20,
	AUX_AREA_RINGS = 8, /* when room is short, an area keeps the size of so many rings */

	PLAIN_SAMPLE_BYTES = 512,
	ASSUMED_RATE_HZ = 32000, /* of an event that is sampled by period */
	STACK_COPIES_IN_RING = 32,
	SHORT_STACK_COPY_BYTES = 8192,
};

struct sizing {
	const struct plan *plan;
	struct rig *rig;
	bool overwrite;
	size_t ring_count;
	size_t aux_bytes; /* of each area; zero without trace */
};

static size_t power_of_two_from(uint64_t size_bytes)
{
	size_t power = ring_page_bytes();

	while (power < size_bytes)
		power *= 2;
	return power;
}

static bool copies_stacks(const struct event_list *list)
{
	for (size_t i = 0; i < list->all.count; i++) {
		if (list->all.items[i].attr.sample_type & PERF_SAMPLE_STACK_USER)
			return true;
	}
	return false;
}

/* Returns zero if no stacks are copied. */
static uint32_t stack_copy_bytes(const struct sizing *sizing, size_t ring_bytes)
{
	const struct sonde_recorder_options *options = sizing->plan->options;
	size_t size_bytes = SHORT_STACK_COPY_BYTES;

	if (!copies_stacks(&sizing->rig->list))
		return 0;
	if (options->stack_copy_bytes)
		size_bytes = ROUND_UP(options->stack_copy_bytes, sizeof(uint64_t));
	else if (options->call_graph == SONDE_CALL_GRAPH_AUTO)
		size_bytes = MAX(size_bytes, ring_bytes / STACK_COPIES_IN_RING);
	if (sizing->overwrite && !options->stack_copy_bytes)
		size_bytes = MIN(size_bytes, OVERWRITE_STACK_COPY_BYTES);
	/* A sample that is larger than its ring is always lost. */
	return MIN(MIN(size_bytes, ring_bytes / 4), STACK_COPY_MAX_BYTES);
}

static size_t wanted_ring_bytes(const struct sizing *sizing)
{
	uint64_t sample_bytes = MAX(stack_copy_bytes(sizing, RING_MAX_BYTES), PLAIN_SAMPLE_BYTES);
	uint64_t second_bytes = 0, size_bytes;

	if (sizing->plan->options->ring_bytes)
		return power_of_two_from(sizing->plan->options->ring_bytes);
	for (size_t i = 0; i < sizing->rig->named_count; i++) {
		const struct attr *attr = &sizing->rig->list.all.items[i].attr;
		uint64_t rate_hz = attr->flags & ATTR_FREQ ? attr->sample_period : ASSUMED_RATE_HZ;

		if (attr->sample_period && !(sizing->rig->aux.kind && i == sizing->rig->aux.event))
			second_bytes += rate_hz * sample_bytes;
	}
	size_bytes = sizing->overwrite ? second_bytes * OVERWRITE_RING_SECONDS
				       : second_bytes / RING_SECOND_DIVISOR;
	size_bytes = MIN(size_bytes, DEFAULT_RING_MAX_BYTES);
	size_bytes = power_of_two_from(MAX(size_bytes, PLAIN_RING_BYTES));
	while (size_bytes > AMPLE_RING_BYTES && size_bytes > ALL_RINGS_BYTES / sizing->ring_count)
		size_bytes /= 2;
	return size_bytes;
}

static size_t wanted_aux_bytes(const struct plan *plan, const struct rig *rig)
{
	const struct sonde_recorder_options *options = plan->options;

	if (!rig->aux.kind)
		return 0;
	return power_of_two_from(options->aux_ring_bytes ?: options->snapshot_bytes ?: AUX_AREA_BYTES);
}

static uint64_t all_mappings_bytes(const struct sizing *sizing, size_t ring_bytes)
{
	return (uint64_t)sizing->ring_count *
	       (ring_mapping_bytes(&(struct ring_params){ .data_bytes = ring_bytes }) +
		sizing->aux_bytes);
}

static int open_and_map(const struct plan *plan, struct target *target, struct event_list *list,
			struct event_set *set, const struct ring_params *params, bool *too_large,
			struct sonde_error *error)
{
	int result;

	for (size_t i = 0; i < list->all.count; i++) {
		list->all.items[i].attr.flags |= ATTR_WATERMARK;
		list->all.items[i].attr.wakeup_events = params->data_bytes / WATERMARK_DIVISOR;
	}
	result = target_open_set(target, set, list,
				 !(plan->options->flags & SONDE_RECORD_PER_THREAD), plan->notifier,
				 error);
	if (result)
		return result;
	result = event_set_map(set, params, error);
	*too_large = result == -EPERM || result == -ENOMEM;
	return result;
}

static int try_sizes(const struct sizing *sizing, size_t ring_bytes, size_t tracker_bytes,
		     bool *too_large, struct sonde_error *error)
{
	struct ring_params params = { .data_bytes = ring_bytes,
				      .read_only = sizing->overwrite,
				      .backward = sizing->overwrite };
	struct rig *rig = sizing->rig;
	int result;

	*too_large = false;
	for (size_t i = 0; i < rig->list.all.count; i++) {
		struct attr *attr = &rig->list.all.items[i].attr;

		if (attr->sample_type & PERF_SAMPLE_STACK_USER)
			attr->sample_stack_user = stack_copy_bytes(sizing, ring_bytes);
	}
	if (sizing->aux_bytes && !rig->aux.snapshot_bytes)
		rig->list.all.items[rig->aux.event].attr.aux_watermark =
			sizing->aux_bytes / WATERMARK_DIVISOR;
	result = open_and_map(sizing->plan, sizing->plan->target, &rig->list, &rig->set, &params,
			      too_large, error);
	if (!result && sizing->aux_bytes) {
		result = aux_areas_map(&rig->aux, &rig->set, sizing->aux_bytes, error);
		*too_large = result == -EPERM || result == -ENOMEM;
	}
	if (!result && tracker_bytes)
		result = open_and_map(
			sizing->plan, sizing->plan->tracked, &rig->tracker_list, &rig->tracker,
			&(struct ring_params){ .data_bytes = tracker_bytes }, too_large, error);
	if (result)
		rig_close(rig);
	return result;
}

/* Says nothing while the rings are still large enough to make no difference. */
static void note_smaller_rings(const struct sizing *sizing, size_t wanted_bytes, size_t ring_bytes,
			       int code)
{
	const struct plan *plan = sizing->plan;
	uint32_t copy_bytes = stack_copy_bytes(sizing, ring_bytes);
	bool copy_cut = copy_bytes < stack_copy_bytes(sizing, wanted_bytes);
	struct backend_failure failure = { .code = code,
					   .attr = &sizing->rig->list.all.items[0].attr,
					   .mapping_bytes =
						   all_mappings_bytes(sizing, wanted_bytes) };
	char copies[64] = "";
	struct sonde_error why;

	if (!plan->options->ring_bytes && !sizing->overwrite && !copy_cut &&
	    ring_bytes >= PLAIN_RING_BYTES)
		return;
	if (copy_cut)
		snprintf(copies, sizeof(copies), " and stack copies of %u KiB", copy_bytes / 1024);
	plan->backend->ops->explain(plan->backend, &failure, &why);
	notify(plan->notifier, "using rings of %zu KiB%s: %s; %s", ring_bytes / 1024, copies,
	       why.message, why.remedy);
}

/* Makes one of the sizes smaller. Returns false if none can be. */
static bool shrink(size_t *ring_bytes, size_t *tracker_bytes, size_t *aux_bytes)
{
	size_t *size_bytes = ring_bytes;

	if (*tracker_bytes > *ring_bytes ||
	    *tracker_bytes > MAX(*ring_bytes / 4, TRACKER_RING_MIN_BYTES))
		size_bytes = tracker_bytes;
	if (*aux_bytes > AUX_AREA_RINGS * *ring_bytes ||
	    (*aux_bytes && *size_bytes <= ring_page_bytes()))
		size_bytes = aux_bytes;
	if (*size_bytes <= ring_page_bytes())
		return false;
	*size_bytes /= 2;
	return true;
}

static size_t count_rings(const struct plan *plan)
{
	const struct target *target = plan->target;
	struct task_list threads = { 0 };
	size_t count = 1;

	if (!(plan->options->flags & SONDE_RECORD_PER_THREAD) || target->kind == TARGET_CPUS ||
	    target->cpus_chosen)
		return target->cpus.count;
	for (size_t i = 0; i < target->named.count; i++) {
		if (target->named.items[i].whole_process)
			task_list_add_threads(&threads, plan->backend->root,
					      target->named.items[i].id.pid);
	}
	count = MAX(count, MAX(threads.count, target->named.count));
	array_free(&threads);
	return count;
}

int rings_open(const struct plan *plan, struct rig *rig, struct sonde_error *error)
{
	struct sizing sizing = {
		.plan = plan,
		.rig = rig,
		.overwrite = plan->options->flags & SONDE_RECORD_OVERWRITE,
		.ring_count = count_rings(plan),
		.aux_bytes = wanted_aux_bytes(plan, rig),
	};
	size_t wanted_bytes = wanted_ring_bytes(&sizing), ring_bytes = wanted_bytes;
	size_t tracker_bytes = rig->tracker_list.all.count ? TRACKER_RING_BYTES : 0;
	struct backend_limits limits;
	int obstacle = EPERM, result;
	bool too_large;

	plan->backend->ops->limits(plan->backend, &limits);
	while (all_mappings_bytes(&sizing, ring_bytes + tracker_bytes) > limits.ring_bytes &&
	       shrink(&ring_bytes, &tracker_bytes, &sizing.aux_bytes))
		continue;
	/* The user's other rings count too, and only trying shows that. The watermark and the size
	 * of the copy are fixed when an event is opened, so each try opens them anew. */
	while ((result = try_sizes(&sizing, ring_bytes, tracker_bytes, &too_large, error))) {
		if (!too_large || !shrink(&ring_bytes, &tracker_bytes, &sizing.aux_bytes))
			return result;
		obstacle = -result;
	}
	if (sizing.aux_bytes < wanted_aux_bytes(plan, rig))
		notify(plan->notifier,
		       "using trace areas of %zu KiB, as no more memory could be locked; raise the "
		       "limit with ulimit -l",
		       sizing.aux_bytes / 1024);
	else if (ring_bytes < wanted_bytes)
		note_smaller_rings(&sizing, wanted_bytes, ring_bytes, obstacle);
	return 0;
}

#include "recorder/rings.h"

#include <stdio.h>

enum {
	/* A ring holds what arrives in this part of a second, in case the reader is kept waiting.
	 */
	RING_SECOND_DIVISOR = 8,
	PLAIN_RING_BYTES = 512 << 10,
	AMPLE_RING_BYTES = 2 << 20,
	DEFAULT_RING_MAX_BYTES = 32 << 20,
	ALL_RINGS_BYTES = 128 << 20, /* beyond this, rings shrink to the ample size */
	/* The reader is woken when this part of a ring is full. */
	WATERMARK_DIVISOR = 4,

	PLAIN_SAMPLE_BYTES = 512,
	ASSUMED_RATE_HZ = 32000, /* of an event that is sampled by period */
	STACK_COPIES_IN_RING = 32,
	SHORT_STACK_COPY_BYTES = 8192,
};

static size_t power_of_two_from(uint64_t size_bytes)
{
	size_t power = ring_page_bytes();

	while (power < size_bytes)
		power *= 2;
	return power;
}

/* Returns zero if no stacks are copied. */
static uint32_t stack_copy_bytes(const struct plan *plan, size_t ring_bytes)
{
	const struct sonde_recorder_options *options = plan->options;
	size_t size_bytes = SHORT_STACK_COPY_BYTES;

	if (!(plan->list->all.items[0].attr.sample_type & PERF_SAMPLE_STACK_USER))
		return 0;
	if (options->stack_copy_bytes)
		size_bytes = ROUND_UP(options->stack_copy_bytes, sizeof(uint64_t));
	else if (options->call_graph == SONDE_CALL_GRAPH_AUTO)
		size_bytes = MAX(size_bytes, ring_bytes / STACK_COPIES_IN_RING);
	/* A sample that is larger than its ring is always lost. */
	return MIN(MIN(size_bytes, ring_bytes / 4), STACK_COPY_MAX_BYTES);
}

static size_t wanted_ring_bytes(const struct plan *plan)
{
	uint64_t sample_bytes = MAX(stack_copy_bytes(plan, RING_MAX_BYTES), PLAIN_SAMPLE_BYTES);
	uint64_t rate_hz = 0;
	size_t size_bytes;

	if (plan->options->ring_bytes)
		return power_of_two_from(plan->options->ring_bytes);
	for (size_t i = 0; i < plan->list->all.count; i++) {
		const struct attr *attr = &plan->list->all.items[i].attr;

		if (attr->sample_period)
			rate_hz += attr->flags & ATTR_FREQ ? attr->sample_period : ASSUMED_RATE_HZ;
	}
	size_bytes = MIN(rate_hz * sample_bytes / RING_SECOND_DIVISOR, DEFAULT_RING_MAX_BYTES);
	size_bytes = power_of_two_from(MAX(size_bytes, PLAIN_RING_BYTES));
	while (size_bytes > AMPLE_RING_BYTES &&
	       size_bytes > ALL_RINGS_BYTES / plan->targets.cpu_count)
		size_bytes /= 2;
	return size_bytes;
}

static uint64_t all_mappings_bytes(const struct plan *plan, size_t ring_bytes)
{
	return (uint64_t)plan->targets.cpu_count *
	       ring_mapping_bytes(&(struct ring_params){ .data_bytes = ring_bytes });
}

static int open_events(const struct plan *plan, size_t ring_bytes, struct event_set *set,
		       struct sonde_error *error)
{
	for (size_t i = 0; i < plan->list->all.count; i++) {
		struct attr *attr = &plan->list->all.items[i].attr;

		attr->flags |= ATTR_WATERMARK;
		attr->wakeup_events = ring_bytes / WATERMARK_DIVISOR;
		attr->sample_stack_user = stack_copy_bytes(plan, ring_bytes);
	}
	return event_set_open(set, plan->backend, plan->list, &plan->targets, plan->notifier,
			      error);
}

/* Says nothing while the rings are still large enough to make no difference. */
static void note_smaller_rings(const struct plan *plan, size_t wanted_bytes, size_t ring_bytes,
			       int code)
{
	uint32_t copy_bytes = stack_copy_bytes(plan, ring_bytes);
	bool copy_cut = copy_bytes < stack_copy_bytes(plan, wanted_bytes);
	struct backend_failure failure = { .code = code,
					   .attr = &plan->list->all.items[0].attr,
					   .mapping_bytes =
						   all_mappings_bytes(plan, wanted_bytes) };
	char copies[64] = "";
	struct sonde_error why;

	if (!plan->options->ring_bytes && !copy_cut && ring_bytes >= PLAIN_RING_BYTES)
		return;
	if (copy_cut)
		snprintf(copies, sizeof(copies), " and stack copies of %u KiB", copy_bytes / 1024);
	plan->backend->ops->explain(plan->backend, &failure, &why);
	notify(plan->notifier, "using rings of %zu KiB%s: %s; %s", ring_bytes / 1024, copies,
	       why.message, why.remedy);
}

int rings_open(const struct plan *plan, struct event_set *set, struct sonde_error *error)
{
	size_t wanted_bytes = wanted_ring_bytes(plan);
	struct ring_params params = { .data_bytes = wanted_bytes };
	struct backend_limits limits;
	int obstacle = EPERM;

	plan->backend->ops->limits(plan->backend, &limits);
	while (params.data_bytes > ring_page_bytes() &&
	       all_mappings_bytes(plan, params.data_bytes) > limits.ring_bytes)
		params.data_bytes /= 2;
	/* The user's other rings count too, and only trying shows that. The watermark and the size
	 * of the copy are fixed when an event is opened, so each try opens them anew. */
	for (;; params.data_bytes /= 2) {
		int result = open_events(plan, params.data_bytes, set, error);

		if (result)
			return result;
		result = event_set_map(set, &params, error);
		if (!result)
			break;
		event_set_close(set);
		if ((result != -EPERM && result != -ENOMEM) ||
		    params.data_bytes == ring_page_bytes())
			return result;
		obstacle = -result;
	}
	if (params.data_bytes < wanted_bytes)
		note_smaller_rings(plan, wanted_bytes, params.data_bytes, obstacle);
	return 0;
}

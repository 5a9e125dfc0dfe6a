/* The rings of an event set. */
#include "events/set.h"

static bool share_a_ring(const struct event_slot *a, const struct event_slot *b)
{
	return a->target.cpu == b->target.cpu &&
	       (a->target.cpu >= 0 || a->target.tid == b->target.tid);
}

static bool divide_among_rings(struct event_set *set)
{
	struct event_slot *end = event_set_slot(set, set->site_count, 0);

	for (struct event_slot *slot = set->slots; slot < end; slot++) {
		size_t count = set->rings.count;

		if (!slot->handle)
			continue;
		if ((!count || !share_a_ring(set->rings.items[count - 1].owner, slot)) &&
		    !array_push(&set->rings, (struct event_ring){ .owner = slot, .polled = slot }))
			return false;
		set->rings.items[set->rings.count - 1].end = slot + 1;
	}
	return true;
}

static int map_ring(struct event_set *set, struct event_ring *ring,
		    const struct ring_params *params, struct sonde_error *error)
{
	struct backend_mapping mapping = { .size_bytes = ring_mapping_bytes(params),
					   .read_only = params->read_only };
	struct backend *backend = set->backend;
	void *start;
	int result = backend->ops->map(ring->owner->handle, &mapping, &start);

	if (result) {
		size_t event = (size_t)(ring->owner - set->slots) % set->list->all.count;
		struct backend_failure failure = {
			.code = -result,
			.attr = &set->list->all.items[event].attr,
			.target = ring->owner->target,
			.mapping_bytes = mapping.size_bytes * set->rings.count,
		};

		backend->ops->explain(backend, &failure, error);
		return result;
	}
	result = ring_init(&ring->ring, start, params);
	ring->ring.acknowledge = backend->ops->acknowledge;
	ring->ring.owner = ring->owner->handle;
	if (!result)
		return 0;
	ring_destroy(&ring->ring);
	backend->ops->unmap(ring->owner->handle, start, mapping.size_bytes);
	return fail_system(error, result, "cannot use a ring of %zu bytes", params->data_bytes);
}

static int join_ring(struct event_set *set, struct event_ring *ring, struct sonde_error *error)
{
	const struct backend_ops *ops = set->backend->ops;
	int result = 0;

	for (struct event_slot *slot = ring->owner; !result && slot < ring->end; slot++) {
		if (!slot->handle)
			continue;
		result = ops->id(slot->handle, &slot->id);
		if (!result && slot != ring->owner)
			result = ops->set_output(slot->handle, ring->owner->handle);
	}
	return result ? fail_system(error, result, "the events cannot share a ring") : 0;
}

int event_set_map(struct event_set *set, const struct ring_params *params,
		  struct sonde_error *error)
{
	int result = divide_among_rings(set) ? 0 : fail_memory(error);

	for (size_t i = 0; !result && i < set->rings.count; i++)
		result = map_ring(set, &set->rings.items[i], params, error);
	for (size_t i = 0; !result && i < set->rings.count; i++)
		result = join_ring(set, &set->rings.items[i], error);
	if (result)
		event_set_unmap(set);
	return result;
}

void event_set_unmap(struct event_set *set)
{
	for (size_t i = 0; i < set->rings.count; i++) {
		struct event_ring *ring = &set->rings.items[i];

		if (ring->ring.control)
			set->backend->ops->unmap(ring->owner->handle, ring->ring.control,
						 ring_mapping_bytes(&ring->ring.params));
		ring_destroy(&ring->ring);
	}
	array_free(&set->rings);
}

int event_ring_poll_fd(const struct event_ring *ring)
{
	return ring->polled < ring->end ? ring->polled->handle->poll_fd : -1;
}

void event_ring_hung_up(struct event_ring *ring)
{
	do
		ring->polled++;
	while (ring->polled < ring->end && !ring->polled->handle);
}

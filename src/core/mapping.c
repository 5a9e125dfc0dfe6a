/* Mapping rings and AUX areas, and sending events to them. */
#include <sys/mman.h>

#include "core/internal.h"

static bool is_ring_size(size_t size_bytes)
{
	return size_bytes >= ring_page_bytes() && !(size_bytes & (size_bytes - 1));
}

static void *map_shared(size_t size_bytes)
{
	void *start =
		mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	return start == MAP_FAILED ? NULL : start;
}

static void join_ring(struct core_port *port, struct core_ring *ring)
{
	port->ring = ring;
	port->next = ring->ports;
	ring->ports = port;
}

static int map_data(struct core_event *event, const struct backend_mapping *mapping, void **start)
{
	const struct attr *attr = &event->attr;
	struct ring_params params = { .data_bytes = mapping->size_bytes - ring_page_bytes(),
				      .read_only = mapping->read_only,
				      .backward = attr->flags & ATTR_WRITE_BACKWARD };
	struct core_ring *ring;

	/* An inherited event needs a ring for each CPU in the kernel, so it does here. */
	if (!is_ring_size(params.data_bytes) || event->port->ring ||
	    (event->cpu < 0 && attr->flags & ATTR_INHERIT))
		return -EINVAL;
	ring = core_alloc(event->core, sizeof(*ring));
	*start = ring ? map_shared(mapping->size_bytes) : NULL;
	if (!*start) {
		core_release(event->core, ring);
		return -ENOMEM;
	}
	ring->mapping = *start;
	ring->owner = event->port;
	ring_writer_init(&ring->writer, ring->mapping, &params,
			 attr->flags & ATTR_WATERMARK ? attr->wakeup_events : 0);
	join_ring(event->port, ring);
	return 0;
}

static int check_aux(const struct core_event *event, const struct backend_mapping *mapping)
{
	const struct core_ring *ring = event->port->ring;
	const struct perf_event_mmap_page *control = ring ? ring->mapping : NULL;

	if (!ring || ring->aux_area.bytes || control->aux_offset != mapping->offset ||
	    control->aux_size != mapping->size_bytes || !is_ring_size(mapping->size_bytes) ||
	    mapping->offset < ring_mapping_bytes(&ring->writer.params))
		return -EINVAL;
	return event->pmu->ops->setup_aux ? 0 : -EOPNOTSUPP;
}

static int map_aux(struct core_event *event, const struct backend_mapping *mapping, void **start)
{
	struct aux_params params = { mapping->size_bytes, mapping->read_only };
	struct core_aux_area area = { .size_bytes = params.size_bytes,
				      .snapshot = params.snapshot };
	struct core_ring *ring = event->port->ring;
	int result = check_aux(event, mapping);

	if (result)
		return result;
	area.bytes = map_shared(area.size_bytes);
	if (!area.bytes)
		return -ENOMEM;
	result = event->pmu->ops->setup_aux(event, &area, &ring->aux_data);
	if (result) {
		munmap(area.bytes, area.size_bytes);
		return result;
	}
	ring->aux_area = area;
	ring->aux_pmu = event->pmu;
	aux_writer_init(&ring->aux, ring->mapping, &params, event->attr.aux_watermark);
	*start = area.bytes;
	return 0;
}

int core_map(struct backend_event *handle, const struct backend_mapping *mapping, void **start)
{
	struct core_event *event = core_event_of(handle);
	int result;

	core_lock(event->core);
	result = mapping->offset ? map_aux(event, mapping, start) : map_data(event, mapping, start);
	core_unlock(event->core);
	return result;
}

static void halt_aux_writers(struct core_port *port)
{
	if (port->event->pmu != port->ring->aux_pmu)
		return;
	for (struct core_event *event = port->event; event; event = core_family_next(event))
		core_event_halt(event);
}

static void free_aux(struct core_ring *ring)
{
	if (!ring->aux_area.bytes)
		return;
	for (struct core_port *port = ring->ports; port; port = port->next)
		halt_aux_writers(port);
	if (ring->aux_pmu->ops->free_aux)
		ring->aux_pmu->ops->free_aux(ring->aux_pmu, ring->aux_data);
	munmap(ring->aux_area.bytes, ring->aux_area.size_bytes);
	ring->aux_area = (struct core_aux_area){ 0 };
	ring->aux_pmu = NULL;
	ring->aux_data = NULL;
	ring->aux_busy = false;
}

static void free_ring(struct core *core, struct core_ring *ring)
{
	free_aux(ring);
	core_ring_clear_wake(ring);
	for (struct core_port *port = ring->ports; port; port = port->next)
		port->ring = NULL;
	munmap(ring->mapping, ring_mapping_bytes(&ring->writer.params));
	core_release(core, ring);
}

void core_port_leave_ring(struct core_port *port)
{
	struct core_ring *ring = port->ring;
	struct core_port **link;

	if (!ring)
		return;
	if (ring->owner == port) {
		free_ring(port->event->core, ring);
		return;
	}
	halt_aux_writers(port);
	core_port_clear_wake(port);
	for (link = &ring->ports; *link != port;)
		link = &(*link)->next;
	*link = port->next;
	port->ring = NULL;
}

void core_unmap(struct backend_event *handle, void *start, size_t size_bytes)
{
	struct core_event *event = core_event_of(handle);
	struct core_ring *ring;

	(void)size_bytes;
	core_lock(event->core);
	ring = event->port->ring;
	if (ring && start == ring->aux_area.bytes)
		free_aux(ring);
	else if (ring && start == ring->mapping)
		free_ring(event->core, ring);
	core_unlock(event->core);
}

static int32_t clock_of(const struct attr *attr)
{
	return attr->flags & ATTR_USE_CLOCKID ? attr->clockid : -1;
}

static bool may_share_a_ring(const struct core_event *a, const struct core_event *b)
{
	return a != b && a->cpu == b->cpu && (a->cpu >= 0 || a->task == b->task) &&
	       clock_of(&a->attr) == clock_of(&b->attr) &&
	       !((a->attr.flags ^ b->attr.flags) & ATTR_WRITE_BACKWARD) &&
	       (a->pmu == b->pmu || !a->pmu->ops->setup_aux || !b->pmu->ops->setup_aux);
}

int core_set_output(struct backend_event *handle, struct backend_event *owner_handle)
{
	struct core_event *event = core_event_of(handle), *owner = core_event_of(owner_handle);
	struct core_port *port = event->port;
	int result = -EINVAL;

	core_lock(event->core);
	if (may_share_a_ring(event, owner) && owner->port->ring &&
	    !(port->ring && port->ring->owner == port)) {
		core_port_leave_ring(port);
		join_ring(port, owner->port->ring);
		result = 0;
	}
	core_unlock(event->core);
	return result;
}

int core_pause_output(struct backend_event *handle, bool paused)
{
	struct core_event *event = core_event_of(handle);
	struct core_ring *ring;

	core_lock(event->core);
	ring = event->port->ring;
	if (ring)
		ring->writer.paused = paused;
	core_unlock(event->core);
	return ring ? 0 : -EINVAL;
}

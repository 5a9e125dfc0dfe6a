#include "recorder/rig.h"

unsigned int rig_divisor(unsigned int gear)
{
	static const unsigned int divisors[RIG_GEARS] = { 1, 2, 4, 8, 16, 64, 256, 1024 };

	return divisors[gear];
}

/* A hit of these counts nanoseconds, and so can span the many periods that get it throttled. */
static bool is_timing_tracepoint(const struct event *event)
{
	return event->tracepoint && strstr(event->tracepoint, "sched/sched_stat_");
}

static bool can_slow_down(const struct event *event)
{
	const struct attr *attr = &event->attr;
	/* With these, a period of two would mean many more samples than one. */
	bool counts_time = is_timing_tracepoint(event) && !(attr->flags & ATTR_FREQ) &&
			   attr->sample_type & PERF_SAMPLE_PERIOD;

	/* A breakpoint takes up a debug register even while it is off. */
	return attr->sample_period && attr->type != PERF_TYPE_BREAKPOINT && !event->sample_read &&
	       !counts_time;
}

static void slow_down(struct attr *attr, uint64_t divisor)
{
	attr->flags &= ~(ATTR_ENABLE_ON_EXEC | ATTR_CONTEXT_SWITCH);
	if (attr->flags & ATTR_FREQ) {
		attr->sample_period = MAX(attr->sample_period / divisor, 1);
		return;
	}
	attr->sample_period = MIN(attr->sample_period, INT64_MAX / divisor) * divisor;
	attr->sample_type &= ~(uint64_t)PERF_SAMPLE_PERIOD;
}

static bool add_copies(struct rig *rig, unsigned int gear)
{
	for (size_t i = 0; i < rig->named_count; i++) {
		struct event copy = rig->list.all.items[i];

		if (!rig->roles.items[i].geared)
			continue;
		copy.leader = rig->list.all.count - (i - copy.leader);
		slow_down(&copy.attr, rig_divisor(gear));
		if (!array_push(&rig->list.all, copy) ||
		    !array_push(&rig->roles, (struct rig_role){ i, gear, true }))
			return false;
	}
	return true;
}

int rig_assign_roles(struct rig *rig, bool geared)
{
	const struct event *events = rig->list.all.items;
	struct rig_role *roles;

	rig->named_count = rig->list.all.count;
	if (!array_extend(&rig->roles, rig->named_count))
		return -ENOMEM;
	roles = rig->roles.items;
	for (size_t i = 0; i < rig->named_count; i++) {
		roles[i] = (struct rig_role){ .named = i, .geared = geared };
		roles[events[i].leader].geared &= can_slow_down(&events[i]);
	}
	for (size_t i = 0; i < rig->named_count; i++)
		roles[i].geared = roles[events[i].leader].geared;
	for (unsigned int gear = 1; gear < RIG_GEARS; gear++) {
		if (!add_copies(rig, gear))
			return -ENOMEM;
	}
	return 0;
}

int rig_engage(struct rig *rig, unsigned int gear)
{
	const struct backend_ops *ops = rig->set.backend->ops;
	int first_failure = 0;

	rig->aux.running = true;
	for (size_t site = 0; site < rig->set.site_count; site++) {
		for (size_t i = 0; i < rig->list.all.count; i++) {
			struct backend_event *handle = event_set_slot(&rig->set, site, i)->handle;
			const struct rig_role *role = &rig->roles.items[i];
			int result;

			/* Gears only fall, so the slower ones are still off. */
			if (!handle || rig->list.all.items[i].leader != i || role->gear > gear)
				continue;
			result = !role->geared || role->gear == gear ? ops->enable(handle, false)
								     : ops->disable(handle, false);
			first_failure = first_failure ?: result;
		}
	}
	return first_failure;
}

void rig_revive(struct rig *rig)
{
	for (size_t i = 0; i < rig->list.all.count; i++) {
		const struct event *event = &rig->list.all.items[i];

		if (!is_timing_tracepoint(event) || event->attr.flags & ATTR_FREQ)
			continue;
		for (size_t site = 0; site < rig->set.site_count; site++) {
			struct backend_event *handle = event_set_slot(&rig->set, site, i)->handle;

			if (handle)
				rig->set.backend->ops->set_period(handle,
								  event->attr.sample_period);
		}
	}
}

void rig_disable(struct rig *rig)
{
	rig->aux.running = false;
	event_set_enable(&rig->set, false);
	if (rig->tracker.slots)
		event_set_enable(&rig->tracker, false);
}

uint64_t rig_id(const struct rig *rig, size_t event)
{
	for (size_t site = 0; site < rig->set.site_count; site++) {
		if (event_set_slot(&rig->set, site, event)->handle)
			return event_set_slot(&rig->set, site, event)->id;
	}
	return 0;
}

void rig_close(struct rig *rig)
{
	aux_areas_unmap(&rig->aux, &rig->set);
	event_set_close(&rig->set);
	event_set_close(&rig->tracker);
}

void rig_free(struct rig *rig)
{
	rig_close(rig);
	event_list_free(&rig->list);
	event_list_free(&rig->tracker_list);
	array_free(&rig->roles);
	array_free(&rig->aux.pmu.cpus);
	buffer_free(&rig->aux.filter);
	buffer_free(&rig->aux.info);
	rig->aux = (struct aux_recording){ 0 };
}

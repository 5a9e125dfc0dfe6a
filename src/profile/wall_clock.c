#include "profile/wall_clock.h"

enum thread_state wall_clock_state(const struct meta *meta, const struct meta_event *event)
{
	const struct meta_event *first_clock = NULL;
	bool has_waits = false;

	for (size_t i = 0; i < meta->events.count; i++) {
		has_waits |= !strcmp(meta->events.items[i].name, RUNNABLE_TIME_EVENT);
		if (!first_clock && weight_is_time(&meta->events.items[i].attr))
			first_clock = &meta->events.items[i];
	}
	if (!has_waits)
		return STATE_NONE;
	if (!strcmp(event->name, RUNNABLE_TIME_EVENT))
		return STATE_RUNNABLE;
	if (!strcmp(event->name, BLOCKED_TIME_EVENT))
		return STATE_BLOCKED;
	return event == first_clock ? STATE_RUNNING : STATE_NONE;
}

const char *wall_clock_frame_name(enum thread_state state)
{
	static const char *const names[STATE_COUNT] = { [STATE_RUNNING] = "[running]",
							[STATE_RUNNABLE] = "[runnable]",
							[STATE_BLOCKED] = "[blocked]" };

	return names[state];
}

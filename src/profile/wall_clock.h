/* A recording made with --off-cpu shows as one event, with each thread's state as the root frame.
 */
#ifndef PROFILE_WALL_CLOCK_H
#define PROFILE_WALL_CLOCK_H

#include "perfdata/meta.h"

#define WALL_CLOCK_EVENT "wall-clock"

enum thread_state {
	STATE_NONE, /* the event is no part of wall-clock time */
	STATE_RUNNING,
	STATE_RUNNABLE,
	STATE_BLOCKED,
	STATE_COUNT
};

enum thread_state wall_clock_state(const struct meta *meta, const struct meta_event *event);
const char *wall_clock_frame_name(enum thread_state state);

#endif

/* All the events that a recorder has open.
 *
 * PERF_EVENT_IOC_PERIOD does not reach the threads that inherited an event, and leaves the old
 * period in a clock's samples. Turning an event on or off does reach them all. So where the rate
 * may have to fall, each group has slower copies that are opened with it and stay off until needed.
 * The file knows only the named events, and counts a copy's samples as theirs.
 */
#ifndef RECORDER_RIG_H
#define RECORDER_RIG_H

#include "events/set.h"
#include "recorder/aux_areas.h"

enum {
	RIG_GEARS = 8 /* the first is the rate that was asked for */
};

struct rig_role {
	size_t named; /* the index of the event that it is, or is a copy of */
	unsigned int gear;
	bool geared; /* it is one of several */
};

/* All zero can be freed. */
struct rig {
	struct event_list list; /* the named events, then the copies */
	size_t named_count;
	ARRAY(struct rig_role) roles; /* beside the list */
	bool times_waits;	      /* the last named events are those of recorder/waits.h */
	struct event_set set;

	/* An event with rings of its own for mappings and tasks. Where the first named event
	 * reports those, the list is empty and the set closed. */
	struct event_list tracker_list;
	struct event_set tracker;

	struct aux_recording aux;
};

/* Returns by how much a gear divides the rate. */
unsigned int rig_divisor(unsigned int gear);

/* Gives the events in the list their roles, and adds the copies if they are wanted.
 * Returns 0 or -ENOMEM. */
int rig_assign_roles(struct rig *rig, bool geared);

/* Turns on the events of one gear and those that have no gears, and turns off the others.
 * Returns 0 or the first failure. */
int rig_engage(struct rig *rig, unsigned int gear);
void rig_disable(struct rig *rig);
/* Restarts tracepoints that a throttle has left stopped (see wire/tally.h), by setting their period
 * again. That reaches only threads that are on a CPU just then, and none that inherited the event.
 */
void rig_revive(struct rig *rig);

/* Returns an ID of an event, for records that the recorder makes up. */
uint64_t rig_id(const struct rig *rig, size_t event);

/* Closes the events, and keeps the lists. */
void rig_close(struct rig *rig);
void rig_free(struct rig *rig);

#endif

/* Opening an event for the first time, which shows how much of it the backend grants. */
#ifndef EVENTS_NEGOTIATE_H
#define EVENTS_NEGOTIATE_H

#include "events/list.h"

/* Spans the events of one list, so that each notice is given once. Start `told` at zero. */
struct negotiation {
	struct backend *backend;
	struct event_list *list;
	const struct notifier *notifier;
	uint32_t told;
};

/* On success, the event's attributes and name say what was granted. On failure, its attributes
 * are those that the returned errno is about. */
int negotiate_open(struct negotiation *negotiation, struct event *event,
		   const struct backend_target *target, struct backend_event *leader,
		   struct backend_event **handle);

/* Whether it still means something in user space alone, and its modifiers leave that open. */
bool event_may_narrow_to_user(const struct event *event);

#endif

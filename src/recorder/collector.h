/* Waiting for the rings and emptying them. Nothing here takes long, so that they never fill. */
#ifndef RECORDER_COLLECTOR_H
#define RECORDER_COLLECTOR_H

#include <poll.h>

#include "recorder/roster.h"

/* The descriptors that end a wait, besides those of the rings. */
enum collector_alarm {
	ALARM_STOP,
	ALARM_COMMAND,
	ALARM_COUNT
};

/* All zero can be freed. */
struct collector {
	struct event_set *set;
	const struct roster *roster;
	struct pollfd *polls; /* the alarms, then the rings */
	struct sample_scratch *scratch;
};

/* A negative descriptor is never ready. Returns 0 or -ENOMEM. */
int collector_init(struct collector *collector, struct event_set *set, const struct roster *roster,
		   const int alarm_fds[ALARM_COUNT]);
void collector_free(struct collector *collector);

/* Waits for a ring to reach its watermark, an alarm or the time-out. Returns a bit for each alarm
 * that is ready, or a negative errno. */
int collector_wait(struct collector *collector, int timeout_ms);

/* Moves the records of every ring to the batch. Copies of the stack lose their unused part.
 * Returns 0, -ENOMEM or -EBADMSG. */
int collector_drain(struct collector *collector, struct buffer *batch);

#endif

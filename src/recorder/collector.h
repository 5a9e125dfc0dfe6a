/* Waiting for the rings and emptying them. Nothing here takes long, so that they never fill. */
#ifndef RECORDER_COLLECTOR_H
#define RECORDER_COLLECTOR_H

#include <poll.h>
#include <sched.h>

#include <sonde/recorder.h>

#include "recorder/roster.h"

/* The descriptors that end a wait, besides those of the rings. */
enum collector_alarm {
	ALARM_STOP,
	ALARM_DUMP,
	ALARM_COMMAND,
	ALARM_COUNT
};

struct collector_ring {
	struct event_ring *source;
	struct aux_area *area; /* or NULL */
	cpu_set_t near;	       /* where to read it from; empty for anywhere */
};

/* Running totals of what the forward rings held. */
struct collector_counts {
	uint64_t samples;
	uint64_t sample_bytes;
	uint64_t throttles;
	uint64_t overflows;  /* times that a ring was, or had been, full */
	uint64_t busy_rings; /* the most that had samples in one pass; the user may reset it */
	uint64_t latest_ns;
};

/* All zero can be freed. */
struct collector {
	struct rig *rig;
	const struct roster *roster;
	ARRAY(struct collector_ring) rings; /* the forward ones */
	struct pollfd *polls;		    /* the alarms, then those rings */
	struct sample_scratch *scratch;
	uint64_t *reported_lost; /* for each slot of the rig's set */
	struct collector_counts counts;
};

/* A negative descriptor is never ready. `flags` are the recorder's. Returns 0 or -ENOMEM. */
int collector_init(struct collector *collector, struct rig *rig, const struct roster *roster,
		   const int alarm_fds[ALARM_COUNT], uint64_t flags);
void collector_free(struct collector *collector);

/* Waits for a ring to reach its watermark, an alarm or the time-out. Returns a bit for each alarm
 * that is ready, or a negative errno. */
int collector_wait(struct collector *collector, int timeout_ms);
/* Says whether some ring holds at least so much, or has reached its watermark. */
bool collector_holds(struct collector *collector, uint64_t size_bytes);

/* The rest add records to a batch, and return 0, -ENOMEM or -EBADMSG. */

/* Empties the forward rings, and AUX areas that are not overwritten. Copies of the stack lose their
 * unused part. */
int collector_drain(struct collector *collector, struct buffer *batch);
/* Takes from the backward rings, if there are any, what is new and was not overwritten. */
int collector_snapshot(struct collector *collector, struct buffer *batch);
/* Stops the trace, empties the forward rings, and takes what is new in overwritten AUX areas. */
int collector_snapshot_trace(struct collector *collector, struct buffer *batch);
/* Says how many samples each event has lost since the last call. */
int collector_count_losses(struct collector *collector, struct buffer *batch);

#endif

/* Sizing the recorder's rings, and the copies of the stack that have to fit in them. */
#ifndef RECORDER_RINGS_H
#define RECORDER_RINGS_H

#include "recorder/plan.h"

enum {
	STACK_COPY_MAX_BYTES = 65528, /* the kernel shortens it to what the record has left */
	RING_MAX_BYTES = 1 << 30,
};

/* Opens the planned events and maps the largest useful rings that are permitted. */
int rings_open(const struct plan *plan, struct event_set *set, struct sonde_error *error);

#endif

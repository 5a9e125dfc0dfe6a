/* Calls with a start and an end, for a timeline. However many are added, only the longest are kept.
 * A caller is never shorter than its callee, so what is kept still nests. */
#ifndef PROFILE_CALLS_H
#define PROFILE_CALLS_H

#include <stdint.h>

#include "base/array.h"

enum {
	CALLS_MAX = 250000,
	CALL_GAPS_MAX = 10000,
	CALL_ANCHORS_MAX = 1 << 16, /* in one track */
};

/* The time at which a thread had come so far. */
struct call_anchor {
	uint64_t position, time_ns;
};

/* One thread of one recording. Positions count its instructions, or for samples nanoseconds. */
struct call_track {
	const char *comm;
	uint32_t pid, tid;
	uint32_t recording;
	uint64_t length;		   /* of trace: its last position */
	ARRAY(struct call_anchor) anchors; /* from trace's timestamps; neither member ever falls */
	uint64_t anchor_spacing; /* the least between positions, once there were too many */
};

struct timed_call {
	uint64_t start, end; /* positions */
	uint32_t track, depth;
	uint32_t site;
};

struct call_gap {
	uint64_t position;
	const char *cause;
	uint32_t track;
};

/* All zero is an empty set. */
struct calls {
	ARRAY(struct call_track) tracks;
	ARRAY(struct timed_call) list;
	ARRAY(struct call_gap) gaps;
	uint64_t shortest; /* every call of this length or more is in the list */
	uint64_t calls_left_out;
	uint64_t gaps_seen;
	unsigned int gap_shift; /* one gap in 2 to this power is in the list */
};

/* These return 0 or -ENOMEM. */
int calls_add(struct calls *calls, struct timed_call call);
int calls_add_gap(struct calls *calls, struct call_gap gap);
int calls_add_anchor(struct call_track *track, struct call_anchor anchor);

/* The time at a position of a track that has anchors, by interpolation. Where the thread stood
 * still, an end is at the start of the pause, and a start at its end. */
uint64_t calls_time_at(const struct call_track *track, uint64_t position, bool is_end);

void calls_free(struct calls *calls);

#endif

/* Lowering the rates while recording, when sampling is throttled, loses samples or costs too much.
 */
#ifndef RECORDER_GOVERNOR_H
#define RECORDER_GOVERNOR_H

#include "recorder/collector.h"

/* Zero it, and set the first three members. */
struct governor {
	struct rig *rig;
	struct collector_counts *counts;
	double limit_percent;

	unsigned int gear;
	bool settling;		 /* the interval that is under way began with a change */
	double previous_percent; /* the cost in the interval before */
	struct collector_counts since_counts; /* these are from the start of the interval */
	uint64_t since_ms;
	uint64_t since_cpu_ns;
};

/* Judges the time since the last look, if that is long enough. `cpu_ns` is all the CPU time that
 * the recorder has used. Adds a record to the batch for each rate that it changes. */
void governor_look(struct governor *governor, uint64_t now_ms, uint64_t cpu_ns,
		   struct buffer *batch);

#endif

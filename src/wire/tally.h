/* Lost samples and throttled time for each event, from the records that tell of them.
 *
 * Loss is told in three ways. LOST counts what did not fit in a ring, but names whichever event
 * wrote next. LOST_SAMPLES with a time counts what the hardware dropped. LOST_SAMPLES with time and
 * pid zero is a summary: a recorder ends with one for each descriptor, from PERF_FORMAT_LOST. It
 * repeats what LOST said, but for the right event, so summaries replace LOST where there are any.
 *
 * The kernel lifts a throttle at the next tick, or when the task next runs. A pair of records
 * further apart than any tick therefore spans time off the CPU, in which no sample was missed.
 * Such a pair, and a throttle that is never lifted, count as the event's average ordinary pair,
 * provided that there are enough of those to average.
 *
 * When the kernel lifts a tracepoint's throttle as a thread comes back to a CPU, it writes the
 * record but leaves the event stopped there, perhaps for good. So until the thread has a sample on
 * that CPU again, each silence of more than a tick is throttled time too.
 */
#ifndef WIRE_TALLY_H
#define WIRE_TALLY_H

#include "base/array.h"
#include "base/table.h"
#include "wire/sideband.h"

/* In place of an event's index, for a record whose event is not known. */
#define TALLY_NO_EVENT (-1)

struct tally_result {
	uint64_t lost_samples;
	uint64_t throttled_ns;
	uint64_t throttle_count;
};

/* All zero is an empty tally. */
struct tally {
	ARRAY(struct tally_event) events;	  /* the first is TALLY_NO_EVENT */
	struct table throttled_since;		  /* by stream, and by event and CPU */
	struct table unproven_cpus, silent_since; /* by thread and event; the first holds masks */
	uint64_t ring_lost, summary_lost;
};

static inline bool tally_wants(uint32_t record_type)
{
	return record_type == PERF_RECORD_LOST || record_type == PERF_RECORD_LOST_SAMPLES ||
	       record_type == PERF_RECORD_THROTTLE || record_type == PERF_RECORD_UNTHROTTLE;
}

/* Makes room in an empty tally, so that tally_add() allocates nothing, and is safe in a signal
 * handler, while each event has one stream and one CPU. Returns false when out of memory. */
bool tally_reserve(struct tally *tally, int event_count);
/* Takes in a record; those of other types are ignored. Only the records of one ring need to be in
 * order. Returns false when out of memory. */
bool tally_add(struct tally *tally, int event, const struct sideband *sideband,
	       const struct sonde_sample *trailer);
/* Takes in a PERF_FORMAT_LOST count, as a summary record would give it. */
bool tally_add_summary(struct tally *tally, int event, uint64_t lost_samples);
/* Takes in any side-band record, of an event with these attributes, to find where a tracepoint
 * stays stopped. It allocates, and returns false when out of memory. */
bool tally_follow_stalls(struct tally *tally, int event, const struct attr *attr,
			 const struct sideband *sideband, const struct sonde_sample *trailer);
void tally_end_stall(struct tally *tally, int event, const struct sonde_sample *sample);

/* Whoever follows stalls calls this for every sample. */
static inline void tally_note_sample(struct tally *tally, int event,
				     const struct sonde_sample *sample)
{
	if (tally->silent_since.count)
		tally_end_stall(tally, event, sample);
}

/* Closes the throttles that are still open when the recording ends. */
void tally_end(struct tally *tally, uint64_t end_ns);

struct tally_result tally_of_event(const struct tally *tally, int event);
/* Includes what belongs to no known event. */
struct tally_result tally_of_all(const struct tally *tally);

void tally_free(struct tally *tally);

#endif

/* The AUX areas of a recorder, and moving their trace into batches of records. */
#ifndef RECORDER_AUX_AREAS_H
#define RECORDER_AUX_AREAS_H

#include "events/aux_map.h"
#include "events/set.h"
#include "perfdata/format.h"
#include "perfdata/meta.h"

struct aux_area {
	struct aux_reader reader; /* without data if nothing traces into its ring */
	struct event_slot *slot;  /* that it is mapped on */
	bool stalled;		  /* its events may have turned themselves off */
	uint64_t retry_ms;
};

/* All zero is a recording without trace. */
struct aux_recording {
	const struct aux_kind *kind;
	size_t event;	/* the index of the one that traces */
	struct pmu pmu; /* borrows all from the backend's but its CPUs, which are those in use */
	bool per_cpu;	/* the areas are those of CPUs, not of threads */
	bool timeless;	/* records have no time, so that only their ring keeps them in order */
	bool wants_switches;
	bool running;		      /* the events are meant to be on */
	uint64_t snapshot_bytes;      /* zero unless the areas are overwritten */
	struct buffer filter;	      /* the event's, in the kernel's syntax */
	struct buffer info;	      /* AUXTRACE_INFO, after its type */
	char cpu_id[128];	      /* for the feature of that name, or empty */
	ARRAY(struct aux_area) areas; /* beside the set's rings */
};

/* Maps an area beside each ring. Returns what aux_map() does. Unmap them either way. */
int aux_areas_map(struct aux_recording *aux, struct event_set *set, size_t size_bytes,
		  struct sonde_error *error);
void aux_areas_unmap(struct aux_recording *aux, struct event_set *set);

/* Looks at a record from the area's ring. */
void aux_area_note(struct aux_area *area, const struct sonde_record *record);

/* Adds the new trace of each area to a batch, and turns stalled events back on. Read the rings
 * first: all that their AUX records announce is then here. `time_ns` is that of their last record.
 * Returns 0 or -EBADMSG. */
int aux_areas_drain(struct aux_recording *aux, struct event_set *set, uint64_t time_ns,
		    struct buffer *batch);
/* A snapshot is a drain between these two, since hardware hands over its trace when it stops. */
void aux_areas_pause(const struct aux_recording *aux, struct event_set *set);
void aux_areas_resume(const struct aux_recording *aux, struct event_set *set);

/* In a batch, as in a file, the trace follows its AUXTRACE record. */
struct blob aux_record_trace(const struct sonde_record *record);
/* The time after which it belongs among the other records. */
uint64_t aux_record_time_ns(const struct sonde_record *record);

#endif

/* Reading perf.data in all its forms, as a stream of parsed records. */
#ifndef PERFDATA_READER_H
#define PERFDATA_READER_H

#include "base/error.h"
#include "perfdata/meta.h"
#include "wire/cpum_sf.h"
#include "wire/sideband.h"

struct reader;

struct reader_options {
	bool file_order; /* skip the sorting by time */
	struct notifier notifier;
};

/* One record. It is borrowed, with all that it points to, until the next call. */
struct reader_item {
	struct sonde_record record;
	uint64_t offset; /* in the file; for a compressed record, that of its container */
	int event;	 /* index in the meta's events, or -1; never -1 for a sample */
	/* A SAMPLE's fields, with a deferred user call chain joined on. For another kernel record,
	 * those of its trailer. */
	struct sonde_sample sample;
	struct sideband sideband; /* for kernel records other than SAMPLE */
	/* A SAMPLE that reads counters comes out once for each counter that moved, as that event's,
	 * with the change as its period. This is set on all but the first. */
	bool repeated;
};

struct reader_event_totals {
	uint64_t samples;
	uint64_t period_sum;
	uint64_t lost_samples;
	uint64_t throttled_ns;
	uint64_t throttle_count;
};

/* What has been read so far. */
struct reader_totals {
	struct reader_event_totals all; /* its samples are SAMPLE records, orphans included */
	const struct reader_event_totals *events; /* one for each event of the meta */
	uint64_t unknown_records;		  /* of a type that was skipped */
	uint64_t orphan_samples;		  /* whose ID belongs to no event */
	uint64_t trace_bytes, trace_truncations;
	uint64_t first_time_ns, last_time_ns; /* of samples */
	uint64_t done_bytes, total_bytes;     /* for progress; the total is 0 for a pipe */
	bool finished;			      /* false once the file is known to be cut short */
	struct sf_counts aux; /* cpum_sf's blocks, whose samples also count for their event */
};

static inline void reader_totals_span(struct reader_totals *totals, uint64_t time_ns)
{
	if (time_ns && (!totals->first_time_ns || time_ns < totals->first_time_ns))
		totals->first_time_ns = time_ns;
	totals->last_time_ns = MAX(totals->last_time_ns, time_ns);
}

/* Opens a file, a directory, or "-" for standard input. Errors name the file and the offset. */
int reader_open(const char *path, const struct reader_options *options, struct reader **opened,
		struct sonde_error *error);
void reader_close(struct reader *reader);

/* A pipe's description is complete up to its first kernel record, and may grow later. */
const struct meta *reader_meta(const struct reader *reader);
const struct reader_totals *reader_totals(const struct reader *reader);
/* Steps through the counts of records by type. Start with *position zero. Unknown types above
 * READER_OTHER_TYPES are counted as that one. Returns false at the end. */
#define READER_OTHER_TYPES 65535U
bool reader_record_count(const struct reader *reader, size_t *position, uint32_t *type,
			 uint64_t *count);
/* Returns the index of the event with this sample ID, or -1. */
int reader_event_of_id(const struct reader *reader, uint64_t id);

/* Hands out the next record in time order. Returns 1, 0 at the end, or a negative errno.
 * A file that was cut short ends after its last whole record, with a notice.
 * A corrupt one fails after the records before the damage. */
int reader_next(struct reader *reader, const struct reader_item **item, struct sonde_error *error);

/* Before the first record: makes those that have a time wait for the end of the input, so that
 * all AUXTRACE records come first. Returns false if records come in file order. */
bool reader_put_trace_first(struct reader *reader);
/* The time of the next record, zero if it has none, or UINT64_MAX at the end. It ends the loan of
 * the last record. */
uint64_t reader_peek_time_ns(struct reader *reader);

struct reader_auxtrace {
	uint64_t stream_offset; /* of the first byte, among all that its AUX area carried */
	uint64_t reference;
	uint32_t queue, tid, cpu;
	struct blob trace;
	int fd; /* the reader's, which has the trace at `file_offset`; -1 for a pipe */
	uint64_t file_offset;
	uint64_t newest_ns; /* of the records before it in the file */
};

/* Reads the trace that follows the AUXTRACE record which was just handed out. It is borrowed like
 * the record. Returns 0, -EINVAL for another record, or an error from reading. */
int reader_auxtrace(struct reader *reader, struct reader_auxtrace *auxtrace,
		    struct sonde_error *error);

#endif

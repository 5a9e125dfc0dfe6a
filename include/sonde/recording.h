/* Reading a recording record by record: perf.data from sonde, perf, simpleperf or hiperf.
 * A recording is used by one thread at a time. Its strings may hold any bytes but zero.
 */
#ifndef SONDE_RECORDING_H
#define SONDE_RECORDING_H

#include <stdbool.h>

#include <sonde/record.h>

SONDE_BEGIN_DECLS

struct sonde_recording;

struct sonde_recording_options {
	size_t size;
	sonde_notice_fn *notice; /* told of a file that was cut short, and of parts skipped */
	void *notice_context;
	bool file_order; /* hand out records as they are stored, not sorted by time */
};

/* The structs below belong to the recording, and the library may add members at their ends. */

enum sonde_rate_cause {
	SONDE_RATE_THROTTLED,
	SONDE_RATE_LOST,
	SONDE_RATE_OVERHEAD,
};

/* The recorder lowered an event's rate. Each sample has its own period, so weights stay right. */
struct sonde_rate_change {
	uint64_t time_ns;
	uint32_t event;
	uint32_t cause;	       /* enum sonde_rate_cause */
	uint64_t frequency_hz; /* the new rate; one of these two is zero */
	uint64_t period;
};

/* A string is NULL, and a number zero, where the recording does not say. */
struct sonde_recording_description {
	const char *format; /* "file", "pipe" or "directory" */
	const char *arch;   /* as `uname -m` spells it */
	const char *hostname;
	const char *os_release;
	const char *cpu_description;
	const char *recorder_version;
	const char *backend; /* where the events came from; "kernel" unless sonde says otherwise */
	const char *const *command_line;
	size_t command_line_count;
	size_t event_count;
	size_t build_id_count;
	uint32_t cpus_online;
	bool big_endian;
	bool compressed;
	bool has_symbols; /* names travel with the recording */
};

/* Totals cover what has been read so far. Loss and throttling are final only at the end. */
struct sonde_recording_event {
	const char *name;
	uint32_t type; /* PERF_TYPE_* */
	uint64_t config;
	uint64_t sample_fields; /* PERF_SAMPLE_* */
	uint64_t frequency_hz;	/* one of these two is zero */
	uint64_t period;
	uint64_t samples;
	uint64_t period_sum;
	uint64_t lost_samples;
	uint64_t throttled_ns;
};

struct sonde_recording_totals {
	uint64_t samples; /* SAMPLE records */
	uint64_t period_sum;
	uint64_t lost_samples;
	uint64_t throttled_ns; /* summed over events, CPUs and threads */
	uint64_t throttle_count;
	uint64_t orphan_samples; /* skipped, as their ID belongs to no event */
	uint64_t unknown_records;
	uint64_t unknown_features;
	uint64_t first_time_ns, last_time_ns; /* of samples */
	bool finished;			      /* false if the file is known to be cut short */
	uint64_t trace_bytes;		      /* of hardware trace */
	uint64_t trace_truncations; /* how often the hardware ran out of room, and lost some */
	/* Samples in the AUX data of s390's cpum_sf, and damaged places there. The samples are in
	 * the sum of periods, and among their event's samples. */
	uint64_t aux_samples, aux_gaps;
};

struct sonde_recording_item {
	const struct sonde_record *record;
	/* A SAMPLE's fields. For another record, the task, time and CPU, where it has them. */
	const struct sonde_sample *sample;
	int event; /* an index for sonde_recording_event(), or -1; never -1 for a SAMPLE */
};

/* Opens a file, a directory, or "-" for standard input. Returns 0, -EBADMSG for something that is
 * not a recording or is damaged, -EINVAL or -E2BIG for bad options, -ENOMEM, or an error from
 * opening or reading the file. */
SONDE_API int sonde_recording_open(const char *path, const struct sonde_recording_options *options,
				   struct sonde_recording **recording, struct sonde_error *error);
/* Accepts NULL. */
SONDE_API void sonde_recording_close(struct sonde_recording *recording);

/* Hands out the next record, which is borrowed until the next call. Records of unknown types are
 * counted and skipped. A sample that reads a group comes out once for each counter that moved, with
 * the change as its period. Returns 1; 0 at the end, also of a file that was cut short; -EBADMSG at
 * damage; -ENOMEM; or an error from reading. */
SONDE_API int sonde_recording_next(struct sonde_recording *recording,
				   const struct sonde_recording_item **item,
				   struct sonde_error *error);

/* What these three return is valid until the same function, or sonde_recording_next(), is called
 * again. The description of a pipe can grow as it is read. */
SONDE_API const struct sonde_recording_description *
sonde_recording_describe(struct sonde_recording *recording);
SONDE_API const struct sonde_recording_totals *
sonde_recording_totals(struct sonde_recording *recording);
/* Returns NULL if there is no such event. */
SONDE_API const struct sonde_recording_event *
sonde_recording_event(struct sonde_recording *recording, size_t index);

/* Returns one of the changes read so far, oldest first, or NULL if there is no such one. It is
 * valid until sonde_recording_next() is called. */
SONDE_API const struct sonde_rate_change *
sonde_recording_rate_change(const struct sonde_recording *recording, size_t index);

/* Steps through the types of record read so far, in rising order, with their counts. Start with
 * *position zero. Types above 65535 count as that one. Returns false after the last. */
SONDE_API bool sonde_recording_record_count(const struct sonde_recording *recording,
					    size_t *position, uint32_t *type, uint64_t *count);

SONDE_END_DECLS

#endif

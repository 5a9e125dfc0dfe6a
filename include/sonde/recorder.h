/* Recording to a perf.data file. docs/recording.md describes what is recorded. */
#ifndef SONDE_RECORDER_H
#define SONDE_RECORDER_H

#include <stddef.h>
#include <stdint.h>

#include <sonde/emulation.h>
#include <sonde/error.h>
#include <sonde/target.h>

SONDE_BEGIN_DECLS

struct sonde_recorder;

enum sonde_call_graph {
	SONDE_CALL_GRAPH_NONE,
	SONDE_CALL_GRAPH_AUTO,	/* unwinds while recording, and stores plain call chains */
	SONDE_CALL_GRAPH_FP,	/* what the kernel finds by frame pointers */
	SONDE_CALL_GRAPH_DWARF, /* stores registers and a copy of the stack */
	SONDE_CALL_GRAPH_LBR,	/* the call stack that some CPUs keep */
};

enum sonde_recorder_flag {
	SONDE_RECORD_DATA_ADDRESSES = 1 << 0, /* with their source, and the data mappings */
	SONDE_RECORD_WEIGHTS = 1 << 1,
	SONDE_RECORD_CPU = 1 << 2,
	SONDE_RECORD_PERIOD = 1 << 3, /* in every sample, also where it is fixed */
	SONDE_RECORD_NO_PERIOD = 1 << 4,
	SONDE_RECORD_THREAD_COUNTS = 1 << 5, /* each thread's count, when it exits */
	SONDE_RECORD_SWITCHES = 1 << 6,
	SONDE_RECORD_NO_INHERIT = 1 << 7,
	SONDE_RECORD_PER_THREAD = 1 << 8, /* a ring for each thread, and so no inheriting */
	SONDE_RECORD_USER_ONLY = 1 << 9,
	SONDE_RECORD_KERNEL_ONLY = 1 << 10,
	SONDE_RECORD_CLOCK = 1 << 11, /* times come from `clock_id` */
	/* A flight recorder: keeps the latest samples in the rings, and writes only dumps. */
	SONDE_RECORD_OVERWRITE = 1 << 12,
	/* Allows dumps without overwriting, and gives the last file a time stamp too. */
	SONDE_RECORD_SWITCH_OUTPUT = 1 << 13,
	/* The thread that reads a ring first moves to the ring's CPU, or to its NUMA node. */
	SONDE_RECORD_AFFINITY_CPU = 1 << 14,
	SONDE_RECORD_AFFINITY_NODE = 1 << 15,
	/* Also samples the time that threads are blocked or wait for a CPU. docs/off-cpu.md. */
	SONDE_RECORD_OFF_CPU = 1 << 16,
	/* Hardware trace overwrites itself, and is saved only by sonde_recorder_dump(), or at the
	 * end if that was never called. The second implies the first, and always saves it at the
	 * end. */
	SONDE_RECORD_SNAPSHOT = 1 << 17,
	SONDE_RECORD_SNAPSHOT_AT_EXIT = 1 << 18,
};

/* The summaries are owned by the library, which may add members at their ends. */
struct sonde_recorder_event_summary {
	const char *name;
	uint64_t samples;
	uint64_t lost_samples;
	uint64_t throttled_ns;
};

/* What one file holds. */
struct sonde_recorder_summary {
	uint64_t size_bytes; /* zero if no recording was started */
	uint64_t samples;
	uint64_t unwound_stacks; /* samples whose user stack the recorder followed */
	uint64_t complete_stacks;
	uint64_t lost_samples;
	uint64_t throttled_ns;
	uint64_t overflowed_samples; /* the lost ones that are known to have found a ring full */
	const char *path;
	const struct sonde_recorder_event_summary *const *events; /* ends with NULL */
	uint64_t has_trace; /* not zero if an event writes hardware trace */
	uint64_t trace_bytes;
	uint64_t trace_truncations; /* how often the hardware ran out of room, and lost some */
};

/* Lists end with NULL. All that the members point to must outlive the recorder. */
struct sonde_recorder_options {
	size_t size;
	/* The program, which is looked up in PATH, and its arguments. With a target it is optional,
	 * and only says how long to record. */
	char *const *command;
	const char *const *events; /* in perf's syntax; by default cycles, or else cpu-clock */
	const char *output;	   /* by default "perf.data"; "-" is standard output */
	const char *const *command_line; /* to be shown as what made the recording */
	uint64_t frequency_hz;		 /* by default 999; not together with a period */
	uint64_t period;
	uint64_t ring_bytes; /* for each CPU; rounded up to a power of two */
	uint32_t call_graph; /* enum sonde_call_graph */
	uint32_t stack_copy_bytes;
	uint64_t compression_level; /* of zstd, up to 22; by default none */
	/* This and `file_done` may be called on a thread of the recorder's, never on two at once.
	 */
	sonde_notice_fn *notice;
	void *notice_context;
	const char *backend; /* "kernel" or "core"; by default the core if the kernel refuses */

	const struct sonde_target *target; /* what to attach to; by default the command */
	/* As many as `events`, each NULL or a filter for that entry's tracepoints or trace. */
	const char *const *filters;
	uint64_t flags;		     /* enum sonde_recorder_flag */
	uint64_t branch_filter;	     /* PERF_SAMPLE_BRANCH_*; if not zero, samples carry branches */
	int64_t clock_id;	     /* CLOCK_* */
	uint64_t delay_ms;	     /* before sampling starts */
	uint64_t aux_ring_bytes;     /* for hardware trace, beside each ring; by default 4 MiB */
	uint64_t flush_bytes;	     /* with less in every ring, reading them can wait a round */
	uint64_t queue_bytes;	     /* for records that wait to be written; by default 256 MiB */
	uint64_t max_size_bytes;     /* of the records in all files; beyond it, -EFBIG */
	uint64_t switch_size_bytes;  /* these two imply SONDE_RECORD_SWITCH_OUTPUT */
	uint64_t switch_interval_ms; /* of wall time */
	double max_overhead_percent; /* lowers the rates while recording; zero for never */
	/* Told of each file that is complete. The summary is borrowed for the call. */
	void (*file_done)(void *context, const struct sonde_recorder_summary *summary);
	void *file_done_context;
	/* The most that a snapshot takes from each area. Implies SONDE_RECORD_SNAPSHOT. */
	uint64_t snapshot_bytes;
	/* If set, the command is an Arm or s390x program, and runs under QEMU. */
	const struct sonde_emulation *emulation;
};

/* Prepares the command, without running it yet, and opens the events. No file is touched.
 * Returns 0, -EINVAL for a mistake in the options or an event, -ESRCH for a target that does not
 * exist, -ENOMEM, or the errno with which an event or a ring was refused.
 * The caller frees the recorder. */
SONDE_API int sonde_recorder_new(const struct sonde_recorder_options *options,
				 struct sonde_recorder **recorder, struct sonde_error *error);

/* Begins the file, turns the events on and runs the command. An earlier file of that name gets the
 * suffix ".old" if all that works. A program that records itself calls this, and then
 * sonde_recorder_run() on another thread.
 * Returns 0, -EALREADY on a second call, or the errno of running the command or writing. */
SONDE_API int sonde_recorder_start(struct sonde_recorder *recorder, struct sonde_error *error);

/* Starts, unless that was done, and records until the command or all targets have ended, or
 * sonde_recorder_stop() is called. Then finishes the file.
 * Returns 0, -EALREADY on a second call, or the errno of starting or of writing the file.
 * After a failed write the file holds the whole records that fit. */
SONDE_API int sonde_recorder_run(struct sonde_recorder *recorder, struct sonde_error *error);

/* Makes sonde_recorder_run() finish. Safe in a signal handler and from any thread. */
SONDE_API void sonde_recorder_stop(struct sonde_recorder *recorder);

/* Asks for a file with what was recorded since the last one, or with as much of that as overwritten
 * rings still hold. Its name is that of the output, a dot and a time stamp, and `file_done` tells
 * when it is there. Requests that wait together give one file. Safe in a signal handler and from
 * any thread. Returns 0, or -EINVAL unless the flags overwrite or switch the output, and
 * that is a file.
 * With SONDE_RECORD_SNAPSHOT it asks for a snapshot of the trace, which goes into the current file,
 * and returns 0. That file then ends only if the flags switch the output. */
SONDE_API int sonde_recorder_dump(struct sonde_recorder *recorder);

/* Describes the last file, after sonde_recorder_run(). Valid until the recorder is freed. */
SONDE_API const struct sonde_recorder_summary *
sonde_recorder_summary(const struct sonde_recorder *recorder);

/* Sends the command a signal, unless that is zero or it has ended, and waits for its end.
 * Returns its status as waitpid() gives it, or -ECHILD if none was run. */
SONDE_API int sonde_recorder_wait(struct sonde_recorder *recorder, int signal);

/* A command that is still running runs on. Takes NULL. */
SONDE_API void sonde_recorder_free(struct sonde_recorder *recorder);

SONDE_END_DECLS

#endif

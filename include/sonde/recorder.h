/* Recording a command to a perf.data file. docs/recording.md describes what is recorded. */
#ifndef SONDE_RECORDER_H
#define SONDE_RECORDER_H

#include <stddef.h>
#include <stdint.h>

#include <sonde/error.h>

SONDE_BEGIN_DECLS

struct sonde_recorder;

enum sonde_call_graph {
	SONDE_CALL_GRAPH_NONE,
	SONDE_CALL_GRAPH_AUTO,	/* unwinds while recording, and stores plain call chains */
	SONDE_CALL_GRAPH_FP,	/* what the kernel finds by frame pointers */
	SONDE_CALL_GRAPH_DWARF, /* stores registers and a copy of the stack */
	SONDE_CALL_GRAPH_LBR,	/* the call stack that some CPUs keep */
};

/* Lists end with NULL. All that the members point to must outlive the recorder. */
struct sonde_recorder_options {
	size_t size;
	char *const *command;	   /* the program, which is looked up in PATH, and its arguments */
	const char *const *events; /* in perf's syntax; by default cycles, or else cpu-clock */
	const char *output;	   /* by default "perf.data"; "-" is standard output */
	const char *const *command_line; /* to be shown as what made the recording */
	uint64_t frequency_hz;		 /* by default 999; not together with a period */
	uint64_t period;
	uint64_t ring_bytes; /* for each CPU; rounded up to a power of two */
	uint32_t call_graph; /* enum sonde_call_graph */
	uint32_t stack_copy_bytes;
	uint64_t compression_level; /* of zstd, up to 22; by default none */
	/* May be called on a thread of the recorder's, but never on two at once. */
	sonde_notice_fn *notice;
	void *notice_context;
	const char
		*backend; /* "kernel" or "core"; by default the core only if the kernel refuses */
};

/* Owned by the library, which may add members at the end. */
struct sonde_recorder_summary {
	uint64_t size_bytes; /* zero if no recording was started */
	uint64_t samples;
	uint64_t unwound_stacks; /* samples whose user stack the recorder followed */
	uint64_t complete_stacks;
	uint64_t lost_samples;
	uint64_t throttled_ns;
};

/* Prepares the command, without running it yet, and opens the events on it. No file is touched.
 * Returns 0, -EINVAL for a mistake in the options or an event, -ENOMEM, or the errno with which
 * an event or a ring was refused. The caller frees the recorder. */
SONDE_API int sonde_recorder_new(const struct sonde_recorder_options *options,
				 struct sonde_recorder **recorder, struct sonde_error *error);

/* Runs the command and records until it ends or sonde_recorder_stop() is called, then finishes the
 * file. An earlier file of that name gets the suffix ".old" once the command is running.
 * Returns 0, -EALREADY on a second call, or the errno of running the command or writing the file.
 * After a failed write the file holds the whole records that fit. */
SONDE_API int sonde_recorder_run(struct sonde_recorder *recorder, struct sonde_error *error);

/* Makes sonde_recorder_run() finish. Safe in a signal handler and from any thread. */
SONDE_API void sonde_recorder_stop(struct sonde_recorder *recorder);

/* Says what was recorded, after sonde_recorder_run(). Valid until the recorder is freed. */
SONDE_API const struct sonde_recorder_summary *
sonde_recorder_summary(const struct sonde_recorder *recorder);

/* Sends the command a signal, unless that is zero or it has ended, and waits for its end.
 * Returns its status as waitpid() gives it, or -ECHILD if it was never run. */
SONDE_API int sonde_recorder_wait(struct sonde_recorder *recorder, int signal);

/* A command that is still running runs on. Takes NULL. */
SONDE_API void sonde_recorder_free(struct sonde_recorder *recorder);

SONDE_END_DECLS

#endif

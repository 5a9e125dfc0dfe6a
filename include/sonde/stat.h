/* Counting events over a command, processes or CPUs. docs/counting.md describes the counts. */
#ifndef SONDE_STAT_H
#define SONDE_STAT_H

#include <stdbool.h>

#include <sonde/emulation.h>
#include <sonde/error.h>
#include <sonde/target.h>

SONDE_BEGIN_DECLS

struct sonde_stat;

enum sonde_stat_split {
	SONDE_STAT_TOTAL,
	SONDE_STAT_BY_CPU,    /* for whole CPUs */
	SONDE_STAT_BY_THREAD, /* for processes and threads; each includes those that it starts */
};

/* Lists end with NULL. All that the members point to must outlive the counting. */
struct sonde_stat_options {
	size_t size;
	char *const *command; /* the program, which is looked up in PATH, and its arguments */
	const struct sonde_target *target;
	const char *const *events;  /* in perf's syntax; by default those of perf */
	const char *const *filters; /* for each of `events`, NULL or a tracepoint filter */
	const char *backend;	    /* "kernel", "core" or "auto" */
	uint64_t delay_ns;	    /* from the start until counting begins */
	uint32_t split;		    /* enum sonde_stat_split */
	uint16_t detail;	    /* 1 to 3 add more and more cache events */
	uint16_t no_inherit;	    /* if not zero, new threads and children are left out */
	sonde_notice_fn *notice;
	void *notice_context;
	/* If set, the command is an Arm or s390x program, and runs under QEMU. */
	const struct sonde_emulation *emulation;
};

enum sonde_stat_state {
	SONDE_STAT_COUNTED,
	SONDE_STAT_SCALED,     /* estimated from the part of the time that it had a counter */
	SONDE_STAT_FROM_USAGE, /* the event was refused; this is from resource usage or /proc */
	/* These have no value. */
	SONDE_STAT_NOT_COUNTED,
	SONDE_STAT_NOT_SUPPORTED,
	SONDE_STAT_NOT_PERMITTED,
};

/* The library owns these two, and may add members at their ends. Names may hold any bytes. */
struct sonde_stat_count {
	const char *event;
	const char *unit;   /* may be empty */
	const char *cgroup; /* NULL without cgroups */
	double unit_scale;  /* what to multiply the value by, for that unit */
	uint32_t type;	    /* PERF_TYPE_*, or a PMU's own */
	uint64_t config;
	uint32_t scope; /* equal for events with the same privilege levels and cgroup */

	int32_t cpu; /* -1 unless split by CPU */
	int32_t tid; /* -1 unless split by thread */
	const char *thread_name;

	uint32_t state; /* enum sonde_stat_state */
	uint64_t value;
	uint64_t enabled_ns;
	uint64_t running_ns;
};

struct sonde_stat_reading {
	/* By event, then by CPU or thread; the same for every reading. */
	const struct sonde_stat_count *const *counts;
	size_t count;
	uint64_t time_ns;    /* since the start */
	uint64_t elapsed_ns; /* what the counts cover */
	bool has_times;	     /* the command is the target and has ended, so these two are known */
	uint64_t user_ns;
	uint64_t system_ns;
};

/* Prepares the command, without running it yet, and opens the events. Those that are refused show
 * in the counts' states. Until it is freed, the soft limit on descriptors may be higher.
 * Returns 0, -EINVAL for a mistake in the options or an event, -ESRCH or -ENOENT for a missing
 * target, -ENOMEM, or the errno with which all counting was refused. The caller frees it. */
SONDE_API int sonde_stat_new(const struct sonde_stat_options *options, struct sonde_stat **stat,
			     struct sonde_error *error);

/* Starts counting and runs the command. Returns 0, -EALREADY, or the errno of either. */
SONDE_API int sonde_stat_start(struct sonde_stat *stat, struct sonde_error *error);

/* Waits for the end of the command or, without one, of the processes and threads. Returns 1 at that
 * end, 0 at `until_ns` after the start, -EINTR after a signal handler ran, -EINVAL before the
 * start, or the errno of enabling delayed events. */
SONDE_API int sonde_stat_wait(struct sonde_stat *stat, uint64_t until_ns);

/* Gives what was counted since the last call, borrowed until the next. Returns 0, -EINVAL before
 * the start, or the errno of reading an event. */
SONDE_API int sonde_stat_read(struct sonde_stat *stat, const struct sonde_stat_reading **reading,
			      struct sonde_error *error);

/* Sends the command a signal. Returns 0, or -ESRCH if none is running. */
SONDE_API int sonde_stat_signal(struct sonde_stat *stat, int signal);
/* Returns the command's status as waitpid() gives it, or -ECHILD unless one has ended. */
SONDE_API int sonde_stat_command_status(const struct sonde_stat *stat);

/* A command that is still running runs on. Takes NULL. */
SONDE_API void sonde_stat_free(struct sonde_stat *stat);

SONDE_END_DECLS

#endif

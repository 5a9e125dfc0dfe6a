/* Counting events around a region of code. docs/library.md is the guide. */
#ifndef SONDE_COUNTERS_H
#define SONDE_COUNTERS_H

#include <stdint.h>

#include <sonde/events.h>

SONDE_BEGIN_DECLS

struct sonde_counters;

struct sonde_counters_options {
	size_t size;
	uint32_t scope;		 /* enum sonde_scope */
	int32_t id;		 /* of the thread, process or CPU */
	const char *backend;	 /* "kernel" or "core"; by default the kernel, unless it refuses */
	sonde_notice_fn *notice; /* called only during sonde_counters_new() */
	void *notice_context;
};

/* A value means something only in the states EXACT and SCALED. */
enum sonde_count_state {
	SONDE_COUNT_NOT_COUNTED, /* not started, never on the PMU, or its thread never ran */
	SONDE_COUNT_EXACT,
	SONDE_COUNT_SCALED, /* on the PMU for part of the time, so the value is an estimate */
	SONDE_COUNT_NOT_PERMITTED,
	SONDE_COUNT_NOT_SUPPORTED,
};

/* The strings are valid until the counters are freed. */
struct sonde_count {
	uint64_t value;	     /* raw_value * enabled_ns / running_ns */
	uint64_t raw_value;  /* what was counted while on the PMU */
	uint64_t enabled_ns; /* for which it was started and its target ran, summed over threads */
	uint64_t running_ns; /* the part of that for which it was on the PMU */
	const char *name;    /* gains the modifier u if only user space may be counted */
	const char *reason;  /* why it could not be opened, with the remedy; otherwise empty */
	uint32_t state;	     /* enum sonde_count_state */
};

/* Opens a list of events such as "{cycles,instructions},page-faults", stopped and at zero. One that
 * is not permitted or not supported is no failure: its count says so, and if it leads a group, the
 * members are not counted. Returns 0, -EINVAL for a mistake in the events or the options, -ESRCH or
 * -ENODEV if there is no such task or CPU, -ENOMEM, or another errno with which an event was
 * refused. The caller frees the counters. */
SONDE_API int sonde_counters_new(const char *events, const struct sonde_counters_options *options,
				 struct sonde_counters **counters, struct sonde_error *error);

/* Takes NULL. */
SONDE_API void sonde_counters_free(struct sonde_counters *counters);

/* The rest allocates nothing and is safe in a signal handler. Any thread may call it, but a reset
 * must not overlap a read. Each can fail with the negative errno of the backend. */

/* Counts add up over all the stretches between a start and a stop. These return 0. */
SONDE_API int sonde_counters_start(struct sonde_counters *counters);
SONDE_API int sonde_counters_stop(struct sonde_counters *counters);
/* Makes values and times begin again from zero, whether started or not. Returns 0. */
SONDE_API int sonde_counters_reset(struct sonde_counters *counters);

/* Fills in at most `capacity` counts, in the order of the list, and returns how many events it has.
 * A thread that reads its own hardware counters makes no system call where the kernel allows. */
SONDE_API int sonde_counters_read(const struct sonde_counters *counters, struct sonde_count *counts,
				  size_t capacity);

/* Returns a state in words, such as "not permitted". The string is static. */
SONDE_API const char *sonde_count_state_name(uint32_t state);

SONDE_END_DECLS

#endif

/* Sampling a thread or a CPU into a ring that the program reads. docs/library.md is the guide.
 * An event is named by its index in the list that the sampler was made from.
 */
#ifndef SONDE_SAMPLER_H
#define SONDE_SAMPLER_H

#include <sonde/events.h>
#include <sonde/ring.h>

SONDE_BEGIN_DECLS

struct sonde_sampler;

struct sonde_sampler_options {
	size_t size;
	uint32_t scope;	     /* SONDE_SCOPE_THREAD or SONDE_SCOPE_CPU */
	int32_t id;	     /* of the thread or CPU */
	const char *backend; /* "kernel" or "core"; by default the kernel, unless it refuses */
	/* One of the two, for events without a period= or freq= of their own. By default 999 Hz,
	 * and every hit of a tracepoint, probe or breakpoint. */
	uint64_t period;
	uint64_t frequency_hz;
	/* PERF_SAMPLE_* bits. The address, thread, time, ID and period are always there. */
	uint64_t fields;
	uint64_t user_registers; /* a mask of the architecture's perf registers to copy */
	uint64_t stack_bytes;	 /* how much of the user stack to copy */
	uint64_t branch_types;	 /* PERF_SAMPLE_BRANCH_* bits, to have a branch stack */
	const struct sonde_ring_params *ring;
	/* A signal to send at each overflow; see <sonde/overflow.h>. It goes to a thread of this
	 * process: by default the watched one, or else the one that makes the sampler. */
	int32_t signal;
	int32_t signal_tid;
	sonde_notice_fn *notice; /* called only during sonde_sampler_new() */
	void *notice_context;
};

/* What one event has done since the sampler was made. */
struct sonde_sampler_totals {
	uint64_t count;	       /* its value as a counter */
	uint64_t samples;      /* those that have been read */
	uint64_t lost_samples; /* to a full or paused ring; overwritten ones are not counted */
	uint64_t throttled_ns; /* these two are from the records that have been read */
	uint64_t throttle_count;
	const char *name; /* valid until the sampler is freed */
};

/* Opens a list of events, stopped, and maps the ring that they share. Returns 0, -EINVAL for a
 * mistake in the events or the options, -ESRCH or -ENODEV if there is no such thread or CPU,
 * -ENOMEM, or the errno with which an event or the ring was refused. The caller frees it. */
SONDE_API int sonde_sampler_new(const char *events, const struct sonde_sampler_options *options,
				struct sonde_sampler **sampler, struct sonde_error *error);

/* Takes NULL. A signal that was already sent may still arrive, so first hide the sampler from the
 * handler. In the child of a fork this is the only valid call, and leaves the parent's alone. */
SONDE_API void sonde_sampler_free(struct sonde_sampler *sampler);

/* The rest allocates nothing, keeps errno and is safe in a signal handler. */

/* Returns the ring, which stays the sampler's. */
SONDE_API struct sonde_ring *sonde_sampler_ring(struct sonde_sampler *sampler);

/* Hands out the next sample, and its event unless `event` is NULL, passing over other records. The
 * sample is borrowed until the next call that reads. Its period is the one that was in force when
 * it was taken. Returns what sonde_ring_next() does. */
SONDE_API int sonde_sampler_next(struct sonde_sampler *sampler, const struct sonde_sample **sample,
				 size_t *event);

/* Returns 0, -ENOENT for no such event, or the errno of the backend. */
SONDE_API int sonde_sampler_totals(struct sonde_sampler *sampler, size_t event,
				   struct sonde_sampler_totals *totals);

/* These five return 0, -ENOENT for no such event, -EAGAIN if they overlap another of the five on
 * another thread or in another signal's handler, or the errno of the backend. */

/* Turns the events on, or off. */
SONDE_API int sonde_sampler_start(struct sonde_sampler *sampler);
SONDE_API int sonde_sampler_stop(struct sonde_sampler *sampler);

/* Starts one event, which stops by itself after that many overflows, plus any that are left from an
 * earlier call. Call it again to re-arm. Also returns -EINVAL for zero or more than INT_MAX. */
SONDE_API int sonde_sampler_arm(struct sonde_sampler *sampler, size_t event, uint32_t overflows);

/* Change the rate of an event, running or not. A clock takes either, with its period in
 * nanoseconds. Any other event keeps the unit that it was opened with, and refuses the other with
 * -EOPNOTSUPP. Also return -ERANGE for zero or a rate beyond the backend's limit. */
SONDE_API int sonde_sampler_set_period(struct sonde_sampler *sampler, size_t event,
				       uint64_t period);
SONDE_API int sonde_sampler_set_frequency(struct sonde_sampler *sampler, size_t event,
					  uint64_t frequency_hz);

SONDE_END_DECLS

#endif

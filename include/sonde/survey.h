/* What this machine offers: its events, and what stands in the way of profiling. */
#ifndef SONDE_SURVEY_H
#define SONDE_SURVEY_H

#include <stddef.h>
#include <stdint.h>

#include <sonde/error.h>

SONDE_BEGIN_DECLS

/* The structs that the callbacks get are borrowed for the call, and may grow at their ends.
 * A callback returns zero to go on. Any other value ends the survey, which returns it. */

enum sonde_event_access {
	SONDE_EVENT_PERMITTED,
	SONDE_EVENT_USER_ONLY, /* it may be counted in user space, but not in the kernel */
	SONDE_EVENT_NOT_PERMITTED,
};

struct sonde_listed_event {
	const char *name;
	const char *category; /* "hw", "sw", "tool", "cache", "pmu", "vendor" or "tracepoint" */
	uint32_t access;      /* enum sonde_event_access */
	/* These are NULL where there is none. */
	const char *other_name;
	const char *description;
	const char *encoding; /* the terms behind a PMU's alias */
	const char *unit;
};

struct sonde_list_options {
	size_t size;
	/* Categories and shell patterns, ending with NULL; by default everything. A word without
	 * wildcards matches names that contain it. Case does not matter. */
	const char *const *selection;
	const char *backend;	 /* "kernel", "core" or "auto" */
	sonde_notice_fn *notice; /* told of what cannot be listed or used, and why */
	void *notice_context;
	const char *emulated_arch; /* "arm64", "arm" or "s390x", for the events of the emulator */
};

typedef int sonde_listed_event_fn(void *context, const struct sonde_listed_event *event);

/* Hands out the events that exist here, by category. Returns 0, -EINVAL or -E2BIG for bad options,
 * or -ENOMEM. */
SONDE_API int sonde_list_events(const struct sonde_list_options *options,
				sonde_listed_event_fn *visit, void *context,
				struct sonde_error *error);

struct sonde_check {
	const char *name;     /* one stable word, such as "sampling" */
	const char *subject;  /* what was tried */
	const char *obstacle; /* NULL if it works; otherwise one stable word, such as "seccomp" */
	const char *cause;    /* these two are empty if it works */
	const char *remedy;
	const char *details; /* what was found, in lines between newlines; usually empty */
};

typedef int sonde_check_fn(void *context, const struct sonde_check *check);

/* Tries each way of profiling on a child process of its own, and hands out the results.
 * docs/doctor.md lists the words. Returns 0, -ENOMEM, or the errno of starting the child. */
SONDE_API int sonde_check_machine(sonde_check_fn *visit, void *context, struct sonde_error *error);

SONDE_END_DECLS

#endif

/* The counters of <sonde/counters.h>. */
#ifndef EVENTS_COUNTERS_H
#define EVENTS_COUNTERS_H

#include <pthread.h>

#include <sonde/counters.h>

#include "events/user_read.h"

struct counter {
	uint32_t refusal;   /* a state; SONDE_COUNT_NOT_COUNTED unless it could not be opened */
	const char *reason; /* never NULL */
	bool negotiated;
	struct perf_event_mmap_page *page; /* NULL unless it can be read in user space */
};

/* The events from `first` to `end`, less those refused, at one site. One read gives them all. */
struct counter_group {
	struct backend_event *leader;
	size_t first, end;
	bool grouped; /* has PERF_FORMAT_GROUP */
};

struct sonde_counters {
	struct backend *backend;
	struct event_list list;
	struct counter *counters; /* these two have an item for each event */
	struct sonde_count *at_reset;
	ARRAY(struct backend_event *) handles; /* in the order of opening */
	ARRAY(struct counter_group) groups;

	const struct user_registers *registers;
	/* The watched thread, if any counter has a page. It is kept in memory that a fork wipes,
	 * because a child has the same pthread_t but none of the pages. */
	pthread_t *reader;
};

/* As sonde_counters_new(), with options of this version, on a backend that it takes over even if
 * it fails. `registers` may be NULL. */
int counters_open(struct backend *backend, const struct user_registers *registers,
		  const char *events, const struct sonde_counters_options *options,
		  struct sonde_counters **counters, struct sonde_error *error);

#endif

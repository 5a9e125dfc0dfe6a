/* The counters of <sonde/counters.h>. */
#ifndef EVENTS_COUNTERS_H
#define EVENTS_COUNTERS_H

#include <pthread.h>

#include <sonde/counters.h>

#include "events/user_read.h"

struct counter {
	/* What a read starts from: the name, and the state and reason of a refusal. */
	struct sonde_count blank;
	struct perf_event_mmap_page *page; /* NULL unless it can be read in user space */
};

/* The events from `first` to `end` at one site. One read gives all of them that are open. */
struct counter_group {
	const struct event_slot *slots; /* the site's, by event */
	size_t first, end;
	bool grouped; /* has PERF_FORMAT_GROUP */
};

struct sonde_counters {
	struct backend *backend;
	struct event_list list;
	struct event_set set;
	struct counter *counters; /* these two have an item for each event */
	struct sonde_count *at_reset;
	ARRAY(struct counter_group) groups;

	const struct user_registers *registers; /* NULL unless it watches its maker */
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

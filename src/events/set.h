/* A list of events, open on CPUs and threads, and the rings that they share. */
#ifndef EVENTS_SET_H
#define EVENTS_SET_H

#include "events/list.h"
#include "ring/ring.h"

/* Events are opened on each pair of a CPU and a thread, which is called a site. */
struct event_targets {
	const int *cpus; /* or a single -1, for wherever the threads run */
	size_t cpu_count;
	const pid_t *tids; /* or a single -1, for all that runs on the CPUs */
	size_t tid_count;
	unsigned long flags;  /* as in struct backend_target */
	bool threads_may_end; /* one that has is left out, unless all have */
	/* For whole CPUs: one for all events, or one for each of the first events; -1 is none. */
	const int *cgroup_fds;
	size_t cgroup_count;
};

/* One event at one site. */
struct event_slot {
	struct backend_event *handle; /* NULL where the event's PMU or thread is absent */
	struct backend_target target;
	uint64_t id; /* set by event_set_map() */
};

/* The ring of one CPU, or of one thread that is followed across CPUs. */
struct event_ring {
	struct ring ring;
	struct event_slot *owner;  /* the slot that it is mapped on */
	struct event_slot *polled; /* the first of its slots that has not hung up */
	struct event_slot *end;	   /* past its last slot */
};

struct event_reading {
	uint64_t value;
	uint64_t enabled_ns; /* these are zero unless the read_format asks for them */
	uint64_t running_ns;
	uint64_t lost;
};

/* All zero is a closed set. */
struct event_set {
	struct backend *backend;
	struct event_list *list;
	struct event_slot *slots; /* by CPU, then thread, then event */
	size_t site_count;
	ARRAY(struct event_ring) rings;
};

static inline struct event_slot *event_set_slot(const struct event_set *set, size_t site,
						size_t event)
{
	return &set->slots[site * set->list->all.count + event];
}

/* Opens every event with the attributes that the list holds, and changes the list to what was
 * granted: user space alone where the kernel may not be watched, and without the optional features
 * that it lacks, each with a notice. The list outlives the set. A failure leaves the set closed. */
int event_set_open(struct event_set *set, struct backend *backend, struct event_list *list,
		   const struct event_targets *targets, const struct notifier *notifier,
		   struct sonde_error *error);
void event_set_close(struct event_set *set);

/* Starts or stops every group. Returns 0 or the first failure. */
int event_set_enable(struct event_set *set, bool enabled);
/* Reads one event at one site. Gives zeros where it is not open. Returns 0 or a negative errno. */
int event_set_read(struct event_set *set, size_t site, size_t event, struct event_reading *reading);

/* Maps the rings, or none. -EPERM and -ENOMEM mean that smaller ones may work. */
int event_set_map(struct event_set *set, const struct ring_params *params,
		  struct sonde_error *error);
void event_set_unmap(struct event_set *set);

/* Returns the descriptor to poll, or -1 once all have hung up. The ring can still be read. */
int event_ring_poll_fd(const struct event_ring *ring);
/* Notes that this descriptor has hung up. */
void event_ring_hung_up(struct event_ring *ring);

#endif

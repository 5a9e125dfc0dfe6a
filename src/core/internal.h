/* What the files of the core share. Unless it is an operation of the backend, or says otherwise,
 * every function needs the lock. */
#ifndef CORE_INTERNAL_H
#define CORE_INTERNAL_H

#include <pthread.h>
#include <signal.h>

#include "core/pmu.h"
#include "core/pool.h"
#include "ring/aux_writer.h"
#include "ring/writer.h"

#define CORE_NS_PER_SECOND 1000000000U

enum {
	CORE_TASK_BUCKETS = 256,
	CORE_GROUP_MAX = 256,
	CORE_CHAIN_MAX = 4096, /* entries, with markers */
	CORE_DEFAULT_STACK_FRAMES = 127,
};

struct core_cpu {
	struct core_context context;
	struct core_task *task;
};

struct core {
	struct backend backend;
	struct core_options options; /* with the defaults filled in, except for the clock */
	struct core_host *host;
	pthread_mutex_t mutex;
	sigset_t holder_mask; /* to give back on unlocking */
	struct core_pool pool;

	struct core_pmu *pmus;
	struct core_pmu dummy;
	struct core_cpu *cpus;
	struct core_task *tasks[CORE_TASK_BUCKETS];
	struct core_event *unsettled;
	uint64_t last_id;

	uint64_t tick;
	uint64_t interrupts_per_tick;
	bool tick_wanted; /* some event may have work for the next one */

	/* Where a record is put together. It has room for the largest, and so never grows. */
	struct buffer record;
	struct sonde_sample_value values[CORE_GROUP_MAX];
	uint64_t chain[CORE_CHAIN_MAX];
};

struct core_ring {
	struct ring_writer writer;
	void *mapping;
	struct core_port *owner; /* that it is mapped on */
	struct core_port *ports; /* all that write to it */

	struct aux_writer aux;
	struct core_aux_area aux_area; /* with no bytes if none is mapped */
	struct core_pmu *aux_pmu;
	void *aux_data;
	bool aux_busy;
};

/* What the kernel keeps behind an event's descriptor. */
struct core_port {
	struct core_event *event;
	int wake_fd;		/* the other end of the event's poll_fd; -1 after hanging up */
	atomic_bool woken;	/* read without the lock */
	int bell_fd, ringer_fd; /* for signals; else -1 */
	uint64_t lost;
	struct core_ring *ring;
	struct core_port *next; /* on that ring */
};

static inline struct core *core_of(struct backend *backend)
{
	return (struct core *)backend;
}

static inline struct core_event *core_event_of(struct backend_event *handle)
{
	return (struct core_event *)handle;
}

/* Walks an opened event and then those inherited from it. */
static inline struct core_event *core_family_next(const struct core_event *event)
{
	return event->parent ? event->next_child : event->children;
}

/* core.c */
uint64_t core_event_now_ns(const struct core_event *event);

/* event.c */
int core_open(struct backend *backend, const struct attr *attr, const struct backend_target *target,
	      struct backend_event *leader, struct backend_event **event);
void core_close(struct backend_event *handle);
int core_events_inherit(struct core_task *parent, struct core_task *child);
/* Takes an event off its task for good. An inherited one is freed. */
void core_event_retire(struct core_event *event);

/* control.c */
int core_enable(struct backend_event *handle, bool whole_group);
int core_disable(struct backend_event *handle, bool whole_group);
int core_refresh(struct backend_event *handle, int overflows);
int core_set_period(struct backend_event *handle, uint64_t value);
int core_id(struct backend_event *handle, uint64_t *id);
ssize_t core_read(struct backend_event *handle, uint64_t *words, size_t size_bytes);
/* Fills in what PERF_SAMPLE_READ gives, from core->values. */
void core_sample_values(struct core_event *event, struct sonde_sample *sample);

/* schedule.c */
/* Brings the times of a context and its events up to date. It comes before a change of state. */
void core_context_sync(struct core_context *context);
/* Takes events off the CPU and puts them on it, as their states now demand. */
void core_context_schedule(struct core_context *context);
/* Enables or disables one event, and no others of its family. */
void core_event_switch(struct core_event *event, bool enabled);
/* Stop an active event for a change, and start it again. Nothing else is scheduled in between. */
void core_event_suspend(struct core_event *event);
void core_event_resume(struct core_event *event);
/* Stops an active event until it is next scheduled. */
void core_event_halt(struct core_event *event);
/* Has core_settle() look at the event, or no longer. */
void core_event_unsettle(struct core_event *event);
void core_event_forget(struct core_event *event);

/* overflow.c */
/* Lifts a group's throttle, without starting its events. */
void core_group_unthrottle(struct core_event *leader);
/* The period that comes nearer to the frequency, given a count over a time. */
uint64_t core_tuned_period(const struct core_event *event, uint64_t count, uint64_t elapsed_ns);

/* output.c */
void core_write_sample(struct core_event *event, const struct sonde_sample *occurrence);
/* `task` is the one that is running, or NULL for the event's own. Sets the record's time. */
void core_write_sideband(struct core_event *event, const struct core_task *task,
			 struct sideband *record);
/* The event's task, or the one on its CPU; NULL if that is idle. */
struct core_task *core_event_task(const struct core_event *event);

/* port.c */
int core_port_open(struct core_event *event);
void core_port_close(struct core_port *port);
void core_port_clear_wake(struct core_port *port);
void core_ring_clear_wake(struct core_ring *ring);
void core_port_hang_up(struct core_port *port);
void core_port_signal(struct core_port *port, bool limit_reached);
int core_set_signal(struct backend_event *handle, int signal, pid_t tid);
void core_acknowledge(struct backend_event *handle);

/* mapping.c */
int core_map(struct backend_event *handle, const struct backend_mapping *mapping, void **start);
void core_unmap(struct backend_event *handle, void *start, size_t size_bytes);
int core_set_output(struct backend_event *handle, struct backend_event *owner);
int core_pause_output(struct backend_event *handle, bool paused);
/* Takes the port off its ring, which goes if it was mapped there. */
void core_port_leave_ring(struct core_port *port);

/* filter.c */
int core_set_filter(struct backend_event *handle, const char *text);
/* Places the task's filters in a new mapping. With NULL, takes all out of their files. */
void core_filters_place(struct core_task *task, const struct sideband *mapping);

/* explain.c */
void core_explain(struct backend *backend, const struct backend_failure *failure,
		  struct sonde_error *error);

#endif

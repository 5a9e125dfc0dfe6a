/* What a PMU of the events core provides, and what it may call. Everything here runs with the
 * core's lock held, on any thread, and what controls or reads an event also in signal handlers. */
#ifndef CORE_PMU_H
#define CORE_PMU_H

#include "core/core.h"

#define CORE_FILTERS_MAX 8

enum core_event_state {
	CORE_EVENT_EXITED = -3, /* its task has */
	CORE_EVENT_ERROR = -2,	/* pinned, and found no room */
	CORE_EVENT_OFF = -1,
	CORE_EVENT_INACTIVE = 0, /* enabled, but not on a CPU */
	CORE_EVENT_ACTIVE = 1,	 /* between add() and remove() */
};

enum core_filter_action {
	CORE_FILTER_RANGE,
	CORE_FILTER_START,
	CORE_FILTER_STOP
};

struct core_filter {
	enum core_filter_action action;
	uint64_t offset, size_bytes; /* as given: in the file, if there is one */
	uint64_t device, inode;	     /* of the file; zero for a plain address */
	/* Where that is in the task. A filter in a file is not placed until the file is mapped. */
	bool placed;
	uint64_t start, placed_bytes;
};

struct core_filters {
	size_t count;
	struct core_filter items[CORE_FILTERS_MAX];
};

struct core_event {
	struct backend_event handle; /* unused in an inherited event */

	/* For the PMU to read. */
	struct core *core;
	struct core_pmu *pmu;
	struct attr attr;
	struct core_task *task; /* NULL for a CPU's event, and once the task has exited */
	int cpu;		/* as opened: -1 for any */
	int active_cpu;		/* from add() to remove(); else -1 */
	pid_t owner_pid;	/* the process that opened it */
	enum core_event_state state;
	bool throttled;
	struct core_event *parent;    /* the opened event that it was inherited from, or NULL */
	struct core_filters *filters; /* or NULL */

	/* For the PMU to read and write. */
	uint64_t count;
	uint64_t period;      /* the next; from attr.sample_period, or tuned to the frequency */
	uint64_t last_period; /* what a sample stands for, unless it says otherwise */
	int64_t period_left;  /* zeroed when the period is changed: start() then reloads it */
	void *pmu_data;

	/* The core's own. */
	uint64_t id;
	struct core_context *context;
	struct core_event *next;		  /* in the context */
	struct core_event *leader, *next_member;  /* a leader leads itself */
	struct core_event *children, *next_child; /* inherited from this one */
	struct core_event **child_link;		  /* what points to it in that list */
	struct core_event *next_unsettled;
	struct core_port *port; /* the descriptor and ring, shared with its children */
	bool started, unsettled, must_disable, trace_announced;
	uint64_t enabled_ns, running_ns, stamp_ns;
	uint64_t exited_count, exited_enabled_ns, exited_running_ns; /* of its children */
	int overflows_left;					     /* zero for no limit */
	uint64_t interrupts, interrupts_tick;
	uint64_t last_overflow_ns, count_at_tick, running_at_tick_ns;
};

struct core_aux_area {
	uint8_t *bytes;
	size_t size_bytes; /* a power of two */
	bool snapshot;
};

/* Only init() is required. Those that return int give 0 or a negative errno. */
struct core_pmu_ops {
	/* Takes on a new or inherited event. -ENOENT passes it to the next PMU. It is offered the
	 * events of its own type, and with CORE_PMU_GENERIC also hardware, cache and raw ones. */
	int (*init)(struct core_event *event);
	void (*destroy)(struct core_event *event);

	/* Gives the event a place on event->active_cpu. If that fails, its group waits its turn. */
	int (*add)(struct core_event *event);
	void (*remove)(struct core_event *event);
	/* Between those two, and strictly in turn. A throttle or a new period stops and starts it.
	 * stop() brings `count` up to date, and hands over buffered samples and trace. */
	void (*start)(struct core_event *event);
	void (*stop)(struct core_event *event);
	/* Brings `count` of a started event up to date. */
	void (*read)(struct core_event *event);

	/* Around every batch of the four calls above on a CPU, and never nested. */
	void (*disable)(struct core_pmu *pmu, int cpu);
	void (*enable)(struct core_pmu *pmu, int cpu);

	/* May refuse a new period, which is in hertz if the event has ATTR_FREQ. */
	int (*check_period)(struct core_event *event, uint64_t value);

	/* An AUX area is being mapped on the event. *data comes back in struct core_aux. */
	int (*setup_aux)(struct core_event *event, const struct core_aux_area *area, void **data);
	/* No event that writes to the area is started by then. */
	void (*free_aux)(struct core_pmu *pmu, void *data);

	/* Its presence means that the PMU has address filters. It reads event->filters in start();
	 * a started event is stopped and started when they change or move. */
	int (*check_filters)(struct core_event *event, const struct core_filters *filters);

	/* Without the lock. Adds formats, aliases, caps and files with pmu_add_entry(). */
	int (*describe)(struct core_pmu *pmu, struct pmu *description);
	/* Without the lock. May say why an event of its type could not be opened. */
	void (*explain)(struct core_pmu *pmu, const struct backend_failure *failure,
			struct sonde_error *error);
};

enum core_pmu_flag {
	CORE_PMU_GENERIC = 1 << 0,
	CORE_PMU_TRACE = 1 << 1,    /* ITRACE_START is written when an event first starts */
	CORE_PMU_BRANCHES = 1 << 2, /* its samples can have PERF_SAMPLE_BRANCH_STACK */
	/* It turns attr.sample_period in hertz into a period itself, so the core does not tune. */
	CORE_PMU_OWN_FREQUENCY = 1 << 3,
};

/* A PMU puts this at the start of its own state. Several may share a name and type, as those that
 * provide software events do. The core itself provides the "dummy" one. */
struct core_pmu {
	const struct core_pmu_ops *ops;
	const char *name;
	uint32_t type; /* PERF_TYPE_*, or PERF_TYPE_MAX and up */
	unsigned int flags;
	struct core_pmu *next; /* the core's */
};

static inline bool core_event_samples(const struct core_event *event)
{
	return event->attr.sample_period != 0;
}

/* Whether it is started, and not about to be stopped. */
static inline bool core_event_counts(const struct core_event *event)
{
	return event->started && !event->throttled && !event->must_disable;
}

/* For init() of a clock event: makes a frequency a fixed period in nanoseconds, as the kernel
 * does, with a floor of 10 microseconds. */
void core_event_use_clock_period(struct core_event *event);

/* A PMU describes an occurrence in a struct sonde_sample that starts as all zero. It sets `misc`
 * to the privilege level, and `ip` and whatever else it knows: a call chain with its context
 * markers, registers, stack. The core cuts those to what the event asked for, and adds IDs, CPU and
 * counter values. It also adds pid and tid, time and period, unless their bit is in `fields`.
 * A tid of zero is the idle task. */

/* Whether the event's privilege filters or ATTR_EXCLUDE_IDLE rule the occurrence out. */
bool core_event_excludes(const struct core_event *event, const struct sonde_sample *sample);

/* The one overflow path: throttles, retunes, applies the limit, writes the sample and signals.
 * An excluded occurrence is dropped. `sample` is NULL for an overflow that writes no sample.
 * Returns true if the event takes no more overflows for now; the core will stop it. */
bool core_event_overflow(struct core_event *event, const struct sonde_sample *sample,
			 bool may_throttle);

/* Counts in software: adds to the count, and overflows once for each period that has elapsed, the
 * first time without throttling. As in the kernel, an event with a fixed period and
 * PERF_SAMPLE_PERIOD overflows once on every call instead, with the amount as the period. */
void core_event_count(struct core_event *event, uint64_t amount, const struct sonde_sample *sample);
/* Only the overflows of that, and always one for each period. The PMU keeps the count itself. */
void core_event_elapse(struct core_event *event, uint64_t amount,
		       const struct sonde_sample *sample);
/* core_event_count() for every counting event of this type and config, on the task and on its CPU.
 */
void core_task_count(struct core_task *task, uint32_t type, uint64_t config, uint64_t amount,
		     const struct sonde_sample *sample);

/* Writes LOST_SAMPLES, for samples that the hardware dropped. */
void core_event_lost_samples(struct core_event *event, uint64_t count);
/* Writes AUX_OUTPUT_HW_ID. */
void core_event_hardware_id(struct core_event *event, uint64_t hardware_id);

/* The free space that the reader has left; SIZE_MAX with no ring, or one that overwrites. */
size_t core_ring_room_bytes(const struct core_event *event);
size_t core_aux_room_bytes(const struct core_event *event);
/* Wakes the reader now, whatever the watermarks. */
void core_event_wake(struct core_event *event);

/* One stretch of writing to an AUX area. */
struct core_aux {
	struct core_event *event; /* NULL outside a stretch */
	struct core_aux_area area;
	void *data;	   /* from setup_aux() */
	uint64_t head;	   /* where it starts; only grows, so take it modulo the size */
	size_t room_bytes; /* the whole area in snapshot mode */
};

/* Returns 0, -ENXIO if no area is mapped, -EBUSY if it has a writer, or -ENOSPC if it is full,
 * which disables the event. */
int core_aux_begin(struct core_event *event, struct core_aux *aux);
/* Brings room_bytes up to date with what the reader has taken since. */
void core_aux_refresh(struct core_aux *aux);
/* Copies bytes to `offset_bytes` after the head, wrapping around. */
void core_aux_copy(const struct core_aux *aux, size_t offset_bytes, const void *bytes,
		   size_t size_bytes);
/* Moves the head on by that much, also in snapshot mode, and writes an AUX record with these
 * PERF_AUX_FLAG_* bits. TRUNCATED disables the event until the reader enables it again. */
void core_aux_end(struct core_aux *aux, size_t size_bytes, uint64_t flags);

#endif

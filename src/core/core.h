/* The events core: a backend with the kernel's semantics, in user space.
 *
 * The core keeps events, groups, times and rings. A *host* owns the observed program and tells the
 * core what its tasks do. *PMUs* (core/pmu.h) count and sample. All three live in the process that
 * reads the rings; a host usually has a thread of its own there.
 *
 * An emulator is a host too. Its plugin, inside the emulated process, only appends what ran to
 * queues in shared memory. The host's thread takes batches from them, reports tasks and switches
 * here, and feeds the device models that the drivers have programmed. So the plugin never takes the
 * core's lock, a fork needs only another queue, and what a fatal signal leaves in a queue or a sink
 * is drained before core_task_exit(). To lose nothing, the host leaves a queue alone, which stalls
 * the program, while core_aux_room_bytes() or core_ring_room_bytes() is short.
 *
 * One lock guards a core, and blocks all signals of the thread that holds it, so a signal handler
 * can take it. That handler may have interrupted malloc() or stdio. Whoever holds the lock
 * therefore calls neither: core_alloc() gives memory. Hold it for a batch, and never while waiting.
 */
#ifndef CORE_CORE_H
#define CORE_CORE_H

#include "events/backend.h"
#include "wire/sideband.h"

#define CORE_COMM_BYTES 16

struct core;
struct core_host;
struct core_pmu;

/* The events of one task or one CPU. */
struct core_context {
	struct core *core;
	struct core_event *events; /* linked by `next`; each leader comes before its members */
	struct core_task *task;	   /* NULL for a CPU */
	int cpu;		   /* where the task runs or last ran */
	bool running;		   /* always true for a CPU */
	bool crowded;		   /* a group found no room, so groups take turns */
	size_t turn;		   /* which of them goes first */
	uint64_t time_ns;	   /* for which it has run */
	uint64_t stamp_ns;	   /* the clock when that was worked out */
};

/* A thread. Hosts and PMUs read it; only `host_data` is the host's to write. */
struct core_task {
	struct core *core;
	pid_t pid, tid;
	pid_t parent_pid, parent_tid;
	char comm[CORE_COMM_BYTES];
	void *host_data;
	struct core_context context;
	struct core_task *next; /* with the same hash */
};

/* Any of these may be NULL. */
struct core_host_ops {
	/* With the lock held. */

	/* An event is being opened on a thread that the core does not know. Calls core_task_new()
	 * and returns 0, or refuses with a negative errno. Without it, the answer is -ESRCH. */
	int (*attach)(struct core_host *host, pid_t tid);
	/* A task's CPU time, by which its events' enabled and running times go. Without it, they go
	 * by the clock while the task is switched in. */
	uint64_t (*task_time_ns)(struct core_host *host, struct core_task *task);

	/* Without the lock, and as in struct backend_ops. Launching calls core_task_new(). */

	int (*launch)(struct core_host *host, const struct launch_options *options,
		      struct backend_command **command, struct sonde_error *error);
	int (*start_command)(struct backend_command *command, struct sonde_error *error);
	int (*wait_command)(struct backend_command *command, bool block);
	int (*signal_command)(struct backend_command *command, int signal);
	void (*free_command)(struct backend_command *command);
	/* May improve on the core's own explanation, which `error` already holds. */
	void (*explain)(struct core_host *host, const struct backend_failure *failure,
			struct sonde_error *error);
	/* Stops the host's threads, and frees it and its PMUs. The core still works during this
	 * call, and afterwards frees the tasks that are left. */
	void (*free)(struct core_host *host);
};

/* What a host can see. Events that need more are refused with EOPNOTSUPP. */
enum core_host_ability {
	CORE_HOST_FORKS = 1 << 0,    /* new tasks: ATTR_INHERIT */
	CORE_HOST_SWITCHES = 1 << 1, /* every real switch: ATTR_CONTEXT_SWITCH */
	CORE_HOST_CPUS = 1 << 2,     /* one task at a time on each CPU: events with tid -1 */
};

/* A host puts this at the start of its own state. */
struct core_host {
	const struct core_host_ops *ops;
	unsigned int abilities;
	struct core *core; /* set by core_new() */
};

/* Zero means the default. */
struct core_options {
	struct core_host *host;	 /* required; the core's from a successful core_new() on */
	const char *name;	 /* of the backend; "core" */
	enum arch arch;		 /* that of this machine */
	int cpu_count;		 /* they are numbered from 0; 1 */
	uint64_t tick_ns;	 /* 4 ms */
	uint64_t sample_rate_hz; /* above which events are throttled; 100,000 */
	/* Called with the lock held. The default is CLOCK_MONOTONIC, or an event's own clockid. */
	uint64_t (*clock_ns)(void *context);
	void *clock_context;
};

/* Returns 0 or -ENOMEM. The core is freed with backend_free(core_backend(core)). */
int core_new(const struct core_options *options, struct core **made);
struct backend *core_backend(struct core *core);
/* Adds a PMU before the backend is first used. It stays the caller's. */
void core_add_pmu(struct core *core, struct core_pmu *pmu);
/* The backend is that of a core. Returns its first PMU of that name, or NULL. */
struct core_pmu *core_find_pmu(struct backend *backend, const char *name);

/* Not recursive. Unlocking first does what core_settle() does, and keeps errno. */
void core_lock(struct core *core);
void core_unlock(struct core *core);

/* Everything below needs the lock. */

/* Zeroed memory, or NULL. All of it is released before the core is. */
void *core_alloc(struct core *core, size_t size_bytes);
void core_release(struct core *core, void *memory);

uint64_t core_now_ns(struct core *core);
/* Above which events are throttled. */
uint64_t core_sample_rate_hz(const struct core *core);
/* If a tick has begun since the last call: unthrottles, retunes frequencies, and rotates groups
 * that do not fit. Returns the time of the next tick. A host calls it as often as it likes. */
uint64_t core_tick(struct core *core);
/* Stops the events that were throttled, and disables those that reached their overflow limit or
 * truncated their AUX data. This is put off so that a PMU is not called from its own calls. */
void core_settle(struct core *core);

/* A task that has no observed parent. It is switched out, on CPU 0. Returns NULL without memory. */
struct core_task *core_task_new(struct core *core, pid_t pid, pid_t tid, const char *comm);
/* A new thread (pid is the parent's) or process, switched out. It inherits events, and FORK is
 * written. Returns NULL without memory. */
struct core_task *core_task_fork(struct core_task *parent, pid_t pid, pid_t tid);
/* Switches the task out, writes EXIT, gives its counts to the events that it inherited from, hangs
 * up those that have no task left, and frees it. */
void core_task_exit(struct core_task *task);
/* Returns the task, or NULL. */
struct core_task *core_task_find(struct core *core, pid_t tid);

/* A successful exec: enables and removes the events that ask for it, and writes COMM. The new
 * mappings are reported next. A thread that is not the leader takes the leader's tid, so the old
 * leader has exited before this call. */
void core_task_exec(struct core_task *task, const char *comm);
void core_task_rename(struct core_task *task, const char *comm);
/* Writes MMAP2 or MMAP for those who want it, and places address filters. Only the `mmap` member is
 * read. Its build ID is optional. */
void core_task_mmap(struct core_task *task, const struct sideband *mapping);

/* Puts the task and its events on a CPU; one that is elsewhere moves. A task counts only while it
 * is switched in. With CORE_HOST_CPUS, the CPU's previous task is preempted. Without it, any number
 * share a CPU, so a host that cannot see switches just leaves all of its tasks switched in. */
void core_task_switch_in(struct core_task *task, int cpu);
void core_task_switch_out(struct core_task *task, bool preempted);
/* Returns the task that was last switched in there, if it still is; else NULL. */
struct core_task *core_cpu_task(struct core *core, int cpu);

#endif

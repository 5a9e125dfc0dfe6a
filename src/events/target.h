/* Turning a command, processes, threads, CPUs or cgroups into the sites of an event set. */
#ifndef EVENTS_TARGET_H
#define EVENTS_TARGET_H

#include <sonde/target.h>

#include "events/hotplug.h"
#include "events/set.h"
#include "events/tasks.h"

enum target_kind {
	TARGET_COMMAND, /* open events disabled, with enable_on_exec */
	TARGET_TASKS,	/* these two are enabled by the caller */
	TARGET_CPUS,
};

/* A process or thread that was named. */
struct target_task {
	struct task_id id;
	bool whole_process;
	uint64_t start_ticks; /* tells it from a later task with its number */
};

/* All zero may be freed. */
struct target {
	struct backend *backend;
	enum target_kind kind;
	struct cpu_list cpus; /* those chosen, or all */
	bool cpus_chosen;
	struct hotplug hotplug; /* begun once a set is open on each of those CPUs */
	ARRAY(struct target_task) named;
	size_t ended_count; /* so many of the first have ended */
	/* Sorted by thread ID, in the order of the set's sites. Empty for whole CPUs. */
	struct task_list threads;
	ARRAY(int) cgroup_fds;	   /* -1 for an event without one */
	uint64_t descriptor_limit; /* the soft one before it was raised, or zero */
};

/* Whether the choice, which may be NULL, names something to watch without a command. */
bool target_is_chosen(const struct sonde_target *choice);

/* `command_pid` is that of a launched command, or zero. Launch it first: it then keeps the limit
 * on descriptors that this process was given. Returns 0, -EINVAL for a malformed or contradictory
 * choice, -ESRCH for a task and -ENOENT for a cgroup that does not exist, or -ENOMEM. Free the
 * target either way. */
int target_init(struct target *target, struct backend *backend, const struct sonde_target *choice,
		pid_t command_pid, struct sonde_error *error);

/* As event_set_open(), on the threads that exist now, with the soft limit on descriptors raised to
 * fit. `per_cpu` opens a thread's events on each CPU, as inherited events with rings need. Takes
 * the inherit flag off events on whole CPUs. May be called again after a failure. */
int target_open_set(struct target *target, struct event_set *set, struct event_list *list,
		    bool per_cpu, const struct notifier *notifier, struct sonde_error *error);

/* How many threads of the named processes are not among those that the set was opened on. */
size_t target_count_new_threads(const struct target *target);

/* Whether all named processes and threads have ended; never true of a command or of CPUs. It
 * reads one small file, and is meant to be asked ten or twenty times a second. */
bool target_has_ended(struct target *target);

/* Puts the limit on descriptors back, so close the set first. */
void target_free(struct target *target);

#endif

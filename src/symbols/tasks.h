/* The threads and processes of a machine. All zero, with `names` set, is an empty set. */
#ifndef SYMBOLS_TASKS_H
#define SYMBOLS_TASKS_H

#include "base/strpool.h"
#include "symbols/machine.h"

/* A task is still sampled for a moment after its EXIT, so it stays until this many more have. */
#define EXITED_TASKS_KEPT 1024

struct tasks {
	struct strpool *names;
	struct table threads;	/* by tid */
	struct table processes; /* by pid */
	struct thread *last_found;
	uint64_t space_versions;
	uint64_t exit_count;
	uint32_t exited_tids[EXITED_TASKS_KEPT];
};

/* Finds a task, or creates it. Returns NULL when out of memory. */
struct task *tasks_get(struct tasks *tasks, uint32_t pid, uint32_t tid);

/* These follow one record. They return 0 or -ENOMEM. */
int tasks_comm(struct tasks *tasks, const struct sideband *record);
int tasks_fork(struct tasks *tasks, const struct sideband *record);
void tasks_exit(struct tasks *tasks, const struct sideband *record);

void tasks_free(struct tasks *tasks);

#endif

/* What /proc says about running processes and threads. `root` comes before "/proc". */
#ifndef EVENTS_TASKS_H
#define EVENTS_TASKS_H

#include <stdint.h>
#include <sys/types.h>

#include "base/array.h"

#define TASK_NAME_BYTES 64

struct task_id {
	pid_t pid;
	pid_t tid;
};

/* Freed with array_free(). */
struct task_list {
	struct task_id *items;
	size_t count;
	size_t capacity;
};

struct task_state {
	char name[TASK_NAME_BYTES];
	bool exited; /* and not yet collected by its parent */
	uint64_t minor_faults;
	uint64_t major_faults;
	uint64_t thread_count;
	uint64_t start_ticks;
};

/* Adds a process's threads, if it still has any. Returns 0, or -ENOMEM or -EMFILE. */
int task_list_add_threads(struct task_list *list, const char *root, pid_t pid);
/* Sorts by thread ID and removes repeats. */
void task_list_sort(struct task_list *list);
/* The list is sorted. */
bool task_list_has(const struct task_list *list, pid_t tid);

/* These return 0, -ESRCH if there is no such task, or another negative errno. */
int task_read_state(const char *root, pid_t tid, struct task_state *state);
/* Reads the number on the line with a label in one of a thread's files, such as "status". Gives
 * -ENODATA if there is no such line. */
int task_read_number(const char *root, pid_t tid, const char *file, const char *label,
		     uint64_t *number);

#endif

#include "symbols/tasks.h"

#include <stdio.h>
#include <stdlib.h>

#include "symbols/space.h"

#define UNKNOWN_ID UINT32_MAX

struct process {
	struct space space;
	uint32_t pid;
	uint32_t thread_count;
};

struct thread {
	struct task task;
	struct process *process;
	uint64_t exit_number; /* counts from 1; zero while it lives */
	bool named;
};

static void leave_process(struct tasks *tasks, struct process *process)
{
	if (!process || --process->thread_count)
		return;
	if (table_get_pointer(&tasks->processes, process->pid, 0) == process)
		table_remove(&tasks->processes, process->pid, 0);
	space_release(&process->space);
	free(process);
}

static int join_process(struct tasks *tasks, struct thread *thread, uint32_t pid)
{
	struct process *process = table_get_pointer(&tasks->processes, pid, 0);

	if (!process) {
		process = calloc(1, sizeof(*process));
		if (!process)
			return -ENOMEM;
		process->pid = pid;
		if (space_init(&process->space, &tasks->space_versions) ||
		    !table_put_pointer(&tasks->processes, pid, 0, process)) {
			space_release(&process->space);
			free(process);
			return -ENOMEM;
		}
	}
	process->thread_count++;
	leave_process(tasks, thread->process);
	thread->process = process;
	thread->task.pid = pid;
	thread->task.space = &process->space;
	return 0;
}

static void remove_thread(struct tasks *tasks, struct thread *thread)
{
	table_remove(&tasks->threads, thread->task.tid, 0);
	tasks->last_found = NULL;
	leave_process(tasks, thread->process);
	free(thread);
}

static bool name_by_number(struct tasks *tasks, struct thread *thread)
{
	char name[16] = "swapper";

	thread->named = !thread->task.tid;
	if (!thread->named)
		snprintf(name, sizeof(name), ":%d", (int32_t)thread->task.tid);
	thread->task.comm = strpool_add(tasks->names, name, strlen(name));
	return thread->task.comm;
}

/* Takes the place of any thread with that tid. The caller names it. */
static struct thread *add_thread(struct tasks *tasks, uint32_t pid, uint32_t tid)
{
	struct thread *old = table_get_pointer(&tasks->threads, tid, 0);
	struct thread *thread = calloc(1, sizeof(*thread));

	if (!thread)
		return NULL;
	thread->task.tid = tid;
	thread->task.comm = "";
	if (join_process(tasks, thread, pid)) {
		free(thread);
		return NULL;
	}
	if (old)
		remove_thread(tasks, old);
	if (table_put_pointer(&tasks->threads, tid, 0, thread))
		return thread;
	remove_thread(tasks, thread);
	return NULL;
}

static struct thread *get_thread(struct tasks *tasks, uint32_t pid, uint32_t tid)
{
	struct thread *thread = table_get_pointer(&tasks->threads, tid, 0);

	if (thread && (thread->task.pid == pid || pid == UNKNOWN_ID))
		return thread;
	if (thread && thread->task.pid == UNKNOWN_ID)
		return join_process(tasks, thread, pid) ? NULL : thread;
	/* A known tid in another process was reused, and the FORK was lost. */
	thread = add_thread(tasks, pid, tid);
	return thread && name_by_number(tasks, thread) ? thread : NULL;
}

struct task *tasks_get(struct tasks *tasks, uint32_t pid, uint32_t tid)
{
	struct thread *thread = tasks->last_found;

	if (!thread || thread->task.tid != tid || thread->task.pid != pid)
		thread = tasks->last_found = get_thread(tasks, pid, tid);
	return thread ? &thread->task : NULL;
}

int tasks_comm(struct tasks *tasks, const struct sideband *record)
{
	struct thread *thread = get_thread(tasks, record->pid, record->tid);
	const char *name = record->comm.name;

	name = strpool_add_escaped(tasks->names, name, strlen(name));
	if (!thread || !name)
		return -ENOMEM;
	thread->task.comm = name;
	thread->named = true;
	/* A thread that calls exec takes over the tid of its leader, which has exited. */
	thread->exit_number = 0;
	if (record->misc & PERF_RECORD_MISC_COMM_EXEC)
		space_clear(thread->task.space);
	return 0;
}

int tasks_fork(struct tasks *tasks, const struct sideband *record)
{
	struct thread *parent = get_thread(tasks, record->task.parent_pid, record->task.parent_tid);
	bool new_process = record->pid != record->task.parent_pid && record->pid == record->tid;
	struct thread *child;

	if (!parent)
		return -ENOMEM;
	if (record->tid == parent->task.tid)
		return 0;
	/* Threads of an earlier process with this pid keep their own space. */
	if (new_process)
		table_remove(&tasks->processes, record->pid, 0);
	child = add_thread(tasks, record->pid, record->tid);
	if (!child)
		return -ENOMEM;
	child->named = parent->named && parent->task.tid;
	if (child->named)
		child->task.comm = parent->task.comm;
	else if (!name_by_number(tasks, child))
		return -ENOMEM;
	/* FORK_EXEC marks a process that was already running. Its own mappings follow. */
	if (!new_process || record->misc & PERF_RECORD_MISC_FORK_EXEC)
		return 0;
	return space_copy(child->task.space, parent->task.space);
}

void tasks_exit(struct tasks *tasks, const struct sideband *record)
{
	struct thread *thread = table_get_pointer(&tasks->threads, record->tid, 0), *oldest;
	uint32_t *slot;

	if (!thread || thread->exit_number)
		return;
	thread->exit_number = ++tasks->exit_count;
	slot = &tasks->exited_tids[tasks->exit_count % EXITED_TASKS_KEPT];
	oldest = table_get_pointer(&tasks->threads, *slot, 0);
	if (oldest && oldest->exit_number &&
	    oldest->exit_number + EXITED_TASKS_KEPT == tasks->exit_count)
		remove_thread(tasks, oldest);
	*slot = record->tid;
}

void tasks_free(struct tasks *tasks)
{
	for (size_t i = 0; i < tasks->threads.capacity; i++) {
		struct thread *thread = (struct thread *)(uintptr_t)tasks->threads.slots[i].value;

		if (thread)
			leave_process(tasks, thread->process);
		free(thread);
	}
	table_free(&tasks->threads);
	table_free(&tasks->processes);
}

#include <sys/eventfd.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "core/timer/internal.h"

/* Without PTRACE_O_EXITKILL, the tracees run on if the tracer dies. */
#define TRACE_OPTIONS                                                                             \
	(PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | \
	 PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT)

struct traced *traced_new(struct core_task *task)
{
	struct traced *thread = task ? core_alloc(task->core, sizeof(*thread)) : NULL;

	if (!thread) {
		if (task)
			core_task_exit(task);
		return NULL;
	}
	thread->task = task;
	thread->tid = task->tid;
	thread->cpu = task->context.cpu;
	task->host_data = thread;
	core_task_switch_in(task, thread->cpu);
	return thread;
}

void traced_end(struct traced *thread)
{
	struct core *core = thread->task->core;

	thread->usage_final = true;
	core_task_exit(thread->task);
	core_release(core, thread);
}

static void end_task(struct tracer *tracer, struct traced *thread)
{
	core_lock(tracer->host.core);
	traced_end(thread);
	core_unlock(tracer->host.core);
}

/* `process` is NULL for the first thread of one. */
static bool enrol(struct tracer *tracer, struct traced *thread, struct traced_process *process)
{
	thread->process = process ? process : calloc(1, sizeof(*process));
	if (!thread->process || !array_reserve(&tracer->threads, tracer->threads.count + 1) ||
	    !table_put_pointer(&tracer->by_tid, (uint64_t)thread->tid, 0, thread)) {
		if (!process)
			free(thread->process);
		return false;
	}
	thread->index = tracer->threads.count++;
	tracer->threads.items[thread->index] = thread;
	thread->process->thread_count++;
	thread->files = procfs_of(thread->task->pid, thread->tid, &tracer->spare_fds);
	return true;
}

static void strike_off(struct tracer *tracer, struct traced *thread)
{
	struct traced *moved = tracer->threads.items[--tracer->threads.count];

	tracer->threads.items[thread->index] = moved;
	moved->index = thread->index;
	table_remove(&tracer->by_tid, (uint64_t)thread->tid, 0);
	if (!--thread->process->thread_count) {
		tracee_maps_free(&thread->process->maps);
		free(thread->process);
	}
	procfs_close(&thread->files);
	array_free(&thread->capture.stack);
	array_free(&thread->capture.chain);
}

void tracer_forget(struct tracer *tracer, struct traced *thread)
{
	strike_off(tracer, thread);
	end_task(tracer, thread);
}

static struct traced *any_thread_of(const struct tracer *tracer, pid_t pid)
{
	struct traced *leader = table_get_pointer(&tracer->by_tid, (uint64_t)pid, 0);

	for (size_t i = 0; !leader && i < tracer->threads.count; i++) {
		if (tracer->threads.items[i]->task->pid == pid)
			return tracer->threads.items[i];
	}
	return leader;
}

static int seize(struct tracer *tracer, struct traced *thread)
{
	struct traced *sibling = any_thread_of(tracer, thread->task->pid);
	struct procfs_status status;
	int result;

	if (!enrol(tracer, thread, sibling ? sibling->process : NULL))
		return -ENOMEM;
	thread->unwatched = true;
	if (!ptrace(PTRACE_SEIZE, thread->tid, 0, TRACE_OPTIONS))
		return 0;
	result = negative_code(errno);
	/* A thread that was seized before it may have made it just now. */
	if (procfs_status(&thread->files, &status) && status.tracer_tid == tracer->tid)
		return 0;
	strike_off(tracer, thread);
	return result;
}

void tracer_seize_waiting(struct tracer *tracer)
{
	struct traced *thread, *next;

	core_lock(tracer->host.core);
	thread = tracer->to_seize;
	tracer->to_seize = NULL;
	core_unlock(tracer->host.core);
	for (; thread; thread = next) {
		int result = seize(tracer, thread);

		next = thread->next_to_seize;
		if (thread->seize_result) {
			*thread->seize_result = result;
			thread->seize_result = NULL;
			sem_post(&tracer->answered);
		}
		if (result)
			end_task(tracer, thread);
	}
}

struct traced *tracer_adopt(struct tracer *tracer, pid_t tid, struct traced *parent)
{
	struct procfs files = procfs_of(tid, tid, NULL);
	struct core *core = tracer->host.core;
	struct traced *thread = NULL, *sibling;
	struct procfs_status status;
	bool is_waiting;

	if (!procfs_status(&files, &status) || status.tracer_tid != tracer->tid)
		return NULL;
	sibling = status.pid == tid ? NULL : any_thread_of(tracer, status.pid);
	/* Its first stop may come before its parent's report. */
	if (!parent)
		parent = sibling ? sibling : any_thread_of(tracer, status.parent_pid);
	if (!parent)
		return NULL;
	core_lock(core);
	is_waiting = core_task_find(core, tid);
	if (!is_waiting)
		thread = traced_new(core_task_fork(parent->task, status.pid, tid));
	core_unlock(core);
	if (is_waiting) {
		tracer_seize_waiting(tracer);
		return table_get_pointer(&tracer->by_tid, (uint64_t)tid, 0);
	}
	if (thread && !enrol(tracer, thread, sibling ? sibling->process : NULL)) {
		end_task(tracer, thread);
		return NULL;
	}
	if (thread && sibling) {
		thread->is_new = true;
	} else if (thread) {
		thread->stack_top = parent->stack_top;
		tracee_maps_copy(&thread->process->maps, &parent->process->maps);
	}
	return thread;
}

static bool read_stat(struct tracer *tracer, struct traced *thread, struct procfs_stat *stat)
{
	if (!procfs_stat(&thread->files, stat))
		return false;
	if (stat->cpu < tracer->cpu_count)
		thread->cpu = stat->cpu;
	thread->system_ns = stat->system_ns;
	return true;
}

bool tracer_look_at(struct tracer *tracer, struct traced *thread)
{
	struct procfs_stat stat;

	if (!read_stat(tracer, thread, &stat))
		return false;
	if (strcmp(stat.comm, thread->task->comm) != 0) {
		core_lock(tracer->host.core);
		core_task_rename(thread->task, stat.comm);
		core_unlock(tracer->host.core);
	}
	return stat.runnable;
}

struct traced *tracer_exec(struct tracer *tracer, pid_t tid, pid_t former_tid)
{
	struct traced *leader = table_get_pointer(&tracer->by_tid, (uint64_t)tid, 0);
	struct traced *thread = table_get_pointer(&tracer->by_tid, (uint64_t)former_tid, 0);
	struct procfs_stat stat = { 0 };

	if (!thread)
		return NULL;
	if (thread != leader) {
		/* The kernel reports no death of the leader whose place the thread takes. */
		if (leader)
			tracer_forget(tracer, leader);
		table_remove(&tracer->by_tid, (uint64_t)former_tid, 0);
		thread->tid = tid;
		if (!table_put_pointer(&tracer->by_tid, (uint64_t)tid, 0, thread)) {
			tracer_forget(tracer, thread);
			return NULL;
		}
	}
	procfs_close(&thread->files);
	thread->files = procfs_of(tid, tid, &tracer->spare_fds);
	tracee_maps_free(&thread->process->maps);
	thread->capture.registers.layout = NULL;
	thread->restart = (struct restart){ 0 };
	read_stat(tracer, thread, &stat);
	sampler_read_clock(tracer, thread);
	thread->unwatched = false;
	core_lock(tracer->host.core);
	thread->usage[USAGE_CPU_NS] = MAX(thread->usage[USAGE_CPU_NS], thread->at_stop.cpu_ns);
	if (tracer->wants_counts)
		timer_pmu_read_usage(tracer, thread);
	core_task_exec(thread->task, stat.comm);
	core_unlock(tracer->host.core);
	return thread;
}

static void announce_end(struct tracer *tracer, pid_t pid, int status, const struct rusage *usage)
{
	core_lock(tracer->host.core);
	for (struct launched *launched = tracer->commands; launched; launched = launched->next) {
		if (launched->command.pid != pid || launched->reaped)
			continue;
		launched->reaped = true;
		launched->wait_status = status;
		launched->usage = *usage;
		eventfd_write(launched->command.poll_fd, 1);
	}
	core_unlock(tracer->host.core);
}

void tracer_reap(struct tracer *tracer, pid_t tid)
{
	struct traced *thread = table_get_pointer(&tracer->by_tid, (uint64_t)tid, 0);
	struct rusage usage = { 0 };
	int status = 0;

	/* A zombie still has its counts, with the time that its exit took. */
	if (thread) {
		sampler_read_clock(tracer, thread);
		sampler_charge(tracer, thread, true);
		if (!thread->samplers) {
			core_lock(tracer->host.core);
			timer_pmu_read_usage(tracer, thread);
			core_unlock(tracer->host.core);
		}
	}
	/* Unless it is the host program's child, this only hands it to its parent. */
	wait4(tid, &status, __WALL | WNOHANG, &usage);
	if (thread)
		tracer_forget(tracer, thread);
	announce_end(tracer, tid, status, &usage);
}

/* Tasks, and the records of what they do. */
#include <limits.h>
#include <sys/mman.h>

#include "core/internal.h"

#define TASK_RECORD_FLAGS (ATTR_TASK | ATTR_COMM | ATTR_MMAP | ATTR_MMAP2 | ATTR_MMAP_DATA)

static struct core_task **bucket_of(struct core *core, pid_t tid)
{
	return &core->tasks[(unsigned int)tid % CORE_TASK_BUCKETS];
}

static void add_to_table(struct core_task *task)
{
	struct core_task **bucket = bucket_of(task->core, task->tid);

	task->next = *bucket;
	*bucket = task;
}

static void remove_from_table(struct core_task *task)
{
	struct core_task **link = bucket_of(task->core, task->tid);

	while (*link != task)
		link = &(*link)->next;
	*link = task->next;
}

struct core_task *core_task_find(struct core *core, pid_t tid)
{
	struct core_task *task = *bucket_of(core, tid);

	while (task && task->tid != tid)
		task = task->next;
	return task;
}

struct core_task *core_cpu_task(struct core *core, int cpu)
{
	return core->cpus[cpu].task;
}

/* Gives a record the form that this event asks for. */
static void adapt(const struct core_event *event, struct sideband *record)
{
	uint64_t flags = event->attr.flags;

	if (record->type == PERF_RECORD_SWITCH && !event->task)
		record->type = PERF_RECORD_SWITCH_CPU_WIDE;
	else if (record->type == PERF_RECORD_MMAP2 && !(flags & ATTR_MMAP2))
		record->type = PERF_RECORD_MMAP;
	else if (record->type == PERF_RECORD_MMAP2 && flags & ATTR_BUILD_ID &&
		 record->mmap.build_id.size_bytes)
		record->misc |= PERF_RECORD_MISC_MMAP_BUILD_ID;
}

static void tell_context(struct core_context *context, const struct core_task *task,
			 uint64_t wanted_by, const struct sideband *record)
{
	for (struct core_event *event = context->events; event; event = event->next) {
		struct sideband adapted;

		if (!(event->attr.flags & wanted_by) || event->state < CORE_EVENT_INACTIVE ||
		    (event->cpu >= 0 && event->cpu != context->cpu))
			continue;
		adapted = *record;
		adapt(event, &adapted);
		core_write_sideband(event, task, &adapted);
	}
}

/* Writes a record for the events of the task and of its CPU that have one of these flags. */
static void tell(struct core_task *task, uint64_t wanted_by, const struct sideband *record)
{
	tell_context(&task->context, task, wanted_by, record);
	tell_context(&task->core->cpus[task->context.cpu].context, task, wanted_by, record);
}

static struct sideband record_about(const struct core_task *task, uint32_t type)
{
	return (struct sideband){ .type = type,
				  .pid = (uint32_t)task->pid,
				  .tid = (uint32_t)task->tid };
}

static void tell_life(struct core_task *running, const struct core_task *task, uint32_t type)
{
	struct sideband record = record_about(task, type);

	record.task.parent_pid = (uint32_t)task->parent_pid;
	record.task.parent_tid = (uint32_t)task->parent_tid;
	tell(running, TASK_RECORD_FLAGS, &record);
}

static void set_comm(struct core_task *task, const char *comm)
{
	size_t length = strnlen(comm, sizeof(task->comm) - 1);

	memmove(task->comm, comm, length);
	task->comm[length] = '\0';
}

static void tell_comm(struct core_task *task, const char *comm, uint16_t misc)
{
	struct sideband record = record_about(task, PERF_RECORD_COMM);

	set_comm(task, comm);
	record.misc = misc;
	record.comm.name = task->comm;
	tell(task, ATTR_COMM, &record);
}

struct core_task *core_task_new(struct core *core, pid_t pid, pid_t tid, const char *comm)
{
	struct core_task *task = core_alloc(core, sizeof(*task));

	if (!task)
		return NULL;
	*task = (struct core_task){
		.core = core, .pid = pid, .tid = tid, .context = { .core = core, .task = task }
	};
	set_comm(task, comm);
	add_to_table(task);
	return task;
}

static void free_task(struct core_task *task)
{
	/* None is running, so all stop with one look at the task's time. */
	if (task->context.events)
		core_context_sync(&task->context);
	for (struct core_event *event = task->context.events; event; event = event->next)
		event->state = CORE_EVENT_OFF;
	while (task->context.events)
		core_event_retire(task->context.events);
	remove_from_table(task);
	core_release(task->core, task);
}

struct core_task *core_task_fork(struct core_task *parent, pid_t pid, pid_t tid)
{
	struct core_task *child = core_task_new(parent->core, pid, tid, parent->comm);

	if (!child)
		return NULL;
	child->parent_pid = parent->pid;
	child->parent_tid = parent->tid;
	child->context.cpu = parent->context.cpu;
	core_settle(parent->core);
	if (core_events_inherit(parent, child)) {
		free_task(child);
		return NULL;
	}
	tell_life(parent, child, PERF_RECORD_FORK);
	return child;
}

static void set_running(struct core_task *task, int cpu, bool running)
{
	struct core_cpu *on = &task->core->cpus[cpu];

	core_context_sync(&task->context);
	task->context.cpu = cpu;
	task->context.running = running;
	if (running)
		on->task = task;
	core_context_schedule(&task->context);
	if (!running && on->task == task)
		on->task = NULL;
}

void core_task_exit(struct core_task *task)
{
	/* Stopping comes first, so that the samples that a PMU still holds precede the record. */
	if (task->context.running)
		set_running(task, task->context.cpu, false);
	tell_life(task, task, PERF_RECORD_EXIT);
	free_task(task);
}

void core_task_exec(struct core_task *task, const char *comm)
{
	struct core_event *event, *next;

	remove_from_table(task);
	task->tid = task->pid;
	add_to_table(task);
	core_filters_place(task, NULL);
	core_context_sync(&task->context);
	for (event = task->context.events; event; event = next) {
		next = event->next;
		if (event->attr.flags & ATTR_REMOVE_ON_EXEC)
			core_event_retire(event);
	}
	for (event = task->context.events; event; event = event->next) {
		if (event->attr.flags & ATTR_ENABLE_ON_EXEC && event->state == CORE_EVENT_OFF)
			event->state = CORE_EVENT_INACTIVE;
		event->attr.flags &= ~ATTR_ENABLE_ON_EXEC;
	}
	tell_comm(task, comm, PERF_RECORD_MISC_COMM_EXEC);
	core_context_schedule(&task->context);
}

void core_task_rename(struct core_task *task, const char *comm)
{
	tell_comm(task, comm, 0);
}

/* Threads share their mappings, and so the places of their filters. */
static void place_in_process(struct core_task *task, const struct sideband *mapping)
{
	for (size_t i = 0; i < CORE_TASK_BUCKETS; i++) {
		for (struct core_task *at = task->core->tasks[i]; at; at = at->next) {
			if (at->pid == task->pid)
				core_filters_place(at, mapping);
		}
	}
}

void core_task_mmap(struct core_task *task, const struct sideband *mapping)
{
	struct sideband record = record_about(task, PERF_RECORD_MMAP2);
	bool code = mapping->mmap.protection & PROT_EXEC;

	record.mmap = mapping->mmap;
	if (strnlen(record.mmap.path, PATH_MAX) == PATH_MAX)
		record.mmap.path = "//toolong";
	record.misc = PERF_RECORD_MISC_USER | (code ? 0 : PERF_RECORD_MISC_MMAP_DATA);
	tell(task, code ? ATTR_MMAP | ATTR_MMAP2 : ATTR_MMAP_DATA, &record);
	if (code)
		place_in_process(task, &record);
}

static void tell_switch(struct core_task *task, const struct core_task *other, uint16_t misc)
{
	struct sideband record = { .type = PERF_RECORD_SWITCH, .misc = misc };

	if (other) {
		record.context_switch.other_pid = (uint32_t)other->pid;
		record.context_switch.other_tid = (uint32_t)other->tid;
	}
	tell(task, ATTR_CONTEXT_SWITCH, &record);
}

static void switch_out(struct core_task *task, const struct core_task *next, bool preempted)
{
	if (!task->context.running)
		return;
	set_running(task, task->context.cpu, false);
	tell_switch(task, next,
		    PERF_RECORD_MISC_SWITCH_OUT |
			    (preempted ? PERF_RECORD_MISC_SWITCH_OUT_PREEMPT : 0));
}

void core_task_switch_out(struct core_task *task, bool preempted)
{
	switch_out(task, NULL, preempted);
}

void core_task_switch_in(struct core_task *task, int cpu)
{
	struct core *core = task->core;
	struct core_task *previous = NULL;

	if (task->context.running && task->context.cpu == cpu) {
		core->cpus[cpu].task = task;
		return;
	}
	switch_out(task, NULL, true);
	if (core->host->abilities & CORE_HOST_CPUS)
		previous = core->cpus[cpu].task;
	if (previous)
		switch_out(previous, task, true);
	core_settle(core);
	task->context.cpu = cpu;
	tell_switch(task, previous, 0);
	set_running(task, cpu, true);
}

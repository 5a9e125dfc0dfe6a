/* The guest's threads, and their turns on the virtual CPUs. */
#include "emulator/internal.h"

enum {
	SIDEBAND_ROOM_BYTES = 2048
};

/* A thread stays on one CPU. Each CPU has its own copy of an event, with its own progress towards
 * the next sample, so moving would make the samples depend on how this machine scheduled QEMU. */
static struct guest_thread *add_thread(struct emulator *emulator, struct core_task *task)
{
	struct guest_thread *thread = task ? core_alloc(task->core, sizeof(*thread)) : NULL;

	if (!thread) {
		if (task)
			core_task_exit(task);
		return NULL;
	}
	thread->task = task;
	thread->cpu = (int)(emulator->births++ % (unsigned int)emulator->board.cpu_count);
	thread->next = emulator->threads;
	emulator->threads = thread;
	task->host_data = thread;
	return thread;
}

struct guest_thread *guest_threads_add_first(struct emulator *emulator, pid_t pid)
{
	return add_thread(emulator, core_task_new(emulator->host.core, pid, pid, "sonde"));
}

struct guest_thread *guest_threads_fork(struct emulator *emulator, struct guest_thread *parent,
					pid_t pid, pid_t tid)
{
	struct guest_thread *child;

	emulator->clock_ns++;
	child = add_thread(emulator, core_task_fork(parent->task, pid, tid));
	emulator->clock_ns++;
	if (child && pid != parent->task->pid)
		shadow_copy(&child->stack, &parent->stack, emulator->host.core);
	return child;
}

struct guest_thread *guest_threads_find(struct emulator *emulator, pid_t tid)
{
	struct core_task *task = core_task_find(emulator->host.core, tid);

	return task ? task->host_data : NULL;
}

void guest_threads_enter_kernel(struct emulator *emulator, struct guest_thread *thread,
				enum machine_exception_kind kind)
{
	const struct machine_exception exception = { .kind = kind,
						     .cpu = thread->cpu,
						     .task = thread->task,
						     .address = thread->resume_address,
						     .isa = thread->resume_isa };

	if (!thread->in_user_mode)
		return;
	thread->in_user_mode = false;
	for (size_t i = 0; i < emulator->devices.count; i++) {
		struct machine_devices *devices = emulator->devices.items[i];

		if (devices->ops->exception)
			devices->ops->exception(devices, &exception);
	}
	core_settle(emulator->host.core);
}

static void set_running(struct emulator *emulator, int cpu, struct guest_thread *thread)
{
	emulator->running[cpu] = thread;
	for (size_t i = 0; i < emulator->devices.count; i++) {
		struct machine_devices *devices = emulator->devices.items[i];

		if (devices->ops->switched)
			devices->ops->switched(devices, cpu, thread ? thread->task : NULL);
	}
}

void guest_threads_switch_to(struct emulator *emulator, struct guest_thread *thread)
{
	struct guest_thread *previous = emulator->running[thread->cpu];

	if (previous == thread)
		return;
	if (previous) {
		bool preempted = previous->in_user_mode;

		guest_threads_enter_kernel(emulator, previous, MACHINE_INTERRUPT);
		emulator->clock_ns++;
		core_task_switch_out(previous->task, preempted);
	}
	emulator->clock_ns++;
	set_running(emulator, thread->cpu, thread);
	core_task_switch_in(thread->task, thread->cpu);
}

void guest_threads_exit(struct emulator *emulator, struct guest_thread *thread)
{
	struct guest_thread **link = &emulator->threads;

	guest_threads_switch_to(emulator, thread);
	guest_threads_enter_kernel(emulator, thread, MACHINE_INTERRUPT);
	emulator->clock_ns++;
	core_task_exit(thread->task);
	set_running(emulator, thread->cpu, NULL);
	while (*link != thread)
		link = &(*link)->next;
	*link = thread->next;
	shadow_free(&thread->stack, emulator->host.core);
	core_release(emulator->host.core, thread);
}

bool guest_threads_have_room(struct emulator *emulator, const struct guest_thread *thread)
{
	for (struct core_event *event = thread->task->context.events; event; event = event->next) {
		if (!emulator->lossy && core_ring_room_bytes(event) < SIDEBAND_ROOM_BYTES) {
			core_event_wake(event);
			return false;
		}
	}
	return true;
}

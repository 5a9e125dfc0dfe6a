#include <sched.h>
#include <sys/ptrace.h>

#include "base/cursor.h"
#include "core/timer/internal.h"

/* The bits of a return address below its signature. */
#define ARM64_UNSIGNED_ADDRESS ((UINT64_C(1) << 48) - 1)

enum {
	/* A thread that has slept this long is looked at in turns with the others that have. */
	LONG_SLEEP_NS = 100000000,
	SLEEPERS_PER_TICK = 32,
	/* From the timer's ringing, which may take a thread's CPU, to the interrupt. */
	WAKING_NS = 30000,
	/* A thread that is owed this many periods gets its sample wherever it stands. */
	OVERDUE_PERIODS = 8,
	/* A thread that has run this long has left the call that a signal cut short. */
	GENUINE_CPU_NS = 1000000,
	/* /proc rounds system time down by this much on average. */
	SYSTEM_TIME_ROUNDING_NS = 5000000,
	ABOVE_STACK_TOP_BYTES = 256,
	CHAIN_COPY_BYTES = 16384,
};

static bool read_schedule(struct tracer *tracer, struct traced *thread,
			  struct procfs_schedule *schedule)
{
	struct procfs_stat stat;

	if (tracer->has_schedstat)
		return procfs_schedule(&thread->files, schedule);
	if (!procfs_stat(&thread->files, &stat))
		return false;
	*schedule = (struct procfs_schedule){ .cpu_ns = stat.cpu_ns };
	return true;
}

static bool ran_between(const struct procfs_schedule *before, const struct procfs_schedule *after)
{
	return before->turns != after->turns || before->cpu_ns != after->cpu_ns;
}

void sampler_interrupt(struct traced *thread, uint64_t now_ns)
{
	thread->interrupted = !ptrace(PTRACE_INTERRUPT, thread->tid, 0, 0);
	thread->interrupted_ns = now_ns;
}

static void update_maps(struct tracer *tracer, struct traced *thread)
{
	tracee_maps_update(&thread->process->maps, &thread->files, thread->task,
			   tracee_pc(&thread->capture.registers), tracer->wants_data_maps);
}

static void poll_thread(struct tracer *tracer, struct traced *thread, uint64_t now_ns)
{
	struct procfs_schedule schedule;

	if (!read_schedule(tracer, thread, &schedule))
		return;
	if (thread->unwatched)
		thread->charged_ns = schedule.cpu_ns;
	thread->unwatched = false;
	/* A thread that is runnable and has not run has nothing new to show. */
	if (!ran_between(thread->asleep_since_ns ? &thread->at_poll : &thread->at_stop, &schedule))
		return;
	thread->at_poll = schedule;
	thread->asleep_since_ns = tracer_look_at(tracer, thread) ? 0 : tracer_now_ns();
	if (thread->asleep_since_ns)
		return;
	/* Most often it is still in the same file, and its stop is the shorter for this. */
	if (thread->capture.registers.layout) {
		update_maps(tracer, thread);
		thread->checked_pc = tracee_pc(&thread->capture.registers);
	}
	sampler_interrupt(thread, now_ns);
	tracer->nearly_stopped += thread->cpu != sched_getcpu();
}

void sampler_tick(struct tracer *tracer, uint64_t now_ns)
{
	size_t count = tracer->threads.count, first = tracer->next_sleeper, sleepers = 0;

	tracer->nearly_stopped = 0;
	for (size_t i = 0; i < count; i++) {
		struct traced *thread = tracer->threads.items[(first + i) % count];

		if (thread->interrupted || thread->exiting)
			continue;
		if (thread->restart.deadline_ns && thread->restart.deadline_ns <= now_ns) {
			sampler_interrupt(thread, now_ns);
			continue;
		}
		if (!thread->samplers) {
			thread->unwatched = true;
			thread->asleep_since_ns = 0;
			continue;
		}
		if (thread->asleep_since_ns && thread->asleep_since_ns + LONG_SLEEP_NS < now_ns) {
			if (sleepers++ >= SLEEPERS_PER_TICK)
				continue;
			tracer->next_sleeper = thread->index + 1;
		}
		poll_thread(tracer, thread, now_ns);
	}
}

void sampler_read_clock(struct tracer *tracer, struct traced *thread)
{
	read_schedule(tracer, thread, &thread->at_stop);
	if (thread->unwatched || !thread->samplers)
		thread->charged_ns = thread->at_stop.cpu_ns;
	if (!thread->restart.genuine_pc)
		thread->genuine_cpu_ns = thread->at_stop.cpu_ns;
	else if (thread->at_stop.cpu_ns > thread->genuine_cpu_ns + GENUINE_CPU_NS)
		thread->restart.genuine_pc = 0;
}

static uint64_t owed_ns(const struct traced *thread)
{
	return thread->at_stop.cpu_ns - MIN(thread->charged_ns, thread->at_stop.cpu_ns);
}

/* A thread that waits for a CPU stands at the end of the call that it slept in, or where the kernel
 * saw fit to preempt it, and not where its time went. One whose CPU the tracer took is different.
 */
static bool was_waiting_at_tick(const struct traced *thread)
{
	uint64_t waited_ns = thread->at_stop.wait_ns - thread->at_poll.wait_ns;

	return thread->at_stop.turns != thread->at_poll.turns &&
	       tracer_now_ns() - waited_ns + WAKING_NS < thread->interrupted_ns;
}

bool sampler_accepts(const struct tracer *tracer, struct traced *thread,
		     const struct tracee_registers *registers)
{
	uint64_t period_ns = tracer->period_ns;
	bool overdue = owed_ns(thread) > OVERDUE_PERIODS * period_ns;

	if (!thread->samplers || thread->asleep_since_ns || owed_ns(thread) < period_ns / 4 ||
	    (!overdue && was_waiting_at_tick(thread)))
		return false;
	if (!tracee_leaves_call(thread->tid, registers))
		return true;
	/* An interrupt takes microseconds to reach another CPU, and a call that ends meanwhile
	 * takes it at once. So calls get no more than the time that the kernel has counted as its
	 * own. */
	if (!overdue && thread->call_ns > thread->system_ns + SYSTEM_TIME_ROUNDING_NS)
		return false;
	thread->call_ns += owed_ns(thread);
	return true;
}

static void copy_stack(struct traced *thread, size_t size_bytes)
{
	struct capture *capture = &thread->capture;
	uint64_t sp = tracee_sp(&capture->registers);

	if (sp <= thread->stack_top)
		size_bytes = MIN(size_bytes, thread->stack_top - sp + ABOVE_STACK_TOP_BYTES);
	capture->stack.count = 0;
	if (size_bytes && array_reserve(&capture->stack, size_bytes))
		capture->stack.count =
			tracee_read(thread->tid, sp, capture->stack.items, size_bytes);
}

/* Reads the caller's frame pointer and the return address, from the copy if they are in it. */
static bool read_frame_record(const struct traced *thread, uint64_t *fp, uint64_t *caller)
{
	const struct capture *capture = &thread->capture;
	size_t word_bytes = capture->registers.layout->word_bytes, size_bytes = 2 * word_bytes;
	uint64_t offset = *fp - tracee_sp(&capture->registers);
	uint8_t record[2 * sizeof(uint64_t)];

	if (offset < capture->stack.count && size_bytes <= capture->stack.count - offset)
		memcpy(record, capture->stack.items + offset, size_bytes);
	else if (tracee_read(thread->tid, *fp, record, size_bytes) != size_bytes)
		return false;
	*fp = word_bytes == 8 ? load_u64(record, false) : load_u32(record, false);
	*caller = word_bytes == 8 ? load_u64(record + 8, false) : load_u32(record + 4, false);
	if (capture->registers.layout->arch == ARCH_ARM64)
		*caller &= ARM64_UNSIGNED_ADDRESS;
	return true;
}

static void follow_frame_pointers(struct traced *thread)
{
	struct capture *capture = &thread->capture;
	const struct tracee_layout *layout = capture->registers.layout;
	uint64_t fp = layout->fp == TRACEE_NO_WORD ? 0 : capture->registers.words[layout->fp];
	uint64_t floor = tracee_sp(&capture->registers), caller;

	while (capture->chain.count <= TRACER_FRAMES_MAX && fp >= floor &&
	       fp % layout->word_bytes == 0) {
		floor = fp + 1;
		if (!read_frame_record(thread, &fp, &caller) || !caller ||
		    caller >= (uint64_t)PERF_CONTEXT_MAX || !array_push(&capture->chain, caller))
			break;
	}
}

void sampler_capture(struct tracer *tracer, struct traced *thread,
		     const struct tracee_registers *registers)
{
	struct capture *capture = &thread->capture;
	size_t stack_bytes = tracer->stack_bytes;
	bool wants_chain = tracer->wants_chain;

	capture->registers = *registers;
	copy_stack(thread, wants_chain && !stack_bytes ? CHAIN_COPY_BYTES : stack_bytes);
	capture->chain.count = 0;
	if (wants_chain && array_push(&capture->chain, (uint64_t)PERF_CONTEXT_USER) &&
	    array_push(&capture->chain, tracee_pc(registers)))
		follow_frame_pointers(thread);
	/* Once it runs again, it may unmap this code or exec. */
	if (!tracee_maps_same(&thread->process->maps, thread->checked_pc, tracee_pc(registers)))
		update_maps(tracer, thread);
}

void sampler_charge(struct tracer *tracer, struct traced *thread, bool last)
{
	const struct capture *capture = &thread->capture;
	const struct tracee_layout *layout = capture->registers.layout;
	uint64_t values[TRACEE_WORDS_MAX];
	struct sonde_sample sample;

	if (!layout)
		return;
	tracee_registers_for_perf(&capture->registers, values);
	sample = (struct sonde_sample){
		.fields = PERF_SAMPLE_PERIOD,
		.period = owed_ns(thread),
		.misc = PERF_RECORD_MISC_USER,
		.ip = tracee_pc(&capture->registers),
		.callchain = capture->chain.items,
		.callchain_count = (uint32_t)capture->chain.count,
		.user_registers = { .abi = layout->word_bytes == 8 ? PERF_SAMPLE_REGS_ABI_64
								   : PERF_SAMPLE_REGS_ABI_32,
				    .mask = (UINT64_C(1) << layout->perf_count) - 1,
				    .values = values },
		.stack = capture->stack.items,
		.stack_size_bytes = capture->stack.count,
	};
	sample.interrupt_registers = sample.user_registers;
	thread->charged_ns = thread->at_stop.cpu_ns;
	core_lock(tracer->host.core);
	thread->usage[USAGE_CPU_NS] = MAX(thread->usage[USAGE_CPU_NS], thread->at_stop.cpu_ns);
	if (tracer->wants_counts)
		timer_pmu_read_usage(tracer, thread);
	if (thread->task->context.cpu != thread->cpu)
		core_task_switch_in(thread->task, thread->cpu);
	timer_pmu_sample(tracer, thread, &sample, last);
	core_unlock(tracer->host.core);
}

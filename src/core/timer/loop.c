#include <sched.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/timer/internal.h"

#define SIGNAL_BIT(number) (UINT64_C(1) << ((number)-1))
#define IGNORED_BY_DEFAULT \
	(SIGNAL_BIT(SIGCHLD) | SIGNAL_BIT(SIGCONT) | SIGNAL_BIT(SIGURG) | SIGNAL_BIT(SIGWINCH))
/* Only this thread's tracees, and no child of the host program's other threads. */
#define WAIT_FLAGS (WEXITED | __WALL | __WNOTHREAD)

enum {
	CALL_STOP = SIGTRAP | 0x80,
	IDLE_TICK_NS = 10000000,
	/* An interrupt takes less than this to arrive, and sleeping and waking take more. */
	SPIN_NS = 25000,
	PARTING_NS = 1000000000,
	SHORT_SLICE_NS = 100000,
};

/* What waitid() says of a stopped tracee. */
struct stop {
	pid_t tid;
	int signal;
	int event; /* PTRACE_EVENT_*, or zero */
};

static bool is_group_stop(const struct stop *stop)
{
	return stop->event == PTRACE_EVENT_STOP && stop->signal != SIGTRAP;
}

static bool delivers_signal(const struct stop *stop)
{
	return !stop->event && stop->signal != CALL_STOP;
}

/* A signal that is passed on unchanged keeps its siginfo. */
static void resume(const struct stop *stop, bool follow_call)
{
	unsigned long signal = delivers_signal(stop) ? (unsigned long)stop->signal : 0;

	if (is_group_stop(stop))
		ptrace(PTRACE_LISTEN, stop->tid, 0, 0);
	else
		ptrace(follow_call ? PTRACE_SYSCALL : PTRACE_CONT, stop->tid, 0, signal);
}

static pid_t event_tid(pid_t tid)
{
	unsigned long message = 0;

	ptrace(PTRACE_GETEVENTMSG, tid, 0, &message);
	return (pid_t)message;
}

/* The kernel drops such a signal when it is sent, except to a tracee. */
static bool would_be_dropped(struct traced *thread, int signal)
{
	struct procfs_status status;

	return procfs_status(&thread->files, &status) &&
	       (status.ignored_signals | (IGNORED_BY_DEFAULT & ~status.caught_signals)) &
		       SIGNAL_BIT(signal);
}

static void mind_call(struct tracer *tracer, struct traced *thread, const struct stop *stop,
		      const struct tracee_registers *registers)
{
	struct restart *restart = &thread->restart;
	/* The turn on which it stopped is the only one since it was seen asleep. */
	bool slept_on =
		thread->asleep_since_ns && thread->at_stop.turns == thread->at_poll.turns + 1;

	if (!stop->event && stop->signal == CALL_STOP)
		restart_follow(restart, stop->tid, registers, tracer_now_ns(), tracer->quitting);
	else if ((stop->event && stop->event != PTRACE_EVENT_STOP) ||
		 !restart_may_apply(restart, stop->tid, registers))
		return;
	else if (is_group_stop(stop) || (!stop->event && !would_be_dropped(thread, stop->signal)))
		restart_show_stop(restart, stop->tid, registers, is_group_stop(stop));
	else
		restart_hide_stop(restart, stop->tid, registers,
				  slept_on ? thread->asleep_since_ns : tracer_now_ns());
}

/* Any stop uses up an interrupt, so any may be a sample. */
static void on_stop(struct tracer *tracer, struct traced *thread, const struct stop *stop,
		    const struct tracee_registers *registers)
{
	bool is_sample;

	if (thread->is_new && stop->event == PTRACE_EVENT_STOP)
		thread->stack_top = tracee_sp(registers);
	thread->is_new = false;
	sampler_read_clock(tracer, thread);
	is_sample = thread->interrupted && sampler_accepts(tracer, thread, registers);
	if (is_sample)
		sampler_capture(tracer, thread, registers);
	mind_call(tracer, thread, stop, registers);
	resume(stop, thread->restart.state != RESTART_NONE);
	if (is_sample)
		sampler_charge(tracer, thread, false);
}

/* The time since the last sample was mostly the exec's, and goes to the new program's entry. */
static void on_exec_stop(struct tracer *tracer, struct traced *thread, const struct stop *stop,
			 const struct tracee_registers *registers)
{
	thread->stack_top = tracee_sp(registers);
	if (thread->samplers)
		sampler_capture(tracer, thread, registers);
	resume(stop, false);
	sampler_charge(tracer, thread, false);
}

/* The time since the last sample is more likely to have gone there than into exiting. */
static void on_exit_stop(struct tracer *tracer, struct traced *thread, const struct stop *stop,
			 const struct tracee_registers *registers)
{
	thread->exiting = true;
	thread->restart = (struct restart){ 0 };
	tracer_look_at(tracer, thread);
	sampler_read_clock(tracer, thread);
	sampler_charge(tracer, thread, true);
	if (thread->samplers)
		sampler_capture(tracer, thread, registers);
	if (!thread->attached) {
		resume(stop, false);
		return;
	}
	/* Reaping it could take its status from the host program. */
	sampler_charge(tracer, thread, true);
	core_lock(tracer->host.core);
	timer_pmu_read_usage(tracer, thread);
	core_unlock(tracer->host.core);
	ptrace(PTRACE_DETACH, stop->tid, 0, 0);
	tracer_forget(tracer, thread);
}

static struct traced *thread_of(struct tracer *tracer, pid_t tid, struct traced *parent)
{
	struct traced *thread = table_get_pointer(&tracer->by_tid, (uint64_t)tid, 0);

	return thread ? thread : tracer_adopt(tracer, tid, parent);
}

static void handle_stop(struct tracer *tracer, const struct stop *stop)
{
	struct tracee_registers registers;
	struct traced *thread;
	siginfo_t unused;

	if (stop->event == PTRACE_EVENT_EXEC) {
		/* A thread whose tid has changed obeys only once its report was taken. */
		waitid(P_PID, (id_t)stop->tid, &unused,
		       (WAIT_FLAGS & ~WEXITED) | WSTOPPED | WNOHANG);
		thread = tracer_exec(tracer, stop->tid, event_tid(stop->tid));
	} else {
		thread = thread_of(tracer, stop->tid, NULL);
	}
	if (thread && (stop->event == PTRACE_EVENT_FORK || stop->event == PTRACE_EVENT_VFORK ||
		       stop->event == PTRACE_EVENT_CLONE))
		thread_of(tracer, event_tid(stop->tid), thread);
	if (!thread || !tracee_registers_get(tracer->arch, stop->tid, &registers)) {
		resume(stop, false);
		return;
	}
	thread->stops++;
	if (stop->event == PTRACE_EVENT_EXIT) {
		on_exit_stop(tracer, thread, stop, &registers);
		return;
	}
	if (stop->event == PTRACE_EVENT_EXEC)
		on_exec_stop(tracer, thread, stop, &registers);
	else
		on_stop(tracer, thread, stop, &registers);
	thread->interrupted = false;
	thread->checked_pc = 0;
	thread->asleep_since_ns = 0;
}

/* Returns whether a tracee had news. A report is left in place, so that a signal is still
 * delivered if the tracer dies with it in hand; resuming the tracee withdraws it. */
static bool handle_next(struct tracer *tracer, bool block)
{
	siginfo_t news = { 0 };

	if (waitid(P_ALL, 0, &news, WAIT_FLAGS | WNOWAIT | (block ? 0 : WNOHANG)) &&
	    errno == ECHILD && block)
		pause();
	if (!news.si_pid)
		return false;
	if (news.si_code == CLD_TRAPPED || news.si_code == CLD_STOPPED)
		handle_stop(tracer, &(struct stop){ .tid = news.si_pid,
						    .signal = news.si_status & 0xff,
						    .event = news.si_status >> 8 });
	else
		tracer_reap(tracer, news.si_pid);
	return true;
}

static void await_interrupts(struct tracer *tracer)
{
	uint64_t until_ns = tracer_now_ns() + SPIN_NS;

	while (tracer->nearly_stopped && tracer_now_ns() < until_ns)
		tracer->nearly_stopped -= handle_next(tracer, false);
}

/* waitid() prefers the newest tracee. If ticks take longer than their period, each would stop that
 * one again before the others' reports were reached. */
static void catch_up(struct tracer *tracer)
{
	size_t left = tracer->threads.count;

	while (left && handle_next(tracer, false))
		left--;
}

/* Setting the alarm takes as long as half a sample in a virtual machine, so it is left to repeat
 * until it rings out of step. */
static void trace(struct tracer *tracer)
{
	uint64_t tick_ns = tracer_now_ns(), period_ns = IDLE_TICK_NS;
	bool rang = false;

	tracer->has_news = true;
	while (!tracer->quitting) {
		uint64_t now_ns = tracer_now_ns();
		bool out_of_step = rang && now_ns < tick_ns;

		if (atomic_exchange(&tracer->has_news, false)) {
			tracer_seize_waiting(tracer);
			period_ns = tracer->period_ns ? tracer->period_ns : IDLE_TICK_NS;
			tick_ns = now_ns + period_ns;
			out_of_step = true;
		}
		if (out_of_step)
			tracer_alarm_set(tracer->alarm, tick_ns, period_ns);
		if (now_ns >= tick_ns) {
			tick_ns += ((now_ns - tick_ns) / period_ns + 1) * period_ns;
			sampler_tick(tracer, now_ns);
			await_interrupts(tracer);
		}
		rang = !tracer->has_news && !handle_next(tracer, tracer_now_ns() < tick_ns);
		if (!rang && tracer_now_ns() >= tick_ns)
			catch_up(tracer);
	}
}

/* The kernel lets the tracees go when this thread ends. Before that, none may be about to get an
 * interrupt, or be in a transfer with changed registers. */
static void part(struct tracer *tracer)
{
	uint64_t now_ns = tracer_now_ns(), until_ns = now_ns + PARTING_NS;

	for (bool busy = true; busy && now_ns < until_ns; now_ns = tracer_now_ns()) {
		busy = false;
		for (size_t i = 0; i < tracer->threads.count; i++) {
			struct traced *thread = tracer->threads.items[i];

			if (thread->restart.done_bytes && !thread->interrupted)
				sampler_interrupt(thread, now_ns);
			busy = busy || (thread->interrupted && !thread->exiting);
		}
		if (busy)
			handle_next(tracer, true);
	}
	tracer_seize_waiting(tracer);
	while (tracer->threads.count)
		tracer_forget(tracer, tracer->threads.items[0]);
	array_free(&tracer->threads);
	table_free(&tracer->by_tid);
}

/* From Linux 6.12 on, a thread with a short slice gets a CPU as soon as it wakes, and no more CPU
 * time than before. Otherwise ticks wait for the very threads that they are to catch running. */
static void ask_for_short_slice(void)
{
	struct {
		uint32_t size, policy;
		uint64_t flags;
		int32_t nice;
		uint32_t priority;
		uint64_t runtime_ns, deadline_ns, period_ns;
	} settings = { 0 };

	if (syscall(SYS_sched_getattr, 0, &settings, sizeof(settings), 0) ||
	    settings.policy != SCHED_OTHER)
		return;
	settings.runtime_ns = SHORT_SLICE_NS;
	syscall(SYS_sched_setattr, 0, &settings, 0);
}

static void *run(void *argument)
{
	struct tracer *tracer = argument;
	struct procfs own = procfs_of(getpid(), gettid(), NULL);
	struct procfs_schedule schedule;
	int result = tracer_alarm_new(&tracer->alarm);

	tracer->tid = gettid();
	tracer->has_schedstat = procfs_schedule(&own, &schedule) && schedule.turns;
	tracer->start_result = result;
	sem_post(&tracer->answered);
	if (result)
		return NULL;
	pthread_setname_np(pthread_self(), "sonde-tracer");
	ask_for_short_slice();
	trace(tracer);
	part(tracer);
	return NULL;
}

int tracer_start(struct tracer *tracer)
{
	struct rlimit descriptors = { 0 };
	sigset_t blocked, before;
	int code;

	getrlimit(RLIMIT_NOFILE, &descriptors);
	tracer->spare_fds = (long)MIN(descriptors.rlim_cur / 2, INT32_MAX);
	/* Each stop sends this thread SIGCHLD. If it were blocked here, it would not be dropped,
	 * but wake the host program's other threads. */
	sigfillset(&blocked);
	sigdelset(&blocked, SIGCHLD);
	pthread_sigmask(SIG_SETMASK, &blocked, &before);
	code = pthread_create(&tracer->thread, NULL, run, tracer);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (code)
		return -code;
	TEMP_FAILURE_RETRY(sem_wait(&tracer->answered));
	if (tracer->start_result)
		pthread_join(tracer->thread, NULL);
	return tracer->start_result;
}

void tracer_wake(struct tracer *tracer)
{
	tracer->has_news = true;
	tracer_alarm_set(tracer->alarm, tracer_now_ns(), 1000000000 / TRACER_RATE_MAX_HZ);
}

void tracer_stop(struct tracer *tracer)
{
	tracer->quitting = true;
	tracer_wake(tracer);
	pthread_join(tracer->thread, NULL);
	timer_delete(tracer->alarm);
}

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <sys/ptrace.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "core/timer/internal.h"
#include "core/timer/tracer.h"
#include "events/child.h"
#include "events/diagnosis.h"
#include "events/sysfs.h"

/* Names what forbids tracing a process, which is our own child unless `foreign`. */
static void explain_refusal(pid_t tid, bool foreign, int code, struct sonde_error *error)
{
	struct procfs files = procfs_of(tid, tid, NULL);
	struct procfs_status status = { 0 };
	struct permissions permissions;
	char scope[16] = "0";

	permissions_read("", &permissions);
	procfs_status(&files, &status);
	sysfs_read_line(scope, sizeof(scope), "/proc/sys/kernel/yama/ptrace_scope");
	if (status.tracer_tid) {
		error_set(error, code, "ptrace is denied, as thread %d already traces the process",
			  status.tracer_tid);
		error_remedy(error, "run without the debugger or tracer");
	} else if (scope[0] > (foreign ? '0' : '1')) {
		error_set(error, code, "ptrace is denied, as kernel.yama.ptrace_scope is %c",
			  scope[0]);
		error_remedy(error, foreign ? "let sonde launch the command, or get CAP_SYS_PTRACE"
					    : "lower it to 1, or allow perf_event_open");
	} else if (foreign) {
		error_set(error, code, "ptrace is denied for thread %d", tid);
		error_remedy(error, "run as the process's owner, or get CAP_SYS_PTRACE");
	} else {
		error_set(error, code, "ptrace is denied by a %s",
			  permissions.seccomp ? "seccomp filter" : "security module");
		error_remedy(error, "allow perf_event_open or ptrace; for Docker, add --cap-add "
				    "PERFMON or --cap-add SYS_PTRACE");
	}
	error_prefix(error, "the timer cannot sample");
}

static void explain(struct core_host *host, const struct backend_failure *failure,
		    struct sonde_error *error)
{
	(void)host;
	if (failure->mapping_bytes)
		return;
	if (failure->code == EACCES || failure->code == EPERM) {
		explain_refusal(failure->target.tid, true, failure->code, error);
	} else if (failure->code == EOPNOTSUPP && failure->attr->sample_period &&
		   !timer_pmu_can_sample(failure->attr)) {
		error_set(error, EOPNOTSUPP,
			  "the timer samples only CPU time, and only in user code");
		error_remedy(error, "sample cpu-clock, or run where the kernel provides the event");
	}
}

static struct traced *queue_for_seizing(struct tracer *tracer, pid_t pid, pid_t tid,
					const char *comm)
{
	struct traced *thread = traced_new(core_task_new(tracer->host.core, pid, tid, comm));

	if (thread) {
		thread->next_to_seize = tracer->to_seize;
		tracer->to_seize = thread;
		tracer_wake(tracer);
	}
	return thread;
}

/* Unless ptrace itself is denied, a request about a thread that is no tracee says so. */
bool tracer_is_denied(void)
{
	return ptrace(PTRACE_CONT, getpid(), 0, 0) && errno != ESRCH;
}

/* The tracer's thread needs the lock that is held here, so it cannot be asked whether seizing
 * works. Opening the thread's memory takes the same permission. */
static int attach(struct core_host *host, pid_t tid)
{
	struct procfs files = procfs_of(tid, tid, NULL);
	struct procfs_status status;
	struct procfs_stat stat;
	struct traced *thread;
	char path[64];
	int fd;

	if (!procfs_status(&files, &status) || !procfs_stat(&files, &stat) ||
	    status.pid == getpid())
		return -ESRCH;
	if (status.tracer_tid && status.tracer_tid != ((struct tracer *)host)->tid)
		return -EPERM;
	if (tracer_is_denied())
		return -EPERM;
	snprintf(path, sizeof(path), "/proc/%d/mem", tid);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return errno == ENOENT ? -ESRCH : negative_code(errno);
	close(fd);
	thread = queue_for_seizing((struct tracer *)host, status.pid, tid, stat.comm);
	if (!thread)
		return -ENOMEM;
	thread->attached = true;
	return 0;
}

static int wait_command(struct backend_command *command, bool block)
{
	struct launched *launched = (struct launched *)command;
	struct pollfd end = { .fd = command->poll_fd, .events = POLLIN };

	if (block && TEMP_FAILURE_RETRY(poll(&end, 1, -1)) < 0)
		return negative_code(errno);
	core_lock(launched->tracer->host.core);
	command->ended = launched->child->ended = launched->reaped;
	command->wait_status = launched->wait_status;
	command->usage = launched->usage;
	core_unlock(launched->tracer->host.core);
	return 0;
}

static int signal_command(struct backend_command *command, int signal)
{
	wait_command(command, false);
	return child_signal(((struct launched *)command)->child, signal);
}

static int start_command(struct backend_command *command, struct sonde_error *error)
{
	struct launched *launched = (struct launched *)command;
	int result = child_release(launched->child, error);

	launched->started = true;
	if (result)
		wait_command(command, true);
	return result;
}

static void unlist(struct launched *launched)
{
	struct tracer *tracer = launched->tracer;
	struct launched **link = &tracer->commands;

	core_lock(tracer->host.core);
	while (*link && *link != launched)
		link = &(*link)->next;
	if (*link)
		*link = launched->next;
	core_unlock(tracer->host.core);
}

static void free_command(struct backend_command *command)
{
	struct launched *launched = (struct launched *)command;

	/* Only the tracer's thread may wait for a tracee. */
	if (launched->is_traced && !launched->started) {
		signal_command(command, SIGKILL);
		wait_command(command, true);
	}
	unlist(launched);
	if (launched->child)
		child_free(launched->child);
	if (command->poll_fd >= 0)
		close(command->poll_fd);
	free(launched);
}

static int seize_child(struct launched *launched, struct sonde_error *error)
{
	struct tracer *tracer = launched->tracer;
	pid_t pid = launched->command.pid = launched->child->pid;
	struct procfs files = procfs_of(pid, pid, NULL);
	struct procfs_stat stat;
	struct traced *thread;
	int result = 0;

	if (!procfs_stat(&files, &stat))
		return fail(error, ENOENT, "the timer cannot sample without /proc");
	core_lock(tracer->host.core);
	launched->next = tracer->commands;
	tracer->commands = launched;
	thread = queue_for_seizing(tracer, pid, pid, stat.comm);
	if (thread)
		thread->seize_result = &result;
	core_unlock(tracer->host.core);
	if (!thread)
		return fail_memory(error);
	TEMP_FAILURE_RETRY(sem_wait(&tracer->answered));
	launched->is_traced = !result;
	if (result == -ENOMEM)
		return fail_memory(error);
	if (result)
		explain_refusal(pid, false, -result, error);
	return result;
}

static int launch(struct core_host *host, const struct launch_options *options,
		  struct backend_command **command, struct sonde_error *error)
{
	struct launched *launched = calloc(1, sizeof(*launched));
	int result;

	if (!launched)
		return fail_memory(error);
	launched->tracer = (struct tracer *)host;
	launched->command.poll_fd = eventfd(0, EFD_CLOEXEC);
	if (launched->command.poll_fd < 0)
		result = fail_system(error, errno, "cannot create an eventfd");
	else
		result = child_launch(NULL, options, &launched->child, error);
	if (!result)
		result = seize_child(launched, error);
	if (result)
		free_command(&launched->command);
	else
		*command = &launched->command;
	return result;
}

static void free_host(struct core_host *host)
{
	struct tracer *tracer = (struct tracer *)host;

	if (!tracer->start_result)
		tracer_stop(tracer);
	sem_destroy(&tracer->answered);
	free(tracer);
}

static const struct core_host_ops host_ops = {
	.attach = attach,
	.task_time_ns = timer_pmu_task_time_ns,
	.launch = launch,
	.start_command = start_command,
	.wait_command = wait_command,
	.signal_command = signal_command,
	.free_command = free_command,
	.explain = explain,
	.free = free_host,
};

int tracer_backend_new(struct backend **backend, struct sonde_error *error)
{
	struct tracer *tracer = calloc(1, sizeof(*tracer));
	struct core_options options = { .arch = arch_of_host(),
					.cpu_count = get_nprocs_conf(),
					.sample_rate_hz = TRACER_RATE_MAX_HZ };
	struct core *core;
	int result;

	if (!tracer)
		return fail_memory(error);
	tracer->host = (struct core_host){ .ops = &host_ops, .abilities = CORE_HOST_FORKS };
	tracer->arch = options.arch;
	tracer->cpu_count = options.cpu_count;
	options.host = &tracer->host;
	if (core_new(&options, &core)) {
		free(tracer);
		return fail_memory(error);
	}
	timer_pmu_init(tracer);
	core_add_pmu(core, &tracer->pmu);
	sem_init(&tracer->answered, 0, 0);
	result = tracer->start_result = tracer_start(tracer);
	if (result) {
		backend_free(core_backend(core));
		return fail_system(error, result, "cannot start the timer");
	}
	*backend = core_backend(core);
	(*backend)->user_samples_only = true;
	return 0;
}

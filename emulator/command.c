/* QEMU as the backend's command. It has ended only when all that it ran has been replayed. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/mman.h>

#include "base/buffer.h"
#include "emulator/internal.h"
#include "events/child.h"

enum {
	GREETING_CHECK_NS = 5000000,
	FIRST_SPARE_FD = 3,
};

static struct emulator *emulator_of(struct backend_command *command)
{
	return (struct emulator *)((char *)command - offsetof(struct emulator, command));
}

/* Returns the memory's descriptor, which a child inherits, or a negative errno. */
static int make_link(struct emulator *emulator, struct sonde_error *error)
{
	struct rlimit limit;
	void *link = MAP_FAILED;
	int fd, result;

	if (!getrlimit(RLIMIT_FSIZE, &limit) && limit.rlim_cur < sizeof(struct link)) {
		result =
			fail(error, EFBIG, "the limit on file sizes forbids the emulator's queues");
		error_remedy(error, "lift it with ulimit -f unlimited");
		return result;
	}
	fd = memfd_create("sonde-emulator", MFD_CLOEXEC);
	if (fd >= 0 && !ftruncate(fd, sizeof(struct link)))
		link = mmap(NULL, sizeof(struct link), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (link != MAP_FAILED) {
		emulator->link = link;
		madvise(link, sizeof(struct link), MADV_DONTDUMP);
	}
	result = link == MAP_FAILED ? -1 : fcntl(fd, F_DUPFD, FIRST_SPARE_FD);
	if (result < 0)
		result = fail_system(error, errno,
				     "cannot reserve %zu MiB of address space for the emulator",
				     sizeof(struct link) >> 20);
	if (fd >= 0)
		close(fd);
	return result;
}

/* In QEMU's options a comma is written twice. */
static void describe_plugin(struct buffer *option, const char *path, int link_fd)
{
	buffer_printf(option, "file=");
	for (; *path; path++)
		buffer_printf(option, *path == ',' ? "%c," : "%c", *path);
	buffer_printf(option, ",link=%d", link_fd);
}

static int launch_qemu(struct emulator *emulator, const struct launch_options *options, int link_fd,
		       struct sonde_error *error)
{
	const struct guest_program *program = &emulator->program;
	struct launch_options of_qemu = *options;
	ARRAY(const char *) argv = { 0 };
	struct buffer plugin = { 0 };
	bool built;
	int result;

	describe_plugin(&plugin, emulator->qemu.plugin, link_fd);
	built = !plugin.failed && array_push(&argv, emulator->qemu.path) &&
		array_push(&argv, "-plugin") && array_push(&argv, (const char *)plugin.bytes) &&
		array_push(&argv, "-0") && array_push(&argv, options->argv[0]);
	if (program->sysroot[0])
		built = built && array_push(&argv, "-L") && array_push(&argv, program->sysroot);
	built = built && array_push(&argv, "--") && array_push(&argv, program->path);
	for (char *const *word = options->argv + 1; built && *word; word++)
		built = array_push(&argv, *word);
	built = built && array_push(&argv, NULL);
	of_qemu.argv = (char *const *)argv.items;
	result = built ? child_launch(NULL, &of_qemu, &emulator->child, error) : fail_memory(error);
	array_free(&argv);
	buffer_free(&plugin);
	return result;
}

int emulator_launch(struct core_host *host, const struct launch_options *options,
		    struct backend_command **command, struct sonde_error *error)
{
	struct emulator *emulator = (struct emulator *)host;
	int link_fd, result;

	if (emulator->link || !emulator->program.path[0])
		return fail(error, EALREADY,
			    "an emulator runs only the command that it was made for");
	emulator->command.poll_fd = eventfd(0, EFD_CLOEXEC);
	if (emulator->command.poll_fd < 0)
		return fail_system(error, errno, "cannot create an eventfd");
	link_fd = make_link(emulator, error);
	if (link_fd < 0)
		return link_fd;
	result = launch_qemu(emulator, options, link_fd, error);
	close(link_fd);
	if (result)
		return result;
	emulator->command.pid = emulator->child->pid;
	core_lock(host->core);
	result = guest_threads_add_first(emulator, emulator->command.pid) ? 0 : -ENOMEM;
	core_unlock(host->core);
	if (result)
		return fail_memory(error);
	*command = &emulator->command;
	return 0;
}

static int start_thread(struct emulator *emulator, struct sonde_error *error)
{
	sigset_t all, previous;
	int code;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &previous);
	code = pthread_create(&emulator->thread, NULL, emulator_loop, emulator);
	pthread_sigmask(SIG_SETMASK, &previous, NULL);
	if (code)
		return fail_system(error, code, "cannot start a thread");
	emulator->thread_runs = true;
	while (!emulator->listening)
		link_sleep(&emulator->listening, 0, GREETING_CHECK_NS);
	return 0;
}

static void stop_thread(struct emulator *emulator)
{
	if (!emulator->thread_runs)
		return;
	emulator->stopping = true;
	link_ring(emulator->link);
	pthread_join(emulator->thread, NULL);
	emulator->thread_runs = false;
}

static void report_exec(struct emulator *emulator)
{
	const char *slash = strrchr(emulator->program.path, '/');

	core_lock(emulator->host.core);
	guest_threads_switch_to(emulator, emulator->threads);
	core_task_exec(emulator->threads->task, slash ? slash + 1 : emulator->program.path);
	core_unlock(emulator->host.core);
}

static int await_plugin(struct emulator *emulator, struct sonde_error *error)
{
	while (!emulator->link->greeted && !emulator->drained)
		link_sleep(&emulator->link->greeted, 0, GREETING_CHECK_NS);
	if (emulator->link->greeted)
		return 0;
	child_wait(emulator->child, true);
	error_set(error, ENOTSUP, "QEMU %u.%u did not load %s", emulator->qemu.major,
		  emulator->qemu.minor, emulator->qemu.plugin);
	error_remedy(error, "see its message above, and try a QEMU from 7.2 to 10.2");
	return -ENOTSUP;
}

int emulator_start(struct backend_command *command, struct sonde_error *error)
{
	struct emulator *emulator = emulator_of(command);
	int result;

	report_exec(emulator);
	result = start_thread(emulator, error) ?: child_release(emulator->child, error);
	if (!result)
		result = await_plugin(emulator, error);
	if (result)
		stop_thread(emulator);
	return result;
}

static void tell_limits(const struct emulator *emulator)
{
	const struct notifier *notifier = &emulator->notifier;
	const struct link *link = emulator->link;

	if (emulator->failure)
		notify(notifier, "%s, so the rest of its run is missing",
		       emulator->failure == -ENOMEM
			       ? "memory ran out while following the program"
			       : "the program overwrote the emulator's memory");
	if (link->missed_blocks)
		notify(notifier,
		       "the program made more code than the emulator can keep, so the rest "
		       "of its run is missing");
	else if (link->missed_threads && !emulator->failure)
		notify(notifier, "%u threads are missing: the emulator follows %d at a time",
		       link->missed_threads, LINK_QUEUES);
	if (link->execs)
		notify(notifier,
		       "the emulator does not follow exec, so what ran after one is missing");
	if (link->refused_execs)
		notify(notifier, "an exec failed, as QEMU starts no foreign program without "
				 "binfmt_misc; give that program to --emulate itself");
}

static void tell_device_faults(const struct emulator *emulator)
{
	for (size_t i = 0; i < emulator->devices.count; i++) {
		struct machine_devices *devices = emulator->devices.items[i];

		if (devices->ops->tell)
			devices->ops->tell(devices, &emulator->notifier);
	}
}

int emulator_wait(struct backend_command *command, bool block)
{
	struct emulator *emulator = emulator_of(command);
	struct pollfd end = { .fd = command->poll_fd, .events = POLLIN };
	int result;

	if (command->ended)
		return 0;
	if (!emulator->thread_runs)
		return -ECHILD;
	emulator->awaited = block;
	while (block && !emulator->drained)
		poll(&end, 1, -1);
	if (!emulator->drained)
		return 0;
	result = child_wait(emulator->child, true);
	command->ended = true;
	command->wait_status = emulator->child->wait_status;
	command->usage = emulator->child->usage;
	tell_limits(emulator);
	tell_device_faults(emulator);
	return result;
}

int emulator_signal(struct backend_command *command, int signal)
{
	return child_signal(emulator_of(command)->child, signal);
}

void emulator_free_command(struct backend_command *command)
{
	struct emulator *emulator = emulator_of(command);

	stop_thread(emulator);
	if (emulator->child) {
		child_wait(emulator->child, false);
		child_free(emulator->child);
	}
	emulator->child = NULL;
}

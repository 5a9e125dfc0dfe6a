/* The course of a count: start, delay, waiting for the end, and readings. */
#include "stat/stat.h"

#include <poll.h>
#include <time.h>

#include "base/options.h"
#include "core/choose.h"
#include "emulator/emulator.h"

#define NS_PER_MS 1000000ULL
#define NS_PER_SECOND 1000000000ULL
/* How often to look for an end that no descriptor announces. */
#define LOOK_PERIOD_NS 20000000ULL

static uint64_t since_start_ns(const struct sonde_stat *stat)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec - stat->start_ns;
}

static int check_split(const struct sonde_stat *stat, struct sonde_error *error)
{
	uint32_t split = stat->options.split;

	if (split == SONDE_STAT_BY_CPU && stat->target.kind != TARGET_CPUS)
		return fail(error, EINVAL, "counts by CPU need whole CPUs: add -a or -C");
	if (split == SONDE_STAT_BY_THREAD && stat->target.kind != TARGET_TASKS)
		return fail(error, EINVAL, "counts by thread need running tasks: add -p or -t");
	if (split > SONDE_STAT_BY_THREAD)
		return fail(error, EINVAL, "there is no such way to split counts");
	return 0;
}

static int prepare(struct sonde_stat *stat, struct sonde_error *error)
{
	const struct sonde_stat_options *options = &stat->options;
	struct launch_options launch = { .argv = options->command };
	int result = 0;

	if (options->command && options->command[0])
		result = stat->backend->ops->launch(stat->backend, &launch, &stat->command, error);
	if (!result)
		result = target_init(&stat->target, stat->backend, options->target,
				     stat->command ? stat->command->pid : 0, error);
	if (!result)
		result = check_split(stat, error);
	if (!result)
		result = stat_open_events(stat, error);
	if (!result && stat_make_rows(stat))
		result = fail_memory(error);
	return result;
}

int stat_new_on(struct backend *backend, const struct sonde_stat_options *options,
		struct sonde_stat **stat, struct sonde_error *error)
{
	struct sonde_stat *made = malloc(sizeof(*made));
	int result;

	if (!made) {
		backend_free(backend);
		return fail_memory(error);
	}
	*made = (struct sonde_stat){ .options = *options,
				     .notifier = { options->notice, options->notice_context },
				     .backend = backend };
	result = prepare(made, error);
	if (result)
		sonde_stat_free(made);
	else
		*stat = made;
	return result;
}

static int stat_emulated(const struct sonde_stat_options *options, struct sonde_stat **stat,
			 struct sonde_error *error)
{
	const struct notifier notifier = { options->notice, options->notice_context };
	const struct emulator_request request = { .emulation = options->emulation,
						  .command = options->command,
						  .backend = options->backend,
						  .target = options->target,
						  .notifier = &notifier };
	struct backend *backend;

	return emulator_backend_new(&request, &backend, error)
		       ?: stat_new_on(backend, options, stat, error);
}

int sonde_stat_new(const struct sonde_stat_options *options, struct sonde_stat **stat,
		   struct sonde_error *error)
{
	struct sonde_stat_options ours;
	struct backend *backend;
	int result = options_copy(&ours, sizeof(ours), options, error);
	const char *name;

	if (result)
		return result;
	if (ours.emulation)
		return stat_emulated(&ours, stat, error);
	/* Where the kernel refuses, resource usage tells all that the core could count, and does
	 * not disturb the command. */
	name = ours.backend && strcmp(ours.backend, "auto") != 0 ? ours.backend : "kernel";
	result = backend_choose(name, NULL, &backend, error);
	return result ? result : stat_new_on(backend, &ours, stat, error);
}

static void read_thread_usages(struct sonde_stat *stat)
{
	for (size_t i = 0; i < stat->usages.count; i++)
		usage_of_thread(stat->backend->root, stat->target.threads.items[i].tid,
				&stat->usages.items[i].now);
}

static void keep_usages(struct sonde_stat *stat)
{
	for (size_t i = 0; i < stat->usages.count; i++)
		stat->usages.items[i].before = stat->usages.items[i].now;
}

static int begin_counting(struct sonde_stat *stat)
{
	bool at_exec = stat->target.kind == TARGET_COMMAND && !stat->options.delay_ns;

	stat->counting = true;
	read_thread_usages(stat);
	/* A command's figures start at zero, and what /proc shows only leaves out its set-up. */
	for (size_t kind = 0; at_exec && stat->usages.count && kind < USAGE_KIND_COUNT; kind++)
		stat->usages.items[0].now.known[kind] = true;
	keep_usages(stat);
	return at_exec ? 0 : event_set_enable(&stat->set, true);
}

int sonde_stat_start(struct sonde_stat *stat, struct sonde_error *error)
{
	int result;

	if (stat->started)
		return fail(error, EALREADY, "counting has already started");
	result = stat->options.delay_ns ? 0 : begin_counting(stat);
	if (result)
		return fail_system(error, result, "cannot enable the events");
	stat->start_ns = since_start_ns(stat);
	stat->started = true;
	return stat->command ? stat->backend->ops->start_command(stat->command, error) : 0;
}

static void look_for_end(struct sonde_stat *stat, bool announced)
{
	struct backend_command *command = stat->command;
	uint64_t now_ns = since_start_ns(stat);

	if (command && announced && stat->usages.count)
		usage_of_thread(stat->backend->root, command->pid, &stat->first_thread);
	if (command && (announced || command->poll_fd < 0))
		stat->backend->ops->wait_command(command, false);
	stat->ended = command ? command->ended : target_has_ended(&stat->target);
	if (!stat->ended)
		return;
	stat->end_ns = now_ns;
	event_set_enable(&stat->set, false);
}

static void look_at_cpus(struct sonde_stat *stat)
{
	stat->cpus_seen_ns = since_start_ns(stat);
	hotplug_look(&stat->target.hotplug, &stat->notifier);
}

static int sleep_for(struct sonde_stat *stat, uint64_t span_ns)
{
	struct pollfd end = { .fd = stat->command ? stat->command->poll_fd : -1, .events = POLLIN };
	struct timespec span;

	if (end.fd < 0)
		span_ns = MIN(span_ns, stat->command ? LOOK_PERIOD_NS / 20 : LOOK_PERIOD_NS);
	if (stat->target.kind == TARGET_CPUS)
		span_ns = MIN(span_ns, HOTPLUG_LOOK_MS * NS_PER_MS);
	span = (struct timespec){ .tv_sec = (time_t)MIN(span_ns / NS_PER_SECOND, INT32_MAX),
				  .tv_nsec = (long)(span_ns % NS_PER_SECOND) };
	if (ppoll(&end, 1, &span, NULL) < 0)
		return negative_code(errno);
	look_for_end(stat, end.revents);
	if (!stat->ended &&
	    since_start_ns(stat) - stat->cpus_seen_ns >= HOTPLUG_LOOK_MS * NS_PER_MS)
		look_at_cpus(stat);
	return 0;
}

int sonde_stat_wait(struct sonde_stat *stat, uint64_t until_ns)
{
	int result = stat->started ? 0 : -EINVAL;

	stat->ended |= stat->command && stat->command->ended;
	while (!result && !stat->ended) {
		uint64_t now_ns = since_start_ns(stat), wake_ns = until_ns;

		if (!stat->counting && now_ns >= stat->options.delay_ns) {
			stat->covered_from_ns = now_ns;
			result = begin_counting(stat);
			continue;
		}
		if (!stat->counting)
			wake_ns = MIN(wake_ns, stat->options.delay_ns);
		result = sleep_for(stat, wake_ns > now_ns ? wake_ns - now_ns : 0);
		if (since_start_ns(stat) >= until_ns)
			break;
	}
	return result ? result : stat->ended;
}

static void read_usages(struct sonde_stat *stat)
{
	if (!stat->usages.count)
		return;
	if (stat->target.kind == TARGET_TASKS)
		read_thread_usages(stat);
	else if (stat->ended)
		usage_of_command(&stat->command->usage, &stat->first_thread,
				 &stat->usages.items[0].now);
	else
		stat->usages.items[0].now = (struct task_usage){ 0 };
	/* /proc does not say which thread started a new one, or what those that ended did. */
	if (stat->target.kind == TARGET_TASKS && !stat->options.no_inherit &&
	    target_count_new_threads(&stat->target)) {
		for (size_t i = 0; i < stat->usages.count; i++)
			stat->usages.items[i].now = (struct task_usage){ 0 };
	}
}

int sonde_stat_read(struct sonde_stat *stat, const struct sonde_stat_reading **reading,
		    struct sonde_error *error)
{
	struct sonde_stat_reading *made = &stat->reading;
	int result;

	if (!stat->started)
		return fail(error, EINVAL, "counting has not started");
	made->time_ns =
		MAX(stat->ended ? stat->end_ns : since_start_ns(stat), stat->covered_from_ns);
	made->elapsed_ns = made->time_ns - stat->covered_from_ns;
	made->has_times =
		stat->ended && stat->target.kind == TARGET_COMMAND && !stat->backend->guest;
	if (made->has_times) {
		made->user_ns = timeval_ns(stat->command->usage.ru_utime);
		made->system_ns = timeval_ns(stat->command->usage.ru_stime);
	}
	read_usages(stat);
	result = stat_read_rows(stat, error);
	look_at_cpus(stat);
	keep_usages(stat);
	stat->covered_from_ns = made->time_ns;
	*reading = made;
	return result;
}

int sonde_stat_signal(struct sonde_stat *stat, int signal)
{
	return stat->command ? stat->backend->ops->signal_command(stat->command, signal) : -ESRCH;
}

int sonde_stat_command_status(const struct sonde_stat *stat)
{
	return stat->command && stat->command->ended ? stat->command->wait_status : -ECHILD;
}

void sonde_stat_free(struct sonde_stat *stat)
{
	if (!stat)
		return;
	event_set_close(&stat->set);
	target_free(&stat->target);
	if (stat->command)
		stat->backend->ops->free_command(stat->command);
	event_list_free(&stat->list);
	backend_free(stat->backend);
	array_free(&stat->usages);
	array_free(&stat->rows);
	free(stat->counts);
	free(stat);
}

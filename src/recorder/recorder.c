#include <sonde/recorder.h>

#include <sys/eventfd.h>
#include <unistd.h>

#include "base/options.h"
#include "core/choose.h"
#include "emulator/emulator.h"
#include "recorder/attributes.h"
#include "recorder/aux_plan.h"
#include "recorder/checks.h"
#include "recorder/clock.h"
#include "recorder/description.h"
#include "recorder/existing.h"
#include "recorder/rounds.h"

struct sonde_recorder {
	struct sonde_recorder_options options;
	struct notifier notifier;
	int stop_fd, dump_fd;
	bool tried;
	bool command_started;
	uint64_t started_ms;

	struct backend *backend;
	struct backend_command *command; /* or NULL */
	struct target target;
	struct target tracked; /* the same tasks, on every CPU and in any cgroup */
	struct rig rig;
	struct roster roster;
	struct collector collector;

	struct description description;
	struct archive *archive;
	struct worker *worker; /* from a successful start to the end of the run */
};

static int find_targets(struct sonde_recorder *recorder, struct sonde_error *error)
{
	const struct sonde_target *choice = recorder->options.target;
	pid_t pid = recorder->command ? recorder->command->pid : 0;
	struct sonde_target wider;
	int result = target_init(&recorder->target, recorder->backend, choice, pid, error)
			     ?: options_copy(&wider, sizeof(wider), choice, error);

	if (result)
		return result;
	wider.size = sizeof(wider);
	wider.cpus = wider.cgroups = NULL;
	wider.all_cpus = recorder->target.kind == TARGET_CPUS;
	return target_init(&recorder->tracked, recorder->backend, &wider, pid, error);
}

static int open_events(struct sonde_recorder *recorder, struct sonde_error *error)
{
	struct plan plan = { .options = &recorder->options,
			     .backend = recorder->backend,
			     .target = &recorder->target,
			     .tracked = &recorder->tracked,
			     .notifier = &recorder->notifier };
	int alarms[ALARM_COUNT] = {
		[ALARM_STOP] = recorder->stop_fd,
		[ALARM_DUMP] = recorder->dump_fd,
		[ALARM_COMMAND] = recorder->command ? recorder->command->poll_fd : -1,
	};
	int result = find_targets(recorder, error) ?: plan_open(&plan, &recorder->rig, error);

	if (result)
		return result;
	if (roster_build(&recorder->roster, &recorder->rig) ||
	    collector_init(&recorder->collector, &recorder->rig, &recorder->roster, alarms,
			   recorder->options.flags))
		return fail_memory(error);
	return description_build(&recorder->description, &recorder->rig, &recorder->options, error);
}

static int choose_backend(struct sonde_recorder *recorder, struct sonde_error *error)
{
	const struct sonde_recorder_options *options = &recorder->options;
	const struct emulator_request request = { .emulation = options->emulation,
						  .command = options->command,
						  .backend = options->backend,
						  .target = options->target,
						  .notifier = &recorder->notifier };

	if (options->emulation)
		return emulator_backend_new(&request, &recorder->backend, error);
	return backend_choose(options->backend, &recorder->notifier, &recorder->backend, error);
}

static int prepare(struct sonde_recorder *recorder, struct sonde_error *error)
{
	const struct sonde_recorder_options *options = &recorder->options;
	struct launch_options launch = { .argv = options->command,
					 .stdout_to_stderr = output_is_stdout(options->output) };
	int result;

	recorder->stop_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	recorder->dump_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (recorder->stop_fd < 0 || recorder->dump_fd < 0)
		return fail_system(error, errno, "cannot create an eventfd");
	result = choose_backend(recorder, error);
	if (!result && options->command)
		result = recorder->backend->ops->launch(recorder->backend, &launch,
							&recorder->command, error);
	return result ?: open_events(recorder, error);
}

int sonde_recorder_new(const struct sonde_recorder_options *options,
		       struct sonde_recorder **recorder, struct sonde_error *error)
{
	struct sonde_recorder *made = calloc(1, sizeof(*made));
	int result;

	if (!made)
		return fail_memory(error);
	made->stop_fd = made->dump_fd = -1;
	result = options_copy(&made->options, sizeof(made->options), options, error);
	made->notifier = (struct notifier){ made->options.notice, made->options.notice_context };
	if (!result)
		result = recorder_settle_options(&made->options, error) ?: prepare(made, error);
	if (result)
		sonde_recorder_free(made);
	else
		*recorder = made;
	return result;
}

static bool watches_kernel(const struct event_list *list)
{
	for (size_t i = 0; i < list->all.count; i++) {
		if (!(list->all.items[i].attr.flags & ATTR_EXCLUDE_KERNEL))
			return true;
	}
	return false;
}

static int describe_trace(struct sonde_recorder *recorder, struct sonde_error *error)
{
	struct buffer records = { 0 };
	int result = aux_plan_preamble(&recorder->rig, &records) ? fail_memory(error) : 0;

	for (size_t at = 0; !result && at < records.size_bytes;) {
		struct sonde_record record = record_at(records.bytes + at, false);

		result = archive_add(recorder->archive, &record, error);
		at += record.size_bytes;
	}
	buffer_free(&records);
	return result;
}

static int begin_file(struct sonde_recorder *recorder, struct sonde_error *error)
{
	struct archive_options archive = { .options = &recorder->options,
					   .roster = &recorder->roster,
					   .meta = &recorder->description.meta,
					   .arch = recorder->backend->arch };
	int result = archive_open(&archive, &recorder->archive, error)
			     ?: describe_trace(recorder, error);

	if (!result && !recorder->backend->user_samples_only && watches_kernel(&recorder->rig.list))
		result = existing_kernel(recorder->archive, recorder->backend, &recorder->notifier,
					 error);
	if (!result && recorder->target.kind == TARGET_COMMAND)
		result = existing_command(recorder->archive, recorder->command->pid,
					  recorder->options.command[0], error);
	return result;
}

/* Tracking is on before /proc is read. So whatever changes meanwhile also has a record from the
 * kernel, which comes later in the file and puts it right. */
static int attach(struct sonde_recorder *recorder, struct sonde_error *error)
{
	bool data = attributes_tracking_flags(&recorder->options) & ATTR_MMAP_DATA;
	struct rig *rig = &recorder->rig;
	bool has_tracker = rig->tracker.slots;
	int result = 0;

	if (has_tracker)
		result = event_set_enable(&rig->tracker, true);
	else if (!recorder->options.delay_ms)
		result = rig_engage(rig, 0);
	if (!result) {
		result = existing_tasks(recorder->archive, &recorder->target, data, error);
		if (result)
			return result;
		if (has_tracker && !recorder->options.delay_ms)
			result = rig_engage(rig, 0);
	}
	return result ? fail_system(error, result, "cannot turn the events on") : 0;
}

/* The file has its name before the command runs, so no moment of the command is without one. */
static int set_off(struct sonde_recorder *recorder, struct sonde_error *error)
{
	struct worker_options worker = { .archive = recorder->archive,
					 .roster = &recorder->roster,
					 .queue_limit_bytes = recorder->options.queue_bytes,
					 .alarm_fd = recorder->stop_fd };
	int result = worker_start(&worker, &recorder->worker);

	if (result)
		return fail_system(error, result, "cannot start a thread");
	archive_publish(recorder->archive);
	if (recorder->command) {
		result = recorder->backend->ops->start_command(recorder->command, error);
		recorder->command_started = !result;
	}
	recorder->started_ms = recorder_now_ms();
	return result ?: archive_commit(recorder->archive, error);
}

static int stop_worker(struct sonde_recorder *recorder, struct sonde_error *error)
{
	struct worker *worker = recorder->worker;

	recorder->worker = NULL;
	return worker ? worker_finish(worker, error) : 0;
}

int sonde_recorder_start(struct sonde_recorder *recorder, struct sonde_error *error)
{
	int result;

	if (recorder->tried)
		return fail(error, EALREADY, "a recorder runs only once");
	recorder->tried = true;
	result = begin_file(recorder, error);
	if (!result && recorder->target.kind != TARGET_COMMAND)
		result = attach(recorder, error);
	if (!result)
		result = archive_flush(recorder->archive, error) ?: set_off(recorder, error);
	if (result) {
		stop_worker(recorder, NULL);
		rig_disable(&recorder->rig);
		archive_free(recorder->archive);
		recorder->archive = NULL;
	}
	return result;
}

/* Each step is taken even after a failure, and the first failure is the one described. */
static int record(struct sonde_recorder *recorder, struct sonde_error *error)
{
	struct rounds_parts parts = { .options = &recorder->options,
				      .notifier = &recorder->notifier,
				      .rig = &recorder->rig,
				      .collector = &recorder->collector,
				      .worker = recorder->worker,
				      .target = &recorder->target,
				      .command = recorder->command,
				      .dump_fd = recorder->dump_fd,
				      .started_ms = recorder->started_ms };
	int result = rounds_run(&parts, error), later;

	rig_close(&recorder->rig);
	later = stop_worker(recorder, result ? NULL : error);
	result = result ?: later;
	later = archive_finish(recorder->archive, result ? NULL : error);
	return result ?: later;
}

int sonde_recorder_run(struct sonde_recorder *recorder, struct sonde_error *error)
{
	int result = recorder->worker ? 0 : sonde_recorder_start(recorder, error);

	return result ?: record(recorder, error);
}

static void raise_alarm(int fd)
{
	int saved_errno = errno;

	eventfd_write(fd, 1);
	errno = saved_errno;
}

void sonde_recorder_stop(struct sonde_recorder *recorder)
{
	raise_alarm(recorder->stop_fd);
}

int sonde_recorder_dump(struct sonde_recorder *recorder)
{
	uint64_t flags = recorder->options.flags;

	if (!(flags & SONDE_RECORD_SNAPSHOT) &&
	    (!(flags & (SONDE_RECORD_OVERWRITE | SONDE_RECORD_SWITCH_OUTPUT)) ||
	     output_is_stdout(recorder->options.output)))
		return -EINVAL;
	raise_alarm(recorder->dump_fd);
	return 0;
}

const struct sonde_recorder_summary *sonde_recorder_summary(const struct sonde_recorder *recorder)
{
	static const struct sonde_recorder_event_summary *const no_events[] = { NULL };
	static const struct sonde_recorder_summary nothing = { .path = "", .events = no_events };
	const struct sonde_recorder_summary *summary =
		recorder->archive ? archive_summary(recorder->archive) : NULL;

	return summary && summary->path ? summary : &nothing;
}

int sonde_recorder_wait(struct sonde_recorder *recorder, int signal)
{
	const struct backend_ops *ops = recorder->backend->ops;
	int result;

	if (!recorder->command_started)
		return -ECHILD;
	if (signal)
		ops->signal_command(recorder->command, signal);
	result = ops->wait_command(recorder->command, true);
	return result ? result : recorder->command->wait_status;
}

void sonde_recorder_free(struct sonde_recorder *recorder)
{
	if (!recorder)
		return;
	stop_worker(recorder, NULL);
	archive_free(recorder->archive);
	description_free(&recorder->description);
	collector_free(&recorder->collector);
	roster_free(&recorder->roster);
	rig_free(&recorder->rig);
	target_free(&recorder->tracked);
	target_free(&recorder->target);
	if (recorder->command)
		recorder->backend->ops->free_command(recorder->command);
	backend_free(recorder->backend);
	if (recorder->stop_fd >= 0)
		close(recorder->stop_fd);
	if (recorder->dump_fd >= 0)
		close(recorder->dump_fd);
	free(recorder);
}

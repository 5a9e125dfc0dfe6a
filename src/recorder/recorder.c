#include <sonde/recorder.h>

#include <sys/eventfd.h>
#include <unistd.h>

#include "base/options.h"
#include "core/choose.h"
#include "recorder/collector.h"
#include "recorder/description.h"
#include "recorder/existing.h"
#include "recorder/plan.h"
#include "recorder/worker.h"

enum {
	/* The longest time between passes over the rings. A record is in the file after two. */
	ROUND_MS = 100
};

enum recorder_state {
	RECORDER_READY,
	RECORDER_TRIED,
	RECORDER_STARTED, /* the command was run */
};

struct sonde_recorder {
	struct sonde_recorder_options options;
	struct notifier notifier;
	enum recorder_state state;
	int stop_fd;

	struct backend *backend;
	struct backend_command *command;
	struct cpu_list cpus;
	struct event_list list;
	struct event_set set;
	struct roster roster;
	struct collector collector;

	struct description description;
	struct output output;
	struct stream *stream;
	struct sonde_recorder_summary summary;
};

static int open_events(struct sonde_recorder *recorder, struct sonde_error *error)
{
	struct plan plan = { .options = &recorder->options,
			     .backend = recorder->backend,
			     .list = &recorder->list,
			     .notifier = &recorder->notifier };
	int result = recorder->backend->ops->cpus(recorder->backend, &recorder->cpus);

	if (result)
		return fail_system(error, result, "cannot list the CPUs");
	/* The kernel lets an inherited event have a ring only if it is bound to a CPU. */
	plan.targets = (struct event_targets){ .cpus = recorder->cpus.items,
					       .cpu_count = recorder->cpus.count,
					       .tids = &recorder->command->pid,
					       .tid_count = 1 };
	return plan_open(&plan, &recorder->set, error);
}

static int prepare(struct sonde_recorder *recorder, struct sonde_error *error)
{
	struct launch_options launch = { .argv = recorder->options.command,
					 .stdout_to_stderr =
						 output_is_stdout(recorder->options.output) };
	int alarms[ALARM_COUNT], result;

	recorder->stop_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (recorder->stop_fd < 0)
		return fail_system(error, errno, "cannot create an eventfd");
	result = backend_choose(recorder->options.backend, &recorder->notifier, &recorder->backend,
				error);
	if (result)
		return result;
	result = recorder->backend->ops->launch(recorder->backend, &launch, &recorder->command,
						error);
	if (!result)
		result = open_events(recorder, error);
	if (result)
		return result;
	alarms[ALARM_STOP] = recorder->stop_fd;
	alarms[ALARM_COMMAND] = recorder->command->poll_fd;
	if (roster_build(&recorder->roster, &recorder->set) ||
	    collector_init(&recorder->collector, &recorder->set, &recorder->roster, alarms))
		return fail_memory(error);
	return description_build(&recorder->description, &recorder->set, &recorder->options, error);
}

int sonde_recorder_new(const struct sonde_recorder_options *options,
		       struct sonde_recorder **recorder, struct sonde_error *error)
{
	struct sonde_recorder *made = calloc(1, sizeof(*made));
	int result;

	if (!made)
		return fail_memory(error);
	made->stop_fd = made->output.fd = -1;
	result = options_copy(&made->options, sizeof(made->options), options, error);
	if (!made->options.output)
		made->options.output = "perf.data";
	made->notifier = (struct notifier){ made->options.notice, made->options.notice_context };
	if (!result)
		result = plan_check_options(&made->options, error);
	if (!result)
		result = prepare(made, error);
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

static int begin_file(struct sonde_recorder *recorder, struct sonde_error *error)
{
	const struct sonde_recorder_options *options = &recorder->options;
	struct stream_options stream = {
		.roster = &recorder->roster,
		.meta = &recorder->description.meta,
		.output = &recorder->output,
		.name = output_is_stdout(options->output) ? "standard output" : options->output,
		.compression_level = (int)options->compression_level,
		.arch = recorder->backend->arch,
		.notifier = recorder->notifier,
	};
	uint64_t id = recorder->set.rings.items[0].owner->id;
	int result = output_open(&recorder->output, options->output, error);

	if (!result)
		result = stream_open(&stream, &recorder->stream, error);
	if (!result && !recorder->backend->user_samples_only && watches_kernel(&recorder->list))
		result = existing_kernel(recorder->stream, id, recorder->backend->root,
					 &recorder->notifier, error);
	if (!result)
		result = existing_command(recorder->stream, id, recorder->command->pid,
					  options->command[0], error);
	return result ? result : stream_end_round(recorder->stream, error);
}

static int collect(struct sonde_recorder *recorder, struct worker *worker,
		   struct sonde_error *error)
{
	struct backend_command *command = recorder->command;
	struct buffer batch = { 0 };
	bool last = false;
	int result = 0;

	while (!result && !last) {
		int alarms = collector_wait(&recorder->collector, ROUND_MS);

		if (alarms < 0) {
			result = alarms;
			break;
		}
		if (alarms & 1 << ALARM_COMMAND || command->poll_fd < 0)
			recorder->backend->ops->wait_command(command, false);
		last = alarms & 1 << ALARM_STOP || command->ended;
		if (last)
			event_set_enable(&recorder->set, false);
		result = collector_drain(&recorder->collector, &batch);
		if (!result)
			result = worker_submit(worker, &batch);
	}
	buffer_free(&batch);
	return result ? fail_system(error, result, "cannot read the rings") : 0;
}

/* A LOST record names whichever event wrote next, and the last loss gets none. These are exact. */
static int add_lost_counts(struct sonde_recorder *recorder, struct sonde_error *error)
{
	struct event_set *set = &recorder->set;
	int result = 0;

	for (size_t site = 0; site < set->site_count; site++) {
		for (size_t event = 0; !result && event < set->list->all.count; event++) {
			struct sideband lost = { .type = PERF_RECORD_LOST_SAMPLES };
			struct event_reading reading;

			if (event_set_read(set, site, event, &reading) || !reading.lost)
				continue;
			lost.lost.count = reading.lost;
			result = stream_add_own(recorder->stream,
						event_set_slot(set, site, event)->id, &lost, error);
		}
	}
	return result;
}

/* Each step is taken even after a failure, and the first failure is the one described. */
static int end_file(struct sonde_recorder *recorder, int result, struct sonde_error *error)
{
	int later;

	if (!result)
		result = add_lost_counts(recorder, error);
	event_set_close(&recorder->set);
	later = stream_finish(recorder->stream, &recorder->summary, result ? NULL : error);
	result = result ? result : later;
	later = output_close(&recorder->output);
	if (later && !result)
		return fail_system(error, later, "cannot write %s", recorder->options.output);
	return result;
}

static int start(struct sonde_recorder *recorder, struct sonde_error *error)
{
	int result = recorder->backend->ops->start_command(recorder->command, error);

	if (result)
		return result;
	recorder->state = RECORDER_STARTED;
	return output_commit(&recorder->output, error);
}

int sonde_recorder_run(struct sonde_recorder *recorder, struct sonde_error *error)
{
	struct worker *worker = NULL;
	int result, written;

	if (recorder->state != RECORDER_READY)
		return fail(error, EALREADY, "a recorder runs only once");
	recorder->state = RECORDER_TRIED;
	result = begin_file(recorder, error);
	if (!result) {
		result = worker_start(recorder->stream, &recorder->roster, recorder->stop_fd,
				      &worker);
		if (result)
			error_set_system(error, -result, "cannot start a thread");
	}
	if (!result)
		result = start(recorder, error);
	if (result) {
		if (worker)
			worker_finish(worker, NULL);
		output_close(&recorder->output);
		return result;
	}
	result = collect(recorder, worker, error);
	written = worker_finish(worker, result ? NULL : error);
	return end_file(recorder, result ? result : written, error);
}

void sonde_recorder_stop(struct sonde_recorder *recorder)
{
	int saved_errno = errno;

	eventfd_write(recorder->stop_fd, 1);
	errno = saved_errno;
}

const struct sonde_recorder_summary *sonde_recorder_summary(const struct sonde_recorder *recorder)
{
	return &recorder->summary;
}

int sonde_recorder_wait(struct sonde_recorder *recorder, int signal)
{
	const struct backend_ops *ops = recorder->backend->ops;
	int result;

	if (recorder->state != RECORDER_STARTED)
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
	stream_free(recorder->stream);
	output_close(&recorder->output);
	description_free(&recorder->description);
	collector_free(&recorder->collector);
	roster_free(&recorder->roster);
	event_set_close(&recorder->set);
	event_list_free(&recorder->list);
	array_free(&recorder->cpus);
	if (recorder->command)
		recorder->backend->ops->free_command(recorder->command);
	backend_free(recorder->backend);
	if (recorder->stop_fd >= 0)
		close(recorder->stop_fd);
	free(recorder);
}

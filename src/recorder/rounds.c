#include "recorder/rounds.h"

#include <sys/eventfd.h>

#include "recorder/clock.h"
#include "recorder/governor.h"
#include "recorder/waits.h"
#include "recorder/watch.h"

#define NEVER UINT64_MAX

enum {
	/* The longest time between passes over the rings. A record is in the file after two. */
	ROUND_MS = 100,
	LAZY_ROUND_MS = 180, /* while no ring holds what --mmap-flush asks for */
	LOSS_COUNT_INTERVAL_MS = 200,
};

struct rounds {
	struct rounds_parts parts;
	struct governor governor;
	struct watch *watch; /* NULL unless waits are timed */
	struct buffer batch;
	uint64_t now_ms;
	uint64_t passed_ms; /* when the rings were last read */
	uint64_t enable_ms, switch_ms, revived_ms;
	uint64_t cpus_seen_ms;
	bool took_snapshot;
	uint64_t counted_ms, counted_overflows; /* when losses were last counted */
};

static int wait_ms(const struct rounds *rounds)
{
	uint64_t until_ms = rounds->passed_ms + ROUND_MS;

	if (rounds->watch)
		return WAITS_LOOK_MS;
	if (until_ms <= rounds->now_ms)
		until_ms = rounds->passed_ms + LAZY_ROUND_MS;
	until_ms = MIN(until_ms, MIN(rounds->enable_ms, rounds->switch_ms));
	return until_ms > rounds->now_ms ? (int)(until_ms - rounds->now_ms) : 0;
}

static bool has_ended(const struct rounds *rounds, int alarms)
{
	struct backend_command *command = rounds->parts.command;

	if (command && (alarms & 1 << ALARM_COMMAND || command->poll_fd < 0))
		rounds->parts.rig->set.backend->ops->wait_command(command, false);
	return alarms & 1 << ALARM_STOP || (command && command->ended) ||
	       target_has_ended(rounds->parts.target);
}

static int pass(struct rounds *rounds)
{
	struct collector *collector = rounds->parts.collector;
	int result = collector_drain(collector, &rounds->batch);

	rounds->passed_ms = rounds->now_ms;
	if (rounds->watch)
		watch_look(rounds->watch, &rounds->batch, false);
	if (collector->counts.throttles && rounds->now_ms - rounds->revived_ms >= ROUND_MS / 2) {
		rounds->revived_ms = rounds->now_ms;
		rig_revive(rounds->parts.rig);
	}
	/* Counting as it goes keeps the figures of each event if the recorder is killed. */
	if (!result && collector->counts.overflows > rounds->counted_overflows &&
	    rounds->now_ms - rounds->counted_ms >= LOSS_COUNT_INTERVAL_MS) {
		rounds->counted_overflows = collector->counts.overflows;
		rounds->counted_ms = rounds->now_ms;
		result = collector_count_losses(collector, &rounds->batch);
	}
	if (rounds->governor.limit_percent > 0 && rounds->enable_ms == NEVER)
		governor_look(&rounds->governor, rounds->now_ms,
			      recorder_clock_ns(CLOCK_THREAD_CPUTIME_ID) +
				      worker_cpu_time_ns(rounds->parts.worker),
			      &rounds->batch);
	if (!result && rounds->batch.failed)
		result = -ENOMEM;
	return result ?: worker_submit(rounds->parts.worker, &rounds->batch, BATCH_ROUND);
}

/* The forward rings come last, so that the file has the mappings of all its samples. */
static int end_file(struct rounds *rounds, enum batch_kind kind)
{
	struct collector *collector = rounds->parts.collector;
	int result = collector_snapshot(collector, &rounds->batch);

	if (!result)
		result = collector_drain(collector, &rounds->batch);
	if (rounds->watch)
		watch_look(rounds->watch, &rounds->batch, true);
	if (!result)
		result = collector_count_losses(collector, &rounds->batch);
	rounds->passed_ms = rounds->now_ms;
	return result ?: worker_submit(rounds->parts.worker, &rounds->batch, kind);
}

static int dump_if_due(struct rounds *rounds, int alarms)
{
	const struct sonde_recorder_options *options = rounds->parts.options;
	eventfd_t requests;
	bool asked = alarms & 1 << ALARM_DUMP && !eventfd_read(rounds->parts.dump_fd, &requests);
	bool ends_file =
		asked && options->flags & (SONDE_RECORD_OVERWRITE | SONDE_RECORD_SWITCH_OUTPUT);
	int result = 0;

	if (rounds->now_ms >= rounds->switch_ms) {
		rounds->switch_ms = rounds->now_ms + options->switch_interval_ms;
		ends_file = true;
	}
	if (asked && options->flags & SONDE_RECORD_SNAPSHOT) {
		rounds->took_snapshot = true;
		result = collector_snapshot_trace(rounds->parts.collector, &rounds->batch);
	}
	return result || !ends_file ? result : end_file(rounds, BATCH_DUMP);
}

/* Without any snapshot there would be nothing to show for the run. */
static bool last_snapshot_is_due(const struct rounds *rounds)
{
	uint64_t flags = rounds->parts.options->flags;

	return flags & SONDE_RECORD_SNAPSHOT_AT_EXIT ||
	       (flags & SONDE_RECORD_SNAPSHOT && !rounds->took_snapshot);
}

static void look_at_cpus(struct rounds *rounds)
{
	rounds->cpus_seen_ms = rounds->now_ms;
	hotplug_look(&rounds->parts.target->hotplug, rounds->parts.notifier);
}

static int loop(struct rounds *rounds)
{
	const struct rounds_parts *parts = &rounds->parts;
	int result = 0;

	while (!result) {
		int alarms = collector_wait(parts->collector, wait_ms(rounds));

		if (alarms < 0)
			return alarms;
		rounds->now_ms = recorder_now_ms();
		if (rounds->now_ms >= rounds->enable_ms) {
			rounds->enable_ms = NEVER;
			rig_engage(parts->rig, 0);
		}
		result = dump_if_due(rounds, alarms);
		if (result || has_ended(rounds, alarms))
			break;
		if (rounds->now_ms - rounds->cpus_seen_ms >= HOTPLUG_LOOK_MS)
			look_at_cpus(rounds);
		if (rounds->watch || rounds->now_ms - rounds->passed_ms >= LAZY_ROUND_MS ||
		    collector_holds(parts->collector, parts->options->flush_bytes))
			result = pass(rounds);
	}
	return result;
}

int rounds_run(const struct rounds_parts *parts, struct sonde_error *error)
{
	const struct sonde_recorder_options *options = parts->options;
	uint64_t now_ms = recorder_now_ms();
	struct rounds rounds = {
		.parts = *parts,
		.governor = { .rig = parts->rig,
			      .counts = &parts->collector->counts,
			      .limit_percent = options->max_overhead_percent },
		.now_ms = now_ms,
		.passed_ms = now_ms,
		.enable_ms = options->delay_ms ? parts->started_ms + options->delay_ms : NEVER,
		.switch_ms = options->switch_interval_ms
				     ? parts->started_ms + options->switch_interval_ms
				     : NEVER,
	};
	cpu_set_t home;
	bool moves = options->flags & (SONDE_RECORD_AFFINITY_CPU | SONDE_RECORD_AFFINITY_NODE) &&
		     !sched_getaffinity(0, sizeof(home), &home);
	int result = 0;

	if (parts->rig->times_waits)
		result = watch_new(parts->collector->roster, parts->target, &rounds.watch);
	if (!result)
		result = loop(&rounds);
	rig_disable(parts->rig);
	look_at_cpus(&rounds);
	if (!result && last_snapshot_is_due(&rounds))
		result = collector_snapshot_trace(parts->collector, &rounds.batch);
	if (!result)
		result = end_file(&rounds, BATCH_LAST);
	if (moves)
		sched_setaffinity(0, sizeof(home), &home);
	watch_free(rounds.watch);
	buffer_free(&rounds.batch);
	return result ? fail_system(error, result, "cannot read the rings") : 0;
}

#include "recorder/checks.h"

#include <time.h>

#include "base/array.h"
#include "base/error.h"

#define KNOWN_FLAGS (2ULL * SONDE_RECORD_SNAPSHOT_AT_EXIT - 1)
#define DURATION_MAX_MS (UINT64_MAX >> 24) /* so that it can be added to a time in nanoseconds */

enum {
	COMPRESSION_LEVEL_MAX = 22,
	DEFAULT_QUEUE_BYTES = 256 << 20,
};

static int check_ranges(const struct sonde_recorder_options *options, struct sonde_error *error)
{
	if (options->period > INT64_MAX)
		return fail(error, EINVAL, "the period is too large");
	if (options->call_graph > SONDE_CALL_GRAPH_LBR)
		return fail(error, EINVAL, "unknown kind of call graph");
	if (options->flags & ~KNOWN_FLAGS)
		return fail(error, EINVAL, "unknown flag in the options");
	if (options->stack_copy_bytes > STACK_COPY_MAX_BYTES)
		return fail(error, EINVAL, "a copy of the stack has at most %d bytes",
			    STACK_COPY_MAX_BYTES);
	if (options->ring_bytes > RING_MAX_BYTES || options->aux_ring_bytes > RING_MAX_BYTES)
		return fail(error, EINVAL, "a ring has at most %d MiB", RING_MAX_BYTES >> 20);
	if (options->snapshot_bytes > (options->aux_ring_bytes ?: RING_MAX_BYTES))
		return fail(error, EINVAL,
			    "a snapshot cannot be larger than the AUX area (-m ,SIZE)");
	if (options->compression_level > COMPRESSION_LEVEL_MAX)
		return fail(error, EINVAL, "the compression level is at most %d",
			    COMPRESSION_LEVEL_MAX);
	if (options->delay_ms > DURATION_MAX_MS || options->switch_interval_ms > DURATION_MAX_MS)
		return fail(error, EINVAL, "the delay or interval is too long");
	if (!(options->max_overhead_percent >= 0 && options->max_overhead_percent <= 100))
		return fail(error, EINVAL, "the overhead is a percentage from 0 to 100");
	return 0;
}

static bool has_both(uint64_t flags, uint64_t first, uint64_t second)
{
	return flags & first && flags & second;
}

static int check_conflicts(const struct sonde_recorder_options *options, struct sonde_error *error)
{
	uint64_t flags = options->flags;
	bool overwrite = flags & SONDE_RECORD_OVERWRITE;
	const struct {
		bool found;
		const char *what;
	} conflicts[] = {
		{ options->frequency_hz && options->period, "a frequency and a period" },
		{ has_both(flags, SONDE_RECORD_PERIOD, SONDE_RECORD_NO_PERIOD),
		  "--period and --no-period" },
		{ has_both(flags, SONDE_RECORD_USER_ONLY, SONDE_RECORD_KERNEL_ONLY),
		  "--all-user and --all-kernel" },
		{ has_both(flags, SONDE_RECORD_AFFINITY_CPU, SONDE_RECORD_AFFINITY_NODE),
		  "affinity to CPUs and to nodes" },
		{ options->branch_filter && options->call_graph == SONDE_CALL_GRAPH_LBR,
		  "a branch filter and --call-graph lbr" },
		{ overwrite && options->max_overhead_percent > 0,
		  "--overwrite and --max-overhead" },
		{ overwrite && options->switch_size_bytes,
		  "--overwrite and a size for --switch-output" },
		{ has_both(flags, SONDE_RECORD_OFF_CPU,
			   SONDE_RECORD_OVERWRITE | SONDE_RECORD_SWITCH_OUTPUT),
		  "--off-cpu and --overwrite or --switch-output" },
		{ flags & SONDE_RECORD_OFF_CPU &&
			  (options->max_overhead_percent > 0 || options->delay_ms),
		  "--off-cpu and --max-overhead or --delay" },
		{ has_both(flags, SONDE_RECORD_OFF_CPU, SONDE_RECORD_CLOCK) &&
			  options->clock_id != CLOCK_MONOTONIC,
		  "--off-cpu and a clock other than monotonic" },
		{ flags & SONDE_RECORD_OFF_CPU && options->call_graph == SONDE_CALL_GRAPH_LBR,
		  "--off-cpu and --call-graph lbr" },
	};

	for (size_t i = 0; i < COUNT_OF(conflicts); i++) {
		if (conflicts[i].found)
			return fail(error, EINVAL, "%s cannot both be set", conflicts[i].what);
	}
	return 0;
}

/* A wait is stored later than its stack is taken, and keeps only a call chain until then. */
static void settle_stacks_of_waits(struct sonde_recorder_options *options)
{
	if (options->call_graph == SONDE_CALL_GRAPH_FP ||
	    options->call_graph == SONDE_CALL_GRAPH_DWARF)
		notify(&(struct notifier){ options->notice, options->notice_context },
		       "--off-cpu unwinds while recording, as --call-graph auto does");
	else if (options->call_graph)
		return;
	options->call_graph = SONDE_CALL_GRAPH_AUTO;
}

int recorder_settle_options(struct sonde_recorder_options *options, struct sonde_error *error)
{
	if (!options->output)
		options->output = "perf.data";
	if (!options->queue_bytes)
		options->queue_bytes = DEFAULT_QUEUE_BYTES;
	if (options->command && !options->command[0])
		options->command = NULL;
	if (options->switch_size_bytes || options->switch_interval_ms)
		options->flags |= SONDE_RECORD_SWITCH_OUTPUT;
	if (options->snapshot_bytes || options->flags & SONDE_RECORD_SNAPSHOT_AT_EXIT)
		options->flags |= SONDE_RECORD_SNAPSHOT;
	if (options->flags & SONDE_RECORD_PER_THREAD)
		options->flags |= SONDE_RECORD_NO_INHERIT;
	if (options->flags & SONDE_RECORD_OFF_CPU && !(options->flags & SONDE_RECORD_CLOCK)) {
		options->flags |= SONDE_RECORD_CLOCK;
		options->clock_id = CLOCK_MONOTONIC;
	}
	if (options->flags & SONDE_RECORD_OFF_CPU)
		settle_stacks_of_waits(options);
	return check_ranges(options, error) ?: check_conflicts(options, error);
}

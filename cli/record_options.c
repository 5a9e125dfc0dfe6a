#include "record_options.h"

#include <stdlib.h>
#include <string.h>

#include "messages.h"
#include "record_values.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Options that set one of the recorder's flags. */
static const struct flag_option {
	char letter;
	const char *name;
	uint64_t flag;
	const char *help;
} flag_options[] = {
	{ 0, "overwrite", SONDE_RECORD_OVERWRITE, "keep only the latest samples, for dumps" },
	{ 'd', "data", SONDE_RECORD_DATA_ADDRESSES, "record data addresses" },
	{ 'W', "weight", SONDE_RECORD_WEIGHTS, "record the hardware's weight, such as a latency" },
	{ 'P', "period", SONDE_RECORD_PERIOD, "record the period in every sample" },
	{ 0, "no-period", SONDE_RECORD_NO_PERIOD, "record it in none" },
	{ 0, "sample-cpu", SONDE_RECORD_CPU, "record each sample's CPU" },
	{ 's', "stat", SONDE_RECORD_THREAD_COUNTS, "record each thread's count" },
	{ 0, "off-cpu", SONDE_RECORD_OFF_CPU, "also time the waits, with their stacks" },
	{ 0, "switch-events", SONDE_RECORD_SWITCHES, "record context switches" },
	{ 'i', "no-inherit", SONDE_RECORD_NO_INHERIT, "do not follow new threads and children" },
	{ 0, "per-thread", SONDE_RECORD_PER_THREAD, "the same, with a ring for each thread" },
	{ 0, "all-user", SONDE_RECORD_USER_ONLY, "sample user space alone" },
	{ 0, "all-kernel", SONDE_RECORD_KERNEL_ONLY, "sample the kernel alone" },
};

#define VALUE(letter, name, target, value_name, help, parser) \
	OPTION(letter, name, CALLBACK, target, value_name, help), .parse = record_parse_##parser
#define ALWAYS_SO(letter, name) VALUE(letter, name, NULL, NULL, NULL, nothing)

/* Returns the index of the command, as options_parse() does. */
static int parse(struct record_request *request, const struct option_spec *flag_specs, int argc,
		 char **argv)
{
	struct sonde_recorder_options *options = &request->options;
	bool call_graph = false;
	const struct option_spec specs[] = {
		EVENT_OPTIONS(&request->events, "what to sample (default: cycles, or cpu-clock)"),
		{ VALUE('F', "freq", &options->frequency_hz, "HZ",
			"samples per second of CPU time, or max (default: 999)", frequency) },
		{ OPTION('c', "count", NUMBER, &options->period, "N",
			 "take a sample every N events") },
		{ VALUE(0, "max-overhead", options, "PERCENT",
			"lower the rate when it costs more, or loses samples", overhead) },
		{ OPTION('g', NULL, FLAG, &call_graph, NULL, "record stacks: --call-graph auto") },
		{ VALUE(0, "call-graph", options, "MODE", "auto[,BYTES], fp, dwarf[,BYTES] or lbr",
			call_graph) },
		{ VALUE('b', "branch-any", &options->branch_filter, NULL,
			"record the last taken branches", branch_any) },
		{ VALUE('j', "branch-filter", &options->branch_filter, "KINDS",
			"the same for some kinds, such as any_call,u", branch_filter) },
		TARGET_OPTIONS(&request->target),
		{ VALUE('D', "delay", &options->delay_ms, "MS", "start sampling so much later",
			delay) },
		{ VALUE('k', "clockid", options, "CLOCK", "the clock of times, such as monotonic",
			clock) },
		{ OPTION('o', "output", STRING, &options->output, "FILE",
			 "where to write; - is standard output (default: perf.data)") },
		{ OPTION('z', "compression-level", NUMBER, &options->compression_level, "LEVEL",
			 "compress with zstd, at level 1 to 22 (default: 1)"),
		  .implied_value = "1" },
		{ VALUE(0, "max-size", &options->max_size_bytes, "SIZE",
			"stop at this size, with B, K, M or G", bytes) },
		{ VALUE(0, "switch-output", options, "WHEN",
			"start a new file on SIGUSR2, at a size or after a time", switch_output),
		  .implied_value = "signal" },
		{ VALUE('S', "snapshot", options, "[e][SIZE]",
			"keep the latest trace, and save it on SIGUSR2; e: also at exit", snapshot),
		  .implied_value = "" },
		{ VALUE('m', "mmap-pages", options, "SIZE[,AUX]",
			"each CPU's ring and trace area, in pages or with B, K, M or G",
			ring_sizes) },
		{ VALUE(0, "mmap-flush", &options->flush_bytes, "SIZE",
			"read the rings less often while they hold less", bytes) },
		{ VALUE(0, "max-queue", &options->queue_bytes, "SIZE",
			"memory for what waits to be written (default: 256M)", bytes) },
		{ VALUE(0, "affinity", options, "node|cpu", "read each ring from its node or CPU",
			affinity) },
		{ OPTION(0, "backend", STRING, &options->backend, "NAME",
			 "kernel or core (default: the core only if the kernel refuses)") },
		EMULATION_OPTIONS(&request->emulation),
		{ OPTION('q', "quiet", FLAG, &request->quiet, NULL, "print nothing but errors") },
		{ VALUE(0, "aio", NULL, "N", NULL, aio), .implied_value = "1" },
		{ ALWAYS_SO('T', "timestamp") },
		{ ALWAYS_SO('N', "no-buildid-cache") },
		{ ALWAYS_SO('B', "no-buildid") },
		{ ALWAYS_SO(0, "buildid-mmap") },
		{ ALWAYS_SO(0, "no-bpf-event") },
		{ 0 },
	};
	const struct usage usage = {
		.command = "record",
		.operands = "[--] [COMMAND [ARGUMENT...]]",
		.summary = "Samples a command with its threads and children, or what runs already.",
		.example = "sonde record -g -- make -j2",
		.options = specs,
		.more_options = flag_specs,
	};
	int first = options_parse(&usage, argc, argv);

	if (call_graph && !options->call_graph)
		options->call_graph = SONDE_CALL_GRAPH_AUTO;
	return first;
}

static int parse_with_flags(struct record_request *request, int argc, char **argv)
{
	struct option_spec specs[COUNT_OF(flag_options) + 1] = { 0 };
	bool given[COUNT_OF(flag_options)] = { false };
	int first;

	for (size_t i = 0; i < COUNT_OF(flag_options); i++) {
		const struct flag_option *option = &flag_options[i];

		specs[i] = (struct option_spec){ OPTION(option->letter, option->name, FLAG,
							&given[i], NULL, option->help) };
	}
	first = parse(request, specs, argc, argv);
	for (size_t i = 0; i < COUNT_OF(flag_options); i++)
		request->options.flags |= given[i] ? flag_options[i].flag : 0;
	return first;
}

int record_request_parse(struct record_request *request, int argc, char **argv)
{
	struct sonde_recorder_options *options = &request->options;
	const char *mistake;
	int first;

	*request = (struct record_request){
		.options = { .size = sizeof(*options), .target = &request->target },
		.target = { .size = sizeof(request->target) },
	};
	first = parse_with_flags(request, argc, argv);
	if (first < 0)
		return first;
	mistake = emulation_choice_settle(&request->emulation, &options->emulation);
	if (mistake)
		return -usage_error("record", "%s", mistake) - 1;
	if (first == argc && !target_was_named(&request->target))
		return -usage_error("record", "name a command to record, or use -p or -a") - 1;
	request->command_line = calloc(argc + 2, sizeof(*request->command_line));
	if (!request->command_line) {
		say("out of memory");
		return -STATUS_FAILED - 1;
	}
	request->command_line[0] = "sonde";
	memcpy(request->command_line + 1, argv, argc * sizeof(*argv));
	options->command_line = request->command_line;
	options->command = first < argc ? argv + first : NULL;
	options->events = request->events.events;
	options->filters = (const char *const *)request->events.filters;
	return 0;
}

void record_request_free(struct record_request *request)
{
	event_choice_free(&request->events);
	free(request->command_line);
}

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <sonde/recorder.h>

#include "commands.h"
#include "messages.h"
#include "options.h"

enum {
	STATUS_SIGNAL_BASE = 128
};

static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP };

static struct sonde_recorder *running;
static volatile sig_atomic_t stopped_by;
static volatile sig_atomic_t stopped_from_terminal;

/* Reads a number of units, or of bytes if it ends in B, K, M or G. */
static bool read_size(const char *text, uint64_t unit_bytes, uint64_t *size_bytes)
{
	static const char suffixes[] = "BKMG";
	char *end;
	uint64_t count = strtoull(text, &end, 10);

	if (!isdigit((unsigned char)*text) || !count)
		return false;
	if (*end) {
		const char *suffix = strchr(suffixes, toupper((unsigned char)*end));

		if (!suffix || end[1])
			return false;
		unit_bytes = 1ULL << 10 * (suffix - suffixes);
	}
	return !__builtin_mul_overflow(count, unit_bytes, size_bytes);
}

static const char *parse_ring_size(void *target, const char *value)
{
	if (read_size(value, (uint64_t)sysconf(_SC_PAGESIZE), target))
		return NULL;
	return "expected a number of pages, or a size such as 512K";
}

static const char *parse_frequency(void *target, const char *value)
{
	uint64_t *frequency_hz = target;
	char *end;

	if (!strcmp(value, "max")) {
		*frequency_hz = UINT64_MAX;
		return NULL;
	}
	*frequency_hz = strtoull(value, &end, 10);
	if (isdigit((unsigned char)*value) && !*end && *frequency_hz)
		return NULL;
	return "expected a whole number above zero, or max";
}

static const char *parse_call_graph(void *target, const char *value)
{
	static const char *const modes[] = {
		[SONDE_CALL_GRAPH_NONE] = "no", [SONDE_CALL_GRAPH_AUTO] = "auto",
		[SONDE_CALL_GRAPH_FP] = "fp",	[SONDE_CALL_GRAPH_DWARF] = "dwarf",
		[SONDE_CALL_GRAPH_LBR] = "lbr",
	};
	struct sonde_recorder_options *options = target;
	size_t length = strcspn(value, ",");
	uint64_t size_bytes = 0;

	for (uint32_t mode = 0; mode < sizeof(modes) / sizeof(*modes); mode++) {
		if (strlen(modes[mode]) != length || strncmp(value, modes[mode], length) != 0)
			continue;
		if (value[length] && mode != SONDE_CALL_GRAPH_AUTO &&
		    mode != SONDE_CALL_GRAPH_DWARF)
			return "only auto and dwarf take a size";
		if (value[length] &&
		    (!read_size(value + length + 1, 1, &size_bytes) || size_bytes > UINT32_MAX))
			return "expected the size of the stack copy in bytes";
		options->call_graph = mode;
		options->stack_copy_bytes = (uint32_t)size_bytes;
		return NULL;
	}
	return "expected auto, fp, dwarf or lbr";
}

static void on_stop_signal(int number, siginfo_t *details, void *context)
{
	(void)context;
	stopped_by = number;
	stopped_from_terminal = number == SIGINT && details->si_code == SI_KERNEL;
	sonde_recorder_stop(running);
}

/* The command has been forked by now, and so keeps the dispositions that we were started with. */
static void catch_signals(bool catching)
{
	struct sigaction action = { .sa_handler = SIG_DFL }, before;

	if (catching)
		action = (struct sigaction){ .sa_sigaction = on_stop_signal,
					     .sa_flags = SA_SIGINFO };
	for (size_t i = 0; i < sizeof(stop_signals) / sizeof(*stop_signals); i++) {
		/* Under nohup, a hang-up is not a request to stop. */
		if (stop_signals[i] != SIGHUP ||
		    (!sigaction(SIGHUP, NULL, &before) && before.sa_handler != SIG_IGN))
			sigaction(stop_signals[i], &action, NULL);
	}
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);
}

static void print_summary(const struct sonde_recorder_summary *summary, const char *output)
{
	bool large = summary->size_bytes >= 1000000;
	char stacks[64] = "";

	/* Rounded down, so that 100% means all. */
	if (summary->unwound_stacks) {
		uint64_t permille = summary->complete_stacks * 1000 / summary->unwound_stacks;

		snprintf(stacks, sizeof(stacks), ", %.1f%% complete stacks", (double)permille / 10);
	}
	say("wrote %" PRIu64 " sample%s to %s (%.1f %s)%s, %" PRIu64 " lost, %.0f ms throttled",
	    summary->samples, summary->samples == 1 ? "" : "s",
	    strcmp(output, "-") != 0 ? output : "standard output",
	    (double)summary->size_bytes / (large ? 1e6 : 1e3), large ? "MB" : "kB", stacks,
	    summary->lost_samples, (double)summary->throttled_ns / 1e6);
	if (summary->lost_samples)
		say("warning: samples were lost; use larger rings (-m) or a lower rate (-F, -c)");
}

/* Ctrl-C has reached the command too, which may want time to tidy up. */
static int end_command(struct sonde_recorder *recorder, bool failed)
{
	int ending = failed || (stopped_by && !stopped_from_terminal) ? SIGTERM : 0;
	int status = sonde_recorder_wait(recorder, ending);

	if (failed || status < 0)
		return STATUS_FAILED;
	if (!WIFSIGNALED(status))
		return WEXITSTATUS(status);
	return STATUS_SIGNAL_BASE + (WTERMSIG(status) == ending ? stopped_by : WTERMSIG(status));
}

static int record(const struct sonde_recorder_options *options, bool quiet)
{
	struct sonde_error error;
	int result = sonde_recorder_new(options, &running, &error), status;

	if (result) {
		report_error(&error);
		return result == -EINVAL ? STATUS_USAGE : STATUS_FAILED;
	}
	catch_signals(true);
	result = sonde_recorder_run(running, &error);
	/* The file is safe, so another signal may end the wait for a command that will not stop. */
	catch_signals(false);
	if (result)
		report_error(&error);
	else if (!quiet)
		print_summary(sonde_recorder_summary(running), options->output);
	status = end_command(running, result);
	sonde_recorder_free(running);
	return status;
}

/* Returns the words, after an optional first, in a list that ends with NULL. */
static const char **word_list(const char *first, const char *const *words, size_t count)
{
	const char **list = calloc(count + 2, sizeof(*list));

	if (!list)
		return NULL;
	list[0] = first;
	for (size_t i = 0; i < count; i++)
		list[i + (first != NULL)] = words[i];
	return list;
}

static int record_with_lists(struct sonde_recorder_options *options,
			     const struct string_list *events, int argc, char **argv, bool quiet)
{
	const char **event_list = word_list(NULL, events->items, events->count);
	const char **command_line = word_list("sonde", (const char *const *)argv, argc);
	int status = STATUS_FAILED;

	options->events = event_list;
	options->command_line = command_line;
	if (event_list && command_line)
		status = record(options, quiet);
	else
		say("out of memory");
	free(event_list);
	free(command_line);
	return status;
}

int command_record(int argc, char **argv)
{
	struct sonde_recorder_options options = { .size = sizeof(options), .output = "perf.data" };
	struct string_list events = { 0 };
	bool call_graph = false, quiet = false;
	const struct option_spec specs[] = {
		{ OPTION('e', "event", LIST, &events, "EVENTS",
			 "what to sample (default: cycles, or else cpu-clock)") },
		{ OPTION('F', "freq", CALLBACK, &options.frequency_hz, "HZ",
			 "samples per second of CPU time, or max (default: 999)"),
		  .parse = parse_frequency },
		{ OPTION('c', "count", NUMBER, &options.period, "N",
			 "take a sample every N events") },
		{ OPTION('g', NULL, FLAG, &call_graph, NULL, "record stacks: --call-graph auto") },
		{ OPTION(0, "call-graph", CALLBACK, &options, "MODE",
			 "auto[,BYTES], fp, dwarf[,BYTES] or lbr"),
		  .parse = parse_call_graph },
		{ OPTION('m', "mmap-pages", CALLBACK, &options.ring_bytes, "SIZE",
			 "each CPU's ring, in pages or with B, K, M or G"),
		  .parse = parse_ring_size },
		{ OPTION('o', "output", STRING, &options.output, "FILE",
			 "where to write; - is standard output (default: perf.data)") },
		{ OPTION('z', "compression-level", NUMBER, &options.compression_level, "LEVEL",
			 "compress with zstd, at level 1 to 22 (default: 1)"),
		  .implied_value = "1" },
		{ OPTION(0, "backend", STRING, &options.backend, "NAME",
			 "kernel or core (default: the core only if the kernel refuses)") },
		{ OPTION('q', "quiet", FLAG, &quiet, NULL, "print nothing but errors") },
		{ 0 },
	};
	const struct usage usage = {
		.command = "record",
		.operands = "[--] COMMAND [ARGUMENT...]",
		.summary = "Runs a command and samples it, with its threads and children.",
		.example = "sonde record -g -- make -j2",
		.options = specs,
	};
	int first = options_parse(&usage, argc, argv), status;

	if (first < 0) {
		status = options_status(first);
	} else if (first == argc) {
		status = usage_error("record", "name a command to record");
	} else {
		if (call_graph && !options.call_graph)
			options.call_graph = SONDE_CALL_GRAPH_AUTO;
		options.command = argv + first;
		options.notice = quiet ? NULL : print_notice;
		status = record_with_lists(&options, &events, argc, argv, quiet);
	}
	free(events.items);
	return status;
}

#include "input.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "held_output.h"
#include "messages.h"

enum {
	PROGRESS_DELAY_NS = 500 * 1000 * 1000,
	PROGRESS_STEP_NS = 100 * 1000 * 1000,
};

static uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void erase_progress(struct input_arguments *arguments)
{
	if (arguments->progress_shown)
		fputs("\r\033[K", stderr);
	arguments->progress_shown = false;
}

static void show_progress(void *context, uint64_t done_bytes, uint64_t total_bytes)
{
	struct input_arguments *arguments = context;
	uint64_t now = now_ns();

	if (done_bytes == UINT64_MAX) {
		erase_progress(arguments);
		return;
	}
	if (now - arguments->started_ns < PROGRESS_DELAY_NS ||
	    now - arguments->shown_ns < PROGRESS_STEP_NS)
		return;
	if (total_bytes)
		fprintf(stderr, "\rsonde: reading, %.0f%%\033[K",
			100.0 * (double)done_bytes / (double)total_bytes);
	else
		fprintf(stderr, "\rsonde: reading, %" PRIu64 " MB\033[K", done_bytes / 1000000);
	arguments->shown_ns = now;
	arguments->progress_shown = true;
}

static void show_notice(void *context, const char *message)
{
	erase_progress(context);
	held_output_notice(NULL, message);
}

void input_arguments_init(struct input_arguments *arguments)
{
	struct sonde_input *input = &arguments->input;
	const struct option_spec options[] = {
		{ OPTION('i', "input", LIST, &arguments->paths, "FILE",
			 "read this recording (perf.data); - is standard input") },
		{ OPTION(0, "symfs", STRING, &input->symfs, "DIR",
			 "look for binaries under this folder") },
		{ OPTION(0, "kallsyms", STRING, &input->kallsyms, "FILE",
			 "take kernel names from a copy of /proc/kallsyms") },
		{ OPTION('k', "vmlinux", STRING, &input->vmlinux, "FILE",
			 "take kernel names from this image") },
		{ OPTION(0, "no-inline", FLAG, &input->no_inline, NULL,
			 "leave inlined functions out of stacks") },
		{ OPTION(0, "no-demangle", FLAG, &input->no_demangle, NULL,
			 "show names as the binary has them") },
		{ OPTION(0, "no-itrace", FLAG, &input->no_itrace, NULL,
			 "do not decode hardware trace") },
		{ OPTION(0, "itrace", STRING, &input->itrace, "WHAT",
			 "make samples of trace: i[PERIOD], b, c, r, e, g[DEPTH], l[COUNT]"),
		  .implied_value = "" },
		{ OPTION(0, "trust-code", FLAG, &input->trust_code, NULL,
			 "walk on where the code contradicts the trace, as OpenCSD does") },
		{ OPTION(0, "jobs", NUMBER, &input->jobs, "N",
			 "decode trace on N threads (one for each CPU)") },
		{ OPTION(0, "max-stack", NUMBER, &input->max_stack, "N",
			 "keep the N innermost frames of each stack") },
		{ OPTION('c', "comms", STRING, &input->comms, "LIST", "only these commands") },
		{ OPTION(0, "comm", STRING, &input->comms, "LIST", NULL) },
		{ OPTION(0, "pid", STRING, &input->pids, "LIST", "only these processes") },
		{ OPTION(0, "tid", STRING, &input->tids, "LIST", "only these threads") },
		{ OPTION('d', "dsos", STRING, &input->dsos, "LIST", "only these binaries") },
		{ OPTION(0, "dso", STRING, &input->dsos, "LIST", NULL) },
		{ OPTION('S', "symbols", STRING, &input->symbols, "LIST", "only these functions") },
		{ OPTION(0, "symbol", STRING, &input->symbols, "LIST", NULL) },
		{ OPTION('C', "cpu", STRING, &input->cpus, "LIST",
			 "only these CPUs, as in 0,2-3") },
		{ OPTION(0, "time", STRING, &input->time, "SPAN",
			 "only START,STOP in seconds, or 10%/2, or 0%-50%") },
		{ OPTION('f', "force", FLAG, &arguments->accepted, NULL, NULL) },
		{ 0 },
	};
	_Static_assert(sizeof(options) <= sizeof(arguments->options), "the options fit");

	*arguments = (struct input_arguments){ .input.size = sizeof(*input) };
	memcpy(arguments->options, options, sizeof(options));
}

const struct sonde_input *input_arguments_finish(struct input_arguments *arguments)
{
	static const char *const standard_input[] = { "-" };
	struct sonde_input *input = &arguments->input;
	struct stat status;

	input->paths = arguments->paths.items;
	input->path_count = arguments->paths.count;
	/* For "record -o - | report". An idle pipe from a parent process must not hide perf.data.
	 */
	if (!input->path_count && access("perf.data", F_OK) && !fstat(STDIN_FILENO, &status) &&
	    S_ISFIFO(status.st_mode)) {
		input->paths = standard_input;
		input->path_count = 1;
	}
	input->notice = show_notice;
	input->progress = isatty(STDERR_FILENO) ? show_progress : NULL;
	input->context = arguments;
	arguments->started_ns = now_ns();
	return input;
}

void input_arguments_free(struct input_arguments *arguments)
{
	free(arguments->paths.items);
}

int view_status(int result, const struct sonde_error *error)
{
	/* Whoever closed the pipe has seen enough. */
	if (!result || result == -EPIPE)
		return STATUS_OK;
	report_error(error);
	return result == -EINVAL ? STATUS_USAGE : STATUS_FAILED;
}

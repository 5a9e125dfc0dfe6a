/* A recorder on one thread writes to a pipe, which a live browser follows. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <sonde/recorder.h>

#include "browse.h"
#include "commands.h"
#include "held_output.h"
#include "input.h"
#include "messages.h"
#include "record_values.h"
#include "target.h"
#include "terminal.h"

enum {
	DEFAULT_DELAY_MS = 2000,
	DEFAULT_TEXT_ROWS = 20,
	PIPE_BYTES = 1 << 20,
	QUEUE_BYTES = 64 << 20,
	STANDARD_FD_COUNT = 3,
	STATUS_SIGNAL_BASE = 128,
};

struct top {
	struct sonde_recorder_options recording;
	struct sonde_target target;
	struct event_choice events;
	struct sonde_input input;
	struct sonde_report_options report;
	struct sonde_browser_options view;
	struct session session;

	char path[32]; /* of the pipe */
	int writer_fd; /* keeps the pipe open until the recorder has written all */
	struct sonde_recorder *recorder;
	int recorder_result;
	struct sonde_error recorder_error;
};

static const char *parse_delay(void *target, const char *value)
{
	const double least_seconds = 0.05, most_seconds = 86400;
	char *end;
	double seconds = strtod(value, &end);

	if (end == value || *end || !(seconds >= least_seconds && seconds <= most_seconds))
		return "expected seconds, from 0.05 to 86400";
	*(int *)target = (int)(seconds * 1000);
	return NULL;
}

/* The command inherits our descriptors, and must neither draw on the screen nor take its keys. */
static int prepare_recorder(struct top *top, struct sonde_error *error)
{
	int saved[STANDARD_FD_COUNT], ends[2], nothing, result;

	if (!top->session.on_screen || !top->recording.command || pipe2(ends, O_CLOEXEC))
		return sonde_recorder_new(&top->recording, &top->recorder, error);
	fcntl(ends[0], F_SETFL, O_NONBLOCK);
	top->session.output_fd = ends[0];
	nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
	held_output_begin();
	for (int fd = 0; fd < STANDARD_FD_COUNT; fd++) {
		saved[fd] = isatty(fd) ? fcntl(fd, F_DUPFD_CLOEXEC, STANDARD_FD_COUNT) : -1;
		if (saved[fd] >= 0)
			dup2(fd == STDIN_FILENO ? nothing : ends[1], fd);
	}
	result = sonde_recorder_new(&top->recording, &top->recorder, error);
	for (int fd = 0; fd < STANDARD_FD_COUNT; fd++) {
		if (saved[fd] >= 0) {
			dup2(saved[fd], fd);
			close(saved[fd]);
		}
	}
	close(nothing);
	close(ends[1]);
	return result;
}

static void *run_recorder(void *argument)
{
	struct top *top = argument;

	top->recorder_result = sonde_recorder_run(top->recorder, &top->recorder_error);
	close(top->writer_fd);
	eventfd_write(top->session.end_fd, 1);
	return NULL;
}

static void release_output(const struct top *top)
{
	const int most_reads = 64; /* as a child of the command may write on for ever */

	for (int i = 0; i < most_reads && held_output_read(top->session.output_fd) > 0; i++)
		;
	held_output_end();
}

/* The status of a command that ended by itself is passed on, as by record. */
static int end_command(struct top *top, bool ours_to_end)
{
	int status = sonde_recorder_wait(top->recorder, ours_to_end ? SIGTERM : 0);

	if (status < 0 || ours_to_end)
		return STATUS_OK;
	return WIFSIGNALED(status) ? STATUS_SIGNAL_BASE + WTERMSIG(status) : WEXITSTATUS(status);
}

static int watch(struct top *top)
{
	struct session *session = &top->session;
	struct sonde_error error;
	pthread_t thread;
	int result = pthread_create(&thread, NULL, run_recorder, top), status;
	bool ended;

	if (result) {
		close(top->writer_fd);
		say("cannot start a thread: %s", strerror(result));
		return STATUS_FAILED;
	}
	result = session_run(session, &error);
	sonde_recorder_stop(top->recorder);
	pthread_join(thread, NULL);
	ended = session->source_ended && !session->signal && !top->recorder_result;
	release_output(top);
	/* The screen is gone, so the last state stays behind as text. */
	if (!result && ended)
		result = sonde_browser_update(session->browser, true, &error)
				 ?: sonde_browser_print(session->browser, session->text_rows,
							STDOUT_FILENO, &error);
	status = end_command(top, !ended || target_was_named(&top->target));
	release_output(top);
	if (top->recorder_result)
		return report_error(&top->recorder_error);
	return result ? view_status(result, &error) : status;
}

static int explain_refusal(const struct top *top, int result, struct sonde_error *error)
{
	release_output(top);
	view_status(result, error);
	if (result != -EINVAL && top->target.all_cpus)
		say("to watch only your own programs, use 'sonde top -p PID' or 'sonde top "
		    "COMMAND'");
	return result == -EINVAL ? STATUS_USAGE : STATUS_FAILED;
}

static int run_top(struct top *top)
{
	const char *const paths[] = { top->path };
	struct sonde_error error;
	int ends[2], result, status;

	top->session.end_fd = eventfd(0, EFD_CLOEXEC);
	if (top->session.end_fd < 0 || pipe2(ends, O_CLOEXEC)) {
		say("cannot make a pipe: %s", strerror(errno));
		return STATUS_FAILED;
	}
	/* Writers open the pipe later, so that no process which the recorder forks is one. */
	close(ends[1]);
	fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES);
	snprintf(top->path, sizeof(top->path), "/proc/self/fd/%d", ends[0]);
	top->recording.output = top->path;
	top->input.paths = paths;
	top->input.path_count = 1;
	result = prepare_recorder(top, &error);
	if (result)
		return explain_refusal(top, result, &error);
	signal(SIGPIPE, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);
	top->writer_fd = open(top->path, O_WRONLY | O_CLOEXEC);
	if (top->writer_fd < 0) {
		say("cannot open %s: %s; top needs /proc", top->path, strerror(errno));
		status = STATUS_FAILED;
	} else {
		result = sonde_browser_new(&top->input, &top->view, &top->session.browser, &error);
		status = result ? view_status(result, &error) : watch(top);
	}
	sonde_recorder_free(top->recorder);
	sonde_browser_free(top->session.browser);
	return status;
}

static int parse(struct top *top, int argc, char **argv)
{
	struct sonde_recorder_options *recording = &top->recording;
	bool call_graph = false, stdio = false, tui = false;
	uint64_t rows = DEFAULT_TEXT_ROWS;
	const struct option_spec options[] = {
		TARGET_OPTIONS(&top->target),
		EVENT_OPTIONS(&top->events, "what to sample (default: cycles, or cpu-clock)"),
		{ OPTION('F', "freq", CALLBACK, &recording->frequency_hz, "HZ",
			 "samples per second of CPU time, or max (default: 999)"),
		  .parse = record_parse_frequency },
		{ OPTION('c', "count", NUMBER, &recording->period, "N",
			 "take a sample every N events") },
		{ OPTION('g', NULL, FLAG, &call_graph, NULL, "take stacks: --call-graph auto") },
		{ OPTION(0, "call-graph", CALLBACK, recording, "MODE",
			 "auto[,BYTES], fp, dwarf[,BYTES] or lbr"),
		  .parse = record_parse_call_graph },
		{ OPTION('m', "mmap-pages", CALLBACK, recording, "SIZE",
			 "each CPU's ring, in pages or with B, K, M or G"),
		  .parse = record_parse_ring_sizes },
		{ OPTION(0, "backend", STRING, &recording->backend, "NAME",
			 "kernel or core (default: the core only if the kernel refuses)") },
		{ OPTION('d', "delay", CALLBACK, &top->session.delay_ms, "SECONDS",
			 "between updates (default: 2)"),
		  .parse = parse_delay },
		{ OPTION('z', "zero", FLAG, &top->view.zero, NULL,
			 "forget earlier samples at each update") },
		{ OPTION('s', "sort", STRING, &top->report.sort, "KEYS",
			 "as for report (default: dso,symbol)") },
		{ OPTION(0, "no-children", FLAG, &top->report.no_children, NULL,
			 "rank by own weight, without callees") },
		{ OPTION('n', "show-nr-samples", FLAG, &top->report.show_samples, NULL,
			 "add a column of sample counts") },
		{ OPTION(0, "percent-limit", PERCENT, &top->report.percent_limit, "PERCENT",
			 "hide rows and branches under this share") },
		{ OPTION(0, "comms", STRING, &top->input.comms, "LIST", "only these commands") },
		{ OPTION(0, "dsos", STRING, &top->input.dsos, "LIST", "only these binaries") },
		{ OPTION(0, "symbols", STRING, &top->input.symbols, "LIST",
			 "only these functions") },
		{ OPTION('k', "vmlinux", STRING, &top->input.vmlinux, "FILE",
			 "take kernel names and code from this image") },
		{ OPTION(0, "stdio", FLAG, &stdio, NULL, "print each update as text") },
		{ OPTION(0, "tui", FLAG, &tui, NULL, "use the screen; the default on a terminal") },
		{ OPTION('E', "entries", NUMBER, &rows, "N", "rows of text (default: 20)") },
		{ 0 },
	};
	const struct usage usage = {
		.command = "top",
		.operands = "[--] [COMMAND [ARGUMENT...]]",
		.summary = "Show where the time goes, live: in a command, a process, or the whole "
			   "system.",
		.example = "sonde top -g -p 1234",
		.options = options,
	};
	int first = options_parse(&usage, argc, argv);

	if (first < 0)
		return first;
	if (call_graph && !recording->call_graph)
		recording->call_graph = SONDE_CALL_GRAPH_AUTO;
	recording->command = first < argc ? argv + first : NULL;
	recording->events = top->events.events;
	recording->filters = (const char *const *)top->events.filters;
	if (!recording->command && !target_was_named(&top->target))
		top->target.all_cpus = 1;
	if (top->report.sort && strstr(top->report.sort, "cpu"))
		recording->flags |= SONDE_RECORD_CPU;
	top->session.text_rows = rows;
	top->session.on_screen = !stdio && browse_is_possible(tui);
	top->view.ascii = terminal_is_ascii();
	return 0;
}

int command_top(int argc, char **argv)
{
	struct top top = {
		.recording = { .size = sizeof(top.recording),
			       .target = &top.target,
			       .queue_bytes = QUEUE_BYTES,
			       .notice = held_output_notice },
		.target = { .size = sizeof(top.target) },
		.input = { .size = sizeof(top.input), .notice = held_output_notice },
		.report = { .size = sizeof(top.report), .sort = "dso,symbol" },
		.view = { .size = sizeof(top.view), .report = &top.report, .live = true },
		.session = { .delay_ms = DEFAULT_DELAY_MS, .output_fd = -1 },
	};
	int result = parse(&top, argc, argv);
	int status = result < 0 ? options_status(result) : run_top(&top);

	event_choice_free(&top.events);
	session_pass_on_signal(&top.session);
	return status;
}

#include <ctype.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>

#include "commands.h"
#include "messages.h"
#include "stat_print.h"
#include "target.h"

#define NS_PER_MS 1000000ULL
/* A signal that comes just before a wait does not interrupt it, so no wait is longer than this. */
#define SLICE_NS (200 * NS_PER_MS)

enum {
	STATUS_SIGNAL_BASE = 128
};

struct job {
	struct sonde_stat_options options;
	struct stat_layout layout;
	struct stat_table table;
	uint64_t runs; /* zero for as many as fit before a signal */
	uint64_t interval_ms;
	uint64_t interval_limit;
	uint64_t timeout_ms;
	const char *output;
	bool append;
	int ended_with; /* the signal that the command was sent, or zero */
	bool failed;
};

static const int caught_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGCHLD };
#define CAUGHT_COUNT (sizeof(caught_signals) / sizeof(*caught_signals))

static volatile sig_atomic_t stopped_by;
static volatile sig_atomic_t stop_count;
static volatile sig_atomic_t stopped_from_terminal;

static void on_signal(int number, siginfo_t *details, void *context)
{
	(void)context;
	if (number == SIGCHLD)
		return;
	stopped_by = number;
	stop_count++;
	stopped_from_terminal = number == SIGINT && details->si_code == SI_KERNEL;
}

/* Done after each fork, so that the command keeps the dispositions that we were started with. */
static void catch_signals(struct sigaction before[CAUGHT_COUNT])
{
	struct sigaction action = { .sa_sigaction = on_signal,
				    .sa_flags = SA_SIGINFO | SA_RESTART };

	for (size_t i = 0; i < CAUGHT_COUNT; i++) {
		sigaction(caught_signals[i], NULL, &before[i]);
		if (caught_signals[i] != SIGHUP || before[i].sa_handler != SIG_IGN)
			sigaction(caught_signals[i], &action, NULL);
	}
}

static void fail_job(struct job *job, const char *what, int code)
{
	say("%s: %s", what, strerror(code));
	job->failed = true;
}

static void take_reading(struct job *job, struct sonde_stat *stat)
{
	const struct sonde_stat_reading *reading;
	struct sonde_error error;

	if (sonde_stat_read(stat, &reading, &error)) {
		job->failed = report_error(&error);
	} else if (!stat_table_add(&job->table, reading)) {
		fail_job(job, "cannot keep the counts", ENOMEM);
	} else if (job->interval_ms) {
		stat_print(&job->layout, &job->table);
		stat_table_free(&job->table);
	}
}

/* Ctrl-C has reached the command too, which may want time to tidy up. A second one ends it. */
static void end_command(struct job *job, struct sonde_stat *stat)
{
	int answered = stop_count, result = 0;

	if (!stopped_from_terminal && !sonde_stat_signal(stat, SIGTERM))
		job->ended_with = SIGTERM;
	while (job->options.command && (!result || result == -EINTR)) {
		if (stop_count != answered && !sonde_stat_signal(stat, SIGKILL))
			job->ended_with = SIGKILL;
		result = sonde_stat_wait(stat, UINT64_MAX);
	}
}

static uint64_t earlier(uint64_t a_ns, uint64_t b_ns)
{
	return a_ns < b_ns ? a_ns : b_ns;
}

static void follow(struct job *job, struct sonde_stat *stat)
{
	uint64_t step_ns = job->interval_ms * NS_PER_MS, reached_ns = 0;
	uint64_t due_ns = step_ns ? job->options.delay_ns + step_ns : UINT64_MAX;
	uint64_t last_ns = job->timeout_ms ? job->timeout_ms * NS_PER_MS : UINT64_MAX;
	bool enough = false;
	int result = 0;

	while (result != 1 && !stopped_by && !job->failed && !enough && reached_ns < last_ns) {
		uint64_t until_ns = earlier(earlier(due_ns, last_ns), reached_ns + SLICE_NS);

		result = sonde_stat_wait(stat, until_ns);
		if (result < 0 && result != -EINTR)
			fail_job(job, "cannot go on counting", -result);
		if (result)
			continue;
		reached_ns = until_ns;
		if (reached_ns == due_ns && due_ns != last_ns) {
			take_reading(job, stat);
			due_ns += step_ns;
			enough = job->layout.printed == job->interval_limit;
		}
	}
	if (result != 1)
		end_command(job, stat);
	if (!job->failed && !enough)
		take_reading(job, stat);
}

static int exit_status(const struct job *job, int wait_status)
{
	if (job->failed)
		return STATUS_FAILED;
	if (wait_status < 0)
		return STATUS_OK;
	if (!WIFSIGNALED(wait_status))
		return WEXITSTATUS(wait_status);
	if (WTERMSIG(wait_status) == job->ended_with)
		return stopped_by ? STATUS_SIGNAL_BASE + stopped_by : STATUS_OK;
	return STATUS_SIGNAL_BASE + WTERMSIG(wait_status);
}

/* The file is opened late, so that a mistake in the options does not empty it. */
static void open_output(struct job *job)
{
	time_t now = time(NULL);

	if (job->layout.out)
		return;
	job->layout.out = strcmp(job->output, "-") != 0
				  ? fopen(job->output, job->append ? "ae" : "we")
				  : stderr;
	if (!job->layout.out)
		fail_job(job, job->output, errno);
	else if (job->layout.out != stderr && !job->layout.json)
		fprintf(job->layout.out, "# started on %s\n", ctime(&now));
}

static int run_once(struct job *job)
{
	struct sigaction before[CAUGHT_COUNT];
	struct sonde_error error;
	struct sonde_stat *stat;
	int result = sonde_stat_new(&job->options, &stat, &error);

	if (result) {
		job->failed = report_error(&error);
		return result == -EINVAL ? STATUS_USAGE : STATUS_FAILED;
	}
	open_output(job);
	catch_signals(before);
	if (!job->failed && sonde_stat_start(stat, &error))
		job->failed = report_error(&error);
	if (!job->failed)
		follow(job, stat);
	result = sonde_stat_command_status(stat);
	sonde_stat_free(stat);
	for (size_t i = 0; i < CAUGHT_COUNT; i++)
		sigaction(caught_signals[i], &before[i], NULL);
	return exit_status(job, result);
}

static int run_job(struct job *job)
{
	int status = STATUS_OK;
	FILE *out;

	/* Whole lines at a time, so that the messages of the command do not land inside one. */
	setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
	for (uint64_t run = 0; (!job->runs || run < job->runs) && !job->failed && !stopped_by;
	     run++) {
		int latest = run_once(job);

		status = latest ? latest : status;
		job->options.notice = NULL;
	}
	if (job->table.rows)
		stat_print(&job->layout, &job->table);
	stat_table_free(&job->table);
	out = job->layout.out;
	if (out && out != stderr && (ferror(out) | fclose(out))) {
		say("cannot write to %s: %s", job->output, strerror(errno));
		return STATUS_FAILED;
	}
	return status;
}

static const char *parse_whole(void *target, const char *value)
{
	char *end;
	unsigned long long number = strtoull(value, &end, 10);

	if (!isdigit((unsigned char)*value) || *end || number > UINT32_MAX)
		return "expected a whole number below 2^32";
	*(uint64_t *)target = number;
	return NULL;
}

static const char *add_detail(void *target, const char *value)
{
	(void)value;
	++*(uint16_t *)target;
	return NULL;
}

static const char *find_conflict(const struct job *job, bool by_cpu, bool by_thread)
{
	const struct stat_layout *layout = &job->layout;

	if (!job->options.command && !target_was_named(layout->target))
		return "name a command, or a target with -p, -t, -a, -C or -G";
	if (by_cpu && by_thread)
		return "choose either -A or --per-thread";
	if (layout->json && layout->separator)
		return "choose either -x or --json";
	if (layout->separator && !layout->separator[0])
		return "-x needs a separator";
	if (job->runs != 1 && (!job->options.command || job->interval_ms || by_thread))
		return "-r needs a command, and goes with neither -I nor --per-thread";
	if (job->interval_limit && !job->interval_ms)
		return "--interval-count needs -I";
	return NULL;
}

int command_stat(int argc, char **argv)
{
	struct sonde_target target = { .size = sizeof(target) };
	struct job job = {
		.options = { .size = sizeof(job.options),
			     .target = &target,
			     .notice = print_notice },
		.layout = { .target = &target, .big_numbers = true },
		.runs = 1,
		.output = "-",
	};
	struct event_choice events = { 0 };
	struct emulation_choice emulation = { 0 };
	bool by_cpu = false, by_thread = false, no_inherit = false;
	uint64_t delay_ms = 0;
	const struct option_spec specs[] = {
		EVENT_OPTIONS(&events, "what to count; see 'sonde list'"),
		{ OPTION('d', "detailed", CALLBACK, &job.options.detail, NULL,
			 "add cache events; up to three times"),
		  .parse = add_detail },
		TARGET_OPTIONS(&target),
		{ OPTION('i', "no-inherit", FLAG, &no_inherit, NULL,
			 "leave out new threads and children") },
		{ OPTION('r', "repeat", CALLBACK, &job.runs, "N",
			 "average over N runs; 0 is until interrupted"),
		  .parse = parse_whole },
		{ OPTION('I', "interval-print", CALLBACK, &job.interval_ms, "MS",
			 "print the counts of each interval"),
		  .parse = parse_whole },
		{ OPTION(0, "interval-count", NUMBER, &job.interval_limit, "N",
			 "stop after N intervals") },
		{ OPTION('D', "delay", CALLBACK, &delay_ms, "MS", "wait before counting"),
		  .parse = parse_whole },
		{ OPTION(0, "timeout", CALLBACK, &job.timeout_ms, "MS", "stop after this time"),
		  .parse = parse_whole },
		{ OPTION('A', "no-aggr", FLAG, &by_cpu, NULL, "one row for each CPU") },
		{ OPTION(0, "per-thread", FLAG, &by_thread, NULL, "one row for each thread") },
		{ OPTION('x', "field-separator", STRING, &job.layout.separator, "TEXT",
			 "print CSV with this separator") },
		{ OPTION('j', "json", FLAG, &job.layout.json, NULL, "print a JSON object a line") },
		{ OPTION(0, "json-output", FLAG, &job.layout.json, NULL, NULL) },
		{ OPTION('B', "big-num", FLAG, &job.layout.big_numbers, NULL,
			 "separate thousands, unless --no-big-num") },
		{ OPTION('o', "output", STRING, &job.output, "FILE",
			 "where to print (default: standard error)") },
		{ OPTION(0, "append", FLAG, &job.append, NULL, "add to that file") },
		{ OPTION(0, "backend", STRING, &job.options.backend, "NAME",
			 "kernel, core or auto (default: auto)") },
		EMULATION_OPTIONS(&emulation),
		{ 0 },
	};
	const struct usage usage = {
		.command = "stat",
		.operands = "[[--] COMMAND [ARGUMENT...]]",
		.summary = "Counts events while a command, processes or CPUs run.",
		.example = "sonde stat -r 5 -e task-clock,page-faults -- make -j2",
		.options = specs,
	};
	int first = options_parse(&usage, argc, argv), status = options_status(first);

	if (first >= 0) {
		const char *conflict;

		job.options.command = job.layout.command = first < argc ? argv + first : NULL;
		job.options.events = events.events;
		job.options.filters = (const char *const *)events.filters;
		job.options.delay_ns = delay_ms * NS_PER_MS;
		job.options.no_inherit = no_inherit;
		if (by_cpu || by_thread)
			job.options.split = by_cpu ? SONDE_STAT_BY_CPU : SONDE_STAT_BY_THREAD;
		if (job.layout.separator && !strcmp(job.layout.separator, "\\t"))
			job.layout.separator = "\t";
		job.layout.intervals = job.interval_ms;
		job.layout.repeated = job.runs != 1;
		conflict = emulation_choice_settle(&emulation, &job.options.emulation)
				   ?: find_conflict(&job, by_cpu, by_thread);
		status = conflict ? usage_error("stat", "%s", conflict) : run_job(&job);
	}
	event_choice_free(&events);
	return status;
}

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>

#include "commands.h"
#include "messages.h"
#include "record_options.h"
#include "record_summary.h"

enum {
	STATUS_SIGNAL_BASE = 128
};

static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP };

static struct sonde_recorder *running;
static volatile sig_atomic_t stopped_by;
static volatile sig_atomic_t stopped_from_terminal;

static void on_stop_signal(int number, siginfo_t *details, void *context)
{
	(void)context;
	stopped_by = number;
	stopped_from_terminal = number == SIGINT && details->si_code == SI_KERNEL;
	sonde_recorder_stop(running);
}

static void on_dump_signal(int number)
{
	(void)number;
	sonde_recorder_dump(running);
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

/* Ctrl-C has reached the command too, which may want time to tidy up. */
static int end_command(struct sonde_recorder *recorder, bool failed, bool only_times)
{
	bool unwanted = stopped_by ? !stopped_from_terminal : only_times;
	int ending = failed || unwanted ? SIGTERM : 0;
	int status = sonde_recorder_wait(recorder, ending);

	if (!failed && status == -ECHILD)
		return STATUS_OK; /* a signal is the usual end of a recording without a command */
	if (failed || status < 0)
		return STATUS_FAILED;
	if (!WIFSIGNALED(status))
		return WEXITSTATUS(status);
	if (WTERMSIG(status) == ending && !stopped_by)
		return STATUS_OK; /* the targets ended first */
	return STATUS_SIGNAL_BASE + (WTERMSIG(status) == ending ? stopped_by : WTERMSIG(status));
}

static int record(const struct sonde_recorder_options *options)
{
	bool dumps = options->flags &
		     (SONDE_RECORD_OVERWRITE | SONDE_RECORD_SWITCH_OUTPUT | SONDE_RECORD_SNAPSHOT);
	struct sigaction dump = { .sa_handler = on_dump_signal, .sa_flags = SA_RESTART };
	struct sonde_error error;
	int result = sonde_recorder_new(options, &running, &error), status;

	if (result) {
		report_error(&error);
		return result == -EINVAL ? STATUS_USAGE : STATUS_FAILED;
	}
	catch_signals(true);
	if (dumps)
		sigaction(SIGUSR2, &dump, NULL);
	result = sonde_recorder_run(running, &error);
	/* The file is safe, so another signal may end the wait for a command that will not stop. */
	catch_signals(false);
	if (dumps)
		signal(SIGUSR2, SIG_IGN);
	if (result)
		report_error(&error);
	status = end_command(running, result, options->target->pids || options->target->tids);
	sonde_recorder_free(running);
	return status;
}

int command_record(int argc, char **argv)
{
	struct record_request request;
	int result = record_request_parse(&request, argc, argv), status;

	if (!request.quiet) {
		request.options.notice = print_notice;
		request.options.file_done = record_print_summary;
	}
	status = result ? options_status(result) : record(&request.options);
	record_request_free(&request);
	return status;
}

#include "browse.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "held_output.h"
#include "input.h"
#include "messages.h"
#include "terminal.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
	FIRST_UPDATE_MS = 500, /* on the screen, so that it is not empty for long */
	KEY_REDRAW = 'L' - '@',
	OVER = 1,
};

enum {
	WATCH_SIGNALS,
	WATCH_KEYS,
	WATCH_END,
	WATCH_OUTPUT,
	WATCH_COUNT
};

static const int caught_signals[] = {
	SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGCONT, SIGWINCH
};

/* Signals may reach any thread, and curses is not safe in a handler, so they become bytes. */
static int signal_pipe[2];

static void on_signal(int number)
{
	int saved_errno = errno;
	unsigned char byte = (unsigned char)number;

	(void)!write(signal_pipe[1], &byte, 1);
	errno = saved_errno;
}

static void set_handler(int number, void (*handler)(int))
{
	struct sigaction action = { .sa_handler = handler, .sa_flags = SA_RESTART }, before;

	/* What we were started to ignore stays ignored, as under nohup. */
	if (!sigaction(number, NULL, &before) && before.sa_handler != SIG_IGN)
		sigaction(number, &action, NULL);
}

static void set_handlers(void (*handler)(int))
{
	for (size_t i = 0; i < COUNT_OF(caught_signals); i++)
		set_handler(caught_signals[i], handler);
}

static int take_signals(struct session *session)
{
	unsigned char number;

	while (read(signal_pipe[0], &number, 1) == 1) {
		if (number == SIGTSTP) {
			if (session->on_screen)
				terminal_leave();
			set_handler(SIGTSTP, SIG_DFL);
			raise(SIGTSTP);
			set_handler(SIGTSTP, on_signal);
		} else if (number != SIGCONT && number != SIGWINCH) {
			session->signal = number;
			return OVER;
		} else if (session->on_screen) {
			terminal_reset();
		}
	}
	return 0;
}

static int take_keys(struct session *session, struct sonde_error *error)
{
	int result = 0;

	for (uint32_t key; !result && terminal_read_key(&key);) {
		if (key == KEY_REDRAW)
			terminal_reset();
		else
			result = sonde_browser_press(session->browser, key, error);
	}
	return result;
}

static int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static int update(struct session *session, struct sonde_error *error)
{
	int result = sonde_browser_update(session->browser, false, error);

	if (result || session->on_screen)
		return result;
	return sonde_browser_print(session->browser, session->text_rows, STDOUT_FILENO, error);
}

static int serve(struct session *session, struct sonde_error *error)
{
	struct pollfd polls[WATCH_COUNT] = {
		[WATCH_SIGNALS] = { .fd = signal_pipe[0], .events = POLLIN },
		[WATCH_KEYS] = { .fd = session->on_screen ? STDIN_FILENO : -1, .events = POLLIN },
		[WATCH_END] = { .fd = session->end_fd, .events = POLLIN },
		[WATCH_OUTPUT] = { .fd = session->output_fd, .events = POLLIN },
	};
	bool early = session->on_screen && session->delay_ms > FIRST_UPDATE_MS, stale = true;
	int64_t due_ms = now_ms() + (early ? FIRST_UPDATE_MS : session->delay_ms);
	int result = 0;

	while (!result) {
		int64_t left_ms = due_ms - now_ms();

		if (session->delay_ms && left_ms <= 0) {
			result = update(session, error);
			due_ms = now_ms() + session->delay_ms;
			stale = true;
			continue;
		}
		if (session->on_screen && stale)
			terminal_draw(session->browser);
		if (poll(polls, WATCH_COUNT, session->delay_ms ? (int)left_ms : -1) < 0)
			continue;
		stale = polls[WATCH_SIGNALS].revents || polls[WATCH_KEYS].revents;
		if (polls[WATCH_OUTPUT].revents && !held_output_read(session->output_fd))
			polls[WATCH_OUTPUT].fd = -1;
		session->source_ended = polls[WATCH_END].revents;
		result = take_signals(session);
		if (session->source_ended || polls[WATCH_KEYS].revents & ~POLLIN)
			result = OVER;
		if (!result && polls[WATCH_KEYS].revents)
			result = take_keys(session, error);
	}
	return result == OVER ? 0 : result;
}

static int fail_to(struct sonde_error *error, const char *action)
{
	*error = (struct sonde_error){ .code = errno && errno != EINVAL ? errno : EIO };
	snprintf(error->message, sizeof(error->message), "cannot %s: %s", action,
		 strerror(error->code));
	return -error->code;
}

int session_run(struct session *session, struct sonde_error *error)
{
	int result;

	/* It stays open, as a handler may still be running on another thread. */
	if (pipe2(signal_pipe, O_CLOEXEC | O_NONBLOCK))
		return fail_to(error, "make a pipe");
	/* Curses installs no handlers of its own where it finds some. */
	set_handlers(on_signal);
	if (session->on_screen && !terminal_open()) {
		result = fail_to(error, "set up the terminal");
	} else {
		result = serve(session, error);
		if (session->on_screen)
			terminal_close();
	}
	set_handlers(SIG_DFL);
	return result;
}

void session_pass_on_signal(const struct session *session)
{
	if (session->signal && session->signal != SIGINT)
		raise(session->signal);
}

bool browse_is_possible(bool asked)
{
	const char *problem = terminal_problem();

	if (problem && asked)
		say("warning: %s, so this is plain text", problem);
	return !problem;
}

bool browse_suits(const struct sonde_report_options *report, bool asked)
{
	return !report->stats && !report->header && !report->header_only &&
	       !report->field_separator && browse_is_possible(asked);
}

int browse_recording(const struct sonde_input *input, const struct sonde_report_options *report)
{
	struct sonde_browser_options options = { .size = sizeof(options),
						 .report = report,
						 .ascii = terminal_is_ascii() };
	struct session session = { .on_screen = true, .end_fd = -1, .output_fd = -1 };
	struct sonde_error error;
	int result = sonde_browser_new(input, &options, &session.browser, &error)
			     ?: session_run(&session, &error);

	held_output_end();
	session_pass_on_signal(&session);
	sonde_browser_free(session.browser);
	return view_status(result, &error);
}

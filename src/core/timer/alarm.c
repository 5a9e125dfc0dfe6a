#include "core/timer/alarm.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "base/error.h"

#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

enum {
	SECOND_NS = 1000000000,
};

static void on_alarm(int number)
{
	(void)number;
}

/* The handler stays for good, since other tracers of this process share it. */
static int claim_signal(void)
{
	/* Programs count up from the lowest, and debugging tools take the highest few. */
	for (int number = SIGRTMAX - 5; number >= SIGRTMIN; number--) {
		struct sigaction action;

		if (sigaction(number, NULL, &action) ||
		    (action.sa_handler != SIG_DFL && action.sa_handler != on_alarm))
			continue;
		action = (struct sigaction){ .sa_handler = on_alarm };
		if (!sigaction(number, &action, NULL))
			return number;
	}
	return -EBUSY;
}

int tracer_alarm_new(timer_t *alarm)
{
	struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = claim_signal() };
	sigset_t signals;

	if (event.sigev_signo < 0)
		return event.sigev_signo;
	event.sigev_notify_thread_id = gettid();
	sigemptyset(&signals);
	sigaddset(&signals, event.sigev_signo);
	pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
	return timer_create(CLOCK_MONOTONIC, &event, alarm) ? negative_code(errno) : 0;
}

static struct timespec timespec_of(uint64_t time_ns)
{
	return (struct timespec){ (time_t)(time_ns / SECOND_NS), (long)(time_ns % SECOND_NS) };
}

void tracer_alarm_set(timer_t alarm, uint64_t time_ns, uint64_t repeat_ns)
{
	struct itimerspec when = {
		.it_value = timespec_of(time_ns),
		.it_interval = timespec_of(repeat_ns),
	};

	timer_settime(alarm, TIMER_ABSTIME, &when, NULL);
}

uint64_t tracer_clock_ns(clockid_t clock)
{
	struct timespec now = { 0 };

	clock_gettime(clock, &now);
	return (uint64_t)now.tv_sec * SECOND_NS + (uint64_t)now.tv_nsec;
}

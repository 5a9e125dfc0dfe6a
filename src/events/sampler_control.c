/* Starting, limiting and re-timing a sampler's events, and recognising their signals. */
#include <limits.h>
#include <poll.h>
#include <pthread.h>

#include <sonde/overflow.h>

#include "events/sampler.h"

typedef int change_fn(struct sonde_sampler *sampler, size_t event, uint64_t value);

/* A change takes several calls. The sampler's own handler is held off until they are done, so that
 * it is free to make a change too. */
static int make_change(struct sonde_sampler *sampler, change_fn *change, size_t event,
		       uint64_t value)
{
	int saved_errno = errno, result = -EAGAIN;
	sigset_t blocked, before;

	if (event >= sampler->list.all.count)
		return -ENOENT;
	if (sampler->signal) {
		sigemptyset(&blocked);
		sigaddset(&blocked, sampler->signal);
		pthread_sigmask(SIG_BLOCK, &blocked, &before);
	}
	if (!atomic_flag_test_and_set(&sampler->changing)) {
		result = change(sampler, event, value);
		atomic_flag_clear(&sampler->changing);
	}
	if (sampler->signal)
		pthread_sigmask(SIG_SETMASK, &before, NULL);
	errno = saved_errno;
	return result;
}

static int enable_event(struct sonde_sampler *sampler, size_t index, bool enabled)
{
	const struct backend_ops *ops = sampler->backend->ops;
	struct sampler_event *event = &sampler->events[index];

	event->enabled = enabled;
	/* A snapshot is being read, and resuming starts its event. */
	if (!index && sampler->ring.aux.data && sampler->ring.state != SONDE_RING_RUNNING)
		return 0;
	return enabled ? ops->enable(event->handle, false) : ops->disable(event->handle, false);
}

/* The kernel marks a breakpoint or tracepoint as stopped when it reaches its limit or is throttled.
 * Enabling it leaves that mark, and only a change of period while it is enabled clears it. */
static int revive(struct sonde_sampler *sampler, size_t index)
{
	const struct backend_ops *ops = sampler->backend->ops;
	struct sampler_event *event = &sampler->events[index];
	int result;

	if (event->pace != PACE_SOFTWARE ||
	    sampler->list.all.items[index].attr.type == PERF_TYPE_SOFTWARE ||
	    (!event->limited && !tally_of_event(&sampler->ring.tally, (int)index).throttle_count))
		return 0;
	result = ops->enable(event->handle, false);
	if (!result)
		result = ops->set_period(event->handle, event->period);
	return result ? result : ops->disable(event->handle, false);
}

/* Members follow their leader, but one may need starting after a limit or a revival. */
static int enable_all(struct sonde_sampler *sampler, size_t unused, uint64_t enabled)
{
	int first_failure = 0;

	(void)unused;
	for (size_t i = sampler->list.all.count; i--;) {
		bool leads = sampler->list.all.items[i].leader == i;
		int result = enabled ? revive(sampler, i) : 0;

		if (!result && (leads || enabled))
			result = enable_event(sampler, i, enabled);
		if (!first_failure)
			first_failure = result;
	}
	return first_failure;
}

int sonde_sampler_start(struct sonde_sampler *sampler)
{
	return make_change(sampler, enable_all, 0, true);
}

int sonde_sampler_stop(struct sonde_sampler *sampler)
{
	return make_change(sampler, enable_all, 0, false);
}

static int arm(struct sonde_sampler *sampler, size_t index, uint64_t overflows)
{
	struct sampler_event *event = &sampler->events[index];
	int result;

	if (!overflows || overflows > INT_MAX)
		return -EINVAL;
	result = revive(sampler, index);
	if (!result)
		result = sampler->backend->ops->refresh(event->handle, (int)overflows);
	if (!result)
		event->enabled = event->limited = true;
	return result;
}

int sonde_sampler_arm(struct sonde_sampler *sampler, size_t event, uint32_t overflows)
{
	return make_change(sampler, arm, event, overflows);
}

/* The event is stopped around the change, for two reasons. The log gets the exact place in the
 * ring. And a software event that is changed while it runs overflows at its very next hit, and then
 * once more after the old period. One with a limit must not be started again behind its back. */
static int change_logged_period(struct sonde_sampler *sampler, struct sampler_event *event,
				uint64_t period)
{
	const struct backend_ops *ops = sampler->backend->ops;
	bool restart = event->enabled && !event->limited;
	int result = restart ? ops->disable(event->handle, false) : 0, restarted;

	if (!result)
		result = ops->set_period(event->handle, period);
	if (!result) {
		event->period = period;
		period_log_add(&event->periods, ring_written_bytes(sampler->ring.data), period);
	}
	restarted = restart ? ops->enable(event->handle, false) : 0;
	return result ? result : restarted;
}

static int change_rate(struct sonde_sampler *sampler, size_t index, bool in_hertz, uint64_t rate)
{
	struct sampler_event *event = &sampler->events[index];
	int result = sampler_convert_rate(sampler, event->pace, in_hertz, &rate);

	if (result)
		return result;
	if (event->periods.changes)
		return change_logged_period(sampler, event, rate);
	return sampler->backend->ops->set_period(event->handle, rate);
}

static int change_period(struct sonde_sampler *sampler, size_t index, uint64_t period)
{
	return change_rate(sampler, index, false, period);
}

static int change_frequency(struct sonde_sampler *sampler, size_t index, uint64_t frequency_hz)
{
	return change_rate(sampler, index, true, frequency_hz);
}

int sonde_sampler_set_period(struct sonde_sampler *sampler, size_t event, uint64_t period)
{
	return make_change(sampler, change_period, event, period);
}

int sonde_sampler_set_frequency(struct sonde_sampler *sampler, size_t event, uint64_t frequency_hz)
{
	return make_change(sampler, change_frequency, event, frequency_hz);
}

int sonde_overflow_event(const struct sonde_sampler *sampler, const siginfo_t *info, bool *last)
{
	/* With any other code, si_fd is part of another member of the union. */
	if (!sampler || info->si_signo != sampler->signal ||
	    (info->si_code != POLL_IN && info->si_code != POLL_HUP && info->si_code != SI_SIGIO))
		return -ENOENT;
	for (size_t i = 0; i < sampler->list.all.count; i++) {
		if (sampler->events[i].handle->poll_fd != info->si_fd)
			continue;
		/* A signal with codes of its own, such as SIGTRAP, comes with SI_SIGIO. */
		if (last)
			*last = info->si_code == POLL_HUP || info->si_band & POLLHUP;
		return (int)i;
	}
	return -ENOENT;
}

bool sonde_overflow_pass_on(const struct sigaction *previous, siginfo_t *info, void *context)
{
	sigset_t before;

	if (previous->sa_handler == SIG_DFL || previous->sa_handler == SIG_IGN)
		return false;
	pthread_sigmask(SIG_BLOCK, &previous->sa_mask, &before);
	if (previous->sa_flags & SA_SIGINFO)
		previous->sa_sigaction(info->si_signo, info, context);
	else
		previous->sa_handler(info->si_signo);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return true;
}

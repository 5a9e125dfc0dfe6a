/* Waking the tracer's thread from waitid(), which has no timeout and no descriptor.
 *
 * A timer sends that thread a real-time signal that the program does not use, and whose handler
 * does nothing. It rings again and again until it is set anew, so a signal that comes just before
 * the wait delays the waking only until the next.
 */
#ifndef CORE_TIMER_ALARM_H
#define CORE_TIMER_ALARM_H

#include <stdint.h>
#include <time.h>

/* For the calling thread, where it unblocks the signal. Returns 0 or a negative errno. */
int tracer_alarm_new(timer_t *alarm);
/* From any thread or signal handler. A time in the past rings at once. */
void tracer_alarm_set(timer_t alarm, uint64_t time_ns, uint64_t repeat_ns);

/* Returns zero if there is no such clock. */
uint64_t tracer_clock_ns(clockid_t clock);

static inline uint64_t tracer_now_ns(void)
{
	return tracer_clock_ns(CLOCK_MONOTONIC);
}

#endif

/* The clocks by which the recorder paces itself. Records have times of their own. */
#ifndef RECORDER_CLOCK_H
#define RECORDER_CLOCK_H

#include <stdint.h>
#include <time.h>

#define NS_PER_MS 1000000L

static inline uint64_t recorder_clock_ns(clockid_t clock)
{
	struct timespec now = { 0 };

	clock_gettime(clock, &now);
	return (uint64_t)now.tv_sec * 1000 * NS_PER_MS + (uint64_t)now.tv_nsec;
}

static inline uint64_t recorder_now_ms(void)
{
	return recorder_clock_ns(CLOCK_MONOTONIC) / NS_PER_MS;
}

#endif

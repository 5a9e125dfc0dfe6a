/* Reading a blocked thread from outside, without waking it. */
#ifndef RECORDER_SLEEPER_H
#define RECORDER_SLEEPER_H

#include <sys/types.h>

#include "base/arch.h"
#include "wire/sample.h"

struct sleeper {
	struct sonde_sample sample;
	uint64_t registers[64];
	uint8_t stack[RECORD_MAX_BYTES];
};

/* Fills in a sample with the registers of `attr`, of which only the stack pointer and the address
 * are known; the others are zero. Its time is by CLOCK_MONOTONIC, and lies within the block.
 * Returns 0, -EAGAIN if the thread is not blocked or did not stay so, or the errno of /proc. */
int sleeper_read(struct sleeper *sleeper, pid_t pid, pid_t tid, const struct attr *attr,
		 enum arch arch);

/* Gives the time for which a thread has ever waited for a CPU. Returns false if that is unknown. */
bool sleeper_queued_ns(pid_t pid, pid_t tid, uint64_t *queued_ns);

#endif

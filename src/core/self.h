/* Watching the threads of the calling process without the kernel's events.
 *
 * cpu-clock and task-clock count and sample, through a CPU-time timer on the thread. Page faults
 * and context switches only count. Sampling installs a handler, for good, on one real-time signal
 * that has none. */
#ifndef CORE_SELF_H
#define CORE_SELF_H

#include "events/backend.h"

/* Makes a backend that does that. Returns 0 or -ENOMEM. */
int core_self_backend_new(struct backend **backend);

#endif

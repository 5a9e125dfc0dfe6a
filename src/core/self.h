/* Watching the threads of the calling process without the kernel's events.
 *
 * cpu-clock and task-clock count and sample, through a CPU-time timer on the thread. Page faults
 * and context switches only count. Sampling installs a handler, for good, on one real-time signal
 * that has none. */
#ifndef CORE_SELF_H
#define CORE_SELF_H

#include "core/core.h"

/* A backend that does nothing else. Returns 0 or -ENOMEM. */
int core_self_backend_new(struct backend **backend);

/* The parts, for a host that also launches commands. */

struct core_self;

/* Adds a software PMU that takes only the events on this process's threads. It comes before the
 * host's own software PMU. Returns NULL without memory. */
struct core_self *core_self_new(struct core *core);
/* Without the lock, from the host's free(). Takes NULL. */
void core_self_free(struct core_self *self);

/* The host's attach(). Gives -ESRCH for a thread of another process. */
int core_self_attach(struct core_self *self, pid_t tid);
bool core_self_owns(const struct core_self *self, const struct core_task *task);
/* The host's task_time_ns() for a task that it owns. Zero once the thread has ended. */
uint64_t core_self_time_ns(const struct core_task *task);

#endif

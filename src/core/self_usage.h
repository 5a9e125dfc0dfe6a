/* What the kernel tells any process about its own threads. Safe in a signal handler. */
#ifndef CORE_SELF_USAGE_H
#define CORE_SELF_USAGE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* The clock of a thread's CPU time. */
clockid_t self_thread_clock(pid_t tid);

/* Reads the thread's total of a PERF_COUNT_SW_* event. Returns 0, -ENOENT for an event that cannot
 * be told, or -ESRCH if this process has no such thread, or cannot read about it. */
int self_usage_read(pid_t tid, uint64_t event, uint64_t *total);

#endif

/* Moving the calling thread near the ring that it is about to read. */
#ifndef RECORDER_AFFINITY_H
#define RECORDER_AFFINITY_H

#include <sched.h>
#include <stdbool.h>

/* Gives a CPU, or all CPUs of its NUMA node. The set is empty for a CPU that cannot be named. */
void affinity_near(int cpu, bool whole_node, const char *root, cpu_set_t *near);
/* Does nothing if the thread is there already, or may not go there. */
void affinity_move(const cpu_set_t *near);

#endif

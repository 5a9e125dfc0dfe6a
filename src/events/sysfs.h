/* What /sys and /proc say about CPUs and PMUs. */
#ifndef EVENTS_SYSFS_H
#define EVENTS_SYSFS_H

#include "events/backend.h"

/* Reads the first line of the file with a formatted path. Returns 0 or a negative errno. */
PRINTF_LIKE(3) int sysfs_read_line(char *line, size_t size_bytes, const char *format, ...);

/* Calls a function with each visible name in a folder, in sorted order, until one call fails.
 * The path is taken as by openat(). Returns 0, or the negative errno of the folder or the call. */
int folder_visit(int at_fd, const char *path, int (*visit)(void *context, const char *name),
		 void *context);

/* Operations for any backend. */
int sysfs_cpus(struct backend *backend, struct cpu_list *cpus);
int sysfs_list_pmus(struct backend *backend, struct pmu_list *pmus);
int sysfs_describe_pmu(struct backend *backend, struct pmu *pmu);

#endif

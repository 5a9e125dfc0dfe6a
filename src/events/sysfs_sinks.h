/* Following the connections of CoreSight devices in sysfs, from a source to its sinks. */
#ifndef EVENTS_SYSFS_SINKS_H
#define EVENTS_SYSFS_SINKS_H

#include "base/buffer.h"

/* Adds the names of the sinks that a source, such as "cpu0" in the PMU's folder, can reach, each
 * with a space after it. Returns 0, -ENOMEM, or -ENOENT if connections are not shown, as before
 * Linux 5.8. */
int sysfs_trace_sinks(const char *pmu_folder, const char *source, struct buffer *names);

#endif

/* Finding the control groups that events can be limited to. */
#ifndef EVENTS_CGROUPS_H
#define EVENTS_CGROUPS_H

#include "base/error.h"

/* Returns a descriptor of a cgroup's folder, or a negative errno. `root` comes before paths. */
int cgroup_open(const char *root, const char *name, struct sonde_error *error);

#endif

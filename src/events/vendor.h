/* The names that CPU vendors give their events, from libpfm4 if it is installed.
 * It is loaded on first use and stays loaded, as it keeps state of its own. */
#ifndef EVENTS_VENDOR_H
#define EVENTS_VENDOR_H

#include "wire/attr.h"

/* Sets the type, the config words and any excluded levels for a name such as "L2_RQSTS.MISS".
 * Returns 0, -ENOENT for an unknown name, -EINVAL with libpfm4's static text in *problem for a
 * known one that is misused, or -ELIBACC without libpfm4. */
int vendor_event_find(const char *name, struct attr *attr, const char **problem);

/* Calls a function with each event of this machine's CPUs, until one call fails. Returns 0, also
 * without libpfm4, or that failure. */
int vendor_events_visit(int (*visit)(void *context, const char *name, const char *description),
			void *context);

#endif

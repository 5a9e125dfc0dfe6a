/* The terms of a cs_etm event, as the sources see them. The PMU's formats say where each is. */
#ifndef RECORDER_CS_ETM_OPTIONS_H
#define RECORDER_CS_ETM_OPTIONS_H

#include "events/list.h"

/* Checks the terms against the ID registers of each of the PMU's CPUs. With `per_cpu`, turns on
 * timestamps and context IDs where all sources have them, unless the event says otherwise.
 * Returns 0 or -EINVAL. */
int cs_etm_settle_options(const struct pmu *pmu, struct event *event, bool per_cpu,
			  const struct notifier *notifier, struct sonde_error *error);

/* Returns what a decoder needs of TRCCONFIGR, or with `etm3` of ETMCR. */
uint64_t cs_etm_control_register(const struct pmu *pmu, const struct attr *attr, bool etm3);

#endif

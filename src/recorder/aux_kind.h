/* What differs between the kinds of hardware that write to AUX areas. */
#ifndef RECORDER_AUX_KIND_H
#define RECORDER_AUX_KIND_H

#include "recorder/plan.h"

struct aux_kind {
	const char *pmu_name;
	uint32_t info_type; /* in AUXTRACE_INFO */
	/* Trace comes in units of this size, and a snapshot is cut only between them. Zero if the
	 * hardware cannot overwrite. */
	size_t snapshot_unit_bytes;

	/* Whether an event writes to an AUX area. The PMU need not have been described. */
	bool (*claims)(const struct pmu *pmu, const struct event *event);
	/* Completes the event and the rig's `aux`, and adds the body of AUXTRACE_INFO to that. */
	int (*configure)(const struct plan *plan, struct aux_recording *aux, struct event *event,
			 struct sonde_error *error);
};

extern const struct aux_kind aux_kind_cs_etm, aux_kind_cpum_sf;

#endif

/* From the options to open events with mapped rings. */
#ifndef RECORDER_PLAN_H
#define RECORDER_PLAN_H

#include <sonde/recorder.h>

#include "events/target.h"
#include "recorder/rig.h"

struct plan {
	const struct sonde_recorder_options *options;
	struct backend *backend;
	struct target *target;
	struct target *tracked; /* where a tracker goes */
	const struct notifier *notifier;
};

/* Fills the empty rig with the events to record, opens them and maps their rings. */
int plan_open(const struct plan *plan, struct rig *rig, struct sonde_error *error);

#endif

/* Finding the event that writes hardware trace, and what that means for the whole recording. */
#ifndef RECORDER_AUX_PLAN_H
#define RECORDER_AUX_PLAN_H

#include "recorder/plan.h"

/* Fills in the rig's `aux` if one of its events traces, and adapts their attributes, which have
 * been chosen as for sampling. Returns 0, -EINVAL for what cannot be done, or -ENOMEM. */
int aux_plan_choose(const struct plan *plan, struct rig *rig, struct sonde_error *error);

/* Adds the records that a decoder needs first. The rings are mapped. Returns 0 or -ENOMEM. */
int aux_plan_preamble(const struct rig *rig, struct buffer *records);

#endif

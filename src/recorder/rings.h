/* Sizing the recorder's rings, and the copies of the stack that have to fit in them. */
#ifndef RECORDER_RINGS_H
#define RECORDER_RINGS_H

#include "recorder/plan.h"

/* Opens the planned events and maps the largest useful rings that are permitted. */
int rings_open(const struct plan *plan, struct rig *rig, struct sonde_error *error);

#endif

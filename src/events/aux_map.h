/* The AUX area of an event. */
#ifndef EVENTS_AUX_MAP_H
#define EVENTS_AUX_MAP_H

#include "events/backend.h"
#include "ring/aux.h"

/* Maps an area beside the ring that `event` writes to. The event is of the PMU that traces.
 * Returns 0, -EINVAL for a bad size or a read-only ring, -EOPNOTSUPP if the PMU has no trace, or
 * -EPERM or -ENOMEM if a smaller area may work. */
int aux_map(struct aux_reader *reader, struct backend *backend, struct backend_event *event,
	    struct ring *ring, const struct aux_params *params, struct sonde_error *error);
/* Comes before the ring is unmapped. Takes a reader without an area. */
void aux_unmap(struct aux_reader *reader, struct backend *backend, struct backend_event *event);

#endif

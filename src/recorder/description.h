/* What a new recording says about its events and the machine. */
#ifndef RECORDER_DESCRIPTION_H
#define RECORDER_DESCRIPTION_H

#include <sys/utsname.h>

#include <sonde/recorder.h>

#include "perfdata/meta.h"
#include "recorder/rig.h"

/* All zero can be freed. The meta points into the rest, and into the rig's list and backend. */
struct description {
	struct meta meta;
	struct utsname system;
	char cpu[128];
	struct buffer tracing_data;
};

int description_build(struct description *description, const struct rig *rig,
		      const struct sonde_recorder_options *options, struct sonde_error *error);
void description_free(struct description *description);

#endif

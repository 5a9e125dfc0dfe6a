/* Whether a recorder's options make sense, alone and together. */
#ifndef RECORDER_CHECKS_H
#define RECORDER_CHECKS_H

#include <sonde/recorder.h>

enum {
	STACK_COPY_MAX_BYTES = 65528, /* the kernel shortens it to what the record has left */
	RING_MAX_BYTES = 1 << 30,
};

/* Fills in the defaults and what is implied. Returns 0 or -EINVAL. */
int recorder_settle_options(struct sonde_recorder_options *options, struct sonde_error *error);

#endif

/* A profile that a thread keeps feeding from a pipe, and whose samples fade. */
#ifndef BROWSE_LIVE_H
#define BROWSE_LIVE_H

#include "profile/profile.h"

struct live;

/* The input must outlive the result. Returns 0, -EINVAL, -ENOMEM or -EAGAIN. */
int live_start(const struct sonde_input *input, unsigned int detail, struct live **live,
	       struct sonde_error *error);
/* Waits until the pipe has no writer. Call it without the lock. */
void live_wait(struct live *live);
/* Waits likewise. */
void live_free(struct live *live);

/* The thread shares the images with the snapshots, so these go around every use of one. */
void live_lock(struct live *live);
void live_unlock(struct live *live);

/* Makes a profile of what has come so far, which then decays by one step or is forgotten. The
 * caller holds the lock. The snapshot borrows its strings until the next one is taken, and must be
 * freed before the source, also after a failure. `snapshot` may be NULL.
 * Returns 0, -ENOMEM or the error that ended the reading. */
int live_snapshot(struct live *live, bool zero, struct sonde_profile **snapshot,
		  struct sonde_error *error);

#endif

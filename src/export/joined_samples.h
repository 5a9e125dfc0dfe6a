/* Calls that are guessed from samples: a frame that neighbouring samples share is one call. */
#ifndef EXPORT_JOINED_SAMPLES_H
#define EXPORT_JOINED_SAMPLES_H

#include "profile/profile.h"

/* Fills empty calls from the timeline of one event. Positions are in nanoseconds. Loss and
 * throttling become gaps, in the first track of their recording. Returns 0 or -ENOMEM. */
int join_samples(struct calls *calls, const struct sonde_profile *profile, uint32_t event);

#endif

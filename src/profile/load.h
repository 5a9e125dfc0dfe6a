/* Feeding a profile one sample at a time, for a recording that is still being made. */
#ifndef PROFILE_LOAD_H
#define PROFILE_LOAD_H

#include "profile/profile.h"

struct loader;

/* Returns NULL when out of memory. The caller opens, reads and closes the stream. */
struct loader *loader_new(struct sonde_profile *profile, struct samples **stream);
/* Adds one of the stream's samples. Returns 0 or -ENOMEM. */
int loader_add(struct loader *loader, const struct observation *seen);
/* Call this when the profile's contexts get new numbers. */
void loader_forget_contexts(struct loader *loader);
/* Accepts NULL. */
void loader_free(struct loader *loader);

#endif

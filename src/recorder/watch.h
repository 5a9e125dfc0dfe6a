/* Looks at blocked threads for what the rings do not say: their stacks, where the kernel gives
 * none, and how long they wait for a CPU once woken. recorder/waits.h makes sense of it. */
#ifndef RECORDER_WATCH_H
#define RECORDER_WATCH_H

#include "events/target.h"
#include "recorder/roster.h"

struct watch;

/* Returns 0 or -ENOMEM. */
int watch_new(const struct roster *roster, const struct target *target, struct watch **watch);
/* Takes NULL. */
void watch_free(struct watch *watch);

/* Reads the switches in a batch that was just taken from the rings, and adds its own samples.
 * The last look also says when the recording ended. Running out of memory fails the batch. */
void watch_look(struct watch *watch, struct buffer *batch, bool last);

#endif

/* Turns context switches into samples of the time that threads spend off the CPU.
 *
 * The rig has two events for that, as its last named ones. What arrives for them is only evidence:
 * a sample of the first is a thread's stack, from the kernel as it leaves the CPU or from the watch
 * while it waits. A sample of the second says how long a woken thread waited for a CPU or, without
 * a thread, what time it is. What is stored for them is the blocked and the runnable time.
 */
#ifndef RECORDER_WAITS_H
#define RECORDER_WAITS_H

#include "base/error.h"
#include "base/table.h"
#include "wire/sideband.h"

enum wait_kind {
	WAIT_BLOCKED,
	WAIT_RUNNABLE,
	WAIT_KIND_COUNT
};

/* How often the watch looks. Shorter waits are not all seen. */
#define WAITS_LOOK_MS 1

typedef int waits_store_fn(void *context, enum wait_kind kind, struct sonde_sample *sample,
			   struct sonde_error *error);

/* Set the first two members and zero the rest. */
struct waits {
	waits_store_fn *store;
	void *context;
	struct table threads;
	uint64_t now_ns;
	uint64_t blocked_ns, stackless_ns; /* stored so far; the second is a part of the first */
};

/* These return 0, -ENOMEM or what `store` returned. */

/* Takes a sample, with its stack unwound, of one of the two events. */
int waits_take_evidence(struct waits *waits, enum wait_kind event,
			const struct sonde_sample *sample, struct sonde_error *error);
/* Notes where a thread runs, which is where it waits if it is preempted. */
int waits_note_running(struct waits *waits, const struct sonde_sample *sample,
		       struct sonde_error *error);
/* Follows SWITCH and EXIT records, and ignores others. */
int waits_follow(struct waits *waits, const struct sideband *record,
		 const struct sonde_sample *trailer, struct sonde_error *error);
/* Stores the waits that are still going on. */
int waits_finish(struct waits *waits, struct sonde_error *error);
void waits_free(struct waits *waits);

#endif

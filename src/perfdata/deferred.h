/* Samples that wait for the user half of their call chain.
 *
 * Newer kernels can unwind the user stack once, on the way out of the kernel. The samples taken
 * until then end with PERF_CONTEXT_USER_DEFERRED and a cookie, which a later record repeats.
 */
#ifndef PERFDATA_DEFERRED_H
#define PERFDATA_DEFERRED_H

#include "base/table.h"
#include "perfdata/order.h"

/* All zero holds nothing. */
struct deferred {
	struct table waiting; /* from a thread to its newest sample */
	struct held_sample *released, *current;
	size_t waiting_bytes;
	ARRAY(uint64_t) chain;
};

static inline bool deferred_is_pending(const struct sonde_sample *sample)
{
	return sample->callchain_count >= 2 &&
	       sample->callchain[sample->callchain_count - 2] == PERF_CONTEXT_USER_DEFERRED;
}

/* Keeps a copy of a sample's record. If too many wait, all are released.
 * Returns false when out of memory. */
bool deferred_hold(struct deferred *deferred, uint32_t tid, const struct placed_record *placed);
/* These end the wait of one thread's samples, or of all. They return whether there were any. */
bool deferred_release(struct deferred *deferred, uint32_t tid);
bool deferred_release_all(struct deferred *deferred);
/* Returns the next released sample, valid until the next call. There must be one. */
const struct placed_record *deferred_take(struct deferred *deferred);

/* Completes a pending sample from a CALLCHAIN_DEFERRED record. If that is NULL or has another
 * cookie, the sample keeps its kernel frames alone. Returns false when out of memory. */
bool deferred_join(struct deferred *deferred, struct sonde_sample *sample,
		   const struct sideband *user_half, bool swap);

void deferred_free(struct deferred *deferred);

#endif

/* Which period an event had at each place in its ring.
 *
 * One thread or handler may add to a log while another looks things up. Neither allocates.
 */
#ifndef EVENTS_PERIOD_LOG_H
#define EVENTS_PERIOD_LOG_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct period_log {
	struct period_change *changes; /* a circle of twice `window` items */
	size_t window;		       /* more changes than the ring has room for records */
	_Atomic size_t count;
};

/* Returns false when out of memory. */
bool period_log_init(struct period_log *log, size_t ring_bytes, uint64_t period);
/* Takes a log that is all zero. */
void period_log_destroy(struct period_log *log);

/* Notes the period of what is written from here on. Places are as ring_written_bytes() gives. */
void period_log_add(struct period_log *log, uint64_t place, uint64_t period);
/* Returns the period at a place that the ring still holds. */
uint64_t period_log_find(const struct period_log *log, uint64_t place);

#endif

#include "events/period_log.h"

#include <stdlib.h>

/* A header, a thread, a time and an ID are in every record of a sampler. */
#define SMALLEST_RECORD_BYTES 32

struct period_change {
	_Atomic uint64_t place;
	_Atomic uint64_t period;
};

static struct period_change *change_at(const struct period_log *log, size_t index)
{
	return &log->changes[index % (2 * log->window)];
}

bool period_log_init(struct period_log *log, size_t ring_bytes, uint64_t period)
{
	log->window = ring_bytes / SMALLEST_RECORD_BYTES + 2;
	/* Pages that are never reached cost nothing. */
	log->changes = calloc(2 * log->window, sizeof(*log->changes));
	if (!log->changes)
		return false;
	log->changes[0].period = period;
	log->count = 1;
	return true;
}

void period_log_destroy(struct period_log *log)
{
	free(log->changes);
}

/* Changes with no record between them share an item, which is what bounds the log. */
void period_log_add(struct period_log *log, uint64_t place, uint64_t period)
{
	size_t count = log->count;
	size_t index = change_at(log, count - 1)->place == place ? count - 1 : count;

	change_at(log, index)->place = place;
	change_at(log, index)->period = period;
	log->count = index + 1;
}

/* Only the newer half of the circle is searched, so the other half can be written meanwhile. */
uint64_t period_log_find(const struct period_log *log, uint64_t place)
{
	size_t end = log->count, first = end > log->window ? end - log->window : 0;

	while (end - first > 1) {
		size_t middle = first + (end - first) / 2;

		if (change_at(log, middle)->place <= place)
			first = middle;
		else
			end = middle;
	}
	return change_at(log, first)->period;
}

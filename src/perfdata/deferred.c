#include "perfdata/deferred.h"

#define MOST_WAITING_BYTES (32U << 20)

struct held_sample {
	struct held_sample *next;
	struct placed_record placed;
	alignas(uint64_t) uint8_t bytes[];
};

bool deferred_hold(struct deferred *deferred, uint32_t tid, const struct placed_record *placed)
{
	struct held_sample *held = malloc(sizeof(*held) + placed->record.size_bytes);

	if (!held)
		return false;
	held->next = table_get_pointer(&deferred->waiting, tid, 0);
	held->placed = *placed;
	held->placed.record.bytes =
		memcpy(held->bytes, placed->record.bytes, placed->record.size_bytes);
	if (!table_put_pointer(&deferred->waiting, tid, 0, held)) {
		free(held);
		return false;
	}
	deferred->waiting_bytes += sizeof(*held) + placed->record.size_bytes;
	if (deferred->waiting_bytes > MOST_WAITING_BYTES)
		deferred_release_all(deferred);
	return true;
}

/* Moving them one by one reverses the list, which puts the oldest first. */
static void release_list(struct deferred *deferred, struct held_sample *newest)
{
	while (newest) {
		struct held_sample *held = newest;

		newest = held->next;
		held->next = deferred->released;
		deferred->released = held;
		deferred->waiting_bytes -= sizeof(*held) + held->placed.record.size_bytes;
	}
}

bool deferred_release(struct deferred *deferred, uint32_t tid)
{
	struct held_sample *newest = table_get_pointer(&deferred->waiting, tid, 0);

	if (!newest)
		return false;
	release_list(deferred, newest);
	table_remove(&deferred->waiting, tid, 0);
	return true;
}

bool deferred_release_all(struct deferred *deferred)
{
	bool any = deferred->waiting.count;

	for (size_t at = 0; at < deferred->waiting.capacity; at++)
		release_list(deferred, (void *)(uintptr_t)deferred->waiting.slots[at].value);
	table_free(&deferred->waiting);
	return any;
}

const struct placed_record *deferred_take(struct deferred *deferred)
{
	free(deferred->current);
	deferred->current = deferred->released;
	deferred->released = deferred->current->next;
	return &deferred->current->placed;
}

bool deferred_join(struct deferred *deferred, struct sonde_sample *sample,
		   const struct sideband *user_half, bool swap)
{
	uint64_t cookie = sample->callchain[sample->callchain_count - 1], *chain;
	uint32_t count = sample->callchain_count - 2;

	sample->callchain_count = count;
	if (!user_half || user_half->deferred.cookie != cookie || !user_half->deferred.count)
		return true;
	if (!array_reserve(&deferred->chain, (size_t)count + 1 + user_half->deferred.count))
		return false;
	chain = memcpy(deferred->chain.items, sample->callchain, count * sizeof(*chain));
	if (load_u64(user_half->deferred.entries, swap) != (uint64_t)PERF_CONTEXT_USER)
		chain[count++] = (uint64_t)PERF_CONTEXT_USER;
	for (uint32_t at = 0; at < user_half->deferred.count; at++)
		chain[count++] = load_u64(user_half->deferred.entries + at * sizeof(*chain), swap);
	sample->callchain = chain;
	sample->callchain_count = count;
	return true;
}

void deferred_free(struct deferred *deferred)
{
	deferred_release_all(deferred);
	while (deferred->released)
		deferred_take(deferred);
	free(deferred->current);
	array_free(&deferred->chain);
}

#include "trace/call_merge.h"

enum {
	HELD_BYTES_MAX = 32 << 20,
};

struct held_log {
	struct call_log log;
	size_t users;
};

struct waiting_slice {
	uint64_t timestamp, sequence;
	struct held_log *held;
	struct log_slice slice;
};

static size_t log_bytes(const struct call_log *log)
{
	return log->entries.capacity * sizeof(*log->entries.items) +
	       log->nodes.capacity * sizeof(*log->nodes.items) +
	       log->frames.capacity * sizeof(*log->frames.items);
}

static void release(struct call_merge *merge, struct held_log *held)
{
	if (--held->users)
		return;
	merge->held_bytes -= log_bytes(&held->log);
	call_log_free(&held->log);
	free(held);
}

static int compare_slices(const void *left, const void *right)
{
	const struct waiting_slice *one = left, *other = right;

	return one->timestamp != other->timestamp ? COMPARE(one->timestamp, other->timestamp)
						  : COMPARE(one->sequence, other->sequence);
}

static int pass_on_oldest(struct call_merge *merge, size_t count)
{
	struct waiting_slice *slices = merge->slices.items;
	int result = 0;

	if (!count)
		return 0;
	array_sort(&merge->slices, compare_slices);
	for (size_t i = 0; i < count; i++) {
		if (!result)
			result = trace_tree_add(merge->tree, &slices[i].held->log, slices[i].slice);
		release(merge, slices[i].held);
	}
	merge->slices.count -= count;
	memmove(slices, slices + count, merge->slices.count * sizeof(*slices));
	return result;
}

static uint64_t first_timestamp(const struct call_log *log)
{
	for (size_t i = 0; i < log->entries.count; i++) {
		const struct log_entry *entry = &log->entries.items[i];

		if (entry->kind == LOG_SIGHTING && entry->sighting.timestamp)
			return entry->sighting.timestamp;
	}
	return 0;
}

/* A lane keeps its own order, whatever its timestamps say. */
static int add_slices(struct call_merge *merge, struct held_log *held, uint64_t *timestamp)
{
	const struct log_entry *entries = held->log.entries.items;
	size_t count = held->log.entries.count;
	struct log_slice next = { 0 };

	while (next.first_entry < count) {
		struct waiting_slice waiting = { .sequence = merge->sequence++,
						 .held = held,
						 .slice = next };

		*timestamp = MAX(*timestamp, entries[next.first_entry].sighting.timestamp);
		while (++next.first_entry < count &&
		       entries[next.first_entry].kind != LOG_SIGHTING) {
			if (entries[next.first_entry].kind != LOG_STRETCH)
				continue;
			next.first_node += entries[next.first_entry].stretch.node_count;
			next.first_frame += entries[next.first_entry].stretch.frame_count;
		}
		waiting.timestamp = *timestamp;
		waiting.slice.end_entry = next.first_entry;
		if (!array_push(&merge->slices, waiting))
			return -ENOMEM;
		held->users++;
	}
	merge->latest_timestamp = MAX(merge->latest_timestamp, *timestamp);
	return 0;
}

int call_merge_add(struct call_merge *merge, const struct piece *piece, struct call_log *log)
{
	struct held_log *held;
	uint64_t *timestamp;
	int result;

	if (!array_extend(&merge->lane_timestamps, (size_t)piece->lane + 1))
		return -ENOMEM;
	timestamp = &merge->lane_timestamps.items[piece->lane];
	if (piece->first || !*timestamp)
		*timestamp = MAX(*timestamp, first_timestamp(log) ?: merge->latest_timestamp);
	/* A snapshot has no threads that could move. */
	if (!*timestamp || !merge->tree->labels.capture->history.machine)
		return trace_tree_add(merge->tree, log,
				      (struct log_slice){ .end_entry = log->entries.count });
	held = malloc(sizeof(*held));
	if (!held)
		return -ENOMEM;
	*held = (struct held_log){ .log = *log, .users = 1 };
	*log = (struct call_log){ 0 };
	merge->held_bytes += log_bytes(&held->log);
	result = add_slices(merge, held, timestamp);
	release(merge, held);
	while (!result && merge->held_bytes > HELD_BYTES_MAX)
		result = pass_on_oldest(merge, merge->slices.count / 4 + 1);
	return result;
}

int call_merge_finish(struct call_merge *merge)
{
	return pass_on_oldest(merge, merge->slices.count);
}

void call_merge_free(struct call_merge *merge)
{
	for (size_t i = 0; i < merge->slices.count; i++)
		release(merge, merge->slices.items[i].held);
	array_free(&merge->slices);
	array_free(&merge->lane_timestamps);
}

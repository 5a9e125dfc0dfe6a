/* How often each range and each branch of a trace ran, whatever the call stack. */
#include "profile/cs_etm.h"
#include "trace/walker.h"

/* The profile's range for each block of one walker, plus one, or zero if it has not run yet. */
struct block_ranges {
	uint32_t generation;
	ARRAY(uint32_t) numbers;
};

struct range_counter {
	struct cs_etm *etm;
	struct sonde_profile *profile;
	struct playback playback;
	ARRAY(struct block_ranges) walkers;
	ARRAY(uint32_t) branching; /* by lane: the range that has just branched, plus one */
	struct table range_index, branch_index;
};

/* Returns the range's index plus one, or zero when out of memory. */
static uint32_t find_range(struct range_counter *counter, const struct trace_block *block)
{
	const struct mapping *mapping = block->cookie;
	struct sonde_profile *profile = counter->profile;
	uint64_t offset = mapping_offset(mapping, block->start), number;
	struct site_range site =
		sites_in_image(&profile->sites, mapping->image, offset,
			       mapping_is_kernel(mapping) ? PRIVILEGE_KERNEL : PRIVILEGE_USER, 0);
	struct profile_range range = { .offset = offset,
				       .size_bytes = block->size_bytes,
				       .instructions = block->instructions,
				       .last_bytes = block->last_bytes,
				       .thumb = block->isa == TRACE_T32,
				       .ending = block->ending };
	uint64_t subkey;

	if (!site.count)
		return 0;
	range.module = site_function(&profile->sites, site.first)->module;
	subkey = (uint64_t)range.module << 32 | range.size_bytes;
	number = table_get(&counter->range_index, offset, subkey);
	if (number)
		return (uint32_t)number;
	if (!array_push(&profile->trace.ranges, range) ||
	    !table_put(&counter->range_index, offset, subkey, profile->trace.ranges.count))
		return 0;
	return (uint32_t)profile->trace.ranges.count;
}

static int count_steps(struct range_counter *counter, const struct trace_batch *batch,
		       uint32_t *branching)
{
	const struct walker *walker = counter->playback.walker;
	struct block_ranges *blocks = &counter->walkers.items[walker->index];

	if (blocks->generation != walker->generation)
		blocks->numbers.count = 0;
	blocks->generation = walker->generation;
	if (!array_extend(&blocks->numbers, batch->block_count))
		return -ENOMEM;
	for (size_t i = 0; i < batch->count; i++) {
		uint32_t block = trace_step_block(batch->steps[i]);
		uint32_t *number = &blocks->numbers.items[block];
		struct profile_range *range;
		bool taken;

		if (!*number)
			*number = find_range(counter, &batch->blocks[block]);
		if (!*number || (*branching && !profile_count_branch(&counter->profile->trace,
								     &counter->branch_index,
								     *branching - 1, *number - 1)))
			return -ENOMEM;
		range = &counter->profile->trace.ranges.items[*number - 1];
		taken = trace_step_taken(batch->steps[i]) &&
			(range->ending & (TRACE_END_DIRECT | TRACE_END_INDIRECT));
		range->count++;
		range->taken_count += taken;
		*branching = taken ? *number : 0;
	}
	return 0;
}

static int count_batch(struct range_counter *counter, const struct trace_batch *batch)
{
	const struct filter *filter = &counter->etm->stream->filter;
	const struct walker *walker = counter->playback.walker;
	const struct trace_event *event = batch->event;
	const char *comm = cs_etm_comm(counter->etm, &walker->thread);
	uint32_t *branching;
	bool admitted;

	if (!comm || !array_extend(&counter->walkers, (size_t)walker->index + 1) ||
	    !array_extend(&counter->branching, (size_t)walker->lane + 1))
		return -ENOMEM;
	admitted = filter_admits_thread(filter, walker->thread.pid, walker->thread.tid, comm) &&
		   intervals_admit(&filter->cpus, walker->source->cpu) &&
		   intervals_admit(&filter->times, walker_sample_time(walker));
	branching = &counter->branching.items[walker->lane];
	if (counter->playback.restarted || !admitted)
		*branching = 0;
	if (admitted && count_steps(counter, batch, branching))
		return -ENOMEM;
	if (event &&
	    (event->kind == TRACE_EVENT_GAP || event->kind == TRACE_EVENT_EXCEPTION ||
	     event->kind == TRACE_EVENT_TRACE_ON || event->kind == TRACE_EVENT_UNKNOWN_PATH ||
	     event->kind == TRACE_EVENT_TRANSACTION_FAIL))
		*branching = 0;
	return 0;
}

int cs_etm_count_ranges(struct cs_etm *etm, struct sonde_profile *profile,
			struct sonde_error *error)
{
	struct range_counter counter = { .etm = etm,
					 .profile = profile,
					 .playback = playback_of(etm->capture) };
	struct trace_batch batch;
	int result = 0;

	while (!result && (result = playback_next(&counter.playback, &batch, error)) > 0)
		result = count_batch(&counter, &batch) ? fail_memory(error) : 0;
	for (size_t i = 0; i < counter.walkers.count; i++)
		array_free(&counter.walkers.items[i].numbers);
	array_free(&counter.walkers);
	array_free(&counter.branching);
	table_free(&counter.range_index);
	table_free(&counter.branch_index);
	playback_free(&counter.playback);
	return result;
}

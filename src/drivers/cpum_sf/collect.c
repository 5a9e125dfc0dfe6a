/* From sample-data blocks to the core's rings. */
#include "drivers/cpum_sf/internal.h"

enum {
	NS_PER_US = 1000,
	THROTTLE_DIVISOR = 10, /* a throttle lengthens the interval by this fraction */
};

/* What one pass over a buffer knows. */
struct collection {
	const struct sf_driver *driver;
	struct sf_cpu *cpu;
	struct core_event *event;
	struct sf_event *state;
	uint64_t lost;
};

/* Old machines leave the sizes out of the trailer, and all do until the block is full. */
static struct sf_block open_oldest(const struct collection *collection)
{
	const struct sf_buffer *buffer = &collection->cpu->buffer;
	struct sf_block block = { .bytes = sf_buffer_oldest(buffer),
				  .size_bytes = SF_BLOCK_BYTES,
				  .at = buffer->read_at,
				  .trailer = sf_load_trailer(sf_buffer_oldest(buffer)) };

	block.trailer.diagnostic_bytes = collection->state->diagnostic
						 ? collection->driver->information.diagnostic_bytes
						 : 0;
	block.pair_bytes = SF_BASIC_BYTES + block.trailer.diagnostic_bytes;
	return block;
}

static uint32_t count_entries(struct sf_block block)
{
	struct sf_entry entry;
	uint32_t count = 0;

	while (sf_block_next(&block, &entry))
		count += entry.kind == SF_ENTRY_BASIC;
	return count;
}

static void lengthen_interval(const struct collection *collection)
{
	uint64_t *interval = &collection->state->interval_cycles;

	/* One that the user has just changed has not had its chance yet. */
	if (*interval == collection->cpu->controls.interval_cycles)
		*interval = MIN(*interval + (*interval + THROTTLE_DIVISOR - 1) / THROTTLE_DIVISOR,
				collection->driver->information.max_interval_cycles);
}

static void push_sample(struct collection *collection, const struct sf_basic *basic,
			uint64_t time_ns)
{
	struct core_event *event = collection->event;
	uint32_t tid = (uint32_t)basic->host_parameter;
	const struct core_task *task = tid ? core_task_find(event->core, (pid_t)tid) : NULL;
	struct sonde_sample sample = {
		.fields = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD,
		.misc = sf_basic_mode(basic),
		.ip = basic->address,
		.pid = task ? (uint32_t)task->pid : tid,
		.tid = tid,
		.time_ns = time_ns,
		.period = collection->cpu->controls.interval_cycles,
	};

	if (event->throttled)
		collection->lost += !core_event_excludes(event, &sample);
	else if (core_event_overflow(event, &sample, true) && event->throttled)
		lengthen_interval(collection);
}

/* Entries have no time. The last gets that of the block, and the others count back from there. */
static void push_samples(struct collection *collection, struct sf_block block)
{
	const struct sf_driver *driver = collection->driver;
	uint64_t interval = collection->cpu->controls.interval_cycles;
	uint64_t end_ns =
		block.trailer.full
			? sf_tod_to_ns(block.trailer.tod - driver->options.facility->tod_base)
			: core_now_ns(collection->event->core);
	uint32_t later = count_entries(block);
	struct sf_entry entry;

	while (later && sf_block_next(&block, &entry)) {
		uint64_t before_ns;

		if (entry.kind != SF_ENTRY_BASIC)
			continue;
		before_ns = --later * interval * NS_PER_US / driver->information.cycles_per_us;
		collection->event->count += interval;
		collection->cpu->buffer.read_at = block.at;
		if (sf_basic_is_sample(&entry.basic))
			push_sample(collection, &entry.basic, end_ns - MIN(before_ns, end_ns));
	}
	collection->lost += block.trailer.lost;
}

/* Readers take only whole blocks, so invalid entries stand in for those that never came. */
static void complete_block(const struct collection *collection, const struct sf_block *block,
			   uint32_t count, struct sf_trailer *trailer)
{
	uint8_t *bytes = sf_buffer_oldest(&collection->cpu->buffer);

	for (uint32_t at = count * block->pair_bytes; at + block->pair_bytes <= SF_ENTRIES_BYTES;
	     at += block->pair_bytes) {
		sf_store_basic(bytes + at, &(struct sf_basic){ .format = SF_FORMAT_BASIC,
							       .level = SF_LEVEL_PARTITION,
							       .invalid = true });
		sf_store_diagnostic(bytes + at + SF_BASIC_BYTES, block->trailer.diagnostic_bytes,
				    (struct sf_diagnostic){ SF_FORMAT_DIAGNOSTIC, true });
	}
	trailer->full = trailer->extended_clock = true;
	trailer->basic_bytes = SF_BASIC_BYTES;
	trailer->diagnostic_bytes = block->trailer.diagnostic_bytes;
	trailer->tod = trailer->tod_base + sf_tod_from_ns(core_now_ns(collection->event->core));
}

/* Returns false if the area has no room. Blocks are copied there, rather than filled in place, so
 * that the facility never counts a loss in a trailer that the reader may already have. */
static bool push_block(struct collection *collection, struct sf_block block)
{
	uint8_t *bytes = sf_buffer_oldest(&collection->cpu->buffer);
	struct sf_trailer trailer = sf_load_trailer(bytes);
	struct core_event *event = collection->event;
	uint32_t count = count_entries(block);
	struct core_aux aux;

	if (core_aux_room_bytes(event) < SF_BLOCK_BYTES || core_aux_begin(event, &aux))
		return false;
	trailer.has_base = true;
	trailer.tod_base = collection->driver->options.facility->tod_base;
	trailer.interval_cycles = collection->cpu->controls.interval_cycles;
	if (!trailer.full)
		complete_block(collection, &block, count, &trailer);
	sf_store_trailer(bytes, &trailer);
	core_aux_copy(&aux, 0, bytes, SF_BLOCK_BYTES);
	core_aux_end(&aux, SF_BLOCK_BYTES, 0);
	event->count += count * trailer.interval_cycles;
	return true;
}

/* Returns false if the block has to stay. */
static bool hand_over(struct collection *collection, struct sf_block block, enum sf_reach reach)
{
	const struct sf_event *state = collection->state;
	bool wanted = block.trailer.full || (reach != SF_REACH_FULL_BLOCKS && !state->full_blocks);
	bool last_chance = reach == SF_REACH_THE_END;
	uint32_t count;

	if (wanted && !state->diagnostic) {
		push_samples(collection, block);
		return block.trailer.full || last_chance;
	}
	if (!block.trailer.full && !last_chance)
		return false;
	count = count_entries(block);
	if (!count || (wanted && push_block(collection, block)))
		return true;
	if (last_chance) {
		collection->lost += count + block.trailer.lost;
		collection->event->count += count * collection->cpu->controls.interval_cycles;
	}
	return last_chance;
}

void sf_collect(const struct sf_driver *driver, struct sf_cpu *cpu, enum sf_reach reach)
{
	struct collection collection = { driver, cpu, cpu->event, cpu->event->pmu_data, 0 };

	for (bool full = true; full;) {
		struct sf_block block = open_oldest(&collection);
		bool unused = !block.trailer.full && !block.at && !count_entries(block);

		if (unused || !hand_over(&collection, block, reach))
			break;
		sf_buffer_recycle(&cpu->buffer);
		full = block.trailer.full;
	}
	if (collection.lost && core_event_samples(cpu->event))
		core_event_lost_samples(cpu->event, collection.lost);
}

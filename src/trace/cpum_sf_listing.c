#include "trace/cpum_sf_listing.h"

#include <inttypes.h>
#include <stdio.h>

struct sf_listing {
	struct sf_trace *blocks;
	ARRAY(struct sf_queue *) queues; /* by source */
	size_t current;
	uint64_t full_areas;
	char text[256];
};

static int compare_queues(const void *left, const void *right)
{
	const struct sf_queue *one = left, *other = right;

	return one->cpu != other->cpu ? COMPARE(one->cpu, other->cpu)
				      : COMPARE(one->tid, other->tid);
}

static int add_source(struct sonde_trace *trace, struct sf_queue *queue, const char *buffer)
{
	bool per_cpu = queue->cpu != SF_NO_CPU;
	struct sonde_trace_source source = {
		.protocol = "cpum_sf",
		.index = trace->sources.count,
		.id = (uint8_t)(per_cpu ? queue->cpu : trace->sources.count),
		.decodable = true,
		.sampled = true,
	};
	char name[16];

	snprintf(name, sizeof(name), "%s%" PRIu32, per_cpu ? "cpu" : "tid",
		 per_cpu ? queue->cpu : queue->tid);
	if (buffer && strcmp(buffer, name) != 0)
		return 0;
	source.name = source.buffer = arena_string(&trace->capture->arena, name, strlen(name));
	/* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
	if (!source.name || !array_push(&trace->samples->queues, queue))
		return -ENOMEM;
	return array_push(&trace->sources, source) ? 0 : -ENOMEM;
}

int sf_listing_attach(struct sonde_trace *trace, struct sf_trace *blocks, const char *buffer,
		      uint64_t full_areas, struct sonde_error *error)
{
	int result;

	trace->samples = calloc(1, sizeof(*trace->samples));
	if (!trace->samples) {
		sf_trace_free(blocks);
		return fail_memory(error);
	}
	trace->samples->blocks = blocks;
	trace->samples->full_areas = full_areas;
	array_sort(&blocks->queues, compare_queues);
	for (size_t i = 0; i < blocks->queues.count; i++) {
		if (add_source(trace, &blocks->queues.items[i], buffer))
			return fail_memory(error);
	}
	if (trace->sources.count || !buffer)
		return 0;
	result = fail(error, EINVAL, "there is no buffer named '%s'", buffer);
	error_remedy(error, "'sonde decode' without --buffer lists them");
	return result;
}

void sf_listing_free(struct sf_listing *listing)
{
	if (!listing)
		return;
	sf_trace_free(listing->blocks);
	array_free(&listing->queues);
	free(listing);
}

static const char *mode_name(const struct sf_basic *basic)
{
	switch (sf_basic_mode(basic)) {
	case PERF_RECORD_MISC_USER:
		return "user";
	case PERF_RECORD_MISC_KERNEL:
		return "kernel";
	case PERF_RECORD_MISC_GUEST_USER:
		return "guest-user";
	default:
		return "guest-kernel";
	}
}

static void describe_basic(struct sf_listing *listing, const struct sf_basic *basic)
{
	snprintf(listing->text, sizeof(listing->text),
		 "address=0x%" PRIx64 " tid=%" PRIu32
		 " mode=%s unique=%u space=%u asn=0x%x level=%u"
		 " host=0x%" PRIx64 " guest=0x%" PRIx64 "%s%s%s",
		 basic->address, (uint32_t)basic->host_parameter, mode_name(basic),
		 basic->unique_instructions, basic->address_space, basic->asn, basic->level,
		 basic->host_parameter, basic->guest_parameter, basic->dat ? " dat" : "",
		 basic->wait ? " wait" : "", basic->invalid ? " invalid" : "");
}

static void describe_trailer(struct sf_listing *listing, const struct sf_trailer *trailer)
{
	char base[64] = "", interval[32] = "";

	if (trailer->has_base)
		snprintf(base, sizeof(base), " base=0x%" PRIx64 " ns=%" PRIu64, trailer->tod_base,
			 sf_trailer_time_ns(trailer));
	if (trailer->interval_cycles)
		snprintf(interval, sizeof(interval), " interval=%" PRIu64,
			 trailer->interval_cycles);
	snprintf(listing->text, sizeof(listing->text),
		 "sizes=%u+%u lost=%" PRIu64 " tod=0x%" PRIx64 "%s%s%s%s%s", trailer->basic_bytes,
		 trailer->diagnostic_bytes, trailer->lost, trailer->tod, base, interval,
		 trailer->full ? " full" : "", trailer->alert ? " alert" : "",
		 trailer->extended_clock ? " extended" : "");
}

/* Returns the entry's name. */
static const char *describe(struct sf_listing *listing, const struct sf_block *block,
			    const struct sf_entry *entry)
{
	switch (entry->kind) {
	case SF_ENTRY_BASIC:
		describe_basic(listing, &entry->basic);
		return "basic";
	case SF_ENTRY_DIAGNOSTIC:
		snprintf(listing->text, sizeof(listing->text), "format=0x%x%s",
			 entry->diagnostic.format, entry->diagnostic.invalid ? " invalid" : "");
		return "diagnostic";
	case SF_ENTRY_TRAILER:
		describe_trailer(listing, &block->trailer);
		return "trailer";
	default:
		snprintf(listing->text, sizeof(listing->text), "of %" PRIu32 " bytes: %s",
			 entry->size_bytes, sf_damage_cause(entry->damage));
		return "gap";
	}
}

int sf_listing_next_packet(struct sonde_trace *trace, const struct sonde_trace_packet **packet,
			   struct sonde_error *error)
{
	struct sf_listing *listing = trace->samples;

	while (listing->current < listing->queues.count) {
		struct sf_queue *queue = listing->queues.items[listing->current];
		struct sf_entry entry;
		int result;

		if (sf_block_next(&queue->block, &entry)) {
			trace->packet = (struct sonde_trace_packet){
				.source = &trace->sources.items[listing->current],
				.offset = queue->block_offset + entry.offset,
				.bytes = queue->block.bytes + entry.offset,
				.size_bytes = entry.size_bytes,
				.name = describe(listing, &queue->block, &entry),
				.fields = listing->text,
			};
			*packet = &trace->packet;
			return 1;
		}
		result = sf_trace_next_block(listing->blocks, queue, error);
		if (result < 0)
			return result;
		listing->current += !result;
	}
	return 0;
}

int sf_listing_refuse(struct sonde_error *error)
{
	int result = fail(error, ENODATA, "cpum_sf records samples, not the path that ran");

	error_remedy(error, "use --format packets, or 'sonde script' for the samples");
	return result;
}

const struct sonde_trace_totals *sf_listing_totals(struct sonde_trace *trace,
						   const struct sonde_trace_source *source)
{
	const struct sf_listing *listing = trace->samples;
	struct sonde_trace_totals *totals = &trace->totals;
	size_t end = source ? MIN(source->index + 1, listing->queues.count) : listing->queues.count;

	*totals = (struct sonde_trace_totals){ .gaps = source ? 0 : listing->full_areas };
	for (size_t i = source ? source->index : 0; i < end; i++) {
		const struct sf_counts *counts = &listing->queues.items[i]->counts;

		totals->size_bytes += counts->size_bytes;
		totals->gaps += sf_gap_count(counts);
		totals->samples += counts->samples;
		totals->wait_entries += counts->wait_entries;
		totals->invalid_entries += counts->invalid_entries;
		totals->lost_samples += counts->lost_samples;
	}
	return totals;
}

const struct sonde_trace_problem *sf_listing_problem(struct sonde_trace *trace, size_t index)
{
	const struct sf_listing *listing = trace->samples;

	for (enum sf_damage damage = 0; damage < SF_DAMAGE_COUNT; damage++) {
		uint64_t gaps = damage == SF_DAMAGE_AREA_FULL ? listing->full_areas : 0;

		for (size_t i = 0; i < listing->queues.count; i++)
			gaps += listing->queues.items[i]->counts.gaps[damage];
		if (gaps && !index--) {
			trace->problem =
				(struct sonde_trace_problem){ gaps, sf_damage_cause(damage),
							      sf_damage_remedy(damage) };
			return &trace->problem;
		}
	}
	return NULL;
}

#include "perfdata/reader.h"

#include <inttypes.h>

#include "perfdata/aux_samples.h"
#include "perfdata/deferred.h"
#include "perfdata/opening.h"
#include "perfdata/vendors.h"
#include "wire/tally.h"

/* What taking in a record returns, besides a negative errno. */
enum {
	SKIPPED = 0,
	HAND_OUT = 1
};

struct reader {
	struct reader_item item;
	struct placed_record placed; /* the last one from the order */
	bool postponed;		     /* it comes after the samples that it released */
	bool ended;
	struct order order;
	struct catalog catalog;
	struct deferred deferred;
	struct sideband user_half; /* what released the deferred samples */

	uint32_t next_value; /* of the item's counters, the first that is still to come out */
	uint32_t values_left;
	struct table counter_values; /* the last, by ID and thread */

	struct reader_totals totals;
	ARRAY(struct reader_event_totals) event_totals;
	struct table record_counts; /* by type, except SAMPLE */
	struct tally tally;
	uint64_t latest_throttle_ns;
	struct buffer trace;
	struct sample_scratch scratch; /* last, as it is not cleared */
};

static bool cover_events(struct reader *reader)
{
	bool fits = array_extend(&reader->event_totals, reader->catalog.events.count);

	reader->totals.events = reader->event_totals.items;
	return fits;
}

static const struct input *input_of(const struct reader *reader, const struct placed_record *placed)
{
	return &reader->order.sources.items[placed->source].input;
}

static const struct source *first_cut_source(const struct reader *reader)
{
	for (size_t at = 0; at < reader->order.sources.count; at++) {
		if (reader->order.sources.items[at].cut)
			return &reader->order.sources.items[at];
	}
	return NULL;
}

int reader_open(const char *path, const struct reader_options *options, struct reader **opened,
		struct sonde_error *error)
{
	struct reader *reader = malloc(sizeof(*reader));
	int result;

	*opened = NULL;
	if (!reader)
		return fail_memory(error);
	memset(reader, 0, offsetof(struct reader, scratch));
	reader->order.context.catalog = &reader->catalog;
	if (options) {
		reader->order.context.notifier = options->notifier;
		reader->order.file_order = options->file_order;
	}
	result = open_sources(&reader->order, path, error);
	if (!result && !cover_events(reader))
		result = fail_memory(error);
	if (result < 0) {
		reader_close(reader);
		return result;
	}
	for (size_t at = 0; at < reader->order.sources.count; at++)
		reader->totals.total_bytes += reader->order.sources.items[at].input.size_bytes;
	reader->totals.finished = !first_cut_source(reader);
	*opened = reader;
	return 0;
}

void reader_close(struct reader *reader)
{
	if (!reader)
		return;
	deferred_free(&reader->deferred);
	order_free(&reader->order);
	catalog_free(&reader->catalog);
	tally_free(&reader->tally);
	table_free(&reader->counter_values);
	table_free(&reader->record_counts);
	array_free(&reader->event_totals);
	buffer_free(&reader->trace);
	free(reader);
}

const struct meta *reader_meta(const struct reader *reader)
{
	return &reader->catalog.meta;
}

const struct reader_totals *reader_totals(const struct reader *reader)
{
	return &reader->totals;
}

int reader_event_of_id(const struct reader *reader, uint64_t id)
{
	return catalog_event_of_id(&reader->catalog, id);
}

bool reader_record_count(const struct reader *reader, size_t *position, uint32_t *type,
			 uint64_t *count)
{
	while (*position <= READER_OTHER_TYPES) {
		*type = (uint32_t)(*position)++;
		*count = *type == PERF_RECORD_SAMPLE ? reader->totals.all.samples
						     : table_get(&reader->record_counts, *type, 0);
		if (*count)
			return true;
		if (*type == RECORD_BPF_METADATA && !reader->totals.unknown_records)
			*position = RECORD_SIMPLEPERF_KERNEL_SYMBOL;
		if (*type == RECORD_SIMPLEPERF_DEBUG && !reader->totals.unknown_records)
			break;
	}
	return false;
}

static inline void credit_sample(struct reader *reader)
{
	struct reader_event_totals *event = &reader->event_totals.items[reader->item.event];

	event->samples++;
	event->period_sum += reader->item.sample.period;
	reader->totals.all.period_sum += reader->item.sample.period;
}

/* Turns the item into a sample of the next of its counters that moved. */
static int take_counter(struct reader *reader, struct sonde_error *error)
{
	struct reader_item *item = &reader->item;

	while (reader->values_left) {
		const struct sonde_sample_value *counter =
			&item->sample.values[reader->next_value++];
		int event = catalog_event_of_id(&reader->catalog, counter->id);
		uint64_t thread = 0, before;

		reader->values_left--;
		if (event < 0)
			continue;
		/* Threads that inherit a counter share its ID, but each counts for itself. */
		if (reader->catalog.meta.events.items[event].attr.flags & ATTR_INHERIT)
			thread = item->sample.tid;
		before = table_get(&reader->counter_values, counter->id, thread);
		if (counter->value == before)
			continue;
		if (!counter->value)
			table_remove(&reader->counter_values, counter->id, thread);
		else if (!table_put(&reader->counter_values, counter->id, thread, counter->value))
			return fail_memory(error);
		item->event = event;
		item->sample.id = counter->id;
		item->sample.period =
			counter->value > before ? counter->value - before : counter->value;
		credit_sample(reader);
		return HAND_OUT;
	}
	return SKIPPED;
}

static inline int hand_out_sample(struct reader *reader, struct sonde_error *error)
{
	const struct sonde_sample *sample = &reader->item.sample;

	if (sample->value_count &&
	    catalog_event_of_id(&reader->catalog, sample->values[0].id) >= 0) {
		reader->next_value = 0;
		reader->values_left = sample->value_count;
		return take_counter(reader, error);
	}
	credit_sample(reader);
	return HAND_OUT;
}

static inline void place_item(struct reader *reader, const struct placed_record *placed)
{
	/* Read afresh: copying the struct would wait for the narrow stores that just made it. */
	reader->item.record = record_at(placed->record.bytes, reader->catalog.meta.swap);
	reader->item.offset = placed->offset;
	reader->item.repeated = false;
}

/* Returns HAND_OUT, SKIPPED for a sample of no event, or a negative errno. */
static inline int parse_sample(struct reader *reader, const struct placed_record *placed,
			       struct sonde_error *error)
{
	const struct meta *meta = &reader->catalog.meta;
	struct reader_item *item = &reader->item;

	place_item(reader, placed);
	item->event = catalog_event_of(&reader->catalog, &placed->record);
	if (item->event < 0)
		return SKIPPED;
	if ((size_t)item->event >= reader->event_totals.count && !cover_events(reader))
		return fail_memory(error);
	if (sample_parse(&meta->events.items[item->event].attr, &placed->record, meta->swap,
			 &reader->scratch, &item->sample))
		return fail_corrupt(error, input_of(reader, placed), placed->offset,
				    "a sample's fields do not fit in its %" PRIu32 " bytes",
				    placed->record.size_bytes);
	if (reader->catalog.hiperf_frames.count)
		hiperf_restore_stack(&reader->catalog, &placed->record, &reader->scratch,
				     &item->sample);
	return HAND_OUT;
}

static inline int take_sample(struct reader *reader, struct sonde_error *error)
{
	const struct sonde_sample *sample = &reader->item.sample;
	struct reader_totals *totals = &reader->totals;
	int result = parse_sample(reader, &reader->placed, error);

	if (result < 0)
		return result;
	totals->all.samples++;
	if (result == SKIPPED) {
		totals->orphan_samples++;
		return SKIPPED;
	}
	reader_totals_span(totals, sample->time_ns);
	tally_note_sample(&reader->tally, reader->item.event, sample);
	if (!deferred_is_pending(sample))
		return hand_out_sample(reader, error);
	return deferred_hold(&reader->deferred, sample->tid, &reader->placed) ? SKIPPED
									      : fail_memory(error);
}

static int take_released_sample(struct reader *reader, struct sonde_error *error)
{
	bool has_half =
		reader->postponed && reader->user_half.type == PERF_RECORD_CALLCHAIN_DEFERRED;
	int result = parse_sample(reader, deferred_take(&reader->deferred), error);

	if (result <= 0)
		return result;
	if (deferred_is_pending(&reader->item.sample) &&
	    !deferred_join(&reader->deferred, &reader->item.sample,
			   has_half ? &reader->user_half : NULL, reader->catalog.meta.swap))
		return fail_memory(error);
	return hand_out_sample(reader, error);
}

static void copy_tally(struct reader_event_totals *totals, struct tally_result result)
{
	totals->lost_samples = result.lost_samples;
	totals->throttled_ns = result.throttled_ns;
	totals->throttle_count = result.throttle_count;
}

/* Keeps the running totals current at a cost that does not grow with the number of events. */
static bool count_trouble(struct reader *reader)
{
	const struct reader_item *item = &reader->item;
	struct reader_event_totals *all = &reader->totals.all;
	struct tally_result before = tally_of_event(&reader->tally, item->event), after;

	if (!cover_events(reader) ||
	    !tally_add(&reader->tally, item->event, &item->sideband, &item->sample))
		return false;
	after = tally_of_event(&reader->tally, item->event);
	if (item->event >= 0)
		copy_tally(&reader->event_totals.items[item->event], after);
	if (item->record.type == PERF_RECORD_LOST)
		all->lost_samples += item->sideband.lost.count;
	all->throttled_ns += after.throttled_ns - before.throttled_ns;
	all->throttle_count += after.throttle_count - before.throttle_count;
	reader->latest_throttle_ns = MAX(reader->latest_throttle_ns, item->sideband.time_ns);
	return true;
}

/* Returns the ID that a record's body gives for its event, or zero. */
static uint64_t id_in_body(const struct sideband *sideband)
{
	if (sideband->type == PERF_RECORD_THROTTLE || sideband->type == PERF_RECORD_UNTHROTTLE)
		return sideband->throttle.id;
	return sideband->type == PERF_RECORD_LOST ? sideband->lost.id : 0;
}

/* After these, a thread's waiting samples have their user frames, or never will. */
static bool ends_deferral(const struct sideband *sideband)
{
	return sideband->type == PERF_RECORD_CALLCHAIN_DEFERRED ||
	       sideband->type == PERF_RECORD_EXIT ||
	       (sideband->type == PERF_RECORD_COMM && sideband->misc & PERF_RECORD_MISC_COMM_EXEC);
}

static int take_sideband(struct reader *reader, struct sonde_error *error)
{
	const struct meta *meta = &reader->catalog.meta;
	struct reader_item *item = &reader->item;

	item->event = catalog_event_of(&reader->catalog, &item->record);
	if (sideband_parse(&meta->events.items[MAX(item->event, 0)].attr, &item->record, meta->swap,
			   &item->sideband, &item->sample))
		return fail_corrupt(error, input_of(reader, &reader->placed), item->offset,
				    "the fields of a %s record do not fit in its %" PRIu32 " bytes",
				    sonde_record_type_name(item->record.type),
				    item->record.size_bytes);
	if (ends_deferral(&item->sideband) &&
	    deferred_release(&reader->deferred, item->sideband.tid)) {
		reader->user_half = item->sideband;
		reader->postponed = true;
		return SKIPPED;
	}
	if (item->record.type == PERF_RECORD_AUX &&
	    item->sideband.aux.flags & PERF_AUX_FLAG_TRUNCATED)
		reader->totals.trace_truncations++;
	if (tally_wants(item->record.type)) {
		int named = catalog_event_of_id(&reader->catalog, id_in_body(&item->sideband));

		if (named >= 0)
			item->event = named;
		if (!count_trouble(reader))
			return fail_memory(error);
	}
	return tally_follow_stalls(&reader->tally, item->event,
				   &meta->events.items[MAX(item->event, 0)].attr, &item->sideband,
				   &item->sample)
		       ? HAND_OUT
		       : fail_memory(error);
}

static int take_blocks(struct reader *reader, struct sonde_error *error)
{
	struct reader_auxtrace found;
	int result = reader_auxtrace(reader, &found, error);

	if (result)
		return result;
	aux_samples_count(&reader->catalog.meta, found.trace, &reader->totals,
			  reader->event_totals.items);
	return HAND_OUT;
}

static int take_other(struct reader *reader, struct sonde_error *error)
{
	struct reader_item *item = &reader->item;
	uint32_t type = reader->placed.record.type;

	if (!reader->postponed &&
	    !table_add(&reader->record_counts, MIN(type, READER_OTHER_TYPES), 0, 1))
		return fail_memory(error);
	reader->postponed = false;
	place_item(reader, &reader->placed);
	if (type == RECORD_AUXTRACE && item->record.size_bytes >= AUXTRACE_RECORD_BYTES)
		reader->totals.trace_bytes += load_u64(item->record.bytes + RECORD_HEADER_BYTES,
						       reader->catalog.meta.swap);
	if (!sonde_record_type_name(type)) {
		reader->totals.unknown_records++;
		return SKIPPED;
	}
	if (!cover_events(reader))
		return fail_memory(error);
	if (type < RECORD_USER_START)
		return take_sideband(reader, error);
	item->event = -1;
	item->sideband = (struct sideband){ .type = type, .misc = item->record.misc };
	sample_clear(&item->sample, item->record.misc);
	if (type == RECORD_AUXTRACE && aux_samples_announced(&reader->catalog.meta))
		return take_blocks(reader, error);
	return HAND_OUT;
}

static void finish(struct reader *reader)
{
	const struct catalog *catalog = &reader->catalog;
	const struct source *cut = first_cut_source(reader);
	struct reader_totals *totals = &reader->totals;

	reader->ended = true;
	tally_end(&reader->tally, MAX(totals->last_time_ns, reader->latest_throttle_ns));
	copy_tally(&totals->all, tally_of_all(&reader->tally));
	for (size_t event = 0; event < reader->event_totals.count; event++)
		copy_tally(&reader->event_totals.items[event],
			   tally_of_event(&reader->tally, (int)event));
	aux_samples_finish(&catalog->meta, totals, reader->event_totals.items);
	totals->done_bytes = MAX(totals->done_bytes, totals->total_bytes);
	if (!cut && catalog->meta.pipe &&
	    (catalog->has_block != catalog->has_ending || catalog->pieces.size_bytes ||
	     !catalog->events.count))
		cut = &reader->order.sources.items[0];
	totals->finished = !cut;
	if (cut)
		notify(&reader->order.context.notifier,
		       "%s: the recording was cut short; using the whole records, up to offset "
		       "%" PRIu64,
		       cut->input.name,
		       cut->input.seekable ? MIN(cut->offset, cut->input.size_bytes) : cut->offset);
}

/* Hands out what an earlier record left to come. */
static int take_leftover(struct reader *reader, struct sonde_error *error)
{
	if (reader->values_left) {
		reader->item.repeated = true;
		return take_counter(reader, error);
	}
	return reader->deferred.released ? take_released_sample(reader, error)
					 : take_other(reader, error);
}

int reader_next(struct reader *reader, const struct reader_item **item, struct sonde_error *error)
{
	struct placed_record *placed = &reader->placed;
	int result;

	*item = &reader->item;
	do {
		if (reader->values_left || reader->deferred.released || reader->postponed) {
			result = take_leftover(reader, error);
			continue;
		}
		result = order_next(&reader->order, placed, error);
		if (result > 0) {
			reader->totals.done_bytes += placed->packed ? 0 : placed->record.size_bytes;
			result = placed->record.type == PERF_RECORD_SAMPLE
					 ? take_sample(reader, error)
					 : take_other(reader, error);
		} else if (!result && !deferred_release_all(&reader->deferred)) {
			if (!reader->ended)
				finish(reader);
			return 0;
		}
	} while (result == SKIPPED);
	return result;
}

bool reader_put_trace_first(struct reader *reader)
{
	reader->order.ignores_rounds = true;
	return order_sorts(&reader->order);
}

uint64_t reader_peek_time_ns(struct reader *reader)
{
	if (reader->values_left || reader->deferred.released || reader->postponed)
		return 0;
	return order_peek_time_ns(&reader->order);
}

int reader_auxtrace(struct reader *reader, struct reader_auxtrace *auxtrace,
		    struct sonde_error *error)
{
	const struct placed_record *placed = &reader->placed;
	const struct source *source = &reader->order.sources.items[placed->source];
	struct cursor cursor = cursor_over(placed->record.bytes, placed->record.size_bytes,
					   reader->catalog.meta.swap);
	struct section section = { .offset = placed->offset + placed->record.size_bytes };
	const struct buffer *trace = source->input.seekable ? &reader->trace : &source->payload;
	int result = 1;

	if (reader->item.record.type != RECORD_AUXTRACE)
		return fail(error, EINVAL, "the current record is not AUXTRACE");
	cursor_take(&cursor, RECORD_HEADER_BYTES);
	section.size_bytes = cursor_u64(&cursor);
	auxtrace->stream_offset = cursor_u64(&cursor);
	auxtrace->reference = cursor_u64(&cursor);
	auxtrace->queue = cursor_u32(&cursor);
	auxtrace->tid = cursor_u32(&cursor);
	auxtrace->cpu = cursor_u32(&cursor);
	if (cursor.overrun || placed->packed)
		result = 0;
	else if (source->input.seekable)
		result = input_load(&source->input, section, &reader->trace, error);
	if (!result)
		return fail_corrupt(error, &source->input, placed->offset,
				    "an AUXTRACE record has no trace");
	auxtrace->trace = (struct blob){ trace->bytes, trace->size_bytes };
	auxtrace->fd = source->input.seekable ? source->input.fd : -1;
	auxtrace->file_offset = section.offset;
	auxtrace->newest_ns = reader->order.newest_ns;
	return MIN(result, 0);
}

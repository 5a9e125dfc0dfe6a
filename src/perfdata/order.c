#include "perfdata/order.h"

/* With more than this in memory, runs that can be read again are not kept. */
#define KEPT_BYTES (4U << 20)
/* Runs that are read again share this much, and keep nothing past twice as much. */
#define WINDOWS_BYTES (32U << 20)
#define SMALLEST_WINDOW_BYTES 256
/* Past these, the oldest records go without waiting for the end of their round. */
#define MOST_WAITING_BYTES (192U << 20)
#define MOST_RUNS (2U << 20)

/* Runs that interleave change places at every record, so what moves is kept small. */
struct queued_run {
	struct run *run;
};

static inline bool is_before(struct queued_run first, struct queued_run second)
{
	return first.run->time_ns != second.run->time_ns
		       ? first.run->time_ns < second.run->time_ns
		       : first.run->sequence < second.run->sequence;
}

static inline struct run *top_run(const struct order *order)
{
	return order->heap.items[0].run;
}

static inline void sink_top(struct order *order)
{
	struct queued_run *heap = order->heap.items, moved = heap[0];
	size_t count = order->heap.count, at = 0;

	for (size_t child = 1; child < count; child = 2 * at + 1) {
		child += child + 1 < count && is_before(heap[child + 1], heap[child]);
		if (!is_before(heap[child], moved))
			break;
		heap[at] = heap[child];
		at = child;
	}
	heap[at] = moved;
}

static bool push(struct order *order, const struct run *run)
{
	struct queued_run added = { malloc(sizeof(*run)) };
	size_t at = order->heap.count;

	if (!added.run || !array_push(&order->heap, added)) {
		free(added.run);
		return false;
	}
	*added.run = *run;
	for (; at && is_before(added, order->heap.items[(at - 1) / 2]); at = (at - 1) / 2)
		order->heap.items[at] = order->heap.items[(at - 1) / 2];
	order->heap.items[at] = added;
	return true;
}

static void unload(struct order *order, struct run *run)
{
	chunk_release(&order->context.pool, run->chunk);
	run->chunk = NULL;
	run->loaded_bytes = 0;
}

static void remove_top(struct order *order)
{
	struct run *run = top_run(order);

	order->heap.items[0] = order->heap.items[--order->heap.count];
	sink_top(order);
	unload(order, run);
	free(run);
}

static bool can_reload(const struct order *order, const struct run *run)
{
	return !run->packed && order->sources.items[run->source].input.seekable;
}

static void end_reading(struct order *order, int failure)
{
	order->ended = true;
	order->limit_ns = UINT64_MAX;
	if (!order->failure)
		order->failure = failure;
}

static inline bool has_record(const struct order *order, const struct run *run)
{
	uint32_t size_bytes;

	if (run->loaded_bytes < RECORD_HEADER_BYTES)
		return false;
	size_bytes = record_at(run->at, order->context.catalog->meta.swap).size_bytes;
	return size_bytes >= RECORD_HEADER_BYTES && size_bytes <= run->loaded_bytes;
}

static bool load_window(struct order *order, struct run *run, size_t size_bytes)
{
	ssize_t got;

	unload(order, run);
	size_bytes = MIN(size_bytes, run->size_bytes);
	run->chunk = chunk_take(&order->context.pool, size_bytes);
	got = run->chunk ? input_read(&order->sources.items[run->source].input, run->chunk->bytes,
				      size_bytes, run->offset, &order->error)
			 : fail_memory(&order->error);
	if (got < 0) {
		end_reading(order, (int)got);
		return false;
	}
	run->at = run->chunk->bytes;
	run->loaded_bytes = (uint32_t)got;
	return has_record(order, run);
}

/* Reads the start of the oldest run again. If the file has changed, drops the run instead. */
static bool reload_top(struct order *order)
{
	struct run *run = top_run(order);
	size_t size_bytes = CHUNK_BYTES;

	if (order->context.pool.used_bytes > WINDOWS_BYTES)
		size_bytes = MAX(WINDOWS_BYTES / order->heap.count, SMALLEST_WINDOW_BYTES);
	if (load_window(order, run, size_bytes))
		return true;
	if (run->loaded_bytes >= RECORD_HEADER_BYTES &&
	    load_window(order, run,
			record_at(run->at, order->context.catalog->meta.swap).size_bytes))
		return true;
	order->sources.items[run->source].cut = true;
	remove_top(order);
	return false;
}

/* Moves past the record that was handed out last. */
static inline void advance_top(struct order *order)
{
	struct run *run = top_run(order);
	uint32_t step = order->handed_bytes;

	order->handed_bytes = 0;
	run->size_bytes -= step;
	if (!run->size_bytes) {
		remove_top(order);
		return;
	}
	run->at += step;
	run->loaded_bytes -= step;
	run->offset += run->packed ? 0 : step;
	if (!has_record(order, run) && !reload_top(order))
		return;
	if (order->context.timed) {
		struct sonde_record next = record_at(run->at, order->context.catalog->meta.swap);

		run->time_ns = catalog_time_of(order->context.catalog, &next);
	}
	if (order->context.pool.used_bytes > 2 * (size_t)WINDOWS_BYTES && can_reload(order, run))
		unload(order, run);
	sink_top(order);
}

/* Taking from the source that is furthest behind keeps the files of a directory in step. */
static struct source *lagging_source(struct order *order)
{
	struct source *best = NULL;

	for (size_t at = 0; at < order->sources.count; at++) {
		struct source *source = &order->sources.items[at];

		if (!source->ended && (!best || source->latest_ns < best->latest_ns))
			best = source;
	}
	return best;
}

/* Sorting needs times on the records that describe processes too, or they would all come first. */
bool order_sorts(const struct order *order)
{
	const struct meta *meta = &order->context.catalog->meta;

	return !order->file_order && meta->events.count &&
	       meta->events.items[0].attr.flags & ATTR_SAMPLE_ID_ALL;
}

static void follow_rounds(struct order *order, const struct source *source, const struct run *run,
			  uint32_t type)
{
	order->newest_ns = MAX(order->newest_ns, source->latest_ns);
	/* The threads that write a directory do not wait for each other. */
	if (type == RECORD_FINISHED_ROUND && order->sources.count == 1 && !order->ignores_rounds) {
		order->limit_ns = order->next_limit_ns;
		order->next_limit_ns = order->newest_ns;
	}
	if (run->time_ns && run->time_ns < order->forced_ns && !order->warned_of_disorder) {
		notify(&order->context.notifier,
		       "%s: too much is out of time order to sort it all in memory; "
		       "some samples may get the wrong names",
		       source->input.name);
		order->warned_of_disorder = true;
	}
}

/* Queues one more run, and returns the type of its first record, or zero. */
static uint32_t read_run(struct order *order)
{
	struct source *source = lagging_source(order);
	struct run run;
	uint32_t type;
	int result;

	order->context.timed = order_sorts(order);
	result = source ? source_next(source, &order->context, &run, &order->error) : 0;
	if (result <= 0) {
		if (source)
			source_end(source, &order->context);
		if (result || !source)
			end_reading(order, result);
		return 0;
	}
	type = record_at(run.at, order->context.catalog->meta.swap).type;
	run.source = (uint32_t)(source - order->sources.items);
	run.sequence = order->next_sequence++;
	follow_rounds(order, source, &run, type);
	if (run.time_ns > order->limit_ns && order->context.pool.used_bytes > KEPT_BYTES &&
	    can_reload(order, &run))
		unload(order, &run);
	if (!push(order, &run)) {
		unload(order, &run);
		end_reading(order, fail_memory(&order->error));
	}
	return type;
}

static bool is_full(const struct order *order)
{
	return order->context.pool.used_bytes > MOST_WAITING_BYTES ||
	       order->heap.count >= MOST_RUNS;
}

void order_read_description(struct order *order)
{
	uint32_t type;

	do
		type = read_run(order);
	while (type >= RECORD_USER_START && type != RECORD_AUXTRACE && !is_full(order));
}

/* Reads on until the oldest run can go and is in memory. Returns false at the end. */
static bool prepare_top(struct order *order)
{
	for (;;) {
		const struct run *top = order->heap.count ? top_run(order) : NULL;

		if (top && (top->time_ns <= order->limit_ns || is_full(order))) {
			if (top->time_ns > order->limit_ns)
				order->forced_ns = MAX(order->forced_ns, top->time_ns);
			if (top->chunk || reload_top(order))
				return true;
		} else if (order->ended) {
			return false;
		} else {
			read_run(order);
		}
	}
}

int order_next(struct order *order, struct placed_record *placed, struct sonde_error *error)
{
	const struct run *top;

	if (order->handed_bytes)
		advance_top(order);
	if (!prepare_top(order)) {
		if (order->failure && error)
			*error = order->error;
		return order->failure;
	}
	top = top_run(order);
	placed->record = record_at(top->at, order->context.catalog->meta.swap);
	placed->offset = top->offset;
	placed->source = top->source;
	placed->packed = top->packed;
	order->handed_bytes = placed->record.size_bytes;
	return 1;
}

uint64_t order_peek_time_ns(struct order *order)
{
	if (order->handed_bytes)
		advance_top(order);
	return prepare_top(order) ? top_run(order)->time_ns : UINT64_MAX;
}

void order_free(struct order *order)
{
	for (size_t at = 0; at < order->heap.count; at++) {
		unload(order, order->heap.items[at].run);
		free(order->heap.items[at].run);
	}
	for (size_t at = 0; at < order->sources.count; at++) {
		source_end(&order->sources.items[at], &order->context);
		input_close(&order->sources.items[at].input);
	}
	array_free(&order->heap);
	array_free(&order->sources);
	chunk_pool_free(&order->context.pool);
}

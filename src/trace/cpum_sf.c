#include "trace/cpum_sf.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"

enum {
	WINDOW_BYTES = 8 * SF_BLOCK_BYTES,
	QUEUES_MAX = 1 << 16,
};

struct sf_trace *sf_trace_new(void)
{
	struct sf_trace *trace = calloc(1, sizeof(*trace));

	if (trace)
		trace->file = trace->callers_file = trace->spool = -1;
	return trace;
}

void sf_trace_free(struct sf_trace *trace)
{
	if (!trace)
		return;
	for (size_t i = 0; i < trace->queues.count; i++) {
		array_free(&trace->queues.items[i].pieces);
		free(trace->queues.items[i].window);
	}
	if (trace->file >= 0)
		close(trace->file);
	if (trace->spool >= 0)
		close(trace->spool);
	array_free(&trace->queues);
	array_free(&trace->heap);
	array_free(&trace->fresh);
	table_free(&trace->queue_of_owner);
	free(trace);
}

/* Returns the queue's index, or -ENOMEM. */
static int find_queue(struct sf_trace *trace, uint32_t cpu, uint32_t tid)
{
	uint32_t owner_tid = cpu == SF_NO_CPU ? tid : 0;
	uint64_t number = table_get(&trace->queue_of_owner, cpu, owner_tid);

	if (number)
		return (int)number - 1;
	if (trace->queues.count == QUEUES_MAX ||
	    !array_push(&trace->queues, (struct sf_queue){ .cpu = cpu, .tid = tid }) ||
	    !table_put(&trace->queue_of_owner, cpu, owner_tid, trace->queues.count))
		return -ENOMEM;
	return (int)trace->queues.count - 1;
}

/* Blocks from a pipe wait in a file without a name, so that memory stays bounded. */
static int place_piece(struct sf_trace *trace, const struct sf_payload *payload,
		       struct sf_piece *piece, struct sonde_error *error)
{
	int result;

	if (payload->fd >= 0 && trace->file < 0) {
		trace->file = fcntl(payload->fd, F_DUPFD_CLOEXEC, 0);
		trace->callers_file = payload->fd;
	}
	if (trace->file >= 0 && payload->fd == trace->callers_file) {
		piece->fd = trace->file;
		piece->file_offset = payload->file_offset;
		return 0;
	}
	if (trace->spool < 0)
		trace->spool = file_open_unnamed();
	piece->fd = trace->spool;
	piece->file_offset = trace->spooled_bytes;
	trace->spooled_bytes += piece->size_bytes;
	result = piece->fd < 0 ? -errno
			       : file_write(piece->fd, payload->bytes, (size_t)piece->size_bytes);
	if (result) {
		result = fail_system(error, result, "cannot keep the samples in a temporary file");
		error_remedy(error, "set TMPDIR, or read the recording from a file");
	}
	return result;
}

/* Two blocks in a row that samples filled show how far apart entries are, or further if the CPU was
 * not sampled in between. */
static void count_block(struct sf_trace *trace, struct sf_queue *queue,
			const struct sf_block *block)
{
	uint32_t intervals = sf_block_count(*block, &queue->counts);
	bool filled = intervals && intervals == SF_ENTRIES_BYTES / block->pair_bytes;
	uint64_t time_ns = filled ? sf_trailer_time_ns(&block->trailer) : 0;

	if (filled && queue->filled_ns && time_ns > queue->filled_ns) {
		uint64_t spacing_ns = (time_ns - queue->filled_ns) / intervals;

		if (!trace->spacing_ns || spacing_ns < trace->spacing_ns)
			trace->spacing_ns = spacing_ns;
	}
	queue->filled_ns = time_ns;
}

int sf_trace_add(struct sf_trace *trace, const struct sf_payload *payload,
		 struct sonde_error *error)
{
	struct sf_piece piece = { .size_bytes = payload->size_bytes, .time_ns = payload->time_ns };
	int index = find_queue(trace, payload->cpu, payload->tid), result;
	struct sf_queue *queue;

	if (index < 0)
		return fail_memory(error);
	if (!piece.size_bytes)
		return 0;
	queue = &trace->queues.items[index];
	result = place_piece(trace, payload, &piece, error);
	if (result)
		return result;
	if (!array_push(&queue->pieces, piece) ||
	    (!queue->merging && !array_push(&trace->fresh, (uint32_t)index)))
		return fail_memory(error);
	queue->merging = true;
	for (size_t at = 0; at < payload->size_bytes; at += SF_BLOCK_BYTES) {
		struct sf_block block;

		sf_block_open(&block, payload->bytes + at, payload->size_bytes - at,
			      trace->machine_type);
		count_block(trace, queue, &block);
	}
	return 0;
}

/* Returns 1, 0 after the last piece, or a negative errno. */
static int fill_window(struct sf_queue *queue, struct sonde_error *error)
{
	const struct sf_piece *piece;
	size_t size_bytes;
	ssize_t got;

	free(queue->window);
	queue->window = NULL;
	queue->window_bytes = queue->window_offset = 0;
	if (queue->piece < queue->pieces.count &&
	    queue->piece_offset == queue->pieces.items[queue->piece].size_bytes) {
		queue->piece++;
		queue->piece_offset = 0;
	}
	if (queue->piece == queue->pieces.count)
		return 0;
	piece = &queue->pieces.items[queue->piece];
	size_bytes = (size_t)MIN(piece->size_bytes - queue->piece_offset, WINDOW_BYTES);
	queue->window = malloc(size_bytes);
	if (!queue->window)
		return fail_memory(error);
	got = file_read_at(piece->fd, queue->window, size_bytes,
			   piece->file_offset + queue->piece_offset);
	if (got < 0)
		return fail_system(error, (int)got, "cannot read a block of samples");
	if ((size_t)got < size_bytes)
		return fail(error, EBADMSG, "the recording became shorter while it was read");
	queue->piece_offset += size_bytes;
	queue->window_bytes = size_bytes;
	return 1;
}

int sf_trace_next_block(const struct sf_trace *trace, struct sf_queue *queue,
			struct sonde_error *error)
{
	queue->block_offset += queue->block.size_bytes;
	queue->block = (struct sf_block){ 0 };
	if (queue->window_offset == queue->window_bytes) {
		int result = fill_window(queue, error);

		if (result <= 0)
			return result;
	}
	sf_block_open(&queue->block, queue->window + queue->window_offset,
		      queue->window_bytes - queue->window_offset, trace->machine_type);
	queue->window_offset += queue->block.size_bytes;
	return 1;
}

/* Only a block has a time, that of its last entry. The others are put as late as they can have
 * been: mappings outlast their use, whereas a sample that is too early would precede its own. */
static void date_block(const struct sf_trace *trace, struct sf_queue *queue)
{
	uint64_t time_ns = sf_trailer_time_ns(&queue->block.trailer);
	struct sf_counts unused = { 0 };

	queue->intervals = sf_block_count(queue->block, &unused);
	if (!queue->intervals)
		return;
	queue->end_ns = time_ns ?: queue->pieces.items[queue->piece].time_ns;
	if (queue->time_ns > queue->end_ns)
		queue->time_ns = 0;
	queue->step_ns = MIN(time_ns ? trace->spacing_ns : 0,
			     (queue->end_ns - queue->time_ns) / queue->intervals);
}

/* Finds the queue's next sample. Returns 1, 0 or a negative errno. */
static int advance(const struct sf_trace *trace, struct sf_queue *queue, struct sonde_error *error)
{
	struct sf_entry *entry = &queue->entry;
	uint32_t later;

	do {
		while (!sf_block_next(&queue->block, entry)) {
			int result = sf_trace_next_block(trace, queue, error);

			if (result <= 0)
				return result;
			date_block(trace, queue);
		}
	} while (entry->kind != SF_ENTRY_BASIC || !sf_basic_is_sample(&entry->basic));
	later = queue->intervals - 1 - entry->offset / queue->block.pair_bytes;
	queue->time_ns = MAX(queue->time_ns, queue->end_ns - later * queue->step_ns);
	return 1;
}

static bool is_earlier(const struct sf_trace *trace, uint32_t one, uint32_t other)
{
	const struct sf_queue *first = &trace->queues.items[one];
	const struct sf_queue *second = &trace->queues.items[other];

	return first->time_ns != second->time_ns ? first->time_ns < second->time_ns
						 : first->cpu < second->cpu;
}

/* Puts a queue in the heap, whose top is vacant. */
static void sink(struct sf_trace *trace, uint32_t queue)
{
	uint32_t *heap = trace->heap.items;
	size_t at = 0;

	for (size_t below = 1; below < trace->heap.count; at = below, below = 2 * at + 1) {
		if (below + 1 < trace->heap.count &&
		    is_earlier(trace, heap[below + 1], heap[below]))
			below++;
		if (is_earlier(trace, queue, heap[below]))
			break;
		heap[at] = heap[below];
	}
	heap[at] = queue;
}

static int admit(struct sf_trace *trace, uint32_t queue, struct sonde_error *error)
{
	int result = advance(trace, &trace->queues.items[queue], error);
	size_t at = trace->heap.count;

	trace->queues.items[queue].merging = result > 0;
	if (result <= 0)
		return result;
	if (!array_push(&trace->heap, queue))
		return fail_memory(error);
	for (; at && is_earlier(trace, queue, trace->heap.items[(at - 1) / 2]); at = (at - 1) / 2)
		trace->heap.items[at] = trace->heap.items[(at - 1) / 2];
	trace->heap.items[at] = queue;
	return 0;
}

int sf_trace_peek(struct sf_trace *trace, struct sf_sample *sample, struct sonde_error *error)
{
	const struct sf_queue *queue;
	int result = 0;

	while (trace->fresh.count && !result)
		result = admit(trace, trace->fresh.items[--trace->fresh.count], error);
	if (result || !trace->heap.count)
		return result;
	queue = &trace->queues.items[trace->heap.items[0]];
	*sample = (struct sf_sample){ .address = queue->entry.basic.address,
				      .time_ns = queue->time_ns,
				      .latest_ns = queue->end_ns,
				      .interval_cycles = queue->block.trailer.interval_cycles,
				      .cpu = queue->cpu,
				      .tid = (uint32_t)queue->entry.basic.host_parameter,
				      .mode = sf_basic_mode(&queue->entry.basic) };
	return 1;
}

int sf_trace_pass(struct sf_trace *trace, struct sonde_error *error)
{
	uint32_t top = trace->heap.items[0];
	int result = advance(trace, &trace->queues.items[top], error);

	if (result < 0)
		return result;
	trace->queues.items[top].merging = result;
	sink(trace, result ? top : trace->heap.items[--trace->heap.count]);
	return 0;
}

void sf_trace_postpone(struct sf_trace *trace, uint64_t time_ns)
{
	uint32_t top = trace->heap.items[0];

	trace->queues.items[top].time_ns = time_ns;
	sink(trace, top);
}

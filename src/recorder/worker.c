#include "recorder/worker.h"

#include <pthread.h>
#include <signal.h>
#include <sys/eventfd.h>

#include "recorder/clock.h"

enum {
	SPARE_BATCHES_MAX = 4,
};

struct batch {
	struct buffer records;
	enum batch_kind kind;
	struct batch *next;
};

struct pending {
	uint64_t time_ns;
	uint64_t sequence;
	const uint8_t *bytes;
};

struct worker {
	pthread_t thread;
	struct worker_options options;

	pthread_mutex_t lock; /* guards this block */
	pthread_cond_t changed;
	struct batch *queue, **queue_end;
	struct batch *spares;
	size_t spare_count;
	size_t queued_bytes;
	bool closing;

	ARRAY(struct pending) pending; /* from here on, the thread's own */
	uint64_t sequence;
	uint64_t latest_ns;
	int result;
	struct sonde_error error;
};

static void free_batch(struct batch *batch)
{
	buffer_free(&batch->records);
	free(batch);
}

static int compare_pending(const void *left, const void *right)
{
	const struct pending *a = left, *b = right;

	return a->time_ns != b->time_ns ? COMPARE(a->time_ns, b->time_ns)
					: COMPARE(a->sequence, b->sequence);
}

static int add_pending(struct worker *worker, const struct buffer *records)
{
	bool sorted = true;

	for (size_t offset = 0; offset < records->size_bytes;) {
		struct sonde_record record = record_at(records->bytes + offset, false);
		struct pending entry = { .time_ns = roster_time_ns(worker->options.roster, &record),
					 .sequence = worker->sequence++,
					 .bytes = record.bytes };

		if (!array_push(&worker->pending, entry))
			return fail_memory(&worker->error);
		sorted = sorted && entry.time_ns >= worker->latest_ns;
		worker->latest_ns = MAX(worker->latest_ns, entry.time_ns);
		offset += record.size_bytes;
		if (record.type == RECORD_AUXTRACE)
			offset += aux_record_trace(&record).size_bytes;
	}
	if (!sorted)
		array_sort(&worker->pending, compare_pending);
	return 0;
}

static int deliver_until(struct worker *worker, uint64_t limit_ns)
{
	struct pending *items = worker->pending.items;
	size_t done = 0;
	int result = 0;

	for (; !result && done < worker->pending.count && items[done].time_ns <= limit_ns; done++) {
		struct sonde_record record = record_at(items[done].bytes, false);

		result = archive_add(worker->options.archive, &record, &worker->error);
	}
	worker->pending.count -= done;
	if (done)
		memmove(items, items + done, worker->pending.count * sizeof(*items));
	return result;
}

/* A record from one pass may depend on a mapping that reached another ring just after that ring
 * was read. The next pass has it. So each batch releases all up to the end of the one before. */
static int take_batch(struct worker *worker, const struct batch *batch)
{
	struct archive *archive = worker->options.archive;
	uint64_t settled_ns = batch->kind == BATCH_ROUND ? worker->latest_ns : UINT64_MAX;
	int result = add_pending(worker, &batch->records);

	if (!result && batch->kind != BATCH_ROUND)
		result = archive_begin_dump(archive, &worker->error);
	if (!result)
		result = deliver_until(worker, settled_ns);
	if (result)
		return result;
	return batch->kind == BATCH_DUMP ? archive_end_dump(archive, &worker->error)
					 : archive_end_round(archive, &worker->error);
}

/* Takes back a batch that is done with, if any, and returns the next, or NULL at the end. */
static struct batch *exchange(struct worker *worker, struct batch *done)
{
	struct batch *next;

	pthread_mutex_lock(&worker->lock);
	if (done && worker->spare_count < SPARE_BATCHES_MAX) {
		done->records.size_bytes = 0;
		done->next = worker->spares;
		worker->spares = done;
		worker->spare_count++;
	} else if (done) {
		free_batch(done);
	}
	while (!worker->queue && !worker->closing)
		pthread_cond_wait(&worker->changed, &worker->lock);
	next = worker->queue;
	if (next) {
		worker->queue = next->next;
		if (!worker->queue)
			worker->queue_end = &worker->queue;
		worker->queued_bytes -= next->records.size_bytes;
		pthread_cond_signal(&worker->changed);
	}
	pthread_mutex_unlock(&worker->lock);
	return next;
}

static void *work(void *argument)
{
	struct worker *worker = argument;
	struct batch *batch, *held = NULL, *done = NULL;

	while ((batch = exchange(worker, done))) {
		if (!worker->result) {
			worker->result = take_batch(worker, batch);
			if (worker->result)
				eventfd_write(worker->options.alarm_fd, 1);
		}
		done = held;
		held = batch;
	}
	if (held)
		free_batch(held);
	return NULL;
}

int worker_start(const struct worker_options *options, struct worker **worker)
{
	struct worker *started = malloc(sizeof(*started));
	sigset_t all, before;
	int code;

	if (!started)
		return -ENOMEM;
	*started = (struct worker){ .options = *options,
				    .lock = PTHREAD_MUTEX_INITIALIZER,
				    .changed = PTHREAD_COND_INITIALIZER,
				    .queue_end = &started->queue };
	/* The program's signals are not for this thread, and its writes fail without raising any.
	 */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	code = pthread_create(&started->thread, NULL, work, started);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (code)
		free(started);
	else
		*worker = started;
	return -code;
}

int worker_submit(struct worker *worker, struct buffer *records, enum batch_kind kind)
{
	struct batch *batch;

	pthread_mutex_lock(&worker->lock);
	while (worker->queued_bytes > worker->options.queue_limit_bytes)
		pthread_cond_wait(&worker->changed, &worker->lock);
	batch = worker->spares;
	if (batch) {
		worker->spares = batch->next;
		worker->spare_count--;
	} else {
		batch = calloc(1, sizeof(*batch));
	}
	if (batch) {
		struct buffer empty = batch->records;

		*batch = (struct batch){ .records = *records, .kind = kind };
		*records = empty;
		*worker->queue_end = batch;
		worker->queue_end = &batch->next;
		worker->queued_bytes += batch->records.size_bytes;
	}
	pthread_mutex_unlock(&worker->lock);
	pthread_cond_signal(&worker->changed);
	return batch ? 0 : -ENOMEM;
}

uint64_t worker_cpu_time_ns(const struct worker *worker)
{
	clockid_t clock;

	return pthread_getcpuclockid(worker->thread, &clock) ? 0 : recorder_clock_ns(clock);
}

int worker_finish(struct worker *worker, struct sonde_error *error)
{
	int result;

	pthread_mutex_lock(&worker->lock);
	worker->closing = true;
	pthread_mutex_unlock(&worker->lock);
	pthread_cond_signal(&worker->changed);
	pthread_join(worker->thread, NULL);
	result = worker->result;
	if (result && error)
		*error = worker->error;
	while (worker->spares) {
		struct batch *spare = worker->spares;

		worker->spares = spare->next;
		free_batch(spare);
	}
	array_free(&worker->pending);
	free(worker);
	return result;
}

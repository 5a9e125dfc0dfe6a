/* Each thread takes the next piece and decodes it from its priming, which guesses the state at its
 * start. Results are merged in order, by whichever thread completes the oldest. Merging checks the
 * guess against the state in which the piece before ended, and decodes again if it was wrong. */
#include "trace/jobs.h"

#include <sched.h>

#include "trace/call_merge.h"

enum {
	THREADS_MAX = 64,
	TASKS_PER_THREAD = 3,
};

struct task_slot {
	struct piece piece;
	struct trace_tally tally;
	struct call_log log;
	uint64_t start_digest, end_digest;
	bool decoded, done;
};

struct decoder {
	struct walkers pool;
	struct call_logger *logger;
};

/* The last piece that was merged, while its lane goes on. */
struct lane_end {
	struct piece piece;
	uint64_t digest;
};

struct run {
	struct capture *capture;
	const struct trace_jobs *jobs;
	size_t thread_count;

	pthread_mutex_t lock; /* for all of this group */
	pthread_cond_t changed;
	struct splitter splitter;
	struct task_slot *tasks;
	size_t task_count, started, merged;
	bool merging, ended;
	int result;
	struct sonde_error *error;

	/* These belong to the thread that is merging. */
	struct decoder in_order;
	ARRAY(struct lane_end) lane_ends;
	struct call_merge calls;
	struct trace_tally *tally;
};

static int make_decoder(const struct run *run, struct decoder *decoder)
{
	struct trace_tree *tree = run->jobs->tree;

	if (tree && !decoder->logger)
		decoder->logger = call_logger_new(&tree->labels, tree->timed);
	return tree && !decoder->logger ? -ENOMEM : 0;
}

static void free_decoder(struct decoder *decoder)
{
	walkers_free(&decoder->pool);
	call_logger_free(decoder->logger);
}

static int decode(struct call_logger *logger, struct walker *walker, struct task_slot *task)
{
	struct trace_totals *totals = &task->tally.all;
	struct trace_batch batch;
	int result;

	trace_tally_free(&task->tally);
	if (logger)
		call_logger_begin(logger, &task->log);
	walker_feed(walker, &task->piece);
	while ((result = walker_next(walker, &batch)) > 0) {
		if (!logger)
			totals->instructions += trace_batch_instructions(&batch);
		if ((logger && call_logger_add(logger, walker, &batch, &totals->instructions)) ||
		    (batch.event && trace_tally_event(&task->tally, walker, batch.event)))
			return -ENOMEM;
	}
	task->end_digest = walker_digest(walker);
	return result || (logger && call_logger_end(logger)) ? -ENOMEM : 0;
}

static bool is_decodable(const struct run *run, const struct piece *piece)
{
	return run->capture->sources.items[piece->source].decodable;
}

static int decode_ahead(const struct run *run, struct decoder *decoder, struct task_slot *task)
{
	const struct piece *piece = &task->piece;
	struct walker *walker;
	int result;

	task->decoded = run->thread_count > 1 && is_decodable(run, piece) &&
			(piece->first || piece->priming_bytes);
	if (!task->decoded)
		return 0;
	walker = walkers_start(&decoder->pool, run->capture, piece);
	if (!walker || make_decoder(run, decoder))
		return -ENOMEM;
	task->start_digest = walker_digest(walker);
	result = decode(decoder->logger, walker, task);
	walker->busy = false;
	return result;
}

/* Returns a walker in the state in which a piece ends, or NULL. */
static struct walker *replay(struct run *run, const struct piece *piece)
{
	struct walker *walker = walkers_start(&run->in_order.pool, run->capture, piece);
	struct trace_batch batch;
	int result;

	if (!walker)
		return NULL;
	walker_feed(walker, piece);
	while ((result = walker_next(walker, &batch)) > 0)
		;
	return result ? NULL : walker;
}

static int settle(struct run *run, struct task_slot *task, const struct lane_end *before)
{
	const struct piece *piece = &task->piece;
	struct walker *walker = walkers_in_lane(&run->in_order.pool, piece->lane);

	if (task->decoded && (piece->first || task->start_digest == before->digest)) {
		if (walker)
			walker->busy = false;
		return 0;
	}
	if (piece->first)
		walker = walkers_start(&run->in_order.pool, run->capture, piece);
	else if (!walker)
		walker = replay(run, &before->piece);
	if (!walker || make_decoder(run, &run->in_order))
		return -ENOMEM;
	return decode(run->in_order.logger, walker, task);
}

/* Leaves in the task a piece that is no longer needed. */
static int merge(struct run *run, struct task_slot *task)
{
	struct piece piece = task->piece;
	struct lane_end *end;

	if (!array_extend(&run->lane_ends, (size_t)piece.lane + 1))
		return -ENOMEM;
	end = &run->lane_ends.items[piece.lane];
	if (!is_decodable(run, &piece))
		trace_tally_free(&task->tally);
	else if (settle(run, task, end) ||
		 (run->jobs->tree && call_merge_add(&run->calls, &piece, &task->log)))
		return -ENOMEM;
	task->tally.all.size_bytes = piece_size_bytes(&piece);
	if (piece.last) {
		buffer_free(&end->piece.memory);
	} else {
		task->piece = end->piece;
		*end = (struct lane_end){ .piece = piece, .digest = task->end_digest };
	}
	return trace_tally_merge(run->tally, &task->tally, piece.source);
}

static void note_failure(struct run *run, int result)
{
	if (result && !run->result)
		run->result = fail_memory(run->error);
}

/* Called, like the next function, with the lock held. */
static void merge_what_is_done(struct run *run)
{
	while (!run->merging && !run->result && run->tasks[run->merged % run->task_count].done) {
		struct task_slot *task = &run->tasks[run->merged % run->task_count];
		int result;

		run->merging = true;
		pthread_mutex_unlock(&run->lock);
		result = merge(run, task);
		pthread_mutex_lock(&run->lock);
		note_failure(run, result);
		splitter_recycle(&run->splitter, &task->piece);
		run->merging = task->done = false;
		run->merged++;
		pthread_cond_broadcast(&run->changed);
	}
}

static struct task_slot *take_task(struct run *run)
{
	struct task_slot *task;
	int result;

	while (!run->result && !run->ended && run->started - run->merged == run->task_count)
		pthread_cond_wait(&run->changed, &run->lock);
	if (run->result || run->ended)
		return NULL;
	task = &run->tasks[run->started % run->task_count];
	result = splitter_next(&run->splitter, &task->piece, run->error);
	run->result = MIN(result, 0);
	run->ended = result <= 0;
	run->started += !run->ended;
	return run->ended ? NULL : task;
}

static void work(struct run *run, bool shows_progress)
{
	uint64_t total_bytes = capture_total_bytes(run->capture);
	struct decoder decoder = { 0 };
	struct task_slot *task;

	pthread_mutex_lock(&run->lock);
	while ((task = take_task(run))) {
		uint64_t done_bytes = run->splitter.done_bytes;
		int result;

		pthread_mutex_unlock(&run->lock);
		if (shows_progress) {
			/* Notices are sent under this lock too, so the two never overlap. */
			pthread_mutex_lock(&run->capture->lock);
			run->jobs->progress(run->jobs->context, done_bytes, total_bytes);
			pthread_mutex_unlock(&run->capture->lock);
		}
		result = decode_ahead(run, &decoder, task);
		pthread_mutex_lock(&run->lock);
		note_failure(run, result);
		task->done = true;
		merge_what_is_done(run);
	}
	pthread_cond_broadcast(&run->changed);
	pthread_mutex_unlock(&run->lock);
	free_decoder(&decoder);
}

static void *work_on_thread(void *run)
{
	work(run, false);
	return NULL;
}

static size_t count_threads(const struct capture *capture, uint64_t wanted)
{
	uint64_t pieces = capture_total_bytes(capture) / capture->piece_bytes + 1;
	cpu_set_t cpus;

	if (!wanted)
		wanted = sched_getaffinity(0, sizeof(cpus), &cpus) ? 1 : (uint64_t)CPU_COUNT(&cpus);
	return (size_t)MIN(MIN(wanted, pieces), (uint64_t)THREADS_MAX);
}

static void free_run(struct run *run)
{
	for (size_t i = 0; i < run->task_count; i++) {
		buffer_free(&run->tasks[i].piece.memory);
		trace_tally_free(&run->tasks[i].tally);
		call_log_free(&run->tasks[i].log);
	}
	for (size_t i = 0; i < run->lane_ends.count; i++)
		buffer_free(&run->lane_ends.items[i].piece.memory);
	array_free(&run->lane_ends);
	call_merge_free(&run->calls);
	free(run->tasks);
	free_decoder(&run->in_order);
	splitter_free(&run->splitter);
	pthread_cond_destroy(&run->changed);
	pthread_mutex_destroy(&run->lock);
}

int trace_jobs_run(struct capture *capture, const struct trace_jobs *jobs,
		   struct trace_tally *tally, struct sonde_error *error)
{
	struct run run = { .capture = capture,
			   .jobs = jobs,
			   .thread_count = count_threads(capture, jobs->threads),
			   .lock = PTHREAD_MUTEX_INITIALIZER,
			   .changed = PTHREAD_COND_INITIALIZER,
			   .splitter.capture = capture,
			   .error = error,
			   .calls.tree = jobs->tree,
			   .tally = tally };
	pthread_t threads[THREADS_MAX];
	size_t spawned = 0;

	run.task_count = run.thread_count > 1 ? run.thread_count * TASKS_PER_THREAD : 1;
	run.tasks = calloc(run.task_count, sizeof(*run.tasks));
	if (!run.tasks)
		return fail_memory(error);
	/* If a thread cannot be made, the others do its share. */
	while (spawned + 1 < run.thread_count &&
	       !pthread_create(&threads[spawned], NULL, work_on_thread, &run))
		spawned++;
	work(&run, jobs->progress);
	while (spawned)
		pthread_join(threads[--spawned], NULL);
	if (!run.result)
		note_failure(&run, call_merge_finish(&run.calls));
	tally->unclaimed_bytes += run.splitter.unclaimed_bytes;
	free_run(&run);
	return run.result;
}

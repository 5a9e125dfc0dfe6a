#include "trace/follower.h"

struct followed_blocks {
	uint32_t generation;
	ARRAY(struct block_label) labels;
};

void follower_init(struct follower *follower, struct capture *capture, bool with_stacks)
{
	*follower = (struct follower){ .playback = playback_of(capture),
				       .with_stacks = with_stacks,
				       .labels.capture = capture };
}

void follower_free(struct follower *follower)
{
	for (size_t i = 0; i < follower->blocks.count; i++)
		array_free(&follower->blocks.items[i].labels);
	for (size_t i = 0; i < follower->threads.count; i++)
		array_free(&follower->threads.items[i].frames);
	array_free(&follower->blocks);
	array_free(&follower->threads);
	table_free(&follower->thread_index);
	trace_tally_free(&follower->tally);
	trace_labels_free(&follower->labels);
	playback_free(&follower->playback);
}

static int label_blocks(struct follower *follower, const struct walker *walker)
{
	size_t count = follower->batch.block_count, known;
	struct followed_blocks *blocks;

	if (!array_extend(&follower->blocks, (size_t)walker->index + 1))
		return -ENOMEM;
	blocks = &follower->blocks.items[walker->index];
	if (blocks->generation != walker->generation)
		blocks->labels.count = 0;
	blocks->generation = walker->generation;
	known = MAX(blocks->labels.count, 1);
	if (known >= count)
		return 0;
	if (!array_extend(&blocks->labels, count))
		return -ENOMEM;
	return trace_labels_assign(&follower->labels, follower->batch.blocks + known, count - known,
				   blocks->labels.items + known);
}

static int find_thread(struct follower *follower, const struct walker *walker)
{
	struct call_sighting sighting = call_sighting_of(walker);
	uint64_t key = call_sighting_key(&sighting);
	uint64_t number = table_get(&follower->thread_index, key, 0);

	if (!number) {
		number = follower->threads.count + 1;
		if (!array_extend(&follower->threads, number) ||
		    !table_put(&follower->thread_index, key, 0, number))
			return -ENOMEM;
	}
	follower->stack = &follower->threads.items[number - 1];
	call_stack_see(follower->stack, &sighting);
	return 0;
}

static int next_batch(struct follower *follower, struct sonde_error *error)
{
	const struct trace_batch *batch = &follower->batch;
	int result = playback_next(&follower->playback, &follower->batch, error);
	const struct walker *walker = follower->playback.walker;

	follower->next_step = 0;
	if (result <= 0) {
		follower->batch = (struct trace_batch){ 0 };
		return result;
	}
	follower->current.walker = walker;
	follower->current.lane = follower->playback.piece.lane;
	follower->current.restarted |= follower->playback.restarted;
	if (follower->with_stacks &&
	    (batch->count || (batch->event && call_event_matters(batch->event))) &&
	    (label_blocks(follower, walker) || find_thread(follower, walker)))
		return fail_memory(error);
	return 1;
}

static void take_step(struct follower *follower)
{
	trace_step step = follower->batch.steps[follower->next_step++];
	struct followed *current = &follower->current;

	current->event = NULL;
	current->block = &follower->batch.blocks[trace_step_block(step)];
	current->taken = trace_step_taken(step);
	if (!follower->with_stacks)
		return;
	current->stack = follower->stack;
	current->label =
		follower->blocks.items[current->walker->index].labels.items[trace_step_block(step)];
	call_stack_arrive(follower->stack, current->block->start, current->label);
	/* Any node says that the thread has run. */
	follower->stack->running.node = 1;
	follower->last_effect = follower->batch.effects[step];
	follower->last_end = current->block->start + current->block->size_bytes;
}

static int take_event(struct follower *follower)
{
	const struct trace_event *event = follower->batch.event;

	follower->current.event = event;
	follower->batch.event = NULL;
	if (follower->with_stacks && call_event_matters(event) &&
	    call_stack_event(follower->stack, event->kind, event->cause, event->address))
		return -ENOMEM;
	return trace_tally_event(&follower->tally, follower->current.walker, event);
}

int follower_next(struct follower *follower, const struct followed **followed,
		  struct sonde_error *error)
{
	if (follower->last_effect &&
	    call_stack_leave(follower->stack, follower->last_effect, follower->last_end))
		return fail_memory(error);
	follower->last_effect = 0;
	follower->current.restarted = false;
	while (follower->next_step == follower->batch.count && !follower->batch.event) {
		int result = next_batch(follower, error);

		if (result <= 0)
			return result;
	}
	*followed = &follower->current;
	if (follower->next_step == follower->batch.count)
		return take_event(follower) ? fail_memory(error) : 1;
	take_step(follower);
	return 1;
}

/* What has been reported of one thread. */
struct timeline {
	ARRAY(struct call_change) open;
	struct call_change now;
};

static int leave_down_to(struct timeline *line, size_t depth, call_change_fn *function,
			 void *context)
{
	int result = 0;

	while (!result && line->open.count &&
	       line->open.items[line->open.count - 1].depth >= depth) {
		struct call_change change = line->open.items[--line->open.count];

		change.kind = CALL_LEAVES;
		change.thread = line->now.thread;
		change.cpu = line->now.cpu;
		change.instructions = line->now.instructions;
		change.time_ns = line->now.time_ns;
		result = function(context, &change);
	}
	return result;
}

static void see_thread(struct timeline *line, const struct walker *walker)
{
	line->now.thread = walker->thread;
	line->now.cpu = walker->source->cpu;
	line->now.time_ns = walker_sample_time(walker);
}

static int report_clock(struct timeline *line, uint64_t clock_ns, call_change_fn *function,
			void *context)
{
	if (clock_ns <= line->now.clock_ns)
		return 0;
	line->now.kind = CALL_CLOCK;
	line->now.clock_ns = clock_ns;
	return function(context, &line->now);
}

static int report_event(struct timeline *line, const struct followed *followed,
			call_change_fn *function, void *context)
{
	const struct walker *walker = followed->walker;
	const struct trace_event *event = followed->event;

	see_thread(line, walker);
	if (event->kind == TRACE_EVENT_TIMESTAMP)
		return report_clock(line,
				    capture_time(walker->capture, walker->source, event->value),
				    function, context);
	if (event->kind != TRACE_EVENT_GAP)
		return 0;
	line->now.kind = CALL_GAP;
	line->now.gap = walker_gap_text(event->cause);
	return function(context, &line->now);
}

static int report_step(struct timeline *line, const struct followed *step, call_change_fn *function,
		       void *context)
{
	uint32_t depth = (uint32_t)step->stack->frames.count;
	const struct call_change *top;
	int result;

	see_thread(line, step->walker);
	result = report_clock(line, step->walker->time_ns, function, context);
	if (!result)
		result = leave_down_to(line, depth + 1, function, context);
	top = line->open.count ? &line->open.items[line->open.count - 1] : NULL;
	if (!result && (!top || top->depth != depth || top->function != step->label.function)) {
		line->now.kind = CALL_ENTERS;
		line->now.depth = depth;
		line->now.function = step->label.function;
		line->now.mapping = step->block->cookie;
		line->now.address = step->block->start;
		result = leave_down_to(line, depth, function, context);
		if (!result)
			result = array_push(&line->open, line->now) ? function(context, &line->now)
								    : -ENOMEM;
	}
	line->now.instructions += step->block->instructions;
	return result;
}

/* Returns the thread's number plus one, or zero if it has not run yet. */
static size_t thread_of(const struct follower *follower, const struct followed *followed)
{
	struct call_sighting sighting;

	if (!followed->event)
		return (size_t)(followed->stack - follower->threads.items) + 1;
	sighting = call_sighting_of(followed->walker);
	return table_get(&follower->thread_index, call_sighting_key(&sighting), 0);
}

int trace_call_changes(struct capture *capture, call_change_fn *function, void *context,
		       struct sonde_error *error)
{
	ARRAY(struct timeline) lines = { 0 };
	const struct followed *step;
	struct follower follower;
	int result = 0;

	follower_init(&follower, capture, true);
	while (!result && (result = follower_next(&follower, &step, error)) > 0) {
		size_t number = thread_of(&follower, step);

		result = array_extend(&lines, number) ? 0 : -ENOMEM;
		if (result || !number)
			continue;
		lines.items[number - 1].now.thread_number = (uint32_t)number - 1;
		result = (step->event ? report_event : report_step)(&lines.items[number - 1], step,
								    function, context);
	}
	for (size_t i = 0; i < lines.count; i++) {
		if (!result)
			result = leave_down_to(&lines.items[i], 0, function, context);
		array_free(&lines.items[i].open);
	}
	array_free(&lines);
	follower_free(&follower);
	return result == -ENOMEM ? fail_memory(error) : result;
}

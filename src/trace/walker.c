#include "trace/walker.h"

const char *walker_gap_text(unsigned int cause)
{
	if (cause == WALKER_GAP_LOST)
		return "trace was lost from a buffer";
	if (cause == WALKER_GAP_AMBIGUOUS)
		return "the code at this address was replaced at an unknown time";
	return trace_gap_text((enum trace_gap_cause)cause);
}

static uint32_t running_tid(const struct walker *walker)
{
	const struct trace_context *context = &walker->context;
	bool in_vmid = walker->source->tid_in_vmid;
	uint32_t tid = in_vmid ? context->vmid : context->context_id;

	/* Trace is turned on before its context is told, and in a shared sink the segment's thread
	 * may be another CPU's. */
	if (!walker->has_context && walker->source->cpu != walker->segment.cpu &&
	    walker->capture->buffers.items[walker->segment.buffer].tid == CAPTURE_UNKNOWN)
		return CAPTURE_UNKNOWN;
	/* A kernel that does not keep the thread in that register leaves it zero. */
	if (!(in_vmid ? context->has_vmid : context->has_context_id) ||
	    (!tid && !context->exception_level) ||
	    walker->capture->buffers.items[walker->segment.buffer].tid != CAPTURE_UNKNOWN)
		return walker->segment.tid;
	return tid;
}

static void locate(struct walker *walker)
{
	uint8_t level = walker->context.exception_level;

	if (walker->capture->history.machine) {
		walker->thread = history_thread(&walker->capture->history, running_tid(walker),
						walker->segment.from_order,
						walker->segment.to_order, walker->time_ns);
		walker->space = level && level != TRACE_LEVEL_UNKNOWN ? HISTORY_KERNEL_SPACE
								      : walker->thread.space;
	} else {
		walker->thread = (struct trace_thread){ .pid = UINT32_MAX, .tid = UINT32_MAX };
		walker->space = capture_snapshot_space(walker->source, &walker->context);
	}
	trace_flow_set_space(walker->flow, walker->space);
}

static void apply_event(struct walker *walker)
{
	const struct trace_event *event = &walker->event;

	walker->event_pending = false;
	if (event->kind == TRACE_EVENT_CACHE_FLUSH) {
		walker->generation++;
	} else if (event->kind == TRACE_EVENT_CONTEXT) {
		walker->context = event->context;
		walker->has_context = true;
		locate(walker);
	} else if (event->kind == TRACE_EVENT_TIMESTAMP && walker->segment.time_ns) {
		walker->time_ns = capture_time(walker->capture, walker->source, event->value);
		locate(walker);
	}
}

static void hold_event(struct walker *walker, struct trace_batch *batch)
{
	struct trace_event *event = &walker->event;
	bool ambiguous = false;

	*event = *batch->event;
	batch->event = event;
	walker->event_pending = true;
	walker->missing = NULL;
	if (event->kind == TRACE_EVENT_GAP && event->cause == TRACE_GAP_NO_CODE)
		walker->missing =
			capture_mapping(walker->capture, walker->space, event->address, &ambiguous);
	if (ambiguous)
		event->cause = (enum trace_gap_cause)WALKER_GAP_AMBIGUOUS;
}

int walker_next(struct walker *walker, struct trace_batch *batch)
{
	int result;

	if (walker->event_pending)
		apply_event(walker);
	result = trace_flow_next(walker->flow, batch);
	if (!result && walker->finish_pending) {
		walker->finish_pending = walker->busy = false;
		trace_flow_finish(walker->flow);
		result = trace_flow_next(walker->flow, batch);
	}
	if (result > 0 && batch->event)
		hold_event(walker, batch);
	if (result || !walker->loss_pending)
		return result;
	walker->loss_pending = false;
	walker->missing = NULL;
	walker->event = (struct trace_event){ .kind = TRACE_EVENT_GAP,
					      .cause = (enum trace_gap_cause)WALKER_GAP_LOST,
					      .offset = walker->end_offset,
					      .context = walker->context };
	*batch = (struct trace_batch){ .event = &walker->event };
	return 1;
}

void walker_feed(struct walker *walker, const struct piece *piece)
{
	walker->segment = piece->segment;
	walker->finish_pending = piece->last;
	walker->loss_pending = piece->lost;
	walker->end_offset = piece->offset + piece_size_bytes(piece);
	locate(walker);
	if (piece_size_bytes(piece))
		trace_flow_feed(walker->flow, piece_bytes(piece), piece_size_bytes(piece));
}

uint64_t walker_digest(const struct walker *walker)
{
	const struct trace_thread *thread = &walker->thread;

	return hash_pair(hash_pair(trace_flow_digest(walker->flow), walker->time_ns),
			 (uint64_t)thread->tid << 32 | walker->context.exception_level << 8 |
				 walker->context.security);
}

uint64_t walker_sample_time(const struct walker *walker)
{
	return walker->source->kernel_timestamps && walker->time_ns ? walker->time_ns
								    : walker->segment.time_ns;
}

struct walker *walkers_in_lane(const struct walkers *pool, uint32_t lane)
{
	for (size_t i = 0; i < pool->list.count; i++) {
		if (pool->list.items[i]->busy && pool->list.items[i]->lane == lane)
			return pool->list.items[i];
	}
	return NULL;
}

static struct walker *find_idle(struct walkers *pool, struct capture *capture,
				const struct trace_config *config, uint64_t offset)
{
	struct walker *walker;

	for (size_t i = 0; i < pool->list.count; i++) {
		walker = pool->list.items[i];
		if (!walker->busy && trace_flow_reconfigure(walker->flow, config, offset))
			return walker;
	}
	walker = calloc(1, sizeof(*walker));
	if (!walker)
		return NULL;
	*walker = (struct walker){ .capture = capture,
				   .index = (uint32_t)pool->list.count,
				   .generation = 1,
				   .flow = trace_flow_new(config, capture_read, capture, 0) };
	if (walker->flow && array_push(&pool->list, walker)) {
		trace_flow_reset(walker->flow, offset);
		return walker;
	}
	if (walker->flow)
		trace_flow_free(walker->flow);
	free(walker);
	return NULL;
}

struct walker *walkers_start(struct walkers *pool, struct capture *capture,
			     const struct piece *piece)
{
	const struct capture_source *source = &capture->sources.items[piece->source];
	struct piece priming = { .memory = { piece->memory.bytes, piece->priming_bytes },
				 .segment = piece->segment };
	struct walker *walker =
		find_idle(pool, capture, &source->config, piece->offset - piece->priming_bytes);
	struct trace_batch batch;
	int result = 0;

	if (!walker)
		return NULL;
	walker->source = source;
	walker->lane = piece->lane;
	walker->busy = true;
	walker->time_ns = 0;
	walker->has_context = false;
	walker->context = (struct trace_context){ .exception_level = TRACE_LEVEL_UNKNOWN };
	walker_feed(walker, &priming);
	while (piece->priming_bytes && (result = walker_next(walker, &batch)) > 0)
		;
	return result ? NULL : walker;
}

void walkers_free(struct walkers *pool)
{
	for (size_t i = 0; i < pool->list.count; i++) {
		trace_flow_free(pool->list.items[i]->flow);
		free(pool->list.items[i]);
	}
	array_free(&pool->list);
}

int playback_next(struct playback *playback, struct trace_batch *batch, struct sonde_error *error)
{
	struct piece *piece = &playback->piece;

	playback->restarted = false;
	for (;;) {
		int result = playback->walker ? walker_next(playback->walker, batch) : 0;

		if (result)
			return result < 0 ? fail_memory(error) : 1;
		playback->walker = NULL;
		splitter_recycle(&playback->splitter, piece);
		result = splitter_next(&playback->splitter, piece, error);
		if (result <= 0)
			return result;
		if (!playback->capture->sources.items[piece->source].decodable)
			continue;
		playback->restarted = piece->first;
		playback->walker =
			piece->first ? walkers_start(&playback->pool, playback->capture, piece)
				     : walkers_in_lane(&playback->pool, piece->lane);
		if (!playback->walker)
			return fail_memory(error);
		walker_feed(playback->walker, piece);
	}
}

void playback_free(struct playback *playback)
{
	buffer_free(&playback->piece.memory);
	splitter_free(&playback->splitter);
	walkers_free(&playback->pool);
	*playback = playback_of(playback->capture);
}

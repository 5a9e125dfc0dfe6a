#include "trace/call_log.h"

enum {
	CHUNK_STEPS = 1024,
	FIRST_SLOTS = 1 << 8,
	/* A mark is a step's label above its effect. These are its bits from the lowest effect that
	 * moves the stack. */
	MOVES_SHIFT = 29,
	MOVES_BITS = 32 - MOVES_SHIFT,
};

_Static_assert((TRACE_EFFECT_CALL | TRACE_EFFECT_RETURN | TRACE_EFFECT_EXCEPTION_RETURN) ==
		       UINT32_MAX << MOVES_SHIFT,
	       "the effects that move the stack are the highest bits");

/* What is kept for each block of one walker. */
struct block_notes {
	uint32_t generation;
	ARRAY(struct block_label) labels;
	ARRAY(uint64_t) marks; /* by step */
};

/* A step that needs more than an addition, and the instructions before it in its chunk. */
struct turn {
	uint32_t index, instructions;
};

struct node_slot {
	uint32_t parent, label;
	uint32_t node; /* zero in a free slot; that node is a root, which is never looked up */
};

/* The latest step, kept by value because it outlives its batch. */
struct last_step {
	uint64_t mark, end;
	struct block_label label;
};

struct call_logger {
	struct trace_labels *labels;
	bool timed;
	ARRAY(struct block_notes) notes;
	struct call_log *log;
	struct node_slot *slots;
	size_t slot_count;

	struct log_entry seen;
	bool in_stretch;
	struct log_stretch stretch;
	size_t first_node, first_frame;
	uint32_t node;
	struct last_step last;
};

void call_log_free(struct call_log *log)
{
	array_free(&log->entries);
	array_free(&log->nodes);
	array_free(&log->frames);
}

struct call_logger *call_logger_new(struct trace_labels *labels, bool timed)
{
	struct call_logger *logger = calloc(1, sizeof(*logger));

	if (logger)
		*logger = (struct call_logger){ .labels = labels, .timed = timed };
	return logger;
}

void call_logger_free(struct call_logger *logger)
{
	if (!logger)
		return;
	for (size_t i = 0; i < logger->notes.count; i++) {
		array_free(&logger->notes.items[i].labels);
		array_free(&logger->notes.items[i].marks);
	}
	array_free(&logger->notes);
	free(logger->slots);
	free(logger);
}

void call_logger_begin(struct call_logger *logger, struct call_log *log)
{
	log->entries.count = log->nodes.count = log->frames.count = 0;
	logger->log = log;
	logger->in_stretch = false;
	logger->seen = (struct log_entry){ 0 };
}

static const struct block_notes *learn_blocks(struct call_logger *logger,
					      const struct walker *walker,
					      const struct trace_batch *batch)
{
	struct block_notes *notes;
	size_t known, count = batch->block_count;

	if (!array_extend(&logger->notes, (size_t)walker->index + 1))
		return NULL;
	notes = &logger->notes.items[walker->index];
	if (notes->generation != walker->generation)
		notes->labels.count = 1;
	notes->generation = walker->generation;
	known = notes->labels.count;
	if (known >= count)
		return notes;
	if (!array_reserve(&notes->labels, count) || !array_reserve(&notes->marks, 2 * count) ||
	    trace_labels_assign(logger->labels, batch->blocks + known, count - known,
				notes->labels.items + known))
		return NULL;
	for (size_t step = 2 * known; step < 2 * count; step++)
		notes->marks.items[step] =
			(uint64_t)notes->labels.items[step / 2].label << 32 | batch->effects[step];
	notes->labels.count = count;
	return notes;
}

static inline struct node_slot *probe(const struct call_logger *logger, uint32_t parent,
				      uint32_t label)
{
	uint64_t hash = ((uint64_t)parent << 32 | label) * 0x9e3779b97f4a7c15U;

	for (size_t at = (hash ^ hash << 21) >> 32;; at++) {
		struct node_slot *slot = &logger->slots[at & (logger->slot_count - 1)];

		if ((slot->parent == parent && slot->label == label) || !slot->node)
			return slot;
	}
}

static bool resize_slots(struct call_logger *logger, size_t count)
{
	const struct call_log *log = logger->log;

	free(logger->slots);
	logger->slots = calloc(count, sizeof(*logger->slots));
	logger->slot_count = logger->slots ? count : 0;
	for (size_t i = logger->first_node + 1; logger->slots && i < log->nodes.count; i++) {
		const struct log_node *node = &log->nodes.items[i];

		*probe(logger, node->parent, node->label) =
			(struct node_slot){ node->parent, node->label, (uint32_t)i };
	}
	return logger->slots;
}

/* Returns zero when out of memory. */
static uint32_t add_node(struct call_logger *logger, uint32_t parent, uint32_t label)
{
	struct call_log *log = logger->log;
	uint32_t node = (uint32_t)log->nodes.count;

	if ((2 * (node - logger->first_node) >= logger->slot_count &&
	     !resize_slots(logger, 4 * logger->slot_count)) ||
	    !array_push(&log->nodes, (struct log_node){ .parent = parent, .label = label }))
		return 0;
	*probe(logger, parent, label) = (struct node_slot){ parent, label, node };
	return node;
}

static inline uint32_t find_node(struct call_logger *logger, uint32_t parent, uint32_t label)
{
	uint32_t node = probe(logger, parent, label)->node;

	return node ? node : add_node(logger, parent, label);
}

static int end_stretch(struct call_logger *logger)
{
	struct call_log *log = logger->log;
	struct log_entry entry = { .kind = LOG_STRETCH, .stretch = logger->stretch };

	if (!logger->in_stretch)
		return 0;
	logger->in_stretch = false;
	entry.stretch.end = logger->last.end;
	entry.stretch.last = logger->last.label;
	entry.stretch.last_effect = (uint32_t)logger->last.mark;
	entry.stretch.last_node = logger->node;
	entry.stretch.node_count = (uint32_t)(log->nodes.count - logger->first_node);
	entry.stretch.frame_count = (uint32_t)(log->frames.count - logger->first_frame);
	return array_push(&log->entries, entry) ? 0 : -ENOMEM;
}

static int begin_stretch(struct call_logger *logger, const struct trace_block *block,
			 struct block_label label)
{
	struct call_log *log = logger->log;

	if (end_stretch(logger))
		return -ENOMEM;
	logger->stretch = (struct log_stretch){ .start = block->start,
						.mapping = block->cookie,
						.first = label };
	logger->first_node = log->nodes.count;
	logger->first_frame = log->frames.count;
	if (!array_push(&log->nodes, (struct log_node){ 0 }) || !resize_slots(logger, FIRST_SLOTS))
		return -ENOMEM;
	logger->node = add_node(logger, (uint32_t)logger->first_node, label.label);
	logger->in_stretch = true;
	return logger->node ? 0 : -ENOMEM;
}

static inline struct last_step describe_step(const struct block_notes *notes,
					     const struct trace_batch *batch, trace_step step)
{
	const struct trace_block *block = &batch->blocks[trace_step_block(step)];

	return (struct last_step){ .mark = notes->marks.items[step],
				   .end = block->start + block->size_bytes,
				   .label = notes->labels.items[trace_step_block(step)] };
}

static inline int take_turn(struct call_logger *logger, struct last_step last,
			    const struct trace_block *block, struct block_label label)
{
	struct call_log *log = logger->log;
	uint32_t effect = (uint32_t)last.mark, node = logger->node;

	if (effect & TRACE_EFFECT_CALL) {
		struct call_frame frame = { .return_address = last.end,
					    .function = last.label.function,
					    .node = node,
					    .kernel = last.label.kernel };

		if (!array_push(&log->frames, frame))
			return -ENOMEM;
		logger->node = find_node(logger, node, label.label);
		return logger->node ? 0 : -ENOMEM;
	}
	if (effect >> MOVES_SHIFT == TRACE_EFFECT_RETURN >> MOVES_SHIFT &&
	    log->frames.count > logger->first_frame &&
	    log->frames.items[log->frames.count - 1].return_address == block->start) {
		node = log->frames.items[--log->frames.count].node;
	} else if (effect >> MOVES_SHIFT || ((effect & TRACE_EFFECT_INDIRECT) && !label.at_entry &&
					     label.function != last.label.function)) {
		logger->last = last;
		return begin_stretch(logger, block, label);
	}
	if (log->nodes.items[node].label != label.label)
		node = find_node(logger, log->nodes.items[node].parent, label.label);
	logger->node = node;
	return node ? 0 : -ENOMEM;
}

/* The hot loop. It has no branch that depends on the trace, since none could be predicted. */
static size_t find_turns(const uint64_t *marks, const trace_step *steps, uint32_t count,
			 uint64_t last_mark, struct turn *turns, uint64_t *instructions)
{
	uint64_t before = last_mark >> MOVES_SHIFT;
	struct turn *next = turns;
	uint64_t total = 0;

	for (uint32_t i = 0; i < count; i++) {
		uint64_t mark = marks[steps[i]];

		*next = (struct turn){ i, (uint32_t)total };
		next += before != mark >> 32 << MOVES_BITS;
		before = mark >> MOVES_SHIFT;
		total += mark & TRACE_EFFECT_INSTRUCTIONS;
	}
	*next = (struct turn){ count, (uint32_t)total };
	*instructions += total;
	return (size_t)(next - turns);
}

static int add_chunk(struct call_logger *logger, const struct block_notes *notes,
		     const struct trace_batch *batch, const trace_step *steps, uint32_t count,
		     uint64_t *instructions)
{
	struct turn turns[CHUNK_STEPS + 1];
	size_t turn_count = find_turns(notes->marks.items, steps, count, logger->last.mark, turns,
				       instructions);
	uint32_t counted = 0;

	for (const struct turn *turn = turns;; turn++) {
		uint32_t block;

		logger->log->nodes.items[logger->node].instructions += turn->instructions - counted;
		counted = turn->instructions;
		if (turn == turns + turn_count)
			break;
		block = trace_step_block(steps[turn->index]);
		if (take_turn(logger,
			      turn->index ? describe_step(notes, batch, steps[turn->index - 1])
					  : logger->last,
			      &batch->blocks[block], notes->labels.items[block]))
			return -ENOMEM;
	}
	logger->last = describe_step(notes, batch, steps[count - 1]);
	return 0;
}

static int add_steps(struct call_logger *logger, const struct walker *walker,
		     const struct trace_batch *batch, uint64_t *instructions)
{
	const struct block_notes *notes = learn_blocks(logger, walker, batch);
	uint32_t first = trace_step_block(batch->steps[0]);
	int result = 0;

	if (!notes)
		return -ENOMEM;
	if (!logger->in_stretch) {
		result = begin_stretch(logger, &batch->blocks[first], notes->labels.items[first]);
		logger->last.mark = (uint64_t)notes->labels.items[first].label << 32;
	}
	for (size_t at = 0; at < batch->count && !result; at += CHUNK_STEPS)
		result = add_chunk(logger, notes, batch, batch->steps + at,
				   (uint32_t)MIN(batch->count - at, (size_t)CHUNK_STEPS),
				   instructions);
	return result;
}

static int note_sighting(struct call_logger *logger, const struct walker *walker)
{
	const struct trace_thread *known = &logger->seen.sighting.thread, *now = &walker->thread;
	uint64_t time_ns = logger->timed ? walker_sample_time(walker) : 0;

	if (logger->seen.sighting.source && known->tid == now->tid && known->comm == now->comm &&
	    known->program == now->program && logger->seen.time_ns == time_ns)
		return 0;
	logger->seen = (struct log_entry){ .kind = LOG_SIGHTING,
					   .sighting = call_sighting_of(walker),
					   .time_ns = time_ns };
	return end_stretch(logger) || !array_push(&logger->log->entries, logger->seen) ? -ENOMEM
										       : 0;
}

int call_logger_add(struct call_logger *logger, const struct walker *walker,
		    const struct trace_batch *batch, uint64_t *instructions)
{
	const struct trace_event *event = batch->event;
	bool matters = event && call_event_matters(event);

	if ((batch->count || matters) && note_sighting(logger, walker))
		return -ENOMEM;
	if (batch->count && add_steps(logger, walker, batch, instructions))
		return -ENOMEM;
	if (!matters)
		return 0;
	if (end_stretch(logger) ||
	    !array_push(&logger->log->entries, (struct log_entry){ .kind = LOG_EVENT,
								   .event = event->kind,
								   .cause = event->cause,
								   .address = event->address }))
		return -ENOMEM;
	return 0;
}

int call_logger_end(struct call_logger *logger)
{
	return end_stretch(logger);
}

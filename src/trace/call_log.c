#include "trace/call_log.h"

#include "base/cursor.h"

enum {
	CHUNK_STEPS = 1024,
	WORD_STEPS = 64,
	FIRST_SLOTS = 1 << 8,
	/* A step's mark is one byte, so that those of a large program stay in the cache. It holds
	 * the instructions, or zero if the turn must count them, above a bit that asks for a turn.
	 */
	MARK_TURNS = 1,
	GROUP_STEPS = 8,
	MARK_INSTRUCTIONS_MAX = UINT8_MAX / GROUP_STEPS,
	LABELLED_AT_ONCE = 256,
};

#define EACH_BYTE 0x0101010101010101U
#define GATHER_LOW_BITS 0x0102040810204080U
#define MOVES_STACK (TRACE_EFFECT_CALL | TRACE_EFFECT_RETURN | TRACE_EFFECT_EXCEPTION_RETURN)

/* All that a turn needs of a block, in half a cache line. */
struct block_note {
	uint64_t start, end;
	struct block_label label;
	uint32_t taken_effect;
	uint32_t unmarked_instructions;
};

/* What is kept for each block of one walker. */
struct block_notes {
	uint32_t generation;
	ARRAY(struct block_note) blocks;
	ARRAY(uint8_t) marks; /* by step */
};

/* The steps of a chunk after which more than an addition is needed. */
struct turns {
	uint8_t bits[CHUNK_STEPS / GROUP_STEPS];
	uint32_t before[CHUNK_STEPS / GROUP_STEPS]; /* the instructions before each group */
	uint8_t within[CHUNK_STEPS]; /* those of its group, up to and with each step */
};

struct node_slot {
	uint32_t parent, label;
	uint32_t node; /* zero in a free slot; that node is a root, which is never looked up */
};

struct call_logger {
	struct trace_labels *labels;
	bool timed;
	ARRAY(struct block_notes) notes;
	struct call_log *log;
	struct node_slot *slots;
	size_t slot_count;

	struct log_entry seen;
	size_t seen_index;
	bool resuming;		  /* trace came on, but it is not yet known for which thread */
	uint64_t fresh_timestamp; /* since which nothing has run; else zero */
	bool in_stretch;
	struct log_stretch stretch;
	size_t first_node, first_frame;
	uint32_t node;
	/* The latest step, by value because it outlives its batch. */
	struct block_note last;
	uint32_t last_effect;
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
		array_free(&logger->notes.items[i].blocks);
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
	logger->resuming = false;
	logger->fresh_timestamp = 0;
}

static void note_block(struct block_notes *notes, const struct trace_batch *batch,
		       struct block_label label)
{
	size_t index = notes->blocks.count++;
	const struct trace_block *block = &batch->blocks[index];
	bool marked = label.shared && block->instructions <= MARK_INSTRUCTIONS_MAX;
	uint8_t mark = marked ? (uint8_t)(block->instructions << 1) : MARK_TURNS;
	uint32_t effect = batch->effects[2 * index + 1];

	notes->blocks.items[index] =
		(struct block_note){ .start = block->start,
				     .end = block->start + block->size_bytes,
				     .label = label,
				     .taken_effect = effect,
				     .unmarked_instructions = marked ? 0 : block->instructions };
	notes->marks.items[2 * index] = mark | !label.same_after;
	notes->marks.items[2 * index + 1] = mark | (!label.same_if_taken || (effect & MOVES_STACK));
}

static const struct block_notes *learn_blocks(struct call_logger *logger,
					      const struct walker *walker,
					      const struct trace_batch *batch)
{
	size_t count = batch->block_count;
	struct block_notes *notes;

	if (!array_extend(&logger->notes, (size_t)walker->index + 1))
		return NULL;
	notes = &logger->notes.items[walker->index];
	if (notes->generation != walker->generation)
		notes->blocks.count = 1;
	notes->generation = walker->generation;
	if (!array_reserve(&notes->blocks, count) || !array_reserve(&notes->marks, 2 * count))
		return NULL;
	while (notes->blocks.count < count) {
		size_t some = MIN(count - notes->blocks.count, (size_t)LABELLED_AT_ONCE);
		struct block_label labels[LABELLED_AT_ONCE];

		if (trace_labels_assign(logger->labels, batch->blocks + notes->blocks.count, some,
					labels))
			return NULL;
		for (size_t i = 0; i < some; i++)
			note_block(notes, batch, labels[i]);
	}
	return notes;
}

static inline struct node_slot *probe(const struct call_logger *logger, uint32_t parent,
				      uint32_t label)
{
	for (size_t at = (parent * 0x9e3779b97f4a7c15U + label * 0xc2b2ae3d27d4eb4fU) >> 32;;
	     at++) {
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

	if ((4 * (node - logger->first_node) >= logger->slot_count &&
	     !resize_slots(logger, 2 * logger->slot_count)) ||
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
	entry.stretch.last_effect = logger->last_effect;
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

static inline uint32_t effect_of(const struct block_note *note, trace_step step)
{
	return trace_step_taken(step) ? note->taken_effect : 0;
}

static inline bool move_to_label(struct call_logger *logger, uint32_t label)
{
	const struct log_node *node = &logger->log->nodes.items[logger->node];

	if (node->label != label)
		logger->node = find_node(logger, node->parent, label);
	return logger->node;
}

/* Follows control from one block to the next, and returns false when out of memory. */
__attribute__((always_inline)) static inline bool
take_turn(struct call_logger *logger, const struct block_note *from, uint32_t effect,
	  const struct block_note *to, const struct trace_block *to_block)
{
	struct call_log *log = logger->log;

	if (effect & TRACE_EFFECT_CALL) {
		struct call_frame frame = { .return_address = from->end,
					    .function = from->label.function,
					    .node = logger->node,
					    .kernel = from->label.kernel };

		logger->node = find_node(logger, frame.node, to->label.label);
		return logger->node && array_push(&log->frames, frame);
	}
	if ((effect & MOVES_STACK) == TRACE_EFFECT_RETURN &&
	    log->frames.count > logger->first_frame &&
	    log->frames.items[log->frames.count - 1].return_address == to->start) {
		logger->node = log->frames.items[--log->frames.count].node;
	} else if ((effect & MOVES_STACK) ||
		   ((effect & TRACE_EFFECT_INDIRECT) && !to->label.at_entry &&
		    to->label.function != from->label.function)) {
		logger->last = *from;
		logger->last_effect = effect;
		return !begin_stretch(logger, to_block, to->label);
	}
	return move_to_label(logger, to->label.label);
}

/* The hot loop. It has no branch that depends on the trace, since none could be predicted, and it
 * adds up a group of marks with one multiplication. Returns the marked instructions. */
static uint32_t find_turns(const uint8_t *marks, const trace_step *steps, uint32_t count,
			   struct turns *restrict turns)
{
	size_t rounded = ROUND_UP(count, WORD_STEPS);
	uint32_t total = 0;

	memset(turns->within + rounded - WORD_STEPS, 0, WORD_STEPS);
#pragma GCC unroll 8
	for (size_t i = 0; i < count; i++)
		turns->within[i] = marks[steps[i]];
	for (size_t group = 0; group < rounded / GROUP_STEPS; group++) {
		uint8_t *bytes = turns->within + group * GROUP_STEPS;
		uint64_t word = load_u64(bytes, SWAP_LITTLE_ENDIAN), flags = word & EACH_BYTE;
		uint64_t sums = ((word ^ flags) >> 1) * EACH_BYTE;

		turns->bits[group] = (uint8_t)(flags * GATHER_LOW_BITS >> 56);
		turns->before[group] = total;
		total += (uint32_t)(sums >> 56);
		sums = load_u64(&sums, SWAP_LITTLE_ENDIAN);
		memcpy(bytes, &sums, sizeof(sums));
	}
	return total;
}

/* Lists the steps that turn, and starts to fetch what each turn will need: in a large program
 * those are cache misses, which would otherwise come one after the other. */
static size_t list_turns(const struct turns *turns, const struct block_note *blocks,
			 const trace_step *steps, uint32_t count, uint16_t *list)
{
	size_t listed = 0;

	for (uint32_t first = 0; first < count; first += WORD_STEPS) {
		uint64_t bits = load_u64(turns->bits + first / GROUP_STEPS, SWAP_LITTLE_ENDIAN);

		for (; bits; bits &= bits - 1) {
			uint32_t at = first + (uint32_t)__builtin_ctzll(bits);

			__builtin_prefetch(&blocks[trace_step_block(steps[at])]);
			__builtin_prefetch(
				&blocks[trace_step_block(steps[MIN(at + 1, count - 1)])]);
			list[listed++] = (uint16_t)at;
		}
	}
	return listed;
}

/* Takes every turn but one after the batch's last step. */
static int add_chunk(struct call_logger *logger, const struct block_notes *notes,
		     const struct trace_batch *batch, size_t start, uint64_t *instructions)
{
	uint32_t count = (uint32_t)MIN(batch->count - start, (size_t)CHUNK_STEPS), counted = 0;
	const struct block_note *blocks = notes->blocks.items;
	const trace_step *steps = batch->steps + start;
	size_t last = batch->count - start - 1;
	struct call_log *log = logger->log;
	uint16_t list[CHUNK_STEPS];
	struct turns turns;
	uint32_t total = find_turns(notes->marks.items, steps, count, &turns);
	size_t listed = list_turns(&turns, blocks, steps, count, list);

	for (size_t i = 0; i < listed; i++) {
		uint32_t at = list[i], so_far = turns.before[at / GROUP_STEPS] + turns.within[at],
			 to;
		const struct block_note *from = &blocks[trace_step_block(steps[at])];

		log->nodes.items[logger->node].instructions += so_far - counted;
		counted = so_far;
		if (from->unmarked_instructions) {
			if (!move_to_label(logger, from->label.label))
				return -ENOMEM;
			log->nodes.items[logger->node].instructions += from->unmarked_instructions;
			*instructions += from->unmarked_instructions;
		}
		if (at == last)
			break;
		to = trace_step_block(steps[at + 1]);
		if (!take_turn(logger, from, effect_of(from, steps[at]), &blocks[to],
			       &batch->blocks[to]))
			return -ENOMEM;
	}
	log->nodes.items[logger->node].instructions += total - counted;
	*instructions += total;
	return 0;
}

static int add_steps(struct call_logger *logger, const struct walker *walker,
		     const struct trace_batch *batch, uint64_t *instructions)
{
	const struct block_notes *notes = learn_blocks(logger, walker, batch);
	trace_step last = batch->steps[batch->count - 1];
	uint32_t first = trace_step_block(batch->steps[0]);
	struct block_note before = logger->last;

	if (!notes)
		return -ENOMEM;
	if (logger->in_stretch ? !take_turn(logger, &before, logger->last_effect,
					    &notes->blocks.items[first], &batch->blocks[first])
			       : begin_stretch(logger, &batch->blocks[first],
					       notes->blocks.items[first].label))
		return -ENOMEM;
	for (size_t start = 0; start < batch->count; start += CHUNK_STEPS) {
		if (add_chunk(logger, notes, batch, start, instructions))
			return -ENOMEM;
	}
	logger->last = notes->blocks.items[trace_step_block(last)];
	logger->last_effect = effect_of(&logger->last, last);
	return 0;
}

static int add_entry(struct call_logger *logger, struct log_entry entry)
{
	return end_stretch(logger) || !array_push(&logger->log->entries, entry) ? -ENOMEM : 0;
}

static int note_resumption(struct call_logger *logger)
{
	if (!logger->resuming)
		return 0;
	logger->resuming = false;
	return add_entry(logger,
			 (struct log_entry){ .kind = LOG_EVENT, .event = TRACE_EVENT_TRACE_ON });
}

/* While trace was off the thread may have run on another CPU, so that gives a new sighting too. */
static int note_sighting(struct call_logger *logger, const struct walker *walker)
{
	const struct trace_thread *known = &logger->seen.sighting.thread, *now = &walker->thread;
	uint64_t time_ns = logger->timed ? walker_sample_time(walker) : 0;
	uint64_t timestamp = logger->fresh_timestamp;

	logger->fresh_timestamp = 0;
	if (logger->seen.sighting.source && !logger->resuming && known->tid == now->tid &&
	    known->comm == now->comm && known->program == now->program &&
	    logger->seen.time_ns == time_ns)
		return 0;
	logger->seen = (struct log_entry){ .kind = LOG_SIGHTING,
					   .sighting = call_sighting_of(walker),
					   .time_ns = time_ns };
	logger->seen.sighting.timestamp = timestamp;
	if (add_entry(logger, logger->seen))
		return -ENOMEM;
	logger->seen_index = logger->log->entries.count - 1;
	return note_resumption(logger);
}

/* A sighting has the timestamp that came just before it, or else the first that comes after. */
static void note_timestamp(struct call_logger *logger, uint64_t timestamp)
{
	struct call_sighting *seen = &logger->seen.sighting;

	logger->fresh_timestamp = timestamp;
	if (!seen->source || seen->timestamp || logger->resuming)
		return;
	seen->timestamp = timestamp;
	logger->log->entries.items[logger->seen_index] = logger->seen;
}

int call_logger_add(struct call_logger *logger, const struct walker *walker,
		    const struct trace_batch *batch, uint64_t *instructions)
{
	const struct trace_event *event = batch->event;

	if (batch->count &&
	    (note_sighting(logger, walker) || add_steps(logger, walker, batch, instructions)))
		return -ENOMEM;
	if (event && event->kind == TRACE_EVENT_TIMESTAMP)
		note_timestamp(logger, event->value);
	if (!event || !call_event_matters(event))
		return 0;
	if (event->kind == TRACE_EVENT_TRACE_ON) {
		logger->resuming = true;
		logger->fresh_timestamp = 0;
		return 0;
	}
	if (note_sighting(logger, walker))
		return -ENOMEM;
	return add_entry(logger, (struct log_entry){ .kind = LOG_EVENT,
						     .event = event->kind,
						     .cause = event->cause,
						     .address = event->address });
}

int call_logger_end(struct call_logger *logger)
{
	if (logger->seen.sighting.source && note_resumption(logger))
		return -ENOMEM;
	return end_stretch(logger);
}

#include "base/array.h"
#include "base/error.h"
#include "base/table.h"
#include "trace/follow.h"
#include "trace/opcodes.h"

/* About 100 MB. */
enum {
	DEFAULT_MAX_BLOCKS = 1000000
};

static unsigned int optional_waypoints(const struct trace_config *config)
{
	return (config->waits_are_waypoints ? TRACE_WAITS : 0) |
	       (config->barriers_are_waypoints ? TRACE_BARRIERS : 0) |
	       (config->protocol == TRACE_ETE ? TRACE_TRANSACTIONS : 0);
}

struct trace_flow *trace_flow_new(const struct trace_config *config, trace_read_fn *read,
				  void *reader, uint32_t max_blocks)
{
	struct trace_flow *flow = calloc(1, sizeof(*flow));

	if (!flow)
		return NULL;
	flow->parser.config = *config;
	flow->max_blocks = max_blocks ? MIN(max_blocks, TRACE_MOST_BLOCKS) : DEFAULT_MAX_BLOCKS;
	flow->blocks.read = read;
	flow->blocks.reader = reader;
	flow->blocks.optional_waypoints = optional_waypoints(config);
	flow->blocks.trust_code = config->trust_code;
	trace_sprint_prepare(&flow->atom_words);
	if (trace_blocks_init(&flow->blocks))
		return flow;
	trace_flow_free(flow);
	return NULL;
}

void trace_flow_free(struct trace_flow *flow)
{
	if (flow)
		trace_blocks_destroy(&flow->blocks);
	free(flow);
}

void trace_flow_reset(struct trace_flow *flow, uint64_t offset)
{
	trace_parser_reset(&flow->parser, offset);
	trace_queue_reset(&flow->queue);
	flow->position = (struct trace_position){ 0 };
	flow->drained = false;
	flow->sprint_from_offset = 0;
}

bool trace_flow_reconfigure(struct trace_flow *flow, const struct trace_config *config,
			    uint64_t offset)
{
	if (optional_waypoints(config) != flow->blocks.optional_waypoints ||
	    config->trust_code != flow->blocks.trust_code)
		return false;
	flow->parser.config = *config;
	trace_flow_reset(flow, offset);
	return true;
}

void trace_flow_feed(struct trace_flow *flow, const uint8_t *bytes, size_t size_bytes)
{
	trace_parser_feed(&flow->parser, bytes, size_bytes);
}

void trace_flow_finish(struct trace_flow *flow)
{
	trace_parser_finish(&flow->parser);
}

void trace_flow_set_space(struct trace_flow *flow, uint32_t space)
{
	flow->blocks.space = space;
}

/* Returns false when it needs more bytes. */
static bool advance(struct trace_flow *flow)
{
	struct trace_element *element = trace_queue_front(&flow->queue);
	struct trace_packet packet;

	if (element) {
		trace_follow(flow, element);
	} else if (trace_sprint(flow)) {
		return true;
	} else if (trace_parser_next(&flow->parser, &packet)) {
		trace_queue_packet(&flow->queue, &flow->parser.config, &packet);
	} else if (flow->parser.finished && !flow->drained) {
		trace_queue_finish(&flow->queue, flow->parser.offset);
		flow->drained = true;
	} else {
		return false;
	}
	return true;
}

int trace_flow_next(struct trace_flow *flow, struct trace_batch *batch)
{
	struct trace_blocks *blocks = &flow->blocks;

	if (flow->flush_announced)
		trace_blocks_flush(blocks);
	flow->flush_announced = false;
	flow->has_event = false;
	flow->step_count = 0;
	while (!flow->has_event && flow->step_count < TRACE_BATCH_STEPS && !blocks->out_of_memory) {
		if (blocks->count > flow->max_blocks) {
			flow->event = (struct trace_event){ .kind = TRACE_EVENT_CACHE_FLUSH,
							    .offset = flow->parser.offset,
							    .context = flow->position.context };
			flow->has_event = flow->flush_announced = true;
		} else if (!advance(flow)) {
			break;
		}
	}
	if (blocks->out_of_memory)
		return -ENOMEM;
	*batch = (struct trace_batch){ .steps = flow->steps,
				       .count = flow->step_count,
				       .event = flow->has_event ? &flow->event : NULL,
				       .blocks = blocks->items,
				       .effects = blocks->effects,
				       .block_count = blocks->count };
	return flow->step_count || flow->has_event;
}

static uint64_t position_digest(const struct trace_position *position)
{
	/* Whether the address was inferred matters: only then is the next one checked. */
	const uint64_t fields[] = {
		position->pc.address,	     position->pc.isa,
		position->certainty,	     trace_context_digest(&position->context),
		position->has_context,	     position->return_depth,
		position->returns_lost,	     position->awaited_by_call,
		position->open_instructions, position->open_instructions && position->open_executed,
		position->open_cycles
	};
	uint64_t digest = hash_bytes(fields, sizeof(fields));

	for (uint32_t i = 0; i < position->return_depth; i++) {
		const struct trace_location *entry =
			&position->returns[(position->return_top - i) % TRACE_RETURN_STACK];

		digest = hash_pair(digest + entry->isa, entry->address);
	}
	return digest;
}

uint64_t trace_flow_digest(const struct trace_flow *flow)
{
	const uint64_t parts[] = { trace_parser_digest(&flow->parser),
				   trace_queue_digest(&flow->queue),
				   position_digest(&flow->position) };

	return hash_bytes(parts, sizeof(parts));
}

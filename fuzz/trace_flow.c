/* The flow: steps and events do not depend on where the input is cut, on the size of the cache, or
 * on a change of decoder where the digests agree. Single bytes never take the fast path, so this
 * also compares that with the ordinary one. */
#include "trace/counts.h"
#include "trace/packet.h"
#include "trace_input.h"

enum {
	TINY_CACHE_BLOCKS = 24,
	PRIMING_BYTES = 100
};

static bool read_code(void *reader, uint32_t space, uint64_t address, struct trace_code *code)
{
	const struct fuzz_input *input = reader;
	uint64_t at = address - FUZZ_CODE_ADDRESS;

	if (space || at >= input->code_bytes)
		return false;
	*code = (struct trace_code){ input->code + at, input->code_bytes - at, input };
	return true;
}

static uint64_t add_event(uint64_t digest, const struct trace_event *event)
{
	const uint64_t fields[] = { digest,
				    event->kind,
				    event->cause,
				    event->offset,
				    event->value,
				    event->address,
				    event->context.context_id };

	return event->kind == TRACE_EVENT_CACHE_FLUSH ? digest : hash_bytes(fields, sizeof(fields));
}

static void check_counts(const struct trace_batch *batch)
{
	struct trace_counts counts = { 0 };
	uint64_t steps = 0, branches = 0, edges = 0;

	fuzz_check(!trace_counts_add(&counts, batch) && !trace_counts_add_indirect(&counts, batch));
	for (size_t step = 0; step < counts.steps.count; step++) {
		steps += counts.steps.items[step];
		if (batch->effects[step] & TRACE_EFFECT_INDIRECT)
			branches += counts.steps.items[step];
	}
	for (size_t i = 0; i < counts.edge_slots; i++)
		edges += counts.edges[i].count;
	/* The last step's target is not in the batch. */
	branches -= !!(batch->effects[batch->steps[batch->count - 1]] & TRACE_EFFECT_INDIRECT);
	fuzz_check(steps == batch->count && edges == branches);
	trace_counts_clear(&counts);
}

static uint64_t drain(struct trace_flow *flow, const struct fuzz_input *input, uint64_t digest)
{
	struct trace_batch batch;

	while (trace_flow_next(flow, &batch) > 0) {
		for (size_t i = 0; i < batch.count; i++) {
			trace_step step = batch.steps[i];
			const struct trace_block *block = &batch.blocks[trace_step_block(step)];

			fuzz_check(block->instructions && block->start >= FUZZ_CODE_ADDRESS);
			fuzz_check(block->start + block->size_bytes <=
				   FUZZ_CODE_ADDRESS + input->code_bytes);
			digest = hash_pair(digest + block->start * 2 + trace_step_taken(step),
					   (uint64_t)batch.effects[step] << 32 | block->size_bytes);
		}
		if (batch.count > 100)
			check_counts(&batch);
		if (batch.event)
			digest = add_event(digest, batch.event);
	}
	return digest;
}

static uint64_t feed(struct trace_flow *flow, const struct fuzz_input *input, size_t at, size_t end,
		     size_t most_bytes, uint64_t digest)
{
	for (size_t size; at < end; at += size) {
		uint8_t *piece = fuzz_piece(input, at, end, most_bytes, &size);

		trace_flow_feed(flow, piece, size);
		digest = drain(flow, input, digest);
		free(piece);
	}
	return digest;
}

static uint64_t finish(struct trace_flow *flow, const struct fuzz_input *input, uint64_t digest)
{
	trace_flow_finish(flow);
	digest = drain(flow, input, digest);
	trace_flow_free(flow);
	return digest;
}

static struct trace_flow *start(struct fuzz_input *input, uint32_t max_blocks, size_t offset)
{
	struct trace_flow *flow = trace_flow_new(&input->config, read_code, input, max_blocks);

	fuzz_check(flow);
	trace_flow_reset(flow, offset);
	return flow;
}

static uint64_t decode(struct fuzz_input *input, size_t most_bytes, uint32_t max_blocks)
{
	struct trace_flow *flow = start(input, max_blocks, 0);

	return finish(flow, input, feed(flow, input, 0, input->trace_bytes, most_bytes, 0));
}

static uint64_t decode_in_halves(struct fuzz_input *input)
{
	size_t size = input->trace_bytes, half = size / 2;
	size_t sync = half + trace_find_sync(&input->config, input->trace + half, size - half);
	size_t cut = MIN(sync + PRIMING_BYTES, size);
	struct trace_flow *first = start(input, 0, 0), *second = start(input, 0, sync), *heir;
	uint64_t digest = feed(first, input, 0, cut, SIZE_MAX, 0);

	feed(second, input, sync, cut, SIZE_MAX, 0);
	heir = trace_flow_digest(first) == trace_flow_digest(second) ? second : first;
	trace_flow_free(heir == first ? second : first);
	return finish(heir, input, feed(heir, input, cut, size, SIZE_MAX, digest));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct fuzz_input input;

	if (fuzz_input_read(data, size, &input)) {
		uint64_t whole = decode(&input, SIZE_MAX, 0);

		fuzz_check(decode(&input, 1, 0) == whole);
		fuzz_check(decode(&input, 300, TINY_CACHE_BLOCKS) == whole);
		fuzz_check(decode_in_halves(&input) == whole);
	}
	return 0;
}

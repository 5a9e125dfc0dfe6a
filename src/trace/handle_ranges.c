/* The public iterator over ranges and events. */
#include <inttypes.h>
#include <stdio.h>

#include "trace/cpum_sf_listing.h"
#include "trace/handle.h"

static struct sonde_trace_range range_of(const struct trace_block *block)
{
	uint32_t flags = (block->isa == TRACE_A32 ? SONDE_TRACE_A32 : 0) |
			 (block->isa == TRACE_T32 ? SONDE_TRACE_T32 : 0);

	if (block->ending & (TRACE_END_DIRECT | TRACE_END_INDIRECT))
		flags |= SONDE_TRACE_TAKEN |
			 (block->ending & TRACE_END_INDIRECT ? SONDE_TRACE_INDIRECT : 0) |
			 (block->ending & TRACE_END_CALL ? SONDE_TRACE_CALL : 0) |
			 (block->ending & TRACE_END_RETURN ? SONDE_TRACE_RETURN : 0);
	return (struct sonde_trace_range){ block->start, block->start + block->size_bytes,
					   block->instructions, flags };
}

static void copy_ranges(const struct sonde_trace_range *blocks, const trace_step *steps,
			size_t count, struct sonde_trace_range *restrict out)
{
	static const uint32_t kept_flags[] = { SONDE_TRACE_A32 | SONDE_TRACE_T32, UINT32_MAX };

	for (size_t i = 0; i < count; i++) {
		out[i] = blocks[trace_step_block(steps[i])];
		out[i].flags &= kept_flags[trace_step_taken(steps[i])];
	}
}

static int convert_steps(struct sonde_trace *trace, const struct trace_batch *batch)
{
	const struct walker *walker = trace->playback.walker;
	struct known_ranges *known;

	if (!array_extend(&trace->known_ranges, (size_t)walker->index + 1) ||
	    !array_reserve(&trace->ranges, batch->count))
		return -ENOMEM;
	known = &trace->known_ranges.items[walker->index];
	if (known->generation != walker->generation)
		known->list.count = 1;
	known->generation = walker->generation;
	if (!array_reserve(&known->list, batch->block_count))
		return -ENOMEM;
	for (; known->list.count < batch->block_count; known->list.count++)
		known->list.items[known->list.count] = range_of(&batch->blocks[known->list.count]);
	copy_ranges(known->list.items, batch->steps, batch->count, trace->ranges.items);
	return 0;
}

static void describe_context(const struct trace_context *context, char *text, size_t size_bytes)
{
	static const char *const states[] = { "secure", "non-secure", "root", "realm" };
	size_t used = (size_t)snprintf(text, size_bytes, "%s", states[context->security & 3]);

	if (context->exception_level != TRACE_LEVEL_UNKNOWN)
		used += (size_t)snprintf(text + used, size_bytes - used, " EL%u",
					 context->exception_level);
	if (context->has_context_id)
		used += (size_t)snprintf(text + used, size_bytes - used, " id=%" PRIu32,
					 context->context_id);
	if (context->has_vmid)
		snprintf(text + used, size_bytes - used, " vmid=%" PRIu32, context->vmid);
}

static void describe_detail(const struct walker *walker, const struct trace_event *event,
			    char *text, size_t size_bytes)
{
	const struct mapping *missing = walker->missing;

	switch (event->kind) {
	case TRACE_EVENT_CONTEXT:
		describe_context(&event->context, text, size_bytes);
		break;
	case TRACE_EVENT_EXCEPTION:
		snprintf(text, size_bytes, "%s",
			 trace_exception_name(&walker->source->config, event->value));
		break;
	case TRACE_EVENT_GAP:
		snprintf(text, size_bytes, "%s%s%s", walker_gap_text(event->cause),
			 missing && missing->image ? ", in " : "",
			 missing && missing->image ? image_info(missing->image)->path : "");
		break;
	case TRACE_EVENT_MARKER:
	case TRACE_EVENT_INSTRUMENTATION:
		snprintf(text, size_bytes, "0x%" PRIx64, event->value);
		break;
	default:
		snprintf(text, size_bytes, "%" PRIu64, event->value);
	}
}

static void convert_event(struct sonde_trace *trace, const struct trace_event *event)
{
	static const struct {
		const char *kind, *fixed_detail;
	} kinds[] = {
		[TRACE_EVENT_CONTEXT] = { "context", NULL },
		[TRACE_EVENT_TIMESTAMP] = { "timestamp", NULL },
		[TRACE_EVENT_CYCLES] = { "cycles", NULL },
		[TRACE_EVENT_EXCEPTION] = { "exception", NULL },
		[TRACE_EVENT_EXCEPTION_RETURN] = { "exception-return", "" },
		[TRACE_EVENT_TRACE_ON] = { "trace-on", "" },
		[TRACE_EVENT_GAP] = { "gap", NULL },
		[TRACE_EVENT_UNKNOWN_PATH] = { "unknown-path", NULL },
		[TRACE_EVENT_TRANSACTION_START] = { "transaction", "start" },
		[TRACE_EVENT_TRANSACTION_COMMIT] = { "transaction", "commit" },
		[TRACE_EVENT_TRANSACTION_FAIL] = { "transaction", "fail" },
		[TRACE_EVENT_MARKER] = { "marker", NULL },
		[TRACE_EVENT_INSTRUMENTATION] = { "instrumentation", NULL },
	};
	const char *detail = kinds[event->kind].fixed_detail;

	if (!detail)
		describe_detail(trace->playback.walker, event, trace->event_text,
				sizeof(trace->event_text));
	trace->event = (struct sonde_trace_event){
		.kind = kinds[event->kind].kind,
		.detail = detail ? detail : trace->event_text,
		.offset = event->offset,
		.value = event->kind == TRACE_EVENT_CONTEXT ? event->context.context_id
							    : event->value,
		.address = event->has_address ? event->address : 0,
		.is_gap = event->kind == TRACE_EVENT_GAP,
	};
	trace->batch.event = &trace->event;
}

int sonde_trace_next_ranges(struct sonde_trace *trace, const struct sonde_trace_batch **batch,
			    struct sonde_error *error)
{
	struct trace_batch decoded = { 0 };
	int result = trace->samples ? sf_listing_refuse(error)
				    : playback_next(&trace->playback, &decoded, error);
	const struct walker *walker = trace->playback.walker;

	if (!result) {
		trace_tally_warn(&trace->gaps_seen, trace->capture);
		trace_tally_free(&trace->gaps_seen);
	}
	if (result <= 0)
		return result;
	if ((decoded.count && convert_steps(trace, &decoded)) ||
	    (decoded.event && trace_tally_event(&trace->gaps_seen, walker, decoded.event)))
		return fail_memory(error);
	trace->batch = (struct sonde_trace_batch){
		.source = &trace->sources.items[trace->playback.piece.source],
		.ranges = trace->ranges.items,
		.count = decoded.count,
		.pid = walker->thread.pid,
		.tid = walker->thread.tid,
		.space = walker->space,
	};
	if (decoded.event && decoded.event->kind != TRACE_EVENT_CACHE_FLUSH)
		convert_event(trace, decoded.event);
	*batch = &trace->batch;
	return 1;
}

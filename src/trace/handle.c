/* The public API, apart from opening and from ranges. */
#include "trace/handle.h"

#include "trace/cpum_sf_listing.h"

enum {
	DESCRIBED_MAX = 1 << 19
};

static void free_capture(struct capture *capture)
{
	struct machine *machine = capture->history.machine;

	capture_free(capture);
	if (machine)
		machine_free(machine);
}

int trace_handle_new(struct capture *capture, const struct trace_jobs *jobs,
		     struct sonde_trace **trace)
{
	struct sonde_trace *made = calloc(1, sizeof(*made));

	if (!made || !array_extend(&made->sources, capture->sources.count)) {
		free(made);
		free_capture(capture);
		return -ENOMEM;
	}
	made->capture = capture;
	made->jobs = *jobs;
	made->byte_splitter.capture = made->packet_splitter.capture = capture;
	made->playback = playback_of(capture);
	for (size_t i = 0; i < capture->sources.count; i++) {
		const struct capture_source *source = &capture->sources.items[i];

		made->sources.items[i] = (struct sonde_trace_source){
			.name = source->name,
			.protocol = source->protocol,
			.buffer = source->buffer == CAPTURE_UNKNOWN
					  ? NULL
					  : capture->buffers.items[source->buffer].name,
			.index = i,
			.id = source->id,
			.decodable = source->decodable,
		};
	}
	*trace = made;
	return 0;
}

void sonde_trace_close(struct sonde_trace *trace)
{
	if (!trace)
		return;
	sf_listing_free(trace->samples);
	buffer_free(&trace->byte_piece.memory);
	buffer_free(&trace->packet_piece.memory);
	splitter_free(&trace->byte_splitter);
	splitter_free(&trace->packet_splitter);
	for (size_t i = 0; i < trace->parsers.count; i++) {
		if (trace->parsers.items[i])
			trace_parser_free(trace->parsers.items[i]);
	}
	for (size_t i = 0; i < trace->known_ranges.count; i++)
		array_free(&trace->known_ranges.items[i].list);
	for (size_t i = 0; i < COUNT_OF(trace->disassemblers); i++)
		disassembler_free(trace->disassemblers[i]);
	playback_free(&trace->playback);
	array_free(&trace->parsers);
	array_free(&trace->known_ranges);
	array_free(&trace->ranges);
	array_free(&trace->sources);
	table_free(&trace->described);
	arena_free(&trace->descriptions);
	trace_tally_free(&trace->gaps_seen);
	trace_tally_free(&trace->tally);
	free_capture(trace->capture);
	free(trace);
}

const struct sonde_trace_source *sonde_trace_source(const struct sonde_trace *trace, size_t index)
{
	return index < trace->sources.count ? &trace->sources.items[index] : NULL;
}

int sonde_trace_next_bytes(struct sonde_trace *trace, const struct sonde_trace_bytes **bytes,
			   struct sonde_error *error)
{
	struct piece *piece = &trace->byte_piece;

	if (trace->samples)
		return sf_listing_refuse(error);
	do {
		int result;

		splitter_recycle(&trace->byte_splitter, piece);
		result = splitter_next(&trace->byte_splitter, piece, error);
		if (result <= 0)
			return result;
	} while (!piece_size_bytes(piece));
	trace->bytes = (struct sonde_trace_bytes){ .source = &trace->sources.items[piece->source],
						   .offset = piece->offset,
						   .bytes = piece_bytes(piece),
						   .size_bytes = piece_size_bytes(piece),
						   .follows_on = !piece->first };
	*bytes = &trace->bytes;
	return 1;
}

static int feed_parser(struct sonde_trace *trace, struct sonde_error *error)
{
	struct piece *piece = &trace->packet_piece;
	const struct capture_source *source;
	struct trace_parser **parser;

	if (trace->parser && piece->last) {
		trace_parser_free(trace->parser);
		trace->parsers.items[piece->lane] = NULL;
	}
	trace->parser = NULL;
	do {
		int result;

		splitter_recycle(&trace->packet_splitter, piece);
		result = splitter_next(&trace->packet_splitter, piece, error);
		if (result <= 0)
			return result;
		source = &trace->capture->sources.items[piece->source];
	} while (!source->decodable);
	if (!array_extend(&trace->parsers, (size_t)piece->lane + 1))
		return fail_memory(error);
	parser = &trace->parsers.items[piece->lane];
	if (!*parser) {
		*parser = trace_parser_new(&source->config);
		if (!*parser)
			return fail_memory(error);
		trace_parser_reset(*parser, piece->offset);
	}
	trace->parser = *parser;
	trace->parser_finished = false;
	if (piece_size_bytes(piece))
		trace_parser_feed(*parser, piece_bytes(piece), piece_size_bytes(piece));
	return 1;
}

int sonde_trace_next_packet(struct sonde_trace *trace, const struct sonde_trace_packet **packet,
			    struct sonde_error *error)
{
	struct trace_packet parsed;

	if (trace->samples)
		return sf_listing_next_packet(trace, packet, error);
	while (!trace->parser || !trace_parser_next(trace->parser, &parsed)) {
		int result;

		if (trace->parser && trace->packet_piece.last && !trace->parser_finished) {
			trace->parser_finished = true;
			trace_parser_finish(trace->parser);
			continue;
		}
		result = feed_parser(trace, error);
		if (result <= 0)
			return result;
	}
	trace_packet_describe(&parsed, trace->packet_text);
	trace->packet = (struct sonde_trace_packet){
		.source = &trace->sources.items[trace->packet_piece.source],
		.offset = parsed.offset,
		.bytes = parsed.bytes,
		.size_bytes = parsed.size_bytes,
		.name = trace_packet_name(&parsed),
		.fields = trace->packet_text,
	};
	*packet = &trace->packet;
	return 1;
}

static void name_instruction(struct sonde_trace_instruction *instruction,
			     const struct mapping *mapping, uint64_t address)
{
	uint64_t offset = mapping_offset(mapping, address);
	const struct symbol *symbol = image_symbol(mapping->image, offset, 0);

	instruction->dso = image_info(mapping->image)->path;
	instruction->function = symbol ? symbol->name : NULL;
	instruction->function_offset = symbol ? offset - symbol->offset : 0;
}

static int describe(struct sonde_trace *trace, uint32_t space, enum trace_isa isa, uint64_t address,
		    struct sonde_trace_instruction *instruction, struct sonde_error *error)
{
	struct disassembler **disassembler = &trace->disassemblers[isa];
	const struct mapping *mapping;
	struct disassembly found;
	struct trace_code code;
	int result = 0;

	if (!capture_read(trace->capture, space, address, &code))
		return fail(error, EFAULT, "there is no code at 0x%llx",
			    (unsigned long long)address);
	if (!*disassembler)
		result = disassembler_new(isa == TRACE_A64 ? ARCH_ARM64 : ARCH_ARM,
					  isa == TRACE_T32, disassembler, error);
	if (result)
		return result;
	disassemble(*disassembler, code.bytes, code.size_bytes, address, &found);
	instruction->size_bytes = found.size_bytes;
	instruction->text = arena_string(&trace->descriptions, found.text, strlen(found.text));
	mapping = code.cookie;
	if (mapping->image)
		name_instruction(instruction, mapping, address);
	return instruction->text ? 0 : fail_memory(error);
}

int sonde_trace_instruction(struct sonde_trace *trace, uint32_t space, uint32_t flags,
			    uint64_t address, const struct sonde_trace_instruction **instruction,
			    struct sonde_error *error)
{
	enum trace_isa isa = flags & SONDE_TRACE_T32   ? TRACE_T32
			     : flags & SONDE_TRACE_A32 ? TRACE_A32
						       : TRACE_A64;
	uint64_t scope = (uint64_t)isa << 32 | space;
	struct sonde_trace_instruction *made;
	int result;

	*instruction = table_get_pointer(&trace->described, address, scope);
	if (*instruction)
		return 0;
	if (trace->described.count == DESCRIBED_MAX) {
		table_clear(&trace->described);
		arena_free(&trace->descriptions);
	}
	made = arena_alloc(&trace->descriptions, sizeof(*made));
	result = made ? describe(trace, space, isa, address, made, error) : fail_memory(error);
	if (result)
		return result;
	*instruction = made;
	return table_put_pointer(&trace->described, address, scope, made) ? 0 : fail_memory(error);
}

int sonde_trace_count(struct sonde_trace *trace, struct sonde_error *error)
{
	int result;

	if (trace->samples)
		return 0;
	trace_tally_free(&trace->tally);
	result = trace_jobs_run(trace->capture, &trace->jobs, &trace->tally, error);
	if (trace->jobs.progress)
		trace->jobs.progress(trace->jobs.context, UINT64_MAX, 0);
	if (trace->tally.unclaimed_bytes)
		notify(&trace->capture->notifier,
		       "%llu bytes have a trace ID that no known source has, and are skipped",
		       (unsigned long long)trace->tally.unclaimed_bytes);
	return result;
}

const struct sonde_trace_totals *sonde_trace_totals(struct sonde_trace *trace,
						    const struct sonde_trace_source *source)
{
	struct trace_totals totals = source ? (struct trace_totals){ 0 } : trace->tally.all;

	if (trace->samples)
		return sf_listing_totals(trace, source);
	if (source && source->index < trace->tally.sources.count)
		totals = trace->tally.sources.items[source->index];
	trace->totals = (struct sonde_trace_totals){
		.size_bytes = totals.size_bytes,
		.instructions = totals.instructions,
		.exceptions = totals.exceptions,
		.gaps = totals.gaps,
		.unplaced_instructions = totals.unplaced_instructions,
	};
	return &trace->totals;
}

const struct sonde_trace_problem *sonde_trace_problem(struct sonde_trace *trace, size_t index)
{
	const struct trace_problem *problem;

	if (trace->samples)
		return sf_listing_problem(trace, index);
	if (index >= trace->tally.problems.count)
		return NULL;
	problem = &trace->tally.problems.items[index];
	trace->problem = (struct sonde_trace_problem){
		.gaps = problem->count,
		.cause = trace->problem_text,
		.remedy = trace_problem_describe(problem, !trace->capture->history.machine,
						 trace->problem_text, sizeof(trace->problem_text)),
	};
	return &trace->problem;
}

#include "export/script.h"

#include "base/options.h"
#include "export/description.h"
#include "perfdata/tracepoint.h"
#include "profile/trust.h"

#define NS_PER_SECOND 1000000000

enum {
	COMM_WIDTH = 16,
	ID_WIDTH = 5,
	MISC_WIDTH = 6,
	PERIOD_WIDTH = 10,
	ADDRESS_WIDTH = 16,
};

static int learn_events(struct script *script)
{
	while (script->event_fields.count < samples_event_count(&script->stream)) {
		const struct meta_event *event =
			samples_event(&script->stream, script->event_fields.count);
		int width = (int)strnlen(event->name, 256);

		script->event_name_width = MAX(script->event_name_width, width);
		if (!array_push(&script->event_fields,
				fields_of_event(&script->choice, &event->attr,
						!script->options.hide_call_graph)))
			return -ENOMEM;
	}
	return 0;
}

static void print_id(struct output *out, uint32_t id, int width, char end)
{
	if ((int32_t)id < 0)
		output_printf(out, "%*d", width, (int32_t)id);
	else
		output_decimal(out, id, width);
	output_char(out, end);
}

static void print_misc(struct output *out, uint16_t misc)
{
	static const char *const letters[PERF_RECORD_MISC_CPUMODE_MASK + 1] = {
		[PERF_RECORD_MISC_KERNEL] = "K",     [PERF_RECORD_MISC_USER] = "U",
		[PERF_RECORD_MISC_HYPERVISOR] = "H", [PERF_RECORD_MISC_GUEST_KERNEL] = "G",
		[PERF_RECORD_MISC_GUEST_USER] = "g",
	};
	const char *letter = letters[misc & PERF_RECORD_MISC_CPUMODE_MASK];

	output_padded(out, letter ? letter : "", -MISC_WIDTH);
}

static uint64_t shown_time_ns(struct script *script, const struct observation *seen)
{
	uint64_t time_ns = seen->sample->time_ns;
	uint64_t base_ns = script->has_time_base ? script->time_base_ns : time_ns;

	if (!script->options.relative_time && !script->options.delta_time)
		return time_ns;
	if (seen->is_sample) {
		script->time_base_ns = script->options.delta_time ? time_ns : base_ns;
		script->has_time_base = true;
	}
	return time_ns - MIN(base_ns, time_ns);
}

static void print_heading(struct script *script, const struct observation *seen, uint32_t fields,
			  bool with_graph)
{
	const struct sonde_sample *sample = seen->sample;
	uint64_t time_ns = shown_time_ns(script, seen), fraction_ns = time_ns % NS_PER_SECOND;
	bool nanoseconds = script->options.nanoseconds;
	struct output *out = script->out;

	if (fields & FIELD_COMM) {
		output_padded(out, seen->task->comm, with_graph ? 0 : COMM_WIDTH);
		output_char(out, ' ');
	}
	if (fields & FIELD_PID)
		print_id(out, sample->pid, ID_WIDTH, fields & FIELD_TID ? '/' : ' ');
	if (fields & FIELD_TID)
		print_id(out, sample->tid, fields & FIELD_PID ? -ID_WIDTH : ID_WIDTH, ' ');
	if (fields & FIELD_CPU)
		output_printf(out, "[%03d] ", (int32_t)sample->cpu);
	if (fields & FIELD_MISC)
		print_misc(out, seen->item->record.misc);
	if (fields & FIELD_TIME) {
		output_decimal(out, time_ns / NS_PER_SECOND, ID_WIDTH);
		output_char(out, '.');
		output_digits(out, nanoseconds ? fraction_ns : fraction_ns / 1000,
			      nanoseconds ? 9 : 6);
		output_text(out, ": ");
	}
}

static void print_event_name(const struct script *script, const struct observation *seen)
{
	const char *name = samples_event(&script->stream, (size_t)seen->event)->name;
	size_t length = strlen(name), width = (size_t)script->event_name_width;

	output_repeat(script->out, ' ', width > length ? width - length : 0);
	output_escaped(script->out, name, length);
	output_text(script->out, ": ");
}

static const char *name_kernel_address(void *context, uint64_t address, uint64_t *start)
{
	const struct mapping *mapping = space_find(machine_kernel_space(context), address);
	uint64_t offset = mapping ? mapping_offset(mapping, address) : 0;
	const struct symbol *symbol = mapping ? image_symbol(mapping->image, offset, 0) : NULL;

	if (!symbol)
		return NULL;
	*start = address - (offset - symbol->offset);
	return symbol->name;
}

static int print_trace(struct script *script, const struct observation *seen)
{
	struct samples *stream = &script->stream;
	struct sonde_error problem;

	if (!script->tried_tracepoints) {
		int result = tracepoints_open(reader_meta(stream->reader)->tracing_data,
					      name_kernel_address, stream->machine,
					      &script->tracepoints, &problem);

		script->tried_tracepoints = true;
		if (result == -ENOMEM)
			return result;
		if (result)
			notify(&stream->notifier,
			       "%s: %s; tracepoints are shown without their fields", stream->path,
			       problem.message);
	}
	script->text.size_bytes = 0;
	if (script->tracepoints && tracepoints_format(script->tracepoints, seen->attr->config,
						      seen->sample, &script->text))
		output_escaped(script->out, (const char *)script->text.bytes,
			       script->text.size_bytes);
	return script->text.failed ? -ENOMEM : 0;
}

static int print_sample(struct script *script, const struct observation *seen, uint32_t fields)
{
	bool with_graph = (fields & FIELD_IP) && !script->options.hide_call_graph &&
			  attr_has_stacks(seen->attr);
	struct output *out = script->out;
	int result = 0;

	print_heading(script, seen, fields, with_graph);
	if (fields & FIELD_PERIOD) {
		output_decimal(out, seen->sample->period, PERIOD_WIDTH);
		output_char(out, ' ');
	}
	if (fields & FIELD_EVENT)
		print_event_name(script, seen);
	if (fields & FIELD_FLAGS)
		script_print_flags(out, seen->branch_flags);
	if (seen->branch_flags) {
		result = script_print_branch(script, seen, fields);
		output_char(out, '\n');
		return result;
	}
	if (((fields & FIELD_TRACE) && print_trace(script, seen)) ||
	    script_print_memory(script, seen, fields))
		return -ENOMEM;
	if (with_graph) {
		result = script_print_call_graph(script, seen, fields);
	} else if (fields & FIELD_IP) {
		output_char(out, ' ');
		output_hex(out, seen->sample->ip, ADDRESS_WIDTH);
		result = script_print_place(script, seen->place, fields);
	}
	if (!result)
		result = script_print_processor(script, seen, fields);
	output_char(out, '\n');
	return result;
}

static int print_observation(struct script *script, const struct observation *seen)
{
	uint32_t fields;

	if (seen->gap) {
		if (!seen->excluded)
			script_print_gap(script->out, seen);
		return 0;
	}
	if ((size_t)seen->event >= script->event_fields.count && learn_events(script))
		return -ENOMEM;
	fields = script->event_fields.items[seen->event];
	if (seen->excluded || !fields)
		return 0;
	if (seen->is_sample)
		return print_sample(script, seen, fields);
	if (script_shows_sideband(&script->options, seen->item->record.type)) {
		print_heading(script, seen, fields,
			      (fields & FIELD_IP) && !script->options.hide_call_graph &&
				      attr_has_stacks(seen->attr));
		script_print_sideband(script->out, &seen->item->sideband);
	}
	return 0;
}

static int print_stream(struct script *script, struct sonde_error *error)
{
	const struct sonde_script_options *options = &script->options;
	struct samples *stream = &script->stream;
	const struct reader_totals *totals;
	const struct observation *seen;
	int result = field_choice_check(&script->choice, reader_meta(stream->reader),
					stream->auxtrace ? PERF_SAMPLE_TID | PERF_SAMPLE_ADDR |
								   PERF_SAMPLE_BRANCH_STACK
							 : 0,
					error);

	stream->with_sideband = options->show_task_events || options->show_mmap_events ||
				options->show_switch_events || options->show_lost_events;
	stream->with_gaps = stream->itrace.errors;
	stream->without_stacks = options->hide_call_graph;
	while (!result && !script->out->failure &&
	       (result = samples_next(stream, &seen, error)) > 0)
		result = print_observation(script, seen) ? fail_memory(error) : 0;
	output_flush(script->out);
	if (!result && !script->out->failure && stream->auxtrace && stream->auxtrace->warn)
		stream->auxtrace->warn(stream->auxtrace_state);
	totals = reader_totals(stream->reader);
	if (!result && !script->out->failure)
		trust_warn(&stream->notifier, totals->all.lost_samples, totals->all.throttled_ns);
	return result;
}

static int print_recording(struct script *script, const struct sonde_input *input, const char *path,
			   struct sonde_error *error)
{
	unsigned int detail = SITES_ADDRESSES;
	int result;

	if (!input->no_inline && !script->options.hide_call_graph)
		detail |= SITES_INLINES;
	if (field_choice_adds(&script->choice, FIELD_SRCLINE))
		detail |= SITES_LINES;
	if (sites_init(&script->sites, detail)) {
		sites_free(&script->sites);
		return fail_memory(error);
	}
	result = samples_open(&script->stream, input, path, &script->sites, error);
	if (!result)
		result = print_stream(script, error);
	if (script->tracepoints)
		tracepoints_close(script->tracepoints);
	samples_close(&script->stream);
	script_free_frames(script);
	array_free(&script->event_fields);
	array_free(&script->backtrace.sites);
	buffer_free(&script->text);
	sites_free(&script->sites);
	return result;
}

int sonde_script(const struct sonde_input *input, const struct sonde_script_options *options,
		 int fd, struct sonde_error *error)
{
	struct script blank = { 0 };
	struct sonde_input source;
	int result = input_copy(&source, input, error);

	if (!result)
		result = options_copy(&blank.options, sizeof(blank.options), options, error);
	for (size_t i = 0; !result && i < blank.options.field_count; i++)
		result = field_choice_parse(&blank.choice, blank.options.fields[i], error);
	if (result)
		return result;
	if (blank.options.relative_time && blank.options.delta_time)
		return fail(error, EINVAL, "--reltime and --deltatime exclude each other");
	if (!source.itrace || !*source.itrace)
		source.itrace = "b";
	blank.out = output_new(fd);
	if (!blank.out)
		return fail_memory(error);
	if (blank.options.header || blank.options.header_only)
		result = description_print_all(blank.out, &source, !blank.options.header_only,
					       error);
	for (size_t i = 0; !result && !blank.options.header_only && i < source.path_count; i++) {
		struct script script = blank;

		result = print_recording(&script, &source, source.paths[i], error);
	}
	return output_finish(blank.out, result, error);
}

/* The Firefox Profiler's processed format, version 47: for each thread, tables stored by column.
 * Here a frame and its function have the same number, and a stack is one less than its path. */
#include <inttypes.h>

#include "export/format.h"
#include "profile/paths.h"

enum category {
	CATEGORY_OTHER,
	CATEGORY_USER,
	CATEGORY_KERNEL,
};

struct thread_tables {
	const struct sonde_profile *profile;
	struct output *out;
	struct labels labels;
	struct paths paths;
	struct table frame_of_label; /* one more than the frame */
	ARRAY(uint32_t) frames;	     /* their labels */
	ARRAY(uint32_t) samples;     /* their paths */
	const struct profile_moment *moments;
	bool in_ms;
};

typedef void cell_fn(const struct thread_tables *thread, size_t row);

static void write_column(const struct thread_tables *thread, const char *name, size_t count,
			 cell_fn *cell)
{
	output_printf(thread->out, ",\"%s\":[", name);
	for (size_t row = 0; row < count; row++) {
		output_repeat(thread->out, ',', row > 0);
		cell(thread, row);
	}
	output_char(thread->out, ']');
}

/* Writes columns, given with commas, that hold one value throughout. */
static void write_constants(struct output *out, const char *names, size_t count, const char *value)
{
	for (size_t length; (length = strcspn(names, ","));
	     names += length + (names[length] == ',')) {
		output_printf(out, ",\"%.*s\":[", (int)length, names);
		for (size_t row = 0; row < count; row++) {
			output_repeat(out, ',', row > 0);
			output_text(out, value);
		}
		output_char(out, ']');
	}
}

static void write_category(const struct thread_tables *thread, uint32_t label)
{
	enum label_kind kind = thread->labels.list.items[label].kind;

	output_decimal(thread->out,
		       kind == LABEL_KERNEL   ? CATEGORY_KERNEL
		       : kind == LABEL_MARKER ? CATEGORY_OTHER
					      : CATEGORY_USER,
		       0);
}

static void sample_stack(const struct thread_tables *thread, size_t row)
{
	output_decimal(thread->out, thread->samples.items[row] - 1, 0);
}

static void write_ms(struct output *out, uint64_t time_ns)
{
	output_decimal(out, time_ns / 1000000, 0);
	output_char(out, '.');
	output_digits(out, time_ns % 1000000, 6);
}

static void sample_time(const struct thread_tables *thread, size_t row)
{
	write_ms(thread->out, thread->moments[row].time_ns);
}

static void sample_weight(const struct thread_tables *thread, size_t row)
{
	if (thread->in_ms)
		write_ms(thread->out, thread->moments[row].weight);
	else
		output_decimal(thread->out, thread->moments[row].weight, 0);
}

static void stack_prefix(const struct thread_tables *thread, size_t row)
{
	uint32_t parent = thread->paths.list.items[row + 1].parent;

	if (parent == PATH_ROOT)
		output_text(thread->out, "null");
	else
		output_decimal(thread->out, parent - 1, 0);
}

static void stack_frame(const struct thread_tables *thread, size_t row)
{
	output_decimal(
		thread->out,
		table_get(&thread->frame_of_label, thread->paths.list.items[row + 1].label, 0) - 1,
		0);
}

static void stack_category(const struct thread_tables *thread, size_t row)
{
	write_category(thread, thread->paths.list.items[row + 1].label);
}

static void frame_category(const struct thread_tables *thread, size_t row)
{
	write_category(thread, thread->frames.items[row]);
}

static void own_number(const struct thread_tables *thread, size_t row)
{
	output_decimal(thread->out, row, 0);
}

static void frame_name(const struct thread_tables *thread, size_t row)
{
	output_json_string(thread->out, thread->labels.list.items[thread->frames.items[row]].name);
}

static void write_tables(const struct thread_tables *thread)
{
	size_t samples = thread->samples.count, stacks = thread->paths.list.count - 1,
	       frames = thread->frames.count;
	struct output *out = thread->out;

	output_printf(out, ",\n\"samples\":{\"length\":%zu,\"weightType\":\"%s\"", samples,
		      thread->in_ms ? "tracing-ms" : "samples");
	write_column(thread, "stack", samples, sample_stack);
	write_column(thread, "time", samples, sample_time);
	write_column(thread, "weight", samples, sample_weight);
	output_printf(out, "},\n\"stackTable\":{\"length\":%zu", stacks);
	write_column(thread, "prefix", stacks, stack_prefix);
	write_column(thread, "frame", stacks, stack_frame);
	write_column(thread, "category", stacks, stack_category);
	write_constants(out, "subcategory", stacks, "0");
	output_printf(out, "},\n\"frameTable\":{\"length\":%zu", frames);
	write_column(thread, "func", frames, own_number);
	write_column(thread, "category", frames, frame_category);
	write_constants(out, "address", frames, "-1");
	write_constants(out, "inlineDepth,subcategory,innerWindowID", frames, "0");
	write_constants(out, "nativeSymbol,implementation,line,column", frames, "null");
	output_printf(out, "},\n\"funcTable\":{\"length\":%zu", frames);
	write_column(thread, "name", frames, own_number);
	write_constants(out, "isJS,relevantForJS", frames, "false");
	write_constants(out, "resource", frames, "-1");
	write_constants(out, "fileName,lineNumber,columnNumber", frames, "null");
	output_text(out, "},\n\"markers\":{\"length\":0");
	write_constants(out, "data,name,startTime,endTime,phase,category", 0, "");
	output_text(out, "},\"resourceTable\":{\"length\":0");
	write_constants(out, "lib,name,host,type", 0, "");
	output_text(out, "},\"nativeSymbols\":{\"length\":0");
	write_constants(out, "libIndex,address,name,functionSize", 0, "");
	output_char(out, '}');
	write_column(thread, "stringArray", frames, frame_name);
}

static int fill_tables(struct thread_tables *thread, size_t count)
{
	paths_free(&thread->paths);
	table_free(&thread->frame_of_label);
	thread->frames.count = thread->samples.count = 0;
	for (size_t i = 0; i < count; i++) {
		uint32_t path =
			paths_follow(&thread->paths, PATH_ROOT, thread->labels.of_site.items,
				     thread->moments[i].stack);

		if (path == PATH_NONE || !array_push(&thread->samples, path))
			return -ENOMEM;
	}
	for (size_t path = 1; path < thread->paths.list.count; path++) {
		uint32_t label = thread->paths.list.items[path].label;

		if (!table_get(&thread->frame_of_label, label, 0) &&
		    (!array_push(&thread->frames, label) ||
		     !table_put(&thread->frame_of_label, label, 0, thread->frames.count)))
			return -ENOMEM;
	}
	return 0;
}

static int write_thread(struct thread_tables *thread, size_t count)
{
	const struct profile_context *context =
		stack_context(thread->profile, thread->moments[count - 1].stack);
	struct output *out = thread->out;

	if (fill_tables(thread, count))
		return -ENOMEM;
	output_text(out, "{\"name\":");
	output_json_string(out, context->comm);
	if (context->pid == context->tid) {
		output_text(out, ",\"processName\":");
		output_json_string(out, context->comm);
	}
	output_printf(
		out,
		",\"pid\":\"%" PRIu32 "\",\"tid\":%" PRIu32 ",\"isMainThread\":%s,"
		"\"processType\":\"default\",\"processStartupTime\":0,\"processShutdownTime\":null,"
		"\"registerTime\":0,\"unregisterTime\":null,\"pausedRanges\":[]",
		context->pid, context->tid, context->pid == context->tid ? "true" : "false");
	write_tables(thread);
	output_char(out, '}');
	return 0;
}

static uint64_t thread_of(const struct sonde_profile *profile, const struct profile_moment *moment)
{
	const struct profile_context *context = stack_context(profile, moment->stack);

	return (uint64_t)context->pid << 32 | context->tid;
}

static int compare_moments(const void *left, const void *right, void *context)
{
	const struct sonde_profile *profile = ((const struct thread_tables *)context)->profile;
	const struct profile_moment *a = left, *b = right;
	int order = COMPARE(thread_of(profile, a), thread_of(profile, b));

	return order ? order : COMPARE(a->time_ns, b->time_ns);
}

static void write_meta(struct output *out, const struct profile_event *event)
{
	double interval_ms = weight_is_time(&event->attr) && event->weight
				     ? (double)event->weight / (double)event->samples / 1e6
				     : 1;

	output_printf(
		out,
		"{\"meta\":{\"version\":27,\"preprocessedProfileVersion\":47,\"product\":\"sonde\","
		"\"interval\":%g,\"startTime\":0,\"processType\":0,\"stackwalk\":1,"
		"\"symbolicated\":true,\"usesOnlyOneStackType\":true,"
		"\"sourceCodeIsNotOnSearchfox\":true,\"markerSchema\":[],\"categories\":["
		"{\"name\":\"Other\",\"color\":\"grey\",\"subcategories\":[\"Other\"]},"
		"{\"name\":\"User\",\"color\":\"yellow\",\"subcategories\":[\"Other\"]},"
		"{\"name\":\"Kernel\",\"color\":\"orange\",\"subcategories\":[\"Other\"]}]},\n"
		"\"libs\":[],\"pages\":[],\"counters\":[],\"threads\":[\n",
		interval_ms);
}

int export_firefox(const struct export_job *job)
{
	const struct sonde_profile *profile = job->profile;
	const struct profile_event *event = &profile->events.items[job->event];
	struct thread_tables thread = { .profile = profile,
					.out = job->out,
					.in_ms = weight_is_time(&event->attr) };
	ARRAY(struct profile_moment) moments = { 0 };
	bool done = !labels_of_sites(&thread.labels, &profile->sites);

	for (size_t i = 0; done && i < profile->moments.count; i++) {
		if (stack_context(profile, profile->moments.items[i].stack)->event == job->event)
			done = array_push(&moments, profile->moments.items[i]);
	}
	if (moments.count)
		qsort_r(moments.items, moments.count, sizeof(*moments.items), compare_moments,
			&thread);
	write_meta(job->out, event);
	for (size_t first = 0, end; done && first < moments.count; first = end) {
		thread.moments = &moments.items[first];
		end = first + 1;
		while (end < moments.count && thread_of(profile, &moments.items[end]) ==
						      thread_of(profile, thread.moments))
			end++;
		output_text(job->out, first ? ",\n" : "");
		done = !write_thread(&thread, end - first);
	}
	output_text(job->out, "]}\n");
	labels_free(&thread.labels);
	paths_free(&thread.paths);
	table_free(&thread.frame_of_label);
	array_free(&thread.frames);
	array_free(&thread.samples);
	array_free(&moments);
	return done ? 0 : fail_memory(job->error);
}

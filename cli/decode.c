#include "decode.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "input.h"
#include "messages.h"
#include "quoting.h"

struct decode_arguments {
	struct sonde_trace_options options;
	const char *format;
	uint64_t last;
	bool json;
};

static bool is_sampled(const struct sonde_trace *trace)
{
	const struct sonde_trace_source *source = sonde_trace_source(trace, 0);

	return source && source->sampled;
}

static void print_json_totals(struct sonde_trace *trace, const struct sonde_trace_source *source,
			      const char *joint)
{
	const struct sonde_trace_totals *totals = sonde_trace_totals(trace, source);

	if (is_sampled(trace))
		printf("\"samples\": %" PRIu64 ",%s\"wait_entries\": %" PRIu64
		       ",%s\"invalid_entries\": %" PRIu64 ",%s\"lost_samples\": %" PRIu64 ",%s",
		       totals->samples, joint, totals->wait_entries, joint, totals->invalid_entries,
		       joint, totals->lost_samples, joint);
	printf("\"instructions\": %" PRIu64 ",%s\"gaps\": %" PRIu64 ",%s\"exceptions\": %" PRIu64
	       ",%s\"unplaced_instructions\": %" PRIu64 ",%s\"bytes\": %" PRIu64,
	       totals->instructions, joint, totals->gaps, joint, totals->exceptions, joint,
	       totals->unplaced_instructions, joint, totals->size_bytes);
}

static void print_json_text(const char *key, const char *text)
{
	printf("\"%s\": ", key);
	put_json_string(text, stdout);
	fputs(", ", stdout);
}

static void print_json(struct sonde_trace *trace)
{
	const struct sonde_trace_problem *problem;
	const struct sonde_trace_source *source;

	fputs("{\n  ", stdout);
	print_json_totals(trace, NULL, "\n  ");
	fputs(",\n  \"sources\": [", stdout);
	for (size_t i = 0; (source = sonde_trace_source(trace, i)); i++) {
		printf("%s\n    {\"id\": %u, ", i ? "," : "", source->id);
		print_json_text("name", source->name);
		print_json_text("protocol", source->protocol);
		print_json_text("buffer", source->buffer);
		printf("\"decoded\": %s, ", source->decodable ? "true" : "false");
		print_json_totals(trace, source, " ");
		putchar('}');
	}
	fputs("\n  ],\n  \"problems\": [", stdout);
	for (size_t i = 0; (problem = sonde_trace_problem(trace, i)); i++) {
		printf("%s\n    {", i ? "," : "");
		print_json_text("cause", problem->cause);
		print_json_text("remedy", problem->remedy);
		printf("\"gaps\": %" PRIu64 "}", problem->gaps);
	}
	fputs("\n  ]\n}\n", stdout);
}

static void print_row(const struct sonde_trace_totals *totals)
{
	printf(" %12" PRIu64 " %14" PRIu64 " %10" PRIu64 " %8" PRIu64 "\n", totals->size_bytes,
	       totals->instructions, totals->exceptions, totals->gaps);
}

static void print_sample_row(const char *name, const struct sonde_trace_totals *totals)
{
	printf("%-12s %12" PRIu64 " %10" PRIu64 " %10" PRIu64 " %10" PRIu64 " %10" PRIu64
	       " %8" PRIu64 "\n",
	       name, totals->size_bytes, totals->samples, totals->wait_entries,
	       totals->invalid_entries, totals->lost_samples, totals->gaps);
}

static void print_sample_table(struct sonde_trace *trace)
{
	const struct sonde_trace_source *source;

	printf("%-12s %12s %10s %10s %10s %10s %8s\n", "Source", "Bytes", "Samples", "Waiting",
	       "Invalid", "Lost", "Gaps");
	for (size_t i = 0; (source = sonde_trace_source(trace, i)); i++)
		print_sample_row(source->name, sonde_trace_totals(trace, source));
	print_sample_row("Total", sonde_trace_totals(trace, NULL));
}

static void print_table(struct sonde_trace *trace)
{
	const struct sonde_trace_source *source;
	const struct sonde_trace_totals *totals;

	printf("ID  %-12s %-8s %-10s %12s %14s %10s %8s\n", "Source", "Protocol", "Buffer", "Bytes",
	       "Instructions", "Exceptions", "Gaps");
	for (size_t i = 0; (source = sonde_trace_source(trace, i)); i++) {
		totals = sonde_trace_totals(trace, source);
		printf("%-3x %-12s %-8s %-10s", source->id, source->name, source->protocol,
		       source->buffer ? source->buffer : "-");
		if (source->decodable)
			print_row(totals);
		else
			printf(" %12" PRIu64 "   skipped: not instruction trace\n",
			       totals->size_bytes);
	}
	totals = sonde_trace_totals(trace, NULL);
	printf("%-36s", "Total");
	print_row(totals);
	if (totals->unplaced_instructions)
		printf("\n%" PRIu64
		       " more instructions ran along paths that the trace leaves out\n",
		       totals->unplaced_instructions);
}

static void print_text(struct sonde_trace *trace)
{
	const struct sonde_trace_problem *problem;

	(is_sampled(trace) ? print_sample_table : print_table)(trace);
	for (size_t i = 0; (problem = sonde_trace_problem(trace, i)); i++) {
		printf("%s%" PRIu64 " gap%s: %s\n", i ? "" : "\n", problem->gaps,
		       problem->gaps == 1 ? "" : "s", problem->cause);
		if (*problem->remedy)
			printf("    %s\n", problem->remedy);
	}
}

int decode_summary(struct sonde_trace *trace, bool json, struct sonde_error *error)
{
	int result = sonde_trace_count(trace, error);

	if (!result)
		(json ? print_json : print_text)(trace);
	return result;
}

static void name_skipped_sources(const struct sonde_trace *trace)
{
	const struct sonde_trace_source *source;

	for (size_t i = 0; (source = sonde_trace_source(trace, i)); i++) {
		if (!source->decodable)
			printf("# %x skipped: %s is %s, which is not instruction trace\n",
			       source->id, source->name, source->protocol);
	}
}

static int run(struct input_arguments *arguments, const struct decode_arguments *decode)
{
	const char *format = decode->format ? decode->format
			     : decode->last ? "instructions"
					    : "summary";
	int (*list)(struct sonde_trace *, uint64_t, struct sonde_error *) =
		!strcmp(format, "ranges")	  ? decode_ranges
		: !strcmp(format, "instructions") ? decode_instructions
		: !strcmp(format, "packets")	  ? decode_packets
						  : NULL;
	struct sonde_trace *trace = NULL;
	struct sonde_error error;
	int result;

	if (!list && strcmp(format, "summary") != 0)
		return usage_error("decode",
				   "--format takes summary, ranges, instructions or packets");
	if (list ? decode->json : decode->last != 0)
		return usage_error("decode", "%s does not go with --format %s",
				   list ? "--json" : "--last", format);
	result = sonde_trace_open(input_arguments_finish(arguments), &decode->options, &trace,
				  &error);
	if (!result && list)
		name_skipped_sources(trace);
	if (!result)
		result = list ? list(trace, decode->last, &error)
			      : decode_summary(trace, decode->json, &error);
	sonde_trace_close(trace);
	return view_status(result, &error);
}

int command_decode(int argc, char **argv)
{
	struct decode_arguments decode = { .options.size = sizeof(decode.options) };
	struct input_arguments arguments;
	struct sonde_input *input = &arguments.input;
	const struct option_spec options[] = {
		{ OPTION('i', "input", LIST, &arguments.paths, "FILE",
			 "read this recording (perf.data) or snapshot directory") },
		{ OPTION(0, "format", STRING, &decode.format, "FORMAT",
			 "summary, ranges, instructions or packets") },
		{ OPTION(0, "json", FLAG, &decode.json, NULL, "print the summary as JSON") },
		{ OPTION(0, "last", NUMBER, &decode.last, "N",
			 "list only the last N of each source") },
		{ OPTION(0, "buffer", STRING, &decode.options.buffer, "NAME",
			 "read only this trace buffer") },
		{ OPTION(0, "trust-code", FLAG, &input->trust_code, NULL,
			 "walk on where the code contradicts the trace, as OpenCSD does") },
		{ OPTION(0, "symfs", STRING, &input->symfs, "DIR",
			 "look for binaries under this folder") },
		{ OPTION(0, "kallsyms", STRING, &input->kallsyms, "FILE",
			 "take kernel names from a copy of /proc/kallsyms") },
		{ OPTION('k', "vmlinux", STRING, &input->vmlinux, "FILE",
			 "take the kernel's code from this image") },
		{ OPTION(0, "no-demangle", FLAG, &input->no_demangle, NULL,
			 "show names as the binary has them") },
		{ OPTION(0, "jobs", NUMBER, &input->jobs, "N",
			 "decode on N threads (one for each CPU)") },
		{ 0 },
	};
	const struct usage usage = {
		.command = "decode",
		.summary = "Decode Arm CoreSight trace (ETMv3, PTM, ETMv4, ETE) or s390 cpum_sf "
			   "blocks.",
		.example = "sonde decode --symfs rootfs --format instructions --last 100",
		.options = options,
	};
	int result;

	input_arguments_init(&arguments);
	result = options_parse(&usage, argc, argv);
	result = result < 0 ? options_status(result) : run(&arguments, &decode);
	input_arguments_free(&arguments);
	return result;
}

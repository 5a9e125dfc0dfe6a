#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>

#include <sonde/recording.h>

#include "commands.h"
#include "messages.h"
#include "options.h"
#include "quoting.h"

#define NS_PER_SECOND 1e9
#define LABEL "%-14s"

static void print_record_type(uint32_t type)
{
	const char *name = sonde_record_type_name(type);

	if (name)
		fputs(name, stdout);
	else
		printf("UNKNOWN_%" PRIu32, type);
}

static void print_json_text(const char *key, const char *text)
{
	printf("  \"%s\": ", key);
	put_json_string(text, stdout);
	puts(",");
}

static void print_json_number(const char *key, uint64_t number)
{
	printf("  \"%s\": %" PRIu64 ",\n", key, number);
}

static void print_json_flag(const char *key, bool flag)
{
	printf("  \"%s\": %s,\n", key, flag ? "true" : "false");
}

static void print_json_description(const struct sonde_recording_description *description)
{
	print_json_text("format", description->format);
	print_json_text("byte_order", description->big_endian ? "big" : "little");
	print_json_flag("compressed", description->compressed);
	print_json_text("arch", description->arch ? description->arch : "unknown");
	print_json_text("hostname", description->hostname);
	print_json_text("os_release", description->os_release);
	print_json_text("cpu_description", description->cpu_description);
	print_json_number("cpus_online", description->cpus_online);
	print_json_text("recorder_version", description->recorder_version);
	print_json_text("backend", description->backend);
	print_json_number("build_ids", description->build_id_count);
	print_json_flag("has_symbols", description->has_symbols);
	fputs("  \"command_line\": [", stdout);
	for (size_t at = 0; at < description->command_line_count; at++) {
		fputs(at ? ", " : "", stdout);
		put_json_string(description->command_line[at], stdout);
	}
	puts("],");
}

static void print_json_events(struct sonde_recording *recording)
{
	const struct sonde_recording_event *event;

	fputs("  \"events\": [", stdout);
	for (size_t at = 0; (event = sonde_recording_event(recording, at)); at++) {
		printf("%s\n    {\"name\": ", at ? "," : "");
		put_json_string(event->name, stdout);
		printf(", \"type\": %" PRIu32 ", \"config\": %" PRIu64
		       ", \"frequency_hz\": %" PRIu64 ", \"period\": %" PRIu64
		       ", \"samples\": %" PRIu64 ", \"period_sum\": %" PRIu64
		       ", \"lost_samples\": %" PRIu64 ", \"throttled_ns\": %" PRIu64 "}",
		       event->type, event->config, event->frequency_hz, event->period,
		       event->samples, event->period_sum, event->lost_samples, event->throttled_ns);
	}
	puts("\n  ],");
}

static const char *cause_name(const struct sonde_rate_change *change)
{
	static const char *const names[] = { [SONDE_RATE_THROTTLED] = "throttling",
					     [SONDE_RATE_LOST] = "loss",
					     [SONDE_RATE_OVERHEAD] = "overhead" };

	return change->cause < sizeof(names) / sizeof(*names) ? names[change->cause] : "unknown";
}

static void print_json_rate_changes(const struct sonde_recording *recording)
{
	const struct sonde_rate_change *change;

	fputs("  \"rate_changes\": [", stdout);
	for (size_t at = 0; (change = sonde_recording_rate_change(recording, at)); at++)
		printf("%s\n    {\"time_ns\": %" PRIu64 ", \"event\": %" PRIu32
		       ", \"cause\": \"%s\", \"frequency_hz\": %" PRIu64 ", \"period\": %" PRIu64
		       "}",
		       at ? "," : "", change->time_ns, change->event, cause_name(change),
		       change->frequency_hz, change->period);
	puts("],");
}

static void print_json(struct sonde_recording *recording)
{
	const struct sonde_recording_totals *totals = sonde_recording_totals(recording);
	const char *separator = "";
	uint64_t count;
	uint32_t type;

	puts("{");
	print_json_description(sonde_recording_describe(recording));
	print_json_events(recording);
	print_json_rate_changes(recording);
	print_json_number("samples", totals->samples);
	print_json_number("aux_samples", totals->aux_samples);
	print_json_number("aux_gaps", totals->aux_gaps);
	print_json_number("period_sum", totals->period_sum);
	print_json_number("first_time_ns", totals->first_time_ns);
	print_json_number("last_time_ns", totals->last_time_ns);
	print_json_number("lost_samples", totals->lost_samples);
	print_json_number("throttled_ns", totals->throttled_ns);
	print_json_number("trace_bytes", totals->trace_bytes);
	print_json_number("trace_truncations", totals->trace_truncations);
	print_json_number("orphan_samples", totals->orphan_samples);
	print_json_number("unknown_records", totals->unknown_records);
	print_json_number("unknown_features", totals->unknown_features);
	print_json_flag("finished", totals->finished);
	fputs("  \"records\": {", stdout);
	for (size_t at = 0; sonde_recording_record_count(recording, &at, &type, &count);) {
		printf("%s\"", separator);
		print_record_type(type);
		printf("\": %" PRIu64, count);
		separator = ", ";
	}
	puts("}\n}");
}

static void print_line(const char *label, const char *text)
{
	if (!text)
		return;
	printf(LABEL, label);
	put_printable(text, stdout);
	putchar('\n');
}

static void print_description(const struct sonde_recording_description *description)
{
	printf(LABEL "%s, %s-endian%s\n", "Format", description->format,
	       description->big_endian ? "big" : "little", description->compressed ? ", zstd" : "");
	print_line("Recorder", description->recorder_version);
	print_line("Backend", description->backend);
	if (description->command_line_count) {
		printf(LABEL, "Command");
		for (size_t at = 0; at < description->command_line_count; at++) {
			put_printable(description->command_line[at], stdout);
			putchar(at + 1 < description->command_line_count ? ' ' : '\n');
		}
	}
	print_line("Host", description->hostname);
	print_line("Kernel", description->os_release);
	print_line("Architecture", description->arch);
	print_line("Processor", description->cpu_description);
	if (description->cpus_online)
		printf(LABEL "%" PRIu32 "\n", "CPUs", description->cpus_online);
	printf(LABEL "%s; build IDs of %zu files\n", "Symbols",
	       description->has_symbols ? "in the recording" : "from the binaries on disk",
	       description->build_id_count);
}

static void print_events(struct sonde_recording *recording)
{
	const struct sonde_recording_event *event;

	printf("\n%12s %18s %10s %11s  %s\n", "Samples", "Sum of periods", "Lost", "Throttled",
	       "Event");
	for (size_t at = 0; (event = sonde_recording_event(recording, at)); at++) {
		printf("%12" PRIu64 " %18" PRIu64 " %10" PRIu64 " %9.3f s  ", event->samples,
		       event->period_sum, event->lost_samples,
		       (double)event->throttled_ns / NS_PER_SECOND);
		put_printable(event->name, stdout);
		if (event->frequency_hz)
			printf(", %" PRIu64 " Hz", event->frequency_hz);
		else if (event->period)
			printf(", period %" PRIu64, event->period);
		if (event->sample_fields & PERF_SAMPLE_STACK_USER)
			fputs(", copied stacks", stdout);
		else if (event->sample_fields & PERF_SAMPLE_CALLCHAIN)
			fputs(", call chains", stdout);
		puts(event->sample_fields & PERF_SAMPLE_BRANCH_STACK ? ", branches" : "");
	}
}

static void print_rate_changes(struct sonde_recording *recording)
{
	uint64_t first_ns = sonde_recording_totals(recording)->first_time_ns;
	const struct sonde_rate_change *change;

	for (size_t at = 0; (change = sonde_recording_rate_change(recording, at)); at++) {
		if (!at)
			printf("\n%12s  %s\n", "After", "Rate lowered");
		printf("%10.3f s  ", (double)(int64_t)(change->time_ns - first_ns) / NS_PER_SECOND);
		put_printable(sonde_recording_event(recording, change->event)->name, stdout);
		if (change->frequency_hz)
			printf(" to %" PRIu64 " Hz", change->frequency_hz);
		else
			printf(" to period %" PRIu64, change->period);
		printf(", because of %s\n", cause_name(change));
	}
}

static void print_record_counts(const struct sonde_recording *recording)
{
	uint64_t count;
	uint32_t type;

	printf("\n%12s  %s\n", "Records", "Type");
	for (size_t at = 0; sonde_recording_record_count(recording, &at, &type, &count);) {
		printf("%12" PRIu64 "  ", count);
		print_record_type(type);
		putchar('\n');
	}
}

static void print_trust(const struct sonde_recording_totals *totals)
{
	double lost = (double)totals->lost_samples;

	putchar('\n');
	if (totals->finished && !totals->lost_samples && !totals->throttle_count &&
	    !totals->orphan_samples && !totals->trace_truncations && !totals->aux_gaps)
		puts("The recording is complete: nothing was lost or throttled.");
	if (!totals->finished)
		puts("The recording was cut short. Its whole records are counted; its end is "
		     "missing.");
	if (totals->lost_samples)
		printf("%" PRIu64 " samples (%.1f%%) were lost, so totals are too low.\n"
		       "  Record with larger rings (-m), or less often (lower -F, higher -c).\n",
		       totals->lost_samples,
		       100 * lost / (lost + (double)(totals->samples + totals->aux_samples)));
	if (totals->aux_gaps)
		printf("The AUX data has %" PRIu64 " gap%s, so totals are too low.\n"
		       "  'sonde decode' gives the causes.\n",
		       totals->aux_gaps, totals->aux_gaps == 1 ? "" : "s");
	if (totals->throttle_count)
		printf("The kernel throttled sampling %" PRIu64
		       " times, for %.3f s, so totals are too low.\n"
		       "  Record less often (lower -F, higher -c), or raise "
		       "kernel.perf_event_max_sample_rate.\n",
		       totals->throttle_count, (double)totals->throttled_ns / NS_PER_SECOND);
	if (totals->trace_truncations)
		printf("The trace was truncated %" PRIu64 " time%s, so it has gaps.\n"
		       "  Record with larger areas (-m ,SIZE), or trace less (--filter).\n",
		       totals->trace_truncations, totals->trace_truncations == 1 ? "" : "s");
	if (totals->orphan_samples)
		printf("%" PRIu64
		       " samples belong to none of the events, and are left out of reports.\n",
		       totals->orphan_samples);
	if (totals->unknown_records || totals->unknown_features)
		printf("%" PRIu64 " records and %" PRIu64
		       " features of unknown types were skipped.\n",
		       totals->unknown_records, totals->unknown_features);
}

static void print_text(struct sonde_recording *recording)
{
	const struct sonde_recording_totals *totals = sonde_recording_totals(recording);

	print_description(sonde_recording_describe(recording));
	if (totals->trace_bytes)
		printf(LABEL "%" PRIu64 " bytes\n", "Trace", totals->trace_bytes);
	printf(LABEL "%" PRIu64, "Samples", totals->samples + totals->aux_samples);
	if (totals->last_time_ns)
		printf(" in %.3f s",
		       (double)(totals->last_time_ns - totals->first_time_ns) / NS_PER_SECOND);
	putchar('\n');
	print_events(recording);
	print_rate_changes(recording);
	print_record_counts(recording);
	print_trust(totals);
}

int command_info(int argc, char **argv)
{
	const char *input = "perf.data";
	bool json = false;
	const struct option_spec specs[] = {
		{ OPTION('i', "input", STRING, (void *)&input, "FILE",
			 "the recording, or - for standard input (default: perf.data)") },
		{ OPTION(0, "json", FLAG, &json, NULL, "print one JSON object") },
		{ 0 },
	};
	const struct usage usage = { .command = "info",
				     .summary =
					     "Say what a recording holds and how far to trust it.",
				     .example = "sonde info -i perf.data --json",
				     .options = specs };
	const struct sonde_recording_options options = { .size = sizeof(options),
							 .notice = print_notice };
	const struct sonde_recording_item *item;
	struct sonde_recording *recording;
	struct sonde_error error;
	int result = options_parse(&usage, argc, argv);

	if (result < 0)
		return options_status(result);
	if (sonde_recording_open(input, &options, &recording, &error) < 0)
		return report_error(&error);
	do
		result = sonde_recording_next(recording, &item, &error);
	while (result > 0);
	if (!result)
		(json ? print_json : print_text)(recording);
	sonde_recording_close(recording);
	return result ? report_error(&error) : STATUS_OK;
}

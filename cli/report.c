#include <string.h>
#include <unistd.h>

#include <sonde/export.h>

#include "browse.h"
#include "commands.h"
#include "export.h"
#include "input.h"

static const char *parse_percentage(void *target, const char *value)
{
	*(bool *)target = !strcmp(value, "relative");
	return *(bool *)target || !strcmp(value, "absolute") ? NULL
							     : "expected absolute or relative";
}

int command_report(int argc, char **argv)
{
	struct sonde_report_options report = { .size = sizeof(report) };
	struct input_arguments arguments;
	struct sonde_error error;
	const char *html = NULL;
	bool stdio = false, tui = false;
	const struct option_spec options[] = {
		{ OPTION(0, "stdio", FLAG, &stdio, NULL, "print the report as text") },
		{ OPTION(0, "tui", FLAG, &tui, NULL, "browse it; the default on a terminal") },
		{ OPTION(0, "html", STRING, &html, "FILE",
			 "write one page that works offline instead") },
		{ OPTION('s', "sort", STRING, &report.sort, "KEYS",
			 "comm, pid, tgid, cpu, dso, symbol, symoff, srcline, srcfile") },
		{ OPTION('F', "fields", STRING, &report.fields, "LIST",
			 "columns: overhead, overhead_children, sample, period, keys") },
		{ OPTION(0, "no-children", FLAG, &report.no_children, NULL,
			 "rank by own weight, without callees") },
		{ OPTION('g', "call-graph", STRING, &report.call_graph, "STYLE",
			 "graph|fractal|flat|folded|none,THRESHOLD,caller|callee"),
		  .implied_value = "graph", .takes_next = true },
		{ OPTION(0, "percent-limit", PERCENT, &report.percent_limit, "PERCENT",
			 "hide rows and branches under this share") },
		{ OPTION(0, "percentage", CALLBACK, &report.relative, "KIND",
			 "absolute, or relative to what the filters keep"),
		  .parse = parse_percentage },
		{ OPTION('n', "show-nr-samples", FLAG, &report.show_samples, NULL,
			 "add a column of sample counts") },
		{ OPTION(0, "show-total-period", FLAG, &report.show_period, NULL,
			 "add a column of weights") },
		{ OPTION('t', "field-separator", STRING, &report.field_separator, "TEXT",
			 "separate columns by this, without padding") },
		{ OPTION('q', "quiet", FLAG, &report.quiet, NULL,
			 "leave out the summary and the headings") },
		{ OPTION(0, "stats", FLAG, &report.stats, NULL,
			 "count the records by type instead") },
		{ OPTION('U', "hide-unresolved", FLAG, &arguments.input.hide_unresolved, NULL,
			 "only code that has a name") },
		{ OPTION(0, "header", FLAG, &report.header, NULL,
			 "start with the machine and the events") },
		{ OPTION(0, "header-only", FLAG, &report.header_only, NULL, "print only those") },
		{ 0 },
	};
	const struct usage usage = {
		.command = "report",
		.summary = "Show where a recording's samples fall, and how far to trust them.",
		.example = "sonde report --no-children --sort dso,symbol --percent-limit 1",
		.options = options,
		.more_options = arguments.options,
	};
	int result;

	input_arguments_init(&arguments);
	result = options_parse(&usage, argc, argv);
	/* As in perf, what -U hides is no part of the whole. */
	report.relative |= arguments.input.hide_unresolved;
	if (result < 0)
		result = options_status(result);
	else if (html)
		result = export_to_file(
			input_arguments_finish(&arguments),
			&(struct sonde_export_options){ .size = sizeof(struct sonde_export_options),
							.format = "html" },
			html);
	else if (!stdio && browse_suits(&report, tui))
		result = browse_recording(input_arguments_finish(&arguments), &report);
	else
		result = view_status(sonde_report(input_arguments_finish(&arguments), &report,
						  STDOUT_FILENO, &error),
				     &error);
	input_arguments_free(&arguments);
	return result;
}

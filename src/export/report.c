/* The text report: the trust summary, then a table for each event. */
#include "export/report.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/options.h"
#include "export/description.h"
#include "export/report_fields.h"
#include "export/report_graph.h"
#include "export/report_stats.h"
#include "profile/trust.h"

enum {
	SHARE_WIDTH = 8,
	COUNT_WIDTH = 12,
	/* One long name must not push the columns after it off every line. */
	PADDED_WIDTH_MAX = 120,
};

struct column {
	const char *heading;
	int width; /* negative to align left */
	enum measure measure;
	size_t key;
};

struct report {
	struct sonde_report_options options;
	struct ranking_plan plan;
	struct report_fields fields;
	struct graph_style style;
	size_t row_limit;
	struct output *out;
	struct column columns[REPORT_FIELDS_MAX];
	size_t column_count;
	uint64_t total_weight;
};

void report_print_trust(struct output *out, const struct trust *trust)
{
	for (size_t i = 0; i < trust->lines.count; i++) {
		const struct trust_line *line = &trust->lines.items[i];

		output_printf(out, "# %-11s %s%s%s\n", line->topic, line->text,
			      line->remedy ? "; " : "", line->remedy ? line->remedy : "");
	}
}

static int print_trust(struct output *out, const struct sonde_profile *profile)
{
	struct trust trust;
	int result = trust_assess(&trust, profile);

	if (!result)
		report_print_trust(out, &trust);
	trust_free(&trust);
	return result;
}

static double percent_of(const struct report *report, uint64_t weight)
{
	return report->total_weight ? 100.0 * (double)weight / (double)report->total_weight : 0;
}

static void add_column(struct report *report, const char *heading, int width, enum measure measure,
		       size_t key)
{
	report->columns[report->column_count++] = (struct column){ heading, width, measure, key };
}

static void add_key_column(struct report *report, const struct ranking *ranking, size_t key,
			   size_t shown)
{
	const char *heading = ranking->plan->order.keys[key]->heading;
	size_t width = strlen(heading);

	for (size_t i = 0; i < shown; i++) {
		const struct ranking_row *row = &ranking->rows.items[ranking->sorted.items[i]];
		size_t length = strnlen(ranking_column(ranking, row, key), PADDED_WIDTH_MAX);

		width = MAX(width, length);
	}
	add_column(report, heading, -(int)width, MEASURE_KEY, key);
}

static void choose_columns(struct report *report, const struct ranking *ranking, size_t shown)
{
	bool children = ranking->plan->children;

	report->column_count = 0;
	for (size_t i = 0; i < report->fields.count; i++) {
		enum measure measure = report->fields.items[i].measure;

		if (measure == MEASURE_KEY)
			add_key_column(report, ranking, report->fields.items[i].key, shown);
		else if (measure == MEASURE_SAMPLES || measure == MEASURE_PERIOD)
			add_column(report, measure == MEASURE_SAMPLES ? "Samples" : "Period",
				   COUNT_WIDTH, measure, 0);
		else if (measure == MEASURE_SELF)
			add_column(report, children ? "Self" : "Overhead", SHARE_WIDTH, measure, 0);
		else if (children)
			add_column(report, "Children", SHARE_WIDTH, measure, 0);
	}
}

/* As in perf, a separator inside a name becomes a dot, so that it cannot start a column. */
static void print_field(struct output *out, const char *text, const char *separator)
{
	text += strspn(text, " ");
	for (const char *found; (found = strstr(text, separator));
	     text = found + strlen(separator)) {
		output_bytes(out, text, (size_t)(found - text));
		output_char(out, '.');
	}
	output_text(out, text);
}

static void print_cell(const struct report *report, size_t index, const char *text)
{
	const char *separator = report->options.field_separator;
	bool last = index + 1 == report->column_count;
	int width = report->columns[index].width;

	if (separator)
		print_field(report->out, text, separator);
	else
		output_padded(report->out, text, last ? MAX(width, 0) : width);
	output_text(report->out, last ? "\n" : separator ? separator : "  ");
}

static void print_headings(const struct report *report, const struct profile_event *event)
{
	bool relative = report->options.relative;
	struct output *out = report->out;

	output_printf(out,
		      "#\n# Samples: %" PRIu64 " of event '%s'\n# Event count (approx.): %" PRIu64
		      "\n#\n# ",
		      relative ? event->kept_samples : event->samples, event->name,
		      report->total_weight);
	for (size_t i = 0; i < report->column_count; i++)
		print_cell(report, i, report->columns[i].heading);
	if (report->options.field_separator)
		return;
	for (size_t i = 0; i < report->column_count; i++) {
		output_text(out, i ? "  " : "# ");
		output_repeat(out, '.', (size_t)abs(report->columns[i].width));
	}
	output_text(out, "\n#\n");
}

static void print_row(const struct report *report, const struct ranking *ranking,
		      const struct ranking_row *row)
{
	output_text(report->out, report->options.field_separator ? "" : "  ");
	for (size_t i = 0; i < report->column_count; i++) {
		enum measure measure = report->columns[i].measure;
		char number[32];

		if (measure == MEASURE_TOTAL || measure == MEASURE_SELF)
			snprintf(number, sizeof(number), "%.2f%%",
				 percent_of(report, measure == MEASURE_SELF ? row->self_weight
									    : row->total_weight));
		else if (measure != MEASURE_KEY)
			snprintf(number, sizeof(number), "%" PRIu64,
				 measure == MEASURE_SAMPLES ? row->self_samples : row->self_weight);
		print_cell(report, i,
			   measure == MEASURE_KEY
				   ? ranking_column(ranking, row, report->columns[i].key)
				   : number);
	}
}

static int print_table(struct report *report, struct ranking *ranking, bool with_graphs)
{
	struct graph_printer graphs = { .out = report->out,
					.ranking = ranking,
					.style = &report->style,
					.total_weight = report->total_weight };
	const struct ranking_row *rows = ranking->rows.items;
	size_t shown = 0;
	int result = 0;

	while (shown < MIN(ranking->sorted.count, report->row_limit) &&
	       percent_of(report, rows[ranking->sorted.items[shown]].total_weight) >=
		       report->options.percent_limit)
		shown++;
	choose_columns(report, ranking, shown);
	if (!report->options.quiet)
		print_headings(report, &ranking->profile->events.items[ranking->event]);
	for (size_t i = 0; i < shown && !result && !report->out->failure; i++) {
		print_row(report, ranking, &rows[ranking->sorted.items[i]]);
		result = with_graphs ? graph_print(&graphs, i) : 0;
	}
	output_char(report->out, '\n');
	graph_printer_free(&graphs);
	return result;
}

static int print_event(struct report *report, const struct sonde_profile *profile, uint32_t index)
{
	const struct profile_event *event = &profile->events.items[index];
	bool has_stacks = event->verdicts[VERDICT_NO_STACK] < event->kept_samples;
	struct ranking_plan plan = report->plan;
	struct ranking ranking;
	int result;

	plan.children &= has_stacks;
	report->total_weight = report->options.relative ? event->kept_weight : event->weight;
	result = ranking_build(&ranking, profile, index, &plan);
	if (!result)
		result = print_table(report, &ranking, has_stacks);
	ranking_free(&ranking);
	return result;
}

static int explain_failure(int result, const struct sonde_profile *profile,
			   struct sonde_error *error)
{
	if (result != -E2BIG)
		return result ? profile_fail(profile, error) : 0;
	result = fail(error, E2BIG,
		      "the call graphs are too large to print, as the stacks are so deep");
	error_remedy(error, "use --max-stack, --no-children or '-g none'");
	return result;
}

static int print_report(struct report *report, struct sonde_input *input, struct sonde_error *error)
{
	unsigned int detail = report->plan.order.detail;
	struct sonde_profile *profile;
	int result;

	if (report->plan.children || report->style.kind != GRAPH_NONE)
		detail |= PROFILE_STACKS;
	if (graph_is_bounded(&report->style))
		detail |= PROFILE_SEQUENTIAL;
	/* A caller's row needs the samples of what it calls, so rows are filtered, not samples. */
	if (report->plan.children && !report->options.relative) {
		report->plan.dsos = input->dsos;
		report->plan.symbols = input->symbols;
		input->dsos = input->symbols = NULL;
	}
	report->plan.named_only = input->hide_unresolved;
	result = profile_load(input, detail, &profile, error);
	if (result)
		return result;
	if (!report->options.quiet)
		result = print_trust(report->out, profile);
	for (uint32_t i = 0; i < profile->events.count && !result; i++) {
		if (profile->events.items[i].samples)
			result = print_event(report, profile, i);
	}
	result = explain_failure(result, profile, error);
	sonde_profile_free(profile);
	return result;
}

static int configure(struct report *report, const struct sonde_report_options *theirs,
		     struct sonde_error *error)
{
	struct sonde_report_options *options = &report->options;
	int result = options_copy(options, sizeof(*options), theirs, error);

	if (result)
		return result;
	if (options->field_separator && !options->field_separator[0])
		return fail(error, EINVAL, "--field-separator is empty");
	result = report_fields_choose(&report->fields, &report->plan.order, options, error);
	if (result)
		return result;
	for (size_t i = 0; i < report->fields.count; i++)
		report->plan.children |= report->fields.items[i].measure == MEASURE_TOTAL;
	report->plan.children &= !options->no_children;
	report->style = (struct graph_style){
		.least_percent = options->percent_limit > 0 ? options->percent_limit : 0.5,
		.callee_first = !report->plan.children,
	};
	return graph_style_parse(&report->style, options->call_graph, error);
}

int report_print_tables(struct output *out, const struct sonde_profile *profile,
			const struct sonde_report_options *options, size_t rows,
			struct sonde_error *error)
{
	struct report report = { .out = out, .row_limit = rows };
	int result = configure(&report, options, error);

	for (uint32_t i = 0; i < profile->events.count && !result; i++) {
		if (profile->events.items[i].samples)
			result = explain_failure(print_event(&report, profile, i), profile, error);
	}
	return result;
}

int sonde_report(const struct sonde_input *input, const struct sonde_report_options *options,
		 int fd, struct sonde_error *error)
{
	struct report report = { .row_limit = SIZE_MAX };
	struct sonde_input source;
	int result = input_copy(&source, input, error);

	if (!result)
		result = configure(&report, options, error);
	if (result)
		return result;
	report.out = output_new(fd);
	if (!report.out)
		return fail_memory(error);
	if (report.options.header || report.options.header_only)
		result = description_print_all(report.out, &source, !report.options.header_only,
					       error);
	if (!result && !report.options.header_only)
		result = report.options.stats ? report_stats(&source, report.out, error)
					      : print_report(&report, &source, error);
	return output_finish(report.out, result, error);
}

#include "stat_print.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "quoting.h"

enum {
	TEXT_BYTES = 128,
	NAME_COLUMNS = 32,
	FIGURE_COLUMNS = 35,
	THREAD_COLUMNS = 24,
	INTERVALS_PER_HEADING = 25,
};

/* One row, with all that the layouts have in common worked out. */
struct line {
	const struct table_row *row;
	struct derived_figure figure;
	double time_seconds;
	double running_percent;
	char place[TEXT_BYTES]; /* empty unless split */
};

static void format_value(const struct table_row *row, int decimals, char text[TEXT_BYTES])
{
	static const char *const absences[] = { [SONDE_STAT_NOT_COUNTED] = "<not counted>",
						[SONDE_STAT_NOT_SUPPORTED] = "<not supported>",
						[SONDE_STAT_NOT_PERMITTED] = "<not permitted>" };

	if (!row->value.count)
		snprintf(text, TEXT_BYTES, "%s", absences[row->count.state]);
	else
		snprintf(text, TEXT_BYTES, "%.*f", decimals,
			 row->value.mean * row->count.unit_scale);
}

static int usual_decimals(const struct table_row *row)
{
	return row->count.unit_scale == floor(row->count.unit_scale) ? 0 : 2;
}

static void group_thousands(char text[TEXT_BYTES])
{
	for (size_t at = strspn(text, "0123456789"); at > 3 && strlen(text) + 1 < TEXT_BYTES;) {
		at -= 3;
		memmove(text + at + 1, text + at, strlen(text + at) + 1);
		text[at] = ',';
	}
}

static int padding(const char *text, int columns)
{
	size_t length = strlen(text);

	return length < (size_t)columns ? columns - (int)length : 0;
}

static void put_notes(const struct stat_layout *layout, const struct line *line, char *notes,
		      size_t size_bytes)
{
	const struct table_row *row = line->row;
	int length = 0;

	notes[0] = '\0';
	if (layout->repeated && row->value.count > 1)
		length = snprintf(notes, size_bytes, "  ( +-%6.2f%% )",
				  average_error_percent(&row->value));
	if (row->count.state == SONDE_STAT_FROM_USAGE)
		snprintf(notes + length, size_bytes - length, "  (resource usage)");
	else if (row->running_ns.mean < row->enabled_ns.mean)
		snprintf(notes + length, size_bytes - length, "  (%.2f%%)%s", line->running_percent,
			 row->count.state == SONDE_STAT_SCALED ? " scaled" : "");
}

static void print_text(const struct stat_layout *layout, const struct line *line)
{
	const struct sonde_stat_count *count = &line->row->count;
	const struct derived_figure *figure = &line->figure;
	char value[TEXT_BYTES], derived[TEXT_BYTES] = "", notes[TEXT_BYTES];
	FILE *out = layout->out;

	format_value(line->row, usual_decimals(line->row), value);
	if (layout->big_numbers)
		group_thousands(value);
	if (layout->intervals)
		fprintf(out, "%16.9f ", line->time_seconds);
	if (count->cpu >= 0)
		fprintf(out, "%-10s", line->place);
	if (count->tid >= 0) {
		fprintf(out, "%*s", padding(line->place, THREAD_COLUMNS), "");
		put_printable(line->place, out);
	}
	fprintf(out, "%18s ", value);
	put_printable(count->unit, out);
	fprintf(out, "%*s ", padding(count->unit, 4), "");
	put_printable(count->event, out);
	if (figure->unit[0])
		snprintf(derived, sizeof(derived), "# %*.*f%s %s", 5 + figure->decimals,
			 figure->decimals, figure->value, figure->percent ? "%" : "", figure->unit);
	put_notes(layout, line, notes, sizeof(notes));
	if (derived[0] || notes[0] || count->cgroup)
		fprintf(out, "%*s ", padding(count->event, NAME_COLUMNS), "");
	if (count->cgroup) {
		put_printable(count->cgroup, out);
		fputc(' ', out);
	}
	fprintf(out, "%-*s%s\n", notes[0] ? FIGURE_COLUMNS : 0, derived, notes);
}

/* Quoted where it would split, and never the start of a spreadsheet's formula. */
static void put_field(const struct stat_layout *layout, const char *text)
{
	bool quoted = strstr(text, layout->separator) || strchr(text, '"');
	FILE *out = layout->out;

	if (quoted)
		fputc('"', out);
	if (text[0] && strchr("=+-@", text[0]))
		fputc('\'', out);
	while (*text) {
		char piece[4 * TEXT_BYTES];
		size_t length = strcspn(text, "\"");

		length = length < sizeof(piece) ? length : sizeof(piece) - 1;
		memcpy(piece, text, length);
		piece[length] = '\0';
		put_printable(piece, out);
		for (text += length; *text == '"'; text++)
			fputs("\"\"", out);
	}
	fprintf(out, "%s%s", quoted ? "\"" : "", layout->separator);
}

static void print_csv(const struct stat_layout *layout, const struct line *line)
{
	const struct table_row *row = line->row;
	const char *separator = layout->separator;
	char value[TEXT_BYTES];
	FILE *out = layout->out;

	format_value(row, usual_decimals(row), value);
	if (layout->intervals)
		fprintf(out, "%16.9f%s", line->time_seconds, separator);
	if (line->place[0])
		put_field(layout, line->place);
	fprintf(out, "%s%s", value, separator);
	put_field(layout, row->count.unit);
	put_field(layout, row->count.event);
	if (row->count.cgroup)
		put_field(layout, row->count.cgroup);
	if (layout->repeated)
		fprintf(out, "%.2f%%%s", average_error_percent(&row->value), separator);
	fprintf(out, "%.0f%s%.2f%s", row->running_ns.mean, separator, line->running_percent,
		separator);
	if (line->figure.unit[0])
		fprintf(out, "%.*f", line->figure.decimals, line->figure.value);
	fprintf(out, "%s%s\n", separator, line->figure.unit);
}

static void put_member(const char *key, const char *text, FILE *out)
{
	fprintf(out, "\"%s\" : ", key);
	put_json_string(text, out);
	fputs(", ", out);
}

static void print_json(const struct stat_layout *layout, const struct line *line)
{
	const struct table_row *row = line->row;
	char value[TEXT_BYTES];
	FILE *out = layout->out;

	format_value(row, 6, value);
	fputc('{', out);
	if (layout->intervals)
		fprintf(out, "\"interval\" : %.9f, ", line->time_seconds);
	if (row->count.cpu >= 0)
		fprintf(out, "\"cpu\" : \"%d\", ", row->count.cpu);
	if (row->count.tid >= 0)
		put_member("thread", line->place, out);
	put_member("counter-value", value, out);
	put_member("unit", row->count.unit, out);
	put_member("event", row->count.event, out);
	if (row->count.cgroup)
		put_member("cgroup", row->count.cgroup, out);
	if (row->count.state == SONDE_STAT_FROM_USAGE)
		put_member("source", "resource usage", out);
	if (row->count.state == SONDE_STAT_SCALED)
		put_member("source", "scaled", out);
	if (layout->repeated)
		fprintf(out, "\"variance\" : %.2f, ", average_error_percent(&row->value));
	fprintf(out,
		"\"event-runtime\" : %.0f, \"pcnt-running\" : %.2f, \"metric-value\" : %f, "
		"\"metric-unit\" : \"%s\"}\n",
		row->running_ns.mean, line->running_percent, line->figure.value, line->figure.unit);
}

static void print_title(const struct stat_layout *layout, const struct stat_table *table)
{
	const struct sonde_target *target = layout->target;
	FILE *out = layout->out;

	fputs("\n Performance counter stats for ", out);
	if (target->pids)
		fprintf(out, "process id '%s", target->pids);
	else if (target->tids)
		fprintf(out, "thread id '%s", target->tids);
	else if (target->cpus)
		fprintf(out, "'CPU(s) %s", target->cpus);
	else if (target->all_cpus || target->cgroups)
		fputs("'system wide", out);
	else
		for (char *const *word = layout->command; *word; word++) {
			fputc(word == layout->command ? '\'' : ' ', out);
			put_printable(*word, out);
		}
	fputc('\'', out);
	if (table->elapsed_ns.count > 1)
		fprintf(out, " (%" PRIu64 " runs)", table->elapsed_ns.count);
	fputs(":\n\n", out);
}

static void print_heading(const struct stat_layout *layout, const struct stat_table *table)
{
	const char *place = "";

	if (table->count && table->rows[0].count.cpu >= 0)
		place = "CPU       ";
	else if (table->count && table->rows[0].count.tid >= 0)
		place = "                comm-tid";
	fprintf(layout->out, "#%15s %s%18s unit events\n", "time", place, "counts");
}

static void print_times(const struct stat_table *table, FILE *out)
{
	double seconds = table->elapsed_ns.mean / 1e9;

	if (table->elapsed_ns.count > 1) {
		double error = average_error(&table->elapsed_ns) / 1e9;
		/* Three significant digits of the error. */
		int decimals = error > 0 ? (int)fmax(0, fmin(9, 2 - floor(log10(error)))) : 9;

		fprintf(out, "\n%18.*f +- %.*f seconds time elapsed  ( +-%6.2f%% )\n\n", decimals,
			seconds, decimals, error, average_error_percent(&table->elapsed_ns));
		return;
	}
	fprintf(out, "\n%18.9f seconds time elapsed\n\n", seconds);
	if (table->has_times)
		fprintf(out, "%18.9f seconds user\n%18.9f seconds sys\n\n",
			(double)table->user_ns / 1e9, (double)table->system_ns / 1e9);
}

static void print_row(const struct stat_layout *layout, const struct stat_table *table,
		      const struct table_row *row)
{
	struct line line = { .row = row,
			     .figure = stat_table_derive(table, row),
			     .time_seconds = (double)table->time_ns / 1e9,
			     .running_percent = 100 };

	if (row->running_ns.mean < row->enabled_ns.mean)
		line.running_percent = 100 * row->running_ns.mean / row->enabled_ns.mean;
	if (row->count.cpu >= 0)
		snprintf(line.place, sizeof(line.place), "CPU%d", row->count.cpu);
	if (row->count.tid >= 0)
		snprintf(line.place, sizeof(line.place), "%s-%d", row->count.thread_name,
			 row->count.tid);
	if (layout->json)
		print_json(layout, &line);
	else if (layout->separator)
		print_csv(layout, &line);
	else
		print_text(layout, &line);
}

void stat_print(struct stat_layout *layout, const struct stat_table *table)
{
	bool text = !layout->json && !layout->separator;

	if (text && !layout->intervals)
		print_title(layout, table);
	else if (text && layout->printed % INTERVALS_PER_HEADING == 0)
		print_heading(layout, table);
	for (size_t i = 0; i < table->count; i++)
		print_row(layout, table, &table->rows[i]);
	if (text && !layout->intervals)
		print_times(table, layout->out);
	layout->printed++;
	fflush(layout->out);
}

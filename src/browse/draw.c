/* The screen: a title, the trust summary, the call tree or the code, and a line of keys. */
#include <inttypes.h>
#include <stdio.h>

#include "browse/browser.h"

enum {
	SHARE_COLUMNS = 9,
	COUNT_COLUMNS = 13,
	METER_COLUMNS = 8,
	METER_LEAST_SCREEN_COLUMNS = 100,
	KEY_MAX_COLUMNS = 48,
	KEY_MEASURED_LINES = 2000,
	LEVEL_COLUMNS = 2,
};

/* Where perf's colours change. */
#define HOT_PERCENT 5.0
#define WARM_PERCENT 0.5

struct frame {
	struct sonde_browser *browser;
	struct canvas canvas;
	struct position *position;
	int key_columns[SORT_KEYS_MAX];
};

static double percent_of(uint64_t part, uint64_t whole)
{
	return whole ? 100.0 * (double)part / (double)whole : 0;
}

static enum sonde_style heat_of(double percent)
{
	if (percent >= HOT_PERCENT)
		return SONDE_STYLE_HOT;
	if (percent >= WARM_PERCENT)
		return SONDE_STYLE_WARM;
	return percent > 0 ? SONDE_STYLE_PLAIN : SONDE_STYLE_FAINT;
}

static void draw_share(struct canvas *canvas, double percent)
{
	canvas_printf(canvas, heat_of(percent), "%*.2f%%", SHARE_COLUMNS - 1, percent);
}

static bool has_meters(const struct canvas *canvas)
{
	return !canvas->ascii && canvas->columns >= METER_LEAST_SCREEN_COLUMNS;
}

static void draw_meter(struct canvas *canvas, double percent, enum sonde_style style)
{
	static const char *const eighths[] = { " ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█" };
	const int full = COUNT_OF(eighths) - 1;
	int left = (int)(MIN(percent, 100) * METER_COLUMNS * full / 100 + 0.5);

	if (!has_meters(canvas))
		return;
	canvas_blanks(canvas, style, 1);
	for (int i = 0; i < METER_COLUMNS; i++, left -= MIN(left, full))
		canvas_text(canvas, style, eighths[MIN(left, full)]);
}

static void draw_title(struct frame *frame)
{
	const struct sonde_browser *browser = frame->browser;
	const struct outline *outline = &browser->outline;
	const struct sonde_profile *profile = browser->profile;
	struct canvas *canvas = &frame->canvas;
	const char *dot = canvas_glyph(canvas, " · ", " | ");

	canvas_move(canvas, 0);
	canvas_text(canvas, SONDE_STYLE_BAR_KEY, browser->live ? " sonde top" : " sonde report");
	if (outline->event < profile->events.count) {
		canvas_text(canvas, SONDE_STYLE_BAR, dot);
		canvas_text(canvas, SONDE_STYLE_BAR_KEY,
			    profile->events.items[outline->event].name);
	}
	if (profile->events.count > 1)
		canvas_printf(canvas, SONDE_STYLE_BAR, " (%" PRIu32 " of %zu)", outline->event + 1,
			      profile->events.count);
	if (browser->view == VIEW_OUTLINE && outline->has_stacks)
		canvas_printf(canvas, SONDE_STYLE_BAR, "%sby %s%s%s", dot,
			      outline->plan.children ? "children" : "self", dot,
			      outline->callers ? "callers" : "callees");
	if (outline->filter[0])
		canvas_printf(canvas, SONDE_STYLE_BAR_KEY, "%sfilter: %s", dot, outline->filter);
	if (browser->frozen)
		canvas_printf(canvas, SONDE_STYLE_BAR_KEY, "%sfrozen", dot);
	if (browser->options.zero)
		canvas_printf(canvas, SONDE_STYLE_BAR, "%szeroing", dot);
	for (size_t i = 0; !browser->live && i < profile->recordings.count; i++) {
		canvas_text(canvas, SONDE_STYLE_BAR, i ? ", " : dot);
		canvas_text(canvas, SONDE_STYLE_BAR, profile->recordings.items[i].path);
	}
	canvas_finish_row(canvas, SONDE_STYLE_BAR);
}

/* Each hint is a key, a space and a word. They come in the order in which they can be spared. */
static const char *const *hints_of(const struct sonde_browser *browser)
{
	static const char *const typing[] = { "Enter keep", "Esc clear", NULL };
	static const char *const page[] = { "q back", NULL };
	static const char *const code[] = { "? help",  "q back", "n next hot", "Enter follow jump",
					    "t trust", NULL };
	static const char *const flat[] = { "? help",  "q quit",    "a annotate", "/ filter",
					    "t trust", "Tab event", NULL };
	static const char *const tree[] = { "? help",	       "q quit",   "Enter open",
					    "a annotate",      "/ filter", "c callers/callees",
					    "s self/children", "e expand", "t trust",
					    "Tab event",       NULL };

	if (browser->typing)
		return typing;
	if (browser->view == VIEW_OUTLINE)
		return browser->outline.has_stacks ? tree : flat;
	return browser->view == VIEW_CODE ? code : page;
}

static void draw_hints(struct frame *frame)
{
	struct canvas *canvas = &frame->canvas;

	canvas_move(canvas, canvas->rows - 1);
	if (frame->browser->typing)
		canvas_printf(canvas, SONDE_STYLE_BAR_KEY, " Filter: %s_  ",
			      frame->browser->outline.filter);
	for (const char *const *hint = hints_of(frame->browser); *hint; hint++) {
		int key_length = (int)strcspn(*hint, " ");

		if (canvas->column + 1 + (int)strlen(*hint) > canvas->columns)
			break;
		canvas_printf(canvas, SONDE_STYLE_BAR_KEY, " %.*s", key_length, *hint);
		canvas_printf(canvas, SONDE_STYLE_BAR, "%s ", *hint + key_length);
	}
	canvas_finish_row(canvas, SONDE_STYLE_BAR);
}

/* Scrolls so that the selection is in sight, and returns how many lines are. */
static size_t scroll(struct frame *frame, int first_row, size_t count)
{
	size_t rows = (size_t)MAX(frame->canvas.rows - 1 - first_row, 0);
	struct position *position = frame->position;

	frame->browser->page_rows = rows;
	position->top = MIN(position->top, MIN(position->selected, count - MIN(count, rows)));
	if (rows && position->selected >= position->top + rows)
		position->top = position->selected + 1 - rows;
	return MIN(rows, count - position->top);
}

static void measure_keys(struct frame *frame)
{
	const struct outline *outline = &frame->browser->outline;
	size_t first = frame->position->top / KEY_MEASURED_LINES * KEY_MEASURED_LINES;
	size_t end =
		MIN(first + KEY_MEASURED_LINES + (size_t)frame->canvas.rows, outline->lines.count);

	for (size_t key = 0; key < outline->plan.order.count; key++) {
		int *columns = &frame->key_columns[key];

		*columns = (int)strlen(outline->plan.order.keys[key]->heading);
		for (size_t i = first; i < end; i++) {
			const char *text = ranking_column(
				&outline->ranking,
				&outline->ranking.rows.items[outline->lines.items[i].row], key);

			*columns = MAX(*columns, canvas_width(&frame->canvas, text,
							      strnlen(text, KEY_MAX_COLUMNS)));
		}
	}
}

static void draw_measure(struct frame *frame, enum measure measure, const struct outline_line *line)
{
	const struct outline *outline = &frame->browser->outline;
	struct ranking_row row = outline->ranking.rows.items[line->row];
	/* A branch's own weight is that of its function only at the inner end of a stack. */
	bool whole = !outline->used_plan.children || outline->callers;
	struct canvas *canvas = &frame->canvas;

	if (line->node) {
		row.total_weight = line->node->weight;
		row.self_weight = whole ? line->node->weight : line->node->own_weight;
		row.self_samples = whole ? line->node->samples : line->node->own_samples;
	}
	if (measure == MEASURE_TOTAL)
		draw_share(canvas, percent_of(row.total_weight, outline->total_weight));
	else if (measure == MEASURE_SELF && line->node && whole && outline->used_plan.children)
		canvas_blanks(canvas, SONDE_STYLE_PLAIN, SHARE_COLUMNS);
	else if (measure == MEASURE_SELF)
		draw_share(canvas, percent_of(row.self_weight, outline->total_weight));
	else
		canvas_printf(canvas, SONDE_STYLE_PLAIN, "%*" PRIu64, COUNT_COLUMNS,
			      measure == MEASURE_SAMPLES ? row.self_samples : row.self_weight);
}

/* The numbers stay in place when the names scroll. Without a line, these draw the headings. */
static void draw_measures(struct frame *frame, const struct outline_line *line)
{
	static const char *const headings[] = { "Children", "Self", "Samples", "Period" };
	const struct outline *outline = &frame->browser->outline;
	struct canvas *canvas = &frame->canvas;
	double percent = 0;

	for (size_t i = 0; i < frame->browser->fields.count; i++) {
		enum measure measure = frame->browser->fields.items[i].measure;

		if (measure == MEASURE_KEY ||
		    (measure == MEASURE_TOTAL && !outline->used_plan.children))
			continue;
		if (line)
			draw_measure(frame, measure, line);
		else
			canvas_printf(canvas, SONDE_STYLE_HEADING, "%*s",
				      measure <= MEASURE_SELF ? SHARE_COLUMNS : COUNT_COLUMNS,
				      headings[measure]);
	}
	if (line)
		percent =
			percent_of(line->node ? line->node->weight
					      : outline->ranking.rows.items[line->row].total_weight,
				   outline->total_weight);
	draw_meter(canvas, percent, line && !line->node ? heat_of(percent) : SONDE_STYLE_FAINT);
	canvas_blanks(canvas, SONDE_STYLE_PLAIN, 1);
	canvas->hidden_columns = frame->position->shift_columns;
}

static void draw_keys(struct frame *frame, const struct outline_line *line)
{
	const struct outline *outline = &frame->browser->outline;
	const struct report_fields *fields = &frame->browser->fields;
	struct canvas *canvas = &frame->canvas;

	for (size_t i = 0; i < fields->count; i++) {
		size_t key = fields->items[i].key;
		const char *text = outline->plan.order.keys[key]->heading;

		if (fields->items[i].measure != MEASURE_KEY)
			continue;
		if (line)
			text = ranking_column(&outline->ranking,
					      &outline->ranking.rows.items[line->row], key);
		canvas_text(canvas, line ? SONDE_STYLE_PLAIN : SONDE_STYLE_HEADING, text);
		canvas_blanks(
			canvas, SONDE_STYLE_PLAIN,
			2 + MAX(frame->key_columns[key] - canvas_width(canvas, text, strlen(text)),
				0));
	}
}

static void draw_marker(struct canvas *canvas, const struct outline_line *line)
{
	const char *marker =
		line->is_open ? canvas_glyph(canvas, "▾ ", "- ") : canvas_glyph(canvas, "▸ ", "+ ");

	canvas_text(canvas, SONDE_STYLE_FAINT, line->opens ? marker : "  ");
}

static void draw_branch(struct frame *frame, const struct outline_line *line)
{
	const struct sites *sites = &frame->browser->profile->sites;
	const struct function *function = &sites->functions.items[line->node->function];
	struct canvas *canvas = &frame->canvas;

	for (uint32_t level = 0; level < line->depth; level++) {
		bool more = line->depth - level <= OUTLINE_GUIDES &&
			    line->guides >> level % OUTLINE_GUIDES & 1;
		const char *guide = more ? canvas_glyph(canvas, "│ ", "| ") : "  ";

		if (level + 1 == line->depth)
			guide = more ? canvas_glyph(canvas, "├─", "|-")
				     : canvas_glyph(canvas, "└─", "`-");
		canvas_text(canvas, SONDE_STYLE_FAINT, guide);
	}
	draw_marker(canvas, line);
	if (function->name)
		canvas_text(canvas, SONDE_STYLE_PLAIN, function->name);
	else
		canvas_printf(canvas, SONDE_STYLE_PLAIN, "0x%" PRIx64, function->offset);
	canvas_text(canvas, SONDE_STYLE_FAINT, function->inlined ? " (inlined)" : "");
	if (line->node->function == FUNCTION_TRUNCATED)
		return;
	canvas_blanks(canvas, SONDE_STYLE_FAINT, 2);
	canvas_text(canvas, SONDE_STYLE_FAINT, sites->modules.items[function->module].name);
}

static void start_line(struct frame *frame, int first_row, size_t index)
{
	canvas_move(&frame->canvas, first_row + (int)index);
	frame->canvas.selected = frame->position->top + index == frame->position->selected;
}

static void draw_outline(struct frame *frame, int row)
{
	const struct outline *outline = &frame->browser->outline;
	size_t count = scroll(frame, row + 1, outline->lines.count);
	struct canvas *canvas = &frame->canvas;

	measure_keys(frame);
	canvas_move(canvas, row++);
	draw_measures(frame, NULL);
	canvas_blanks(canvas, SONDE_STYLE_PLAIN, LEVEL_COLUMNS);
	draw_keys(frame, NULL);
	for (size_t i = 0; i < count; i++) {
		const struct outline_line *line = &outline->lines.items[frame->position->top + i];

		start_line(frame, row, i);
		draw_measures(frame, line);
		if (line->node) {
			draw_branch(frame, line);
		} else {
			draw_marker(canvas, line);
			draw_keys(frame, line);
		}
		canvas_finish_row(canvas, SONDE_STYLE_PLAIN);
	}
	if (outline->lines.count)
		return;
	canvas_move(canvas, row + 1);
	canvas_text(canvas, SONDE_STYLE_FAINT,
		    outline->filter[0]	   ? "  No row matches the filter."
		    : frame->browser->live ? "  Waiting for samples."
					   : "  There are no samples to show.");
}

static void draw_code_line(struct frame *frame, const struct annotation_line *line, bool is_target)
{
	const struct sonde_browser *browser = frame->browser;
	double percent = percent_of(line->weight, browser->code.weight);
	struct canvas *canvas = &frame->canvas;

	if (line->samples) {
		draw_share(canvas, percent);
		canvas_printf(canvas, SONDE_STYLE_PLAIN, "%*" PRIu64, COUNT_COLUMNS, line->samples);
	} else {
		canvas_blanks(canvas, SONDE_STYLE_PLAIN, SHARE_COLUMNS + COUNT_COLUMNS);
	}
	draw_meter(canvas, percent_of(line->weight, browser->code_peak), heat_of(percent));
	canvas_text(canvas, SONDE_STYLE_WARNING,
		    is_target ? canvas_glyph(canvas, " ▸", " >") : "  ");
	canvas->hidden_columns = frame->position->shift_columns;
	if (line->size_bytes) {
		canvas_printf(canvas, SONDE_STYLE_FAINT, "  %" PRIx64 ":  ", line->address);
		canvas_text(canvas, percent >= HOT_PERCENT ? SONDE_STYLE_HOT : SONDE_STYLE_PLAIN,
			    line->text);
	} else {
		canvas_printf(canvas, SONDE_STYLE_FAINT, "%s:%" PRIu32 "  ", basename(line->file),
			      line->line);
		canvas_text(canvas, SONDE_STYLE_SOURCE, line->text + strspn(line->text, " "));
	}
	canvas_finish_row(canvas, SONDE_STYLE_PLAIN);
}

static void draw_code(struct frame *frame, int row)
{
	const struct annotation *code = &frame->browser->code;
	const struct annotation_line *selected = &code->lines.items[frame->position->selected];
	size_t target =
		selected->jumps_within ? annotation_find(code, selected->target_offset) : SIZE_MAX;
	struct canvas *canvas = &frame->canvas;
	size_t count;

	canvas_move(canvas, row++);
	canvas_printf(canvas, SONDE_STYLE_PLAIN, " %.2f%% in ",
		      percent_of(code->weight, frame->browser->outline.total_weight));
	canvas_text(canvas, SONDE_STYLE_HEADING, code->symbol->name);
	canvas_printf(canvas, SONDE_STYLE_FAINT, "  %s, %" PRIu64 " samples",
		      frame->browser->code_module, code->samples);
	for (size_t i = 0; i < MIN(code->notes.count, 2); i++) {
		canvas_move(canvas, row++);
		canvas_text(canvas, SONDE_STYLE_WARNING, " ! ");
		canvas_text(canvas, SONDE_STYLE_WARNING, code->notes.items[i]);
	}
	canvas_move(canvas, row++);
	canvas_printf(canvas, SONDE_STYLE_HEADING, "%*s%*s", SHARE_COLUMNS, "Percent",
		      COUNT_COLUMNS, "Samples");
	draw_meter(canvas, 0, SONDE_STYLE_PLAIN);
	canvas_text(canvas, SONDE_STYLE_HEADING, "  Code");
	count = scroll(frame, row, code->lines.count);
	for (size_t i = 0; i < count; i++) {
		start_line(frame, row, i);
		draw_code_line(frame, &code->lines.items[frame->position->top + i],
			       frame->position->top + i == target);
	}
}

void sonde_browser_draw(struct sonde_browser *browser, int rows, int columns, sonde_paint_fn *paint,
			void *context)
{
	struct frame frame = {
		.browser = browser,
		.canvas = { rows, columns, browser->options.ascii, paint, context },
		.position = &browser->positions[browser->view],
	};
	int row = 1;

	draw_title(&frame);
	if (browser->view == VIEW_OUTLINE && !browser->report.quiet)
		row = browser_draw_summary(browser, &frame.canvas, row);
	frame.canvas.most_cut_columns = 0;
	if (browser->view == VIEW_OUTLINE)
		draw_outline(&frame, row + (row > 1));
	else if (browser->view == VIEW_CODE)
		draw_code(&frame, row);
	else
		browser_draw_page(browser, &frame.canvas, row, rows - 1);
	browser->most_shift_columns = frame.position->shift_columns + frame.canvas.most_cut_columns;
	if (browser->message.message[0])
		browser_draw_message(browser, &frame.canvas, rows);
	else
		draw_hints(&frame);
}

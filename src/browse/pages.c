/* The browser's prose: the trust summary, the help and messages. */
#include "browse/browser.h"

enum {
	TERM_COLUMNS = 14,
	SUMMARY_GAP_COLUMNS = 3,
	SUMMARY_SCREEN_DIVISOR = 5,
};

/* An entry without a text is a heading. */
static const struct {
	const char *keys, *text;
} help[] = {
	{ "Moving", NULL },
	{ "Up Down k j", "by a line; PgUp, PgDn and Space by a page; Home and End to the ends" },
	{ "Left Right", "scroll sideways, for long names" },
	{ "Call tree", NULL },
	{ "Enter + -", "open or close a line" },
	{ "e", "open all the hot branches under it" },
	{ "C", "close everything" },
	{ "c", "open into callers, or into callees" },
	{ "s", "rank by self, or with children" },
	{ "/", "keep the rows that hold some text; Esc shows all again" },
	{ "a", "annotate: the function's code, with the samples of each instruction" },
	{ "Code", NULL },
	{ "H n", "go to the hottest instruction, and to the next hottest" },
	{ "Enter", "follow a jump" },
	{ "Anywhere", NULL },
	{ "Tab", "the next event; Shift-Tab the one before" },
	{ "t", "how far to trust the profile, with remedies" },
	{ "f z", "in top: freeze the view; zero the samples at each update" },
	{ "q", "go back, or quit; Ctrl-C quits at once" },
};

/* Writes words, and goes on in the next row when they do not fit, unless that is `end`. */
struct paragraph {
	struct canvas *canvas;
	int first, end; /* rows outside these are counted but not shown */
	int row;
	int indent;
	enum sonde_style background;
};

static void start_row(struct paragraph *paragraph, int row, int indent)
{
	bool shown = row >= paragraph->first && row < paragraph->end;

	paragraph->row = row;
	canvas_move(paragraph->canvas, shown ? row : -1);
	canvas_finish_row(paragraph->canvas, paragraph->background);
	paragraph->canvas->column = 0;
	canvas_blanks(paragraph->canvas, paragraph->background, indent);
}

static void write_words(struct paragraph *paragraph, enum sonde_style style, const char *text)
{
	struct canvas *canvas = paragraph->canvas;

	while (*text) {
		size_t blanks = strspn(text, " "), length = blanks + strcspn(text + blanks, " ");

		if (canvas->column > paragraph->indent &&
		    canvas->column + canvas_width(canvas, text, length) > canvas->columns) {
			start_row(paragraph, paragraph->row + 1, paragraph->indent);
			text += blanks;
			length -= blanks;
		}
		canvas_bytes(canvas, style, text, length);
		text += length;
	}
}

static void write_entry(struct paragraph *paragraph, const char *term, enum sonde_style style,
			const char *text)
{
	start_row(paragraph, paragraph->row + 1, 2);
	canvas_printf(paragraph->canvas, SONDE_STYLE_HEADING, "%-*s", TERM_COLUMNS, term);
	write_words(paragraph, style, text);
}

static void write_help(struct paragraph *paragraph)
{
	for (size_t i = 0; i < COUNT_OF(help); i++) {
		if (help[i].text) {
			write_entry(paragraph, help[i].keys, SONDE_STYLE_PLAIN, help[i].text);
			continue;
		}
		start_row(paragraph, paragraph->row + 1, 1);
		canvas_text(paragraph->canvas, SONDE_STYLE_SOURCE, help[i].keys);
	}
}

static void write_trust(struct paragraph *paragraph, const struct trust *trust)
{
	for (size_t i = 0; i < trust->lines.count; i++) {
		const struct trust_line *line = &trust->lines.items[i];

		write_entry(paragraph, line->topic,
			    line->remedy ? SONDE_STYLE_WARNING : SONDE_STYLE_PLAIN, line->text);
		if (line->remedy)
			write_entry(paragraph, "", SONDE_STYLE_PLAIN, line->remedy);
	}
}

void browser_draw_page(struct sonde_browser *browser, struct canvas *canvas, int first, int end)
{
	int start = first - (int)browser->positions[browser->view].selected;
	struct paragraph paragraph = { .canvas = canvas,
				       .first = first,
				       .end = end,
				       .row = start - 1,
				       .indent = TERM_COLUMNS + 2 };

	if (browser->view == VIEW_HELP)
		write_help(&paragraph);
	else
		write_trust(&paragraph, &browser->trust);
	browser->page_rows = (size_t)MAX(end - first, 0);
	browser->page_lines = (size_t)MAX(paragraph.row + 1 - start - (end - first), 0) + 1;
}

static int draw_problems(const struct trust *trust, struct canvas *canvas, int row)
{
	int end = row + MAX(canvas->rows / SUMMARY_SCREEN_DIVISOR - 2, 0);
	const char *topic = "";

	for (size_t i = 0; i < trust->lines.count && row < end; i++) {
		const struct trust_line *line = &trust->lines.items[i];

		topic = *line->topic ? line->topic : topic;
		if (!line->remedy)
			continue;
		canvas_move(canvas, row++);
		canvas_printf(canvas, SONDE_STYLE_WARNING, " ! %s: ", topic);
		canvas_text(canvas, SONDE_STYLE_WARNING, line->text);
		canvas_text(canvas, SONDE_STYLE_FAINT, "; ");
		canvas_text(canvas, SONDE_STYLE_FAINT, line->remedy);
	}
	return row;
}

static bool topic_has_problem(const struct trust *trust, size_t first)
{
	for (size_t i = first; i < trust->lines.count; i++) {
		if (i > first && *trust->lines.items[i].topic)
			break;
		if (trust->lines.items[i].remedy)
			return true;
	}
	return false;
}

int browser_draw_summary(const struct sonde_browser *browser, struct canvas *canvas, int row)
{
	const struct trust *trust = &browser->trust;
	int end = row + canvas->rows / SUMMARY_SCREEN_DIVISOR;

	if (row == end || !trust->lines.count)
		return row;
	canvas_move(canvas, row);
	for (size_t i = 0; i < trust->lines.count; i++) {
		const struct trust_line *line = &trust->lines.items[i];
		int width = (int)strlen(line->topic) +
			    canvas_width(canvas, line->text, strlen(line->text));

		if (!*line->topic)
			continue;
		if (canvas->column &&
		    canvas->column + SUMMARY_GAP_COLUMNS + width >= canvas->columns) {
			if (row + 1 == end)
				break;
			canvas_move(canvas, ++row);
		}
		canvas_blanks(canvas, SONDE_STYLE_PLAIN, canvas->column ? SUMMARY_GAP_COLUMNS : 1);
		canvas_printf(canvas, SONDE_STYLE_FAINT, "%s ", line->topic);
		canvas_text(canvas,
			    topic_has_problem(trust, i) ? SONDE_STYLE_WARNING : SONDE_STYLE_PLAIN,
			    line->text);
	}
	return draw_problems(trust, canvas, row + 1);
}

static void write_message(struct paragraph *paragraph, const struct sonde_error *message, int row)
{
	start_row(paragraph, row, paragraph->indent);
	write_words(paragraph, SONDE_STYLE_BAR_KEY, message->message);
	if (message->remedy[0])
		write_words(paragraph, SONDE_STYLE_BAR, "; ");
	write_words(paragraph, SONDE_STYLE_BAR, message->remedy);
}

void browser_draw_message(const struct sonde_browser *browser, struct canvas *canvas, int end)
{
	struct paragraph paragraph = { .canvas = canvas,
				       .indent = 1,
				       .background = SONDE_STYLE_BAR };

	/* The first time shows nothing, and finds the height. */
	write_message(&paragraph, &browser->message, 0);
	paragraph.end = end;
	write_message(&paragraph, &browser->message, MAX(end - 1 - paragraph.row, 0));
}

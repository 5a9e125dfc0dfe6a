/* What each key does. */
#include "browse/browser.h"

enum {
	KEY_ESCAPE = 0x1b,
	KEY_ERASE_LINE = 'U' - '@',
	SHIFT_STEP_COLUMNS = 16,
	QUIT = 1,
};

static size_t line_count(const struct sonde_browser *browser)
{
	if (browser->view == VIEW_OUTLINE)
		return browser->outline.lines.count;
	return browser->view == VIEW_CODE ? browser->code.lines.count : browser->page_lines;
}

static bool move(struct sonde_browser *browser, uint32_t key)
{
	struct position *position = &browser->positions[browser->view];
	size_t last = MAX(line_count(browser), 1) - 1, page = MAX(browser->page_rows, 1);

	if (key == SONDE_KEY_UP || key == 'k')
		position->selected -= position->selected > 0;
	else if (key == SONDE_KEY_DOWN || key == 'j')
		position->selected++;
	else if (key == SONDE_KEY_PAGE_UP)
		position->selected -= MIN(position->selected, page);
	else if (key == SONDE_KEY_PAGE_DOWN || key == ' ')
		position->selected += page;
	else if (key == SONDE_KEY_HOME || key == 'g')
		position->selected = (size_t)(position->shift_columns = 0);
	else if (key == SONDE_KEY_END || key == 'G')
		position->selected = last;
	else if (key == SONDE_KEY_LEFT)
		position->shift_columns -= MIN(position->shift_columns, SHIFT_STEP_COLUMNS);
	else if (key == SONDE_KEY_RIGHT)
		position->shift_columns = MIN(position->shift_columns + SHIFT_STEP_COLUMNS,
					      browser->most_shift_columns);
	else
		return false;
	position->selected = MIN(position->selected, last);
	return true;
}

static int tell(struct sonde_browser *browser, const char *text)
{
	error_set(&browser->message, EINVAL, "%s", text);
	return 0;
}

static void append_character(char *text, size_t size_bytes, uint32_t code)
{
	static const uint8_t leads[] = { 0x00, 0xc0, 0xe0, 0xf0 };
	size_t length = strlen(text), tails = (code > 0x7f) + (code > 0x7ff) + (code > 0xffff);

	if (code < ' ' || code >= SONDE_KEY_UP || length + tails + 2 > size_bytes)
		return;
	text[length++] = (char)(leads[tails] | code >> 6 * tails);
	while (tails--)
		text[length++] = (char)(0x80 | (code >> 6 * tails & 0x3f));
	text[length] = '\0';
}

static void erase_character(char *text)
{
	size_t length = strlen(text);

	while (length && (text[--length] & 0xc0) == 0x80)
		;
	text[length] = '\0';
}

static int type_filter(struct sonde_browser *browser, uint32_t key)
{
	char *filter = browser->outline.filter;

	browser->typing = key != '\n' && key != KEY_ESCAPE;
	if (key == '\n' || (key >= SONDE_KEY_UP && move(browser, key)))
		return 0;
	if (key == KEY_ESCAPE || key == KEY_ERASE_LINE)
		filter[0] = '\0';
	else if (key == '\b')
		erase_character(filter);
	else
		append_character(filter, sizeof(browser->outline.filter), key);
	browser->positions[VIEW_OUTLINE].selected = 0;
	return outline_list(&browser->outline);
}

static int switch_event(struct sonde_browser *browser, bool forward)
{
	size_t count = browser->profile->events.count;

	for (size_t step = 1; step < count; step++) {
		size_t next = (browser->outline.event + (forward ? step : count - step)) % count;

		if (browser->profile->events.items[next].samples) {
			browser->outline.event = (uint32_t)next;
			return browser_refresh(browser);
		}
	}
	return tell(browser, "No other event has samples.");
}

static bool is_hotter(const struct annotation_line *a, const struct annotation_line *b)
{
	return a->weight != b->weight ? a->weight > b->weight : a < b;
}

/* Goes to the hottest instruction that is cooler than the selected one, or else to the hottest. */
static void select_hot(struct sonde_browser *browser, bool next)
{
	const struct annotation_line *lines = browser->code.lines.items, *hottest = lines;
	size_t *selected = &browser->positions[VIEW_CODE].selected;
	const struct annotation_line *cooler = NULL;

	for (const struct annotation_line *at = lines; at < lines + browser->code.lines.count;
	     at++) {
		if (is_hotter(at, hottest))
			hottest = at;
		if (next && at->weight && is_hotter(&lines[*selected], at) &&
		    (!cooler || is_hotter(at, cooler)))
			cooler = at;
	}
	*selected = (size_t)((cooler ?: hottest) - lines);
	browser->positions[VIEW_CODE].top = *selected - MIN(*selected, browser->page_rows / 2);
}

static int annotate(struct sonde_browser *browser, size_t line)
{
	const struct sites *sites = &browser->profile->sites;
	const char *module;
	uint32_t function;
	int result = outline_function(&browser->outline, line, &function);

	if (result || function == FUNCTION_TRUNCATED)
		return result ?: tell(browser, "This line stands for no code.");
	result = annotation_build(&browser->code, &browser->annotator, sites, function,
				  &browser->message);
	if (result) {
		annotation_free(&browser->code);
		return result == -ENOMEM ? result : 0;
	}
	module = sites->modules.items[sites->functions.items[function].module].name;
	browser->code_module = arena_string(&browser->code.texts, module, strlen(module));
	if (!browser->code_module || browser_count_code(browser))
		return -ENOMEM;
	browser->view = VIEW_CODE;
	browser->positions[VIEW_CODE] = (struct position){ 0 };
	select_hot(browser, false);
	return 0;
}

static int close_line(struct sonde_browser *browser, size_t line)
{
	const struct outline_line *lines = browser->outline.lines.items;

	for (uint32_t depth = lines[line].depth; !lines[line].is_open && depth;) {
		while (lines[line].depth >= depth)
			line--;
	}
	browser->positions[VIEW_OUTLINE].selected = line;
	return outline_set_open(&browser->outline, line, false);
}

static int close_all(struct sonde_browser *browser, size_t line)
{
	size_t rows_before = 0;

	for (size_t i = 1; i <= line; i++)
		rows_before += !browser->outline.lines.items[i].depth;
	browser->positions[VIEW_OUTLINE].selected = rows_before;
	table_clear(&browser->outline.open);
	return outline_list(&browser->outline);
}

static int act_on_line(struct sonde_browser *browser, uint32_t key)
{
	size_t line = browser->positions[VIEW_OUTLINE].selected;
	struct outline *outline = &browser->outline;

	if (line >= outline->lines.count)
		return 0;
	if (key == 'a' || (key == '\n' && !outline->has_stacks))
		return annotate(browser, line);
	if (key > 'z' || !key || !strchr("\n+-eCcs", (int)key))
		return 0;
	if (!outline->has_stacks)
		return tell(browser, "These samples have no stacks; -g takes them.");
	if (key == '\n' || key == '+')
		return outline_set_open(outline, line,
					key == '+' || !outline->lines.items[line].is_open);
	if (key == '-')
		return close_line(browser, line);
	if (key == 'e')
		return outline_open_hot(outline, line);
	if (key == 'C')
		return close_all(browser, line);
	while (outline->lines.items[browser->positions[VIEW_OUTLINE].selected].depth)
		browser->positions[VIEW_OUTLINE].selected--;
	outline->plan.children ^= key == 's';
	outline->callers = key == 's' ? !outline->plan.children : !outline->callers;
	return browser_refresh(browser);
}

static int press_in_outline(struct sonde_browser *browser, uint32_t key)
{
	if (key == 'q')
		return QUIT;
	if (key == KEY_ESCAPE && browser->outline.filter[0])
		return type_filter(browser, key);
	browser->typing = key == '/';
	return act_on_line(browser, key);
}

static void press_in_code(struct sonde_browser *browser, uint32_t key)
{
	size_t *selected = &browser->positions[VIEW_CODE].selected;
	const struct annotation_line *line = &browser->code.lines.items[*selected];

	if (key == 'q' || key == KEY_ESCAPE) {
		browser->view = VIEW_OUTLINE;
		annotation_free(&browser->code);
	} else if (key == 'H' || key == 'n') {
		select_hot(browser, key == 'n');
	} else if (key == '\n' && line->jumps_within) {
		*selected = annotation_find(&browser->code, line->target_offset);
	} else if (key == '\n') {
		tell(browser, "Enter follows a jump within the function.");
	}
}

int browser_handle_key(struct sonde_browser *browser, uint32_t key)
{
	browser->message = (struct sonde_error){ 0 };
	if (browser->typing)
		return type_filter(browser, key);
	if (move(browser, key))
		return 0;
	if (browser->view == VIEW_HELP || browser->view == VIEW_TRUST) {
		browser->view = browser->view_below;
	} else if (key == '?' || key == 'h' || key == 't') {
		browser->view_below = browser->view;
		browser->view = key == 't' ? VIEW_TRUST : VIEW_HELP;
		browser->positions[browser->view] = (struct position){ 0 };
	} else if (key == '\t' || key == SONDE_KEY_BACK_TAB) {
		return switch_event(browser, key == '\t');
	} else if (browser->live && (key == 'z' || key == 'f')) {
		*(key == 'z' ? &browser->options.zero : &browser->frozen) ^= true;
	} else if (browser->view == VIEW_CODE) {
		press_in_code(browser, key);
	} else {
		return press_in_outline(browser, key);
	}
	return 0;
}

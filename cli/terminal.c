#include "terminal.h"

#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "curses_library.h"
#include "held_output.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
	ESCAPE_DELAY_MS = 50,
	DELETE = 0x7f,
	RICH_COLOURS = 256,
	DEFAULT = -1,
};

struct look {
	short foreground, background;
	attr_t attributes;
};

/* Those of 256 colours are chosen to be legible on both light and dark backgrounds. */
static const struct {
	attr_t plain;
	struct look basic, rich;
} styles[] = {
	[SONDE_STYLE_PLAIN] = { 0, { DEFAULT, DEFAULT, 0 }, { DEFAULT, DEFAULT, 0 } },
	[SONDE_STYLE_BAR] = { A_REVERSE, { COLOR_WHITE, COLOR_BLUE, 0 }, { 252, 24, 0 } },
	[SONDE_STYLE_BAR_KEY] = { A_REVERSE | A_BOLD,
				  { COLOR_WHITE, COLOR_BLUE, A_BOLD },
				  { 231, 24, A_BOLD } },
	[SONDE_STYLE_SELECTED] = { A_REVERSE, { COLOR_BLACK, COLOR_CYAN, 0 }, { 16, 153, 0 } },
	[SONDE_STYLE_HEADING] = { A_BOLD,
				  { DEFAULT, DEFAULT, A_BOLD },
				  { DEFAULT, DEFAULT, A_BOLD } },
	[SONDE_STYLE_FAINT] = { 0, { DEFAULT, DEFAULT, A_DIM }, { 244, DEFAULT, 0 } },
	[SONDE_STYLE_HOT] = { A_BOLD, { COLOR_RED, DEFAULT, 0 }, { 167, DEFAULT, 0 } },
	[SONDE_STYLE_WARM] = { 0, { COLOR_GREEN, DEFAULT, 0 }, { 71, DEFAULT, 0 } },
	[SONDE_STYLE_WARNING] = { A_BOLD, { COLOR_YELLOW, DEFAULT, 0 }, { 172, DEFAULT, 0 } },
	[SONDE_STYLE_SOURCE] = { A_BOLD, { COLOR_CYAN, DEFAULT, 0 }, { 32, DEFAULT, 0 } },
};

static const struct {
	wint_t code;
	uint32_t key;
} function_keys[] = {
	{ KEY_UP, SONDE_KEY_UP },
	{ KEY_DOWN, SONDE_KEY_DOWN },
	{ KEY_LEFT, SONDE_KEY_LEFT },
	{ KEY_RIGHT, SONDE_KEY_RIGHT },
	{ KEY_PPAGE, SONDE_KEY_PAGE_UP },
	{ KEY_NPAGE, SONDE_KEY_PAGE_DOWN },
	{ KEY_HOME, SONDE_KEY_HOME },
	{ KEY_END, SONDE_KEY_END },
	{ KEY_BTAB, SONDE_KEY_BACK_TAB },
	{ KEY_BACKSPACE, '\b' },
	{ KEY_ENTER, '\n' },
	{ KEY_F(1), '?' },
};

static const struct curses_library *curses;
static SCREEN *screen;
static attr_t attributes[COUNT_OF(styles)];

const char *terminal_problem(void)
{
	bool can_move;
	int unused;

	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
		return "standard input and output are not both a terminal";
	curses = curses_library_load();
	if (!curses)
		return "ncursesw is not installed";
	setlocale(LC_CTYPE, "");
	if (curses->setupterm(NULL, STDOUT_FILENO, &unused) != OK)
		return "TERM does not name a known terminal";
	can_move = curses->tigetstr("cup");
	curses->del_curterm(*curses->cur_term);
	return can_move ? NULL : "the terminal cannot move its cursor";
}

bool terminal_is_ascii(void)
{
	return strcmp(nl_langinfo(CODESET), "UTF-8") != 0;
}

static void choose_attributes(void)
{
	const char *refusal = getenv("NO_COLOR");
	bool coloured = !(refusal && *refusal) && curses->has_colors() &&
			curses->start_color() == OK && curses->use_default_colors() == OK;

	for (size_t i = 0; i < COUNT_OF(styles); i++) {
		const struct look *look =
			*curses->colours >= RICH_COLOURS ? &styles[i].rich : &styles[i].basic;

		attributes[i] = styles[i].plain;
		if (i && coloured &&
		    curses->init_pair((short)i, look->foreground, look->background) == OK)
			attributes[i] = NCURSES_BITS(i, 0) | look->attributes;
	}
}

bool terminal_open(void)
{
	screen = curses->newterm(NULL, stdout, stdin);
	if (!screen)
		return false;
	held_output_begin();
	curses->cbreak();
	curses->noecho();
	curses->keypad(*curses->window, true);
	curses->nodelay(*curses->window, true);
	curses->set_escdelay(ESCAPE_DELAY_MS);
	curses->curs_set(0);
	choose_attributes();
	return true;
}

void terminal_leave(void)
{
	/* From the background, touching the terminal again would stop us. */
	if (!curses->isendwin())
		curses->endwin();
}

void terminal_close(void)
{
	terminal_leave();
	curses->delscreen(screen);
}

void terminal_reset(void)
{
	struct winsize size;

	if (!ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) && size.ws_row && size.ws_col)
		curses->resizeterm(size.ws_row, size.ws_col);
	curses->clearok(*curses->window, true);
}

static void paint(void *window, int row, int column, enum sonde_style style, const char *text,
		  size_t size_bytes)
{
	curses->wmove(window, row, column);
	curses->wattrset(window, (int)attributes[style < COUNT_OF(styles) ? style : 0]);
	curses->waddnstr(window, text, (int)size_bytes);
}

void terminal_draw(struct sonde_browser *browser)
{
	WINDOW *window = *curses->window;

	curses->werase(window);
	sonde_browser_draw(browser, curses->getmaxy(window), curses->getmaxx(window), paint,
			   window);
	curses->wrefresh(window);
}

bool terminal_read_key(uint32_t *key)
{
	wint_t code;
	int kind;

	while ((kind = curses->wget_wch(*curses->window, &code)) == KEY_CODE_YES) {
		for (size_t i = 0; i < COUNT_OF(function_keys); i++) {
			*key = function_keys[i].key;
			if (function_keys[i].code == code)
				return true;
		}
	}
	if (kind != OK)
		return false;
	*key = code == DELETE ? '\b' : code == '\r' ? '\n' : code;
	return true;
}

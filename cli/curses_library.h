/* ncursesw, loaded on demand, so that commands without a screen do not pay for it at start. */
#ifndef CLI_CURSES_LIBRARY_H
#define CLI_CURSES_LIBRARY_H

#define NCURSES_NOMACROS 1
#define NCURSES_WIDECHAR 1
#include <curses.h>

/* term.h would also define a macro for each capability, such as "lines" and "columns". */
struct term;

/* clang-format off */
#define CURSES_FUNCTIONS(EACH)                                                                   \
	EACH(cbreak) EACH(clearok) EACH(curs_set) EACH(delscreen) EACH(endwin) EACH(getmaxx)     \
	EACH(getmaxy) EACH(has_colors) EACH(init_pair) EACH(isendwin) EACH(keypad) EACH(newterm) \
	EACH(nodelay) EACH(noecho) EACH(resizeterm) EACH(set_escdelay) EACH(start_color)         \
	EACH(tigetstr) EACH(use_default_colors) EACH(waddnstr) EACH(wattrset) EACH(werase)       \
	EACH(wget_wch) EACH(wmove) EACH(wrefresh)
/* clang-format on */
#define CURSES_MEMBER(name) __typeof__(name) *(name);

struct curses_library {
	CURSES_FUNCTIONS(CURSES_MEMBER)
	int (*setupterm)(const char *name, int fd, int *problem);
	int (*del_curterm)(struct term *terminal);
	struct term **cur_term;
	WINDOW **window;
	int *colours;
};

/* Returns NULL if the library is not installed. */
const struct curses_library *curses_library_load(void);

#endif

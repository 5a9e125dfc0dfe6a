/* An interactive view of a profile on a grid of characters. The caller owns the terminal: it passes
 * keys in, and paints what it is told to. docs/terminal.md lists the keys.
 * One thread uses a browser at a time. */
#ifndef SONDE_BROWSER_H
#define SONDE_BROWSER_H

#include <sonde/export.h>

SONDE_BEGIN_DECLS

struct sonde_browser;

struct sonde_browser_options {
	size_t size;
	const struct sonde_report_options *report; /* the columns and limits; may be NULL */
	/* The input is one pipe to which sonde's recorder is writing. A thread follows it and sends
	 * the notices, and sonde_browser_update() shows what has come. */
	bool live;
	bool zero;  /* an update forgets earlier samples, instead of letting them decay */
	bool ascii; /* otherwise text is UTF-8, with the widths that wcwidth() gives */
};

/* A key is a Unicode character or one of these. Enter is '\n', and Backspace is '\b'. */
enum sonde_key {
	SONDE_KEY_UP = 0x110000,
	SONDE_KEY_DOWN,
	SONDE_KEY_LEFT,
	SONDE_KEY_RIGHT,
	SONDE_KEY_PAGE_UP,
	SONDE_KEY_PAGE_DOWN,
	SONDE_KEY_HOME,
	SONDE_KEY_END,
	SONDE_KEY_BACK_TAB,
};

/* More may be added. Paint an unknown one as plain. */
enum sonde_style {
	SONDE_STYLE_PLAIN,
	SONDE_STYLE_BAR,
	SONDE_STYLE_BAR_KEY,
	SONDE_STYLE_SELECTED,
	SONDE_STYLE_HEADING,
	SONDE_STYLE_FAINT,
	SONDE_STYLE_HOT,
	SONDE_STYLE_WARM,
	SONDE_STYLE_WARNING,
	SONDE_STYLE_SOURCE,
};

/* The text is not terminated, has no control characters, and fits in the row. */
typedef void sonde_paint_fn(void *context, int row, int column, enum sonde_style style,
			    const char *text, size_t size_bytes);

/* All that the input and the options point to must outlive the browser. Returns 0, -EINVAL for a
 * malformed option, -EAGAIN if no thread can be started, or an error of sonde_profile_load(). */
SONDE_API int sonde_browser_new(const struct sonde_input *input,
				const struct sonde_browser_options *options,
				struct sonde_browser **browser, struct sonde_error *error);
/* For a live browser, this waits until the pipe has no writer. Accepts NULL. */
SONDE_API void sonde_browser_free(struct sonde_browser *browser);

/* Paints the whole view on a blank grid. */
SONDE_API void sonde_browser_draw(struct sonde_browser *browser, int rows, int columns,
				  sonde_paint_fn *paint, void *context);
/* Returns 0, 1 if the key asks to quit, or -ENOMEM, after which the browser can only be freed. */
SONDE_API int sonde_browser_press(struct sonde_browser *browser, uint32_t key,
				  struct sonde_error *error);

/* Shows the samples that have come, and lets earlier ones decay by one step. With `last`, first
 * waits until the pipe has no writer. Does nothing unless the browser is live.
 * Returns 0, -ENOMEM or an error from reading; after those the browser can only be freed. */
SONDE_API int sonde_browser_update(struct sonde_browser *browser, bool last,
				   struct sonde_error *error);
/* Writes the summary and the first rows of each event as text, as sonde_report() would.
 * Returns 0, -ENOMEM or the errno of a failed write. */
SONDE_API int sonde_browser_print(struct sonde_browser *browser, size_t rows, int fd,
				  struct sonde_error *error);

SONDE_END_DECLS

#endif

/* Writing rows of text that are cut to the screen, and may be scrolled sideways. */
#ifndef BROWSE_CANVAS_H
#define BROWSE_CANVAS_H

#include <sonde/browser.h>

#include "base/error.h"

/* Set the first five members and zero the rest. */
struct canvas {
	int rows, columns;
	bool ascii;
	sonde_paint_fn *paint;
	void *context;

	int row, column;
	int hidden_columns;   /* so many of those that come next have scrolled out of sight */
	bool selected;	      /* the whole row is painted as such */
	int cut_columns;      /* of this row's text, past the right edge */
	int most_cut_columns; /* in any row */
};

/* Goes to the start of a row. What is written to a row outside the screen is dropped. */
void canvas_move(struct canvas *canvas, int row);
/* The text is UTF-8. What cannot be shown becomes a question mark. */
void canvas_bytes(struct canvas *canvas, enum sonde_style style, const char *text, size_t length);
void canvas_text(struct canvas *canvas, enum sonde_style style, const char *text);
/* For short texts, such as numbers. */
PRINTF_LIKE(3)
void canvas_printf(struct canvas *canvas, enum sonde_style style, const char *format, ...);
void canvas_blanks(struct canvas *canvas, enum sonde_style style, int count);
/* Fills the rest of the row with blanks. */
void canvas_finish_row(struct canvas *canvas, enum sonde_style style);

/* Returns how many columns a text takes. */
int canvas_width(const struct canvas *canvas, const char *text, size_t length);

static inline const char *canvas_glyph(const struct canvas *canvas, const char *fine,
				       const char *plain)
{
	return canvas->ascii ? plain : fine;
}

#endif

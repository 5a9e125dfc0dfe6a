#include "browse/canvas.h"

#include <stdarg.h>
#include <stdio.h>
#include <wchar.h>

#include "base/array.h"
#include "base/text.h"

struct character {
	size_t size_bytes;
	int columns;
	bool shown;
};

static struct character measure(const struct canvas *canvas, const char *text, size_t length)
{
	const unsigned int lead_mask = 0x7f, tail_bits = 6, tail_mask = 0x3f;
	size_t size_bytes = text_printable_length(text, length);
	uint32_t code = (uint8_t)text[0] & lead_mask >> size_bytes;
	int columns;

	if (size_bytes <= 1)
		return (struct character){ 1, 1, size_bytes };
	for (size_t i = 1; i < size_bytes; i++)
		code = code << tail_bits | ((uint8_t)text[i] & tail_mask);
	columns = canvas->ascii ? -1 : wcwidth((wchar_t)code);
	return (struct character){ size_bytes, columns < 0 ? 1 : columns, columns >= 0 };
}

int canvas_width(const struct canvas *canvas, const char *text, size_t length)
{
	int columns = 0;

	for (size_t at = 0; at < length;) {
		struct character next = measure(canvas, text + at, length - at);

		columns += next.columns;
		at += next.size_bytes;
	}
	return columns;
}

void canvas_move(struct canvas *canvas, int row)
{
	canvas->row = row;
	canvas->column = canvas->hidden_columns = canvas->cut_columns = 0;
	canvas->selected = false;
}

static void put(struct canvas *canvas, enum sonde_style style, const char *text, size_t size_bytes,
		int columns)
{
	if (size_bytes && canvas->row >= 0 && canvas->row < canvas->rows)
		canvas->paint(canvas->context, canvas->row, canvas->column,
			      canvas->selected ? SONDE_STYLE_SELECTED : style, text, size_bytes);
	canvas->column += columns;
}

void canvas_bytes(struct canvas *canvas, enum sonde_style style, const char *text, size_t length)
{
	size_t start = 0, at = 0;
	int columns = 0; /* of the run from `start`, which is yet to be painted */

	while (at < length) {
		struct character next = measure(canvas, text + at, length - at);

		if (canvas->hidden_columns > 0) {
			/* Half of a wide character leaves a blank. */
			if (next.columns > canvas->hidden_columns &&
			    canvas->column < canvas->columns)
				put(canvas, style, " ", 1, 1);
			canvas->hidden_columns -= next.columns;
			start = at + next.size_bytes;
		} else if (canvas->column + columns + next.columns > canvas->columns) {
			canvas->cut_columns += canvas_width(canvas, text + at, length - at);
			canvas->most_cut_columns =
				MAX(canvas->most_cut_columns, canvas->cut_columns);
			break;
		} else if (next.shown) {
			columns += next.columns;
		} else {
			put(canvas, style, text + start, at - start, columns);
			put(canvas, style, "?", 1, 1);
			start = at + next.size_bytes;
			columns = 0;
		}
		at += next.size_bytes;
	}
	put(canvas, style, text + start, at - start, columns);
}

void canvas_text(struct canvas *canvas, enum sonde_style style, const char *text)
{
	canvas_bytes(canvas, style, text, strlen(text));
}

void canvas_printf(struct canvas *canvas, enum sonde_style style, const char *format, ...)
{
	va_list arguments;
	char text[256];

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	canvas_text(canvas, style, text);
}

void canvas_blanks(struct canvas *canvas, enum sonde_style style, int count)
{
	static const char blanks[] = "                                ";
	int most_cut_columns = canvas->most_cut_columns;

	for (; count > 0; count -= (int)strlen(blanks))
		canvas_bytes(canvas, style, blanks, MIN((size_t)count, strlen(blanks)));
	canvas->most_cut_columns = most_cut_columns;
}

void canvas_finish_row(struct canvas *canvas, enum sonde_style style)
{
	canvas->hidden_columns = 0;
	canvas_blanks(canvas, style, canvas->columns - canvas->column);
}

#include "export/output.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/array.h"
#include "base/file.h"
#include "base/text.h"

enum {
	DIGITS_MAX = 20
};

struct output *output_new(int fd)
{
	struct output *out = malloc(sizeof(*out));

	if (out) {
		out->fd = fd;
		out->failure = 0;
		out->used_bytes = 0;
	}
	return out;
}

void output_flush(struct output *out)
{
	if (!out->failure)
		out->failure = file_write(out->fd, out->bytes, out->used_bytes);
	out->used_bytes = 0;
}

int output_finish(struct output *out, int result, struct sonde_error *error)
{
	int failure;

	if (!out)
		return result;
	output_flush(out);
	failure = out->failure;
	free(out);
	return result || !failure ? result : fail_system(error, failure, "cannot write the output");
}

void output_long_text(struct output *out, const char *text, size_t length)
{
	while (length) {
		size_t step = MIN(length, OUTPUT_BUFFER_BYTES - out->used_bytes);

		memcpy(out->bytes + out->used_bytes, text, step);
		out->used_bytes += step;
		text += step;
		length -= step;
		if (length)
			output_flush(out);
	}
}

void output_repeat(struct output *out, char character, size_t count)
{
	while (count) {
		size_t step = MIN(count, OUTPUT_BUFFER_BYTES - out->used_bytes);

		memset(out->bytes + out->used_bytes, character, step);
		out->used_bytes += step;
		count -= step;
		if (count)
			output_flush(out);
	}
}

static void pad(struct output *out, const char *text, size_t length, int width, char filler)
{
	size_t wanted = (size_t)abs(width), padding = wanted > length ? wanted - length : 0;

	if (width > 0)
		output_repeat(out, filler, padding);
	output_bytes(out, text, length);
	if (width < 0)
		output_repeat(out, filler, padding);
}

void output_padded(struct output *out, const char *text, int width)
{
	pad(out, text, strlen(text), width, ' ');
}

static inline void number(struct output *out, uint64_t value, unsigned int base, int width,
			  char filler)
{
	char digits[DIGITS_MAX];
	size_t start = sizeof(digits);

	do {
		digits[--start] = "0123456789abcdef"[value % base];
		value /= base;
	} while (value);
	pad(out, digits + start, sizeof(digits) - start, width, filler);
}

void output_decimal(struct output *out, uint64_t value, int width)
{
	number(out, value, 10, width, ' ');
}

void output_hex(struct output *out, uint64_t value, int width)
{
	number(out, value, 16, width, ' ');
}

void output_digits(struct output *out, uint64_t value, int width)
{
	number(out, value, 10, width, '0');
}

void output_escaped(struct output *out, const char *text, size_t length)
{
	for (size_t at = 0, step; at < length; at += step) {
		step = text_printable_length(text + at, length - at);
		if (step) {
			output_bytes(out, text + at, step);
		} else {
			char escaped[TEXT_ESCAPE_GROWTH + 1];

			output_bytes(out, escaped,
				     text_escape(escaped, sizeof(escaped), text + at, 1));
			step = 1;
		}
	}
}

void output_json_string(struct output *out, const char *text)
{
	output_char(out, '"');
	for (;; text++) {
		size_t plain = strcspn(text, "\"\\<\t");

		output_bytes(out, text, plain);
		text += plain;
		if (!*text)
			break;
		output_printf(out, "\\u%04x", *text);
	}
	output_char(out, '"');
}

void output_xml_text(struct output *out, const char *text, size_t length)
{
	for (size_t i = 0; i < length; i++) {
		if (strchr("<>&\"'", text[i]))
			output_printf(out, "&#%d;", text[i]);
		else
			output_char(out, text[i]);
	}
}

void output_printf(struct output *out, const char *format, ...)
{
	size_t room = OUTPUT_BUFFER_BYTES - out->used_bytes;
	va_list arguments;
	char *text;
	int length;

	va_start(arguments, format);
	length = vsnprintf(out->bytes + out->used_bytes, room, format, arguments);
	va_end(arguments);
	if (length >= 0 && (size_t)length < room) {
		out->used_bytes += (size_t)length;
		return;
	}
	va_start(arguments, format);
	length = vasprintf(&text, format, arguments);
	va_end(arguments);
	if (length < 0) {
		out->failure = -ENOMEM;
		return;
	}
	output_long_text(out, text, (size_t)length);
	free(text);
}

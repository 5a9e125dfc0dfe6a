/* Buffered text for a descriptor, with the few conversions that hot loops need.
 * A failure is kept and later text is dropped, so a writer may check once, last. */
#ifndef EXPORT_OUTPUT_H
#define EXPORT_OUTPUT_H

#include <stdint.h>
#include <string.h>

#include "base/error.h"

#define OUTPUT_BUFFER_BYTES ((size_t)64 * 1024)

struct output {
	int fd;
	int failure; /* zero or a negative errno */
	size_t used_bytes;
	char bytes[OUTPUT_BUFFER_BYTES];
};

/* Returns NULL when out of memory. */
struct output *output_new(int fd);
/* Writes what is left and frees the output. Returns `result` if that is an error already, and
 * otherwise the output's own. */
int output_finish(struct output *out, int result, struct sonde_error *error);

void output_flush(struct output *out);
void output_long_text(struct output *out, const char *text, size_t length);

static inline void output_bytes(struct output *out, const void *text, size_t length)
{
	if (length > OUTPUT_BUFFER_BYTES - out->used_bytes) {
		output_long_text(out, text, length);
		return;
	}
	memcpy(out->bytes + out->used_bytes, text, length);
	out->used_bytes += length;
}

static inline void output_text(struct output *out, const char *text)
{
	output_bytes(out, text, strlen(text));
}

static inline void output_char(struct output *out, char character)
{
	output_bytes(out, &character, 1);
}

void output_repeat(struct output *out, char character, size_t count);
/* These pad on the left to the width, or on the right if that is negative. */
void output_padded(struct output *out, const char *text, int width);
void output_decimal(struct output *out, uint64_t value, int width);
void output_hex(struct output *out, uint64_t value, int width);
/* Pads with zeros. */
void output_digits(struct output *out, uint64_t value, int width);

/* Writes text that came from a recording and has not been escaped yet. */
void output_escaped(struct output *out, const char *text, size_t length);
/* These take text that is printable already. The first adds the quotes, and is safe in HTML. */
void output_json_string(struct output *out, const char *text);
void output_xml_text(struct output *out, const char *text, size_t length);
PRINTF_LIKE(2) void output_printf(struct output *out, const char *format, ...);

#endif

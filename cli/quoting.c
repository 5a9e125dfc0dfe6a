#include "quoting.h"

#include <stdint.h>

/* Returns the length of the well-formed character, not a control, that starts here, or zero. */
static size_t printable_length(const uint8_t *at)
{
	static const uint32_t lowest[] = { [2] = 0xa0, [3] = 0x800, [4] = 0x10000 };
	size_t length = 2 + (*at >= 0xe0) + (*at >= 0xf0);
	uint32_t code = *at & 0x7fU >> length;

	if (*at < 0xc0 || *at >= 0xf8)
		return *at >= ' ' && *at <= '~';
	for (size_t next = 1; next < length; next++) {
		if ((at[next] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (at[next] & 0x3f);
	}
	return code >= lowest[length] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff)
		       ? length
		       : 0;
}

void put_printable(const char *text, FILE *out)
{
	for (const uint8_t *at = (const uint8_t *)text; *at;) {
		size_t length = printable_length(at);

		if (length)
			fwrite(at, 1, length, out);
		else
			fprintf(out, "\\x%02x", *at);
		at += length ? length : 1;
	}
}

void put_json_string(const char *text, FILE *out)
{
	if (!text) {
		fputs("null", out);
		return;
	}
	fputc('"', out);
	for (const uint8_t *at = (const uint8_t *)text; *at;) {
		size_t length = printable_length(at);

		if (*at == '"' || *at == '\\')
			fputc('\\', out);
		if (length)
			fwrite(at, 1, length, out);
		else
			fprintf(out, "\\u%04x", *at < 0x80 ? *at : 0xfffd);
		at += length ? length : 1;
	}
	fputc('"', out);
}

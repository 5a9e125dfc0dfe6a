#include "base/text.h"

#include <stdint.h>
#include <string.h>

static bool is_printable_code_point(uint32_t code)
{
	bool surrogate = code >= 0xd800 && code <= 0xdfff;
	/* Line separators, and the controls that reorder the text around them. */
	bool layout = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
	bool barred_from_xml = code == 0xfffe || code == 0xffff;

	return code >= 0xa0 && code <= 0x10ffff && !surrogate && !layout && !barred_from_xml;
}

size_t text_printable_length(const char *text, size_t length)
{
	static const uint32_t smallest[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	const uint8_t *bytes = (const uint8_t *)text;
	size_t count = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
	uint32_t code = bytes[0] & (0x7f >> count);

	if (bytes[0] < 0x80)
		return bytes[0] >= ' ' && bytes[0] != 0x7f;
	if (bytes[0] < 0xc0 || bytes[0] >= 0xf8 || count > length)
		return 0;
	for (size_t i = 1; i < count; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (bytes[i] & 0x3f);
	}
	return code >= smallest[count] && is_printable_code_point(code) ? count : 0;
}

bool text_is_printable(const char *text, size_t length)
{
	for (size_t at = 0, step; at < length; at += step) {
		step = text_printable_length(text + at, length - at);
		if (!step)
			return false;
	}
	return true;
}

size_t text_escape(char *out, size_t size_bytes, const char *text, size_t length)
{
	static const char digits[] = "0123456789abcdef";
	size_t used = 0;

	for (size_t at = 0; at < length;) {
		size_t step = text_printable_length(text + at, length - at);
		uint8_t byte = (uint8_t)text[at];

		if (used + (step ? step : TEXT_ESCAPE_GROWTH) >= size_bytes)
			break;
		if (step) {
			memcpy(out + used, text + at, step);
			used += step;
			at += step;
			continue;
		}
		out[used++] = '\\';
		out[used++] = 'x';
		out[used++] = digits[byte >> 4];
		out[used++] = digits[byte & 0xf];
		at++;
	}
	out[used] = '\0';
	return used;
}

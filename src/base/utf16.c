#include "base/utf16.h"

#include "base/cursor.h"

#define BYTE_ORDER_MARK 0xfeff

bool utf16_to_utf8(struct buffer *text)
{
	struct cursor cursor = cursor_over(text->bytes, text->size_bytes, false);
	uint16_t mark = cursor_u16(&cursor);
	struct buffer narrow = { 0 };

	cursor.swap = mark != BYTE_ORDER_MARK;
	if (cursor.swap && mark != __builtin_bswap16(BYTE_ORDER_MARK))
		return false;
	while (cursor_left(&cursor)) {
		uint16_t unit = cursor_u16(&cursor);

		if (unit >= 0x800)
			buffer_add_u8(&narrow, 0xe0 | unit >> 12);
		if (unit >= 0x80)
			buffer_add_u8(&narrow, (unit >= 0x800 ? 0x80 : 0xc0) | (unit >> 6 & 0x3f));
		buffer_add_u8(&narrow, unit >= 0x80 ? 0x80 | (unit & 0x3f) : (uint8_t)unit);
	}
	buffer_add_u8(&narrow, 0);
	buffer_free(text);
	*text = narrow;
	text->size_bytes -= !text->failed;
	return true;
}

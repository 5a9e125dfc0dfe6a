#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/array.h"

uint8_t *buffer_extend(struct buffer *buffer, size_t size_bytes)
{
	size_t total_bytes = buffer->size_bytes + size_bytes;

	if (buffer->failed || size_bytes > SIZE_MAX / 2) {
		buffer->failed = true;
		return NULL;
	}
	if (total_bytes > buffer->capacity_bytes || !buffer->bytes)
		buffer->bytes = array_grow(buffer->bytes, &buffer->capacity_bytes, total_bytes, 1);
	if (total_bytes > buffer->capacity_bytes || !buffer->bytes) {
		buffer->failed = true;
		return NULL;
	}
	buffer->size_bytes = total_bytes;
	return buffer->bytes + total_bytes - size_bytes;
}

void buffer_add(struct buffer *buffer, const void *bytes, size_t size_bytes)
{
	uint8_t *room = buffer_extend(buffer, size_bytes);

	if (room && size_bytes)
		memcpy(room, bytes, size_bytes);
}

void buffer_add_zeros(struct buffer *buffer, size_t size_bytes)
{
	uint8_t *room = buffer_extend(buffer, size_bytes);

	if (room)
		memset(room, 0, size_bytes);
}

void buffer_align(struct buffer *buffer, size_t unit_bytes)
{
	buffer_add_zeros(buffer, ROUND_UP(buffer->size_bytes, unit_bytes) - buffer->size_bytes);
}

void buffer_add_u8(struct buffer *buffer, uint8_t value)
{
	buffer_add(buffer, &value, sizeof(value));
}

void buffer_add_u16(struct buffer *buffer, uint16_t value)
{
	buffer_add(buffer, &value, sizeof(value));
}

void buffer_add_u32(struct buffer *buffer, uint32_t value)
{
	buffer_add(buffer, &value, sizeof(value));
}

void buffer_add_u64(struct buffer *buffer, uint64_t value)
{
	buffer_add(buffer, &value, sizeof(value));
}

void buffer_add_uleb128(struct buffer *buffer, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		buffer_add_u8(buffer, (uint8_t)(value | 0x80));
	buffer_add_u8(buffer, (uint8_t)value);
}

void buffer_add_string(struct buffer *buffer, const char *text)
{
	buffer_add(buffer, text, strlen(text) + 1);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	va_list arguments;
	char *room;
	int length;

	va_start(arguments, format);
	length = vsnprintf(NULL, 0, format, arguments);
	va_end(arguments);
	room = (char *)buffer_extend(buffer, length < 0 ? SIZE_MAX : (size_t)length + 1);
	if (!room)
		return;
	va_start(arguments, format);
	vsnprintf(room, (size_t)length + 1, format, arguments);
	va_end(arguments);
	buffer->size_bytes--;
}

void buffer_free(struct buffer *buffer)
{
	free(buffer->bytes);
	*buffer = (struct buffer){ 0 };
}

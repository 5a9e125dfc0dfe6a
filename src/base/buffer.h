/* Bytes being put together, in the host's byte order. All zero is an empty buffer.
 * Running out of memory sets `failed` and drops later additions, so a writer checks once, last. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

struct buffer {
	uint8_t *bytes;
	size_t size_bytes;
	size_t capacity_bytes;
	bool failed;
};

/* Adds bytes for the caller to fill in, and returns them, or NULL. */
uint8_t *buffer_extend(struct buffer *buffer, size_t size_bytes);
void buffer_add(struct buffer *buffer, const void *bytes, size_t size_bytes);
void buffer_add_zeros(struct buffer *buffer, size_t size_bytes);
/* Adds zeros up to a multiple of the unit. */
void buffer_align(struct buffer *buffer, size_t unit_bytes);
void buffer_add_u8(struct buffer *buffer, uint8_t value);
void buffer_add_u16(struct buffer *buffer, uint16_t value);
void buffer_add_u32(struct buffer *buffer, uint32_t value);
void buffer_add_u64(struct buffer *buffer, uint64_t value);
void buffer_add_uleb128(struct buffer *buffer, uint64_t value);
/* Adds a string and its terminator. */
void buffer_add_string(struct buffer *buffer, const char *text);
/* Adds text. A terminator follows it but is not counted in the size. */
PRINTF_LIKE(2) void buffer_printf(struct buffer *buffer, const char *format, ...);
void buffer_free(struct buffer *buffer);

#endif

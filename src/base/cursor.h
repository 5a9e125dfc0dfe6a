/* The one way to read wire data: bounds-checked and aware of byte order. */
#ifndef BASE_CURSOR_H
#define BASE_CURSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
/* The `swap` argument for data of a known byte order. */
#define SWAP_LITTLE_ENDIAN HOST_IS_BIG_ENDIAN
#define SWAP_BIG_ENDIAN (!HOST_IS_BIG_ENDIAN)

/* The loads are the fast path, for bytes whose length was checked. Any alignment will do. */
static inline uint16_t load_u16(const void *at, bool swap)
{
	uint16_t value;

	memcpy(&value, at, sizeof(value));
	return swap ? __builtin_bswap16(value) : value;
}

static inline uint32_t load_u32(const void *at, bool swap)
{
	uint32_t value;

	memcpy(&value, at, sizeof(value));
	return swap ? __builtin_bswap32(value) : value;
}

static inline uint64_t load_u64(const void *at, bool swap)
{
	uint64_t value;

	memcpy(&value, at, sizeof(value));
	return swap ? __builtin_bswap64(value) : value;
}

/* A read past the end yields zero or NULL and sets `overrun`, so a parser checks once, last. */
struct cursor {
	const uint8_t *at;
	const uint8_t *end;
	bool swap;
	bool overrun;
};

static inline struct cursor cursor_over(const void *bytes, size_t size_bytes, bool swap)
{
	const uint8_t *start = bytes;

	return (struct cursor){ .at = start,
				.end = start ? start + size_bytes : NULL,
				.swap = swap };
}

static inline size_t cursor_left(const struct cursor *cursor)
{
	return (size_t)(cursor->end - cursor->at);
}

static inline const uint8_t *cursor_take(struct cursor *cursor, uint64_t size_bytes)
{
	const uint8_t *start = cursor->at;

	if (__builtin_expect(size_bytes > cursor_left(cursor), 0)) {
		cursor->at = cursor->end;
		cursor->overrun = true;
		return NULL;
	}
	if (size_bytes) /* an empty cursor may be over NULL */
		cursor->at += size_bytes;
	return start;
}

/* Takes `count` items, where the count comes from the data and the product may overflow. */
static inline const uint8_t *cursor_take_array(struct cursor *cursor, uint64_t count,
					       size_t item_bytes)
{
	uint64_t size_bytes;

	if (__builtin_mul_overflow(count, item_bytes, &size_bytes))
		size_bytes = UINT64_MAX;
	return cursor_take(cursor, size_bytes);
}

static inline uint8_t cursor_u8(struct cursor *cursor)
{
	const uint8_t *at = cursor_take(cursor, 1);

	return at ? *at : 0;
}

static inline uint16_t cursor_u16(struct cursor *cursor)
{
	const uint8_t *at = cursor_take(cursor, 2);

	return at ? load_u16(at, cursor->swap) : 0;
}

static inline uint32_t cursor_u32(struct cursor *cursor)
{
	const uint8_t *at = cursor_take(cursor, 4);

	return at ? load_u32(at, cursor->swap) : 0;
}

static inline uint64_t cursor_u64(struct cursor *cursor)
{
	const uint8_t *at = cursor_take(cursor, 8);

	return at ? load_u64(at, cursor->swap) : 0;
}

static inline uint64_t cursor_uleb128(struct cursor *cursor)
{
	uint64_t value = 0;

	for (unsigned int shift = 0; shift < 64; shift += 7) {
		uint8_t byte = cursor_u8(cursor);

		value |= (uint64_t)(byte & 0x7f) << shift;
		if (!(byte & 0x80))
			return value;
	}
	cursor->overrun = true;
	return 0;
}

static inline int64_t cursor_sleb128(struct cursor *cursor)
{
	const uint8_t *start = cursor->at;
	uint64_t value = cursor_uleb128(cursor);
	size_t bits = 7 * (size_t)(cursor->at - start);

	if (bits && bits < 64 && value >> (bits - 1))
		value |= UINT64_MAX << bits;
	return (int64_t)value;
}

/* Takes a string and its terminator. Yields "" when there is no terminator. */
static inline const char *cursor_string(struct cursor *cursor)
{
	size_t left = cursor_left(cursor);
	size_t length = left ? strnlen((const char *)cursor->at, left) : 0;
	const uint8_t *start = cursor_take(cursor, length + 1);

	return start ? (const char *)start : "";
}

#endif

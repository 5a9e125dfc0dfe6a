#include "base/radix.h"

#include "base/array.h"
#include "base/cursor.h"

enum {
	DIGIT_BITS = 8,
	DIGIT_VALUES = 1 << DIGIT_BITS,
};

struct items {
	size_t count, item_bytes, key_offset;
};

static uint64_t key_at(const struct items *items, const uint8_t *bytes, size_t index)
{
	return load_u64(bytes + index * items->item_bytes + items->key_offset, false);
}

static void distribute(struct items items, const uint8_t *from, uint8_t *to, unsigned int shift)
{
	size_t next[DIGIT_VALUES + 1] = { 0 };

	for (size_t i = 0; i < items.count; i++)
		next[(key_at(&items, from, i) >> shift) % DIGIT_VALUES + 1]++;
	for (size_t digit = 1; digit < DIGIT_VALUES; digit++)
		next[digit] += next[digit - 1];
	for (size_t i = 0; i < items.count; i++) {
		size_t place = next[(key_at(&items, from, i) >> shift) % DIGIT_VALUES]++;

		/* Word by word, as a call of memcpy() would cost more than the copying. */
		for (size_t at = 0; at < items.item_bytes; at += sizeof(uint64_t))
			memcpy(to + place * items.item_bytes + at, from + i * items.item_bytes + at,
			       sizeof(uint64_t));
	}
}

bool radix_sort(void *items, size_t count, size_t item_bytes, size_t key_offset)
{
	struct items shape = { count, item_bytes, key_offset };
	uint8_t *from = items, *to, *spare;
	uint64_t differing = 0;

	for (size_t i = 1; i < count; i++)
		differing |= key_at(&shape, from, i) ^ key_at(&shape, from, 0);
	if (!differing)
		return true;
	to = spare = reallocarray(NULL, count, item_bytes);
	if (!spare)
		return false;
	for (unsigned int shift = 0; shift < 64; shift += DIGIT_BITS) {
		uint8_t *filled = to;

		if (!((differing >> shift) % DIGIT_VALUES))
			continue;
		distribute(shape, from, to, shift);
		to = from;
		from = filled;
	}
	if (from == spare)
		memcpy(items, spare, count * item_bytes);
	free(spare);
	return true;
}

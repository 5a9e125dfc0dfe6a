#include "base/table.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/cursor.h"

uint64_t hash_bytes(const void *bytes, size_t size_bytes)
{
	const uint8_t *at = bytes;
	uint64_t hash = size_bytes, tail = 0;

	for (; size_bytes >= 8; at += 8, size_bytes -= 8) {
		hash = (hash ^ load_u64(at, false)) * 0x9e3779b97f4a7c15U;
		hash ^= hash >> 29;
	}
	while (size_bytes--)
		tail = tail << 8 | *at++;
	return hash_pair(hash, tail);
}

static bool grow(struct table *table)
{
	struct table larger = { .capacity = table->capacity ? table->capacity * 2 : 16,
				.count = table->count };

	larger.slots = array_new_dense(larger.capacity, sizeof(*larger.slots));
	if (!larger.slots)
		return false;
	for (size_t i = 0; i < table->capacity; i++) {
		const struct table_slot *slot = &table->slots[i];

		if (slot->value)
			*table_probe(&larger, slot->key, slot->subkey) = *slot;
	}
	free(table->slots);
	*table = larger;
	return true;
}

bool table_put(struct table *table, uint64_t key, uint64_t subkey, uint64_t value)
{
	struct table_slot *slot;

	if (!value) {
		table_remove(table, key, subkey);
		return true;
	}
	if (table->count >= table->capacity / 2 && !grow(table))
		return false;
	slot = table_probe(table, key, subkey);
	table->count += !slot->value;
	*slot = (struct table_slot){ .key = key, .subkey = subkey, .value = value };
	return true;
}

bool table_add(struct table *table, uint64_t key, uint64_t subkey, uint64_t amount)
{
	return table_put(table, key, subkey, table_get(table, key, subkey) + amount);
}

void table_remove(struct table *table, uint64_t key, uint64_t subkey)
{
	struct table_slot *slot = table->count ? table_probe(table, key, subkey) : NULL;
	size_t mask = table->capacity - 1, hole;

	if (!slot || !slot->value)
		return;
	/* Later entries of the run move up, because a probe stops at the first free slot. */
	hole = (size_t)(slot - table->slots);
	for (size_t at = (hole + 1) & mask; table->slots[at].value; at = (at + 1) & mask) {
		size_t home = (size_t)hash_pair(table->slots[at].key, table->slots[at].subkey);

		if (((at - home) & mask) >= ((at - hole) & mask)) {
			table->slots[hole] = table->slots[at];
			hole = at;
		}
	}
	table->slots[hole] = (struct table_slot){ 0 };
	table->count--;
}

void table_clear(struct table *table)
{
	if (table->count)
		memset(table->slots, 0, table->capacity * sizeof(*table->slots));
	table->count = 0;
}

void table_free(struct table *table)
{
	free(table->slots);
	*table = (struct table){ 0 };
}

/* A hash table from a pair of integers to an integer or a pointer. All zero is an empty table. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A value of zero marks a free slot, so it cannot be stored. Walk `slots` to visit every entry. */
struct table_slot {
	uint64_t key;
	uint64_t subkey;
	uint64_t value;
};

struct table {
	struct table_slot *slots;
	size_t capacity; /* zero or a power of two */
	size_t count;
};

static inline uint64_t hash_pair(uint64_t key, uint64_t subkey)
{
	uint64_t mixed = key * 0x9e3779b97f4a7c15U + subkey * 0xc2b2ae3d27d4eb4fU;

	mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93U;
	return mixed ^ mixed >> 32;
}

uint64_t hash_bytes(const void *bytes, size_t size_bytes);

/* Returns the slot of the keys, or the free one where they belong. The table has slots. */
static inline struct table_slot *table_probe(const struct table *table, uint64_t key,
					     uint64_t subkey)
{
	for (size_t at = (size_t)hash_pair(key, subkey);; at++) {
		struct table_slot *slot = &table->slots[at & (table->capacity - 1)];

		if ((slot->key == key && slot->subkey == subkey) || !slot->value)
			return slot;
	}
}

/* Returns the value, or zero. */
static inline uint64_t table_get(const struct table *table, uint64_t key, uint64_t subkey)
{
	return table->count ? table_probe(table, key, subkey)->value : 0;
}

/* Adds or replaces an entry. Returns false when out of memory. */
bool table_put(struct table *table, uint64_t key, uint64_t subkey, uint64_t value);
/* Adds an amount to an entry, which starts at zero. Returns false when out of memory. */
bool table_add(struct table *table, uint64_t key, uint64_t subkey, uint64_t amount);
void table_remove(struct table *table, uint64_t key, uint64_t subkey);
/* Removes every entry and keeps the memory. */
void table_clear(struct table *table);
void table_free(struct table *table);

static inline void *table_get_pointer(const struct table *table, uint64_t key, uint64_t subkey)
{
	return (void *)(uintptr_t)table_get(table, key, subkey);
}

static inline bool table_put_pointer(struct table *table, uint64_t key, uint64_t subkey,
				     const void *pointer)
{
	return table_put(table, key, subkey, (uintptr_t)pointer);
}

#endif

/* Sorting by a number, several times faster than qsort(). */
#ifndef BASE_RADIX_H
#define BASE_RADIX_H

#include <stdbool.h>
#include <stddef.h>

/* Orders items by the uint64_t at `key_offset` in each, and keeps the order of equal ones. Their
 * size is a multiple of 8 bytes. Returns false, with nothing moved, when out of memory. */
bool radix_sort(void *items, size_t count, size_t item_bytes, size_t key_offset);

#endif

#include "base/array.h"

#include <sys/mman.h>

#define HUGE_PAGE_BYTES ((size_t)2 * 1024 * 1024)

void *array_new_dense(size_t count, size_t item_bytes)
{
	size_t size_bytes;
	void *items = NULL;

	if (__builtin_mul_overflow(count, item_bytes, &size_bytes))
		return NULL;
	if (size_bytes < HUGE_PAGE_BYTES)
		items = malloc(MAX(size_bytes, 1));
	else if (!posix_memalign(&items, HUGE_PAGE_BYTES, size_bytes))
		madvise(items, size_bytes, MADV_HUGEPAGE);
	/* The compiler would turn a plain memset() after malloc() back into calloc(). */
	if (items)
		explicit_bzero(items, size_bytes);
	return items;
}

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_bytes)
{
	size_t room = MAX(wanted, MAX(*capacity * 2, 8));
	void *moved = reallocarray(items, room, item_bytes);

	if (!moved)
		return items;
	*capacity = room;
	return moved;
}

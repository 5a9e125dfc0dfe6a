#include "base/array.h"

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_bytes)
{
	size_t room = MAX(wanted, MAX(*capacity * 2, 8));
	void *moved = reallocarray(items, room, item_bytes);

	if (!moved)
		return items;
	*capacity = room;
	return moved;
}

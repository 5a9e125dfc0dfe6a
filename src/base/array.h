/* Growable arrays, and arithmetic on sizes. */
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define ROUND_UP(value, unit) (((value) + (unit)-1) / (unit) * (unit))
/* -1, 0 or 1, for sorting. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* All zero is an empty array. Growing moves the items. */
#define ARRAY(type)                                                           \
	struct {                                                              \
		type *items; /* NOLINT(bugprone-macro-parentheses): a type */ \
		size_t count;                                                 \
		size_t capacity;                                              \
	}

/* Returns the moved items, or the old ones with *capacity unchanged when out of memory. */
void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_bytes);

/* Like calloc(), for a table that will be probed all over. Its pages are faulted in at once, large
 * where they can be, rather than once to be read and again to be written. */
void *array_new_dense(size_t count, size_t item_bytes);

/* Makes room for `wanted` items in all. Yields false when out of memory. */
#define array_reserve(array, wanted)                                                 \
	__extension__({                                                              \
		size_t wanted_ = (wanted), room_ = (array)->capacity;                \
		if (wanted_ > room_) {                                               \
			(array)->items = array_grow((array)->items, &room_, wanted_, \
						    sizeof(*(array)->items));        \
			(array)->capacity = room_;                                   \
		}                                                                    \
		wanted_ <= room_ && (!wanted_ || (array)->items);                    \
	})

/* Appends a value. Yields false when out of memory. */
#define array_push(array, ...)                                         \
	(array_reserve(array, (array)->count + 1) && (array)->items && \
	 ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

/* Grows to at least `wanted` items, the new ones zeroed. Yields false when out of memory. */
#define array_extend(array, wanted)                                                  \
	__extension__({                                                              \
		size_t total_ = (wanted);                                            \
		bool fits_ = array_reserve(array, total_);                           \
		if (fits_ && total_ > (array)->count) {                              \
			memset((array)->items + (array)->count, 0,                   \
			       (total_ - (array)->count) * sizeof(*(array)->items)); \
			(array)->count = total_;                                     \
		}                                                                    \
		fits_;                                                               \
	})

#define array_sort(array, compare)                                                         \
	((array)->count > 1                                                                \
		 ? qsort((array)->items, (array)->count, sizeof(*(array)->items), compare) \
		 : (void)0)

#define array_free(array) (free((array)->items), (void)memset((array), 0, sizeof(*(array))))

#endif

/* Memory for many small things that are all freed together. All zero is an empty arena. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stddef.h>

struct arena {
	struct arena_block *blocks;
	char *next;
	size_t left_bytes;
	size_t total_bytes;
};

/* These return NULL when out of memory. Memory is zeroed, aligned to 8 bytes, and never moves. */
void *arena_alloc(struct arena *arena, size_t size_bytes);
void *arena_copy(struct arena *arena, const void *bytes, size_t size_bytes);
/* Copies `length` bytes and adds a terminator. */
char *arena_string(struct arena *arena, const char *text, size_t length);

void arena_free(struct arena *arena);

#endif

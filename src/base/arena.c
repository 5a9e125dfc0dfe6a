#include "base/arena.h"

#include <stdint.h>

#include "base/array.h"

enum {
	SMALLEST_BLOCK_BYTES = 1024,
	LARGEST_BLOCK_BYTES = 1024 * 1024
};

struct arena_block {
	struct arena_block *previous;
	uint64_t contents[];
};

static char *add_block(struct arena *arena, size_t size_bytes)
{
	struct arena_block *block = calloc(1, sizeof(*block) + size_bytes);

	if (!block)
		return NULL;
	block->previous = arena->blocks;
	arena->blocks = block;
	arena->total_bytes += size_bytes;
	return (char *)block->contents;
}

void *arena_alloc(struct arena *arena, size_t size_bytes)
{
	char *start;

	if (size_bytes > SIZE_MAX / 2)
		return NULL;
	size_bytes = ROUND_UP(MAX(size_bytes, 1), sizeof(uint64_t));
	if (size_bytes > arena->left_bytes) {
		size_t block_bytes = MAX(arena->total_bytes, SMALLEST_BLOCK_BYTES);

		block_bytes = MIN(block_bytes, LARGEST_BLOCK_BYTES);
		/* A large item gets its own block, so that the rest of the current one is used. */
		if (size_bytes > block_bytes / 4)
			return add_block(arena, size_bytes);
		start = add_block(arena, block_bytes);
		if (!start)
			return NULL;
		arena->next = start;
		arena->left_bytes = block_bytes;
	}
	start = arena->next;
	arena->next += size_bytes;
	arena->left_bytes -= size_bytes;
	return start;
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size_bytes)
{
	void *copy = arena_alloc(arena, size_bytes);

	return copy && size_bytes ? memcpy(copy, bytes, size_bytes) : copy;
}

char *arena_string(struct arena *arena, const char *text, size_t length)
{
	char *copy = arena_alloc(arena, length + 1);

	return copy && length ? memcpy(copy, text, length) : copy;
}

void arena_free(struct arena *arena)
{
	while (arena->blocks) {
		struct arena_block *block = arena->blocks;

		arena->blocks = block->previous;
		free(block);
	}
	*arena = (struct arena){ 0 };
}

#include "perfdata/chunk.h"

#include <stdlib.h>

struct chunk *chunk_take(struct chunk_pool *pool, size_t size_bytes)
{
	struct chunk *chunk = pool->spares;

	if (size_bytes > CHUNK_BYTES / 2)
		size_bytes = CHUNK_BYTES;
	if (chunk && size_bytes == CHUNK_BYTES)
		pool->spares = chunk->next_spare;
	else
		chunk = malloc(sizeof(*chunk) + size_bytes);
	if (!chunk)
		return NULL;
	chunk->users = 1;
	chunk->capacity_bytes = (uint32_t)size_bytes;
	pool->used_bytes += size_bytes;
	return chunk;
}

void chunk_release(struct chunk_pool *pool, struct chunk *chunk)
{
	if (!chunk || --chunk->users)
		return;
	pool->used_bytes -= chunk->capacity_bytes;
	if (chunk->capacity_bytes != CHUNK_BYTES) {
		free(chunk);
		return;
	}
	chunk->next_spare = pool->spares;
	pool->spares = chunk;
}

void chunk_pool_free(struct chunk_pool *pool)
{
	while (pool->spares) {
		struct chunk *chunk = pool->spares;

		pool->spares = chunk->next_spare;
		free(chunk);
	}
}

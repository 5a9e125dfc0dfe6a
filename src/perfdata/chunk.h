/* Shared blocks of memory that records are read into and used from in place.
 * They are recycled, since touching a fresh page costs more than filling it. */
#ifndef PERFDATA_CHUNK_H
#define PERFDATA_CHUNK_H

#include <stdalign.h>
#include <stddef.h>
#include <stdint.h>

/* Twice the largest record, and small enough to stay in the processor's cache. */
#define CHUNK_BYTES (128U << 10)

struct chunk {
	struct chunk *next_spare;
	uint32_t users;
	uint32_t capacity_bytes;
	alignas(uint64_t) uint8_t bytes[];
};

/* All zero is an empty pool. */
struct chunk_pool {
	struct chunk *spares;
	size_t used_bytes;
};

/* Returns a chunk with one user and room for up to CHUNK_BYTES, or NULL. */
struct chunk *chunk_take(struct chunk_pool *pool, size_t size_bytes);
/* Removes one user. The chunk may be NULL. */
void chunk_release(struct chunk_pool *pool, struct chunk *chunk);
void chunk_pool_free(struct chunk_pool *pool);

#endif

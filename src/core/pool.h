/* Memory that does not come from malloc(), for use while a thread that was interrupted inside
 * malloc() may be waiting for the caller. All zero is an empty pool. The caller locks. */
#ifndef CORE_POOL_H
#define CORE_POOL_H

#include <stddef.h>

#define CORE_POOL_CLASSES 8

struct core_pool {
	struct pool_block *free_blocks[CORE_POOL_CLASSES];
	struct pool_block *slabs;
};

/* Returns zeroed memory, aligned for any type, or NULL. */
void *core_pool_alloc(struct core_pool *pool, size_t size_bytes);
/* Takes NULL. */
void core_pool_release(struct core_pool *pool, void *memory);
/* Everything has been released. */
void core_pool_free(struct core_pool *pool);

#endif

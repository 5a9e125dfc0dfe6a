#include "core/pool.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size_bytes) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size_bytes) ((void)0)
#endif

enum {
	SMALLEST_BYTES = 64,
	LARGEST_BYTES = SMALLEST_BYTES << (CORE_POOL_CLASSES - 1),
	SLAB_BYTES = 8 * LARGEST_BYTES,
};

/* Comes before the caller's memory. A block above LARGEST_BYTES is a mapping of its own. */
struct pool_block {
	_Alignas(max_align_t) size_t size_bytes; /* with this header */
	struct pool_block *next;
};

static struct pool_block *map_block(size_t size_bytes)
{
	struct pool_block *block =
		mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (block == MAP_FAILED)
		return NULL;
	block->size_bytes = size_bytes;
	return block;
}

static struct pool_block **free_list(struct core_pool *pool, size_t block_bytes)
{
	return &pool->free_blocks[__builtin_ctzll(block_bytes / SMALLEST_BYTES)];
}

static void put_block(struct core_pool *pool, struct pool_block *block)
{
	struct pool_block **list = free_list(pool, block->size_bytes);

	block->next = *list;
	*list = block;
	ASAN_POISON_MEMORY_REGION(block + 1, block->size_bytes - sizeof(*block));
}

static void add_slab(struct core_pool *pool, size_t block_bytes)
{
	struct pool_block *slab = map_block(SLAB_BYTES);

	if (!slab)
		return;
	slab->next = pool->slabs;
	pool->slabs = slab;
	for (size_t offset = block_bytes; offset < SLAB_BYTES; offset += block_bytes) {
		struct pool_block *block = (void *)((char *)slab + offset);

		block->size_bytes = block_bytes;
		put_block(pool, block);
	}
}

void *core_pool_alloc(struct core_pool *pool, size_t size_bytes)
{
	size_t block_bytes = SMALLEST_BYTES;
	struct pool_block *block, **list;

	if (size_bytes > LARGEST_BYTES - sizeof(*block)) {
		block = size_bytes < SIZE_MAX / 2 ? map_block(sizeof(*block) + size_bytes) : NULL;
		return block ? block + 1 : NULL;
	}
	while (block_bytes < sizeof(*block) + size_bytes)
		block_bytes *= 2;
	list = free_list(pool, block_bytes);
	if (!*list)
		add_slab(pool, block_bytes);
	block = *list;
	if (!block)
		return NULL;
	*list = block->next;
	ASAN_UNPOISON_MEMORY_REGION(block + 1, size_bytes);
	return memset(block + 1, 0, size_bytes);
}

void core_pool_release(struct core_pool *pool, void *memory)
{
	struct pool_block *block;

	if (!memory)
		return;
	block = (struct pool_block *)memory - 1;
	if (block->size_bytes > LARGEST_BYTES)
		munmap(block, block->size_bytes);
	else
		put_block(pool, block);
}

void core_pool_free(struct core_pool *pool)
{
	while (pool->slabs) {
		struct pool_block *slab = pool->slabs;

		pool->slabs = slab->next;
		ASAN_UNPOISON_MEMORY_REGION(slab, SLAB_BYTES);
		munmap(slab, SLAB_BYTES);
	}
	*pool = (struct core_pool){ 0 };
}

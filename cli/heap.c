#include "heap.h"

#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
	MIB = 1 << 20,
	HUGE_PAGE_BYTES = 2 * MIB,
	/* Address space only, until it is used. */
	HEAP_BYTES = 64 * MIB,
	/* A larger block has a mapping of its own, in which it grows without being copied. */
	HEAP_BLOCK_MAX_BYTES = 8 * MIB,
	USUAL_PADDING_BYTES = 128 * 1024,
	/* Small jobs stay within this, and have no huge page to clear. */
	PLAIN_BYTES = MIB,
};

#ifdef M_TOP_PAD
static bool is_limited(int resource)
{
	struct rlimit limit;

	return getrlimit(resource, &limit) || limit.rlim_cur != RLIM_INFINITY;
}
#endif

void heap_use_huge_pages(void)
{
#ifdef M_TOP_PAD
	uintptr_t start, end;
	void *volatile block;

	/* These limits count the heap's unused room, which a large block cannot have. */
	if (is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA))
		return;
	if (!mallopt(M_MMAP_THRESHOLD, HEAP_BLOCK_MAX_BYTES) ||
	    !mallopt(M_TRIM_THRESHOLD, 2 * HEAP_BYTES) || !mallopt(M_TOP_PAD, HEAP_BYTES))
		return;
	/* More than the heap has to spare, so that it grows by the padding. */
	block = malloc(PLAIN_BYTES);
	mallopt(M_TOP_PAD, USUAL_PADDING_BYTES);
	start = ((uintptr_t)block + PLAIN_BYTES + HUGE_PAGE_BYTES - 1) &
		-(uintptr_t)HUGE_PAGE_BYTES;
	end = (uintptr_t)sbrk(0);
	if (block && start < end && end - start <= (uintptr_t)2 * HEAP_BYTES)
		madvise((void *)start, end - start, MADV_HUGEPAGE);
	free(block);
#endif
}

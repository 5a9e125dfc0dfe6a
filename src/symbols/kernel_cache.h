/* The kernel's own functions, kept on disk by build ID.
 *
 * The kernel formats /proc/kallsyms as it is read, which takes longer than a whole report. Its own
 * functions never change within a build, except that they all move together, so the cache holds
 * their distances from one reference symbol and gives no address away.
 */
#ifndef SYMBOLS_KERNEL_CACHE_H
#define SYMBOLS_KERNEL_CACHE_H

#include <limits.h>

#include "symbols/symtab.h"

struct kernel_cache {
	char path[PATH_MAX];
	uint64_t reference_address;
};

/* Names the file for a build, and makes its folder. Returns false if there can be no cache. */
bool kernel_cache_find(struct kernel_cache *cache, const struct build_id *id,
		       const char *reference_name, uint64_t reference_address);
/* Fills an empty table, which is then searchable. Returns false, leaving it empty, if the file is
 * absent, damaged or another user's. */
bool kernel_cache_load(const struct kernel_cache *cache, struct image_places wanted,
		       struct symtab *table);
/* Stores a finished table of the whole kernel. A failure only costs time later. */
void kernel_cache_store(const struct kernel_cache *cache, const struct symtab *table);

#endif

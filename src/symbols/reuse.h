/* An index for JIT symbols that replace each other at the same addresses many times over.
 * All zero is an index that is not built. */
#ifndef SYMBOLS_REUSE_H
#define SYMBOLS_REUSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct span;
struct symtab;

struct reuse_index {
	uint64_t *bounds; /* each start and end of a span, once and in order */
	size_t bound_count;
	struct reuse_node *nodes;
	uint32_t *candidates; /* the nodes' lists, as indexes of spans */
};

/* Replaces the index with one of a table whose spans are sorted. Leaves it unbuilt when out of
 * memory. */
void reuse_index_build(struct reuse_index *index, const struct symtab *table);

static inline bool reuse_index_is_built(const struct reuse_index *index)
{
	return index->candidates;
}

/* Of the symbols that hold an address, returns the last to be added that existed at a time, or else
 * the first to be added, or else NULL. */
const struct span *reuse_index_find(const struct reuse_index *index, const struct symtab *table,
				    uint64_t address, uint64_t time_ns);

void reuse_index_free(struct reuse_index *index);

#endif

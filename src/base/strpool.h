/* Interned strings: equal texts get one address, so they compare and hash as pointers.
 * All zero is an empty pool. */
#ifndef BASE_STRPOOL_H
#define BASE_STRPOOL_H

#include "base/arena.h"
#include "base/table.h"

struct strpool {
	struct arena arena;
	struct table index;
};

/* These return a terminated copy that lives as long as the pool, or NULL when out of memory. */
const char *strpool_add(struct strpool *pool, const char *text, size_t length);
/* Interns the text as text_escape() shows it. */
const char *strpool_add_escaped(struct strpool *pool, const char *text, size_t length);

void strpool_free(struct strpool *pool);

#endif

#include "base/strpool.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

const char *strpool_add(struct strpool *pool, const char *text, size_t length)
{
	uint64_t hash = hash_bytes(text, length);
	const char *known;

	/* Texts of one length and hash are told apart by trying the hashes after it. */
	for (; (known = table_get_pointer(&pool->index, hash, length)); hash++) {
		if (!length || !memcmp(known, text, length))
			return known;
	}
	known = arena_string(&pool->arena, text, length);
	return known && table_put_pointer(&pool->index, hash, length, known) ? known : NULL;
}

const char *strpool_add_escaped(struct strpool *pool, const char *text, size_t length)
{
	size_t size_bytes = length * TEXT_ESCAPE_GROWTH + 1;
	const char *interned;
	char *escaped;

	if (text_is_printable(text, length))
		return strpool_add(pool, text, length);
	escaped = malloc(size_bytes);
	if (!escaped)
		return NULL;
	interned = strpool_add(pool, escaped, text_escape(escaped, size_bytes, text, length));
	free(escaped);
	return interned;
}

void strpool_free(struct strpool *pool)
{
	arena_free(&pool->arena);
	table_free(&pool->index);
}

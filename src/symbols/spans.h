/* Address ranges that may nest or overlap, searchable by address. All zero is an empty set. */
#ifndef SYMBOLS_SPANS_H
#define SYMBOLS_SPANS_H

#include <stdint.h>

#include "base/array.h"

struct span {
	uint64_t start;
	uint64_t end;
	uint32_t item;	/* the owner's number for what lies here */
	uint32_t outer; /* 1 + the index of the nearest earlier span that ends later, or zero */
};

/* A short cut along a chain of outer spans. */
struct span_skip {
	uint32_t to; /* numbered like `outer` */
	uint32_t depth;
};

struct spans {
	ARRAY(struct span) all;
	ARRAY(struct span_skip) skips; /* by 1 + a span's index; only where spans nest deeply */
};

/* Returns false when out of memory. */
bool spans_add(struct spans *spans, uint64_t start, uint64_t end, size_t item);
/* Orders by start, then by item. */
void spans_sort(struct spans *spans);
/* Makes sorted spans searchable. */
void spans_link(struct spans *spans);

/* These visit the spans that hold an address, from the last in order to the first. Each step takes
 * logarithmic time. */
const struct span *spans_first(const struct spans *spans, uint64_t address);
const struct span *spans_next(const struct spans *spans, const struct span *span, uint64_t address);

void spans_free(struct spans *spans);

#endif

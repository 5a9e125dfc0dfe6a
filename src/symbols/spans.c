#include "symbols/spans.h"

#include "base/radix.h"

enum {
	/* Up to this many levels are climbed one by one. */
	SHALLOW_NESTING = 32,
};

bool spans_add(struct spans *spans, uint64_t start, uint64_t end, size_t item)
{
	struct span span = { .start = start, .end = end, .item = (uint32_t)item };

	return item < UINT32_MAX && spans->all.count < UINT32_MAX && array_push(&spans->all, span);
}

static int compare_spans(const void *left, const void *right)
{
	const struct span *a = left, *b = right;

	return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->item, b->item);
}

static bool is_sorted(const struct spans *spans)
{
	for (size_t i = 1; i < spans->all.count; i++) {
		if (compare_spans(&spans->all.items[i - 1], &spans->all.items[i]) > 0)
			return false;
	}
	return true;
}

void spans_sort(struct spans *spans)
{
	/* The kernel's symbols, the largest set, come sorted. */
	if (is_sorted(spans))
		return;
	/* This is enough if they were added in the order of their items. */
	radix_sort(spans->all.items, spans->all.count, sizeof(struct span),
		   offsetof(struct span, start));
	if (!is_sorted(spans))
		array_sort(&spans->all, compare_spans);
}

/* Two equal skips in a row merge into one, as the digits of a skew binary number do, so any outer
 * span is a logarithmic number of steps away. Without memory, searches are only slower. */
static void add_skips(struct spans *spans)
{
	struct span_skip *skips;

	if (!array_reserve(&spans->skips, spans->all.count + 1))
		return;
	skips = spans->skips.items;
	skips[0] = (struct span_skip){ 0 };
	for (size_t i = 0; i < spans->all.count; i++) {
		uint32_t outer = spans->all.items[i].outer;
		const struct span_skip *first = &skips[outer], *second = &skips[first->to];
		bool equal =
			first->depth - second->depth == second->depth - skips[second->to].depth;

		skips[i + 1] = (struct span_skip){ .to = equal ? second->to : outer,
						   .depth = first->depth + 1 };
	}
	spans->skips.count = spans->all.count + 1;
}

void spans_link(struct spans *spans)
{
	struct span *items = spans->all.items;
	uint32_t depth = 0, deepest = 0;

	for (uint32_t i = 0; i < spans->all.count; i++) {
		uint32_t outer = i;

		for (depth++; outer && items[outer - 1].end <= items[i].end; depth--)
			outer = items[outer - 1].outer;
		items[i].outer = outer;
		deepest = MAX(deepest, depth);
	}
	array_free(&spans->skips);
	if (deepest > SHALLOW_NESTING)
		add_skips(spans);
}

/* Searches the first `count` spans, none of which starts after the address. */
static const struct span *last_holding(const struct spans *spans, size_t count, uint64_t address)
{
	const struct span *items = spans->all.items;

	while (count && items[count - 1].end <= address) {
		uint32_t far = count < spans->skips.count ? spans->skips.items[count].to : 0;

		count = far && items[far - 1].end <= address ? far : items[count - 1].outer;
	}
	return count ? &items[count - 1] : NULL;
}

const struct span *spans_first(const struct spans *spans, uint64_t address)
{
	size_t low = 0, high = spans->all.count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (spans->all.items[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return last_holding(spans, low, address);
}

const struct span *spans_next(const struct spans *spans, const struct span *span, uint64_t address)
{
	return last_holding(spans, (size_t)(span - spans->all.items), address);
}

void spans_free(struct spans *spans)
{
	array_free(&spans->all);
	array_free(&spans->skips);
}

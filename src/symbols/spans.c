#include "symbols/spans.h"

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

void spans_sort(struct spans *spans)
{
	/* The kernel's symbols, the largest set, come sorted. */
	for (size_t i = 1; i < spans->all.count; i++) {
		if (compare_spans(&spans->all.items[i - 1], &spans->all.items[i]) > 0) {
			array_sort(&spans->all, compare_spans);
			return;
		}
	}
}

void spans_link(struct spans *spans)
{
	struct span *items = spans->all.items;

	for (uint32_t i = 0; i < spans->all.count; i++) {
		uint32_t outer = i;

		while (outer && items[outer - 1].end <= items[i].end)
			outer = items[outer - 1].outer;
		items[i].outer = outer;
	}
}

/* Searches the first `count` spans, none of which starts after the address. */
static const struct span *last_holding(const struct spans *spans, size_t count, uint64_t address)
{
	while (count && spans->all.items[count - 1].end <= address)
		count = spans->all.items[count - 1].outer;
	return count ? &spans->all.items[count - 1] : NULL;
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
}

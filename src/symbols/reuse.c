/* A segment tree. Its leaves are the stretches between neighbouring bounds: leaf i is node
 * bound_count + i, and the parent of node n is n / 2. A span belongs to the few nodes that cover it
 * exactly, so those that hold an address lie on the path from its leaf to the root. */
#include "symbols/reuse.h"

#include "symbols/symtab.h"

/* A symbol can never win against a later one that appeared no later. Without those, a node's list
 * falls in both item and time, and has a single entry where symbols have no times. */
struct reuse_node {
	uint32_t first, count; /* in the candidates */
	uint32_t last_kept;    /* the index of the span that ends the list */
	uint32_t oldest;       /* that of the first to be added, even if it cannot win */
};

static uint64_t since_ns(const struct symtab *table, uint32_t span)
{
	return symtab_entry(table, &table->spans.all.items[span])->since_ns;
}

static int compare_bounds(const void *left, const void *right)
{
	return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static bool collect_bounds(struct reuse_index *index, const struct spans *spans)
{
	size_t count = 2 * spans->all.count;
	uint64_t *bounds = calloc(count, sizeof(*bounds));

	if (!bounds)
		return false;
	for (size_t i = 0; i < spans->all.count; i++) {
		bounds[2 * i] = spans->all.items[i].start;
		bounds[2 * i + 1] = spans->all.items[i].end;
	}
	qsort(bounds, count, sizeof(*bounds), compare_bounds);
	index->bounds = bounds;
	index->bound_count = 1;
	for (size_t i = 1; i < count; i++) {
		if (bounds[i] != bounds[index->bound_count - 1])
			bounds[index->bound_count++] = bounds[i];
	}
	return true;
}

/* The address must not lie before the first bound. */
static size_t find_leaf(const struct reuse_index *index, uint64_t address)
{
	size_t low = 0, high = index->bound_count;

	while (high - low > 1) {
		size_t middle = (low + high) / 2;

		if (index->bounds[middle] <= address)
			low = middle;
		else
			high = middle;
	}
	return index->bound_count + low;
}

static void offer(struct reuse_index *index, const struct symtab *table, struct reuse_node *node,
		  uint32_t span)
{
	node->oldest = span;
	if (node->count && since_ns(table, span) >= since_ns(table, node->last_kept))
		return;
	if (index->candidates)
		index->candidates[node->first + node->count] = span;
	node->last_kept = span;
	node->count++;
}

/* Offers each span to its nodes, the last to be added first. Until there is room for the lists,
 * this only finds their lengths. `by_item` has 1 + the index of each entry's span, or zero. */
static void offer_all(struct reuse_index *index, const struct symtab *table,
		      const uint32_t *by_item)
{
	for (size_t item = table->entries.count; item--;) {
		uint32_t span = by_item[item] - 1;
		size_t left, right;

		if (!by_item[item])
			continue;
		left = find_leaf(index, table->spans.all.items[span].start);
		right = find_leaf(index, table->spans.all.items[span].end);
		for (; left < right; left /= 2, right /= 2) {
			if (left & 1)
				offer(index, table, &index->nodes[left++], span);
			if (right & 1)
				offer(index, table, &index->nodes[--right], span);
		}
	}
}

static bool make_room_for_lists(struct reuse_index *index)
{
	uint64_t total = 0;

	for (size_t i = 0; i < 2 * index->bound_count; i++) {
		index->nodes[i].first = (uint32_t)total;
		total += index->nodes[i].count;
		index->nodes[i].count = 0;
	}
	if (total < UINT32_MAX)
		index->candidates = calloc(total + 1, sizeof(*index->candidates));
	return index->candidates;
}

static bool fill(struct reuse_index *index, const struct symtab *table, const uint32_t *by_item)
{
	if (!collect_bounds(index, &table->spans))
		return false;
	index->nodes = calloc(2 * index->bound_count, sizeof(*index->nodes));
	if (!index->nodes)
		return false;
	offer_all(index, table, by_item);
	if (!make_room_for_lists(index))
		return false;
	offer_all(index, table, by_item);
	return true;
}

void reuse_index_build(struct reuse_index *index, const struct symtab *table)
{
	uint32_t *by_item;

	reuse_index_free(index);
	by_item = table->spans.all.count ? calloc(table->entries.count, sizeof(*by_item)) : NULL;
	if (!by_item)
		return;
	for (uint32_t i = 0; i < table->spans.all.count; i++)
		by_item[table->spans.all.items[i].item] = i + 1;
	if (!fill(index, table, by_item))
		reuse_index_free(index);
	free(by_item);
}

static const struct span *latest_in_node(const struct reuse_index *index,
					 const struct symtab *table, const struct reuse_node *node,
					 uint64_t time_ns)
{
	const uint32_t *list = index->candidates + node->first;
	size_t low = 0, high = node->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (since_ns(table, list[middle]) > time_ns)
			low = middle + 1;
		else
			high = middle;
	}
	return low < node->count ? &table->spans.all.items[list[low]] : NULL;
}

const struct span *reuse_index_find(const struct reuse_index *index, const struct symtab *table,
				    uint64_t address, uint64_t time_ns)
{
	const struct span *best = NULL, *first = NULL;

	if (address < index->bounds[0])
		return NULL;
	for (size_t at = find_leaf(index, address); at; at /= 2) {
		const struct reuse_node *node = &index->nodes[at];
		const struct span *latest, *oldest = &table->spans.all.items[node->oldest];

		if (!node->count)
			continue;
		latest = latest_in_node(index, table, node, time_ns);
		if (latest && (!best || latest->item > best->item))
			best = latest;
		if (!first || oldest->item < first->item)
			first = oldest;
	}
	return best ? best : first;
}

void reuse_index_free(struct reuse_index *index)
{
	free(index->bounds);
	free(index->nodes);
	free(index->candidates);
	memset(index, 0, sizeof(*index));
}

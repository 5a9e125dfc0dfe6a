#include "symbols/symtab.h"

enum {
	/* Up to this many symbols at an address are looked at one by one. */
	SHALLOW_OVERLAP = 32,
};

bool symtab_add(struct symtab *table, uint64_t start, uint64_t size_bytes,
		struct symtab_entry entry)
{
	uint64_t end = start + MIN(size_bytes, UINT64_MAX - start);

	table->timed |= entry.since_ns != 0;
	return array_push(&table->entries, entry) &&
	       spans_add(&table->spans, start, end, table->entries.count - 1);
}

bool symtab_add_copy(struct symtab *table, uint64_t start, uint64_t size_bytes,
		     struct symtab_entry entry, size_t length)
{
	entry.name = arena_string(&table->arena, entry.name, length);
	return entry.name && symtab_add(table, start, size_bytes, entry);
}

/* A symbol without a size reaches to the next symbol. Of several at one address only the last does,
 * as in perf, and one that lies in a symbol with a size is a mere label. */
static void bound_unsized(struct symtab *table)
{
	struct span *spans = table->spans.all.items;
	size_t count = table->spans.all.count;
	uint64_t sized_end = 0;

	for (size_t i = 0; i < count; i++) {
		if (!symtab_entry(table, &spans[i])->unsized)
			sized_end = MAX(sized_end, spans[i].end);
		else if (spans[i].start < sized_end)
			spans[i].end = spans[i].start;
		else if (i + 1 < count)
			spans[i].end = MIN(spans[i].end, spans[i + 1].start);
	}
}

/* If more spans than that hold one address, the first of them reaches over as many starts. */
static bool may_overlap_deeply(const struct spans *spans)
{
	for (size_t i = SHALLOW_OVERLAP; i < spans->all.count; i++) {
		if (spans->all.items[i - SHALLOW_OVERLAP].end > spans->all.items[i].start)
			return true;
	}
	return false;
}

void symtab_finish(struct symtab *table)
{
	spans_sort(&table->spans);
	bound_unsized(table);
	spans_link(&table->spans);
	/* Without memory for the index, look-ups are slower and give the same answers. */
	if (table->later_wins && may_overlap_deeply(&table->spans))
		reuse_index_build(&table->reuse, table);
	else
		reuse_index_free(&table->reuse);
}

/* perf's order among aliases, which it applies to demangled names. */
static int compare_aliases(struct names *names, const struct symtab_entry *a,
			   const struct symtab_entry *b)
{
	const char *a_name, *b_name;

	if (a->binding != b->binding)
		return COMPARE(a->binding, b->binding);
	a_name = names_demangle(names, names_add(names, a->name));
	b_name = names_demangle(names, names_add(names, b->name));
	if (!a_name || !b_name)
		return 0;
	if (strspn(a_name, "_") != strspn(b_name, "_"))
		return COMPARE(strspn(b_name, "_"), strspn(a_name, "_"));
	return COMPARE(strlen(a_name), strlen(b_name));
}

static const struct span *find_alias(const struct symtab *table, struct names *names,
				     uint64_t address)
{
	const struct span *best = spans_first(&table->spans, address), *other = best;

	while (other && (other = spans_next(&table->spans, other, address)) &&
	       other->start == best->start) {
		const struct symtab_entry *entry = symtab_entry(table, other);

		if (compare_aliases(names, entry, symtab_entry(table, best)) >= 0)
			best = other;
	}
	return best;
}

static const struct span *find_latest(const struct symtab *table, uint64_t address,
				      uint64_t time_ns)
{
	const struct span *best = NULL, *first = NULL;

	if (reuse_index_is_built(&table->reuse))
		return reuse_index_find(&table->reuse, table, address, time_ns);
	for (const struct span *span = spans_first(&table->spans, address); span;
	     span = spans_next(&table->spans, span, address)) {
		if (symtab_entry(table, span)->since_ns <= time_ns &&
		    (!best || span->item > best->item))
			best = span;
		if (!first || span->item < first->item)
			first = span;
	}
	/* Code may run just before its runtime reports it, and the two clocks may differ a little.
	 */
	return best ? best : first;
}

const struct span *symtab_find(const struct symtab *table, struct names *names, uint64_t address,
			       uint64_t time_ns)
{
	if (table->later_wins)
		return find_latest(table, address, time_ns ? time_ns : UINT64_MAX);
	return find_alias(table, names, address);
}

void symtab_free(struct symtab *table)
{
	spans_free(&table->spans);
	reuse_index_free(&table->reuse);
	array_free(&table->entries);
	arena_free(&table->arena);
	*table = (struct symtab){ 0 };
}

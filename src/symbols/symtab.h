/* The symbols of one image, from any source. All zero is an empty table. */
#ifndef SYMBOLS_SYMTAB_H
#define SYMBOLS_SYMTAB_H

#include "symbols/image.h"
#include "symbols/names.h"
#include "symbols/reuse.h"
#include "symbols/spans.h"

/* In the order of preference among aliases. */
enum binding {
	BINDING_WEAK,
	BINDING_LOCAL,
	BINDING_GLOBAL,
};

struct symtab_entry {
	const char *name;      /* raw; borrowed, or in the table's arena */
	struct symbol *symbol; /* made at the first look-up */
	uint64_t since_ns;     /* when JIT code appeared */
	uint8_t binding;
	bool unsized; /* its end is only a bound, and the next symbol may come sooner */
};

struct symtab {
	struct spans spans;
	ARRAY(struct symtab_entry) entries; /* by span.item */
	struct arena arena;
	struct reuse_index reuse; /* only where later symbols win, and many overlap */
	bool later_wins;	  /* JIT code: overlaps are replacements, not aliases */
	bool timed;
};

/* The places in one image that need names, in rising order. None stands for all. */
struct image_places {
	const struct image_place {
		uint64_t image; /* its index */
		uint64_t offset;
	} * items;
	size_t count;
};

/* These return false when out of memory. The second copies a name of `length` bytes. */
bool symtab_add(struct symtab *table, uint64_t start, uint64_t size_bytes,
		struct symtab_entry entry);
bool symtab_add_copy(struct symtab *table, uint64_t start, uint64_t size_bytes,
		     struct symtab_entry entry, size_t length);
/* Makes the table searchable. */
void symtab_finish(struct symtab *table);

/* Returns the span of the symbol at an address, or NULL. */
const struct span *symtab_find(const struct symtab *table, struct names *names, uint64_t address,
			       uint64_t time_ns);

static inline struct symtab_entry *symtab_entry(const struct symtab *table, const struct span *span)
{
	return &table->entries.items[span->item];
}

void symtab_free(struct symtab *table);

#endif

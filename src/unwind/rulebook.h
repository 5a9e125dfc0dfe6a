/* The rule for any address of any task, compiled on first use and then kept. */
#ifndef UNWIND_RULEBOOK_H
#define UNWIND_RULEBOOK_H

#include "base/arena.h"
#include "base/table.h"
#include "symbols/machine.h"
#include "unwind/roots.h"

#define RECENT_RULE_BITS 14

/* All zero is an empty one. */
struct rulebook {
	bool out_of_memory; /* set by any lookup that failed for that reason */
	struct expressions expressions;
	ARRAY(struct cfi) images; /* by the image's index */
	struct arena arena;
	struct table by_contents; /* few rules differ, and shared ones stay in the CPU's cache */
	struct table by_site;	  /* serves every process that maps an image */
	struct table roots;
	/* By address, which saves finding the mapping. */
	struct recent_rule {
		uint64_t key;
		uint64_t space_version;
		const struct rule *rule;
	} recent[1 << RECENT_RULE_BITS];
};

void rulebook_free(struct rulebook *book);

/* Returns false unless the address is in an executable mapping. */
bool site_find(struct space *space, uint64_t pc, bool exact, struct site *site);

/* Returns NULL when out of memory. */
const struct rule *rulebook_at_site(struct rulebook *book, const struct abi *abi,
				    const struct site *site);
enum root rulebook_root(struct rulebook *book, const struct abi *abi, const struct site *site);

/* Returns the rule for an address, or NULL if it is in no executable mapping. */
static inline const struct rule *rulebook_find(struct rulebook *book, const struct abi *abi,
					       struct space *space, uint64_t pc, bool exact)
{
	uint64_t key = pc << 1 | exact, version = space->version << 1 | (abi->word_bytes == 4);
	struct recent_rule *recent =
		&book->recent[key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RECENT_RULE_BITS)];
	const struct rule *rule;
	struct site site;

	/* The key has no room for an address's top bit, which no code of a task has set. */
	if (pc >> 63)
		return NULL;
	if (recent->key == key && recent->space_version == version)
		return recent->rule;
	if (!site_find(space, pc, exact, &site))
		return NULL;
	rule = rulebook_at_site(book, abi, &site);
	if (rule)
		*recent = (struct recent_rule){ key, version, rule };
	return rule;
}

#endif

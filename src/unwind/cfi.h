/* An image's call frame information, compiled into rules. */
#ifndef UNWIND_CFI_H
#define UNWIND_CFI_H

#include "unwind/cfi_table.h"
#include "unwind/expression.h"

enum cfi_source {
	CFI_EH_FRAME,
	CFI_DEBUG_FRAME,
	CFI_DEBUG_FILE,
	CFI_SOURCE_COUNT
};

/* Each source is opened when those before it first lack an address. All zero is a fresh one. */
struct cfi {
	struct cfi_table tables[CFI_SOURCE_COUNT];
	uint8_t opened_count;
	enum arch arch; /* of the image, once its user has set it */
};

void cfi_close(struct cfi *cfi);

/* Fills in a zeroed rule. Returns 1, 0 if no source covers the site, or -ENOMEM. */
int cfi_rule(struct cfi *cfi, const struct abi *abi, const struct site *site,
	     struct expressions *expressions, struct rule *rule);
/* The same, but only from an .eh_frame that is open already, and only for an address inside an
 * ordinary function. It does not touch the file. */
int cfi_inner_rule(struct cfi *cfi, const struct abi *abi, const struct site *site,
		   struct expressions *expressions, struct rule *rule);

/* Returns for how many bytes from a site its rule holds, or 0 if it has none. */
uint64_t cfi_extent(struct cfi *cfi, const struct site *site);

#endif

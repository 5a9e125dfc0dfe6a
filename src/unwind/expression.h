/* The DWARF expressions that call frame information may hold. */
#ifndef UNWIND_EXPRESSION_H
#define UNWIND_EXPRESSION_H

#include <elfutils/libdw.h>

#include "unwind/frame.h"

struct expression {
	const Dwarf_Op *ops; /* owned by the Dwarf_CFI that they came from */
	size_t count;
};

struct expressions {
	ARRAY(struct expression) list;
};

/* Evaluates one of the stepper's expressions, in a bounded number of steps. */
enum step expression_evaluate(const struct stepper *stepper, size_t number,
			      const struct frame *frame, uint64_t cfa, uint64_t *result);

#endif

/* The DWARF expressions that call frame information may hold. */
#ifndef UNWIND_EXPRESSION_H
#define UNWIND_EXPRESSION_H

#include "unwind/frame.h"

struct expression {
	struct cursor code; /* in the table that it came from */
	bool starts_with_cfa;
};

struct expressions {
	ARRAY(struct expression) list;
};

/* Evaluates one of the stepper's expressions, in a bounded number of steps. */
enum step expression_evaluate(const struct stepper *stepper, size_t number,
			      const struct frame *frame, uint64_t cfa, uint64_t *result);

#endif

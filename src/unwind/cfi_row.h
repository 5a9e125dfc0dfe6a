/* Running a function's call frame instructions up to an address. */
#ifndef UNWIND_CFI_ROW_H
#define UNWIND_CFI_ROW_H

#include "unwind/cfi_table.h"
#include "unwind/rule.h"

/* The `offset` of an expression is that of its length in the table's contents. Columns from
 * REGISTERS_MAX on are not kept. */
struct cfi_row {
	struct location cfa;
	uint32_t located;   /* a bit for each column that has a location */
	uint32_t undefined; /* and for each that is declared to have no value */
	struct location columns[REGISTERS_MAX];
};

/* Sets `end` to the first address of the next row. Returns false if the instructions are damaged,
 * or far more than any function has. */
bool cfi_row_at(const struct cfi_table *table, const struct cfi_function *function,
		uint64_t address, struct cfi_row *row, uint64_t *end);

#endif

/* An .eh_frame or a .debug_frame, and finding the entry of the function at an address. */
#ifndef UNWIND_CFI_TABLE_H
#define UNWIND_CFI_TABLE_H

#include <gelf.h>

#include "base/array.h"
#include "base/cursor.h"

/* All zero is a table without entries. Its cursors are into the Elf's own data. */
struct cfi_table {
	struct cursor contents;
	uint64_t address; /* of the contents, as linked */
	uint8_t word_bytes;
	bool is_eh_frame;

	struct cursor header_pairs; /* the linker's index, in .eh_frame_hdr */
	uint64_t header_address;
	ARRAY(struct cfi_start {
		uint64_t address;
		uint64_t offset;
	})
	starts; /* ours, where there is none */
};

/* An FDE, with what it takes from its CIE. */
struct cfi_function {
	uint64_t start, end;
	struct cursor common_program, program;
	uint64_t code_unit, data_unit; /* the second is in two's complement */
	uint64_t return_column;
	uint8_t pointer_encoding;
	bool signal;
};

/* These fill in a zeroed table, and return false only when out of memory. `elf` may be NULL. */
bool cfi_table_open_eh_frame(struct cfi_table *table, Elf *elf);
bool cfi_table_open_debug_frame(struct cfi_table *table, Elf *elf);
void cfi_table_close(struct cfi_table *table);

bool cfi_table_find(const struct cfi_table *table, uint64_t address, struct cfi_function *function);

/* Takes an address from a part of the contents. An encoding that needs a base which the file does
 * not give counts as an overrun. */
uint64_t cfi_table_take_address(const struct cfi_table *table, struct cursor *cursor,
				uint8_t encoding);

#endif

/* Compares the rows of a file's call frame information with libdw's, at every address of its code.
 * usage: compare_rows FILE eh|debug. Prints how many rows agree, or the first that does not. */
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>

#include "unwind/cfi_row.h"

static bool same_cfa(const struct location *ours, Dwarf_Frame *theirs)
{
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_frame_cfa(theirs, &ops, &count) || !count)
		return ours->kind == LOCATION_LOST;
	if (count > 1 || ops->atom != DW_OP_bregx)
		return ours->kind == LOCATION_EXPRESSION;
	return ours->kind == LOCATION_REGISTER && ours->base == ops->number &&
	       ours->offset == (int64_t)ops->number2;
}

static bool same_column(const struct cfi_row *row, int column, Dwarf_Frame *theirs)
{
	const struct location *ours = &row->columns[column];
	Dwarf_Op simple[3], *ops;
	bool is_value;
	size_t count;

	if (dwarf_frame_register(theirs, column, simple, &ops, &count))
		return false;
	is_value = count && ops[count - 1].atom == DW_OP_stack_value;
	/* libdw has defaults: the stack pointer is the CFA, Arm's pc is lr, some are undefined. */
	if (!(row->located >> column & 1))
		return count ? ops == simple && (is_value || ops->atom == DW_OP_regx)
			     : ops || !(row->undefined >> column & 1);
	if (!count)
		return false;
	if (ops != simple)
		return ours->kind == (is_value ? LOCATION_EXPRESSION : LOCATION_AT_EXPRESSION);
	if (ops->atom == DW_OP_regx)
		return ops->number >= REGISTERS_MAX
			       ? ours->kind == LOCATION_LOST
			       : ours->kind == LOCATION_REGISTER && ours->base == ops->number;
	return ours->kind == (is_value ? LOCATION_CFA : LOCATION_AT_CFA) &&
	       ours->offset == (count - is_value > 1 ? (int64_t)ops[1].number : 0);
}

/* Moves `address` on to the next row. */
static bool same_row(const struct cfi_table *table, Dwarf_Frame *theirs, uint64_t *address)
{
	struct cfi_function function;
	struct cfi_row row;
	Dwarf_Addr their_end;
	uint64_t end;
	bool signal;
	int return_column = dwarf_frame_info(theirs, NULL, &their_end, &signal);

	if (!cfi_table_find(table, *address, &function) ||
	    !cfi_row_at(table, &function, *address, &row, &end) ||
	    function.return_column != (uint64_t)return_column || function.signal != signal ||
	    end != their_end || !same_cfa(&row.cfa, theirs))
		return false;
	for (int column = 0; column < REGISTERS_MAX; column++) {
		if (!same_column(&row, column, theirs))
			return false;
	}
	*address = end;
	return true;
}

/* Returns the number of rows, or -1. */
static long compare_range(const struct cfi_table *table, Dwarf_CFI *frames, uint64_t address,
			  uint64_t end)
{
	long count = 0;

	while (address < end) {
		struct cfi_function function;
		Dwarf_Frame *theirs;
		bool same;

		if (dwarf_cfi_addrframe(frames, address, &theirs)) {
			same = !cfi_table_find(table, address, &function);
			address += same;
		} else {
			same = same_row(table, theirs, &address);
			free(theirs);
			count++;
		}
		if (!same) {
			printf("the rows at %#" PRIx64 " differ\n", address);
			return -1;
		}
	}
	return count;
}

int main(int argc, char **argv)
{
	struct cfi_table table = { 0 };
	Dwarf_CFI *frames;
	Dwarf *dwarf = NULL;
	GElf_Phdr segment;
	long total = 0, count = 0;
	Elf *elf;

	if (argc != 3)
		return 2;
	elf_version(EV_CURRENT);
	elf = elf_begin(open(argv[1], O_RDONLY | O_CLOEXEC), ELF_C_READ, NULL);
	if (!strcmp(argv[2], "eh")) {
		cfi_table_open_eh_frame(&table, elf);
		frames = dwarf_getcfi_elf(elf);
	} else {
		cfi_table_open_debug_frame(&table, elf);
		dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
		frames = dwarf_getcfi(dwarf);
	}
	for (int i = 0; count >= 0 && gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_X))
			continue;
		count = compare_range(&table, frames, segment.p_vaddr,
				      segment.p_vaddr + segment.p_memsz);
		total += count;
	}
	printf("%ld\n", total);
	cfi_table_close(&table);
	if (dwarf)
		dwarf_end(dwarf);
	else
		dwarf_cfi_end(frames);
	elf_end(elf);
	return count < 0;
}

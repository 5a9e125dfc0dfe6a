#include "unwind/cfi_limits.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "base/array.h"
#include "base/cursor.h"
#include "base/table.h"

#define REGISTER_NUMBER_MAX 1024
#define REMEMBERED_STATES_MAX 1024
#define PRIMARY_OPCODE_MASK 0xc0
#define POINTER_FORMAT_MASK 0x07

/* r is a register, n another LEB128 number, b a block, p a pointer, and a digit so many bytes. */
static const char *const operands[DW_CFA_advance_loc] = {
	[DW_CFA_set_loc] = "p",
	[DW_CFA_advance_loc1] = "1",
	[DW_CFA_advance_loc2] = "2",
	[DW_CFA_advance_loc4] = "4",
	[DW_CFA_offset_extended] = "rn",
	[DW_CFA_restore_extended] = "r",
	[DW_CFA_undefined] = "r",
	[DW_CFA_same_value] = "r",
	[DW_CFA_register] = "rn",
	[DW_CFA_def_cfa] = "nn",
	[DW_CFA_def_cfa_register] = "n",
	[DW_CFA_def_cfa_offset] = "n",
	[DW_CFA_def_cfa_expression] = "b",
	[DW_CFA_expression] = "rb",
	[DW_CFA_offset_extended_sf] = "rn",
	[DW_CFA_def_cfa_sf] = "nn",
	[DW_CFA_def_cfa_offset_sf] = "n",
	[DW_CFA_val_offset] = "rn",
	[DW_CFA_val_offset_sf] = "rn",
	[DW_CFA_val_expression] = "rb",
	[DW_CFA_MIPS_advance_loc8] = "8",
	[DW_CFA_GNU_args_size] = "n",
	[DW_CFA_GNU_negative_offset_extended] = "rn",
};

/* What an FDE needs from its CIE. As a number it is never zero, so a table can hold it. */
enum {
	FORMAT_ENCODING_MASK = 0xff,
	FORMAT_HAS_AUGMENTATION = 0x100,
	FORMAT_KNOWN = 0x200
};

struct section {
	const unsigned char *ident;
	Elf_Data *data;
	bool is_eh_frame;
	struct table formats; /* by the CIE's offset */
};

static void skip_pointer(const struct section *section, struct cursor *cursor, uint8_t encoding)
{
	unsigned int format = encoding & POINTER_FORMAT_MASK;

	if (format == DW_EH_PE_absptr)
		format = section->ident[EI_CLASS] == ELFCLASS32 ? DW_EH_PE_udata4 : DW_EH_PE_udata8;
	if (format == DW_EH_PE_uleb128)
		cursor_uleb128(cursor);
	else
		cursor_take(cursor, 1U << (format - 1));
}

static bool program_within_limits(const struct section *section, struct cursor program,
				  uint8_t encoding)
{
	long remembered = 0;

	while (cursor_left(&program)) {
		uint8_t opcode = cursor_u8(&program);

		if (opcode & PRIMARY_OPCODE_MASK) {
			if ((opcode & PRIMARY_OPCODE_MASK) == DW_CFA_offset)
				cursor_uleb128(&program);
			continue;
		}
		remembered += (opcode == DW_CFA_remember_state) - (opcode == DW_CFA_restore_state);
		if (remembered > REMEMBERED_STATES_MAX)
			return false;
		for (const char *kind = operands[opcode]; kind && *kind; kind++) {
			if (*kind == 'r' && cursor_uleb128(&program) > REGISTER_NUMBER_MAX)
				return false;
			if (*kind == 'n')
				cursor_uleb128(&program);
			else if (*kind == 'b')
				cursor_take(&program, cursor_uleb128(&program));
			else if (*kind == 'p')
				skip_pointer(section, &program, encoding);
			else if (*kind != 'r')
				cursor_take(&program, *kind - '0');
		}
	}
	return true;
}

static uint64_t format_of_cie(const struct section *section, const Dwarf_CIE *cie)
{
	struct cursor data =
		cursor_over(cie->augmentation_data, cie->augmentation_data_size, false);
	uint64_t format = FORMAT_KNOWN;

	for (const char *letter = cie->augmentation; *letter; letter++) {
		if (*letter == 'z')
			format |= FORMAT_HAS_AUGMENTATION;
		else if (*letter == 'R')
			format |= cursor_u8(&data);
		else if (*letter == 'L')
			cursor_u8(&data);
		else if (*letter == 'P')
			skip_pointer(section, &data, cursor_u8(&data));
	}
	return format;
}

static struct cursor between(const uint8_t *start, const uint8_t *end)
{
	return cursor_over(start, end > start ? (size_t)(end - start) : 0, false);
}

/* Returns the format of the CIE at an offset, FORMAT_KNOWN if there is none, or 0 for a bad one. */
static uint64_t checked_format(struct section *section, Dwarf_Off offset)
{
	uint64_t format = table_get(&section->formats, offset, 0);
	Dwarf_CFI_Entry entry;
	Dwarf_Off next;

	if (format)
		return format;
	if (dwarf_next_cfi(section->ident, section->data, section->is_eh_frame, offset, &next,
			   &entry) ||
	    !dwarf_cfi_cie_p(&entry))
		return FORMAT_KNOWN;
	format = format_of_cie(section, &entry.cie);
	if (!program_within_limits(
		    section,
		    between(entry.cie.initial_instructions, entry.cie.initial_instructions_end),
		    format & FORMAT_ENCODING_MASK))
		return 0;
	return table_put(&section->formats, offset, 0, format) ? format : 0;
}

static bool fde_within_limits(struct section *section, const Dwarf_FDE *fde)
{
	uint64_t format = checked_format(section, fde->CIE_pointer);
	uint8_t encoding = format & FORMAT_ENCODING_MASK;
	struct cursor rest = between(fde->start, fde->end);

	/* The function's address and its size. */
	skip_pointer(section, &rest, encoding);
	skip_pointer(section, &rest, encoding);
	if (format & FORMAT_HAS_AUGMENTATION)
		cursor_take(&rest, cursor_uleb128(&rest));
	return format && program_within_limits(section, rest, encoding);
}

bool cfi_within_limits(Elf *elf, Elf_Scn *contents, bool is_eh_frame)
{
	struct section section = { .ident = (const unsigned char *)elf_getident(elf, NULL),
				   .data = contents ? elf_rawdata(contents, NULL) : NULL,
				   .is_eh_frame = is_eh_frame };
	bool within = true;

	if (!section.ident || !section.data || !section.data->d_buf)
		return true;
	for (Dwarf_Off offset = 0, next = 0; within; offset = next) {
		Dwarf_CFI_Entry entry;
		int result = dwarf_next_cfi(section.ident, section.data, is_eh_frame, offset, &next,
					    &entry);

		if (result > 0 || next <= offset)
			break;
		if (!result && !dwarf_cfi_cie_p(&entry))
			within = fde_within_limits(&section, &entry.fde);
	}
	table_free(&section.formats);
	return within;
}

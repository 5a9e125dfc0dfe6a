#include "unwind/cfi_row.h"

#include <dwarf.h>

enum {
	PRIMARY_OPERAND_MASK = 0x3f,
	REMEMBERED_ROWS_MAX = 64,
	/* Each address pays for all before it. GCC's own longest function has 20 kB of them. */
	INSTRUCTIONS_MAX = 100 * 1000,
	/* Newer than Debian 12's dwarf.h. */
	CFA_AARCH64_NEGATE_RA_STATE_WITH_PC = 0x2c,
};

/* An expression for the CFA leaves the register and the offset for later instructions. */
struct state {
	struct cfi_row row;
	uint64_t cfa_register, cfa_offset;
};

struct run {
	const struct cfi_table *table;
	const struct cfi_function *function;
	struct cursor program;
	uint64_t address;
	struct state now;
	struct cfi_row initial;
	size_t instruction_count, remembered_count;
	struct state remembered[REMEMBERED_ROWS_MAX];
};

static struct location location_of(enum location_kind kind, uint64_t base, uint64_t offset)
{
	if (base >= REGISTERS_MAX || (int64_t)offset != (int32_t)offset)
		return (struct location){ .kind = LOCATION_LOST };
	return (struct location){ .kind = kind, .base = base, .offset = (int32_t)offset };
}

static uint32_t column_bit(uint64_t column)
{
	return column < REGISTERS_MAX ? UINT32_C(1) << column : 0;
}

static void forget(struct cfi_row *row, uint64_t column)
{
	row->located &= ~column_bit(column);
	row->undefined &= ~column_bit(column);
}

static void locate(struct cfi_row *row, uint64_t column, struct location location)
{
	if (column >= REGISTERS_MAX)
		return;
	row->columns[column] = location;
	row->located |= column_bit(column);
	row->undefined &= ~column_bit(column);
}

static void locate_by_cfa(struct run *run, uint64_t column, enum location_kind kind, uint64_t units)
{
	locate(&run->now.row, column, location_of(kind, 0, units * run->function->data_unit));
}

static void restore(struct run *run, uint64_t column)
{
	forget(&run->now.row, column);
	if (run->initial.located & column_bit(column))
		locate(&run->now.row, column, run->initial.columns[column]);
	run->now.row.undefined |= run->initial.undefined & column_bit(column);
}

static struct location take_expression(struct run *run, enum location_kind kind)
{
	uint64_t offset = (uint64_t)(run->program.at - run->table->contents.at);

	cursor_take(&run->program, cursor_uleb128(&run->program));
	return location_of(kind, 0, offset);
}

/* Follows an instruction whose first operand is a column. */
static void change_column(struct run *run, uint8_t opcode)
{
	struct cursor *program = &run->program;
	uint64_t column = cursor_uleb128(program);
	struct cfi_row *row = &run->now.row;

	switch (opcode) {
	case DW_CFA_offset_extended:
		locate_by_cfa(run, column, LOCATION_AT_CFA, cursor_uleb128(program));
		break;
	case DW_CFA_offset_extended_sf:
		locate_by_cfa(run, column, LOCATION_AT_CFA, (uint64_t)cursor_sleb128(program));
		break;
	case DW_CFA_GNU_negative_offset_extended:
		locate_by_cfa(run, column, LOCATION_AT_CFA, -cursor_uleb128(program));
		break;
	case DW_CFA_val_offset:
		locate_by_cfa(run, column, LOCATION_CFA, cursor_uleb128(program));
		break;
	case DW_CFA_val_offset_sf:
		locate_by_cfa(run, column, LOCATION_CFA, (uint64_t)cursor_sleb128(program));
		break;
	case DW_CFA_register:
		locate(row, column, location_of(LOCATION_REGISTER, cursor_uleb128(program), 0));
		break;
	case DW_CFA_expression:
		locate(row, column, take_expression(run, LOCATION_AT_EXPRESSION));
		break;
	case DW_CFA_val_expression:
		locate(row, column, take_expression(run, LOCATION_EXPRESSION));
		break;
	case DW_CFA_restore_extended:
		restore(run, column);
		break;
	case DW_CFA_same_value:
		forget(row, column);
		break;
	case DW_CFA_undefined:
		forget(row, column);
		row->undefined |= column_bit(column);
		break;
	default:
		program->overrun = true;
	}
}

static void change_cfa(struct run *run, uint8_t opcode)
{
	bool names_register = opcode != DW_CFA_def_cfa_offset && opcode != DW_CFA_def_cfa_offset_sf;
	struct state *now = &run->now;

	if (names_register)
		now->cfa_register = cursor_uleb128(&run->program);
	if (opcode == DW_CFA_def_cfa || opcode == DW_CFA_def_cfa_offset)
		now->cfa_offset = cursor_uleb128(&run->program);
	else if (opcode != DW_CFA_def_cfa_register)
		now->cfa_offset =
			(uint64_t)cursor_sleb128(&run->program) * run->function->data_unit;
	if (names_register || now->row.cfa.kind != LOCATION_EXPRESSION)
		now->row.cfa = location_of(LOCATION_REGISTER, now->cfa_register, now->cfa_offset);
}

static void advance(struct run *run, uint64_t units)
{
	run->address += units * run->function->code_unit;
}

static void follow_extended(struct run *run, uint8_t opcode)
{
	struct cursor *program = &run->program;

	switch (opcode) {
	case DW_CFA_set_loc:
		run->address = cfi_table_take_address(run->table, program,
						      run->function->pointer_encoding);
		break;
	case DW_CFA_advance_loc1:
		advance(run, cursor_u8(program));
		break;
	case DW_CFA_advance_loc2:
		advance(run, cursor_u16(program));
		break;
	case DW_CFA_advance_loc4:
		advance(run, cursor_u32(program));
		break;
	case DW_CFA_def_cfa:
	case DW_CFA_def_cfa_sf:
	case DW_CFA_def_cfa_register:
	case DW_CFA_def_cfa_offset:
	case DW_CFA_def_cfa_offset_sf:
		change_cfa(run, opcode);
		break;
	case DW_CFA_def_cfa_expression:
		run->now.row.cfa = take_expression(run, LOCATION_EXPRESSION);
		break;
	case DW_CFA_remember_state:
		if (run->remembered_count < REMEMBERED_ROWS_MAX)
			run->remembered[run->remembered_count++] = run->now;
		else
			program->overrun = true;
		break;
	case DW_CFA_restore_state:
		if (run->remembered_count)
			run->now = run->remembered[--run->remembered_count];
		else
			program->overrun = true;
		break;
	case DW_CFA_GNU_args_size:
		cursor_uleb128(program);
		break;
	/* A signature is masked off every return address, so it does not matter which have one. */
	case DW_CFA_AARCH64_negate_ra_state:
	case CFA_AARCH64_NEGATE_RA_STATE_WITH_PC:
	case DW_CFA_nop:
		break;
	default:
		change_column(run, opcode);
	}
}

static bool follow(struct run *run, struct cursor program, uint64_t address)
{
	run->program = program;
	while (run->address <= address && cursor_left(&run->program) && !run->program.overrun) {
		uint8_t opcode = cursor_u8(&run->program), operand = opcode & PRIMARY_OPERAND_MASK;

		if (++run->instruction_count > INSTRUCTIONS_MAX)
			return false;
		if (opcode >= DW_CFA_restore)
			restore(run, operand);
		else if (opcode >= DW_CFA_offset)
			locate_by_cfa(run, operand, LOCATION_AT_CFA, cursor_uleb128(&run->program));
		else if (opcode >= DW_CFA_advance_loc)
			advance(run, operand);
		else
			follow_extended(run, opcode);
	}
	return !run->program.overrun;
}

bool cfi_row_at(const struct cfi_table *table, const struct cfi_function *function,
		uint64_t address, struct cfi_row *row, uint64_t *end)
{
	struct run run; /* not zeroed, as the remembered rows are most of it */

	run.table = table;
	run.function = function;
	run.address = function->start;
	run.now = (struct state){ .cfa_register = NO_REGISTER };
	run.initial = run.now.row;
	run.instruction_count = run.remembered_count = 0;
	if (!follow(&run, function->common_program, address))
		return false;
	run.initial = run.now.row;
	if (!follow(&run, function->program, address))
		return false;
	*row = run.now.row;
	*end = run.address > address ? MIN(run.address, function->end) : function->end;
	return true;
}

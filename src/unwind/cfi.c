#include "unwind/cfi.h"

#include <dwarf.h>
#include <errno.h>

#include "unwind/cfi_limits.h"
#include "unwind/layout.h"

#define EXPRESSION_OPS_MAX 256
/* The room that dwarf_frame_register() wants for the rules that it spells out itself. */
#define SIMPLE_OPS_MAX 3

struct compiler {
	const struct abi *abi;
	Dwarf_Frame *row;
	struct expressions *expressions;
	bool out_of_memory;
};

enum column {
	COLUMN_UNDEFINED,
	COLUMN_SAME,
	COLUMN_LOCATED
};

static void open_table(struct cfi_table *table, struct image *image, enum cfi_source source)
{
	Elf *elf = source == CFI_DEBUG_FILE ? image_debug_elf(image) : image_elf(image);
	GElf_Shdr header;
	Elf_Scn *section;

	table->opened = true;
	if (!elf)
		return;
	if (source == CFI_EH_FRAME) {
		if (cfi_within_limits(elf, layout_section(elf, ".eh_frame", &header), true))
			table->frames = dwarf_getcfi_elf(elf);
		return;
	}
	/* Opening the DWARF inflates every compressed section, so look first. */
	section = layout_section(elf, ".debug_frame", &header);
	if (!section)
		section = layout_section(elf, ".zdebug_frame", &header);
	table->dwarf = section ? dwarf_begin_elf(elf, DWARF_C_READ, NULL) : NULL;
	if (table->dwarf && cfi_within_limits(elf, section, false))
		table->frames = dwarf_getcfi(table->dwarf);
}

void cfi_close(struct cfi *cfi)
{
	for (int source = 0; source < CFI_SOURCE_COUNT; source++) {
		struct cfi_table *table = &cfi->tables[source];

		if (table->dwarf)
			dwarf_end(table->dwarf);
		else if (table->frames)
			dwarf_cfi_end(table->frames);
	}
}

/* Returns the row for a site, which the caller frees, or NULL. */
static Dwarf_Frame *find_row(struct cfi *cfi, const struct site *site, uint64_t *address)
{
	if (!image_link_address(site->image, site_lookup_offset(site), address))
		return NULL;
	for (int source = 0; source < CFI_SOURCE_COUNT; source++) {
		struct cfi_table *table = &cfi->tables[source];
		Dwarf_Frame *row;

		if (!table->opened)
			open_table(table, site->image, source);
		if (table->frames && !dwarf_cfi_addrframe(table->frames, *address, &row))
			return row;
		image_check_memory(site->image);
	}
	return NULL;
}

static bool fits_offset(uint64_t value)
{
	return (int64_t)value == (int32_t)value;
}

/* Recognizes an operation that yields a general register plus an offset. */
static bool as_register(const struct abi *abi, const Dwarf_Op *op, struct location *location)
{
	uint64_t base = op->number, offset = op->atom == DW_OP_bregx ? op->number2 : 0;

	if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31) {
		base = op->atom - DW_OP_breg0;
		offset = op->number;
	} else if (op->atom != DW_OP_bregx && op->atom != DW_OP_regx) {
		return false;
	}
	if (base >= abi->register_count || !fits_offset(offset))
		return false;
	*location = location_register(base, (int32_t)offset);
	return true;
}

static struct location as_expression(struct compiler *compiler, const Dwarf_Op *ops, size_t count,
				     enum location_kind kind)
{
	size_t number = compiler->expressions->list.count;

	if (count > EXPRESSION_OPS_MAX || number > INT32_MAX)
		return (struct location){ .kind = LOCATION_LOST };
	if (!array_push(&compiler->expressions->list, (struct expression){ ops, count })) {
		compiler->out_of_memory = true;
		return (struct location){ .kind = LOCATION_LOST };
	}
	return (struct location){ .kind = kind, .offset = number };
}

static struct location compile_cfa(struct compiler *compiler)
{
	struct location location = { .kind = LOCATION_LOST };
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_frame_cfa(compiler->row, &ops, &count) || !count)
		return location;
	/* A lone operation may live in the row, which is about to be freed. */
	if (count == 1) {
		as_register(compiler->abi, ops, &location);
		return location;
	}
	if (count == 2 && ops[1].atom == DW_OP_deref &&
	    as_register(compiler->abi, ops, &location)) {
		location.kind = LOCATION_AT_REGISTER;
		return location;
	}
	return as_expression(compiler, ops, count, LOCATION_EXPRESSION);
}

static enum column compile_column(struct compiler *compiler, int number, struct location *location)
{
	Dwarf_Op simple[SIMPLE_OPS_MAX], *ops;
	size_t count;
	bool is_value;

	*location = (struct location){ .kind = LOCATION_LOST };
	if (dwarf_frame_register(compiler->row, number, simple, &ops, &count))
		return COLUMN_LOCATED;
	if (!count)
		return ops ? COLUMN_UNDEFINED : COLUMN_SAME;
	is_value = ops[count - 1].atom == DW_OP_stack_value;
	count -= is_value;
	if (ops == simple && ops->atom == DW_OP_regx) {
		as_register(compiler->abi, ops, location);
	} else if (ops == simple) {
		uint64_t offset = count > 1 ? ops[1].number : 0;

		if (fits_offset(offset))
			*location = (struct location){ .kind = is_value ? LOCATION_CFA
									: LOCATION_AT_CFA,
						       .offset = (int32_t)offset };
	} else if (count == 2 && as_register(compiler->abi, &ops[1], location)) {
		/* The first operation only pushes the CFA. */
		location->kind = is_value ? LOCATION_REGISTER : LOCATION_AT_REGISTER;
	} else {
		*location = as_expression(compiler, ops, count,
					  is_value ? LOCATION_EXPRESSION : LOCATION_AT_EXPRESSION);
	}
	return COLUMN_LOCATED;
}

/* The stack pointer follows from the CFA, unless the rule really puts it somewhere else. */
static bool is_usual_sp(const struct abi *abi, const struct rule *rule,
			const struct location *location)
{
	if (location->kind == LOCATION_LOST || location->kind == LOCATION_CFA)
		return true;
	return abi->cfa_bias_bytes && !rule->signal;
}

static void compile_row(struct compiler *compiler, struct rule *rule)
{
	const struct abi *abi = compiler->abi;
	int return_column = dwarf_frame_info(compiler->row, NULL, NULL, &rule->signal);
	enum column returns;

	if (return_column < 0)
		return;
	returns = compile_column(compiler, return_column, &rule->return_address);
	if (returns == COLUMN_UNDEFINED) {
		rule->kind = RULE_ROOT;
		return;
	}
	if (returns == COLUMN_SAME && return_column < abi->register_count)
		rule->return_address = location_register(return_column, 0);
	rule->kind = RULE_STEP;
	rule->cfa = compile_cfa(compiler);
	/* libdw also says "undefined" of registers that a function never mentions, and in some
	 * versions of rbx. As in libgcc, those keep their values. */
	for (int number = 0; number < abi->register_count; number++) {
		struct location location;

		if (number == return_column ||
		    compile_column(compiler, number, &location) != COLUMN_LOCATED)
			continue;
		if (number != abi->sp || !is_usual_sp(abi, rule, &location))
			rule_save(rule, number, location);
	}
}

int cfi_rule(struct cfi *cfi, const struct abi *abi, const struct site *site,
	     struct expressions *expressions, struct rule *rule)
{
	struct compiler compiler = { .abi = abi, .expressions = expressions };
	uint64_t address;

	compiler.row = find_row(cfi, site, &address);
	if (!compiler.row)
		return 0;
	compile_row(&compiler, rule);
	image_check_memory(site->image);
	free(compiler.row);
	return compiler.out_of_memory ? -ENOMEM : 1;
}

int cfi_inner_rule(struct cfi *cfi, const struct abi *abi, const struct site *site,
		   struct expressions *expressions, struct rule *rule)
{
	struct compiler compiler = { .abi = abi, .expressions = expressions };
	Dwarf_CFI *frames = cfi->tables[CFI_EH_FRAME].frames;
	Dwarf_Addr end = 0;
	bool signal = true, inner;
	uint64_t address;

	if (!frames || cfi->arch != abi->arch ||
	    !image_link_address(site->image, site_lookup_offset(site), &address) ||
	    dwarf_cfi_addrframe(frames, address, &compiler.row))
		return 0;
	inner = dwarf_frame_info(compiler.row, NULL, &end, &signal) >= 0 && !signal &&
		address + !site->exact < end;
	if (inner)
		compile_row(&compiler, rule);
	free(compiler.row);
	return compiler.out_of_memory ? -ENOMEM : inner;
}

uint64_t cfi_extent(struct cfi *cfi, const struct site *site)
{
	uint64_t address;
	Dwarf_Frame *row = find_row(cfi, site, &address);
	Dwarf_Addr end = 0;

	if (!row)
		return 0;
	dwarf_frame_info(row, NULL, &end, NULL);
	free(row);
	return end > address ? end - address : 0;
}

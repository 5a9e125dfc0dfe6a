#include "unwind/cfi.h"

#include <dwarf.h>
#include <errno.h>

#include "unwind/cfi_row.h"

/* What a table says of one address. */
struct finding {
	const struct cfi_table *table;
	uint64_t address, row_end;
	struct cfi_function function;
	struct cfi_row row;
};

struct compiler {
	const struct abi *abi;
	const struct finding *finding;
	struct expressions *expressions;
	bool out_of_memory;
};

static void open_next_table(struct cfi *cfi, struct image *image)
{
	enum cfi_source source = cfi->opened_count++;
	Elf *elf = source == CFI_DEBUG_FILE ? image_debug_elf(image) : image_elf(image);
	struct cfi_table *table = &cfi->tables[source];

	if (!(source == CFI_EH_FRAME ? cfi_table_open_eh_frame(table, elf)
				     : cfi_table_open_debug_frame(table, elf)))
		errno = ENOMEM;
	image_check_memory(image);
}

void cfi_close(struct cfi *cfi)
{
	for (int source = 0; source < CFI_SOURCE_COUNT; source++)
		cfi_table_close(&cfi->tables[source]);
}

static bool find_in(const struct cfi_table *table, struct finding *finding)
{
	finding->table = table;
	return cfi_table_find(table, finding->address, &finding->function) &&
	       cfi_row_at(table, &finding->function, finding->address, &finding->row,
			  &finding->row_end);
}

static bool find(struct cfi *cfi, const struct site *site, struct finding *finding)
{
	if (!image_link_address(site->image, site_lookup_offset(site), &finding->address))
		return false;
	for (int source = 0; source < CFI_SOURCE_COUNT; source++) {
		if (source == cfi->opened_count)
			open_next_table(cfi, site->image);
		if (find_in(&cfi->tables[source], finding))
			return true;
	}
	return false;
}

/* Recognizes an expression that is a register plus an offset, or what is stored there. */
static bool simplify(struct cursor code, struct location *location)
{
	bool in_memory = location->kind == LOCATION_AT_EXPRESSION;
	uint8_t base = cursor_u8(&code) - DW_OP_breg0;
	int64_t offset = cursor_sleb128(&code);

	if (!in_memory && cursor_left(&code) && *code.at == DW_OP_deref)
		in_memory = cursor_u8(&code);
	if (code.overrun || cursor_left(&code) || base >= REGISTERS_MAX ||
	    offset != (int32_t)offset)
		return false;
	*location = (struct location){ .kind = in_memory ? LOCATION_AT_REGISTER : LOCATION_REGISTER,
				       .base = base,
				       .offset = (int32_t)offset };
	return true;
}

static struct location compile_location(struct compiler *compiler, struct location location,
					bool is_cfa)
{
	static const struct location lost = { .kind = LOCATION_LOST };
	struct expression expression = { compiler->finding->table->contents, !is_cfa };
	size_t number = compiler->expressions->list.count;
	struct location simple = location;
	uint64_t size_bytes;

	if (location.kind == LOCATION_REGISTER && location.base >= compiler->abi->register_count)
		return lost;
	if (location.kind != LOCATION_EXPRESSION && location.kind != LOCATION_AT_EXPRESSION)
		return location;
	cursor_take(&expression.code, (uint64_t)location.offset);
	size_bytes = cursor_uleb128(&expression.code);
	expression.code.end = expression.code.at + size_bytes;
	if (simplify(expression.code, &simple) && simple.base < compiler->abi->register_count)
		return simple;
	if (number > INT32_MAX || !array_push(&compiler->expressions->list, expression)) {
		compiler->out_of_memory = true;
		return lost;
	}
	return (struct location){ .kind = location.kind, .offset = (int32_t)number };
}

/* The stack pointer follows from the CFA, unless the rule really puts it somewhere else. */
static bool is_usual_sp(const struct abi *abi, const struct rule *rule,
			const struct location *location)
{
	if (location->kind == LOCATION_LOST || location->kind == LOCATION_CFA)
		return true;
	return abi->cfa_bias_bytes && !rule->signal;
}

static int compile(const struct abi *abi, const struct finding *finding,
		   struct expressions *expressions, struct rule *rule)
{
	struct compiler compiler = { .abi = abi, .finding = finding, .expressions = expressions };
	uint64_t return_column = finding->function.return_column;
	uint32_t return_bit = return_column < REGISTERS_MAX ? UINT32_C(1) << return_column : 0;
	const struct cfi_row *row = &finding->row;

	rule->signal = finding->function.signal;
	rule->kind = row->undefined & return_bit ? RULE_ROOT : RULE_STEP;
	if (rule->kind == RULE_ROOT)
		return 1;
	if (row->located & return_bit)
		rule->return_address =
			compile_location(&compiler, row->columns[return_column], false);
	else if (return_column < abi->register_count)
		rule->return_address = location_register(return_column, 0);
	rule->cfa = compile_location(&compiler, row->cfa, true);
	/* As in libgcc, an undefined register keeps its value. */
	for (unsigned int number = 0; number < abi->register_count; number++) {
		struct location location;

		if (number == return_column || !(row->located >> number & 1))
			continue;
		location = compile_location(&compiler, row->columns[number], false);
		if (number != abi->sp || !is_usual_sp(abi, rule, &location))
			rule_save(rule, number, location);
	}
	return compiler.out_of_memory ? -ENOMEM : 1;
}

int cfi_rule(struct cfi *cfi, const struct abi *abi, const struct site *site,
	     struct expressions *expressions, struct rule *rule)
{
	struct finding finding;

	return find(cfi, site, &finding) ? compile(abi, &finding, expressions, rule) : 0;
}

int cfi_inner_rule(struct cfi *cfi, const struct abi *abi, const struct site *site,
		   struct expressions *expressions, struct rule *rule)
{
	struct finding finding;

	if (cfi->arch != abi->arch ||
	    !image_link_address(site->image, site_lookup_offset(site), &finding.address) ||
	    !find_in(&cfi->tables[CFI_EH_FRAME], &finding) || finding.function.signal ||
	    finding.address + !site->exact >= finding.function.end)
		return 0;
	return compile(abi, &finding, expressions, rule);
}

uint64_t cfi_extent(struct cfi *cfi, const struct site *site)
{
	struct finding finding;

	return find(cfi, site, &finding) ? finding.row_end - finding.address : 0;
}

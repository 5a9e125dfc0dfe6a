/* Inlined functions and source lines. A compilation unit is walked once, when an address first
 * falls in it; after that a look-up is a binary search. */
#include <dwarf.h>

#include "symbols/debug_info.h"
#include "symbols/jit.h"

/* DW_AT_GNU_discriminator, which dwarf.h lacks. */
#define ATTRIBUTE_DISCRIMINATOR 0x2136

enum {
	NESTING_MAX = 512
};

/* A function, or one inlined copy of a function. */
struct scope {
	Dwarf_Die die;
	uint32_t caller; /* 1 + the number of the scope that it was inlined into, or zero */
	bool named;
	const char *function, *linkage_name;
	/* With lines. */
	const char *file;
	uint32_t line;
	uint64_t entry_offset;
};

struct unit {
	Dwarf_Die die;	   /* has the line table */
	Dwarf_Die content; /* the same, or the unit in a .dwo file */
	ARRAY(struct scope) scopes;
	struct spans ranges; /* of the scopes */
	bool by_llvm;
};

struct source_index {
	struct debug_info info;
	bool lines;
	struct table units; /* by the offset of their DIE */
	Dwarf_Aranges *aranges;
	bool listed;
	ARRAY(Dwarf_Die) all_units;
	struct spans unit_ranges;
};

/* Returns whether the DIE has any code. */
static bool add_ranges(struct spans *spans, Dwarf_Die *die, size_t item)
{
	size_t before = spans->all.count;
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
		/* Linkers move code that they discard to address zero or one. */
		if (start > 1 && start < end && !spans_add(spans, start, end, item))
			break;
	}
	return spans->all.count > before;
}

/* Returns 1 + the number of the new scope, or zero if the DIE has no code. */
static uint32_t add_scope(struct unit *unit, Dwarf_Die *die, uint32_t caller)
{
	struct scope scope = { .die = *die, .caller = caller };

	if (!array_reserve(&unit->scopes, unit->scopes.count + 1) ||
	    !add_ranges(&unit->ranges, die, unit->scopes.count) ||
	    !array_push(&unit->scopes, scope))
		return 0;
	return (uint32_t)unit->scopes.count;
}

static void add_children(struct unit *unit, Dwarf_Die *parent, uint32_t caller, int depth)
{
	Dwarf_Die die;

	if (depth > NESTING_MAX || dwarf_child(parent, &die))
		return;
	do {
		switch (dwarf_tag(&die)) {
		case DW_TAG_subprogram:
			/* Even one without code may hold a local class whose methods have some. */
			if (!dwarf_hasattr(&die, DW_AT_declaration))
				add_children(unit, &die, add_scope(unit, &die, 0), depth + 1);
			break;
		case DW_TAG_inlined_subroutine:
			if (caller)
				add_children(unit, &die, add_scope(unit, &die, caller) ?: caller,
					     depth + 1);
			break;
		case DW_TAG_lexical_block:
		case DW_TAG_try_block:
		case DW_TAG_catch_block:
		case DW_TAG_namespace:
		case DW_TAG_module:
		case DW_TAG_class_type:
		case DW_TAG_structure_type:
		case DW_TAG_union_type:
		case DW_TAG_enumeration_type:
			add_children(unit, &die, caller, depth + 1);
			break;
		default:
			break;
		}
	} while (!dwarf_siblingof(&die, &die));
}

static const char *string_attribute(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static bool is_by_llvm(Dwarf_Die *unit)
{
	const char *producer = string_attribute(unit, DW_AT_producer);

	return producer && (strstr(producer, "clang") || strstr(producer, "LLVM"));
}

static struct unit *get_unit(struct source_index *index, Dwarf_Die *die)
{
	struct unit *unit = table_get_pointer(&index->units, dwarf_dieoffset(die), 0);
	Dwarf_Die split = { 0 };
	uint8_t type = 0;

	if (unit)
		return unit;
	unit = calloc(1, sizeof(*unit));
	if (!unit || !table_put_pointer(&index->units, dwarf_dieoffset(die), 0, unit)) {
		free(unit);
		return NULL;
	}
	dwarf_cu_info(die->cu, NULL, &type, NULL, &split, NULL, NULL, NULL);
	unit->die = *die;
	unit->content = type == DW_UT_skeleton && split.addr ? split : *die;
	unit->by_llvm = is_by_llvm(&unit->content);
	add_children(unit, &unit->content, 0, 0);
	spans_sort(&unit->ranges);
	spans_link(&unit->ranges);
	return unit;
}

static void list_units(struct source_index *index)
{
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;

	index->listed = true;
	while (!dwarf_get_units(index->info.dwarf, unit, &unit, NULL, NULL, &die, NULL)) {
		if (!array_push(&index->all_units, die))
			break;
		if (die.addr)
			add_ranges(&index->unit_ranges, &die, index->all_units.count - 1);
	}
	spans_sort(&index->unit_ranges);
	spans_link(&index->unit_ranges);
}

static struct unit *find_unit(struct source_index *index, uint64_t address)
{
	Dwarf_Arange *range = dwarf_getarange_addr(index->aranges, address);
	const struct span *span;
	Dwarf_Addr start;
	Dwarf_Off offset;
	Dwarf_Die die;

	if (range && !dwarf_getarangeinfo(range, &start, NULL, &offset) && start > 1 &&
	    dwarf_offdie(index->info.dwarf, offset, &die))
		return get_unit(index, &die);
	/* Clang writes no .debug_aranges, and one binary may mix compilers. */
	if (!index->listed)
		list_units(index);
	span = spans_first(&index->unit_ranges, address);
	return span ? get_unit(index, &index->all_units.items[span->item]) : NULL;
}

/* A scope is numbered after the one around it. */
static struct scope *innermost_scope(const struct unit *unit, uint64_t address)
{
	uint32_t number = 0;

	for (const struct span *span = spans_first(&unit->ranges, address); span;
	     span = spans_next(&unit->ranges, span, address))
		number = MAX(number, span->item + 1);
	return number ? &unit->scopes.items[number - 1] : NULL;
}

static uint32_t number_attribute(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word value;

	return dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &value)
		       ? 0
		       : (uint32_t)value;
}

static void name_scope(struct names *names, struct scope *scope)
{
	const char *name = string_attribute(&scope->die, DW_AT_linkage_name)
				   ?: string_attribute(&scope->die, DW_AT_MIPS_linkage_name)
				   ?: string_attribute(&scope->die, DW_AT_name);

	scope->named = true;
	scope->linkage_name = name ? names_add(names, name) : NULL;
	scope->function = names_demangle(names, scope->linkage_name);
}

static const char *full_path(struct names *names, struct unit *unit, const char *file)
{
	const char *folder = string_attribute(&unit->die, DW_AT_comp_dir);
	char path[PATH_MAX];

	if (!file)
		return NULL;
	if (file[0] != '/' && folder && folder[0] == '/' &&
	    format_path(path, "%s/%s", folder, file))
		file = path;
	return names_add(names, file);
}

/* The inverse of image_link_address(). */
static bool offset_of(const struct image *image, uint64_t address, uint64_t *offset)
{
	if (image->info.kind == IMAGE_KERNEL) {
		*offset = address + image->relocation;
		return true;
	}
	for (size_t i = 0; i < image->segments.all.count; i++) {
		const struct segment *segment = &image->segments.all.items[i];

		if (address - segment->address < segment->size_bytes) {
			*offset = address - segment->address + segment->offset;
			return true;
		}
	}
	return false;
}

/* libdw's dwarf_decl_file() takes file zero for none, but in DWARF 5 it is the unit's own. */
static const char *declaring_file(Dwarf_Die *die)
{
	Dwarf_Attribute attribute;
	Dwarf_Files *files;
	Dwarf_Word number;
	Dwarf_Half version;
	Dwarf_Die unit;

	if (dwarf_formudata(dwarf_attr_integrate(die, DW_AT_decl_file, &attribute), &number) ||
	    dwarf_cu_info(attribute.cu, &version, NULL, &unit, NULL, NULL, NULL, NULL) ||
	    (!number && version < 5) || dwarf_getsrcfiles(&unit, &files, NULL))
		return NULL;
	return dwarf_filesrc(files, number, NULL, NULL);
}

static void locate_scope(struct image *image, struct unit *unit, struct scope *scope)
{
	Dwarf_Addr base, entry = 0, end;

	scope->file = full_path(&image->machine->names, unit, declaring_file(&scope->die));
	scope->line = number_attribute(&scope->die, DW_AT_decl_line);
	/* A function in several parts starts with the one that is listed first. */
	if (dwarf_entrypc(&scope->die, &entry) || dwarf_haspc(&scope->die, entry) != 1) {
		for (ptrdiff_t at = 0;
		     (at = dwarf_ranges(&scope->die, at, &base, &entry, &end)) > 0 && entry == end;)
			;
	}
	offset_of(image, entry, &scope->entry_offset);
}

static void locate_instruction(struct names *names, struct unit *unit, uint64_t address,
			       struct source_frame *frame)
{
	Dwarf_Line *row = dwarf_getsrc_die(&unit->die, address);
	unsigned int discriminator = 0;
	int line = 0;

	if (!row)
		return;
	dwarf_lineno(row, &line);
	dwarf_linediscriminator(row, &discriminator);
	frame->file = full_path(names, unit, dwarf_linesrc(row, NULL, NULL));
	frame->line = (uint32_t)line;
	frame->discriminator = discriminator;
}

static void locate_call(struct names *names, struct unit *unit, struct scope *callee,
			struct source_frame *frame)
{
	uint32_t file = number_attribute(&callee->die, DW_AT_call_file);
	Dwarf_Files *files;

	if (dwarf_hasattr(&callee->die, DW_AT_call_file) &&
	    !dwarf_getsrcfiles(&unit->die, &files, NULL))
		frame->file = full_path(names, unit, dwarf_filesrc(files, file, NULL, NULL));
	frame->line = number_attribute(&callee->die, DW_AT_call_line);
	frame->discriminator = number_attribute(&callee->die, ATTRIBUTE_DISCRIMINATOR);
}

static void forget_units(struct source_index *index)
{
	for (size_t i = 0; i < index->units.capacity; i++) {
		struct unit *unit = (struct unit *)(uintptr_t)index->units.slots[i].value;

		if (!unit)
			continue;
		array_free(&unit->scopes);
		spans_free(&unit->ranges);
		free(unit);
	}
	table_free(&index->units);
	array_free(&index->all_units);
	spans_free(&index->unit_ranges);
	index->aranges = NULL;
	index->listed = false;
}

static struct source_index *get_index(struct image *image, bool lines)
{
	struct source_index *index = image->source;

	if (!index || (lines && !index->lines)) {
		index = image->source = index ? index : calloc(1, sizeof(*index));
		if (!index)
			return NULL;
		forget_units(index);
		debug_info_end(&index->info);
		index->lines = lines;
		if (debug_info_open(&index->info, image, lines) &&
		    dwarf_getaranges(index->info.dwarf, &index->aranges, NULL))
			index->aranges = NULL;
	}
	return index->info.dwarf ? index : NULL;
}

static size_t dwarf_source(struct image *image, uint64_t offset, bool lines,
			   struct source_frame frames[SOURCE_FRAMES_MAX])
{
	struct names *names = &image->machine->names;
	struct scope *scope, *callee = NULL;
	struct source_index *index;
	struct unit *unit;
	uint64_t address;
	size_t count = 0;

	if (!image_link_address(image, offset, &address) || !(index = get_index(image, lines)) ||
	    !(unit = find_unit(index, address)))
		return 0;
	for (scope = innermost_scope(unit, address); scope; callee = scope,
	    scope = scope->caller ? &unit->scopes.items[scope->caller - 1] : NULL) {
		/* When there are too many, the last place goes to the outermost. */
		struct source_frame *frame =
			&frames[count < SOURCE_FRAMES_MAX ? count++ : count - 1];

		if (!scope->named) {
			name_scope(names, scope);
			if (index->lines)
				locate_scope(image, unit, scope);
		}
		*frame = (struct source_frame){ .function = scope->function,
						.linkage_name = scope->linkage_name,
						.function_line = scope->line,
						.function_file = scope->file,
						.copy = (uintptr_t)scope,
						.entry_offset = scope->entry_offset,
						.by_llvm = unit->by_llvm };
		if (lines && callee)
			locate_call(names, unit, callee, frame);
	}
	if (!lines)
		return count;
	if (!count)
		frames[0] =
			(struct source_frame){ 0 }; /* assembly may have lines and no functions */
	locate_instruction(names, unit, address, &frames[0]);
	return count ? count : frames[0].file != NULL;
}

size_t image_source(struct image *image, uint64_t offset, bool lines,
		    struct source_frame frames[SOURCE_FRAMES_MAX])
{
	size_t count = 0;

	if (image->info.kind != IMAGE_JIT)
		count = dwarf_source(image, offset, lines, frames);
	else if (lines)
		count = jitdump_source(image, offset, frames);
	image_check_memory(image);
	return count;
}

/* Rows of code that the linker discarded lie outside every range that list_units() kept. */
static bool unit_has(const struct source_index *index, size_t unit, uint64_t address)
{
	const struct span *span = spans_first(&index->unit_ranges, address);

	while (span && span->item != unit)
		span = spans_next(&index->unit_ranges, span, address);
	return span;
}

static int add_rows(struct image *image, size_t unit, struct spans *spans)
{
	Dwarf_Die *die = &image->source->all_units.items[unit];
	Dwarf_Lines *rows;
	size_t count;

	if (!die->addr || dwarf_getsrclines(die, &rows, &count))
		return 0;
	for (size_t i = 0; i + 1 < count; i++) {
		Dwarf_Line *row = dwarf_onesrcline(rows, i);
		Dwarf_Addr start, end;
		uint64_t offset;
		bool is_end;

		if (!dwarf_lineendsequence(row, &is_end) && !is_end &&
		    !dwarf_lineaddr(row, &start) &&
		    !dwarf_lineaddr(dwarf_onesrcline(rows, i + 1), &end) && start < end &&
		    unit_has(image->source, unit, start) && offset_of(image, start, &offset) &&
		    !spans_add(spans, offset, offset + (end - start), 0))
			return -ENOMEM;
	}
	return 0;
}

int image_line_spans(struct image *image, struct spans *spans)
{
	struct source_index *index = image_elf(image) ? get_index(image, true) : NULL;

	if (index && !index->listed)
		list_units(index);
	for (size_t i = 0; index && i < index->all_units.count; i++) {
		if (add_rows(image, i, spans))
			return -ENOMEM;
	}
	return 0;
}

void source_index_free(struct source_index *source)
{
	if (!source)
		return;
	forget_units(source);
	debug_info_close(&source->info);
	free(source);
}

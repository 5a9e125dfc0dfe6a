#include "unwind/cfi_table.h"

#include <dwarf.h>

#include "unwind/layout.h"

enum {
	POINTER_FORMAT_MASK = 0x0f,
	AUGMENTATION_MAX_LETTERS = 16,
	HEADER_VERSION = 1,
	HEADER_PAIR_BYTES = 2 * sizeof(int32_t),
	/* Rules name their expressions by a signed 32-bit offset. */
	CONTENTS_MAX_BYTES = INT32_MAX,
};

struct entry {
	struct cursor body;
	bool is_cie;
	uint64_t cie_offset;
	uint64_t next_offset;
};

static uint64_t take_number(const struct cfi_table *table, struct cursor *cursor, uint8_t encoding)
{
	switch (encoding & POINTER_FORMAT_MASK) {
	case DW_EH_PE_absptr:
	case DW_EH_PE_signed:
		return table->word_bytes == sizeof(uint32_t) ? cursor_u32(cursor)
							     : cursor_u64(cursor);
	case DW_EH_PE_uleb128:
		return cursor_uleb128(cursor);
	case DW_EH_PE_sleb128:
		return (uint64_t)cursor_sleb128(cursor);
	case DW_EH_PE_udata2:
		return cursor_u16(cursor);
	case DW_EH_PE_sdata2:
		return (uint64_t)(int16_t)cursor_u16(cursor);
	case DW_EH_PE_udata4:
		return cursor_u32(cursor);
	case DW_EH_PE_sdata4:
		return (uint64_t)(int32_t)cursor_u32(cursor);
	case DW_EH_PE_udata8:
	case DW_EH_PE_sdata8:
		return cursor_u64(cursor);
	default:
		cursor->overrun = true;
		return 0;
	}
}

static uint64_t wrap(const struct cfi_table *table, uint64_t address)
{
	return table->word_bytes == sizeof(uint32_t) ? (uint32_t)address : address;
}

static uint64_t take_address(const struct cfi_table *table, struct cursor *cursor, uint8_t encoding,
			     uint64_t own_address)
{
	unsigned int base = encoding & ~POINTER_FORMAT_MASK;
	uint64_t number = take_number(table, cursor, encoding);

	cursor->overrun |= base && base != DW_EH_PE_pcrel;
	return wrap(table, number + (base ? own_address : 0));
}

static uint64_t offset_of(const struct cfi_table *table, const struct cursor *cursor)
{
	return (uint64_t)(cursor->at - table->contents.at);
}

uint64_t cfi_table_take_address(const struct cfi_table *table, struct cursor *cursor,
				uint8_t encoding)
{
	return take_address(table, cursor, encoding, table->address + offset_of(table, cursor));
}

static struct cursor take_part(struct cursor *cursor, uint64_t size_bytes)
{
	const uint8_t *start = cursor_take(cursor, size_bytes);

	return cursor_over(start ?: cursor->at, start ? size_bytes : 0, cursor->swap);
}

static bool read_entry(const struct cfi_table *table, uint64_t offset, struct entry *entry)
{
	struct cursor rest = table->contents;
	uint64_t size_bytes, id, id_offset;
	bool wide;

	cursor_take(&rest, offset);
	size_bytes = cursor_u32(&rest);
	wide = size_bytes == UINT32_MAX;
	if (wide)
		size_bytes = cursor_u64(&rest);
	id_offset = offset_of(table, &rest);
	entry->body = take_part(&rest, size_bytes);
	entry->next_offset = offset_of(table, &rest);
	if (table->is_eh_frame) {
		id = cursor_u32(&entry->body);
		entry->is_cie = !id;
		entry->cie_offset = id_offset - id;
	} else {
		id = wide ? cursor_u64(&entry->body) : cursor_u32(&entry->body);
		entry->is_cie = id == (wide ? UINT64_MAX : UINT32_MAX);
		entry->cie_offset = id;
	}
	return !rest.overrun;
}

/* The data of an unknown letter has no known size, so the letters after it cannot be read. */
static bool read_augmentation(const struct cfi_table *table, const char *letters,
			      struct cursor data, struct cfi_function *function)
{
	for (; *letters && strchr("RLPSBG", *letters); letters++) {
		if (*letters == 'R')
			function->pointer_encoding = cursor_u8(&data);
		else if (*letters == 'L')
			cursor_u8(&data);
		else if (*letters == 'P')
			take_number(table, &data, cursor_u8(&data));
		function->signal |= *letters == 'S';
	}
	return !data.overrun && !strchr(letters, 'R');
}

/* Sets `sized` if the FDEs have augmentation data too. */
static bool read_cie(const struct cfi_table *table, uint64_t offset, struct cfi_function *function,
		     bool *sized)
{
	struct cursor *body, start;
	struct entry entry;
	const char *letters;
	uint8_t version;

	if (!read_entry(table, offset, &entry) || !entry.is_cie)
		return false;
	body = &entry.body;
	version = cursor_u8(body);
	start = cursor_over(body->at, MIN(cursor_left(body), AUGMENTATION_MAX_LETTERS), false);
	letters = cursor_string(&start);
	cursor_take(body, strlen(letters) + 1);
	if (start.overrun || (version != 1 && version != 3 && version != 4))
		return false;
	/* The sizes of an address and of a segment selector. */
	if (version == 4 && (cursor_u8(body) != table->word_bytes || cursor_u8(body)))
		return false;
	function->code_unit = cursor_uleb128(body);
	function->data_unit = (uint64_t)cursor_sleb128(body);
	function->return_column = version == 1 ? cursor_u8(body) : cursor_uleb128(body);
	*sized = *letters == 'z';
	if (*sized) {
		if (!read_augmentation(table, letters + 1, take_part(body, cursor_uleb128(body)),
				       function))
			return false;
	} else if (!strcmp(letters, "S")) {
		function->signal = true;
	} else if (*letters) {
		return false;
	}
	function->common_program = *body;
	return !body->overrun;
}

static bool read_function(const struct cfi_table *table, const struct entry *entry,
			  struct cfi_function *function)
{
	struct cursor *body = &function->program;
	bool sized;

	*function = (struct cfi_function){ .program = entry->body };
	if (entry->is_cie || !read_cie(table, entry->cie_offset, function, &sized))
		return false;
	function->start = cfi_table_take_address(table, body, function->pointer_encoding);
	function->end = function->start + take_number(table, body, function->pointer_encoding);
	if (sized)
		cursor_take(body, cursor_uleb128(body));
	return !body->overrun;
}

static int compare_starts(const void *left, const void *right)
{
	const struct cfi_start *a = left, *b = right;

	return a->address != b->address ? COMPARE(a->address, b->address)
					: COMPARE(b->offset, a->offset);
}

/* A linker leaves the entries of the functions that it drops at address zero. */
static bool make_index(struct cfi_table *table)
{
	struct cfi_function function;
	struct entry entry;

	for (uint64_t offset = 0; read_entry(table, offset, &entry); offset = entry.next_offset) {
		if (read_function(table, &entry, &function) && function.start &&
		    function.start < function.end &&
		    !array_push(&table->starts, (struct cfi_start){ function.start, offset }))
			return false;
	}
	array_sort(&table->starts, compare_starts);
	return true;
}

static struct cursor file_part(Elf *elf, uint64_t offset, uint64_t size_bytes)
{
	bool fits = offset <= INT64_MAX && size_bytes <= CONTENTS_MAX_BYTES;

	return layout_cursor(
		elf,
		fits ? elf_getdata_rawchunk(elf, (int64_t)offset, size_bytes, ELF_T_BYTE) : NULL);
}

/* Returns the address of the .eh_frame, or zero. Linkers write one kind of index only. */
static uint64_t read_header(struct cfi_table *table, Elf *elf)
{
	uint8_t version, address_encoding, count_encoding, pair_encoding;
	uint64_t address, count;
	struct cursor header;
	const uint8_t *pairs;
	GElf_Phdr segment;

	if (!layout_segment(elf, PT_GNU_EH_FRAME, &segment))
		return 0;
	header = file_part(elf, segment.p_offset, segment.p_filesz);
	version = cursor_u8(&header);
	address_encoding = cursor_u8(&header);
	count_encoding = cursor_u8(&header);
	pair_encoding = cursor_u8(&header);
	address =
		take_address(table, &header, address_encoding, segment.p_vaddr + sizeof(uint32_t));
	if (header.overrun || version != HEADER_VERSION)
		return 0;
	count = take_number(table, &header, count_encoding);
	pairs = cursor_take_array(&header, count, HEADER_PAIR_BYTES);
	if (!header.overrun && pair_encoding == (DW_EH_PE_datarel | DW_EH_PE_sdata4)) {
		table->header_pairs = cursor_over(pairs, count * HEADER_PAIR_BYTES, header.swap);
		table->header_address = segment.p_vaddr;
	}
	return address;
}

/* Without section headers, only the end of its segment bounds the table. */
static struct cursor rest_of_segment(Elf *elf, uint64_t address)
{
	GElf_Phdr segment;

	for (int i = 0; address && gelf_getphdr(elf, i, &segment); i++) {
		uint64_t within = address - segment.p_vaddr;

		if (segment.p_type == PT_LOAD && within < segment.p_filesz)
			return file_part(elf, segment.p_offset + within, segment.p_filesz - within);
	}
	return layout_cursor(elf, NULL);
}

static bool finish(struct cfi_table *table)
{
	if (!cursor_left(&table->contents) || cursor_left(&table->contents) > CONTENTS_MAX_BYTES) {
		*table = (struct cfi_table){ 0 };
		return true;
	}
	if (cursor_left(&table->header_pairs) || make_index(table))
		return true;
	cfi_table_close(table);
	return false;
}

static uint8_t word_bytes_of(Elf *elf)
{
	return gelf_getclass(elf) == ELFCLASS32 ? sizeof(uint32_t) : sizeof(uint64_t);
}

bool cfi_table_open_eh_frame(struct cfi_table *table, Elf *elf)
{
	GElf_Shdr header;
	Elf_Scn *section = layout_section(elf, ".eh_frame", &header);

	table->is_eh_frame = true;
	table->word_bytes = word_bytes_of(elf);
	table->address = read_header(table, elf);
	if (section) {
		table->address = header.sh_addr;
		table->contents = layout_cursor(elf, elf_rawdata(section, NULL));
	} else {
		table->contents = rest_of_segment(elf, table->address);
	}
	return finish(table);
}

bool cfi_table_open_debug_frame(struct cfi_table *table, Elf *elf)
{
	GElf_Shdr header;
	Elf_Scn *section = layout_section(elf, ".debug_frame", &header);

	if (section && header.sh_flags & SHF_COMPRESSED && elf_compress(section, 0, 0) < 0)
		return true;
	/* Its name stays once it is inflated, so a failure may only mean that it was. */
	if (!section && (section = layout_section(elf, ".zdebug_frame", &header)))
		elf_compress_gnu(section, 0, 0);
	table->word_bytes = word_bytes_of(elf);
	table->contents = layout_cursor(elf, section ? elf_getdata(section, NULL) : NULL);
	return finish(table);
}

void cfi_table_close(struct cfi_table *table)
{
	array_free(&table->starts);
	*table = (struct cfi_table){ 0 };
}

static uint64_t header_field(const struct cfi_table *table, size_t pair, size_t field)
{
	const uint8_t *at =
		table->header_pairs.at + pair * HEADER_PAIR_BYTES + field * sizeof(int32_t);

	return wrap(table, table->header_address +
				   (uint64_t)(int32_t)load_u32(at, table->header_pairs.swap));
}

bool cfi_table_find(const struct cfi_table *table, uint64_t address, struct cfi_function *function)
{
	const struct cfi_start *starts = table->starts.items;
	size_t low = 0, high = table->starts.count;
	struct entry entry;
	uint64_t offset;

	if (!starts)
		high = cursor_left(&table->header_pairs) / HEADER_PAIR_BYTES;
	while (low < high) {
		size_t middle = (low + high) / 2;

		if ((starts ? starts[middle].address : header_field(table, middle, 0)) <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low)
		return false;
	offset = starts ? starts[low - 1].offset : header_field(table, low - 1, 1) - table->address;
	return read_entry(table, offset, &entry) && read_function(table, &entry, function) &&
	       address >= function->start && address < function->end;
}

#include "symbols/elf_symbols.h"
#include "symbols/jit.h"

const struct image_info *image_info(const struct image *image)
{
	return &image->info;
}

void image_check_memory(struct image *image)
{
	struct machine *machine = image->machine;

	if (errno != ENOMEM || machine->warned_of_memory)
		return;
	machine->warned_of_memory = true;
	notify(&machine->options.notifier,
	       "memory ran short while %s was read, so names, lines and stacks may be missing or "
	       "wrong; try again with more memory",
	       image->info.path);
}

static bool is_elf_file(const struct image *image)
{
	return image->info.kind == IMAGE_FILE || image->info.kind == IMAGE_VDSO;
}

static bool add_full_table(struct image *image, const struct binary *binary)
{
	struct symtab *table = &image->symbols;
	const struct binary *debug;

	if (binary && elf_symbols_add(table, binary, SHT_SYMTAB))
		return true;
	debug = image_debug_binary(image);
	if (debug && elf_symbols_add(table, debug, SHT_SYMTAB))
		return true;
	return binary && !binary_from_debugdata(&image->minidebug, binary) &&
	       elf_symbols_add(table, &image->minidebug, SHT_SYMTAB);
}

static void load_elf_symbols(struct image *image)
{
	const struct binary *binary = image_binary(image);

	/* A debug file alone will do if the recording says how the binary was laid out. */
	if (!binary && !image->saved)
		return;
	if (!add_full_table(image, binary) && binary && image->info.kind != IMAGE_VDSO)
		image->state = IMAGE_STRIPPED;
	if (binary) {
		elf_symbols_add(&image->symbols, binary, SHT_DYNSYM);
		plt_symbols_add(&image->symbols, binary);
		if (!image_binary(image))
			symtab_free(&image->symbols); /* rewritten while it was being read */
	}
	symtab_finish(&image->symbols);
}

struct symtab *image_symtab(struct image *image)
{
	if (image->symbols_sought)
		return &image->symbols;
	image->symbols_sought = true;
	if (is_elf_file(image))
		load_elf_symbols(image);
	else if (image->info.kind == IMAGE_JIT)
		jit_symbols_load(image);
	else if (image->info.kind != IMAGE_OTHER)
		kernel_symbols_load(image, (struct image_places){ 0 }, &image->symbols);
	image_check_memory(image);
	return &image->symbols;
}

enum image_state image_state(struct image *image)
{
	if (image->saved && !image->symbols_sought)
		return image->saved->state;
	image_symtab(image);
	if (image->saved && image->state != IMAGE_OK && image->saved->state != IMAGE_OK)
		return image->saved->state;
	return image->state;
}

bool image_link_address(struct image *image, uint64_t offset, uint64_t *address)
{
	if (image->info.kind == IMAGE_KERNEL && image_binary(image)) {
		*address = offset - image->relocation;
		return true;
	}
	if (!is_elf_file(image))
		return false;
	if (image->saved && segments_address(&image->saved->segments, offset, address))
		return true;
	if (!image->segments.all.count)
		image_binary(image);
	return segments_address(&image->segments, offset, address);
}

bool image_table_address(struct image *image, uint64_t offset, uint64_t *address)
{
	*address = offset;
	return !is_elf_file(image) || image_link_address(image, offset, address);
}

/* `bias` leads from the table's addresses to offsets. */
static const struct symbol *symbol_of(struct machine *machine, const struct symtab *table,
				      const struct span *span, uint64_t bias)
{
	struct symtab_entry *entry = symtab_entry(table, span);
	struct symbol symbol;

	if (entry->symbol || !entry->name[0])
		return entry->symbol;
	symbol = (struct symbol){ .offset = span->start + bias,
				  .size_bytes = span->end - span->start,
				  .linkage_name = names_add(&machine->names, entry->name) };
	symbol.name = names_demangle(&machine->names, symbol.linkage_name);
	if (symbol.name)
		entry->symbol = arena_copy(&machine->arena, &symbol, sizeof(symbol));
	return entry->symbol;
}

/* Says whether a binary that was stripped while it was recorded has its symbols by now. */
static bool gained_symbols(struct image *image)
{
	const struct binary *binary;

	if (image->saved->state != IMAGE_STRIPPED)
		return false;
	if (!image->gain_checked) {
		image->gain_checked = true;
		binary = image_binary(image);
		image->gained = (binary && binary_has_section(binary, ".symtab")) ||
				image_debug_binary(image);
	}
	return image->gained;
}

const struct symbol *image_symbol(struct image *image, uint64_t offset, uint64_t time_ns)
{
	struct machine *machine = image->machine;
	const struct symtab *table = NULL;
	const struct span *span = NULL;
	const struct symbol *symbol;
	uint64_t address;

	if (!image_table_address(image, offset, &address))
		return NULL;
	if (image->saved) {
		table = &image->saved->symbols;
		span = symtab_find(table, &machine->names, address, time_ns);
		if (span && !symtab_entry(table, span)->name[0] && gained_symbols(image))
			span = NULL;
	}
	if (!span) {
		table = image_symtab(image);
		span = symtab_find(table, &machine->names, address, time_ns);
	}
	if (!span && image->info.kind == IMAGE_JIT && machine->options.live) {
		jit_symbols_refresh(image);
		span = symtab_find(table, &machine->names, address, time_ns);
	}
	symbol = span ? symbol_of(machine, table, span, offset - address) : NULL;
	image_check_memory(image);
	return symbol;
}

bool image_varies(struct image *image)
{
	if (image->info.kind != IMAGE_JIT)
		return false;
	if (image->machine->options.live)
		return true;
	return image->saved ? image->saved->symbols.timed : image_symtab(image)->timed;
}

Elf *image_elf(struct image *image)
{
	const struct binary *binary = image_binary(image);

	return binary ? binary->elf : NULL;
}

struct timespec image_modified(struct image *image)
{
	const struct binary *binary = image_binary(image);

	return binary ? binary->status.st_mtim : (struct timespec){ 0 };
}

Elf *image_debug_elf(struct image *image)
{
	const struct binary *debug = image_debug_binary(image);

	return debug ? debug->elf : NULL;
}

static size_t read_kernel(const struct image *image, uint64_t address, void *bytes,
			  size_t size_bytes)
{
	for (size_t i = 0; i < image->segments.all.count; i++) {
		const struct segment *segment = &image->segments.all.items[i];
		uint64_t within = address - image->relocation - segment->address;

		if (within < segment->size_bytes)
			return binary_read(&image->binary, segment->offset + within, bytes,
					   MIN(size_bytes, segment->size_bytes - within));
	}
	return 0;
}

size_t image_read(struct image *image, uint64_t offset, void *bytes, size_t size_bytes)
{
	if (!image_binary(image))
		return 0;
	if (image->info.kind == IMAGE_KERNEL)
		return read_kernel(image, offset, bytes, size_bytes);
	return binary_read(&image->binary, offset, bytes, size_bytes);
}

void image_free(struct image *image)
{
	source_index_free(image->source);
	jit_free(image->jit);
	symtab_free(&image->symbols);
	array_free(&image->segments.all);
	binary_close(&image->minidebug);
	binary_close(&image->debug);
	binary_close(&image->binary);
}

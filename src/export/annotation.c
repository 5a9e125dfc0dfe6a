#include "export/annotation.h"

#include <gelf.h>
#include <inttypes.h>
#include <stdio.h>

#include "export/annotation_regions.h"

enum {
	FUNCTION_MAX_BYTES = 8 << 20,
	MNEMONIC_COLUMNS = 7,
	WORD_BYTES = 4,
};

struct builder {
	struct annotation *annotation;
	struct annotator *annotator;
	enum arch arch;
	bool big_endian;
	uint64_t address; /* of the function, as linked */
	struct buffer code, text;
	struct table noted; /* source files, by path */
	const char *file;   /* of the instruction before */
	uint32_t line;
	struct source_file first_unread;
	size_t unread_count;
	struct sonde_error *error;
};

static int by_place(const void *left, const void *right)
{
	const struct hit *a = left, *b = right;

	return COMPARE(a->function, b->function) ?: COMPARE(a->offset, b->offset);
}

struct gathering {
	struct hit *of_site;
	const struct sonde_profile *profile;
	uint32_t event;
};

static int add_hit(void *context, const struct profile_stack *stack)
{
	const struct gathering *gathering = context;
	const struct sites *sites = &gathering->profile->sites;
	uint32_t site = site_outermost(sites, stack->self);
	struct hit *hit = &gathering->of_site[site];

	if (stack_context(gathering->profile, stack)->event != gathering->event)
		return 0;
	hit->offset = sites->list.items[site].offset;
	hit->function = sites->list.items[site].function;
	hit->samples += stack->samples;
	hit->weight += stack->weight;
	return 0;
}

int hits_gather(struct hits *hits, const struct sonde_profile *profile, uint32_t event)
{
	size_t kept = 0;

	hits->list.count = 0;
	if (!array_extend(&hits->list, profile->sites.list.count) ||
	    profile_each_stack(profile, add_hit,
			       &(struct gathering){ hits->list.items, profile, event }))
		return -ENOMEM;
	for (size_t i = 0; i < hits->list.count; i++) {
		if (hits->list.items[i].samples || hits->list.items[i].weight)
			hits->list.items[kept++] = hits->list.items[i];
	}
	hits->list.count = kept;
	array_sort(&hits->list, by_place);
	return 0;
}

static int explain_absence(const struct module *module, struct sonde_error *error)
{
	enum image_kind kind = module->image ? image_info(module->image)->kind : IMAGE_OTHER;
	const char *cause = "the recorded build is not on this machine";
	const char *remedy = "give the folder that holds it with --symfs";

	if (kind == IMAGE_KERNEL) {
		cause = "the kernel's image was not found";
		remedy = "install its debug package, or give it with --vmlinux";
	} else if (kind == IMAGE_MODULE || kind == IMAGE_JIT || kind == IMAGE_OTHER) {
		cause = "its code was made or relocated in memory";
		remedy = "'sonde report --sort symoff' shows the samples by address";
	} else if (kind == IMAGE_VDSO) {
		cause = "it is not the running kernel's";
		remedy = "annotate on the machine that made the recording";
	} else if (image_state(module->image) == IMAGE_MISMATCH) {
		cause = "the file is now another build";
		remedy = "give the folder that holds the recorded one with --symfs";
	}
	error_set(error, ENODATA, "cannot show the code of %s: %s", module->path, cause);
	error_remedy(error, "%s", remedy);
	return -ENODATA;
}

static int read_code(struct builder *builder, const struct module *module)
{
	const struct symbol *symbol = builder->annotation->symbol;
	Elf *elf = symbol ? image_elf(module->image) : NULL;
	GElf_Ehdr header;

	if (!elf || !gelf_getehdr(elf, &header) ||
	    !image_link_address(module->image, symbol->offset, &builder->address))
		return explain_absence(module, builder->error);
	builder->arch = arch_from_elf(header.e_machine);
	builder->big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
	if (builder->arch == ARCH_UNKNOWN)
		return fail(builder->error, ENODATA,
			    "cannot show the code of %s: its architecture is not supported",
			    module->path);
	if (!buffer_extend(&builder->code, MIN(symbol->size_bytes, FUNCTION_MAX_BYTES)))
		return fail_memory(builder->error);
	builder->code.size_bytes = image_read(module->image, symbol->offset, builder->code.bytes,
					      builder->code.size_bytes);
	return builder->code.size_bytes ? 0 : explain_absence(module, builder->error);
}

static const char *take_text(struct builder *builder)
{
	size_t length = builder->text.size_bytes;

	builder->text.size_bytes = 0;
	if (builder->text.failed)
		return NULL;
	return arena_string(&builder->annotation->texts, (const char *)builder->text.bytes, length);
}

static bool add_note(struct builder *builder)
{
	const char *note = take_text(builder);

	return note && array_push(&builder->annotation->notes, note);
}

static bool note_file(struct builder *builder, const struct source_file *file)
{
	struct timespec built = image_modified(builder->annotation->image);
	int order = COMPARE(file->modified.tv_sec, built.tv_sec)
			    ?: COMPARE(file->modified.tv_nsec, built.tv_nsec);

	if (table_get(&builder->noted, (uintptr_t)file->path, 0))
		return true;
	if (!table_put(&builder->noted, (uintptr_t)file->path, 0, 1))
		return false;
	if (file->problem && !builder->unread_count++)
		builder->first_unread = *file;
	if (file->problem || !built.tv_sec || order <= 0)
		return true;
	buffer_printf(&builder->text, "%s is newer than the binary, so its lines may not match",
		      file->path);
	return add_note(builder);
}

static bool note_unread_files(struct builder *builder)
{
	if (!builder->unread_count)
		return true;
	buffer_printf(&builder->text, "cannot read %s (%s)", builder->first_unread.path,
		      strerror(-builder->first_unread.problem));
	if (builder->unread_count > 1)
		buffer_printf(&builder->text, " and %zu more", builder->unread_count - 1);
	buffer_printf(&builder->text, "; sources are also looked for under --symfs");
	return add_note(builder);
}

/* Fills in an instruction's place in the source, and adds that line if it is a new one. */
static bool add_source(struct builder *builder, struct annotation_line *instruction)
{
	struct annotation *annotation = builder->annotation;
	struct source_frame frames[SOURCE_FRAMES_MAX];
	const struct source_file *file;
	struct annotation_line source;

	if (!image_source(annotation->image, instruction->offset, true, frames) ||
	    !frames[0].file || !frames[0].line)
		return true;
	instruction->file = frames[0].file;
	instruction->line = frames[0].line;
	if (builder->annotator->no_source ||
	    (builder->file == instruction->file && builder->line == instruction->line))
		return true;
	builder->file = instruction->file;
	builder->line = instruction->line;
	file = source_files_get(&builder->annotator->sources, instruction->file);
	if (!file || !note_file(builder, file))
		return false;
	source = (struct annotation_line){
		.text = source_file_line(file, instruction->line, &annotation->texts),
		.file = instruction->file,
		.line = instruction->line,
		.offset = instruction->offset,
	};
	return source.text && array_push(&annotation->lines, source);
}

static void name_target(struct builder *builder, struct annotation_line *line, uint64_t target)
{
	struct annotation *annotation = builder->annotation;
	uint64_t offset = target - line->address + line->offset, linked;
	const struct symbol *symbol;

	line->target_offset = offset;
	line->jumps_within = offset - annotation->symbol->offset < builder->code.size_bytes;
	/* In another segment, addresses and offsets may be apart by another amount. */
	if (!image_link_address(annotation->image, offset, &linked) || linked != target)
		return;
	symbol = line->jumps_within ? annotation->symbol
				    : image_symbol(annotation->image, offset, 0);
	if (symbol && symbol->offset == offset)
		buffer_printf(&builder->text, " <%s>", symbol->name);
	else if (symbol)
		buffer_printf(&builder->text, " <%s+0x%" PRIx64 ">", symbol->name,
			      offset - symbol->offset);
}

static void describe_data(const struct builder *builder, const uint8_t *bytes, size_t size_bytes,
			  uint64_t address, struct disassembly *data)
{
	bool is_word = size_bytes >= WORD_BYTES && address % WORD_BYTES == 0;
	bool swap = builder->big_endian ? SWAP_BIG_ENDIAN : SWAP_LITTLE_ENDIAN;

	*data = (struct disassembly){ .size_bytes = is_word ? WORD_BYTES : 1 };
	if (is_word)
		snprintf(data->text, sizeof(data->text), ".word 0x%08" PRIx32,
			 load_u32(bytes, swap));
	else
		snprintf(data->text, sizeof(data->text), ".byte 0x%02x", bytes[0]);
}

/* Going on after one byte would show instructions that are not there. */
static void describe_unknown(enum arch arch, const uint8_t *bytes, size_t size_bytes,
			     struct disassembly *unknown)
{
	size_t length = region_x86_length(arch, bytes, size_bytes), used = 0;

	for (size_t i = 0; i < length; i++)
		used += (size_t)snprintf(unknown->text + used, sizeof(unknown->text) - used,
					 "%s0x%02x", i ? ", " : ".byte ", bytes[i]);
	if (length)
		unknown->size_bytes = (uint8_t)length;
}

static bool add_instruction(struct builder *builder, size_t at, const struct disassembly *found)
{
	struct annotation_line line = { .offset = builder->annotation->symbol->offset + at,
					.address = builder->address + at,
					.size_bytes = found->size_bytes };
	int length = (int)strcspn(found->text, " ");

	if (!add_source(builder, &line))
		return false;
	buffer_printf(&builder->text, "%-*.*s%s", found->text[length] ? MNEMONIC_COLUMNS : 0,
		      length, found->text, found->text + length);
	if (found->has_target)
		name_target(builder, &line, found->target);
	line.text = take_text(builder);
	return line.text && array_push(&builder->annotation->lines, line);
}

static int add_region(struct builder *builder, enum region_kind kind, size_t at, size_t end)
{
	struct disassembler **disassembler =
		&builder->annotator->disassemblers[builder->arch][kind == REGION_THUMB];
	struct disassembly found;

	if (!*disassembler) {
		int result = disassembler_new(builder->arch, kind == REGION_THUMB, disassembler,
					      builder->error);

		if (result)
			return result;
		if (builder->annotator->intel_syntax)
			disassembler_use_intel_syntax(*disassembler);
	}
	for (; at < end; at += found.size_bytes) {
		const uint8_t *bytes = builder->code.bytes + at;

		if (kind == REGION_DATA)
			describe_data(builder, bytes, end - at, builder->address + at, &found);
		else
			disassemble(*disassembler, bytes, end - at, builder->address + at, &found);
		if (kind != REGION_DATA && !found.known)
			describe_unknown(builder->arch, bytes, end - at, &found);
		if (!add_instruction(builder, at, &found))
			return fail_memory(builder->error);
	}
	return 0;
}

static int add_regions(struct builder *builder)
{
	struct regions regions = { 0 };
	int result = 0;

	if (regions_find(&regions, builder->annotation->image, builder->arch, builder->address,
			 builder->code.size_bytes))
		result = fail_memory(builder->error);
	for (size_t i = 0; !result && i < regions.list.count; i++) {
		const struct region *region = &regions.list.items[i];
		size_t end = i + 1 < regions.list.count ? region[1].address - builder->address
							: builder->code.size_bytes;

		result = add_region(builder, region->kind, region->address - builder->address,
				    MIN(end, builder->code.size_bytes));
	}
	array_free(&regions.list);
	return result;
}

int annotation_build(struct annotation *annotation, struct annotator *annotator,
		     const struct sites *sites, uint32_t function, struct sonde_error *error)
{
	const struct function *wanted = &sites->functions.items[function];
	const struct module *module = &sites->modules.items[wanted->module];
	struct builder builder = { .annotation = annotation,
				   .annotator = annotator,
				   .error = error };
	int result;

	annotation_free(annotation);
	if (module->image && !wanted->name && image_elf(module->image)) {
		error_set(error, ENODATA, "cannot show code of %s that has no symbol",
			  module->path);
		error_remedy(error, "install its debug symbols, or give an unstripped copy with "
				    "--symfs");
		return -ENODATA;
	}
	annotation->image = module->image;
	annotation->symbol = module->image ? image_symbol(module->image, wanted->offset, 0) : NULL;
	result = read_code(&builder, module) ?: add_regions(&builder);
	if (!result && !note_unread_files(&builder))
		result = fail_memory(error);
	buffer_free(&builder.code);
	buffer_free(&builder.text);
	table_free(&builder.noted);
	return result;
}

size_t annotation_find(const struct annotation *annotation, uint64_t offset)
{
	size_t low = 0, high = annotation->lines.count;

	/* A line of source has the offset of the instruction after it, so the last match is that.
	 */
	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		if (annotation->lines.items[middle].offset <= offset)
			low = middle;
		else
			high = middle;
	}
	return low;
}

void annotation_count(struct annotation *annotation, const struct sites *sites,
		      const struct hit *hits, size_t count)
{
	annotation->samples = annotation->weight = 0;
	for (size_t i = 0; i < annotation->lines.count; i++)
		annotation->lines.items[i].samples = annotation->lines.items[i].weight = 0;
	for (const struct hit *hit = hits; hit < hits + count; hit++) {
		const struct function *function = &sites->functions.items[hit->function];
		const struct image *image = sites->modules.items[function->module].image;
		struct annotation_line *line;

		if (image != annotation->image || !function->name ||
		    function->offset != annotation->symbol->offset)
			continue;
		line = &annotation->lines.items[annotation_find(annotation, hit->offset)];
		line->samples += hit->samples;
		line->weight += hit->weight;
		annotation->samples += hit->samples;
		annotation->weight += hit->weight;
	}
}

void annotation_free(struct annotation *annotation)
{
	array_free(&annotation->lines);
	array_free(&annotation->notes);
	arena_free(&annotation->texts);
	*annotation = (struct annotation){ 0 };
}

void annotator_free(struct annotator *annotator)
{
	for (size_t arch = 0; arch < COUNT_OF(annotator->disassemblers); arch++) {
		disassembler_free(annotator->disassemblers[arch][0]);
		disassembler_free(annotator->disassemblers[arch][1]);
	}
	source_files_free(&annotator->sources);
}

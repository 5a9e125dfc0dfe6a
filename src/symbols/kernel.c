/* The symbols of the kernel and its modules, from kallsyms or vmlinux. */
#include <sys/utsname.h>
#include <unistd.h>

#include "base/file.h"
#include "symbols/elf_symbols.h"
#include "symbols/internal.h"
#include "symbols/kernel_cache.h"
#include "symbols/scan.h"

enum {
	KALLSYMS_MAX_BYTES = 256 * 1024 * 1024,
	READ_STEP_BYTES = 64 * 1024,
	NOTES_MAX_BYTES = 64 * 1024,
	/* How far the last symbol of a list is taken to reach. */
	LAST_SYMBOL_BYTES = 4096,
};

/* The kernel formats each line as it is read, so the file is read only as far as needed. */
struct kallsyms {
	struct buffer text;
	int fd;		 /* negative once everything is read */
	bool is_copy;	 /* of the recorded list, rather than that of the running kernel */
	bool whole_core; /* nothing went wrong while the kernel's own symbols were read */
};

struct line {
	uint64_t address;
	char type;
	const char *name, *module; /* not terminated; the module has its brackets */
	size_t name_length, module_length;
};

static struct build_id running_build_id(void)
{
	struct buffer notes = { 0 };
	struct build_id id = { 0 };

	if (!file_read("/sys/kernel/notes", NOTES_MAX_BYTES, &notes))
		build_id_from_notes(&id, cursor_over(notes.bytes, notes.size_bytes, false));
	buffer_free(&notes);
	return id;
}

bool kernel_is_running(const struct machine *machine)
{
	const struct machine_options *options = &machine->options;
	struct utsname system;

	if (options->live)
		return true;
	if (machine->kernel && machine->kernel->info.build_id.size_bytes) {
		struct build_id running = running_build_id();

		if (running.size_bytes)
			return build_id_equal(&running, &machine->kernel->info.build_id);
	}
	return options->os_release && !uname(&system) &&
	       !strcmp(system.release, options->os_release) &&
	       (options->arch == ARCH_UNKNOWN || options->arch == arch_of_host());
}

static struct kallsyms *open_kallsyms(struct machine *machine)
{
	const char *given = machine->options.kallsyms;
	struct kallsyms *kallsyms = machine->kallsyms;

	if (kallsyms || (!given && !kernel_is_running(machine)))
		return kallsyms;
	kallsyms = machine->kallsyms = calloc(1, sizeof(*kallsyms));
	if (!kallsyms)
		return NULL;
	kallsyms->is_copy = given;
	kallsyms->fd = file_open_regular(given ? given : "/proc/kallsyms", NULL);
	if (kallsyms->fd < 0 && given)
		notify(&machine->options.notifier, "cannot read %s: %s; check --kallsyms", given,
		       strerror(-kallsyms->fd));
	return kallsyms;
}

int machine_embed_kallsyms(struct machine *machine, const void *text, size_t size_bytes)
{
	if (machine->kallsyms || machine->options.kallsyms || !size_bytes)
		return 0;
	machine->kallsyms = calloc(1, sizeof(*machine->kallsyms));
	if (!machine->kallsyms)
		return -ENOMEM;
	*machine->kallsyms = (struct kallsyms){ .fd = -1, .is_copy = true };
	buffer_add(&machine->kallsyms->text, text, size_bytes);
	buffer_add_u8(&machine->kallsyms->text, '\n');
	return machine->kallsyms->text.failed ? -ENOMEM : 0;
}

static bool read_more(struct kallsyms *kallsyms)
{
	struct buffer *text = &kallsyms->text;
	uint8_t *room;
	ssize_t got = 0;

	if (kallsyms->fd < 0)
		return false;
	room = text->size_bytes < KALLSYMS_MAX_BYTES ? buffer_extend(text, READ_STEP_BYTES) : NULL;
	if (room) {
		got = TEMP_FAILURE_RETRY(read(kallsyms->fd, room, READ_STEP_BYTES));
		text->size_bytes -= READ_STEP_BYTES - (size_t)MAX(got, 0);
	}
	if (got > 0)
		return true;
	close(kallsyms->fd);
	kallsyms->fd = -1;
	buffer_add_u8(text, '\n');
	return !text->failed;
}

/* "ADDRESS TYPE NAME", then for a module a tab and "[MODULE]". */
static bool parse_line(const char *text, const char *end, struct line *line)
{
	const char *at = text;

	*line = (struct line){ .address = scan_hex(&at, end) };
	end -= end > at && end[-1] == '\r';
	if (at == text || end - at < 4 || at[0] != ' ' || at[2] != ' ')
		return false;
	line->type = at[1];
	line->name = at + 3;
	line->name_length = (size_t)(end - line->name);
	if (end[-1] == ']' && (line->module = memchr(line->name, '[', line->name_length))) {
		line->module_length = (size_t)(end - line->module);
		line->name_length -= MIN(line->module_length + 1, line->name_length);
	}
	return line->name_length;
}

/* The line is borrowed until the next call. */
static bool next_line(struct kallsyms *kallsyms, size_t *position, struct line *line)
{
	for (;;) {
		size_t left = kallsyms->text.size_bytes - *position;
		const char *start = left ? (const char *)kallsyms->text.bytes + *position : NULL;
		const char *end = left ? memchr(start, '\n', left) : NULL;

		if (!end) {
			if (!read_more(kallsyms))
				return false;
			continue;
		}
		*position += (size_t)(end + 1 - start);
		if (parse_line(start, end, line))
			return true;
	}
}

static bool text_is(const char *text, size_t length, const char *wanted)
{
	return text && strlen(wanted) == length && !memcmp(text, wanted, length);
}

/* Finds how far the recorded kernel was from the listed one. Returns false if that is hidden. */
static bool find_shift(const struct machine *machine, struct kallsyms *kallsyms, uint64_t *shift)
{
	size_t position = 0;
	struct line line;

	*shift = 0;
	while (next_line(kallsyms, &position, &line)) {
		if (!line.address && (line.type == 'T' || line.type == 't'))
			return false;
		if (!line.address)
			continue;
		if (!machine->reference_name)
			return true;
		if (text_is(line.name, line.name_length, machine->reference_name)) {
			*shift = machine->reference_address - line.address;
			return true;
		}
	}
	return false;
}

static bool is_code(const struct line *line)
{
	return strchr("TtWw", line->type) && line->name[0] != '$';
}

/* Data gets no name here, but it ends the function before it. */
static bool add_line(struct symtab *table, const struct line *line, uint64_t shift, uint64_t end)
{
	struct symtab_entry entry = { .name = line->name, .unsized = true };
	uint64_t start = line->address + shift;

	if (line->name[0] == '$' || line->type == 'A' || line->type == 'a' || start >= end)
		return true;
	return symtab_add_copy(table, start, is_code(line) ? end - start : 0, entry,
			       is_code(line) ? line->name_length : 0);
}

static void load_core(struct kallsyms *kallsyms, uint64_t shift, uint64_t highest,
		      struct symtab *table)
{
	/* The kernel lists its own symbols in order, but a copy may have been edited. */
	bool in_order = !kallsyms->is_copy, added = true;
	size_t position = 0;
	struct line line;

	while (added && next_line(kallsyms, &position, &line)) {
		added = line.module || add_line(table, &line, shift, UINT64_MAX);
		if (in_order && (line.module || (line.address + shift > highest && is_code(&line))))
			break;
	}
	kallsyms->whole_core = added && !kallsyms->text.failed && highest == UINT64_MAX;
	spans_sort(&table->spans);
	if (table->spans.all.count) {
		struct span *last = &table->spans.all.items[table->spans.all.count - 1];

		last->end = last->start + MIN(last->end - last->start, LAST_SYMBOL_BYTES);
	}
}

/* Modules move each time they are loaded, so their symbols hold only at the recorded place. */
static void load_module(struct image *image, struct kallsyms *kallsyms, struct symtab *table)
{
	uint64_t lowest = UINT64_MAX;
	size_t position = 0;
	struct line line;

	while (next_line(kallsyms, &position, &line)) {
		if (!text_is(line.module, line.module_length, image->info.name))
			continue;
		if (is_code(&line))
			lowest = MIN(lowest, line.address);
		if (line.address >= image->start && !add_line(table, &line, 0, image->end))
			break;
	}
	if (lowest == UINT64_MAX) {
		image->state = IMAGE_MISSING;
	} else if (lowest - image->start >= LAST_SYMBOL_BYTES) {
		symtab_free(table);
		image_mismatch(image, "has been loaded again since the recording",
			       "pass a copy of the recorded /proc/kallsyms with --kallsyms");
	}
}

static bool load_vmlinux(struct image *image, struct symtab *table)
{
	const struct binary *binary = image->info.kind == IMAGE_KERNEL ? image_binary(image) : NULL;

	if (!binary || !elf_symbols_add(table, binary, SHT_SYMTAB))
		return false;
	for (size_t i = 0; i < table->spans.all.count; i++) {
		table->spans.all.items[i].start += image->relocation;
		table->spans.all.items[i].end += image->relocation;
	}
	image->state = IMAGE_OK;
	return true;
}

static bool load_kallsyms(struct image *image, uint64_t highest, struct symtab *table)
{
	struct machine *machine = image->machine;
	struct kallsyms *kallsyms = open_kallsyms(machine);
	uint64_t shift;

	if (!kallsyms) {
		image->state = image->state == IMAGE_OK ? IMAGE_MISSING : image->state;
		return false;
	}
	/* Without the recorded address of a symbol, there is no telling where the kernel was. */
	if (!find_shift(machine, kallsyms, &shift) ||
	    (!machine->reference_name && !machine->options.live && !kallsyms->is_copy)) {
		image->state = IMAGE_RESTRICTED;
		return false;
	}
	image->state = IMAGE_OK;
	if (image->info.kind == IMAGE_KERNEL)
		load_core(kallsyms, shift, highest, table);
	else
		load_module(image, kallsyms, table);
	return true;
}

static bool find_cache(const struct image *image, struct kernel_cache *cache)
{
	const struct machine *machine = image->machine;
	struct build_id id = image->info.build_id;

	if (image->info.kind != IMAGE_KERNEL || machine->options.vmlinux ||
	    machine->options.kallsyms || (machine->kallsyms && machine->kallsyms->is_copy) ||
	    !kernel_is_running(machine))
		return false;
	if (!id.size_bytes)
		id = running_build_id();
	return kernel_cache_find(cache, &id, machine->reference_name, machine->reference_address);
}

void kernel_symbols_load(struct image *image, struct image_places wanted, struct symtab *table)
{
	const struct machine_options *options = &image->machine->options;
	uint64_t highest = wanted.count ? wanted.items[wanted.count - 1].offset : UINT64_MAX;
	struct kernel_cache cache;
	bool cacheable, listed = false;

	if (options->live && image->info.kind == IMAGE_KERNEL && !image->info.build_id.size_bytes)
		image->info.build_id = running_build_id();
	cacheable = find_cache(image, &cache);
	if (cacheable && kernel_cache_load(&cache, wanted, table)) {
		image->state = IMAGE_OK;
		return;
	}
	if (!options->vmlinux || !load_vmlinux(image, table)) {
		listed = load_kallsyms(image, cacheable ? UINT64_MAX : highest, table);
		if (!listed && !options->live)
			load_vmlinux(image, table);
	}
	symtab_finish(table);
	if (cacheable && listed && image->machine->kallsyms->whole_core)
		kernel_cache_store(&cache, table);
}

void kallsyms_free(struct kallsyms *kallsyms)
{
	if (!kallsyms)
		return;
	if (kallsyms->fd >= 0)
		close(kallsyms->fd);
	buffer_free(&kallsyms->text);
	free(kallsyms);
}

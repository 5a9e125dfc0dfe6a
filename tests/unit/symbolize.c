/* Lets the Python tests put questions to a machine: one command a line, one answer a line.
 * Fields are separated by tabs, numbers are hexadecimal, and notices go to standard error.
 *
 *   map|kernel PATH START SIZE OFFSET [BUILD-ID [INODE MAJOR MINOR]]
 *   symbol ADDRESS [TIME]    source ADDRESS    inlines ADDRESS    state ADDRESS
 *   mark ADDRESS             save FILE         load FILE
 */
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>

#include "base/array.h"
#include "base/file.h"
#include "symbols/machine.h"

enum {
	FIELDS_MAX = 9
};

static uint32_t pid = 1;

static uint64_t number(const char *text)
{
	return text ? strtoull(text, NULL, 16) : 0;
}

static void print_notice(__attribute__((unused)) void *context, const char *text)
{
	fprintf(stderr, "%s\n", text);
}

static void map(struct machine *machine, char **fields, uint16_t mode)
{
	struct sideband record = { .type = PERF_RECORD_MMAP2,
				   .misc = mode,
				   .pid = pid,
				   .tid = pid,
				   .mmap = { .path = fields[1],
					     .start = number(fields[2]),
					     .size_bytes = number(fields[3]),
					     .file_offset = number(fields[4]),
					     .inode = number(fields[6]),
					     .major = number(fields[7]),
					     .minor = number(fields[8]),
					     .protection = PROT_EXEC } };
	struct build_id *id = &record.mmap.build_id;

	for (const char *at = fields[5]; at && *at && id->size_bytes < BUILD_ID_MAX_BYTES; at += 2)
		id->bytes[id->size_bytes++] = number((char[]){ at[0], at[1], 0 });
	printf("%d", machine_apply(machine, &record));
}

static void print_source(struct image *image, uint64_t offset, bool lines)
{
	struct source_frame frames[SOURCE_FRAMES_MAX];
	size_t count = image_source(image, offset, lines, frames);

	for (size_t i = 0; i < count; i++)
		printf("%s%s\t%s:%u", i ? "\t" : "", frames[i].function ?: "??",
		       frames[i].file ?: "??", frames[i].line);
}

static void look_up(struct machine *machine, char **fields)
{
	static const char *const states[] = { "ok", "missing", "mismatch", "stripped",
					      "restricted" };
	struct sonde_sample sample = { .pid = pid, .tid = pid, .ip = number(fields[1]) };
	const struct mapping *user = space_find(machine_task(machine, pid, pid)->space, sample.ip);
	const struct mapping *mapping =
		user ?: space_find(machine_kernel_space(machine), sample.ip);
	const struct symbol *symbol;
	uint64_t offset;

	if (!mapping)
		return;
	offset = mapping_offset(mapping, sample.ip);
	sample.misc = user ? PERF_RECORD_MISC_USER : PERF_RECORD_MISC_KERNEL;
	if (!strcmp(fields[0], "mark"))
		printf("%d", machine_mark_sample(machine, &sample));
	else if (!strcmp(fields[0], "state"))
		printf("%s", states[image_state(mapping->image)]);
	else if (strcmp(fields[0], "symbol") != 0)
		print_source(mapping->image, offset, !strcmp(fields[0], "source"));
	else if ((symbol = image_symbol(mapping->image, offset, number(fields[2]))))
		printf("%s\t%" PRIx64, symbol->name, offset - symbol->offset);
}

static void save(struct machine *machine, const char *path)
{
	struct buffer saved = { 0 };
	FILE *file = fopen(path, "we");

	printf("%d", machine_save_symbols(machine, &saved));
	if (!file || fwrite(saved.bytes, saved.size_bytes, 1, file) != 1 || fclose(file))
		abort();
	buffer_free(&saved);
}

static void load(struct machine *machine, const char *path)
{
	struct buffer saved = { 0 };

	printf("%d", file_read(path, SIZE_MAX, &saved)
			     ?: machine_load_symbols(machine, saved.bytes, saved.size_bytes, NULL));
	buffer_free(&saved);
}

static void answer(struct machine *machine, char *line)
{
	char *fields[FIELDS_MAX];

	line[strcspn(line, "\n")] = '\0';
	for (size_t i = 0; i < FIELDS_MAX; i++)
		fields[i] = strsep(&line, "\t");
	if (!strcmp(fields[0], "map"))
		map(machine, fields, PERF_RECORD_MISC_USER);
	else if (!strcmp(fields[0], "kernel"))
		map(machine, fields, PERF_RECORD_MISC_KERNEL);
	else if (!strcmp(fields[0], "save"))
		save(machine, fields[1]);
	else if (!strcmp(fields[0], "load"))
		load(machine, fields[1]);
	else
		look_up(machine, fields);
	putchar('\n');
	fflush(stdout);
}

static const char *option(char **arguments, const char *name)
{
	for (; arguments[0] && arguments[1]; arguments += 2) {
		if (!strcmp(arguments[0], name))
			return arguments[1];
	}
	return NULL;
}

int main(__attribute__((unused)) int argc, char **argv)
{
	struct machine_options options = { .arch = arch_from_name(option(argv + 1, "arch")),
					   .os_release = option(argv + 1, "release"),
					   .symfs = option(argv + 1, "symfs"),
					   .kallsyms = option(argv + 1, "kallsyms"),
					   .vmlinux = option(argv + 1, "vmlinux"),
					   .live = option(argv + 1, "live"),
					   .notifier = { .function = print_notice } };
	struct machine *machine;
	char line[8192];

	pid = number(option(argv + 1, "pid") ?: "7ffffff0");
	if (machine_new(&options, &machine))
		return 1;
	while (fgets(line, sizeof(line), stdin))
		answer(machine, line);
	machine_free(machine);
	return 0;
}

#include "recorder/existing.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>

#include "base/file.h"
#include "symbols/binary.h"

enum {
	LINE_BYTES = 1024,
	NOTES_LIMIT_BYTES = 1 << 16,
	COMM_BYTES = 16,
	/* Where both exist, _text and _stext are this close in /proc/kallsyms. */
	TEXT_SYMBOL_LINES = 64,
};

struct kernel_part {
	char name[80];
	uint64_t start;
	uint64_t size_bytes;
	struct build_id build_id;
};

struct kernel_parts {
	ARRAY(struct kernel_part) all;
};

static struct build_id read_build_id(const char *path)
{
	struct buffer notes = { 0 };
	struct build_id id = { 0 };

	if (!file_read(path, NOTES_LIMIT_BYTES, &notes))
		build_id_from_notes(&id, cursor_over(notes.bytes, notes.size_bytes, false));
	buffer_free(&notes);
	return id;
}

static FILE *open_in_proc(const char *root, const char *name)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/proc/%s", root, name);
	return fopen(path, "re");
}

/* The kernel takes 50 ms to list all its symbols, and these two are at the top. */
static bool find_text(const char *root, struct kernel_part *text)
{
	FILE *file = open_in_proc(root, "kallsyms");
	char line[LINE_BYTES], path[PATH_MAX];
	size_t lines_left = SIZE_MAX;

	if (!file)
		return false;
	while (lines_left-- && fgets(line, sizeof(line), file)) {
		const char *name = strrchr(line, ' ');
		bool is_text = name && !strcmp(name, " _text\n");

		if (!is_text && (!name || strcmp(name, " _stext\n") != 0))
			continue;
		text->start = strtoull(line, NULL, 16);
		snprintf(text->name, sizeof(text->name), "[kernel.kallsyms]%s",
			 is_text ? "_text" : "_stext");
		/* On s390 _text can be zero without being hidden; _stext then tells. */
		lines_left = is_text && text->start ? 0 : TEXT_SYMBOL_LINES;
	}
	fclose(file);
	snprintf(path, sizeof(path), "%s/sys/kernel/notes", root);
	text->build_id = read_build_id(path);
	text->size_bytes = UINT64_MAX - text->start;
	return text->start;
}

/* On s390x a module begins with tables of any size, and readers expect it to begin with its code.
 */
static void skip_to_code(const char *root, const char *name, struct kernel_part *module)
{
	char path[PATH_MAX], line[LINE_BYTES];
	uint64_t gap_bytes;

	snprintf(path, sizeof(path), "%s/sys/module/%s/sections/.text", root, name);
	if (file_read_line(path, line, sizeof(line)))
		return;
	gap_bytes = strtoull(line, NULL, 16) - module->start;
	if (gap_bytes < module->size_bytes) {
		module->start += gap_bytes;
		module->size_bytes -= gap_bytes;
	}
}

static bool find_modules(const struct backend *backend, struct kernel_parts *modules)
{
	const char *root = backend->root;
	FILE *file = open_in_proc(root, "modules");
	char line[4 * LINE_BYTES], name[64], path[PATH_MAX];
	bool fits = true;

	while (file && fits && fgets(line, sizeof(line), file)) {
		struct kernel_part module = { 0 };

		if (sscanf(line, "%63s %" SCNu64 " %*s %*s %*s %" SCNx64, name, &module.size_bytes,
			   &module.start) != 3 ||
		    !module.start)
			continue;
		snprintf(module.name, sizeof(module.name), "[%s]", name);
		snprintf(path, sizeof(path), "%s/sys/module/%s/notes/.note.gnu.build-id", root,
			 name);
		module.build_id = read_build_id(path);
		if (backend->arch == ARCH_S390X)
			skip_to_code(root, name, &module);
		fits = array_push(&modules->all, module);
	}
	if (file)
		fclose(file);
	return fits;
}

static int compare_parts(const void *a, const void *b)
{
	return COMPARE(((const struct kernel_part *)a)->start,
		       ((const struct kernel_part *)b)->start);
}

/* The kernel's own size is not known, and a module's includes data that may lie elsewhere. So each
 * part ends at the next, at the latest. */
static int add_part(struct archive *archive, const struct kernel_part *part,
		    const struct kernel_parts *modules, bool is_module, struct sonde_error *error)
{
	struct sideband sideband = {
		.type = part->build_id.size_bytes ? PERF_RECORD_MMAP2 : PERF_RECORD_MMAP,
		.misc = PERF_RECORD_MISC_KERNEL |
			(part->build_id.size_bytes ? PERF_RECORD_MISC_MMAP_BUILD_ID : 0),
		.pid = UINT32_MAX,
		.mmap = { .start = part->start,
			  .size_bytes = part->size_bytes,
			  .file_offset = is_module ? 0 : part->start,
			  .build_id = part->build_id,
			  .protection = PROT_READ | PROT_EXEC,
			  .path = part->name },
	};

	for (size_t i = 0; i < modules->all.count; i++) {
		uint64_t next = modules->all.items[i].start;

		if (next > part->start) {
			sideband.mmap.size_bytes = MIN(part->size_bytes, next - part->start);
			break;
		}
	}
	return archive_add_own(archive, &sideband, error);
}

int existing_kernel(struct archive *archive, const struct backend *backend,
		    const struct notifier *notifier, struct sonde_error *error)
{
	struct kernel_parts modules = { 0 };
	struct kernel_part text = { 0 };
	int result;

	if (!find_text(backend->root, &text)) {
		notify(notifier,
		       "kernel functions will have no names, as /proc/kallsyms hides their "
		       "addresses; get CAP_SYSLOG, or lower kernel.kptr_restrict");
		return 0;
	}
	result = find_modules(backend, &modules) ? 0 : fail_memory(error);
	array_sort(&modules.all, compare_parts);
	if (!result)
		result = add_part(archive, &text, &modules, false, error);
	for (size_t i = 0; !result && i < modules.all.count; i++)
		result = add_part(archive, &modules.all.items[i], &modules, true, error);
	array_free(&modules.all);
	return result;
}

int existing_command(struct archive *archive, pid_t pid, const char *program,
		     struct sonde_error *error)
{
	const char *slash = strrchr(program, '/');
	char name[COMM_BYTES];
	struct sideband sideband = {
		.type = PERF_RECORD_COMM, .pid = pid, .tid = pid, .comm.name = name
	};

	snprintf(name, sizeof(name), "%s", slash ? slash + 1 : program);
	return archive_add_own(archive, &sideband, error);
}

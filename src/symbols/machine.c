#include <sys/mman.h>
#include <sys/resource.h>

#include "symbols/jit.h"
#include "symbols/space.h"

/* Most descriptors are left to the caller, which needs one for each event on each CPU. */
static size_t descriptor_limit(void)
{
	struct rlimit limit = { 0 };

	getrlimit(RLIMIT_NOFILE, &limit);
	return MIN(limit.rlim_cur / 4, 1024);
}

static bool keep_option(struct machine *machine, const char **text)
{
	if (!*text)
		return true;
	*text = arena_string(&machine->arena, *text, strlen(*text));
	return *text;
}

int machine_new(const struct machine_options *options, struct machine **machine)
{
	struct machine *made = calloc(1, sizeof(*made));

	*machine = NULL;
	if (!made)
		return -ENOMEM;
	errno = 0; /* for image_check_memory() */
	made->options = *options;
	made->names.no_demangle = options->no_demangle;
	made->tasks.names = &made->names.pool;
	made->descriptor_limit = descriptor_limit();
	if (!keep_option(made, &made->options.os_release) ||
	    !keep_option(made, &made->options.symfs) ||
	    !keep_option(made, &made->options.kallsyms) ||
	    !keep_option(made, &made->options.vmlinux) ||
	    space_init(&made->kernel_space, &made->tasks.space_versions)) {
		machine_free(made);
		return -ENOMEM;
	}
	*machine = made;
	return 0;
}

void machine_free(struct machine *machine)
{
	if (!machine)
		return;
	for (size_t i = 0; i < machine->images.count; i++)
		image_free(machine->images.items[i]);
	for (size_t i = 0; i < machine->saved.count; i++)
		saved_image_free(machine->saved.items[i]);
	array_free(&machine->images);
	array_free(&machine->saved);
	table_free(&machine->images_by_identity);
	table_free(&machine->saved_by_identity);
	table_free(&machine->expected_build_ids);
	marks_free(machine->marks);
	kallsyms_free(machine->kallsyms);
	debuginfod_free(machine->debuginfod);
	space_release(&machine->kernel_space);
	tasks_free(&machine->tasks);
	names_free(&machine->names);
	arena_free(&machine->arena);
	free(machine);
}

static struct mapping identity_mapping(struct image *image, uint64_t start, uint64_t size_bytes)
{
	return (struct mapping){ .start = start,
				 .end = start + MIN(size_bytes, UINT64_MAX - start),
				 .image_offset = start,
				 .image = image,
				 .executable = true };
}

static int map_kernel(struct machine *machine, const struct sideband *record)
{
	struct image *image = catalog_kernel_image(machine, record);
	struct mapping mapping =
		identity_mapping(image, record->mmap.start, record->mmap.size_bytes);

	if (!image)
		return -ENOMEM;
	if (image->info.kind == IMAGE_MODULE)
		return space_map(&machine->kernel_space, &mapping);
	/* Old versions of perf, and any without privilege, give no range or one that takes in the
	 * modules. */
	if (!mapping.end)
		mapping.end = UINT64_MAX;
	return space_map_gaps(&machine->kernel_space, &mapping);
}

/* A runtime announces its jitdump by mapping it. */
static bool is_jitdump(const char *path)
{
	const char *name = strrchr(path, '/');

	if (!name || strncmp(name, "/jit-", strlen("/jit-")) != 0)
		return false;
	name += strlen("/jit-");
	return !strcmp(name + strspn(name, "0123456789"), ".dump");
}

static int map_user(struct machine *machine, const struct sideband *record)
{
	struct task *task = tasks_get(&machine->tasks, record->pid, record->tid);
	struct image *image = catalog_user_image(machine, record);
	struct mapping mapping =
		identity_mapping(image, record->mmap.start, record->mmap.size_bytes);

	if (!task || !image)
		return -ENOMEM;
	mapping.executable = record->mmap.protection & PROT_EXEC;
	/* Old kernels give the vdso's address as its offset. */
	if (image->info.kind != IMAGE_JIT)
		mapping.image_offset =
			image->info.kind == IMAGE_VDSO ? 0 : record->mmap.file_offset;
	if (image->saved)
		saved_image_place(image->saved, &mapping);
	if (is_jitdump(record->mmap.path)) {
		struct image *jit = catalog_jit_image(machine, record);

		if (!jit || jit_set_dump(jit, image->identity.path, record->time_ns))
			return -ENOMEM;
	} else if (machine->options.live && mapping.executable) {
		image_secure(image, record);
	}
	return space_map(task->space, &mapping);
}

static int apply_mmap(struct machine *machine, const struct sideband *record)
{
	switch (record->misc & PERF_RECORD_MISC_CPUMODE_MASK) {
	case PERF_RECORD_MISC_KERNEL:
		return map_kernel(machine, record);
	case PERF_RECORD_MISC_GUEST_KERNEL:
	case PERF_RECORD_MISC_GUEST_USER:
		return 0;
	default:
		return map_user(machine, record);
	}
}

static int apply_ksymbol(struct machine *machine, const struct sideband *record)
{
	struct mapping mapping =
		identity_mapping(NULL, record->ksymbol.start, record->ksymbol.size_bytes);

	if (record->ksymbol.flags & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER)
		return space_unmap(&machine->kernel_space, mapping.start, mapping.end);
	mapping.image = catalog_ksymbol_image(machine, record);
	return mapping.image ? space_map(&machine->kernel_space, &mapping) : -ENOMEM;
}

int machine_apply(struct machine *machine, const struct sideband *sideband)
{
	switch (sideband->type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		return apply_mmap(machine, sideband);
	case PERF_RECORD_COMM:
		return tasks_comm(&machine->tasks, sideband);
	case PERF_RECORD_FORK:
		return tasks_fork(&machine->tasks, sideband);
	case PERF_RECORD_EXIT:
		tasks_exit(&machine->tasks, sideband);
		return 0;
	case PERF_RECORD_KSYMBOL:
		return apply_ksymbol(machine, sideband);
	default:
		return 0;
	}
}

struct task *machine_task(struct machine *machine, uint32_t pid, uint32_t tid)
{
	return tasks_get(&machine->tasks, pid, tid);
}

void machine_learn_arch(struct machine *machine, enum arch arch)
{
	if (machine->options.arch == ARCH_UNKNOWN)
		machine->options.arch = arch;
}

struct space *machine_kernel_space(struct machine *machine)
{
	return &machine->kernel_space;
}

size_t machine_image_count(const struct machine *machine)
{
	return machine->images.count;
}

struct image *machine_image(const struct machine *machine, size_t index)
{
	return machine->images.items[index];
}

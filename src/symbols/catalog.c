/* From a record to its image, with the kind and the names that perf gives it. */
#include <stdio.h>
#include <sys/mman.h>

#include "symbols/internal.h"

enum {
	SHORT_NAME_MAX_BYTES = 256
};

static bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

static const char *intern(struct machine *machine, const char *text)
{
	return strpool_add(&machine->names.pool, text, strlen(text));
}

static const char *base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash && slash[1] ? slash + 1 : path;
}

uint64_t identity_hash(const struct identity *identity)
{
	uint64_t hash = hash_pair((uint64_t)identity->major << 32 | identity->minor,
				  hash_pair(identity->inode, identity->variant));

	return hash_pair(hash, hash_bytes(identity->build_id.bytes, identity->build_id.size_bytes));
}

int machine_expect_build_id(struct machine *machine, const char *path, const struct build_id *id,
			    bool padded)
{
	struct build_id *copy = arena_copy(&machine->arena, id, sizeof(*id));

	path = intern(machine, starts_with(path, KERNEL_PATH) ? KERNEL_PATH : path);
	if (!copy || !path)
		return -ENOMEM;
	copy->size_bytes = MIN(copy->size_bytes, BUILD_ID_MAX_BYTES);
	/* Linkers make IDs of 8, 16 and 20 bytes. */
	while (padded && copy->size_bytes >= 4 &&
	       !load_u32(copy->bytes + copy->size_bytes - 4, false))
		copy->size_bytes -= 4;
	return table_put_pointer(&machine->expected_build_ids, (uintptr_t)path, 0, copy) ? 0
											 : -ENOMEM;
}

static struct saved_image *find_saved(const struct machine *machine, const char *path,
				      uint64_t hash, uint64_t time_ns)
{
	const struct table *table = &machine->saved_by_identity;
	struct saved_image *saved = table_get_pointer(table, (uintptr_t)path, hash);

	while (saved && saved->since_ns > time_ns)
		saved = saved->earlier;
	/* Other recorders' symbols go by the path alone. */
	return saved ? saved : table_get_pointer(table, (uintptr_t)path, 0);
}

static struct build_id known_build_id(const struct image *image)
{
	const struct build_id *expected = table_get_pointer(&image->machine->expected_build_ids,
							    (uintptr_t)image->identity.path, 0);

	if (image->identity.build_id.size_bytes)
		return image->identity.build_id;
	if (image->saved && image->saved->build_id.size_bytes)
		return image->saved->build_id;
	/* The recording lists only the vdso of 64-bit tasks under this name. */
	if (!expected || (image->info.kind == IMAGE_VDSO && image->identity.variant))
		return (struct build_id){ 0 };
	return *expected;
}

/* A new inode generation is another file too, but records made from /proc lack it. */
static bool is_other_generation(const struct identity *a, const struct identity *b)
{
	return a->inode_generation && b->inode_generation &&
	       a->inode_generation != b->inode_generation;
}

static struct image *get_image(struct machine *machine, const struct sideband *record,
			       enum image_kind kind, struct identity identity, const char *name)
{
	uint64_t hash = identity_hash(&identity);
	struct image *image, *previous;
	struct saved_image *saved;

	identity.path = intern(machine, identity.path);
	if (!identity.path)
		return NULL;
	saved = find_saved(machine, identity.path, hash, record->time_ns);
	previous = table_get_pointer(&machine->images_by_identity, (uintptr_t)identity.path, hash);
	if (previous && previous->info.kind == kind && previous->saved == saved &&
	    !is_other_generation(&previous->identity, &identity) && !image_outdated(previous))
		return previous;

	image = arena_alloc(&machine->arena, sizeof(*image));
	if (!image)
		return NULL;
	*image = (struct image){ .info = { .index = (uint32_t)machine->images.count,
					   .kind = kind,
					   .path = names_add(&machine->names, identity.path),
					   .name = names_add(&machine->names, name) },
				 .machine = machine,
				 .identity = identity,
				 .pid = record->pid,
				 .since_ns = record->time_ns,
				 .saved = saved };
	image->info.build_id = known_build_id(image);
	image->replaces_another = previous;
	if (!image->info.path || !image->info.name || !array_push(&machine->images, image) ||
	    !table_put_pointer(&machine->images_by_identity, (uintptr_t)identity.path, hash, image))
		return NULL;
	return image;
}

static struct image *placed(struct image *image, const struct sideband *record)
{
	if (image && !image->end) {
		image->start = record->mmap.start;
		image->end = record->mmap.start + record->mmap.size_bytes;
	}
	return image;
}

struct image *catalog_jit_image(struct machine *machine, const struct sideband *record)
{
	char path[32], name[32];

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", (int32_t)record->pid);
	snprintf(name, sizeof(name), "[JIT] tid %d", (int32_t)record->pid);
	return get_image(machine, record, IMAGE_JIT, (struct identity){ .path = path }, name);
}

static bool is_anonymous(const char *path)
{
	static const char *const prefixes[] = {
		"//anon", "/dev/zero", "/anon_hugepage", "[stack",
		"/SYSV",  "[heap]",    "[anon:",	 "/memfd:doublemapper",
	};

	for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
		if (starts_with(path, prefixes[i]))
			return true;
	}
	return false;
}

struct image *catalog_user_image(struct machine *machine, const struct sideband *record)
{
	struct identity identity = { .path = record->mmap.path };
	enum arch arch = machine->options.arch;
	enum image_kind kind = IMAGE_OTHER;

	if (is_anonymous(identity.path)) {
		if (record->mmap.protection & PROT_EXEC)
			return catalog_jit_image(machine, record);
	} else if (!strcmp(identity.path, "[vdso]")) {
		kind = IMAGE_VDSO;
		identity.variant =
			record->mmap.start <= UINT32_MAX && arch != ARCH_I386 && arch != ARCH_ARM;
	} else if (identity.path[0] && identity.path[0] != '[') {
		kind = IMAGE_FILE;
		identity.build_id = record->mmap.build_id;
		if (!identity.build_id.size_bytes) {
			identity.major = record->mmap.major;
			identity.minor = record->mmap.minor;
			identity.inode = record->mmap.inode;
			identity.inode_generation = record->mmap.inode_generation;
		}
	}
	return placed(get_image(machine, record, kind, identity, base_name(identity.path)), record);
}

/* "/lib/modules/6.1/snd-pcm.ko.xz" is "[snd_pcm]". */
static void module_name(const char *path, char name[SHORT_NAME_MAX_BYTES])
{
	const char *base = base_name(path), *extension = strstr(base, ".ko");

	if (extension && base[0] != '[')
		snprintf(name, SHORT_NAME_MAX_BYTES, "[%.*s]", (int)(extension - base), base);
	else
		snprintf(name, SHORT_NAME_MAX_BYTES, "%s", base);
	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
}

struct image *catalog_kernel_image(struct machine *machine, const struct sideband *record)
{
	struct identity identity = { .path = record->mmap.path, .build_id = record->mmap.build_id };
	const char *reference = strchr(identity.path, ']');
	char name[SHORT_NAME_MAX_BYTES];

	if (!starts_with(identity.path, "[kernel.kallsyms")) {
		identity.variant = record->mmap.start;
		module_name(identity.path, name);
		return placed(get_image(machine, record, IMAGE_MODULE, identity, name), record);
	}
	/* The path ends in the name of a symbol, and the offset is that symbol's address. */
	if (reference && reference[1] && record->mmap.file_offset) {
		machine->reference_name = intern(machine, reference + 1);
		machine->reference_address = record->mmap.file_offset;
	}
	identity.path = KERNEL_PATH;
	machine->kernel = get_image(machine, record, IMAGE_KERNEL, identity, KERNEL_PATH);
	return placed(machine->kernel, record);
}

struct image *catalog_ksymbol_image(struct machine *machine, const struct sideband *record)
{
	struct identity identity = { .path = record->ksymbol.name,
				     .variant = record->ksymbol.start,
				     .inode = record->ksymbol.size_bytes };
	struct image *image = get_image(machine, record, IMAGE_MODULE, identity, identity.path);

	if (!image || image->symbols_sought)
		return image;
	image->symbols_sought = image->binary_sought = true;
	if (!symtab_add(&image->symbols, record->ksymbol.start, record->ksymbol.size_bytes,
			(struct symtab_entry){ .name = image->identity.path }))
		return NULL;
	symtab_finish(&image->symbols);
	return image;
}

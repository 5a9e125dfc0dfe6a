/* Finding the binary of an image, and making sure that it is the build that was recorded. */
#include <inttypes.h>
#include <linux/fs.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>
#include <time.h>

#include "symbols/elf_symbols.h"
#include "symbols/jit.h"
#include "symbols/vdso.h"

#define DELETED_SUFFIX " (deleted)"

/* How far the clock of the records may be from CLOCK_MONOTONIC: in any case, and by the drift that
 * NTP corrects. File times are as coarse as the kernel's tick. */
#define CLOCK_SLACK_NS (60 * (int64_t)NS_PER_SECOND)
enum {
	CLOCK_DRIFT_DIVISOR = 20000,
	TICK_NS = 10 * 1000 * 1000,
};

struct search {
	struct image *image;
	bool deleted;	     /* when it was mapped */
	const char *refusal; /* why a file that was found is not the one */
	bool id_doubted;
};

bool format_path(char path[PATH_MAX], const char *format, ...)
{
	va_list arguments;
	int length;

	va_start(arguments, format);
	length = vsnprintf(path, PATH_MAX, format, arguments);
	va_end(arguments);
	return length >= 0 && length < PATH_MAX;
}

void image_mismatch(struct image *image, const char *cause, const char *remedy)
{
	image->state = IMAGE_MISMATCH;
	if (!image->warned)
		notify(&image->machine->options.notifier, "%s %s; %s", image->info.path, cause,
		       remedy);
	image->warned = true;
}

static void refuse(struct image *image, const char *cause)
{
	char id[BUILD_ID_TEXT_BYTES], remedy[256];

	if (image->machine->options.live) {
		image_mismatch(image, cause, "its functions stay unnamed: record again");
		return;
	}
	build_id_text(&image->info.build_id, id);
	snprintf(remedy, sizeof(remedy), "%s: put the recorded build%s%s in a folder and pass %s",
		 image->saved ? "only the names in the recording are used" : "no names are used",
		 *id ? " " : "", id, image->info.kind == IMAGE_KERNEL ? "--vmlinux" : "--symfs");
	image_mismatch(image, cause, remedy);
}

static bool runs_on(enum arch code, enum arch kernel)
{
	return code == kernel || kernel == ARCH_UNKNOWN ||
	       (code == ARCH_I386 && kernel == ARCH_X86_64) ||
	       (code == ARCH_ARM && kernel == ARCH_ARM64) ||
	       /* A 32-bit recorder may report its own architecture. */
	       (code == ARCH_X86_64 && kernel == ARCH_I386) ||
	       (code == ARCH_ARM64 && kernel == ARCH_ARM);
}

/* Overlays and subvolumes show another device to stat() than the records have, so only a file on
 * the same device can be told to be another. */
static bool is_other_inode(const struct identity *identity, const struct binary *binary)
{
	long generation = 0; /* file systems store an int, at its start */
	uint32_t stored;

	if (!identity->inode || binary->status.st_dev != makedev(identity->major, identity->minor))
		return false;
	if (binary->status.st_ino != identity->inode)
		return true;
	if (!identity->inode_generation || ioctl(binary->fd, FS_IOC_GETVERSION, &generation))
		return false;
	stored = load_u32(&generation, false);
	return stored != (uint32_t)identity->inode_generation;
}

static int64_t timespec_ns(struct timespec time)
{
	const int64_t most_seconds = INT64_MAX / (int64_t)NS_PER_SECOND - 1;

	return MIN(MAX(time.tv_sec, 0), most_seconds) * (int64_t)NS_PER_SECOND + time.tv_nsec;
}

/* Since 1970, if the recording is of this boot. For one of an earlier boot it is too late. */
static int64_t first_mapped_ns(const struct image *image)
{
	struct timespec now = { 0 }, uptime = { 0 };

	clock_gettime(CLOCK_REALTIME, &now);
	clock_gettime(CLOCK_MONOTONIC, &uptime);
	return timespec_ns(now) - timespec_ns(uptime) +
	       (int64_t)MIN(image->since_ns, INT64_MAX / 4);
}

/* `cp -p` sets the time of modification back, so the inode's own time is better evidence. But that
 * moves with each new link too, such as the one in perf's cache, and it says nothing of a copy. */
static int64_t last_changed_ns(const struct image *image, const struct stat *status)
{
	bool only_name = status->st_ino == image->identity.inode && status->st_nlink == 1;

	return timespec_ns(only_name ? status->st_ctim : status->st_mtim);
}

static bool overwritten_since_mapped(const struct image *image, const struct stat *status)
{
	const struct machine_options *options = &image->machine->options;
	int64_t changed_ns = last_changed_ns(image, status), slack_ns = TICK_NS;

	/* A mapping that was there before the recording has no time. */
	if (status->st_ino != image->identity.inode || !image->since_ns || options->virtual_times ||
	    changed_ns <= options->started_ns)
		return false;
	if (!options->monotonic_times)
		slack_ns += (int64_t)(image->since_ns / CLOCK_DRIFT_DIVISOR) +
			    (options->started_ns ? 0 : CLOCK_SLACK_NS);
	return changed_ns > first_mapped_ns(image) + slack_ns;
}

/* perf reads build IDs when it finishes, so it lists the new one for a file that was replaced. */
static bool replaced_while_recording(const struct image *image, const struct binary *binary)
{
	int64_t finished_ns = image->machine->options.finished_ns;
	const struct stat *status = &binary->status;

	if (image->identity.build_id.size_bytes ||
	    (image->saved && image->saved->build_id.size_bytes))
		return false;
	if (is_other_inode(&image->identity, binary))
		return timespec_ns(status->st_ctim) >= first_mapped_ns(image) - CLOCK_SLACK_NS &&
		       (!finished_ns || timespec_ns(status->st_ctim) <= finished_ns);
	return overwritten_since_mapped(image, status) &&
	       (!finished_ns || last_changed_ns(image, status) <= finished_ns);
}

/* `in_place` says that the file is where it was recorded, so that its inode counts as evidence. */
static const char *refusal(struct search *search, const struct binary *binary, bool in_place)
{
	const struct image *image = search->image;

	if (image->info.build_id.size_bytes) {
		if (!build_id_equal(&image->info.build_id, &binary->build_id))
			return "is not the build that was recorded";
		search->id_doubted = in_place && replaced_while_recording(image, binary);
		return search->id_doubted ? "was replaced during the recording" : NULL;
	}
	if (!runs_on(arch_from_elf(binary->header.e_machine), image->machine->options.arch))
		return "is for another architecture than the recording";
	if (!in_place)
		return NULL;
	if (is_other_inode(&image->identity, binary) ||
	    overwritten_since_mapped(image, &binary->status) ||
	    (search->deleted && binary->status.st_ino != image->identity.inode) ||
	    (image->saved && image->saved->state == IMAGE_MISMATCH) ||
	    (image->secured && !same_contents_stamp(&image->secured_status, &binary->status)))
		return "was replaced after it was mapped";
	if (image->machine->options.finished_ns &&
	    last_changed_ns(image, &binary->status) > image->machine->options.finished_ns)
		return "has changed since the recording";
	return NULL;
}

static bool try_path(struct search *search, const char *path, bool in_place)
{
	struct image *image = search->image;
	const char *cause;

	if (binary_open(&image->binary, path))
		return false;
	cause = refusal(search, &image->binary, in_place);
	if (cause) {
		search->refusal = search->refusal ? search->refusal : cause;
		binary_close(&image->binary);
		return false;
	}
	image->found_path = arena_string(&image->machine->arena, path, strlen(path));
	return true;
}

static bool try_symfs(struct search *search, const char *file)
{
	const char *symfs = search->image->machine->options.symfs, *base = strrchr(file, '/');
	char path[PATH_MAX];

	return (format_path(path, "%s/%s", symfs, file) && try_path(search, path, false)) ||
	       (base && format_path(path, "%s%s", symfs, base) && try_path(search, path, false));
}

/* Takes a file only on positive evidence, and a refusal says nothing about the image. */
static bool try_strictly(struct image *image, const char *path)
{
	struct stat status;

	if (!image->info.build_id.size_bytes &&
	    (stat(path, &status) || status.st_ino != image->identity.inode))
		return false;
	return try_path(&(struct search){ .image = image }, path, true);
}

/* The process's own view holds files that are deleted or in another mount namespace.
 * map_files needs a capability, which the other two links do not. */
static bool try_process(struct search *search, const char *file)
{
	struct image *image = search->image;
	char rooted[PATH_MAX], path[PATH_MAX];

	if (!format_path(rooted, "/proc/%u/root%s", image->pid, file))
		return false;
	return try_strictly(image, rooted) ||
	       (format_path(path, "/proc/%u/map_files/%" PRIx64 "-%" PRIx64, image->pid,
			    image->start, image->end) &&
		try_strictly(image, path)) ||
	       (format_path(path, "/proc/%u/exe", image->pid) && try_strictly(image, path)) ||
	       try_path(search, rooted, true);
}

static bool find_file(struct search *search)
{
	struct image *image = search->image;
	const struct machine_options *options = &image->machine->options;
	size_t length = strlen(image->identity.path), suffix_length = strlen(DELETED_SUFFIX);
	char file[PATH_MAX];

	search->deleted = length > suffix_length &&
			  !strcmp(image->identity.path + length - suffix_length, DELETED_SUFFIX);
	if (!format_path(file, "%.*s", (int)(length - (search->deleted ? suffix_length : 0)),
			 image->identity.path))
		return false;
	if (options->symfs && try_symfs(search, file))
		return true;
	if (options->live && !image->secured && try_process(search, file)) {
		image->found_path = arena_string(&image->machine->arena, file, strlen(file));
		return true;
	}
	/* Under --symfs, a file of this machine serves only if its build ID vouches for it. */
	return (!options->symfs || image->info.build_id.size_bytes) && try_path(search, file, true);
}

static bool find_vdso(struct search *search)
{
	struct image *image = search->image;
	const struct buffer *saved = image->saved ? &image->saved->contents : NULL;

	if (image->binary.elf)
		return true;
	if (saved && saved->size_bytes)
		return !binary_from_copy(&image->binary, saved->bytes, saved->size_bytes);
	if (image->machine->options.symfs && try_symfs(search, image->identity.path))
		return true;
	if (image->identity.variant || !vdso_copy_own(&image->binary))
		return false;
	if (image->info.build_id.size_bytes
		    ? build_id_equal(&image->info.build_id, &image->binary.build_id)
		    : kernel_is_running(image->machine))
		return true;
	binary_close(&image->binary);
	return false;
}

static bool find_vmlinux(struct search *search)
{
	static const char *const places[] = { "%s/boot/vmlinux-%s",
					      "%s/lib/modules/%s/build/vmlinux",
					      "%s/usr/lib/debug/boot/vmlinux-%s",
					      "%s/usr/lib/debug/lib/modules/%s/vmlinux" };
	const struct machine_options *options = &search->image->machine->options;
	char path[PATH_MAX];

	if (options->vmlinux) {
		if (try_path(search, options->vmlinux, false))
			return true;
		if (!search->refusal)
			notify(&options->notifier, "cannot read %s as ELF; check --vmlinux",
			       options->vmlinux);
		return false;
	}
	for (size_t i = 0; options->os_release && i < COUNT_OF(places); i++) {
		if (format_path(path, places[i], options->symfs ? options->symfs : "",
				options->os_release) &&
		    try_path(&(struct search){ .image = search->image }, path, false))
			return true;
	}
	return false;
}

static void set_relocation(struct image *image)
{
	const struct machine *machine = image->machine;
	uint64_t linked;

	if (machine->reference_name &&
	    elf_symbol_address(&image->binary, machine->reference_name, &linked))
		image->relocation = machine->reference_address - linked;
}

static bool find_binary(struct image *image)
{
	struct search search = { .image = image };
	enum image_kind kind = image->info.kind;
	bool found;

	if (kind == IMAGE_FILE)
		found = find_file(&search);
	else if (kind == IMAGE_VDSO)
		found = find_vdso(&search);
	else if (kind == IMAGE_KERNEL)
		found = find_vmlinux(&search);
	else
		return false;
	if (search.id_doubted)
		image->info.build_id = (struct build_id){ 0 };
	if (found ||
	    open_by_build_id(image->machine, &image->info.build_id, false, &image->binary)) {
		if (image->binary.build_id.size_bytes)
			image->info.build_id = image->binary.build_id;
		if (kind == IMAGE_KERNEL)
			set_relocation(image);
		return binary_segments(&image->binary, &image->segments);
	}
	if (search.refusal)
		refuse(image, search.refusal);
	else if (kind != IMAGE_KERNEL)
		image->state = IMAGE_MISSING;
	return false;
}

/* Closes a binary that was secured but never needed. It can still be opened again by name. */
static bool release_one(struct machine *machine)
{
	while (machine->next_to_release < machine->images.count) {
		struct image *image = machine->images.items[machine->next_to_release++];

		if (image->secured && image->binary.has_descriptor && !image->in_use &&
		    !image->info.marked) {
			binary_close(&image->binary);
			image->binary_sought = false;
			machine->descriptor_count--;
			return true;
		}
	}
	machine->next_to_release = 0;
	return false;
}

void machine_keep_binary(struct machine *machine, struct binary *binary)
{
	if (!binary->has_descriptor)
		return;
	if (machine->descriptor_count >= machine->descriptor_limit && !release_one(machine))
		binary_detach(binary);
	machine->descriptor_count += binary->has_descriptor;
}

struct binary *image_binary(struct image *image)
{
	image->in_use = true;
	if (!image->binary_sought) {
		image->binary_sought = true;
		if (find_binary(image))
			machine_keep_binary(image->machine, &image->binary);
		else
			binary_close(&image->binary);
		image_check_memory(image);
	}
	if (!image->binary.elf || image->rejected)
		return NULL;
	image->rejected = !binary_intact(&image->binary);
	if (!image->rejected)
		return &image->binary;
	refuse(image, "was overwritten while it was in use");
	return NULL;
}

void image_secure(struct image *image, const struct sideband *record)
{
	struct machine *machine = image->machine;
	bool room;

	if (image->info.kind == IMAGE_JIT)
		jit_secure(image);
	if (image->info.kind == IMAGE_VDSO && image->identity.variant && !image->binary_sought &&
	    !image->binary.elf && !machine->options.virtual_times)
		vdso_copy_narrow(&image->binary, (pid_t)record->tid, record->mmap.start,
				 record->mmap.size_bytes);
	if (image->info.kind != IMAGE_FILE || image->binary_sought || image->secured)
		return;
	room = machine->descriptor_count < machine->descriptor_limit || release_one(machine);
	/* Keep quiet for now: most files are never sampled, and the others are sought again. */
	image->warned = true;
	image->secured = find_binary(image);
	image->warned = false;
	image->state = IMAGE_OK;
	image->secured_status = image->binary.status;
	image->binary_sought = image->secured && room;
	if (image->binary_sought)
		machine->descriptor_count += image->binary.has_descriptor;
	else
		binary_close(&image->binary);
}

bool image_outdated(struct image *image)
{
	struct stat now;

	if (!image->secured || image->identity.build_id.size_bytes)
		return false;
	if (image->binary.has_descriptor ? fstat(image->binary.fd, &now)
					 : stat(image->identity.path, &now))
		return false;
	return now.st_ino == image->secured_status.st_ino &&
	       !same_contents_stamp(&now, &image->secured_status);
}

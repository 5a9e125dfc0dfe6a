/* Finding separate debug files, and binaries by their build ID. */
#include <dlfcn.h>
#include <zlib.h>

#include "symbols/internal.h"

#define DEBUG_ROOT "/usr/lib/debug"

typedef int find_fn(void *client, const unsigned char *id, int id_bytes, char **path);

/* libdebuginfod brings in a web client, which would slow every start, so it is loaded on demand. */
struct debuginfod {
	void *client;
	find_fn *find_debuginfo, *find_executable;
	void (*end)(void *client);
};

static struct debuginfod *get_debuginfod(struct machine *machine)
{
	const char *urls = secure_getenv("DEBUGINFOD_URLS");
	struct debuginfod *service = machine->debuginfod;
	void *(*begin)(void);
	void *library;

	/* A download would stall a recording. */
	if (service || !urls || !*urls || machine->options.live)
		return service;
	service = machine->debuginfod = calloc(1, sizeof(*service));
	library = service ? dlopen("libdebuginfod.so.1", RTLD_NOW | RTLD_LOCAL) : NULL;
	if (!library) {
		notify(&machine->options.notifier,
		       "DEBUGINFOD_URLS is ignored; install libdebuginfod to use it");
		return service;
	}
	begin = (void *(*)(void))dlsym(library, "debuginfod_begin");
	service->end = (void (*)(void *))dlsym(library, "debuginfod_end");
	service->find_debuginfo = (find_fn *)dlsym(library, "debuginfod_find_debuginfo");
	service->find_executable = (find_fn *)dlsym(library, "debuginfod_find_executable");
	if (begin && service->end && service->find_debuginfo && service->find_executable)
		service->client = begin();
	return service;
}

void debuginfod_free(struct debuginfod *debuginfod)
{
	if (debuginfod && debuginfod->client)
		debuginfod->end(debuginfod->client);
	free(debuginfod);
}

static bool download(struct machine *machine, const struct build_id *id, bool debug,
		     struct binary *binary)
{
	struct debuginfod *service = get_debuginfod(machine);
	int fd;

	if (!service || !service->client)
		return false;
	fd = (debug ? service->find_debuginfo
		    : service->find_executable)(service->client, id->bytes, id->size_bytes, NULL);
	return fd >= 0 && !binary_from_descriptor(binary, fd) && binary_keep_if_build(binary, id);
}

static bool open_indexed(const char *root, const char *folder, const char *suffix,
			 const struct build_id *id, struct binary *binary)
{
	char text[BUILD_ID_TEXT_BYTES], path[PATH_MAX];

	build_id_text(id, text);
	return root &&
	       format_path(path, "%s%s/.build-id/%.2s/%s%s", root, folder, text, text + 2,
			   suffix) &&
	       binary_open_build(binary, path, id);
}

/* perf's cache has a folder for each build, and before version 4.8 had a file. */
static bool open_cached(const char *root, const char *folder, const struct build_id *id, bool debug,
			struct binary *binary)
{
	if (debug)
		return open_indexed(root, folder, "/debug", id, binary);
	return open_indexed(root, folder, "/elf", id, binary) ||
	       open_indexed(root, folder, "/vdso", id, binary) ||
	       open_indexed(root, folder, "", id, binary);
}

bool open_by_build_id(struct machine *machine, const struct build_id *id, bool debug,
		      struct binary *binary)
{
	const char *symfs = machine->options.symfs, *suffix = debug ? ".debug" : "";

	return id->size_bytes &&
	       (open_indexed(symfs, DEBUG_ROOT, suffix, id, binary) ||
		open_indexed(symfs, "", suffix, id, binary) ||
		open_indexed("", DEBUG_ROOT, suffix, id, binary) ||
		open_cached(symfs, "/.debug", id, debug, binary) ||
		open_cached(secure_getenv("PERF_BUILDID_DIR"), "", id, debug, binary) ||
		open_cached(secure_getenv("HOME"), "/.debug", id, debug, binary) ||
		download(machine, id, debug, binary));
}

static uint32_t checksum(const struct binary *binary)
{
	uint8_t block[32 * 1024];
	uLong crc = 0;
	size_t got;

	for (uint64_t at = 0; (got = binary_read(binary, at, block, sizeof(block))); at += got)
		crc = crc32(crc, block, (uInt)got);
	return (uint32_t)crc;
}

/* `crc` is NULL for a file that no debug link names. */
static bool try_debug_file(struct image *image, const char *path, const uint32_t *crc)
{
	struct binary *debug = &image->debug;
	bool matches;

	if (binary_open(debug, path))
		return false;
	if (image->info.build_id.size_bytes && debug->build_id.size_bytes)
		matches = build_id_equal(&image->info.build_id, &debug->build_id);
	else
		matches = crc && checksum(debug) == *crc;
	if (matches &&
	    (binary_has_section(debug, ".symtab") || binary_has_section(debug, ".debug_info")))
		return true;
	binary_close(debug);
	return false;
}

/* Looks beside a binary, in .debug there, and at the same place under the debug root. */
static bool try_near(struct image *image, const char *root, const char *file, const char *name,
		     const uint32_t *crc)
{
	static const char *const places[] = { "%s%.*s%s", "%s%.*s.debug/%s",
					      "%s" DEBUG_ROOT "%.*s%s" };
	const char *slash = strrchr(file, '/');
	int folder_length = slash ? (int)(slash + 1 - file) : 0;
	char path[PATH_MAX];

	for (size_t i = 0; i < COUNT_OF(places); i++) {
		if (format_path(path, places[i], root, folder_length, file, name) &&
		    try_debug_file(image, path, crc))
			return true;
	}
	return false;
}

static bool try_name(struct image *image, const char *name, const uint32_t *crc)
{
	const char *symfs = image->machine->options.symfs;

	return (image->found_path && try_near(image, "", image->found_path, name, crc)) ||
	       (symfs && try_near(image, symfs, image->identity.path, name, crc));
}

static bool find_debug_file(struct image *image)
{
	const struct binary *binary = image_binary(image);
	struct cursor link =
		binary ? binary_contents(binary, ".gnu_debuglink") : (struct cursor){ 0 };
	const char *name = cursor_string(&link);
	char conventional[PATH_MAX];
	uint32_t crc;

	cursor_take(&link, -(strlen(name) + 1) % 4);
	crc = cursor_u32(&link);
	if (!link.overrun && try_name(image, name, &crc))
		return true;
	if (binary && binary_has_section(binary, ".debug_info"))
		return false;
	if (format_path(conventional, "%s.debug", image->info.name) &&
	    try_name(image, conventional, NULL))
		return true;
	return open_by_build_id(image->machine, &image->info.build_id, true, &image->debug);
}

struct binary *image_debug_binary(struct image *image)
{
	if (!image->debug_sought) {
		image->debug_sought = true;
		if (image->info.kind != IMAGE_JIT && image->info.kind != IMAGE_OTHER &&
		    find_debug_file(image))
			machine_keep_binary(image->machine, &image->debug);
		image_check_memory(image);
	}
	return image->debug.elf && binary_intact(&image->debug) ? &image->debug : NULL;
}

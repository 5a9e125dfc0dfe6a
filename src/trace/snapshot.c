#include "trace/snapshot.h"

#include <ctype.h>
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#include "base/text.h"

#define INDEX_NAME "snapshot.ini"
#define LIST_SEPARATORS ", \t"

enum {
	DEVICES_MAX = 4096,
	BUFFERS_MAX = 1024,
	SECURE_SPACES = 0x000f,
	NON_SECURE_SPACES = 0x00f0,
	ROOT_SPACES = 0x0f00,
	REALM_SPACES = 0xf000,
	EL1_SPACES = 0x3333, /* EL0 shares them */
	EL2_SPACES = 0x4444,
	EL3_SPACES = 0x8888,
	ALL_SPACES = 0xffff,
};

/* Corrects the letter case of a path's last part, for folders that were written on Windows. */
static void match_case(char *path)
{
	char *name = strrchr(path, '/');
	const struct dirent *entry;
	DIR *folder;

	if (!name || !access(path, F_OK))
		return;
	*name = '\0';
	folder = opendir(path);
	*name++ = '/';
	while (folder && (entry = readdir(folder))) {
		if (!strcasecmp(entry->d_name, name)) {
			memcpy(name, entry->d_name, strlen(name));
			break;
		}
	}
	if (folder)
		closedir(folder);
}

static void join_path(char path[PATH_MAX], const char *folder, const char *name, size_t length)
{
	const char *end = name + length;

	snprintf(path, PATH_MAX, "%s", *name == '/' ? "" : folder);
	while (name < end) {
		size_t part = MIN(strcspn(name, "/\\"), (size_t)(end - name)), used = strlen(path);

		if (part) {
			snprintf(path + used, PATH_MAX - used, "/%.*s", (int)part, name);
			match_case(path);
		}
		name += part + (name + part < end);
	}
}

static const char *find_file(struct snapshot *snapshot, const char *name, size_t length)
{
	char path[PATH_MAX];

	join_path(path, snapshot->folder, name, length);
	return arena_string(&snapshot->arena, path, strlen(path));
}

static size_t folder_length(const char *path)
{
	const char *slash = strrchr(path, '/');

	if (strcasecmp(slash ? slash + 1 : path, INDEX_NAME) != 0)
		return strlen(path);
	return slash ? (size_t)(slash - path) : 0;
}

bool snapshot_is_at(const char *path)
{
	char index[PATH_MAX];

	if (folder_length(path) != strlen(path))
		return true;
	join_path(index, path, INDEX_NAME, strlen(INDEX_NAME));
	return !access(index, F_OK);
}

static int read_ini(struct snapshot *snapshot, const char *name, struct ini_file *file,
		    struct sonde_error *error)
{
	const char *path = find_file(snapshot, name, strlen(name));

	return path ? ini_file_read(file, path, &snapshot->arena, error) : fail_memory(error);
}

static const char *escaped(struct snapshot *snapshot, const char *text)
{
	char name[256];

	return arena_string(&snapshot->arena, name,
			    text_escape(name, sizeof(name), text, strlen(text)));
}

static bool parse_number(const char *text, uint64_t *value)
{
	char *end;

	if (!text || !isdigit((uint8_t)*text))
		return false;
	errno = 0;
	*value = strtoull(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
	return !*end && !errno;
}

bool snapshot_register(const struct snapshot_device *device, const char *name, uint64_t *value)
{
	for (size_t i = 0; i < device->file.entries.count; i++) {
		const struct ini_entry *entry = &device->file.entries.items[i];
		size_t length = strcspn(entry->key, "( \t");

		if (!strcasecmp(entry->section, "regs") && length == strlen(name) &&
		    !strncasecmp(entry->key, name, length))
			return parse_number(entry->value, value);
	}
	return false;
}

static uint16_t parse_space(const char *name)
{
	static const struct {
		const char *name;
		uint16_t spaces;
	} known[] = {
		{ "S", SECURE_SPACES },
		{ "N", NON_SECURE_SPACES },
		{ "NS", NON_SECURE_SPACES },
		{ "R", REALM_SPACES },
		{ "ROOT", ROOT_SPACES },
		{ "H", EL2_SPACES & NON_SECURE_SPACES },
		{ "EL1S", EL1_SPACES & SECURE_SPACES },
		{ "EL1N", EL1_SPACES & NON_SECURE_SPACES },
		{ "EL1R", EL1_SPACES & REALM_SPACES },
		{ "EL2", EL2_SPACES },
		{ "EL2S", EL2_SPACES & SECURE_SPACES },
		{ "EL2N", EL2_SPACES & NON_SECURE_SPACES },
		{ "EL2R", EL2_SPACES & REALM_SPACES },
		{ "EL3", EL3_SPACES },
	};

	for (size_t i = 0; name && i < COUNT_OF(known); i++) {
		if (!strcasecmp(known[i].name, name))
			return known[i].spaces;
	}
	return ALL_SPACES;
}

/* Sections of one name may repeat, so a dump is a run of entries. */
static int add_dump(struct snapshot *snapshot, struct snapshot_device *device,
		    const struct ini_file *part, struct sonde_error *error)
{
	const char *section = part->entries.items[0].section;
	const char *file = ini_file_get(part, section, "file");
	const char *length = ini_file_get(part, section, "length");
	const char *offset = ini_file_get(part, section, "offset");
	struct snapshot_dump dump = { .size_bytes = UINT64_MAX,
				      .spaces = parse_space(ini_file_get(part, section, "space")) };

	if (!file || !parse_number(ini_file_get(part, section, "address"), &dump.address) ||
	    (length && !parse_number(length, &dump.size_bytes)) ||
	    (offset && !parse_number(offset, &dump.file_offset)))
		return fail(error, EBADMSG,
			    "%s: [%s] needs a file, and numbers as its address, length and offset",
			    device->file.path, section);
	if (!dump.size_bytes)
		dump.size_bytes = UINT64_MAX;
	dump.path = find_file(snapshot, file, strlen(file));
	return dump.path && array_push(&device->dumps, dump) ? 0 : fail_memory(error);
}

static int add_dumps(struct snapshot *snapshot, struct snapshot_device *device,
		     struct sonde_error *error)
{
	struct ini_entry *entries = device->file.entries.items;
	int result = 0;

	for (size_t at = 0; at < device->file.entries.count && !result;) {
		struct ini_file part = { .entries = { .items = entries + at } };
		const char *section = entries[at].section;
		bool is_dump = !strncasecmp(section, "dump", strlen("dump"));

		do {
			part.entries.count++;
		} while (++at < device->file.entries.count && is_dump && part.entries.count < 16 &&
			 !strcasecmp(entries[at].section, section) &&
			 !ini_file_get(&part, section, entries[at].key));
		if (is_dump)
			result = add_dump(snapshot, device, &part, error);
	}
	return result;
}

static int add_device(struct snapshot *snapshot, const char *file, struct sonde_error *error)
{
	const char *name, *type, *class;
	struct snapshot_device *device;
	int result;

	if (snapshot->devices.count == DEVICES_MAX)
		return fail(error, EBADMSG, "%s lists too many devices", snapshot->folder);
	if (!array_push(&snapshot->devices, (struct snapshot_device){ .buffer = -1, .core = -1 }))
		return fail_memory(error);
	device = &snapshot->devices.items[snapshot->devices.count - 1];
	result = read_ini(snapshot, file, &device->file, error);
	if (result)
		return result;
	name = ini_file_get(&device->file, "device", "name");
	type = ini_file_get(&device->file, "device", "type");
	class = ini_file_get(&device->file, "device", "class");
	if (!name || !*name)
		return fail(error, EBADMSG, "%s: [device] has no name", device->file.path);
	device->name = escaped(snapshot, name);
	device->type = escaped(snapshot, type ? type : "unknown");
	device->is_source = class && !strcasecmp(class, "trace_source");
	return device->name && device->type ? add_dumps(snapshot, device, error)
					    : fail_memory(error);
}

static int parse_layout(const char *format, enum frame_layout *layout)
{
	static const char *const names[] = {
		[FRAMES_RAW] = "source_data",
		[FRAMES_MEMORY] = "coresight",
		[FRAMES_TPIU] = "tpiu",
		[FRAMES_DSTREAM] = "dstream_coresight",
	};

	*layout = FRAMES_MEMORY;
	for (size_t i = 0; format && i < COUNT_OF(names); i++) {
		*layout = (enum frame_layout)i;
		if (!strcasecmp(format, names[i]))
			return 0;
	}
	return format ? -EBADMSG : 0;
}

static int add_buffer(struct snapshot *snapshot, const struct ini_file *trace, const char *section,
		      struct sonde_error *error)
{
	const char *name = ini_file_get(trace, section, "name");
	const char *files = ini_file_get(trace, section, "file");
	const char *format = ini_file_get(trace, section, "format");
	struct snapshot_buffer *buffer;

	if (!name || !files)
		return fail(error, EBADMSG, "%s: [%s] needs a name and a file", trace->path,
			    section);
	if (snapshot->buffers.count == BUFFERS_MAX)
		return fail(error, EBADMSG, "%s lists too many buffers", trace->path);
	if (!array_extend(&snapshot->buffers, snapshot->buffers.count + 1))
		return fail_memory(error);
	buffer = &snapshot->buffers.items[snapshot->buffers.count - 1];
	if (parse_layout(format, &buffer->layout))
		return fail(error, EBADMSG,
			    "%s: format '%s' is not coresight, source_data, tpiu or "
			    "dstream_coresight",
			    trace->path, format);
	for (size_t length; *(files += strspn(files, LIST_SEPARATORS)); files += length) {
		const char *path;

		for (length = strcspn(files, ","); isblank((uint8_t)files[length - 1]);)
			length--;
		path = find_file(snapshot, files, length);
		if (!path || !array_push(&buffer->paths, path))
			return fail_memory(error);
	}
	buffer->name = escaped(snapshot, name);
	return buffer->name ? 0 : fail_memory(error);
}

static int find_device(const struct snapshot *snapshot, const char *name)
{
	for (size_t i = 0; i < snapshot->devices.count; i++) {
		if (!strcasecmp(snapshot->devices.items[i].name, name))
			return (int)i;
	}
	return -1;
}

/* A source may list several buffers that hold the same trace. The first is used. */
static int find_buffer(const struct snapshot *snapshot, const char *list)
{
	size_t length = strcspn(list, ",");

	while (length && isblank((uint8_t)list[length - 1]))
		length--;
	for (size_t i = 0; i < snapshot->buffers.count; i++) {
		const char *name = snapshot->buffers.items[i].name;

		if (strlen(name) == length && !strncasecmp(name, list, length))
			return (int)i;
	}
	return -1;
}

static void connect_sources(struct snapshot *snapshot, const struct ini_file *trace)
{
	struct snapshot_device *devices = snapshot->devices.items;
	bool listed = false;

	for (size_t i = 0; i < trace->entries.count; i++) {
		const struct ini_entry *entry = &trace->entries.items[i];
		int source;

		if (!strcasecmp(entry->section, "source_buffers")) {
			listed = true;
			source = find_device(snapshot, entry->key);
			if (source >= 0)
				devices[source].buffer = find_buffer(snapshot, entry->value);
		} else if (!strcasecmp(entry->section, "core_trace_sources")) {
			source = find_device(snapshot, entry->value);
			if (source >= 0)
				devices[source].core = find_device(snapshot, entry->key);
		}
	}
	/* With one buffer, the format lets the list be left out. */
	for (size_t i = 0; !listed && snapshot->buffers.count == 1 && i < snapshot->devices.count;
	     i++)
		devices[i].buffer = devices[i].is_source ? 0 : -1;
}

static int read_trace(struct snapshot *snapshot, const struct ini_file *trace,
		      struct sonde_error *error)
{
	const char *list = ini_file_get(trace, "trace_buffers", "buffers");
	int result = 0;

	if (!list)
		return fail(error, EBADMSG, "%s: [trace_buffers] lists no buffers", trace->path);
	while (!result && *(list += strspn(list, LIST_SEPARATORS))) {
		size_t length = strcspn(list, LIST_SEPARATORS);
		const char *section = arena_string(&snapshot->arena, list, length);

		result = section ? add_buffer(snapshot, trace, section, error) : fail_memory(error);
		list += length;
	}
	if (!result)
		connect_sources(snapshot, trace);
	return result;
}

static int read_parts(struct snapshot *snapshot, const struct ini_file *index,
		      struct sonde_error *error)
{
	const char *metadata = ini_file_get(index, "trace", "metadata");
	struct ini_file trace = { 0 };
	int result = 0;

	if (!metadata || !*metadata)
		return fail(error, EBADMSG, "%s: [trace] names no metadata, so there is no trace",
			    index->path);
	for (size_t i = 0; i < index->entries.count && !result; i++) {
		const struct ini_entry *entry = &index->entries.items[i];

		if (!strcasecmp(entry->section, "device_list"))
			result = *entry->value ? add_device(snapshot, entry->value, error)
					       : fail(error, EBADMSG, "%s: %s names no file",
						      index->path, entry->key);
	}
	if (!result)
		result = read_ini(snapshot, metadata, &trace, error);
	if (!result)
		result = read_trace(snapshot, &trace, error);
	array_free(&trace.entries);
	return result;
}

int snapshot_read(struct snapshot *snapshot, const char *path, struct sonde_error *error)
{
	size_t length = folder_length(path);
	struct ini_file index = { 0 };
	int result;

	*snapshot = (struct snapshot){ 0 };
	snapshot->folder =
		length || *path == '/' ? arena_string(&snapshot->arena, path, length) : ".";
	if (!snapshot->folder)
		return fail_memory(error);
	result = read_ini(snapshot, INDEX_NAME, &index, error);
	if (!result)
		result = read_parts(snapshot, &index, error);
	array_free(&index.entries);
	return result;
}

void snapshot_free(struct snapshot *snapshot)
{
	for (size_t i = 0; i < snapshot->devices.count; i++) {
		array_free(&snapshot->devices.items[i].dumps);
		array_free(&snapshot->devices.items[i].file.entries);
	}
	for (size_t i = 0; i < snapshot->buffers.count; i++)
		array_free(&snapshot->buffers.items[i].paths);
	array_free(&snapshot->devices);
	array_free(&snapshot->buffers);
	arena_free(&snapshot->arena);
}

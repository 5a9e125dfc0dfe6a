/* A snapshot directory as a capture. */
#include <strings.h>

#include "base/file.h"
#include "trace/capture.h"

enum {
	TRACE_ID_MASK = 0x7f,
	STM_ID_SHIFT = 16, /* in STMTCSR and ITMTCR */
};

struct loader {
	struct capture *capture;
	struct snapshot snapshot;
	struct table files; /* by the hash of the path: the index plus one, or a negative errno */
};

static int open_file(struct loader *loader, const char *path, uint64_t *size_bytes)
{
	uint64_t key = hash_bytes(path, strlen(path));
	int64_t known = (int64_t)table_get(&loader->files, key, 0);
	struct stat status;
	int fd;

	if (!known) {
		fd = file_open_regular(path, NULL);
		known = fd < 0 ? fd : capture_add_file(loader->capture, fd, path);
		known += known >= 0;
		if (!table_put(&loader->files, key, 0, (uint64_t)known))
			return -ENOMEM;
	}
	if (known < 0)
		return (int)known;
	if (fstat(loader->capture->files.items[known - 1].fd, &status))
		return -errno;
	*size_bytes = (uint64_t)status.st_size;
	return (int)known - 1;
}

static int add_dump(struct loader *loader, struct capture_memory *memory,
		    const struct snapshot_dump *dump)
{
	size_t tried = loader->files.count;
	uint64_t size_bytes = 0;
	int file = open_file(loader, dump->path, &size_bytes);
	struct capture_dump added = { .file = (uint32_t)file, .spaces = dump->spaces };

	if (file == -ENOMEM)
		return file;
	if (file < 0 && loader->files.count > tried)
		notify(&loader->capture->notifier,
		       "cannot read the memory dump %s: %s; put it there to decode its code",
		       dump->path, strerror(-file));
	if (file < 0 || dump->file_offset >= size_bytes)
		return 0;
	size_bytes = MIN(MIN(size_bytes - dump->file_offset, dump->size_bytes), ~dump->address);
	added.mapping = (struct mapping){ .start = dump->address,
					  .end = dump->address + size_bytes,
					  .image_offset = dump->file_offset };
	return array_push(&memory->dumps, added) ? 0 : -ENOMEM;
}

/* Cores share memory, and some tools list the dumps under one core only. So a core sees its own
 * dumps, or everyone's if it has none. */
static int add_memory(struct loader *loader, int core)
{
	const struct snapshot *snapshot = &loader->snapshot;
	struct capture *capture = loader->capture;
	bool has_own = core >= 0 && snapshot->devices.items[core].dumps.count;

	if (!array_extend(&capture->memories, capture->memories.count + 1))
		return -ENOMEM;
	for (size_t i = 0; i < snapshot->devices.count; i++) {
		const struct snapshot_device *device = &snapshot->devices.items[i];

		for (size_t j = 0; (!has_own || (int)i == core) && j < device->dumps.count; j++) {
			if (add_dump(loader, &capture->memories.items[capture->memories.count - 1],
				     &device->dumps.items[j]))
				return -ENOMEM;
		}
	}
	return 0;
}

static uint32_t register_of(const struct snapshot_device *device, const char *name)
{
	uint64_t value;

	return snapshot_register(device, name, &value) ? (uint32_t)value : 0;
}

static bool starts_with(const char *text, const char *prefix)
{
	return !strncasecmp(text, prefix, strlen(prefix));
}

static bool find_protocol(const char *type, enum trace_protocol *protocol)
{
	if (starts_with(type, "ETM3") || starts_with(type, "ETMv3"))
		*protocol = TRACE_ETM3;
	else if (starts_with(type, "PTM") || starts_with(type, "PFT"))
		*protocol = TRACE_PTM;
	else if (starts_with(type, "ETM4") || starts_with(type, "ETMv4"))
		*protocol = TRACE_ETM4;
	else if (starts_with(type, "ETE"))
		*protocol = TRACE_ETE;
	else
		return false;
	return true;
}

static int configure(struct capture_source *source, const struct snapshot_device *device,
		     enum trace_protocol protocol, const char *core_type, struct sonde_error *error)
{
	static const char *const needs[2][3] = { { "ETMTRACEIDR", "ETMCR", "ETMIDR" },
						 { "TRCTRACEIDR", "TRCCONFIGR", "TRCIDR0" } };
	const char *const *needed = needs[protocol == TRACE_ETM4 || protocol == TRACE_ETE];
	struct trace_registers registers = {
		.cr = register_of(device, "ETMCR"),
		.ccer = register_of(device, "ETMCCER"),
		.idr = register_of(device, "ETMIDR"),
		.configr = register_of(device, "TRCCONFIGR"),
		.idr0 = register_of(device, "TRCIDR0"),
		.idr1 = register_of(device, "TRCIDR1"),
		.idr2 = register_of(device, "TRCIDR2"),
		.idr8 = register_of(device, "TRCIDR8"),
		.devarch = register_of(device, "TRCDEVARCH"),
		.m_profile = starts_with(core_type, "Cortex-M") || strcasestr(core_type, "-M") ||
			     starts_with(core_type, "SC"),
	};
	uint64_t value;

	for (size_t i = 0; i < COUNT_OF(needs[0]); i++) {
		if (!snapshot_register(device, needed[i], &value))
			return fail(error, EBADMSG, "%s: [regs] has no number for %s",
				    device->file.path, needed[i]);
	}
	source->config = trace_config_from(protocol, &registers);
	source->protocol = trace_protocol_name(source->config.protocol);
	source->id = register_of(device, needed[0]) & TRACE_ID_MASK;
	source->decodable = true;
	return 0;
}

static const char *keep(struct capture *capture, const char *text)
{
	return arena_string(&capture->arena, text, strlen(text));
}

static int add_source(struct loader *loader, const struct snapshot_device *device,
		      struct sonde_error *error)
{
	const struct snapshot_device *devices = loader->snapshot.devices.items;
	struct capture *capture = loader->capture;
	uint32_t control = register_of(device, "STMTCSR") | register_of(device, "ITMTCR");
	struct capture_source source = { .name = keep(capture, device->name),
					 .protocol = keep(capture, device->type),
					 .id = control >> STM_ID_SHIFT & TRACE_ID_MASK,
					 .buffer = (uint32_t)device->buffer,
					 .cpu = CAPTURE_UNKNOWN,
					 .memory = (uint32_t)capture->memories.count };
	enum trace_protocol protocol;

	if (find_protocol(device->type, &protocol)) {
		int result = configure(&source, device, protocol,
				       device->core < 0 ? "" : devices[device->core].type, error);

		if (result)
			return result;
		if (add_memory(loader, device->core))
			return fail_memory(error);
	}
	return source.name && source.protocol && array_push(&capture->sources, source)
		       ? 0
		       : fail_memory(error);
}

static int add_buffer(struct loader *loader, uint32_t index, struct sonde_error *error)
{
	const struct snapshot_buffer *buffer = &loader->snapshot.buffers.items[index];
	struct capture *capture = loader->capture;
	size_t sources_before = capture->sources.count;
	int result = 0;

	for (size_t i = 0; i < buffer->paths.count; i++) {
		struct capture_segment segment = { .buffer = index,
						   .layout = buffer->layout,
						   .cpu = CAPTURE_UNKNOWN,
						   .tid = CAPTURE_UNKNOWN };
		int file = open_file(loader, buffer->paths.items[i], &segment.size_bytes);

		if (file < 0)
			return fail_system(error, file, "cannot read the trace in %s",
					   buffer->paths.items[i]);
		segment.file = (uint32_t)file;
		if (i + 1 < buffer->paths.count)
			segment.successor = (uint32_t)capture->segments.count + 1;
		if (!array_push(&capture->segments, segment))
			return fail_memory(error);
	}
	for (size_t i = 0; i < loader->snapshot.devices.count && !result; i++) {
		const struct snapshot_device *device = &loader->snapshot.devices.items[i];

		if (device->buffer == (int)index)
			result = add_source(loader, device, error);
	}
	if (!result && capture->sources.count == sources_before)
		notify(&capture->notifier,
		       "buffer '%s' is skipped: [source_buffers] connects no known device to it",
		       buffer->name);
	return result;
}

int capture_load_snapshot(struct capture *capture, const char *path, const char *buffer,
			  struct sonde_error *error)
{
	struct loader loader = { .capture = capture };
	int result = snapshot_read(&loader.snapshot, path, error);

	for (uint32_t i = 0; !result && i < loader.snapshot.buffers.count; i++) {
		struct capture_buffer added = { keep(capture,
						     loader.snapshot.buffers.items[i].name),
						CAPTURE_UNKNOWN, CAPTURE_UNKNOWN };

		if (!added.name || !array_push(&capture->buffers, added))
			result = fail_memory(error);
		else if (!buffer || !strcasecmp(buffer, added.name))
			result = add_buffer(&loader, i, error);
	}
	for (size_t i = 0; !result && !buffer && i < loader.snapshot.devices.count; i++) {
		const struct snapshot_device *device = &loader.snapshot.devices.items[i];
		enum trace_protocol protocol;

		if (device->buffer < 0 && find_protocol(device->type, &protocol))
			notify(&capture->notifier,
			       "source '%s' is skipped: [source_buffers] connects it to no buffer",
			       device->name);
	}
	snapshot_free(&loader.snapshot);
	table_free(&loader.files);
	return result || !buffer ? result : capture_select_buffer(capture, buffer, error);
}

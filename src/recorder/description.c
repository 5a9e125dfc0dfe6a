#include "recorder/description.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "events/tracefs.h"
#include "perfdata/tracing_data.h"
#include "recorder/attributes.h"

enum {
	CPUINFO_LINES_MAX = 32 /* the first CPU is enough, and each costs the kernel time */
};

static const char *read_cpu_name(struct description *description, const char *root)
{
	char line[PATH_MAX];
	FILE *file;

	snprintf(line, sizeof(line), "%s/proc/cpuinfo", root);
	file = fopen(line, "re");
	if (!file)
		return NULL;
	for (int i = 0; i < CPUINFO_LINES_MAX && fgets(line, sizeof(line), file); i++) {
		if (sscanf(line, "model name : %127[^\n]", description->cpu) == 1)
			break;
	}
	fclose(file);
	return description->cpu[0] ? description->cpu : NULL;
}

static bool describe_guest(struct meta *meta, struct backend *backend)
{
	struct cpu_list cpus = { 0 };
	int result = backend->ops->cpus(backend, &cpus);

	meta->os_release = NULL;
	meta->cpu_description = backend->guest->cpu_description;
	meta->cpus_online = meta->cpus_available = (uint32_t)cpus.count;
	array_free(&cpus);
	return !result;
}

static bool describe_machine(struct description *description, struct backend *backend)
{
	struct meta *meta = &description->meta;

	uname(&description->system);
	meta->arch = backend->arch == arch_of_host() ? description->system.machine
						     : arch_name(backend->arch);
	meta->hostname = description->system.nodename;
	meta->os_release = description->system.release;
	meta->writer_version = "sonde " SONDE_VERSION;
	meta->cpu_description = read_cpu_name(description, backend->root);
	meta->backend = backend->name;
	meta->cpus_online = (uint32_t)sysconf(_SC_NPROCESSORS_ONLN);
	meta->cpus_available = (uint32_t)sysconf(_SC_NPROCESSORS_CONF);
	if (backend_list_pmus(backend) || (backend->guest && !describe_guest(meta, backend)))
		return false;
	for (size_t i = 0; i < backend->pmus.all.count; i++) {
		const struct pmu *pmu = &backend->pmus.all.items[i];

		if (!array_push(&meta->pmus, (struct meta_pmu){ pmu->name, pmu->type }))
			return false;
	}
	return true;
}

static bool add_ids(struct meta_event *stored, const struct event_set *set, size_t event)
{
	for (size_t site = 0; site < set->site_count; site++) {
		const struct event_slot *slot = event_set_slot(set, site, event);

		if (slot->handle && !array_push(&stored->ids, slot->id))
			return false;
	}
	return true;
}

static bool describe_events(struct meta *meta, const struct rig *rig,
			    const struct sonde_recorder_options *options)
{
	if (!array_extend(&meta->events, rig->named_count))
		return false;
	for (size_t i = 0; i < meta->events.count; i++) {
		const struct event *event = &rig->list.all.items[i];
		struct meta_event *stored = &meta->events.items[i];

		stored->attr = attributes_stored(options, rig, i);
		stored->name = event->name;
		stored->group_leader = event->grouped ? (int)event->leader : -1;
	}
	for (size_t i = 0; i < rig->list.all.count; i++) {
		if (!add_ids(&meta->events.items[rig->roles.items[i].named], &rig->set, i))
			return false;
	}
	return add_ids(&meta->events.items[0], &rig->tracker, 0);
}

/* A file that cannot be read is left empty. */
static struct blob keep_file(struct arena *arena, int tracefs_fd, const char *format,
			     const char *name)
{
	struct buffer contents = { 0 };
	struct blob blob = { 0 };

	if (!tracefs_read(tracefs_fd, &contents, format, name))
		blob.bytes = arena_copy(arena, contents.bytes, contents.size_bytes);
	if (blob.bytes)
		blob.size_bytes = contents.size_bytes;
	buffer_free(&contents);
	return blob;
}

static int describe_tracepoints(struct description *description, const struct event_set *set,
				struct sonde_error *error)
{
	ARRAY(struct tracing_format) formats = { 0 };
	struct arena arena = { 0 };
	int fd = -1, result = 0;

	for (size_t i = 0; !result && i < description->meta.events.count; i++) {
		const char *path = set->list->all.items[i].tracepoint;
		struct tracing_format format;

		if (!path)
			continue;
		fd = set->backend->ops->tracefs(set->backend, error);
		format.system = arena_string(&arena, path, strcspn(path, "/"));
		format.text = keep_file(&arena, fd, "events/%s/format", path);
		if (!format.text.size_bytes)
			result = fail(error, EIO, "cannot read events/%s/format in tracefs", path);
		else if (!format.system || !array_push(&formats, format))
			result = fail_memory(error);
	}
	if (!result && formats.count) {
		struct buffer *out = &description->tracing_data;
		struct tracing_files files = {
			.header_page = keep_file(&arena, fd, "events/%s", "header_page"),
			.header_event = keep_file(&arena, fd, "events/%s", "header_event"),
			.printk_formats = keep_file(&arena, fd, "%s", "printk_formats"),
			.formats = formats.items,
			.format_count = formats.count,
		};

		tracing_data_build(&files, out);
		description->meta.tracing_data = (struct blob){ out->bytes, out->size_bytes };
		result = out->failed ? fail_memory(error) : 0;
	}
	array_free(&formats);
	arena_free(&arena);
	return result;
}

int description_build(struct description *description, const struct rig *rig,
		      const struct sonde_recorder_options *options, struct sonde_error *error)
{
	for (const char *const *word = options->command_line; word && *word; word++) {
		if (!array_push(&description->meta.command_line, *word))
			return fail_memory(error);
	}
	if (!describe_machine(description, rig->set.backend) ||
	    !describe_events(&description->meta, rig, options))
		return fail_memory(error);
	description->meta.has_auxtrace = rig->aux.kind;
	description->meta.cpu_id = rig->aux.cpu_id[0] ? rig->aux.cpu_id : NULL;
	return describe_tracepoints(description, &rig->set, error);
}

void description_free(struct description *description)
{
	struct meta *meta = &description->meta;

	for (size_t i = 0; i < meta->events.count; i++)
		array_free(&meta->events.items[i].ids);
	array_free(&meta->events);
	array_free(&meta->command_line);
	array_free(&meta->pmus);
	buffer_free(&description->tracing_data);
}

#include "events/sysfs_sinks.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "events/sysfs.h"

struct search {
	ARRAY(char *) devices; /* real paths, in the order found; each is visited once */
	const char *folder;    /* of the connections being read */
};

static int add_device(struct search *search, const char *folder, const char *name)
{
	char link[PATH_MAX + NAME_MAX + 2], *path;

	snprintf(link, sizeof(link), "%s/%s", folder, name);
	path = realpath(link, NULL);
	if (!path)
		return errno == ENOMEM ? -ENOMEM : 0;
	for (size_t i = 0; i < search->devices.count; i++) {
		if (!strcmp(search->devices.items[i], path)) {
			free(path);
			return 0;
		}
	}
	if (array_push(&search->devices, path))
		return 0;
	free(path);
	return -ENOMEM;
}

static int follow_output(void *context, const char *name)
{
	struct search *search = context;

	return strncmp(name, "out:", strlen("out:")) ? 0 : add_device(search, search->folder, name);
}

static void add_if_sink(const char *pmu_folder, const char *name, struct buffer *names)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/sinks/%s", pmu_folder, name);
	if (!access(path, F_OK))
		buffer_printf(names, "%s ", name);
}

int sysfs_trace_sinks(const char *pmu_folder, const char *source, struct buffer *names)
{
	char folder[PATH_MAX], own_sink[NAME_MAX + 1];
	struct search search = { .folder = folder };
	int result = add_device(&search, pmu_folder, source);

	for (size_t i = 0; !result && i < search.devices.count; i++) {
		add_if_sink(pmu_folder, strrchr(search.devices.items[i], '/') + 1, names);
		snprintf(folder, sizeof(folder), "%s/connections", search.devices.items[i]);
		result = folder_visit(AT_FDCWD, folder, follow_output, &search);
		if (result && result != -ENOMEM)
			result = i ? 0 : -ENOENT;
	}
	/* A TRBE is part of its CPU, and has no connection. */
	snprintf(own_sink, sizeof(own_sink), "trbe%s", source + strlen("cpu"));
	add_if_sink(pmu_folder, own_sink, names);
	for (size_t i = 0; i < search.devices.count; i++)
		free(search.devices.items[i]);
	array_free(&search.devices);
	return names->failed ? -ENOMEM : result;
}

#include "events/sysfs.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "events/sysfs_sinks.h"

#define PMU_FOLDER "%s/sys/bus/event_source/devices"

enum {
	VALUE_BYTES = 4096
};

struct pmu_walk {
	char folder[PATH_MAX];
	struct pmu_list *pmus;
	struct pmu *pmu;
	enum pmu_section section;
	char subfolder[NAME_MAX + 16]; /* of PMU_FILES, with its slash */
};

int sysfs_read_line(char *line, size_t size_bytes, const char *format, ...)
{
	char path[PATH_MAX];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(path, sizeof(path), format, arguments);
	va_end(arguments);
	return file_read_line(path, line, size_bytes);
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

int folder_visit(int at_fd, const char *path, int (*visit)(void *context, const char *name),
		 void *context)
{
	struct dirent **entries;
	int count = scandirat(at_fd, path, &entries, is_visible, alphasort), result = 0;

	if (count < 0)
		return negative_code(errno);
	for (int i = 0; i < count; i++) {
		if (!result)
			result = visit(context, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	return result;
}

int sysfs_cpus(struct backend *backend, struct cpu_list *cpus)
{
	char line[VALUE_BYTES];

	/* A sandbox may have no /sys. */
	if (sysfs_read_line(line, sizeof(line), "%s/sys/devices/system/cpu/online", backend->root))
		snprintf(line, sizeof(line), "0-%ld", sysconf(_SC_NPROCESSORS_ONLN) - 1);
	return cpu_list_parse(cpus, line);
}

static int add_pmu(void *context, const char *name)
{
	struct pmu_walk *walk = context;
	char line[VALUE_BYTES];

	if (sysfs_read_line(line, sizeof(line), "%s/%s/type", walk->folder, name))
		return 0;
	if (pmu_list_add(walk->pmus, name, (uint32_t)strtoul(line, NULL, 10)))
		return -ENOMEM;
	walk->pmus->all.items[walk->pmus->all.count - 1].in_cores =
		!sysfs_read_line(line, sizeof(line), "%s/%s/cpus", walk->folder, name) && line[0];
	return 0;
}

int sysfs_list_pmus(struct backend *backend, struct pmu_list *pmus)
{
	struct pmu_walk walk = { .pmus = pmus };

	snprintf(walk.folder, sizeof(walk.folder), PMU_FOLDER, backend->root);
	return folder_visit(AT_FDCWD, walk.folder, add_pmu, &walk) == -ENOMEM ? -ENOMEM : 0;
}

static int add_entry(void *context, const char *name)
{
	struct pmu_walk *walk = context;
	char line[VALUE_BYTES];

	if (sysfs_read_line(line, sizeof(line), "%s/%s", walk->folder, name))
		return 0;
	return pmu_add_entry(walk->pmu, walk->section, name, line);
}

static int add_file(void *context, const char *name)
{
	struct pmu_walk *walk = context;
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s%s", walk->subfolder, name);
	return add_entry(walk, path);
}

/* Only these are read. Reading others may allocate a trace ID, or clear a sticky bit. */
static const char *const source_files[] = {
	"ts_source",	   "trcidr/trcidr0", "trcidr/trcidr1",
	"trcidr/trcidr2",  "trcidr/trcidr8", "mgmt/trcauthstatus",
	"mgmt/trcdevarch", "mgmt/etmccer",   "mgmt/etmidr",
};

static int add_source(struct pmu_walk *walk, const char *name)
{
	struct buffer sinks = { 0 };
	char key[NAME_MAX + 16];
	int result = 0;

	snprintf(walk->subfolder, sizeof(walk->subfolder), "%s/", name);
	for (size_t i = 0; !result && i < COUNT_OF(source_files); i++)
		result = add_file(walk, source_files[i]);
	if (!result)
		result = sysfs_trace_sinks(walk->folder, name, &sinks);
	snprintf(key, sizeof(key), "%s/sinks", name);
	if (!result)
		result = pmu_add_entry(walk->pmu, PMU_FILES, key,
				       sinks.size_bytes ? (const char *)sinks.bytes : "");
	buffer_free(&sinks);
	return result == -ENOENT ? 0 : result;
}

/* A trace PMU links to each CPU's device, whose other links lead round in circles. */
static int add_trace_files(void *context, const char *name)
{
	struct pmu_walk *walk = context;
	char path[PATH_MAX + 16];

	if (!strcmp(name, "nr_addr_filters"))
		return add_entry(walk, name);
	if (!strncmp(name, "cpu", 3) && name[3] >= '0' && name[3] <= '9')
		return add_source(walk, name);
	if (strcmp(name, "sinks") != 0)
		return 0;
	snprintf(walk->subfolder, sizeof(walk->subfolder), "sinks/");
	snprintf(path, sizeof(path), "%s/sinks", walk->folder);
	return folder_visit(AT_FDCWD, path, add_file, walk) == -ENOMEM ? -ENOMEM : 0;
}

int sysfs_describe_pmu(struct backend *backend, struct pmu *pmu)
{
	static const char *const folders[PMU_SECTION_COUNT] = { [PMU_FORMATS] = "format",
								[PMU_ALIASES] = "events",
								[PMU_CAPS] = "caps",
								[PMU_FILES] = "." };
	struct pmu_walk walk = { .pmu = pmu };
	char line[VALUE_BYTES];

	for (; walk.section < PMU_SECTION_COUNT; walk.section++) {
		snprintf(walk.folder, sizeof(walk.folder), PMU_FOLDER "/%s/%s", backend->root,
			 pmu->name, folders[walk.section]);
		if (folder_visit(AT_FDCWD, walk.folder,
				 walk.section == PMU_FILES ? add_trace_files : add_entry,
				 &walk) == -ENOMEM)
			return -ENOMEM;
	}
	/* A PMU inside the cores has the first file, and one outside them the second. */
	if (sysfs_read_line(line, sizeof(line), PMU_FOLDER "/%s/cpus", backend->root, pmu->name) &&
	    sysfs_read_line(line, sizeof(line), PMU_FOLDER "/%s/cpumask", backend->root, pmu->name))
		return 0;
	return cpu_list_parse(&pmu->cpus, line) == -ENOMEM ? -ENOMEM : 0;
}

/* Records for the processes that run already, from /proc. */
#include <dirent.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>

#include "base/arena.h"
#include "base/file.h"
#include "recorder/existing.h"
#include "symbols/binary.h"

enum {
	NAME_BYTES = 64,
	MAPS_LIMIT_BYTES = 256 << 20,
};

struct survey {
	struct archive *archive;
	bool data;
	struct table build_ids; /* by device and inode, as most processes share their libraries */
	struct arena arena;
	struct buffer maps;
};

/* Returns the next name that is a number, or zero. */
static pid_t next_id(DIR *folder)
{
	const struct dirent *entry;
	pid_t id = 0;

	while (folder && !id && (entry = readdir(folder)))
		id = (pid_t)strtol(entry->d_name, NULL, 10);
	return id;
}

/* The link leads to the very file that is mapped, but takes a privilege. The path may have come to
 * name another, which the inode tells. */
static struct build_id read_build_id(const struct sideband *record)
{
	struct build_id id = { 0 };
	struct binary binary = { 0 };
	char path[PATH_MAX];
	bool exact;

	snprintf(path, sizeof(path), "/proc/%u/map_files/%" PRIx64 "-%" PRIx64, record->pid,
		 record->mmap.start, record->mmap.start + record->mmap.size_bytes);
	exact = !binary_open(&binary, path);
	if (!exact) {
		snprintf(path, sizeof(path), "/proc/%u/root%s", record->pid, record->mmap.path);
		if (binary_open(&binary, path))
			return id;
	}
	if (exact || binary.status.st_ino == record->mmap.inode)
		id = binary.build_id;
	binary_close(&binary);
	return id;
}

static bool add_build_id(struct survey *survey, struct sideband *record)
{
	uint64_t device = makedev(record->mmap.major, record->mmap.minor);
	const struct build_id *id =
		table_get_pointer(&survey->build_ids, device, record->mmap.inode);

	if (!id) {
		struct build_id found = read_build_id(record);

		id = arena_copy(&survey->arena, &found, sizeof(found));
		if (!id || !table_put_pointer(&survey->build_ids, device, record->mmap.inode, id))
			return false;
	}
	record->mmap.build_id = *id;
	record->misc |= id->size_bytes ? PERF_RECORD_MISC_MMAP_BUILD_ID : 0;
	return true;
}

static bool parse_mapping(const char *line, struct sideband *record)
{
	char rights[5];
	uint64_t end;
	int path_at = 0;

	if (sscanf(line, "%" SCNx64 "-%" SCNx64 " %4c %" SCNx64 " %x:%x %" SCNu64 " %n",
		   &record->mmap.start, &end, rights, &record->mmap.file_offset,
		   &record->mmap.major, &record->mmap.minor, &record->mmap.inode, &path_at) != 7)
		return false;
	record->mmap.size_bytes = end - record->mmap.start;
	record->mmap.protection = (rights[0] == 'r' ? PROT_READ : 0) |
				  (rights[1] == 'w' ? PROT_WRITE : 0) |
				  (rights[2] == 'x' ? PROT_EXEC : 0);
	record->mmap.flags = rights[3] == 's' ? MAP_SHARED : MAP_PRIVATE;
	record->mmap.path = line[path_at] ? line + path_at : "//anon";
	record->misc = PERF_RECORD_MISC_USER | (rights[2] == 'x' ? 0 : PERF_RECORD_MISC_MMAP_DATA);
	return strlen(record->mmap.path) < PATH_MAX;
}

static int add_mappings(struct survey *survey, pid_t pid, struct sonde_error *error)
{
	char *rest = NULL;
	int result = 0;

	for (char *line = strtok_r((char *)survey->maps.bytes, "\n", &rest); line && !result;
	     line = strtok_r(NULL, "\n", &rest)) {
		struct sideband record = { .type = PERF_RECORD_MMAP2, .pid = pid, .tid = pid };

		if (!parse_mapping(line, &record) ||
		    (record.misc & PERF_RECORD_MISC_MMAP_DATA && !survey->data))
			continue;
		if (record.mmap.inode && !add_build_id(survey, &record))
			return fail_memory(error);
		result = archive_add_own(survey->archive, &record, error);
	}
	return result;
}

static int add_process(struct survey *survey, pid_t pid, struct sonde_error *error)
{
	char path[PATH_MAX], name[NAME_BYTES];
	DIR *threads;
	int result = 0;

	snprintf(path, sizeof(path), "/proc/%d/task", pid);
	threads = opendir(path);
	survey->maps.size_bytes = 0;
	for (pid_t tid; !result && (tid = next_id(threads));) {
		struct sideband comm = {
			.type = PERF_RECORD_COMM, .pid = pid, .tid = tid, .comm.name = name
		};

		snprintf(path, sizeof(path), "/proc/%d/task/%d/comm", pid, tid);
		if (!file_read_line(path, name, sizeof(name)))
			result = archive_add_own(survey->archive, &comm, error);
		/* A first thread that has exited shows no mappings. The others still do. */
		snprintf(path, sizeof(path), "/proc/%d/task/%d/maps", pid, tid);
		if (!survey->maps.size_bytes && file_read(path, MAPS_LIMIT_BYTES, &survey->maps))
			survey->maps.size_bytes = 0;
	}
	if (threads)
		closedir(threads);
	return result || !survey->maps.size_bytes ? result : add_mappings(survey, pid, error);
}

static int add_all_processes(struct survey *survey, struct sonde_error *error)
{
	DIR *processes = opendir("/proc");
	int result = 0;

	if (!processes)
		return fail_system(error, errno, "cannot list the processes in /proc");
	for (pid_t pid; !result && (pid = next_id(processes));)
		result = add_process(survey, pid, error);
	closedir(processes);
	return result;
}

static bool is_first_of_process(const struct target *target, size_t index)
{
	for (size_t i = 0; i < index; i++) {
		if (target->named.items[i].id.pid == target->named.items[index].id.pid)
			return false;
	}
	return true;
}

int existing_tasks(struct archive *archive, const struct target *target, bool data,
		   struct sonde_error *error)
{
	struct survey survey = { .archive = archive, .data = data };
	int result = target->kind == TARGET_CPUS ? add_all_processes(&survey, error) : 0;

	for (size_t i = 0; !result && i < target->named.count; i++) {
		if (is_first_of_process(target, i))
			result = add_process(&survey, target->named.items[i].id.pid, error);
	}
	table_free(&survey.build_ids);
	arena_free(&survey.arena);
	buffer_free(&survey.maps);
	return result;
}

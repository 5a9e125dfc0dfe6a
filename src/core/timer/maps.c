#include "core/timer/maps.h"

#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "core/timer/alarm.h"

enum {
	MAPS_LIMIT_BYTES = 64 << 20,
	/* Reading on mere suspicion may take this long, and this part of the time since. */
	ALLOWANCE_NS = 1000000,
	ALLOWANCE_DIVISOR = 50,
	/* Where single addresses cannot be checked, all is read this often. */
	REREAD_NS = 50000000,
};

/* The argument of the ioctl PROCMAP_QUERY, from Linux 6.11 on. */
struct map_query {
	uint64_t size, query_flags, query_addr;
	uint64_t vma_start, vma_end, vma_flags, vma_page_size, vma_offset, inode;
	uint32_t dev_major, dev_minor, vma_name_size, build_id_size;
	uint64_t vma_name_addr, build_id_addr;
};

#define MAP_QUERY _IOWR('f', 17, struct map_query)

static const struct tracee_map *find(const struct tracee_maps *maps, uint64_t address)
{
	size_t low = 0, high = maps->reported.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;
		const struct tracee_map *map = &maps->reported.items[middle];

		if (address < map->start)
			high = middle;
		else if (address >= map->end)
			low = middle + 1;
		else
			return map;
	}
	return NULL;
}

bool tracee_maps_same(const struct tracee_maps *maps, uint64_t one, uint64_t other)
{
	const struct tracee_map *map = find(maps, one);

	return map && other >= map->start && other < map->end;
}

/* A line is "START-END rwxp OFFSET MAJOR:MINOR INODE PATH". */
static bool parse_line(char *line, struct sideband *record)
{
	uint64_t start = strtoull(line, &line, 16), end;

	if (*line != '-')
		return false;
	end = strtoull(line + 1, &line, 16);
	if (strlen(line) < strlen(" rwxp 0 0:0 0"))
		return false;
	*record = (struct sideband){
		.type = PERF_RECORD_MMAP2,
		.mmap = { .start = start,
			  .size_bytes = end - start,
			  .protection = (line[1] == 'r' ? PROT_READ : 0) |
					(line[2] == 'w' ? PROT_WRITE : 0) |
					(line[3] == 'x' ? PROT_EXEC : 0),
			  .flags = line[4] == 's' ? MAP_SHARED : MAP_PRIVATE },
	};
	record->mmap.file_offset = strtoull(line + strlen(" rwxp"), &line, 16);
	record->mmap.major = (uint32_t)strtoul(line, &line, 16);
	record->mmap.minor = (uint32_t)strtoul(line + (*line == ':'), &line, 16);
	record->mmap.inode = strtoull(line, &line, 10);
	line += strspn(line, " ");
	record->mmap.path = *line ? line : "//anon";
	return true;
}

static bool was_reported(const struct tracee_maps *maps, const struct tracee_map *map)
{
	const struct tracee_map *old = find(maps, map->start);

	return old && old->start == map->start && old->end == map->end &&
	       old->file_offset == map->file_offset && old->inode == map->inode &&
	       old->executable == map->executable;
}

static void report_new(struct tracee_maps *maps, char *text, struct core_task *task, bool with_data)
{
	struct tracee_maps fresh = { 0 };
	struct sideband record;

	for (char *line; (line = strsep(&text, "\n")) && parse_line(line, &record);) {
		struct tracee_map map = { .start = record.mmap.start,
					  .end = record.mmap.start + record.mmap.size_bytes,
					  .file_offset = record.mmap.file_offset,
					  .inode = record.mmap.inode,
					  .executable = record.mmap.protection & PROT_EXEC };

		if ((!map.executable && !with_data) || !array_push(&fresh.reported, map) ||
		    was_reported(maps, &map))
			continue;
		core_lock(task->core);
		core_task_mmap(task, &record);
		core_unlock(task->core);
	}
	array_free(&maps->reported);
	memcpy(&maps->reported, &fresh.reported, sizeof(fresh.reported));
}

static void read_all(struct tracee_maps *maps, struct procfs *files, struct core_task *task,
		     bool with_data)
{
	int fd = procfs_borrow(files, PROCFS_MAPS);
	struct buffer text = { 0 };

	if (fd >= 0 && !lseek(fd, 0, SEEK_SET) && !file_read_rest(fd, MAPS_LIMIT_BYTES, &text) &&
	    text.size_bytes)
		report_new(maps, (char *)text.bytes, task, with_data);
	procfs_hand_back(files, PROCFS_MAPS, fd);
	buffer_free(&text);
}

/* One library may have taken the place of another of the same size. */
static bool was_replaced(struct tracee_maps *maps, struct procfs *files,
			 const struct tracee_map *map, uint64_t pc)
{
	struct map_query query = { .size = sizeof(query), .query_addr = pc };
	int fd;

	if (maps->cannot_query)
		return false;
	fd = procfs_borrow(files, PROCFS_MAPS);
	maps->cannot_query = ioctl(fd, MAP_QUERY, &query) && errno != ENOENT && errno != ESRCH;
	procfs_hand_back(files, PROCFS_MAPS, fd);
	return query.vma_end &&
	       (query.inode != map->inode || (map->inode && query.vma_start - query.vma_offset !=
								    map->start - map->file_offset));
}

void tracee_maps_update(struct tracee_maps *maps, struct procfs *files, struct core_task *task,
			uint64_t pc, bool with_data)
{
	const struct tracee_map *map = find(maps, pc);
	uint64_t code_pages = procfs_code_pages(files), now_ns = tracer_now_ns(), began_ns;
	bool suspect = code_pages != maps->code_pages ||
		       (maps->cannot_query && now_ns - maps->last_read_ns > REREAD_NS);

	if (!maps->first_read_ns)
		maps->first_read_ns = now_ns;
	if (maps->spent_ns > ALLOWANCE_NS + (now_ns - maps->first_read_ns) / ALLOWANCE_DIVISOR)
		suspect = false;
	if (!suspect && map && map->executable && !was_replaced(maps, files, map, pc))
		return;
	began_ns = tracer_clock_ns(CLOCK_THREAD_CPUTIME_ID);
	read_all(maps, files, task, with_data);
	maps->spent_ns += tracer_clock_ns(CLOCK_THREAD_CPUTIME_ID) - began_ns;
	maps->code_pages = code_pages;
	maps->last_read_ns = now_ns;
}

void tracee_maps_copy(struct tracee_maps *maps, const struct tracee_maps *parent)
{
	size_t count = parent->reported.count;

	if (!count || !array_extend(&maps->reported, count))
		return;
	memcpy(maps->reported.items, parent->reported.items, count * sizeof(struct tracee_map));
	maps->code_pages = parent->code_pages;
}

void tracee_maps_free(struct tracee_maps *maps)
{
	array_free(&maps->reported);
	*maps = (struct tracee_maps){ 0 };
}

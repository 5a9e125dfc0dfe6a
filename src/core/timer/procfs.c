#include "core/timer/procfs.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/array.h"

/* Fields as proc(5) numbers them. */
enum {
	STAT_PPID = 4,
	STAT_MINFLT = 10,
	STAT_CMINFLT,
	STAT_MAJFLT,
	STAT_CMAJFLT,
	STAT_UTIME,
	STAT_STIME,
	STAT_PROCESSOR = 39,
	STATM_SIZE = 0,
	STATM_DATA = 5,
};

struct procfs procfs_of(pid_t pid, pid_t tid, long *spare_fds)
{
	struct procfs files = { .pid = pid, .tid = tid, .spare_fds = spare_fds };

	for (size_t i = 0; i < PROCFS_FILE_COUNT; i++)
		files.fds[i] = -1;
	return files;
}

void procfs_close(struct procfs *files)
{
	for (size_t i = 0; i < PROCFS_FILE_COUNT; i++) {
		if (files->fds[i] < 0)
			continue;
		close(files->fds[i]);
		files->fds[i] = -1;
		++*files->spare_fds;
	}
}

int procfs_borrow(struct procfs *files, enum procfs_file file)
{
	static const char *const names[] = { "schedstat", "stat", "statm", "maps", "status" };
	char path[64];
	int fd = files->fds[file];

	if (fd >= 0)
		return fd;
	snprintf(path, sizeof(path), "/proc/%d/task/%d/%s", files->pid, files->tid, names[file]);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd >= 0 && files->spare_fds && *files->spare_fds > 0) {
		--*files->spare_fds;
		files->fds[file] = fd;
	}
	return fd;
}

void procfs_hand_back(struct procfs *files, enum procfs_file file, int fd)
{
	if (fd != files->fds[file])
		close(fd);
}

static bool read_text(struct procfs *files, enum procfs_file file, char *text, size_t size_bytes)
{
	int fd = procfs_borrow(files, file);
	ssize_t got = fd < 0 ? -1 : pread(fd, text, size_bytes - 1, 0);

	procfs_hand_back(files, file, fd);
	text[MAX(got, 0)] = '\0';
	return got > 0;
}

/* Takes the digits of each word, so a negative number loses its sign. */
static void read_numbers(const char *text, uint64_t *numbers, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		for (numbers[i] = 0; *text > ' '; text++) {
			if (*text != '-')
				numbers[i] = numbers[i] * 10 + (uint64_t)(*text - '0');
		}
		text += *text != '\0';
	}
}

bool procfs_schedule(struct procfs *files, struct procfs_schedule *schedule)
{
	uint64_t numbers[3];
	char text[80];

	if (!read_text(files, PROCFS_SCHEDSTAT, text, sizeof(text)))
		return false;
	read_numbers(text, numbers, COUNT_OF(numbers));
	*schedule = (struct procfs_schedule){ numbers[0], numbers[1], numbers[2] };
	return true;
}

bool procfs_stat(struct procfs *files, struct procfs_stat *stat)
{
	uint64_t fields[STAT_PROCESSOR + 1], step_ns = 1000000000 / (uint64_t)sysconf(_SC_CLK_TCK);
	const char *name, *name_end;
	char text[1200];

	if (!read_text(files, PROCFS_STAT, text, sizeof(text)))
		return false;
	name = strchr(text, '(');
	name_end = strrchr(text, ')');
	if (!name || !name_end || name_end < name || strlen(name_end) < strlen(") R "))
		return false;
	read_numbers(name_end + strlen(") R "), fields + STAT_PPID, COUNT_OF(fields) - STAT_PPID);
	*stat = (struct procfs_stat){
		.runnable = name_end[strlen(") ")] == 'R',
		.cpu = (int)fields[STAT_PROCESSOR],
		.cpu_ns = (fields[STAT_UTIME] + fields[STAT_STIME]) * step_ns,
		.system_ns = fields[STAT_STIME] * step_ns,
		.minor_faults = fields[STAT_MINFLT],
		.major_faults = fields[STAT_MAJFLT],
	};
	memcpy(stat->comm, name + 1, MIN((size_t)(name_end - name - 1), sizeof(stat->comm) - 1));
	return true;
}

static uint64_t labelled(const char *text, const char *label, int base)
{
	const char *at = strstr(text, label);

	return at ? strtoull(at + strlen(label), NULL, base) : 0;
}

bool procfs_status(struct procfs *files, struct procfs_status *status)
{
	char text[8192];

	if (!read_text(files, PROCFS_STATUS, text, sizeof(text)))
		return false;
	*status = (struct procfs_status){
		.pid = (pid_t)labelled(text, "\nTgid:", 10),
		.parent_pid = (pid_t)labelled(text, "\nPPid:", 10),
		.tracer_tid = (pid_t)labelled(text, "\nTracerPid:", 10),
		.ignored_signals = labelled(text, "\nSigIgn:", 16),
		.caught_signals = labelled(text, "\nSigCgt:", 16),
		.sleeps = labelled(text, "\nvoluntary_ctxt_switches:", 10),
		.preemptions = labelled(text, "\nnonvoluntary_ctxt_switches:", 10),
	};
	return true;
}

uint64_t procfs_code_pages(struct procfs *files)
{
	uint64_t pages[STATM_DATA + 1];
	char text[160];

	read_text(files, PROCFS_STATM, text, sizeof(text));
	read_numbers(text, pages, COUNT_OF(pages));
	return pages[STATM_SIZE] - pages[STATM_DATA];
}

#include "core/self_usage.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "wire/abi.h"

enum {
	/* The low bits of a clock ID, below the inverted ID of the thread. */
	CLOCK_KIND_BITS = 3,
	CLOCK_KIND_SCHEDULER = 2,
	CLOCK_KIND_THREAD = 4,

	/* Fields of a stat file, counted from the one after the name. */
	STAT_MINOR_FAULTS = 8,
	STAT_MAJOR_FAULTS = 10,

	TAIL_BYTES = 1024,
};

clockid_t self_thread_clock(pid_t tid)
{
	return (clockid_t)(~(unsigned int)tid << CLOCK_KIND_BITS | CLOCK_KIND_THREAD |
			   CLOCK_KIND_SCHEDULER);
}

static int read_time(pid_t tid, uint64_t *time_ns)
{
	struct timespec time;

	if (clock_gettime(self_thread_clock(tid), &time))
		return -ESRCH;
	*time_ns = (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
	return 0;
}

static char *put_decimal(char *text, unsigned int number)
{
	if (number >= 10)
		text = put_decimal(text, number / 10);
	*text = (char)('0' + number % 10);
	return text + 1;
}

/* Reads a thread's file, or at least its last half of TAIL_BYTES: a handler's stack is small. */
static bool read_tail(pid_t tid, const char *name, char text[TAIL_BYTES + 1])
{
	char path[64];
	size_t size_bytes = 0;
	ssize_t got;
	int fd;

	stpcpy(put_decimal(stpcpy(path, "/proc/self/task/"), (unsigned int)tid), name);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	while ((got = read(fd, text + size_bytes, TAIL_BYTES - size_bytes)) > 0) {
		size_bytes += (size_t)got;
		if (size_bytes == TAIL_BYTES) {
			size_bytes /= 2;
			memcpy(text, text + size_bytes, size_bytes);
		}
	}
	close(fd);
	text[size_bytes] = '\0';
	return got == 0;
}

static bool stat_field(const char *text, int index, long *value)
{
	const char *at = strrchr(text, ')');

	for (int i = 0; at && i < index; i++)
		at = strchr(at + 1, ' ');
	if (at)
		*value = strtol(at, NULL, 10);
	return at;
}

static bool status_field(const char *text, const char *label, long *value)
{
	const char *at = strstr(text, label);

	if (at)
		*value = strtol(at + strlen(label), NULL, 10);
	return at;
}

static bool read_usage(pid_t tid, bool switches, struct rusage *usage)
{
	char text[TAIL_BYTES + 1];

	if (tid == gettid())
		return !getrusage(RUSAGE_THREAD, usage);
	if (switches)
		return read_tail(tid, "/status", text) &&
		       status_field(text, "\nvoluntary_ctxt_switches:", &usage->ru_nvcsw) &&
		       status_field(text, "\nnonvoluntary_ctxt_switches:", &usage->ru_nivcsw);
	return read_tail(tid, "/stat", text) &&
	       stat_field(text, STAT_MINOR_FAULTS, &usage->ru_minflt) &&
	       stat_field(text, STAT_MAJOR_FAULTS, &usage->ru_majflt);
}

int self_usage_read(pid_t tid, uint64_t event, uint64_t *total)
{
	bool switches = event == PERF_COUNT_SW_CONTEXT_SWITCHES;
	bool minor = event == PERF_COUNT_SW_PAGE_FAULTS || event == PERF_COUNT_SW_PAGE_FAULTS_MIN;
	bool major = event == PERF_COUNT_SW_PAGE_FAULTS || event == PERF_COUNT_SW_PAGE_FAULTS_MAJ;
	struct rusage usage = { 0 };

	if (event == PERF_COUNT_SW_CPU_CLOCK || event == PERF_COUNT_SW_TASK_CLOCK)
		return read_time(tid, total);
	if (!switches && !minor && !major)
		return -ENOENT;
	if (!read_usage(tid, switches, &usage))
		return -ESRCH;
	*total = (uint64_t)((switches ? usage.ru_nvcsw + usage.ru_nivcsw : 0) +
			    (minor ? usage.ru_minflt : 0) + (major ? usage.ru_majflt : 0));
	return 0;
}

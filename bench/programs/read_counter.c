/* Prints the nanoseconds that one read of a group of counters takes through the library, and by the
 * bare system call: read_counter EVENTS. The two take turns, and each gives its median batch. */
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include <sonde/counters.h>

enum {
	EVENTS_MAX = 8,
	BATCHES = 501,
	READS = 1000,
};

static double now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static int open_bare(const char *events)
{
	struct perf_event_attr attrs[EVENTS_MAX];
	int count = sonde_events_encode(events, attrs, sizeof(*attrs), EVENTS_MAX, NULL);
	int leader = -1;

	for (int i = 0; i < count && i < EVENTS_MAX; i++) {
		int fd;

		attrs[i].read_format = PERF_FORMAT_TOTAL_TIME_ENABLED |
				       PERF_FORMAT_TOTAL_TIME_RUNNING |
				       (count > 1 ? PERF_FORMAT_GROUP : 0);
		fd = (int)syscall(SYS_perf_event_open, &attrs[i], 0, -1, leader, 0);
		if (fd < 0)
			return -1;
		leader = i ? leader : fd;
	}
	return leader;
}

static int compare(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

static double median(double *batches)
{
	qsort(batches, BATCHES, sizeof(*batches), compare);
	return batches[BATCHES / 2] / READS;
}

int main(int argc, char **argv)
{
	double library[BATCHES], bare[BATCHES];
	struct sonde_count counts[EVENTS_MAX];
	uint64_t words[3 + EVENTS_MAX];
	struct sonde_counters *counters;
	int fd = argc == 2 ? open_bare(argv[1]) : -1, failed = 0;

	if (fd < 0 || sonde_counters_new(argv[1], NULL, &counters, NULL) ||
	    sonde_counters_start(counters)) {
		fputs("cannot open the events\n", stderr);
		return 1;
	}
	for (int batch = 0; batch < BATCHES; batch++) {
		double start_ns = now_ns(), middle_ns;

		for (int i = 0; i < READS; i++)
			failed |= sonde_counters_read(counters, counts, EVENTS_MAX) < 0;
		middle_ns = now_ns();
		for (int i = 0; i < READS; i++)
			failed |= read(fd, words, sizeof(words)) < 0;
		library[batch] = middle_ns - start_ns;
		bare[batch] = now_ns() - middle_ns;
	}
	printf("%.1f %.1f\n", median(library), median(bare));
	sonde_counters_free(counters);
	return failed;
}

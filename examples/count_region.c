/* Counts events around a region of code: count_region [EVENTS] */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <sonde/counters.h>

enum {
	EVENTS_MAX = 16,
	PAGES = 1000,
	NAPS = 5,
};

static void region(void)
{
	size_t page_bytes = (size_t)getpagesize();
	char *memory = mmap(NULL, PAGES * page_bytes, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		abort();
	madvise(memory, PAGES * page_bytes, MADV_NOHUGEPAGE);
	for (size_t page = 0; page < PAGES; page++)
		memory[page * page_bytes] = 1;
	for (int nap = 0; nap < NAPS; nap++)
		usleep(1000);
}

int main(int argc, char **argv)
{
	const char *events = "{cycles,instructions},task-clock,page-faults,context-switches";
	struct sonde_count counts[EVENTS_MAX];
	struct sonde_counters *counters;
	struct sonde_error error;
	int count;

	if (sonde_counters_new(argc > 1 ? argv[1] : events, NULL, &counters, &error)) {
		fprintf(stderr, "%s\n%s\n", error.message, error.remedy);
		return 1;
	}
	sonde_counters_start(counters);
	/* A first run faults the code in, which is no part of what is measured. */
	region();
	sonde_counters_reset(counters);
	region();
	sonde_counters_stop(counters);

	count = sonde_counters_read(counters, counts, EVENTS_MAX);
	for (int i = 0; i < count && i < EVENTS_MAX; i++) {
		const struct sonde_count *one = &counts[i];
		const char *state = sonde_count_state_name(one->state);

		if (one->state == SONDE_COUNT_EXACT || one->state == SONDE_COUNT_SCALED)
			printf("%-20s%14" PRIu64 "  %s\n", one->name, one->value, state);
		else
			printf("%-20s%14s  %s\n", one->name, state, one->reason);
	}
	sonde_counters_free(counters);
	return count < 0;
}

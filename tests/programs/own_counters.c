/* Usage: own_counters EVENTS. Reads its own counters around a loop, again and again. Prints how
 * many read() calls that took, and for each event the median difference, its last value, and the
 * value that the kernel gives once it is stopped. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <sonde/counters.h>

enum {
	EVENTS_MAX = 2,
	ROUNDS = 101,
	STEPS = 50000,
};

static long count_read_calls(void)
{
	FILE *file = fopen("/proc/self/io", "r");
	char line[64];
	long calls = -1;

	while (file && fgets(line, sizeof(line), file)) {
		if (!strncmp(line, "syscr:", strlen("syscr:")))
			calls = strtol(line + strlen("syscr:"), NULL, 10);
	}
	if (file)
		fclose(file);
	return calls;
}

/* Two instructions a step. */
static void spin(void)
{
	for (int left = STEPS; left; left--)
		__asm__ volatile("");
}

static int compare(const void *first, const void *second)
{
	uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;

	return (a > b) - (a < b);
}

int main(int argc, char **argv)
{
	struct sonde_count before[EVENTS_MAX], after[EVENTS_MAX], stopped[EVENTS_MAX];
	static uint64_t changes[EVENTS_MAX][ROUNDS];
	struct sonde_counters *counters;
	long calls;

	if (argc < 2 || sonde_counters_new(argv[1], NULL, &counters, NULL))
		return 1;
	calls = count_read_calls();
	sonde_counters_start(counters);
	for (int round = 0; round < ROUNDS; round++) {
		if (sonde_counters_read(counters, before, EVENTS_MAX) != EVENTS_MAX)
			return 1;
		spin();
		sonde_counters_read(counters, after, EVENTS_MAX);
		for (int i = 0; i < EVENTS_MAX; i++)
			changes[i][round] = after[i].value - before[i].value;
	}
	sonde_counters_stop(counters);
	printf("%ld\n", count_read_calls() - calls);
	sonde_counters_read(counters, stopped, EVENTS_MAX);
	for (int i = 0; i < EVENTS_MAX; i++) {
		qsort(changes[i], ROUNDS, sizeof(uint64_t), compare);
		printf("%" PRIu64 " %" PRIu64 " %" PRIu64 "\n", changes[i][ROUNDS / 2],
		       after[i].value, stopped[i].value);
	}
	sonde_counters_free(counters);
	return 0;
}

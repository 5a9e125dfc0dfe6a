/* A program that records itself all the time, and keeps a profile only when a request is slow.
 * Read the file that it names with `sonde report -i FILE`. */
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include <sonde/recorder.h>

enum {
	REQUESTS = 40,
	BUDGET_MS = 50,
};

static long cpu_time_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

__attribute__((noinline)) static void serve(int request)
{
	long end_ms = cpu_time_ms() + (request == REQUESTS / 2 ? 2 * BUDGET_MS : 2);

	while (cpu_time_ms() < end_ms) {
		for (volatile int i = 0; i < 100000; i++)
			continue;
	}
}

static void announce(void *context, const struct sonde_recorder_summary *file)
{
	(void)context;
	printf("%s has %llu samples\n", file->path, (unsigned long long)file->samples);
}

static void *run_recorder(void *recorder)
{
	struct sonde_error error;

	if (sonde_recorder_run(recorder, &error))
		fprintf(stderr, "%s\n", error.message);
	return NULL;
}

int main(void)
{
	char pid[16];
	struct sonde_target self = { .size = sizeof(self), .pids = pid };
	struct sonde_recorder_options options = { .size = sizeof(options),
						  .target = &self,
						  .output = "flight.data",
						  .call_graph = SONDE_CALL_GRAPH_AUTO,
						  .flags = SONDE_RECORD_OVERWRITE,
						  .file_done = announce };
	struct sonde_recorder *recorder = NULL;
	struct sonde_error error;
	pthread_t thread;

	snprintf(pid, sizeof(pid), "%d", getpid());
	if (sonde_recorder_new(&options, &recorder, &error) ||
	    sonde_recorder_start(recorder, &error)) {
		fprintf(stderr, "%s\n", error.message);
		sonde_recorder_free(recorder);
		return 1;
	}
	if (pthread_create(&thread, NULL, run_recorder, recorder))
		return 1;

	for (int request = 0; request < REQUESTS; request++) {
		long start_ms = cpu_time_ms();

		serve(request);
		if (cpu_time_ms() - start_ms > BUDGET_MS)
			sonde_recorder_dump(recorder);
	}

	sonde_recorder_stop(recorder); /* what came after the last dump goes to flight.data */
	pthread_join(thread, NULL);
	sonde_recorder_free(recorder);
	return 0;
}

/* Takes a few samples at a time without signals: the event stops by itself, and a descriptor that
 * fits into any event loop says when there is something to read. */
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>

#include <sonde/sampler.h>

enum {
	BURSTS = 3,
	SAMPLES_PER_BURST = 2,
};

static void work(void)
{
	for (volatile int i = 0; i < 100000; i++)
		continue;
}

static void take_burst(struct sonde_sampler *sampler)
{
	struct sonde_ring *ring = sonde_sampler_ring(sampler);
	struct pollfd ready = { .fd = sonde_ring_fd(ring), .events = POLLIN };
	const struct sonde_sample *sample;

	sonde_sampler_arm(sampler, 0, SAMPLES_PER_BURST);
	for (int taken = 0; taken < SAMPLES_PER_BURST; work()) {
		if (poll(&ready, 1, 0) < 1 && sonde_ring_wait(ring, 0) < 1)
			continue;
		for (; sonde_sampler_next(sampler, &sample, NULL) > 0; taken++)
			printf("%" PRIu64 " ns at %#" PRIx64 "\n", sample->period, sample->ip);
	}
}

int main(void)
{
	struct sonde_sampler *sampler;
	struct sonde_error error;

	if (sonde_sampler_new("task-clock/period=1000000/u", NULL, &sampler, &error)) {
		fprintf(stderr, "%s\n%s\n", error.message, error.remedy);
		return 1;
	}
	for (uint64_t burst = 1; burst <= BURSTS; burst++) {
		sonde_sampler_set_period(sampler, 0, burst * 1000000);
		take_burst(sampler);
	}
	sonde_sampler_free(sampler);
	return 0;
}

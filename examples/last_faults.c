/* Keeps only the latest page faults in a backward ring, and reads them after the fact. */
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include <sonde/sampler.h>

enum {
	PAGES = 5000,
	SHOWN = 3
};

int main(void)
{
	struct sonde_ring_params params = { .size = sizeof(params),
					    .data_bytes = 4096,
					    .mode = SONDE_RING_BACKWARD };
	struct sonde_sampler_options options = {
		.size = sizeof(options), .period = 1, .fields = PERF_SAMPLE_ADDR, .ring = &params
	};
	size_t page_bytes = (size_t)getpagesize();
	char *memory = mmap(NULL, PAGES * page_bytes, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	const struct sonde_sample *sample;
	struct sonde_sampler_totals totals;
	struct sonde_sampler *sampler;
	struct sonde_error error = { .message = "out of memory" };

	if (memory == MAP_FAILED ||
	    sonde_sampler_new("page-faults:u", &options, &sampler, &error)) {
		fprintf(stderr, "%s\n%s\n", error.message, error.remedy);
		return 1;
	}
	madvise(memory, PAGES * page_bytes, MADV_NOHUGEPAGE);
	sonde_sampler_start(sampler);
	for (size_t page = 0; page < PAGES; page++)
		memory[page * page_bytes] = 1;

	sonde_ring_pause(sonde_sampler_ring(sampler));
	for (int shown = 0; sonde_sampler_next(sampler, &sample, NULL) > 0;) {
		uint64_t page = (sample->addr - (uintptr_t)memory) / page_bytes;

		if (page < PAGES && shown++ < SHOWN)
			printf("page %" PRIu64 "\n", page);
	}
	if (sonde_ring_state(sonde_sampler_ring(sampler)) == SONDE_RING_DRAINED)
		sonde_ring_resume(sonde_sampler_ring(sampler));

	sonde_sampler_stop(sampler);
	if (!sonde_sampler_totals(sampler, 0, &totals))
		printf("the ring held %" PRIu64 " of %" PRIu64 " faults\n", totals.samples,
		       totals.count);
	sonde_sampler_free(sampler);
	return 0;
}

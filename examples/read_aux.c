/* Traces an Arm program under emulation, and reads its ring and its AUX area as they fill:
 * read_aux PROGRAM [ARGUMENT...] */
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>

#include <sonde/emulation.h>

struct totals {
	uint64_t trace_bytes;
	uint64_t aux_records;
};

static void drain(struct sonde_ring *ring, struct totals *totals)
{
	struct sonde_record record;
	const uint8_t *bytes;
	uint64_t offset;

	while (sonde_ring_next(ring, &record) > 0)
		totals->aux_records += record.type == PERF_RECORD_AUX;
	for (int64_t size; (size = sonde_ring_next_aux(ring, &bytes, &offset)) > 0;)
		totals->trace_bytes += (uint64_t)size;
}

int main(int argc, char **argv)
{
	struct sonde_ring_params params = { .size = sizeof(params), .aux_bytes = 1 << 20 };
	struct sonde_sampler_options options = { .size = sizeof(options),
						 .period = 1,
						 .ring = &params };
	struct sonde_error error = { .message = "name an Arm program" };
	struct sonde_emulated *emulated = NULL;
	struct totals totals = { 0 };
	int result = argc < 2 ||
		     sonde_emulated_new(argv + 1, NULL, "cs_etm//u", &options, &emulated, &error);

	if (!result) {
		sonde_sampler_start(sonde_emulated_sampler(emulated));
		result = sonde_emulated_start(emulated, &error);
	}
	for (int ended = 0; !result && !ended;) {
		struct sonde_ring *ring = sonde_sampler_ring(sonde_emulated_sampler(emulated));

		sonde_ring_wait(ring, 10);
		ended = sonde_emulated_wait(emulated, 0, NULL);
		drain(ring, &totals);
	}
	if (result)
		fprintf(stderr, "%s\n%s\n", error.message, error.remedy);
	else
		printf("%" PRIu64 " bytes of trace in %" PRIu64 " pieces\n", totals.trace_bytes,
		       totals.aux_records);
	sonde_emulated_free(emulated);
	return !!result;
}

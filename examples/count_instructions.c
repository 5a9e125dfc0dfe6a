/* Adds up the instructions of a CoreSight trace, range by range.
 *
 *	count_instructions RECORDING-OR-SNAPSHOT [SYMFS]
 */
#include <inttypes.h>
#include <stdio.h>

#include <sonde/trace.h>

int main(int argc, char **argv)
{
	const char *path = argc > 1 ? argv[1] : "perf.data";
	struct sonde_input input = { .size = sizeof(input),
				     .paths = &path,
				     .path_count = 1,
				     .symfs = argc > 2 ? argv[2] : NULL };
	const struct sonde_trace_batch *batch;
	struct sonde_trace *trace = NULL;
	struct sonde_error error;
	uint64_t instructions = 0;
	int result = sonde_trace_open(&input, NULL, &trace, &error);

	while (result >= 0 && (result = sonde_trace_next_ranges(trace, &batch, &error)) > 0) {
		for (size_t i = 0; i < batch->count; i++)
			instructions += batch->ranges[i].instructions;
	}
	sonde_trace_close(trace);
	if (result < 0) {
		fprintf(stderr, "%s\n", error.message);
		return 1;
	}
	printf("%" PRIu64 "\n", instructions);
	return 0;
}

/* Writes one source's trace without its frames: raw_trace RECORDING-OR-SNAPSHOT TRACE-ID */
#include <stdio.h>
#include <stdlib.h>

#include <sonde/trace.h>

int main(int argc, char **argv)
{
	const char *path = argc > 1 ? argv[1] : "perf.data";
	unsigned long id = argc > 2 ? strtoul(argv[2], NULL, 0) : 0x10;
	struct sonde_input input = { .size = sizeof(input), .paths = &path, .path_count = 1 };
	const struct sonde_trace_bytes *run;
	struct sonde_trace *trace = NULL;
	struct sonde_error error;
	int result = sonde_trace_open(&input, NULL, &trace, &error);

	while (result >= 0 && (result = sonde_trace_next_bytes(trace, &run, &error)) > 0) {
		if (run->source->id == id)
			fwrite(run->bytes, 1, run->size_bytes, stdout);
	}
	if (result < 0)
		fprintf(stderr, "%s\n%s\n", error.message, error.remedy);
	sonde_trace_close(trace);
	return result < 0;
}

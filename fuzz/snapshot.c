/* A snapshot directory, read and decoded. The input is one file that serves as all of them: it may
 * name itself, snapshot.ini, as a device, as the trace's description, as a dump and as the trace.
 */
#include <string.h>

#include <sonde/trace.h>

#include "sandbox.h"

static void decode(const char *path)
{
	struct sonde_input input = {
		.size = sizeof(input), .paths = &path, .path_count = 1, .jobs = 1
	};
	const struct sonde_trace_packet *packet;
	struct sonde_trace *trace;

	if (sonde_trace_open(&input, NULL, &trace, NULL))
		return;
	sonde_trace_count(trace, NULL);
	while (sonde_trace_next_packet(trace, &packet, NULL) > 0)
		;
	sonde_trace_close(trace);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
	/* With no way to spell another folder, the input can name no file but its own. */
	if (!memchr(data, '/', size_bytes) && !memchr(data, '\\', size_bytes))
		decode(sandbox_write("snapshot.ini", data, size_bytes));
	return 0;
}

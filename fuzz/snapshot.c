/* A snapshot directory, read and decoded. The input is one file that serves as all of them: it may
 * name itself, snapshot.ini, as a device, as the trace's description, as a dump and as the trace.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <sonde/trace.h>

#include "base/file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes);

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
	char folder[] = "/tmp/sonde-fuzz-XXXXXX", path[64];
	int fd;

	/* With no way to spell another folder, the input can name no file but its own. */
	if (memchr(data, '/', size_bytes) || memchr(data, '\\', size_bytes) || !mkdtemp(folder))
		return 0;
	snprintf(path, sizeof(path), "%s/snapshot.ini", folder);
	fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	if (fd >= 0 && !file_write(fd, data, size_bytes))
		decode(path);
	close(fd);
	unlink(path);
	rmdir(folder);
	return 0;
}

/* Traces an Arm program under QEMU with its source under manual control, and saves what the sink
 * holds at the end: the last MiB of CoreSight frames.
 *
 *	manual_trace SINK OUTPUT PROGRAM [ARGUMENT...]
 */
#include <inttypes.h>
#include <stdio.h>

#include <sonde/coresight.h>

enum {
	ETM4_TRCTRACEIDR = 0x040,
	ETM3_ETMTRACEIDR = 0x200,
	IDR = 0x1e4, /* TRCIDR1 or ETMIDR, with the major version in the same place */
};

static unsigned char frames[1 << 20];

static int print_trace_id(struct sonde_emulated *emulated, struct sonde_error *error)
{
	uint32_t identity = 0, id = 0;
	int result = sonde_source_register(emulated, 0, IDR, &identity, error);
	uint32_t offset = (identity >> 8 & 0xf) == 4 ? ETM4_TRCTRACEIDR : ETM3_ETMTRACEIDR;

	if (!result)
		result = sonde_source_register(emulated, 0, offset, &id, error);
	if (!result)
		printf("trace ID %#" PRIx32 "\n", id);
	return result;
}

static int trace(struct sonde_emulated *emulated, const char *sink, size_t *size_bytes,
		 struct sonde_error *error)
{
	struct sonde_source_options options = { .size = sizeof(options), .sink = sink };
	int result = sonde_source_enable(emulated, 0, &options, error);

	if (!result)
		result = print_trace_id(emulated, error);
	if (!result)
		result = sonde_emulated_start(emulated, error);
	if (result)
		return result;
	sonde_emulated_wait(emulated, 1, NULL);
	result = sonde_source_disable(emulated, 0, error);
	return result ? result : sonde_sink_read(emulated, sink, frames, size_bytes, error);
}

static int save(const char *path, size_t size_bytes)
{
	FILE *file = fopen(path, "wb");
	int failed = !file || fwrite(frames, 1, size_bytes, file) != size_bytes;

	if ((file && fclose(file)) || failed) {
		perror(path);
		return 1;
	}
	return 0;
}

int main(int argc, char **argv)
{
	struct sonde_emulation emulation = { .size = sizeof(emulation), .cpu_count = 1 };
	struct sonde_emulated *emulated = NULL;
	size_t size_bytes = sizeof(frames);
	struct sonde_error error;
	int result;

	if (argc < 4) {
		fprintf(stderr, "usage: manual_trace SINK OUTPUT PROGRAM [ARGUMENT...]\n");
		return 2;
	}
	result = sonde_emulated_new(argv + 3, &emulation, "dummy", NULL, &emulated, &error);
	if (!result)
		result = trace(emulated, argv[1], &size_bytes, &error);
	sonde_emulated_free(emulated);
	if (result < 0) {
		fprintf(stderr, "%s\n", error.message);
		return 1;
	}
	printf("%zu bytes%s\n", size_bytes, result ? ", after older trace was overwritten" : "");
	return save(argv[2], size_bytes);
}

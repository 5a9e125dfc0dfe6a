/* cpum_sf's blocks. The first byte picks the machine type and how the input is shared among CPUs.
 * Entries must stay inside their block, and as many samples must come out as were counted. */
#include "trace/cpum_sf.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes);

static void check_block(const uint8_t *data, size_t size_bytes, unsigned int machine_type)
{
	struct sf_block block;
	struct sf_entry entry;
	size_t end = 0;

	sf_block_open(&block, data, size_bytes, machine_type);
	while (sf_block_next(&block, &entry)) {
		if (entry.offset < end || !entry.size_bytes)
			abort();
		end = (size_t)entry.offset + entry.size_bytes;
	}
	if (end != MIN(size_bytes, SF_BLOCK_BYTES))
		abort();
}

static void check_samples(struct sf_trace *trace)
{
	struct sf_sample sample;
	uint64_t left = 0;
	int result;

	for (size_t i = 0; i < trace->queues.count; i++)
		left += trace->queues.items[i].counts.samples;
	while ((result = sf_trace_peek(trace, &sample, NULL)) > 0 && !sf_trace_pass(trace, NULL))
		left--;
	if (!result && left)
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
	static const unsigned int machine_types[] = { 0, 2097, 2827, 3931 };
	struct sf_trace *trace = size_bytes ? sf_trace_new() : NULL;
	struct sf_payload payload = { .fd = -1 };
	int result = 0;

	if (!trace)
		return 0;
	trace->machine_type = machine_types[data[0] % 4];
	for (size_t at = 1; at < size_bytes && !result; at += payload.size_bytes) {
		payload.bytes = data + at;
		payload.size_bytes =
			MIN(size_bytes - at, (size_t)SF_BLOCK_BYTES << data[0] / 4 % 4);
		payload.cpu = (payload.cpu + 1) % (data[0] / 16 + 1);
		check_block(payload.bytes, payload.size_bytes, trace->machine_type);
		result = sf_trace_add(trace, &payload, NULL);
	}
	if (!result)
		check_samples(trace);
	sf_trace_free(trace);
	return 0;
}

/* The input of the targets for the trace decoder: a byte for the protocol, a byte of options, a
 * seed for where to cut, two bytes for the size of the code, the code, and the trace. */
#ifndef FUZZ_TRACE_INPUT_H
#define FUZZ_TRACE_INPUT_H

#include <stdlib.h>

#include "base/array.h"
#include "base/cursor.h"
#include "base/table.h"
#include "trace/bits.h"
#include "trace/config.h"

#define FUZZ_CODE_ADDRESS 0x10000

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

struct fuzz_input {
	struct trace_config config;
	uint64_t seed;
	const uint8_t *code, *trace;
	size_t code_bytes, trace_bytes;
};

static inline bool fuzz_input_read(const uint8_t *data, size_t size, struct fuzz_input *input)
{
	struct cursor in = cursor_over(data, size, SWAP_LITTLE_ENDIAN);
	enum trace_protocol protocol = cursor_u8(&in) % (TRACE_ETE + 1);
	uint8_t options = cursor_u8(&in);

	input->config = (struct trace_config){
		.protocol = protocol,
		.context_id_bytes = 4,
		.vmid_bytes = 1,
		.return_stack = bit_of(options, 0),
		.cycle_accurate = bit_of(options, 1),
		.max_speculation = bit_of(options, 2) ? 32 : 0,
		.m_profile = bit_of(options, 3),
		.trust_code = bit_of(options, 4),
		.alternative_branches = protocol == TRACE_PTM || bit_of(options, 5),
		.cycle_counts_commit = bit_of(options, 5),
		.wide_timestamps = true,
		.gray_timestamps = bit_of(options, 6),
		.waits_are_waypoints = bit_of(options, 6),
		.data_addresses = bit_of(options, 7),
		.conditional_tracing = bit_of(options, 7),
	};
	input->seed = cursor_u8(&in);
	input->code_bytes = cursor_u16(&in);
	input->code = cursor_take(&in, input->code_bytes);
	input->trace = in.at;
	input->trace_bytes = cursor_left(&in);
	return !in.overrun;
}

static inline void fuzz_check(bool condition)
{
	if (!condition)
		abort();
}

/* Copies the next piece, so that a sanitizer sees reads beyond it or after it. */
static inline uint8_t *fuzz_piece(const struct fuzz_input *input, size_t at, size_t end,
				  size_t most_bytes, size_t *size_bytes)
{
	size_t wanted =
		most_bytes == SIZE_MAX ? SIZE_MAX : 1 + hash_pair(input->seed, at) % most_bytes;
	uint8_t *piece;

	*size_bytes = MIN(end - at, wanted);
	piece = malloc(*size_bytes);
	fuzz_check(piece);
	return memcpy(piece, input->trace + at, *size_bytes);
}

#endif

/* The packet parsers: every byte is in exactly one packet, wherever the input is cut. */
#include "trace/packet.h"
#include "trace_input.h"

struct listing {
	uint64_t digest;
	size_t covered_bytes;
};

static void drain(struct trace_parser *parser, const struct fuzz_input *input,
		  struct listing *listing)
{
	char text[TRACE_PACKET_TEXT_BYTES];
	struct trace_packet packet;

	while (trace_parser_next(parser, &packet)) {
		fuzz_check(packet.offset == listing->covered_bytes && packet.size_bytes);
		listing->covered_bytes += packet.size_bytes;
		fuzz_check(listing->covered_bytes <= input->trace_bytes);
		fuzz_check(!memcmp(packet.bytes, input->trace + packet.offset, packet.size_bytes));
		fuzz_check(trace_packet_name(&packet));
		trace_packet_describe(&packet, text);
		listing->digest = hash_pair(listing->digest + hash_bytes(text, strlen(text)),
					    packet.offset << 8 | packet.kind);
	}
}

static uint64_t list(const struct fuzz_input *input, size_t most_bytes)
{
	struct trace_parser *parser = trace_parser_new(&input->config);
	struct listing listing = { 0 };
	size_t size;

	fuzz_check(parser);
	for (size_t at = 0; at < input->trace_bytes; at += size) {
		uint8_t *piece = fuzz_piece(input, at, input->trace_bytes, most_bytes, &size);

		trace_parser_feed(parser, piece, size);
		drain(parser, input, &listing);
		free(piece);
	}
	trace_parser_finish(parser);
	drain(parser, input, &listing);
	trace_parser_free(parser);
	fuzz_check(listing.covered_bytes == input->trace_bytes);
	return listing.digest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct fuzz_input input;

	if (fuzz_input_read(data, size, &input)) {
		uint64_t whole = list(&input, SIZE_MAX);

		fuzz_check(list(&input, 1) == whole && list(&input, 40) == whole);
	}
	return 0;
}

/* The inside of the packet parser, shared by its protocols and by the flow. */
#ifndef TRACE_PARSER_H
#define TRACE_PARSER_H

#include "base/cursor.h"
#include "trace/bits.h"
#include "trace/packet.h"

/* More than the longest packet, and than the look-ahead of the search for an A-sync. */
#define TRACE_HELD_BYTES 64
#define TRACE_ADDRESS_HISTORY 3

struct trace_location {
	uint64_t address;
	enum trace_isa isa;
};

/* What packets are compressed against. */
struct trace_history {
	struct trace_location recent[TRACE_ADDRESS_HISTORY]; /* ETMv3 and PTM use only the first */
	uint64_t timestamp;
	struct trace_context context;
	uint32_t cycle_threshold;
};

struct trace_parser {
	struct trace_config config;
	struct trace_history history;
	const uint8_t *input;
	size_t input_bytes;
	uint64_t offset; /* of the next packet */
	bool synced;
	bool finished;
	size_t held_bytes; /* these come before the input */
	uint8_t held[TRACE_HELD_BYTES];
	uint8_t joined[TRACE_HELD_BYTES];
};

/* One packet being read. If `in` overruns, the packet is incomplete and all this is dropped. */
struct trace_reading {
	const struct trace_config *config;
	struct cursor in;
	struct trace_history history;
	struct trace_packet *packet;
};

/* Each reads the rest of a packet that is no A-sync, fills in its fields and returns its kind. */
enum trace_packet_kind trace_read_etm3(struct trace_reading *reading, uint8_t header);
enum trace_packet_kind trace_read_etm4(struct trace_reading *reading, uint8_t header);

/* Reads a little-endian number. */
uint64_t trace_read_fixed(struct cursor *in, unsigned int size_bytes);
/* Reads seven bits a byte for as long as bit 7 is set, up to `width` bits, and puts them in place
 * of the low bits of `old`. The last possible byte can hold eight. */
uint64_t trace_read_continued(struct cursor *in, unsigned int width, uint64_t old);

uint64_t trace_parser_digest(const struct trace_parser *parser);
uint64_t trace_context_digest(const struct trace_context *context);

static inline void trace_parser_skip(struct trace_parser *parser, size_t size_bytes)
{
	parser->input += size_bytes;
	parser->input_bytes -= size_bytes;
	parser->offset += size_bytes;
}

#endif

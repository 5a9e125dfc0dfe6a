/* The packets of one source: ETMv3, PTM, ETMv4 or ETE. Listing and decoding share this parser. */
#ifndef TRACE_PACKET_H
#define TRACE_PACKET_H

#include "trace/code.h"
#include "trace/config.h"

enum trace_packet_kind {
	TRACE_PACKET_UNSYNCED, /* bytes skipped in search of an A-sync, at most 16 at a time */
	TRACE_PACKET_INVALID,  /* a reserved or malformed packet: the parser seeks an A-sync */
	TRACE_PACKET_TRUNCATED,
	TRACE_PACKET_ASYNC,
};

struct trace_packet {
	uint64_t offset;      /* in the source's own bytes */
	const uint8_t *bytes; /* borrowed until the next call */
	uint32_t size_bytes;
	enum trace_packet_kind kind;
};

struct trace_parser;

/* Returns NULL when out of memory. */
struct trace_parser *trace_parser_new(const struct trace_config *config);
void trace_parser_free(struct trace_parser *parser);

/* Forgets everything. The next byte has this offset, and an A-sync must come first. */
void trace_parser_reset(struct trace_parser *parser, uint64_t offset);
/* Lends the next bytes until trace_parser_next() returns false. Where the input is cut makes no
 * difference to the packets. */
void trace_parser_feed(struct trace_parser *parser, const uint8_t *bytes, size_t size_bytes);
/* No more bytes follow: what is held back comes out of trace_parser_next(). Reset to go on. */
void trace_parser_finish(struct trace_parser *parser);
/* Returns false when it needs more bytes. */
bool trace_parser_next(struct trace_parser *parser, struct trace_packet *packet);

/* A lower-case word such as "atoms". */
const char *trace_packet_name(const struct trace_packet *packet);
/* The packet's fields as text, possibly empty. */
#define TRACE_PACKET_TEXT_BYTES 200
void trace_packet_describe(const struct trace_packet *packet, char text[TRACE_PACKET_TEXT_BYTES]);

/* The position of the first A-sync that lies wholly in these bytes, or `size_bytes`. */
size_t trace_find_sync(const struct trace_config *config, const uint8_t *bytes, size_t size_bytes);

#endif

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
	TRACE_PACKET_IGNORE,
	TRACE_PACKET_ATOMS,
	TRACE_PACKET_CONTEXT,
	TRACE_PACKET_TIMESTAMP,
	TRACE_PACKET_CYCLES,
	TRACE_PACKET_EXCEPTION_RETURN,
	TRACE_PACKET_EVENT,
	TRACE_PACKET_DATA, /* anything that belongs to data trace */
	/* ETMv3 and PTM */
	TRACE_PACKET_ISYNC,
	TRACE_PACKET_BRANCH,
	TRACE_PACKET_WAYPOINT_UPDATE,
	TRACE_PACKET_EXCEPTION_ENTRY,
	/* ETMv4 and ETE */
	TRACE_PACKET_TRACE_INFO,
	TRACE_PACKET_TRACE_ON,
	TRACE_PACKET_ADDRESS,
	TRACE_PACKET_EXCEPTION,
	TRACE_PACKET_COMMIT,
	TRACE_PACKET_CANCEL,
	TRACE_PACKET_MISPREDICT,
	TRACE_PACKET_DISCARD,
	TRACE_PACKET_OVERFLOW,
	TRACE_PACKET_Q,
	TRACE_PACKET_CONDITIONAL, /* about a conditional instruction that is no branch */
	TRACE_PACKET_FUNCTION_RETURN,
	/* ETE */
	TRACE_PACKET_SOURCE_ADDRESS,
	TRACE_PACKET_TRANSACTION_START,
	TRACE_PACKET_TRANSACTION_COMMIT,
	TRACE_PACKET_TIMESTAMP_MARKER,
	TRACE_PACKET_INSTRUMENTATION,
};

enum trace_sync_reason {
	TRACE_SYNC_PERIODIC,
	TRACE_SYNC_TRACE_ON,
	TRACE_SYNC_OVERFLOW,
	TRACE_SYNC_DEBUG_EXIT,
};

/* Compressed fields are expanded: addresses, timestamps and contexts are whole. */
struct trace_packet {
	uint64_t offset;      /* in the source's own bytes */
	const uint8_t *bytes; /* borrowed until the next call */
	uint32_t size_bytes;
	enum trace_packet_kind kind;
	uint64_t address;
	/* A timestamp, a mask of events, Q's count of instructions, trace info's speculation depth,
	 * an instrumentation value, or an enum trace_sync_reason. */
	uint64_t value;
	struct trace_context context;
	uint32_t atoms; /* 1 is E; the oldest is bit 0 */
	uint32_t cycles;
	uint32_t commit;
	uint32_t cancel;
	uint16_t exception;
	uint8_t atom_count;
	uint8_t isa; /* enum trace_isa; ETMv4 says A32 for A64 too, as only the context tells */
	bool has_address;
	bool has_context;
	bool has_cycles;
	bool has_exception;
	bool mispredict;
	bool exception_at_target; /* the next address is also the target of the last branch */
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

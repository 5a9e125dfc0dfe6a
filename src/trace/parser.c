/* What the protocols share: synchronization, and packets that straddle pieces of input. */
#include "trace/parser.h"

#include "base/array.h"
#include "base/table.h"

enum {
	ASYNC_END = 0x80,
	UNSYNCED_BYTES = 16,
	CONTINUES = 0x80
};

struct trace_parser *trace_parser_new(const struct trace_config *config)
{
	struct trace_parser *parser = malloc(sizeof(*parser));

	if (parser)
		*parser = (struct trace_parser){ .config = *config };
	return parser;
}

void trace_parser_free(struct trace_parser *parser)
{
	free(parser);
}

void trace_parser_reset(struct trace_parser *parser, uint64_t offset)
{
	*parser = (struct trace_parser){ .config = parser->config, .offset = offset };
}

void trace_parser_feed(struct trace_parser *parser, const uint8_t *bytes, size_t size_bytes)
{
	parser->input = bytes;
	parser->input_bytes = size_bytes;
}

void trace_parser_finish(struct trace_parser *parser)
{
	parser->finished = true;
}

uint64_t trace_read_fixed(struct cursor *in, unsigned int size_bytes)
{
	uint64_t value = 0;

	for (unsigned int i = 0; i < size_bytes; i++)
		value |= (uint64_t)cursor_u8(in) << 8 * i;
	return value;
}

uint64_t trace_read_continued(struct cursor *in, unsigned int width, uint64_t old)
{
	uint64_t value = 0;

	for (unsigned int shift = 0;; shift += 7) {
		uint64_t byte = cursor_u8(in);

		if (shift + 8 >= width)
			return replace_low_bits(old, value | byte << shift, width);
		value |= (byte & ~(uint64_t)CONTINUES) << shift;
		if (!(byte & CONTINUES))
			return replace_low_bits(old, value, shift + 7);
	}
}

static size_t async_zeros(const struct trace_config *config)
{
	return trace_is_etm4(config) ? 11 : 5;
}

static size_t count_zeros(const uint8_t *bytes, size_t size_bytes)
{
	size_t count = 0;

	while (count < size_bytes && !bytes[count])
		count++;
	return count;
}

size_t trace_find_sync(const struct trace_config *config, const uint8_t *bytes, size_t size_bytes)
{
	size_t zeros = async_zeros(config);

	for (size_t at = zeros; at < size_bytes; at++) {
		const uint8_t *end = memchr(bytes + at, ASYNC_END, size_bytes - at);

		if (!end)
			break;
		at = (size_t)(end - bytes);
		if (count_zeros(end - zeros, zeros) == zeros)
			return at - zeros;
	}
	return size_bytes;
}

/* The functions below return the size of the packet, or 0 if it takes more bytes to tell. */
static size_t seek_sync(struct trace_parser *parser, const uint8_t *bytes, size_t size_bytes,
			struct trace_packet *packet)
{
	size_t async_bytes = async_zeros(&parser->config) + 1;
	size_t wanted = UNSYNCED_BYTES + async_bytes - 1, window = MIN(size_bytes, wanted);
	size_t skipped = trace_find_sync(&parser->config, bytes, window);

	if (!skipped) {
		parser->synced = true;
		packet->kind = TRACE_PACKET_ASYNC;
		return async_bytes;
	}
	packet->kind = TRACE_PACKET_UNSYNCED;
	if (skipped == window && window < wanted && !parser->finished)
		return 0;
	return MIN(skipped, UNSYNCED_BYTES);
}

/* Only the header is given up, since an A-sync may start in what follows. */
static size_t lose_sync(struct trace_parser *parser, struct trace_packet *packet)
{
	*packet = (struct trace_packet){ .kind = TRACE_PACKET_INVALID };
	parser->history = (struct trace_history){ 0 };
	parser->synced = false;
	return 1;
}

static size_t parse_async(struct trace_parser *parser, const uint8_t *bytes, size_t size_bytes,
			  struct trace_packet *packet)
{
	size_t wanted = async_zeros(&parser->config);
	size_t zeros = count_zeros(bytes, MIN(size_bytes, wanted + 1));

	if (zeros > wanted && !trace_is_etm4(&parser->config)) {
		/* The older protocols allow any number of further zeros. */
		packet->kind = TRACE_PACKET_IGNORE;
		return 1;
	}
	if (zeros == size_bytes && zeros <= wanted)
		return 0;
	if (zeros != wanted || bytes[zeros] != ASYNC_END)
		return lose_sync(parser, packet);
	packet->kind = TRACE_PACKET_ASYNC;
	return zeros + 1;
}

static size_t parse(struct trace_parser *parser, const uint8_t *bytes, size_t size_bytes,
		    struct trace_packet *packet)
{
	bool etm4 = trace_is_etm4(&parser->config);
	struct trace_reading reading;

	*packet = (struct trace_packet){ 0 };
	if (!parser->synced)
		return seek_sync(parser, bytes, size_bytes, packet);
	if (!bytes[0] && (!etm4 || size_bytes == 1 || !bytes[1]))
		return parse_async(parser, bytes, size_bytes, packet);

	reading.config = &parser->config;
	reading.in = cursor_over(bytes + 1, size_bytes - 1, SWAP_LITTLE_ENDIAN);
	reading.history = parser->history;
	reading.packet = packet;
	packet->kind =
		etm4 ? trace_read_etm4(&reading, bytes[0]) : trace_read_etm3(&reading, bytes[0]);
	if (reading.in.overrun)
		return 0;
	if (packet->kind == TRACE_PACKET_INVALID)
		return lose_sync(parser, packet);
	parser->history = reading.history;
	return (size_t)(reading.in.at - bytes);
}

/* Zeros at the very end are the padding of a buffer. */
static size_t give_up_rest(const uint8_t *bytes, size_t size_bytes, struct trace_packet *packet)
{
	bool padding = count_zeros(bytes, size_bytes) == size_bytes;

	*packet = (struct trace_packet){ .kind = padding ? TRACE_PACKET_IGNORE
							 : TRACE_PACKET_TRUNCATED };
	return size_bytes;
}

bool trace_parser_next(struct trace_parser *parser, struct trace_packet *packet)
{
	const uint8_t *bytes = parser->input;
	size_t held = parser->held_bytes, available = parser->input_bytes, size, from_held;

	if (held) {
		available = MIN(held + available, TRACE_HELD_BYTES);
		memcpy(parser->joined, parser->held, held);
		if (available > held)
			memcpy(parser->joined + held, parser->input, available - held);
		bytes = parser->joined;
	}
	if (!available)
		return false;
	size = parse(parser, bytes, available, packet);
	if (!size && !parser->finished) {
		memcpy(parser->held, bytes, available);
		parser->held_bytes = available;
		parser->input_bytes = 0;
		return false;
	}
	if (!size)
		size = give_up_rest(bytes, available, packet);
	packet->offset = parser->offset;
	packet->bytes = bytes;
	packet->size_bytes = (uint32_t)size;

	from_held = MIN(size, held);
	if (held) {
		parser->held_bytes -= from_held;
		parser->offset += from_held;
		memcpy(parser->held, parser->joined + from_held, parser->held_bytes);
	}
	if (size > from_held)
		trace_parser_skip(parser, size - from_held);
	return true;
}

uint64_t trace_context_digest(const struct trace_context *context)
{
	const uint32_t fields[] = { context->context_id, context->vmid,	   context->exception_level,
				    context->security,	 context->aarch64, context->has_context_id,
				    context->has_vmid };

	return hash_bytes(fields, sizeof(fields));
}

uint64_t trace_parser_digest(const struct trace_parser *parser)
{
	const struct trace_history *history = &parser->history;
	const uint64_t fields[] = { parser->offset,
				    parser->synced,
				    hash_bytes(parser->held, parser->held_bytes),
				    history->timestamp,
				    history->cycle_threshold,
				    trace_context_digest(&history->context) };
	uint64_t digest = hash_bytes(fields, sizeof(fields));

	for (size_t i = 0; i < TRACE_ADDRESS_HISTORY; i++)
		digest = hash_pair(digest + history->recent[i].isa, history->recent[i].address);
	return digest;
}

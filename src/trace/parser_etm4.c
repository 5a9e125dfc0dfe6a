/* The instruction packets of ETMv4 and ETE. */
#include "base/array.h"
#include "trace/etm4_format.h"

enum header {
	EXTENSION = 0x00,
	TRACE_INFO = 0x01,
	TIMESTAMP = 0x02,
	TIMESTAMP_WITH_CYCLES = 0x03,
	TRACE_ON = 0x04,
	FUNCTION_RETURN = 0x05,
	EXCEPTION = 0x06,
	EXCEPTION_RETURN = 0x07,
	INSTRUMENTATION = 0x09,
	TRANSACTION_START = 0x0a,
	TRANSACTION_COMMIT = 0x0b,
	CYCLES_FORMAT_2 = 0x0c,
	CYCLES_FORMAT_1 = 0x0e,
	CYCLES_FORMAT_3 = 0x10,
	DATA_SYNC_MARK = 0x20,
	COMMIT = 0x2d,
	CANCEL_FORMAT_1 = 0x2e,
	MISPREDICT = 0x30,
	CANCEL_FORMAT_2 = 0x34,
	CANCEL_FORMAT_3 = 0x38,
	CONDITIONAL = 0x40,
	IGNORE = 0x70, /* followed by the events */
	SAME_CONTEXT = 0x80,
	CONTEXT = 0x81,
	ADDRESS_CONTEXT_32_IS0 = 0x82,
	ADDRESS_CONTEXT_32_IS1 = 0x83,
	ADDRESS_CONTEXT_64_IS0 = 0x85,
	ADDRESS_CONTEXT_64_IS1 = 0x86,
	TIMESTAMP_MARKER = 0x88,
	Q = 0xa0,
	Q_COUNT_ONLY = 0xac,
	Q_BARE = 0xaf,
	SOURCE_ADDRESS = 0xb0,
};

enum {
	EXTENSION_DISCARD = 0x03,
	EXTENSION_OVERFLOW = 0x05
};
enum {
	COUNT_BITS = 32,
	CYCLE_BITS = 20
};

struct etm4_atoms etm4_atoms_of(uint8_t header)
{
	static const uint8_t format_4[] = { 0x0e, 0x00, 0x0a, 0x05 };
	static const uint8_t format_5[] = { 0x00, 0x0a, 0x15 };
	unsigned int low = bits_of(header, 4, 0), run = low + 3;

	if (run < ETM4_MAX_ATOMS) /* format 6: a run of E, and one more atom */
		return (struct etm4_atoms){ (uint32_t)low_mask(run + !bit_of(header, 5)),
					    (uint8_t)(run + 1) };
	if (header >= 0xf8)
		return (struct etm4_atoms){ bits_of(header, 2, 0), 3 };
	if (header >= 0xf6)
		return (struct etm4_atoms){ bit_of(header, 0), 1 };
	if (header == 0xf5)
		return (struct etm4_atoms){ 0x1e, 5 };
	if (header >= 0xdc)
		return (struct etm4_atoms){ format_4[bits_of(header, 1, 0)], 4 };
	if (header >= 0xd8)
		return (struct etm4_atoms){ bits_of(header, 1, 0), 2 };
	return (struct etm4_atoms){ format_5[header - 0xd5], 5 };
}

static void set_atoms(struct trace_packet *packet, struct etm4_atoms atoms)
{
	packet->atoms = atoms.pattern;
	packet->atom_count = atoms.count;
}

static uint32_t read_count(struct trace_reading *reading, unsigned int width)
{
	return (uint32_t)trace_read_continued(&reading->in, width, 0);
}

/* `form` is the header of the plain address packet with the same payload. */
static bool read_address(struct trace_reading *reading, uint8_t form)
{
	uint8_t padded[ETM4_MAX_ADDRESS_BYTES] = { 0 };
	const uint8_t *payload = reading->in.at;
	struct trace_location location;
	int size;

	if (cursor_left(&reading->in) < sizeof(padded))
		payload = memcpy(padded, payload, cursor_left(&reading->in));
	size = etm4_address(form, payload, reading->history.recent, &location);
	if (size < 0)
		return false;
	cursor_take(&reading->in, (size_t)size);
	etm4_remember(reading->history.recent, location);
	reading->packet->address = location.address;
	reading->packet->isa = location.isa == TRACE_T32 ? TRACE_T32 : TRACE_A32;
	reading->packet->has_address = true;
	return true;
}

static void read_context(struct trace_reading *reading)
{
	enum {
		NSE = 3,
		SF = 4,
		NS = 5,
		HAS_VMID = 6,
		HAS_CONTEXT_ID = 7
	};
	const struct trace_config *config = reading->config;
	struct trace_context *context = &reading->history.context;
	uint8_t info = cursor_u8(&reading->in);

	context->exception_level = (uint8_t)bits_of(info, 1, 0);
	context->aarch64 = bit_of(info, SF);
	if (config->protocol == TRACE_ETE && bit_of(info, NSE))
		context->security = bit_of(info, NS) ? TRACE_REALM : TRACE_ROOT;
	else
		context->security = bit_of(info, NS) ? TRACE_NON_SECURE : TRACE_SECURE;
	if (bit_of(info, HAS_VMID) && config->vmid_bytes) {
		context->vmid = (uint32_t)trace_read_fixed(&reading->in, config->vmid_bytes);
		context->has_vmid = true;
	}
	if (bit_of(info, HAS_CONTEXT_ID) && config->context_id_bytes) {
		context->context_id =
			(uint32_t)trace_read_fixed(&reading->in, config->context_id_bytes);
		context->has_context_id = true;
	}
	reading->packet->context = *context;
	reading->packet->has_context = true;
}

static enum trace_packet_kind read_address_and_context(struct trace_reading *reading,
						       uint8_t header)
{
	read_address(reading, header + (ETM4_ADDRESS_32_IS0 - ADDRESS_CONTEXT_32_IS0));
	read_context(reading);
	return TRACE_PACKET_ADDRESS;
}

static enum trace_packet_kind read_trace_info(struct trace_reading *reading)
{
	enum {
		INFO,
		KEY,
		SPEC,
		CYCT,
		WINDOW,
		SECTIONS
	};
	uint32_t present = read_count(reading, COUNT_BITS), sections[SECTIONS] = { 0 };

	for (unsigned int i = 0; i < SECTIONS; i++)
		if (bit_of(present, i))
			sections[i] = read_count(reading, COUNT_BITS);
	reading->history = (struct trace_history){ .context = reading->history.context,
						   .cycle_threshold = sections[CYCT] };
	reading->packet->value = sections[SPEC];
	return TRACE_PACKET_TRACE_INFO;
}

static enum trace_packet_kind read_timestamp(struct trace_reading *reading, uint8_t header)
{
	struct trace_packet *packet = reading->packet;

	packet->value = trace_read_continued(&reading->in, 64, reading->history.timestamp);
	reading->history.timestamp = packet->value;
	packet->has_cycles = header == TIMESTAMP_WITH_CYCLES;
	if (packet->has_cycles)
		packet->cycles = read_count(reading, CYCLE_BITS);
	return TRACE_PACKET_TIMESTAMP;
}

static enum trace_packet_kind read_exception(struct trace_reading *reading)
{
	enum {
		E0 = 0,
		E1 = 6,
		CONTINUES = 7
	};
	struct trace_packet *packet = reading->packet;
	uint8_t info = cursor_u8(&reading->in);

	packet->has_exception = true;
	packet->exception = (uint16_t)bits_of(info, 5, 1);
	packet->exception_at_target = bit_of(info, E1) && !bit_of(info, E0);
	if (bit_of(info, CONTINUES))
		packet->exception |= (uint16_t)(bits_of(cursor_u8(&reading->in), 4, 0) << 5);
	return TRACE_PACKET_EXCEPTION;
}

static enum trace_packet_kind read_cycles(struct trace_reading *reading, uint8_t header)
{
	const struct trace_config *config = reading->config;
	struct trace_packet *packet = reading->packet;
	uint32_t commit = 0, cycles = 0;

	packet->has_cycles = true;
	if (header >= CYCLES_FORMAT_3) {
		commit = bits_of(header, 3, 2) + 1;
		cycles = bits_of(header, 1, 0);
	} else if (header >= CYCLES_FORMAT_1) {
		if (config->cycle_counts_commit)
			commit = read_count(reading, COUNT_BITS);
		packet->has_cycles = !bit_of(header, 0);
		if (packet->has_cycles)
			cycles = read_count(reading, CYCLE_BITS);
	} else {
		uint8_t payload = cursor_u8(&reading->in);

		commit = bits_of(payload, 7, 4) + 1;
		if (bit_of(header, 0)) /* counted down from the deepest speculation */
			commit = MAX(commit + config->max_speculation, 16) - 16;
		cycles = bits_of(payload, 3, 0);
	}
	packet->commit = config->cycle_counts_commit ? commit : 0;
	packet->cycles = packet->has_cycles ? cycles + reading->history.cycle_threshold : 0;
	return TRACE_PACKET_CYCLES;
}

static enum trace_packet_kind read_cancel(struct trace_reading *reading, uint8_t header)
{
	static const struct etm4_atoms atoms[] = { { 0, 0 }, { 1, 1 }, { 3, 2 }, { 0, 1 } };
	struct trace_packet *packet = reading->packet;

	packet->mispredict = header != CANCEL_FORMAT_1;
	if (header >= CANCEL_FORMAT_3) {
		set_atoms(packet, atoms[bit_of(header, 0)]);
		packet->cancel = bits_of(header, 2, 1) + 2;
	} else if (header >= MISPREDICT) {
		set_atoms(packet, atoms[bits_of(header, 1, 0)]);
		packet->cancel = header >= CANCEL_FORMAT_2;
		if (!packet->cancel)
			return TRACE_PACKET_MISPREDICT;
	} else {
		packet->cancel = read_count(reading, COUNT_BITS);
	}
	return TRACE_PACKET_CANCEL;
}

/* These say nothing about the flow, so only their length matters. */
static enum trace_packet_kind read_conditional(struct trace_reading *reading, uint8_t header)
{
	/* For each header from 0x40: no payload, one byte, 1 or 2 numbers, or reserved. */
	static const char payloads[] = "-------x---x---x"
				       "bbbbbbbbbbbbbbbb"
				       "xxxxxxxx22221b11";
	enum {
		KEY_AND_RESULT_BITS = 39
	};
	char payload = payloads[header - CONDITIONAL];

	if (!reading->config->conditional_tracing || payload == 'x')
		return TRACE_PACKET_INVALID;
	if (payload == 'b')
		cursor_u8(&reading->in);
	if (payload == '1' || payload == '2')
		read_count(reading, KEY_AND_RESULT_BITS);
	if (payload == '2')
		read_count(reading, KEY_AND_RESULT_BITS);
	return TRACE_PACKET_CONDITIONAL;
}

static enum trace_packet_kind read_q(struct trace_reading *reading, uint8_t header)
{
	uint8_t form = header - (Q - ETM4_ADDRESS_MATCH);

	if (header == Q_BARE)
		return TRACE_PACKET_Q;
	if (header != Q_COUNT_ONLY && (form >= ETM4_ADDRESS_64_IS0 || !read_address(reading, form)))
		return TRACE_PACKET_INVALID;
	reading->packet->value = read_count(reading, COUNT_BITS);
	return TRACE_PACKET_Q;
}

static enum trace_packet_kind read_source_address(struct trace_reading *reading, uint8_t header)
{
	static const uint8_t forms[ETM4_FIRST_ATOMS - SOURCE_ADDRESS] = {
		ETM4_ADDRESS_MATCH,	ETM4_ADDRESS_MATCH + 1,
		ETM4_ADDRESS_MATCH + 2, 0,
		ETM4_ADDRESS_SHORT_IS0, ETM4_ADDRESS_SHORT_IS1,
		ETM4_ADDRESS_32_IS0,	ETM4_ADDRESS_32_IS1,
		ETM4_ADDRESS_64_IS0,	ETM4_ADDRESS_64_IS1,
	};

	if (reading->config->protocol != TRACE_ETE ||
	    !read_address(reading, forms[header - SOURCE_ADDRESS]))
		return TRACE_PACKET_INVALID;
	return TRACE_PACKET_SOURCE_ADDRESS;
}

static enum trace_packet_kind read_extension(struct trace_reading *reading)
{
	uint8_t type = cursor_u8(&reading->in);

	if (type == EXTENSION_DISCARD)
		return TRACE_PACKET_DISCARD;
	return type == EXTENSION_OVERFLOW ? TRACE_PACKET_OVERFLOW : TRACE_PACKET_INVALID;
}

static enum trace_packet_kind only_if(bool allowed, enum trace_packet_kind kind)
{
	return allowed ? kind : TRACE_PACKET_INVALID;
}

enum trace_packet_kind trace_read_etm4(struct trace_reading *reading, uint8_t header)
{
	const struct trace_config *config = reading->config;
	struct trace_packet *packet = reading->packet;
	bool ete = config->protocol == TRACE_ETE;

	switch (header) {
	case ETM4_FIRST_ATOMS ... UINT8_MAX:
		set_atoms(packet, etm4_atoms_of(header));
		return TRACE_PACKET_ATOMS;
	case ETM4_ADDRESS_MATCH ... Q - 1:
		return only_if(read_address(reading, header), TRACE_PACKET_ADDRESS);
	case ADDRESS_CONTEXT_32_IS0:
	case ADDRESS_CONTEXT_32_IS1:
	case ADDRESS_CONTEXT_64_IS0:
	case ADDRESS_CONTEXT_64_IS1:
		return read_address_and_context(reading, header);
	case CONTEXT:
		read_context(reading);
		return TRACE_PACKET_CONTEXT;
	case SAME_CONTEXT:
		return TRACE_PACKET_CONTEXT;
	case EXTENSION:
		return read_extension(reading);
	case TRACE_INFO:
		return read_trace_info(reading);
	case TIMESTAMP:
	case TIMESTAMP_WITH_CYCLES:
		return read_timestamp(reading, header);
	case TRACE_ON:
		return TRACE_PACKET_TRACE_ON;
	case FUNCTION_RETURN:
		return only_if(config->m_profile, TRACE_PACKET_FUNCTION_RETURN);
	case EXCEPTION:
		return read_exception(reading);
	case EXCEPTION_RETURN:
		return only_if(!ete, TRACE_PACKET_EXCEPTION_RETURN);
	case INSTRUMENTATION:
		if (!ete)
			return TRACE_PACKET_INVALID;
		cursor_u8(&reading->in); /* the exception level, which the context gives too */
		packet->value = cursor_u64(&reading->in);
		return TRACE_PACKET_INSTRUMENTATION;
	case TRANSACTION_START:
		return only_if(ete, TRACE_PACKET_TRANSACTION_START);
	case TRANSACTION_COMMIT:
		return only_if(ete, TRACE_PACKET_TRANSACTION_COMMIT);
	case CYCLES_FORMAT_2 ... DATA_SYNC_MARK - 1:
		return read_cycles(reading, header);
	case DATA_SYNC_MARK ... COMMIT - 1:
		return only_if(config->data_addresses, TRACE_PACKET_DATA);
	case COMMIT:
		packet->commit = read_count(reading, COUNT_BITS);
		return TRACE_PACKET_COMMIT;
	case CANCEL_FORMAT_1 ... CONDITIONAL - 1:
		return read_cancel(reading, header);
	case CONDITIONAL ... IGNORE - 1:
		return read_conditional(reading, header);
	case IGNORE:
		return TRACE_PACKET_IGNORE;
	case IGNORE + 1 ... SAME_CONTEXT - 1:
		packet->value = bits_of(header, 3, 0);
		return TRACE_PACKET_EVENT;
	case TIMESTAMP_MARKER:
		return only_if(ete || config->minor_version >= 6, TRACE_PACKET_TIMESTAMP_MARKER);
	case Q ... Q_BARE:
		return read_q(reading, header);
	case SOURCE_ADDRESS ... ETM4_FIRST_ATOMS - 1:
		return read_source_address(reading, header);
	default:
		return TRACE_PACKET_INVALID;
	}
}

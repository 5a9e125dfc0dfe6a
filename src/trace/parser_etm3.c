/* The packets of ETMv3 and of PTM, which keeps most of its formats. */
#include "trace/parser.h"

enum header {
	CYCLE_COUNT = 0x04,
	ISYNC = 0x08,
	TRIGGER = 0x0c,
	VMID = 0x3c,
	TIMESTAMP = 0x42,
	TIMESTAMP_AFTER_CLOCK_CHANGE = 0x46,
	STORE_FAILED = 0x50,
	DATA_SUPPRESSED = 0x62,
	IGNORE = 0x66,
	CONTEXT_ID = 0x6e,
	ISYNC_WITH_CYCLES = 0x70,
	WAYPOINT_UPDATE = 0x72,
	EXCEPTION_EXIT = 0x76,
	EXCEPTION_ENTRY = 0x7e,
};

enum {
	CONTINUES = 7,
	HAS_INFO = 6,
	HYP_LEVEL = 2
};

static bool is_ptm(const struct trace_reading *reading)
{
	return reading->config->protocol == TRACE_PTM;
}

static void set_cycles(struct trace_packet *packet, uint64_t cycles)
{
	packet->cycles = (uint32_t)cycles;
	packet->has_cycles = true;
}

static void read_ptm_cycles_from(struct trace_reading *reading, uint8_t first)
{
	uint64_t high = bit_of(first, 6) ? trace_read_continued(&reading->in, 28, 0) : 0;

	set_cycles(reading->packet, high << 4 | bits_of(first, 5, 2));
}

/* In cycle-accurate PTM trace, several packets end with a count. */
static void read_ptm_cycles(struct trace_reading *reading)
{
	if (is_ptm(reading) && reading->config->cycle_accurate)
		read_ptm_cycles_from(reading, cursor_u8(&reading->in));
}

static void publish_context(struct trace_reading *reading)
{
	reading->packet->context = reading->history.context;
	reading->packet->has_context = true;
}

static void publish_address(struct trace_reading *reading)
{
	reading->packet->address = reading->history.recent[0].address;
	reading->packet->isa = (uint8_t)reading->history.recent[0].isa;
	reading->packet->has_address = true;
}

static void set_mode(struct trace_reading *reading, bool non_secure, bool hyp)
{
	reading->history.context.security = non_secure ? TRACE_NON_SECURE : TRACE_SECURE;
	reading->history.context.exception_level = hyp ? HYP_LEVEL : TRACE_LEVEL_UNKNOWN;
	publish_context(reading);
}

static void read_context_id(struct trace_reading *reading)
{
	struct trace_context *context = &reading->history.context;
	unsigned int size_bytes = reading->config->context_id_bytes;

	context->context_id = (uint32_t)trace_read_fixed(&reading->in, size_bytes);
	context->has_context_id = size_bytes;
	publish_context(reading);
}

/* The first ETMs put exceptions taken in A32 state into the fifth byte of the address. */
static void set_original_exception(struct trace_packet *packet, uint8_t byte)
{
	/* Reset, undefined instruction, SVC and the aborts share 0: only the vector tells which. */
	static const uint8_t numbers[] = { 13, 14, 6, 7, 5, 15, 4, 1 };

	packet->has_exception = true;
	packet->exception = numbers[bits_of(byte, 5, 3)];
	packet->cancel = bit_of(byte, 6);
}

enum address_end {
	ADDRESS_ALONE,
	ADDRESS_WITH_INFO,
	ADDRESS_INVALID
};

/* Reads one to five bytes of address. Only the fifth can change the instruction set. */
static enum address_end read_address(struct trace_reading *reading, uint8_t byte, bool alternative)
{
	static const uint8_t alignment_bits[] = { 2, 2, 1, 0 };
	enum {
		BITS_IN_FOUR_BYTES = 27
	};
	struct trace_location *location = &reading->history.recent[0];
	uint64_t value = bits_of(byte, 6, 1);
	unsigned int count = 6, shift;
	bool has_info = false;

	while (bit_of(byte, CONTINUES) && count < BITS_IN_FOUR_BYTES) {
		bool shortened;

		byte = cursor_u8(&reading->in);
		shortened = alternative && !bit_of(byte, CONTINUES);
		has_info = shortened && bit_of(byte, HAS_INFO);
		value |= (uint64_t)bits_of(byte, shortened ? 5 : 6, 0) << count;
		count += shortened ? 6 : 7;
	}
	if (bit_of(byte, CONTINUES)) {
		byte = cursor_u8(&reading->in);
		value |= (uint64_t)byte << count;
		count = 32;
		if (bit_of(byte, CONTINUES) && !is_ptm(reading)) {
			set_original_exception(reading->packet, byte);
			location->isa = TRACE_A32;
		} else if (bits_of(byte, 5, 3)) {
			has_info = bit_of(byte, HAS_INFO);
			location->isa = bit_of(byte, 4) ? TRACE_T32 : TRACE_A32;
			if (bit_of(byte, 5))
				location->isa = TRACE_JAZELLE;
		} else {
			return ADDRESS_INVALID;
		}
	}
	shift = alignment_bits[location->isa];
	location->address =
		(uint32_t)replace_low_bits(location->address, value << shift, count + shift);
	publish_address(reading);
	return has_info ? ADDRESS_WITH_INFO : ADDRESS_ALONE;
}

static void read_exception_info(struct trace_reading *reading)
{
	enum {
		NS = 0,
		CANCEL = 5,
		HYP = 5,
		IS_RESUME_BYTE = 6
	};
	struct trace_packet *packet = reading->packet;
	uint8_t first = cursor_u8(&reading->in);
	uint32_t number = bits_of(first, 4, 1);
	bool hyp = false;

	if (bit_of(first, CONTINUES)) {
		uint8_t second = cursor_u8(&reading->in);

		if (is_ptm(reading) || !bit_of(second, IS_RESUME_BYTE)) {
			number |= bits_of(second, 4, 0) << 4;
			hyp = bit_of(second, HYP);
			if (!is_ptm(reading) && bit_of(second, CONTINUES))
				cursor_u8(&reading->in);
		}
	}
	/* Exception 0 is none: the branch only changes the mode. */
	packet->exception = (uint16_t)number;
	packet->has_exception = number;
	packet->cancel = !is_ptm(reading) && bit_of(first, CANCEL);
	set_mode(reading, bit_of(first, NS), hyp);
}

static enum trace_packet_kind read_branch(struct trace_reading *reading, uint8_t header)
{
	enum address_end end = read_address(reading, header, reading->config->alternative_branches);

	if (end == ADDRESS_INVALID)
		return TRACE_PACKET_INVALID;
	if (end == ADDRESS_WITH_INFO)
		read_exception_info(reading);
	read_ptm_cycles(reading);
	return TRACE_PACKET_BRANCH;
}

static enum trace_packet_kind read_waypoint_update(struct trace_reading *reading)
{
	const uint8_t *start = reading->in.at;
	enum address_end end = read_address(reading, cursor_u8(&reading->in), true);

	if (end == ADDRESS_WITH_INFO && reading->in.at - start == 5)
		cursor_u8(&reading->in); /* tells T32 from ThumbEE */
	return end == ADDRESS_INVALID ? TRACE_PACKET_INVALID : TRACE_PACKET_WAYPOINT_UPDATE;
}

static void set_sync_point(struct trace_reading *reading, uint32_t address, uint8_t info)
{
	enum {
		HYP = 1,
		NS = 3,
		JAZELLE = 4
	};
	struct trace_location *location = &reading->history.recent[0];

	if (!is_ptm(reading) && bit_of(info, JAZELLE))
		*location = (struct trace_location){ address, TRACE_JAZELLE };
	else
		*location = (struct trace_location){ address & ~1U,
						     bit_of(address, 0) ? TRACE_T32 : TRACE_A32 };
	reading->packet->value = bits_of(info, 6, 5);
	set_mode(reading, bit_of(info, NS), bit_of(info, HYP));
	publish_address(reading);
}

static enum trace_packet_kind read_ptm_isync(struct trace_reading *reading)
{
	uint32_t address = cursor_u32(&reading->in);

	set_sync_point(reading, address, cursor_u8(&reading->in));
	if (reading->packet->value != TRACE_SYNC_PERIODIC)
		read_ptm_cycles(reading);
	read_context_id(reading);
	return TRACE_PACKET_ISYNC;
}

static enum trace_packet_kind read_etm3_isync(struct trace_reading *reading, uint8_t header)
{
	enum {
		LOAD_OR_STORE_IN_PROGRESS = 7
	};
	uint8_t info;

	if (header == ISYNC_WITH_CYCLES)
		set_cycles(reading->packet, trace_read_continued(&reading->in, 32, 0));
	read_context_id(reading);
	info = cursor_u8(&reading->in);
	set_sync_point(reading, cursor_u32(&reading->in), info);
	/* Then that was the address of the load or store, and the current one follows. */
	if (bit_of(info, LOAD_OR_STORE_IN_PROGRESS) &&
	    read_address(reading, cursor_u8(&reading->in), reading->config->alternative_branches) ==
		    ADDRESS_INVALID)
		return TRACE_PACKET_INVALID;
	return TRACE_PACKET_ISYNC;
}

static void add_atoms(struct trace_packet *packet, bool executed, unsigned int count)
{
	if (executed)
		packet->atoms |= (uint32_t)low_mask(count) << packet->atom_count;
	packet->atom_count += (uint8_t)count;
}

/* Bits of a header from `high` down to `low`, in which 0 is E. */
static void add_atom_bits(struct trace_packet *packet, uint8_t header, unsigned int high,
			  unsigned int low)
{
	for (unsigned int position = high; position >= low; position--)
		add_atoms(packet, !bit_of(header, position), 1);
}

static enum trace_packet_kind read_ptm_atoms(struct trace_reading *reading, uint8_t header)
{
	unsigned int count = 1;

	if (reading->config->cycle_accurate)
		read_ptm_cycles_from(reading, header);
	else /* the highest set bit marks where the atoms start */
		while (bits_of(header, 6, 0) >> (count + 2))
			count++;
	add_atom_bits(reading->packet, header, count, 1);
	return TRACE_PACKET_ATOMS;
}

static enum trace_packet_kind read_p_header(struct trace_reading *reading, uint8_t header)
{
	struct trace_packet *packet = reading->packet;
	bool timed = reading->config->cycle_accurate;

	if (bit_of(header, 1) && !bits_of(header, 6, 4)) { /* format 2 */
		add_atom_bits(packet, header, 3, 2);
		packet->cycles = timed;
	} else if (bit_of(header, 1)) { /* format 4 */
		if (!timed || bits_of(header, 6, 3) != 2)
			return TRACE_PACKET_INVALID;
		add_atom_bits(packet, header, 2, 2);
	} else if (timed && bit_of(header, 5)) { /* format 3 */
		add_atoms(packet, true, bit_of(header, 6));
		packet->cycles = bits_of(header, 4, 2) + 1;
	} else { /* format 1, or format 0: a cycle without atoms */
		add_atoms(packet, true, bits_of(header, 5, 2));
		add_atoms(packet, false, bit_of(header, 6));
		if (timed)
			packet->cycles = packet->atom_count ? packet->atom_count : 1;
	}
	packet->has_cycles = timed;
	return TRACE_PACKET_ATOMS;
}

static enum trace_packet_kind read_timestamp(struct trace_reading *reading)
{
	uint64_t value =
		trace_read_continued(&reading->in, reading->config->wide_timestamps ? 64 : 48,
				     reading->history.timestamp);

	reading->history.timestamp = value;
	if (reading->config->gray_timestamps)
		for (unsigned int shift = 1; shift < 64; shift *= 2)
			value ^= value >> shift;
	reading->packet->value = value;
	read_ptm_cycles(reading);
	return TRACE_PACKET_TIMESTAMP;
}

/* Data trace says nothing about the flow, so only the length of its packets matters. */
static enum trace_packet_kind read_data(struct trace_reading *reading, uint8_t header)
{
	static const uint8_t value_bytes[] = { 0, 1, 2, 4 };
	const struct trace_config *config = reading->config;
	bool normal = (header & 0xd3) == 0x02, out_of_order = (header & 0x93) == 0x00;
	bool placeholder = (header & 0xd3) == 0x50, untraced = (header & 0xef) == 0x6a;

	if (!config->data_addresses && !config->data_values)
		return TRACE_PACKET_INVALID;
	if (header == STORE_FAILED || header == DATA_SUPPRESSED)
		return TRACE_PACKET_DATA;
	if (!normal && !out_of_order && !placeholder && !untraced)
		return TRACE_PACKET_INVALID;
	if (config->data_addresses && !out_of_order && bit_of(header, untraced ? 4 : 5))
		trace_read_continued(&reading->in, 32, 0);
	if (normal || out_of_order)
		cursor_take(&reading->in, value_bytes[bits_of(header, 3, 2)]);
	return TRACE_PACKET_DATA;
}

static enum trace_packet_kind read_etm3_only(struct trace_reading *reading, uint8_t header)
{
	switch (header) {
	case ISYNC:
	case ISYNC_WITH_CYCLES:
		return read_etm3_isync(reading, header);
	case CYCLE_COUNT:
		set_cycles(reading->packet, trace_read_continued(&reading->in, 32, 0));
		return TRACE_PACKET_CYCLES;
	case EXCEPTION_ENTRY:
		return TRACE_PACKET_EXCEPTION_ENTRY;
	default:
		return read_data(reading, header);
	}
}

enum trace_packet_kind trace_read_etm3(struct trace_reading *reading, uint8_t header)
{
	if (bit_of(header, 0))
		return read_branch(reading, header);
	if (bit_of(header, 7))
		return is_ptm(reading) ? read_ptm_atoms(reading, header)
				       : read_p_header(reading, header);
	switch (header) {
	case TRIGGER:
		reading->packet->value = 1;
		return TRACE_PACKET_EVENT;
	case VMID:
		reading->history.context.vmid = cursor_u8(&reading->in);
		reading->history.context.has_vmid = true;
		publish_context(reading);
		return TRACE_PACKET_CONTEXT;
	case CONTEXT_ID:
		read_context_id(reading);
		return TRACE_PACKET_CONTEXT;
	case TIMESTAMP:
	case TIMESTAMP_AFTER_CLOCK_CHANGE:
		return read_timestamp(reading);
	case IGNORE:
		return TRACE_PACKET_IGNORE;
	case EXCEPTION_EXIT:
		return TRACE_PACKET_EXCEPTION_RETURN;
	default:
		break;
	}
	if (!is_ptm(reading))
		return read_etm3_only(reading, header);
	if (header == ISYNC)
		return read_ptm_isync(reading);
	return header == WAYPOINT_UPDATE ? read_waypoint_update(reading) : TRACE_PACKET_INVALID;
}

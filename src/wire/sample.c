#include "wire/sample.h"

#include <errno.h>

#include "wire/bits.h"

#define FIXED_FIELDS                                                                    \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | \
	 PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU |  \
	 PERF_SAMPLE_PERIOD)
#define TRAILER_FIELDS                                                                 \
	(PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | \
	 PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)

struct parser {
	struct cursor cursor;
	uint64_t *spare; /* the unused part of the scratch space */
};

static inline void start_sample(struct sonde_sample *sample, uint64_t fields, uint16_t misc)
{
	enum {
		STEP_BYTES = 32
	};

	/* In steps, which become vector stores; one large memset becomes a slow `rep stos`. */
#pragma GCC unroll 16
	for (size_t at = 0; at + STEP_BYTES <= sizeof(*sample); at += STEP_BYTES)
		memset((char *)sample + at, 0, STEP_BYTES);
	memset((char *)(sample + 1) - STEP_BYTES, 0, STEP_BYTES);
	sample->fields = fields;
	sample->misc = misc;
	sample->pid = sample->tid = sample->cpu = UINT32_MAX;
}

static inline uint64_t optional_u64(struct cursor *cursor, uint64_t present)
{
	return present ? cursor_u64(cursor) : 0;
}

static void copy_words(uint64_t *words, const uint8_t *bytes, size_t count, bool swap)
{
	if (!swap)
		memcpy(words, bytes, count * sizeof(*words));
	for (size_t at = 0; swap && at < count; at++)
		words[at] = load_u64(bytes + at * sizeof(*words), true);
}

static inline const uint64_t *take_words(struct parser *parser, uint64_t count)
{
	const uint8_t *bytes = cursor_take_array(&parser->cursor, count, sizeof(uint64_t));
	uint64_t *words = parser->spare;

	if (!bytes || (!parser->cursor.swap && (uintptr_t)bytes % sizeof(uint64_t) == 0))
		return (const void *)bytes;
	copy_words(words, bytes, (size_t)count, parser->cursor.swap);
	parser->spare += count;
	return words;
}

static inline void parse_callchain(struct parser *parser, struct sonde_sample *sample)
{
	uint64_t count = cursor_u64(&parser->cursor);

	sample->callchain = take_words(parser, count);
	sample->callchain_count = (uint32_t)count;
}

static void parse_values(struct parser *parser, uint64_t format, struct sonde_sample *sample)
{
	struct sonde_sample_value *values = (void *)parser->spare;
	struct cursor *cursor = &parser->cursor;
	bool group = format & PERF_FORMAT_GROUP;
	uint64_t first = cursor_u64(cursor), count = group ? first : 1;

	sample->time_enabled_ns = optional_u64(cursor, format & PERF_FORMAT_TOTAL_TIME_ENABLED);
	sample->time_running_ns = optional_u64(cursor, format & PERF_FORMAT_TOTAL_TIME_RUNNING);
	if (group && count > cursor_left(cursor) / sizeof(uint64_t)) {
		cursor_take(cursor, UINT64_MAX);
		return;
	}
	for (size_t at = 0; at < count; at++) {
		values[at].value = group ? cursor_u64(cursor) : first;
		values[at].id = optional_u64(cursor, format & PERF_FORMAT_ID);
		values[at].lost = optional_u64(cursor, format & PERF_FORMAT_LOST);
	}
	parser->spare = (void *)(values + count);
	sample->values = values;
	sample->value_count = (uint32_t)count;
}

static void parse_branches(struct parser *parser, uint64_t type, struct sonde_sample *sample)
{
	enum {
		WORDS_EACH = sizeof(struct sonde_branch) / sizeof(uint64_t)
	};
	struct cursor *cursor = &parser->cursor;
	struct sonde_branch *branches = (void *)parser->spare;
	uint64_t count = cursor_u64(cursor);
	const uint8_t *bytes;

	sample->branch_hw_index = optional_u64(cursor, type & PERF_SAMPLE_BRANCH_HW_INDEX);
	bytes = cursor_take_array(cursor, count, sizeof(*branches));
	if (!bytes)
		return;
	copy_words(parser->spare, bytes, (size_t)count * WORDS_EACH, cursor->swap);
	parser->spare += count * WORDS_EACH;
	for (size_t at = 0; cursor->swap == SWAP_BIG_ENDIAN && at < count; at++)
		branches[at].flags = branch_flags_mirror(branches[at].flags, false);
	if (type & PERF_SAMPLE_BRANCH_COUNTERS)
		cursor_take_array(cursor, count, sizeof(uint64_t));
	sample->branches = branches;
	sample->branch_count = (uint32_t)count;
}

static void parse_registers(struct parser *parser, uint64_t mask, struct sonde_registers *registers)
{
	registers->abi = cursor_u64(&parser->cursor);
	if (registers->abi == PERF_SAMPLE_REGS_ABI_NONE)
		return;
	registers->mask = mask;
	registers->values = take_words(parser, (uint64_t)__builtin_popcountll(mask));
}

static void parse_stack(struct cursor *cursor, struct sonde_sample *sample)
{
	sample->stack_room_bytes = cursor_u64(cursor);
	if (!sample->stack_room_bytes)
		return;
	sample->stack = cursor_take(cursor, sample->stack_room_bytes);
	sample->stack_size_bytes = cursor_u64(cursor);
	if (sample->stack_size_bytes > sample->stack_room_bytes)
		cursor->overrun = true;
}

static void parse_after_callchain(struct parser *parser, const struct attr *attr,
				  struct sonde_sample *sample)
{
	struct cursor *cursor = &parser->cursor;
	uint64_t fields = attr->sample_type;

	if (fields & PERF_SAMPLE_RAW) {
		sample->raw_size_bytes = cursor_u32(cursor);
		sample->raw = cursor_take(cursor, sample->raw_size_bytes);
	}
	if (fields & PERF_SAMPLE_BRANCH_STACK)
		parse_branches(parser, attr->branch_sample_type, sample);
	if (fields & PERF_SAMPLE_REGS_USER)
		parse_registers(parser, attr->sample_regs_user, &sample->user_registers);
	if (fields & PERF_SAMPLE_STACK_USER)
		parse_stack(cursor, sample);
	sample->weight = optional_u64(cursor, fields & PERF_SAMPLE_WEIGHT_TYPE);
	if (fields & PERF_SAMPLE_WEIGHT_STRUCT) {
		sample->weight2 = (uint16_t)(sample->weight >> 32);
		sample->weight3 = (uint16_t)(sample->weight >> 48);
		sample->weight &= UINT32_MAX;
	}
	sample->data_source = optional_u64(cursor, fields & PERF_SAMPLE_DATA_SRC);
	sample->transaction = optional_u64(cursor, fields & PERF_SAMPLE_TRANSACTION);
	if (fields & PERF_SAMPLE_REGS_INTR)
		parse_registers(parser, attr->sample_regs_intr, &sample->interrupt_registers);
	sample->physical_addr = optional_u64(cursor, fields & PERF_SAMPLE_PHYS_ADDR);
	sample->cgroup = optional_u64(cursor, fields & PERF_SAMPLE_CGROUP);
	sample->data_page_size_bytes = optional_u64(cursor, fields & PERF_SAMPLE_DATA_PAGE_SIZE);
	sample->code_page_size_bytes = optional_u64(cursor, fields & PERF_SAMPLE_CODE_PAGE_SIZE);
	if (fields & PERF_SAMPLE_AUX) {
		sample->aux_size_bytes = cursor_u64(cursor);
		sample->aux = cursor_take(cursor, sample->aux_size_bytes);
	}
}

/* Everything after the period, for any event. It is kept apart, with a parser of its own, so that
 * the parser of the common case stays in registers. */
static __attribute__((noinline)) int parse_rest(const struct attr *attr, const uint8_t *bytes,
						size_t size_bytes, bool swap,
						struct sample_scratch *scratch,
						struct sonde_sample *sample)
{
	struct parser parser = { cursor_over(bytes, size_bytes, swap), scratch->words };

	if (attr->sample_type & PERF_SAMPLE_READ)
		parse_values(&parser, attr->read_format, sample);
	if (attr->sample_type & PERF_SAMPLE_CALLCHAIN)
		parse_callchain(&parser, sample);
	parse_after_callchain(&parser, attr, sample);
	return parser.cursor.overrun ? -EBADMSG : 0;
}

/* Parses the run from TID to CPU, which samples and trailers have in common. */
static inline __attribute__((always_inline)) void
parse_identity(struct cursor *cursor, uint64_t fields, struct sonde_sample *sample)
{
	if (fields & PERF_SAMPLE_TID) {
		sample->pid = cursor_u32(cursor);
		sample->tid = cursor_u32(cursor);
	}
	if (fields & PERF_SAMPLE_TIME)
		sample->time_ns = cursor_u64(cursor);
	if (fields & PERF_SAMPLE_ADDR)
		sample->addr = cursor_u64(cursor);
	if (fields & PERF_SAMPLE_ID)
		sample->id = cursor_u64(cursor);
	if (fields & PERF_SAMPLE_STREAM_ID)
		sample->stream_id = cursor_u64(cursor);
	if (fields & PERF_SAMPLE_CPU) {
		sample->cpu = cursor_u32(cursor);
		cursor_u32(cursor);
	}
}

int sample_parse(const struct attr *attr, const struct sonde_record *record, bool swap,
		 struct sample_scratch *scratch, struct sonde_sample *sample)
{
	struct cursor cursor = cursor_over(record->bytes, record->size_bytes, swap);
	uint64_t fields = attr->sample_type;
	struct parser parser;

	start_sample(sample, fields, record->misc);
	cursor_take(&cursor, RECORD_HEADER_BYTES);
	if (fields & PERF_SAMPLE_IDENTIFIER)
		sample->id = cursor_u64(&cursor);
	if (fields & PERF_SAMPLE_IP)
		sample->ip = cursor_u64(&cursor);
	parse_identity(&cursor, fields, sample);
	if (fields & PERF_SAMPLE_PERIOD)
		sample->period = cursor_u64(&cursor);
	else
		sample->period =
			attr->flags & ATTR_FREQ || !attr->sample_period ? 1 : attr->sample_period;

	if (cursor.overrun)
		return -EBADMSG;
	if (fields & ~(uint64_t)(FIXED_FIELDS | PERF_SAMPLE_CALLCHAIN))
		return parse_rest(attr, cursor.at, cursor_left(&cursor), swap, scratch, sample);
	parser = (struct parser){ cursor, scratch->words };
	if (fields & PERF_SAMPLE_CALLCHAIN)
		parse_callchain(&parser, sample);
	return parser.cursor.overrun ? -EBADMSG : 0;
}

static uint64_t trailer_fields(const struct attr *attr)
{
	return attr->flags & ATTR_SAMPLE_ID_ALL ? attr->sample_type & TRAILER_FIELDS : 0;
}

size_t sample_trailer_bytes(const struct attr *attr)
{
	return (size_t)__builtin_popcountll(trailer_fields(attr)) * sizeof(uint64_t);
}

void sample_clear(struct sonde_sample *sample, uint16_t misc)
{
	start_sample(sample, 0, misc);
}

int sample_parse_trailer(const struct attr *attr, const struct sonde_record *record, bool swap,
			 struct sonde_sample *sample)
{
	size_t size_bytes = sample_trailer_bytes(attr);
	struct cursor cursor;

	sample_clear(sample, record->misc);
	if (record->size_bytes < RECORD_HEADER_BYTES + size_bytes)
		return -EBADMSG;
	cursor = cursor_over(record->bytes + record->size_bytes - size_bytes, size_bytes, swap);
	sample->fields = trailer_fields(attr);
	parse_identity(&cursor, sample->fields, sample);
	if (sample->fields & PERF_SAMPLE_IDENTIFIER)
		sample->id = cursor_u64(&cursor);
	return 0;
}

static uint8_t offset_after(uint64_t fields)
{
	return (uint8_t)(RECORD_HEADER_BYTES + __builtin_popcountll(fields) * sizeof(uint64_t));
}

static uint8_t distance_from_end(uint64_t later_fields)
{
	return (uint8_t)((__builtin_popcountll(later_fields) + 1) * sizeof(uint64_t));
}

struct sample_layout sample_layout_of(const struct attr *attr)
{
	const uint64_t before_time = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID;
	const uint64_t after_id = PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER;
	uint64_t fields = attr->sample_type, trailer = trailer_fields(attr);
	struct sample_layout layout = { 0 };

	if (fields & PERF_SAMPLE_TIME)
		layout.time_offset = offset_after(fields & before_time);
	if (fields & PERF_SAMPLE_IDENTIFIER)
		layout.id_offset = offset_after(0);
	else if (fields & PERF_SAMPLE_ID)
		layout.id_offset =
			offset_after(fields & (before_time | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR));
	if (trailer & PERF_SAMPLE_TIME)
		layout.time_from_end = distance_from_end(trailer & (after_id | PERF_SAMPLE_ID));
	if (trailer & PERF_SAMPLE_IDENTIFIER)
		layout.id_from_end = distance_from_end(0);
	else if (trailer & PERF_SAMPLE_ID)
		layout.id_from_end = distance_from_end(trailer & after_id);
	return layout;
}

#include "perfdata/tracepoint.h"

#include <event-parse.h>
#include <trace-seq.h>

#include "base/table.h"
#include "perfdata/print_format.h"
#include "perfdata/tracing_data.h"

/* A dynamic field has a 16-bit offset and a 16-bit length. With this much zeroed room after the
 * data, any string ends, and libtraceevent reads nothing but ours. */
#define PADDED_BYTES (4 * ((size_t)RECORD_MAX_BYTES + 1))
#define LARGEST_FORMAT_BYTES (256U << 10)

struct tracepoint {
	struct tracing_format format;
	struct tep_event *event; /* NULL if it cannot be used */
	bool parsed;
	bool plain; /* its fields are listed, as its own way to print them is unsafe */
};

struct tracepoints {
	struct tep_handle *tep;
	struct trace_seq text;
	ARRAY(struct tracepoint) formats;
	struct table index_of_id; /* plus one */
	kernel_symbol_fn *resolve;
	void *context;
	bool swap, out_of_memory;
	uint8_t *padded;
};

static void add_format(void *context, const struct tracing_format *format)
{
	struct tracepoints *tracepoints = context;
	struct blob name;
	uint64_t id;

	if (format->text.size_bytes <= LARGEST_FORMAT_BYTES &&
	    tracing_format_identify(format, &id, &name))
		tracepoints->out_of_memory |=
			!array_push(&tracepoints->formats,
				    (struct tracepoint){ .format = *format }) ||
			!table_put(&tracepoints->index_of_id, id, 0, tracepoints->formats.count);
}

static char *resolve_function(void *context, unsigned long long *address, char **module)
{
	struct tracepoints *tracepoints = context;
	uint64_t start = *address;
	const char *name = tracepoints->resolve(tracepoints->context, *address, &start);

	*address = start;
	*module = NULL;
	return (char *)name;
}

/* Lines of `0xADDRESS : "TEXT"`, for fields that point at constant strings in the kernel. */
static bool register_strings(struct tep_handle *tep, struct blob lines)
{
	char *copy = lines.size_bytes ? strndup((const char *)lines.bytes, lines.size_bytes) : NULL;
	char *rest = NULL;

	if (!copy)
		return !lines.size_bytes;
	for (char *line = strtok_r(copy, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
		const char *text = strchr(line, '"');

		/* libtraceevent looks at the last characters without checking that they exist. */
		if (text && strlen(text) > strlen("\"\\n"))
			tep_register_print_string(tep, text, strtoull(line, NULL, 16));
	}
	free(copy);
	return true;
}

static bool start_library(struct tracepoints *tracepoints, const struct tracing_summary *summary)
{
	struct tep_handle *tep = tracepoints->tep = tep_alloc();

	tracepoints->padded = calloc(1, PADDED_BYTES);
	if (!tep || !tracepoints->padded)
		return false;
	tracepoints->swap = summary->big_endian != HOST_IS_BIG_ENDIAN;
	tep_set_flag(tep, TEP_NSEC_OUTPUT);
	tep_set_file_bigendian(tep, summary->big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_local_bigendian(tep, HOST_IS_BIG_ENDIAN ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_long_size(tep, summary->long_bytes == 4 ? 4 : 8);
	tep_set_page_size(tep, (int)summary->page_bytes);
	if (tracepoints->resolve && tep_set_function_resolver(tep, resolve_function, tracepoints))
		return false;
	return register_strings(tep, summary->printk_formats);
}

int tracepoints_open(struct blob tracing_data, kernel_symbol_fn *resolve, void *context,
		     struct tracepoints **opened, struct sonde_error *error)
{
	struct tracepoints *tracepoints = calloc(1, sizeof(*tracepoints));
	struct tracing_summary summary;
	int result = 0;

	*opened = NULL;
	if (!tracepoints)
		return fail_memory(error);
	tracepoints->resolve = resolve;
	tracepoints->context = context;
	trace_seq_init(&tracepoints->text);
	if (!tracing_data_walk(tracing_data, add_format, tracepoints, &summary) &&
	    tracing_data.size_bytes && !tracepoints->formats.count)
		result = fail(error, EBADMSG, "the recording's tracepoint formats are damaged");
	else if (tracepoints->out_of_memory || !start_library(tracepoints, &summary))
		result = fail_memory(error);
	if (result < 0)
		tracepoints_close(tracepoints);
	else
		*opened = tracepoints;
	return result;
}

void tracepoints_close(struct tracepoints *tracepoints)
{
	if (!tracepoints)
		return;
	tep_free(tracepoints->tep);
	trace_seq_destroy(&tracepoints->text);
	array_free(&tracepoints->formats);
	table_free(&tracepoints->index_of_id);
	free(tracepoints->padded);
	free(tracepoints);
}

static void parse(struct tep_handle *tep, struct tracepoint *tracepoint, uint64_t id)
{
	struct blob original = tracepoint->format.text;
	char *fields = strndup((const char *)original.bytes, original.size_bytes);
	char *label = fields ? strstr(fields, PRINT_FORMAT_LABEL) : NULL;
	struct buffer text = { 0 };

	if (label)
		*label = '\0';
	if (label && print_format_vet_fields(fields)) {
		const char *expression = label + strlen(PRINT_FORMAT_LABEL);

		tracepoint->plain = !print_format_is_safe(fields, expression);
		buffer_printf(&text, "%s" PRINT_FORMAT_LABEL "%s", fields,
			      tracepoint->plain ? " \"\"\n" : expression);
	}
	if (text.size_bytes && !text.failed &&
	    tep_parse_format(tep, &tracepoint->event, (const char *)text.bytes, text.size_bytes,
			     tracepoint->format.system))
		tracepoint->event = tep_find_event(tep, (int)id);
	buffer_free(&text);
	free(fields);
}

/* Formats are parsed when first needed: a recording can hold hundreds that never fired. */
static const struct tracepoint *tracepoint_of(struct tracepoints *tracepoints, uint64_t id)
{
	uint64_t index = table_get(&tracepoints->index_of_id, id, 0);
	struct tracepoint *tracepoint = index ? &tracepoints->formats.items[index - 1] : NULL;

	if (tracepoint && !tracepoint->parsed) {
		tracepoint->parsed = true;
		parse(tracepoints->tep, tracepoint, id);
	}
	return tracepoint;
}

static bool fields_fit(const struct tep_format_field *field, const struct sonde_sample *sample,
		       bool swap)
{
	for (; field; field = field->next) {
		uint64_t end = (uint64_t)field->offset + (uint64_t)field->size;
		uint32_t place;

		if (field->offset < 0 || field->size < 0 || end > sample->raw_size_bytes)
			return false;
		if (!(field->flags & TEP_FIELD_IS_DYNAMIC))
			continue;
		if (field->size != sizeof(place))
			return false;
		place = load_u32(sample->raw + field->offset, swap);
		if ((field->flags & TEP_FIELD_IS_RELATIVE ? end : 0) + (place & UINT16_MAX) +
			    (place >> 16) >
		    sample->raw_size_bytes)
			return false;
	}
	return true;
}

bool tracepoints_format(struct tracepoints *tracepoints, uint64_t id,
			const struct sonde_sample *sample, struct buffer *text)
{
	const struct tracepoint *tracepoint = tracepoint_of(tracepoints, id);
	struct tep_event *event = tracepoint ? tracepoint->event : NULL;
	size_t skipped;
	struct tep_record record = { .data = tracepoints->padded,
				     .size = (int)sample->raw_size_bytes,
				     .cpu = (int)sample->cpu };

	/* libtraceevent finds the format by the ID that starts the data. */
	if (!event || sample->raw_size_bytes < sizeof(uint16_t) ||
	    sample->raw_size_bytes > RECORD_MAX_BYTES ||
	    load_u16(sample->raw, tracepoints->swap) != id ||
	    !fields_fit(event->format.common_fields, sample, tracepoints->swap) ||
	    !fields_fit(event->format.fields, sample, tracepoints->swap))
		return false;
	memcpy(tracepoints->padded, sample->raw, sample->raw_size_bytes);
	trace_seq_reset(&tracepoints->text);
	if (tracepoint->plain)
		tep_print_fields(&tracepoints->text, record.data, record.size, event);
	else
		tep_print_event(tracepoints->tep, &tracepoints->text, &record, "%s",
				TEP_PRINT_INFO);
	memset(tracepoints->padded, 0, sample->raw_size_bytes);
	if (tracepoints->text.state != TRACE_SEQ__GOOD)
		return false;
	skipped = tracepoint->plain && tracepoints->text.len; /* a space before the first field */
	buffer_add(text, tracepoints->text.buffer + skipped, tracepoints->text.len - skipped);
	return true;
}

/* pprof's profile.proto, compressed with gzip.
 *
 * Fields are encoded as they are produced, so no second copy of the profile is built as messages.
 * The ID of a mapping or a location is one more than the profile's number for it.
 */
#include <stdio.h>

#include "export/deflate.h"
#include "export/format.h"

enum wire_type {
	WIRE_VARINT = 0,
	WIRE_BYTES = 2,
};

enum profile_field {
	FIELD_SAMPLE_TYPE = 1,
	FIELD_SAMPLE = 2,
	FIELD_MAPPING = 3,
	FIELD_LOCATION = 4,
	FIELD_FUNCTION = 5,
	FIELD_STRING_TABLE = 6,
	FIELD_DURATION_NANOS = 10,
	FIELD_PERIOD_TYPE = 11,
	FIELD_PERIOD = 12,
	FIELD_DEFAULT_SAMPLE_TYPE = 14,
};

enum inner_field {
	VALUE_TYPE_TYPE = 1,
	VALUE_TYPE_UNIT = 2,
	SAMPLE_LOCATION_ID = 1,
	SAMPLE_VALUE = 2,
	SAMPLE_LABEL = 3,
	LABEL_KEY = 1,
	LABEL_STR = 2,
	LABEL_NUM = 3,
	MAPPING_ID = 1,
	MAPPING_MEMORY_LIMIT = 3,
	MAPPING_FILENAME = 5,
	MAPPING_BUILD_ID = 6,
	MAPPING_HAS_FUNCTIONS = 7,
	MAPPING_HAS_INLINE_FRAMES = 10,
	LOCATION_ID = 1,
	LOCATION_MAPPING_ID = 2,
	LOCATION_ADDRESS = 3,
	LOCATION_LINE = 4,
	LINE_FUNCTION_ID = 1,
	LINE_LINE = 2,
	FUNCTION_ID = 1,
	FUNCTION_NAME = 2,
	FUNCTION_SYSTEM_NAME = 3,
	FUNCTION_FILENAME = 4,
};

struct encoder {
	const struct sonde_profile *profile;
	struct buffer file, message, inner; /* the three levels of nesting */
	struct strpool texts;
	struct table strings;	/* one more than the index in the string table */
	struct table functions; /* IDs by function and file, as pprof has one file for each */
};

static void add_number(struct buffer *out, unsigned int field, uint64_t value)
{
	buffer_add_uleb128(out, field << 3 | WIRE_VARINT);
	buffer_add_uleb128(out, value);
}

static void add_bytes(struct buffer *out, unsigned int field, const void *bytes, size_t size_bytes)
{
	buffer_add_uleb128(out, field << 3 | WIRE_BYTES);
	buffer_add_uleb128(out, size_bytes);
	buffer_add(out, bytes, size_bytes);
}

/* Moves a finished message into the one around it. */
static void nest(struct buffer *out, unsigned int field, struct buffer *message)
{
	add_bytes(out, field, message->bytes, message->size_bytes);
	out->failed |= message->failed;
	message->size_bytes = 0;
}

static uint64_t string_index(struct encoder *encoder, const char *text)
{
	const char *interned = strpool_add(&encoder->texts, text, strlen(text));
	uint64_t number = table_get(&encoder->strings, (uintptr_t)interned, 0);

	if (!number) {
		number = encoder->strings.count + 1;
		add_bytes(&encoder->file, FIELD_STRING_TABLE, text, strlen(text));
		encoder->file.failed |=
			!interned || !table_put(&encoder->strings, (uintptr_t)interned, 0, number);
	}
	return number - 1;
}

static void add_value_type(struct encoder *encoder, enum profile_field field, const char *type,
			   const char *unit)
{
	add_number(&encoder->message, VALUE_TYPE_TYPE, string_index(encoder, type));
	add_number(&encoder->message, VALUE_TYPE_UNIT, string_index(encoder, unit));
	nest(&encoder->file, field, &encoder->message);
}

static void add_header(struct encoder *encoder, const struct profile_event *event)
{
	const char *type = weight_is_time(&event->attr) ? "cpu" : event->name;
	const char *unit = weight_is_time(&event->attr) ? "nanoseconds" : "count";
	uint64_t duration_ns = 0;

	string_index(encoder, "");
	add_value_type(encoder, FIELD_SAMPLE_TYPE, "samples", "count");
	add_value_type(encoder, FIELD_SAMPLE_TYPE, type, unit);
	add_value_type(encoder, FIELD_PERIOD_TYPE, type, unit);
	add_number(&encoder->file, FIELD_DEFAULT_SAMPLE_TYPE, string_index(encoder, type));
	add_number(&encoder->file, FIELD_PERIOD, event->weight / MAX(event->samples, 1));
	for (size_t i = 0; i < encoder->profile->recordings.count; i++)
		duration_ns += encoder->profile->recordings.items[i].last_time_ns -
			       encoder->profile->recordings.items[i].first_time_ns;
	add_number(&encoder->file, FIELD_DURATION_NANOS, duration_ns);
}

static void add_label(struct encoder *encoder, const char *key, enum inner_field field,
		      uint64_t value)
{
	add_number(&encoder->inner, LABEL_KEY, string_index(encoder, key));
	add_number(&encoder->inner, field, value);
	nest(&encoder->message, SAMPLE_LABEL, &encoder->inner);
}

static void add_sample(struct encoder *encoder, const struct profile_stack *stack)
{
	const struct profile_context *context = stack_context(encoder->profile, stack);
	const struct site *sites = encoder->profile->sites.list.items;

	/* A location is an instruction, with all its levels of inlining. */
	for (uint32_t i = 0; i < stack->depth; i += sites[stack->sites[i]].outer_count + 1)
		buffer_add_uleb128(&encoder->inner, stack->sites[i] + 1);
	nest(&encoder->message, SAMPLE_LOCATION_ID, &encoder->inner);
	buffer_add_uleb128(&encoder->inner, stack->samples);
	buffer_add_uleb128(&encoder->inner, stack->weight);
	nest(&encoder->message, SAMPLE_VALUE, &encoder->inner);
	add_label(encoder, "comm", LABEL_STR, string_index(encoder, context->comm));
	add_label(encoder, "pid", LABEL_NUM, context->pid);
	add_label(encoder, "tid", LABEL_NUM, context->tid);
	nest(&encoder->file, FIELD_SAMPLE, &encoder->message);
}

static void add_mapping(struct encoder *encoder, size_t index)
{
	const struct module *module = &encoder->profile->sites.modules.items[index];
	const struct build_id *id = &image_info(module->image)->build_id;
	char digits[2 * BUILD_ID_MAX_BYTES + 1] = "";

	for (size_t i = 0; i < id->size_bytes; i++)
		snprintf(digits + 2 * i, sizeof(digits) - 2 * i, "%02x", id->bytes[i]);
	add_number(&encoder->message, MAPPING_ID, index + 1);
	/* Addresses are offsets in the file, as if it were all mapped at zero. */
	add_number(&encoder->message, MAPPING_MEMORY_LIMIT, UINT64_MAX);
	add_number(&encoder->message, MAPPING_FILENAME, string_index(encoder, module->path));
	add_number(&encoder->message, MAPPING_BUILD_ID, string_index(encoder, digits));
	add_number(&encoder->message, MAPPING_HAS_FUNCTIONS, true);
	add_number(&encoder->message, MAPPING_HAS_INLINE_FRAMES, true);
	nest(&encoder->file, FIELD_MAPPING, &encoder->message);
}

static uint64_t function_id(struct encoder *encoder, const struct site *site)
{
	const struct function *function = &encoder->profile->sites.functions.items[site->function];
	uint64_t id = table_get(&encoder->functions, site->function, (uintptr_t)site->file);

	if (id)
		return id;
	id = encoder->functions.count + 1;
	encoder->file.failed |=
		!table_put(&encoder->functions, site->function, (uintptr_t)site->file, id);
	add_number(&encoder->inner, FUNCTION_ID, id);
	add_number(&encoder->inner, FUNCTION_NAME, string_index(encoder, function->name));
	add_number(&encoder->inner, FUNCTION_SYSTEM_NAME,
		   string_index(encoder,
				function->linkage_name ? function->linkage_name : function->name));
	add_number(&encoder->inner, FUNCTION_FILENAME,
		   string_index(encoder, site->file ? site->file : ""));
	nest(&encoder->file, FIELD_FUNCTION, &encoder->inner);
	return id;
}

static void add_location(struct encoder *encoder, uint32_t first)
{
	const struct sites *sites = &encoder->profile->sites;
	uint32_t module = site_function(sites, first)->module;

	add_number(&encoder->message, LOCATION_ID, first + 1);
	add_number(&encoder->message, LOCATION_MAPPING_ID,
		   module == MODULE_UNKNOWN ? 0 : module + 1);
	add_number(&encoder->message, LOCATION_ADDRESS, sites->list.items[first].offset);
	for (uint32_t site = first; site <= site_outermost(sites, first); site++) {
		uint64_t id;

		if (!site_function(sites, site)->name)
			continue;
		id = function_id(encoder, &sites->list.items[site]);
		add_number(&encoder->inner, LINE_FUNCTION_ID, id);
		add_number(&encoder->inner, LINE_LINE, sites->list.items[site].line);
		nest(&encoder->message, LOCATION_LINE, &encoder->inner);
	}
	nest(&encoder->file, FIELD_LOCATION, &encoder->message);
}

/* pprof takes the first mapping for the program itself. */
static void add_mappings(struct encoder *encoder)
{
	const struct sites *sites = &encoder->profile->sites;

	for (int libraries = 0; libraries < 2; libraries++) {
		for (size_t i = MODULE_UNKNOWN + 1; i < sites->modules.count; i++) {
			const struct image_info *info = image_info(sites->modules.items[i].image);

			if ((info->kind != IMAGE_FILE || strstr(info->name, ".so")) == libraries)
				add_mapping(encoder, i);
		}
	}
}

int export_pprof(const struct export_job *job)
{
	const struct sonde_profile *profile = job->profile;
	struct encoder encoder = { .profile = profile };
	int result;

	add_header(&encoder, &profile->events.items[job->event]);
	add_mappings(&encoder);
	for (uint32_t site = 0; site < profile->sites.list.count;
	     site = site_outermost(&profile->sites, site) + 1)
		add_location(&encoder, site);
	for (size_t i = 0; i < profile->stacks.count; i++) {
		if (stack_context(profile, profile->stacks.items[i])->event == job->event)
			add_sample(&encoder, profile->stacks.items[i]);
	}
	result = deflate_to_gzip(&encoder.file);
	if (!result)
		output_bytes(job->out, encoder.file.bytes, encoder.file.size_bytes);
	buffer_free(&encoder.file);
	buffer_free(&encoder.message);
	buffer_free(&encoder.inner);
	strpool_free(&encoder.texts);
	table_free(&encoder.strings);
	table_free(&encoder.functions);
	return result ? fail_memory(job->error) : 0;
}

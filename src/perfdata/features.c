#include "perfdata/features.h"

#include "perfdata/tracing_data.h"
#include "perfdata/vendors.h"

const char *feature_take_string(struct catalog *catalog, struct cursor *cursor)
{
	uint32_t size_bytes = cursor_u32(cursor);

	return catalog_keep_string(catalog, cursor_take(cursor, size_bytes), size_bytes);
}

static struct blob keep_rest(struct catalog *catalog, struct cursor *cursor)
{
	return catalog_keep(catalog, cursor->at, cursor_left(cursor));
}

static void name_tracepoint(void *context, const struct tracing_format *format)
{
	struct catalog *catalog = context;
	struct buffer name = { 0 };
	struct blob event;
	uint64_t id;

	if (!tracing_format_identify(format, &id, &event))
		return;
	buffer_printf(&name, "%.128s:%.*s", format->system, (int)MIN(event.size_bytes, 256),
		      event.bytes);
	catalog_name_config(catalog, PERF_TYPE_TRACEPOINT, id,
			    catalog_keep_string(catalog, name.bytes, name.size_bytes));
	buffer_free(&name);
}

static void parse_tracing_data(struct catalog *catalog, struct cursor *cursor)
{
	struct tracing_summary summary;

	catalog->meta.tracing_data = keep_rest(catalog, cursor);
	tracing_data_walk(catalog->meta.tracing_data, name_tracepoint, catalog, &summary);
}

static void parse_build_ids(struct catalog *catalog, struct cursor *cursor)
{
	enum {
		FIXED_BYTES = RECORD_HEADER_BYTES + sizeof(uint32_t) + BUILD_ID_FIELD_BYTES
	};

	while (cursor_left(cursor)) {
		const uint8_t *start = cursor_take(cursor, FIXED_BYTES), *field, *path;
		struct sonde_record header;
		struct meta_build_id entry = { 0 };

		if (!start)
			return;
		header = record_at(start, cursor->swap);
		path = cursor_take(cursor, (uint64_t)header.size_bytes - FIXED_BYTES);
		if (!path)
			return;
		field = path - BUILD_ID_FIELD_BYTES;
		entry.path = catalog_keep_string(catalog, path, header.size_bytes - FIXED_BYTES);
		entry.cpumode = header.misc & PERF_RECORD_MISC_CPUMODE_MASK;
		entry.padded = !(header.misc & RECORD_MISC_BUILD_ID_SIZE);
		entry.id.size_bytes = entry.padded
					      ? BUILD_ID_MAX_BYTES
					      : MIN(field[BUILD_ID_MAX_BYTES], BUILD_ID_MAX_BYTES);
		memcpy(entry.id.bytes, field, entry.id.size_bytes);
		catalog->out_of_memory |= !array_push(&catalog->meta.build_ids, entry);
	}
}

static void parse_cpu_count(struct catalog *catalog, struct cursor *cursor)
{
	catalog->meta.cpus_available = cursor_u32(cursor);
	catalog->meta.cpus_online = cursor_u32(cursor);
}

static void parse_command_line(struct catalog *catalog, struct cursor *cursor)
{
	struct cursor ahead = *cursor;
	uint32_t first = cursor_u32(&ahead);
	bool one_string = first && first == cursor_left(&ahead); /* as hiperf writes it */

	catalog->meta.command_line.count = 0;
	for (uint32_t left = one_string ? 1 : cursor_u32(cursor); left; left--) {
		const char *word = feature_take_string(catalog, cursor);

		if (cursor->overrun)
			return;
		catalog->out_of_memory |= !array_push(&catalog->meta.command_line, word);
	}
}

static void parse_pmus(struct catalog *catalog, struct cursor *cursor)
{
	catalog->meta.pmus.count = 0;
	for (uint32_t left = cursor_u32(cursor); left; left--) {
		struct meta_pmu pmu = { .type = cursor_u32(cursor) };

		pmu.name = feature_take_string(catalog, cursor);
		if (cursor->overrun)
			return;
		catalog->out_of_memory |= !array_push(&catalog->meta.pmus, pmu);
	}
}

static void keep_event_descriptions(struct catalog *catalog, struct cursor *cursor)
{
	catalog->event_descriptions = keep_rest(catalog, cursor);
}

static void keep_groups(struct catalog *catalog, struct cursor *cursor)
{
	catalog->groups = keep_rest(catalog, cursor);
}

static void parse_sonde(struct catalog *catalog, struct cursor *cursor)
{
	const char *backend;
	uint64_t size_bytes;

	if (cursor_u32(cursor) != SONDE_FEATURE_VERSION) {
		catalog->meta.unknown_features++;
		return;
	}
	backend = feature_take_string(catalog, cursor);
	if (*backend)
		catalog->meta.backend = backend;
	size_bytes = cursor_u64(cursor);
	catalog->meta.symbols =
		catalog_keep(catalog, cursor_take(cursor, size_bytes), (size_t)size_bytes);
}

/* A feature is parsed by a function, or else is a string at an offset in struct meta. */
static const struct feature_parser {
	enum feature feature;
	void (*parse)(struct catalog *catalog, struct cursor *cursor);
	size_t string_offset;
} parsers[] = {
	{ FEATURE_TRACING_DATA, parse_tracing_data, 0 },
	{ FEATURE_BUILD_ID, parse_build_ids, 0 },
	{ FEATURE_HOSTNAME, NULL, offsetof(struct meta, hostname) },
	{ FEATURE_OS_RELEASE, NULL, offsetof(struct meta, os_release) },
	{ FEATURE_VERSION, NULL, offsetof(struct meta, writer_version) },
	{ FEATURE_ARCH, NULL, offsetof(struct meta, arch) },
	{ FEATURE_CPU_COUNT, parse_cpu_count, 0 },
	{ FEATURE_CPU_DESCRIPTION, NULL, offsetof(struct meta, cpu_description) },
	{ FEATURE_CPU_ID, NULL, offsetof(struct meta, cpu_id) },
	{ FEATURE_COMMAND_LINE, parse_command_line, 0 },
	{ FEATURE_EVENT_DESCRIPTION, keep_event_descriptions, 0 },
	{ FEATURE_PMU_MAPPINGS, parse_pmus, 0 },
	{ FEATURE_GROUPS, keep_groups, 0 },
	{ FEATURE_SIMPLEPERF_FILES, simpleperf_parse_files, 0 },
	{ FEATURE_SIMPLEPERF_INFO, simpleperf_parse_info, 0 },
	{ FEATURE_SIMPLEPERF_FILES2, simpleperf_parse_files2, 0 },
	{ FEATURE_HIPERF_FILES, hiperf_parse_files, 0 },
	{ FEATURE_HIPERF_STACKS, hiperf_parse_stacks, 0 },
	{ FEATURE_SONDE, parse_sonde, 0 },
};

static const struct feature_parser *parser_of(uint64_t feature)
{
	for (size_t at = 0; at < COUNT_OF(parsers); at++) {
		if (parsers[at].feature == feature)
			return &parsers[at];
	}
	return NULL;
}

bool feature_is_used(uint64_t feature)
{
	return parser_of(feature);
}

void feature_skip(struct catalog *catalog, uint64_t feature)
{
	catalog->meta.unknown_features += feature >= FEATURE_PERF_END;
}

bool feature_parse(struct catalog *catalog, uint64_t feature, struct blob contents)
{
	struct cursor cursor = cursor_over(contents.bytes, contents.size_bytes, catalog->meta.swap);
	const struct feature_parser *parser = parser_of(feature);

	if (!parser) {
		feature_skip(catalog, feature);
	} else if (contents.size_bytes && parser->parse) {
		parser->parse(catalog, &cursor);
	} else if (contents.size_bytes) {
		const char *text = feature_take_string(catalog, &cursor);

		if (*text)
			memcpy((char *)&catalog->meta + parser->string_offset, &text, sizeof(text));
	}
	return !cursor.overrun;
}

uint64_t feature_block_bytes(const uint8_t *header, bool swap)
{
	uint64_t size_bytes = load_u64(header + BLOCK_HEADER_BYTES - sizeof(size_bytes), swap);

	if (memcmp(header, BLOCK_MAGIC, MAGIC_BYTES) != 0 || size_bytes > LARGEST_SECTION_BYTES)
		return 0;
	return BLOCK_HEADER_BYTES + size_bytes;
}

bool feature_parse_block(struct catalog *catalog, struct blob block)
{
	struct cursor cursor = cursor_over(block.bytes, block.size_bytes, catalog->meta.swap);
	bool intact = true;

	cursor_take(&cursor, MAGIC_BYTES);
	if (cursor_u32(&cursor) != BLOCK_VERSION) {
		catalog->meta.unknown_features++;
		return true;
	}
	catalog->has_block = true;
	catalog->has_ending |= cursor_u32(&cursor) & BLOCK_FLAG_FINAL;
	cursor_u64(&cursor);
	while (cursor_left(&cursor)) {
		uint64_t feature = cursor_u64(&cursor), size_bytes = cursor_u64(&cursor);
		const uint8_t *bytes = cursor_take(&cursor, size_bytes);

		if (!bytes)
			break;
		intact &=
			feature_parse(catalog, feature, (struct blob){ bytes, (size_t)size_bytes });
		cursor_take(&cursor, -size_bytes % 8);
	}
	return intact && !cursor.overrun;
}

void feature_take_event_type(struct catalog *catalog, struct cursor *cursor)
{
	enum {
		NAME_BYTES = 64
	};
	uint64_t config = cursor_u64(cursor);
	size_t size_bytes = MIN(cursor_left(cursor), NAME_BYTES);
	const char *name =
		catalog_keep_string(catalog, cursor_take(cursor, size_bytes), size_bytes);

	/* The entry does not give the type, so only a tracepoint can be told by it. */
	if (strchr(name, ':'))
		catalog_name_config(catalog, PERF_TYPE_TRACEPOINT, config, name);
}

static bool apply_event_descriptions(struct catalog *catalog)
{
	struct blob contents = catalog->event_descriptions;
	struct cursor cursor = cursor_over(contents.bytes, contents.size_bytes, catalog->meta.swap);
	uint32_t count = cursor_u32(&cursor), attr_bytes = cursor_u32(&cursor);

	for (uint32_t index = 0; index < count; index++) {
		const uint8_t *ids;
		const char *name;
		uint32_t id_count;
		int event;

		cursor_take(&cursor, attr_bytes);
		id_count = cursor_u32(&cursor);
		name = feature_take_string(catalog, &cursor);
		ids = cursor_take_array(&cursor, id_count, sizeof(uint64_t));
		if (cursor.overrun)
			return false;
		event = id_count ? catalog_event_of_id(catalog, load_u64(ids, cursor.swap)) : -1;
		if (event < 0 && count == catalog->events.count)
			event = (int)index;
		if (event < 0)
			continue;
		catalog_name_event(catalog, (size_t)event, name, NAME_FROM_DESCRIPTION);
		if (!catalog_add_ids(catalog, (size_t)event, ids, id_count))
			return false;
	}
	return true;
}

static bool apply_groups(struct catalog *catalog)
{
	struct cursor cursor =
		cursor_over(catalog->groups.bytes, catalog->groups.size_bytes, catalog->meta.swap);
	uint64_t next_free = 0;

	for (uint32_t left = cursor_u32(&cursor); left; left--) {
		uint32_t leader, size;

		cursor_take(&cursor, cursor_u32(&cursor)); /* the group's name */
		leader = cursor_u32(&cursor);
		size = cursor_u32(&cursor);
		if (cursor.overrun || leader < next_free ||
		    (uint64_t)leader + size > catalog->events.count)
			return false;
		for (next_free = leader; next_free < leader + size; next_free++)
			catalog->meta.events.items[next_free].group_leader = (int)leader;
	}
	return true;
}

bool features_settle(struct catalog *catalog)
{
	bool intact = apply_event_descriptions(catalog);

	for (size_t event = 0; event < catalog->events.count; event++) {
		const struct attr *attr = &catalog->meta.events.items[event].attr;
		const char *name =
			table_get_pointer(&catalog->name_of_config, attr->type, attr->config);

		if (name)
			catalog_name_event(catalog, event, name, NAME_FROM_CONFIG);
	}
	return apply_groups(catalog) && intact;
}

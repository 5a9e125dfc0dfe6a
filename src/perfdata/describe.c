#include "perfdata/describe.h"

/* Leaves room for a record's header and fixed fields. */
#define LARGEST_BODY_BYTES (RECORD_MAX_BYTES / 8 * 8 - 256)

static void patch(struct buffer *out, size_t offset, const void *bytes, size_t size_bytes)
{
	if (!out->failed)
		memcpy(out->bytes + offset, bytes, size_bytes);
}

/* Stores, in the 8 bytes before `start`, how much has been added since. */
static void patch_size(struct buffer *out, size_t start)
{
	uint64_t size_bytes = out->size_bytes - start;

	patch(out, start - sizeof(size_bytes), &size_bytes, sizeof(size_bytes));
}

static size_t start_record(struct buffer *out)
{
	size_t start = out->size_bytes;

	buffer_add_zeros(out, RECORD_HEADER_BYTES);
	return start;
}

static void end_record(struct buffer *out, size_t start, uint32_t type, uint16_t misc)
{
	buffer_add_zeros(out, (start - out->size_bytes) % 8);
	if (!out->failed)
		record_put_header(out->bytes + start, type, misc,
				  (uint16_t)(out->size_bytes - start));
}

static void add_string(struct buffer *out, const char *text)
{
	size_t length = strlen(text), size_bytes = ROUND_UP(length + 1, 8);

	buffer_add_u32(out, (uint32_t)size_bytes);
	buffer_add(out, text, length);
	buffer_add_zeros(out, size_bytes - length);
}

static bool add_optional_string(struct buffer *out, const char *text)
{
	if (text)
		add_string(out, text);
	return text;
}

size_t describe_attr_bytes(const struct meta *meta)
{
	for (size_t at = 0; at < meta->events.count; at++) {
		if (meta->events.items[at].attr.config3)
			return ATTR_MAX_BYTES;
	}
	return ATTR_FILE_BYTES;
}

static void add_attr(struct buffer *out, const struct meta_event *event, size_t attr_bytes)
{
	uint8_t *room = buffer_extend(out, attr_bytes);

	if (room)
		attr_encode(&event->attr, room, attr_bytes);
}

static bool add_build_ids(const struct meta *meta, uint32_t record_type, struct buffer *out)
{
	for (size_t at = 0; at < meta->build_ids.count; at++) {
		const struct meta_build_id *entry = &meta->build_ids.items[at];
		uint16_t cpumode = entry->cpumode ? entry->cpumode : PERF_RECORD_MISC_USER;
		uint8_t field[BUILD_ID_FIELD_BYTES] = { 0 };
		size_t start = start_record(out);

		memcpy(field, entry->id.bytes, entry->id.size_bytes);
		field[BUILD_ID_MAX_BYTES] = entry->id.size_bytes;
		buffer_add_u32(out, UINT32_MAX); /* the host, as opposed to a guest's pid */
		buffer_add(out, field, sizeof(field));
		buffer_add(out, entry->path, strnlen(entry->path, LARGEST_BODY_BYTES));
		buffer_add_u8(out, 0);
		end_record(out, start, record_type,
			   cpumode | (entry->padded ? 0 : RECORD_MISC_BUILD_ID_SIZE));
	}
	return meta->build_ids.count;
}

static void add_event_descriptions(const struct meta *meta, size_t most_ids, struct buffer *out)
{
	size_t attr_bytes = describe_attr_bytes(meta);

	buffer_add_u32(out, (uint32_t)meta->events.count);
	buffer_add_u32(out, (uint32_t)attr_bytes);
	for (size_t at = 0; at < meta->events.count; at++) {
		const struct meta_event *event = &meta->events.items[at];
		size_t id_count = MIN(event->ids.count, most_ids);

		add_attr(out, event, attr_bytes);
		buffer_add_u32(out, (uint32_t)id_count);
		add_string(out, event->name);
		buffer_add(out, event->ids.items, id_count * sizeof(uint64_t));
	}
}

static bool add_groups(const struct meta *meta, struct buffer *out)
{
	size_t start = out->size_bytes;
	uint32_t count = 0;

	buffer_add_u32(out, 0);
	for (size_t leader = 0; leader < meta->events.count; leader++) {
		size_t end = leader;

		while (end < meta->events.count &&
		       meta->events.items[end].group_leader == (int)leader)
			end++;
		if (end - leader < 2)
			continue;
		add_string(out, "{anon_group}");
		buffer_add_u32(out, (uint32_t)leader);
		buffer_add_u32(out, (uint32_t)(end - leader));
		count++;
	}
	patch(out, start, &count, sizeof(count));
	return count;
}

static bool add_command_line(const struct meta *meta, struct buffer *out)
{
	buffer_add_u32(out, (uint32_t)meta->command_line.count);
	for (size_t at = 0; at < meta->command_line.count; at++)
		add_string(out, meta->command_line.items[at]);
	return meta->command_line.count;
}

static bool add_pmus(const struct meta *meta, struct buffer *out)
{
	buffer_add_u32(out, (uint32_t)meta->pmus.count);
	for (size_t at = 0; at < meta->pmus.count; at++) {
		buffer_add_u32(out, meta->pmus.items[at].type);
		add_string(out, meta->pmus.items[at].name);
	}
	return meta->pmus.count;
}

static bool has_branch_stacks(const struct meta *meta)
{
	for (size_t at = 0; at < meta->events.count; at++) {
		if (meta->events.items[at].attr.sample_type & PERF_SAMPLE_BRANCH_STACK)
			return true;
	}
	return false;
}

static bool add_compression(const struct description *description, struct buffer *out)
{
	enum {
		VERSION = 0,
		METHOD_ZSTD = 1
	};

	buffer_add_u32(out, VERSION);
	buffer_add_u32(out, METHOD_ZSTD);
	buffer_add_u32(out, (uint32_t)description->compression_level);
	buffer_add_u32(out,
		       (uint32_t)(description->plain_bytes / MAX(description->packed_bytes, 1)));
	buffer_add_u32(out, 2 * LARGEST_UNPACKED_BYTES); /* perf stops when its buffer is full */
	return description->compression_level;
}

static void add_sonde(const struct meta *meta, struct buffer *out)
{
	buffer_add_u32(out, SONDE_FEATURE_VERSION);
	add_string(out, meta->backend ? meta->backend : "kernel");
	buffer_add_u64(out, meta->symbols.size_bytes);
	buffer_add(out, meta->symbols.bytes, meta->symbols.size_bytes);
}

/* Returns whether the recording has the feature. If not, the caller drops what was added. */
static bool add_feature(const struct description *description, unsigned int feature,
			struct buffer *out)
{
	const struct meta *meta = description->meta;

	switch (feature) {
	case FEATURE_TRACING_DATA:
		buffer_add(out, meta->tracing_data.bytes, meta->tracing_data.size_bytes);
		return meta->tracing_data.size_bytes;
	case FEATURE_BUILD_ID:
		return add_build_ids(meta, 0, out);
	case FEATURE_HOSTNAME:
		/* Readers of the other byte order find the size of a long by this feature's bit. */
		return add_optional_string(out, meta->hostname ? meta->hostname : "");
	case FEATURE_OS_RELEASE:
		return add_optional_string(out, meta->os_release);
	case FEATURE_VERSION:
		return add_optional_string(out, meta->writer_version);
	case FEATURE_ARCH:
		return add_optional_string(out, meta->arch);
	case FEATURE_CPU_COUNT:
		buffer_add_u32(out, meta->cpus_available);
		buffer_add_u32(out, meta->cpus_online);
		return meta->cpus_available;
	case FEATURE_CPU_DESCRIPTION:
		return add_optional_string(out, meta->cpu_description);
	case FEATURE_CPU_ID:
		return add_optional_string(out, meta->cpu_id);
	case FEATURE_COMMAND_LINE:
		return add_command_line(meta, out);
	case FEATURE_EVENT_DESCRIPTION:
		add_event_descriptions(meta, SIZE_MAX, out);
		return true;
	case FEATURE_BRANCH_STACK:
		return has_branch_stacks(meta);
	case FEATURE_PMU_MAPPINGS:
		return add_pmus(meta, out);
	case FEATURE_GROUPS:
		return add_groups(meta, out);
	case FEATURE_AUXTRACE:
		buffer_add_u64(out, description->auxtrace_index.size_bytes / SECTION_BYTES);
		buffer_add(out, description->auxtrace_index.bytes,
			   description->auxtrace_index.size_bytes);
		out->failed |= description->auxtrace_index.failed;
		return meta->has_auxtrace && !description->pipe;
	case FEATURE_SAMPLE_TIME:
		buffer_add_u64(out, description->first_time_ns);
		buffer_add_u64(out, description->last_time_ns);
		return description->last_time_ns;
	case FEATURE_COMPRESSED:
		return add_compression(description, out);
	case FEATURE_SONDE:
		add_sonde(meta, out);
		return true;
	default:
		return false;
	}
}

static void add_to_table(struct interim_table *table, unsigned int feature, struct section section)
{
	table->bits[feature / 64] |= 1ULL << feature % 64;
	buffer_add_u64(&table->entries, section.offset);
	buffer_add_u64(&table->entries, section.size_bytes);
}

/* The table may be NULL. It leaves out sonde's feature, whose presence means "finished". */
static void add_block(const struct description *description, struct interim_table *table,
		      struct buffer *out)
{
	size_t body;

	buffer_add(out, BLOCK_MAGIC, MAGIC_BYTES);
	buffer_add_u32(out, BLOCK_VERSION);
	buffer_add_u32(out, description->final ? BLOCK_FLAG_FINAL : 0);
	buffer_add_u64(out, 0);
	body = out->size_bytes;
	for (unsigned int feature = 0; feature < FEATURE_COUNT; feature++) {
		size_t entry = out->size_bytes, contents;

		buffer_add_u64(out, feature);
		buffer_add_u64(out, 0);
		contents = out->size_bytes;
		if (!add_feature(description, feature, out)) {
			out->size_bytes = entry;
			continue;
		}
		patch_size(out, contents);
		if (table && feature != FEATURE_SONDE)
			add_to_table(table, feature,
				     (struct section){ contents, out->size_bytes - contents });
		buffer_align(out, 8);
	}
	patch_size(out, body);
}

struct section describe_file_start(const struct description *description,
				   struct interim_table *table, struct buffer *out)
{
	const struct meta *meta = description->meta;
	size_t attr_bytes = describe_attr_bytes(meta);
	uint64_t ids_offset = out->size_bytes;
	struct section attrs;

	for (size_t at = 0; at < meta->events.count; at++)
		buffer_add(out, meta->events.items[at].ids.items,
			   meta->events.items[at].ids.count * sizeof(uint64_t));
	attrs = (struct section){ out->size_bytes,
				  meta->events.count * (attr_bytes + SECTION_BYTES) };
	for (size_t at = 0; at < meta->events.count; at++) {
		uint64_t ids_bytes = meta->events.items[at].ids.count * sizeof(uint64_t);

		add_attr(out, &meta->events.items[at], attr_bytes);
		buffer_add_u64(out, ids_offset);
		buffer_add_u64(out, ids_bytes);
		ids_offset += ids_bytes;
	}
	add_block(description, table, out);
	out->failed |= table->entries.failed;
	return attrs;
}

void describe_file_end(const struct description *description, uint64_t offset,
		       uint64_t bits[FEATURE_COUNT / 64], struct buffer *out)
{
	struct section sections[FEATURE_COUNT];
	struct buffer contents = { 0 };
	size_t count = 0;

	for (unsigned int feature = 0; feature < FEATURE_COUNT; feature++) {
		size_t start = contents.size_bytes;

		if (!add_feature(description, feature, &contents)) {
			contents.size_bytes = start;
			continue;
		}
		sections[count++] = (struct section){ start, contents.size_bytes - start };
		bits[feature / 64] |= 1ULL << feature % 64;
	}
	for (size_t at = 0; at < count; at++) {
		buffer_add_u64(out, offset + count * SECTION_BYTES + sections[at].offset);
		buffer_add_u64(out, sections[at].size_bytes);
	}
	buffer_add(out, contents.bytes, contents.size_bytes);
	out->failed |= contents.failed;
	buffer_free(&contents);
}

static void add_block_pieces(const struct description *description, struct buffer *out)
{
	struct buffer block = { 0 };

	add_block(description, NULL, &block);
	for (size_t at = 0; at < block.size_bytes; at += LARGEST_BODY_BYTES) {
		size_t start = start_record(out);

		buffer_add(out, PIECE_MAGIC, MAGIC_BYTES);
		buffer_add(out, block.bytes + at, MIN(block.size_bytes - at, LARGEST_BODY_BYTES));
		end_record(out, start, RECORD_EVENT_TYPE, 0);
	}
	out->failed |= block.failed;
	buffer_free(&block);
}

/* These are for perf, which goes without one that does not fit in a record. */
static void add_feature_record(const struct description *description, unsigned int feature,
			       struct buffer *out)
{
	size_t start = start_record(out);
	bool present = true;

	buffer_add_u64(out, feature);
	if (feature == FEATURE_EVENT_DESCRIPTION)
		add_event_descriptions(description->meta, 1, out);
	else
		present = add_feature(description, feature, out);
	if (present && out->size_bytes - start <= LARGEST_BODY_BYTES)
		end_record(out, start, RECORD_FEATURE, 0);
	else
		out->size_bytes = start;
}

static void add_tracing_data_record(struct blob data, struct buffer *out)
{
	size_t start = start_record(out);

	buffer_add_u32(out, (uint32_t)ROUND_UP(data.size_bytes, 8));
	end_record(out, start, RECORD_TRACING_DATA, 0);
	buffer_add(out, data.bytes, data.size_bytes);
	buffer_add_zeros(out, -data.size_bytes % 8);
}

void describe_pipe_start(const struct description *description, struct buffer *out)
{
	const struct meta *meta = description->meta;
	size_t attr_bytes = describe_attr_bytes(meta);

	add_block_pieces(description, out);
	for (size_t at = 0; at < meta->events.count; at++) {
		const struct meta_event *event = &meta->events.items[at];
		size_t start = start_record(out);

		add_attr(out, event, attr_bytes);
		buffer_add(out, event->ids.items,
			   MIN(event->ids.count * sizeof(uint64_t), LARGEST_BODY_BYTES));
		end_record(out, start, RECORD_ATTR, 0);
	}
	for (unsigned int feature = FEATURE_HOSTNAME; feature < FEATURE_PERF_END; feature++)
		add_feature_record(description, feature, out);
	if (meta->tracing_data.size_bytes)
		add_tracing_data_record(meta->tracing_data, out);
}

void describe_pipe_end(const struct description *description, struct buffer *out)
{
	size_t pieces = out->size_bytes, footer;

	add_block_pieces(description, out);
	footer = start_record(out);
	buffer_add(out, FOOTER_MAGIC, MAGIC_BYTES);
	buffer_add_u64(out, footer - pieces);
	end_record(out, footer, RECORD_EVENT_TYPE, 0);
}

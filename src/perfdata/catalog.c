#include "perfdata/catalog.h"

const char *catalog_keep_string(struct catalog *catalog, const void *text, size_t most_bytes)
{
	const char *copy =
		text ? arena_string(&catalog->arena, text, strnlen(text, most_bytes)) : "";

	catalog->out_of_memory |= !copy;
	return copy ? copy : "";
}

struct blob catalog_keep(struct catalog *catalog, const void *bytes, size_t size_bytes)
{
	const uint8_t *copy;

	if (!bytes || !size_bytes)
		return (struct blob){ 0 };
	copy = arena_copy(&catalog->arena, bytes, size_bytes);
	catalog->out_of_memory |= !copy;
	return (struct blob){ copy, copy ? size_bytes : 0 };
}

bool catalog_add_event(struct catalog *catalog, const uint8_t *attr, size_t attr_bytes)
{
	struct meta_event event = { .group_leader = -1 };
	size_t count = catalog->events.count;
	struct sample_layout layout;
	char name[128];

	if (count >= MOST_EVENTS)
		return false;
	attr_decode(&event.attr, attr, attr_bytes, catalog->meta.swap);
	attr_name(&event.attr, name, sizeof(name));
	event.name = catalog_keep_string(catalog, name, sizeof(name));
	layout = sample_layout_of(&event.attr);
	if (!array_reserve(&catalog->meta.events, count + 1) ||
	    !array_push(&catalog->events, (struct catalog_event){ .layout = layout }) ||
	    !array_push(&catalog->meta.events, event)) {
		catalog->out_of_memory = true;
		return true;
	}
	catalog->layouts_differ |=
		layout.time_offset != catalog->events.items[0].layout.time_offset ||
		layout.time_from_end != catalog->events.items[0].layout.time_from_end;
	catalog->id_offsets |= 1U << layout.id_offset / 8 & ~1U;
	catalog->id_distances |= 1U << layout.id_from_end / 8 & ~1U;
	return true;
}

bool catalog_add_ids(struct catalog *catalog, size_t event, const uint8_t *ids, size_t count)
{
	for (size_t at = 0; at < count && event < catalog->events.count; at++) {
		uint64_t id = load_u64(ids + at * sizeof(id), catalog->meta.swap);

		if (catalog_event_of_id(catalog, id) >= 0)
			continue;
		if (catalog->event_of_id.count >= MOST_EVENT_IDS)
			return false;
		catalog->out_of_memory |= !table_put(&catalog->event_of_id, id, 0, event + 1) ||
					  !array_push(&catalog->meta.events.items[event].ids, id);
	}
	return true;
}

void catalog_name_event(struct catalog *catalog, size_t event, const char *name,
			enum name_origin origin)
{
	if (event >= catalog->events.count || !*name ||
	    origin < catalog->events.items[event].name_origin)
		return;
	catalog->events.items[event].name_origin = origin;
	catalog->meta.events.items[event].name = name;
}

void catalog_name_config(struct catalog *catalog, uint32_t type, uint64_t config, const char *name)
{
	catalog->out_of_memory |= !table_put_pointer(&catalog->name_of_config, type, config, name);
}

/* Events may keep the ID in different places. One is believed if it is where its event has it. */
int catalog_search_event(const struct catalog *catalog, const struct sonde_record *record)
{
	bool is_sample = record->type == PERF_RECORD_SAMPLE, has_zero = false;
	uint32_t places = is_sample ? catalog->id_offsets : catalog->id_distances;

	if (!places || !catalog->event_of_id.count)
		return catalog->events.count ? 0 : -1;
	for (; places; places &= places - 1) {
		uint32_t place = (uint32_t)__builtin_ctz(places) * 8;
		const struct sample_layout *layout;
		uint64_t id;
		int event;

		if (place + sizeof(id) > record->size_bytes)
			break;
		id = load_u64(record->bytes + (is_sample ? place : record->size_bytes - place),
			      catalog->meta.swap);
		has_zero |= !id;
		event = catalog_event_of_id(catalog, id);
		if (event < 0)
			continue;
		layout = &catalog->events.items[event].layout;
		if (place == (is_sample ? layout->id_offset : layout->id_from_end))
			return event;
	}
	/* Records that a recorder makes up have no ID, and the layout of the first event. */
	return has_zero ? 0 : -1;
}

void catalog_free(struct catalog *catalog)
{
	struct meta *meta = &catalog->meta;

	for (size_t at = 0; at < meta->events.count; at++)
		array_free(&meta->events.items[at].ids);
	for (size_t at = 0; at < meta->symbol_files.count; at++)
		array_free(&meta->symbol_files.items[at].symbols);
	array_free(&meta->symbol_files);
	array_free(&meta->events);
	array_free(&meta->command_line);
	array_free(&meta->build_ids);
	array_free(&meta->pmus);
	array_free(&meta->rate_changes);
	array_free(&catalog->events);
	table_free(&catalog->event_of_id);
	table_free(&catalog->name_of_config);
	table_free(&catalog->hiperf_frames);
	buffer_free(&catalog->pieces);
	arena_free(&catalog->arena);
}

/* The description of a recording while it is being read, and the index from IDs to events. */
#ifndef PERFDATA_CATALOG_H
#define PERFDATA_CATALOG_H

#include "base/arena.h"
#include "base/table.h"
#include "perfdata/format.h"
#include "perfdata/meta.h"

/* Where an event's name came from. A later kind replaces an earlier one. */
enum name_origin {
	NAME_FROM_ATTR,
	NAME_FROM_CONFIG,
	NAME_FROM_DESCRIPTION,
	NAME_FROM_UPDATE
};

struct catalog_event {
	struct sample_layout layout;
	enum name_origin name_origin;
};

/* All zero is an empty catalog. */
struct catalog {
	struct meta meta;
	struct arena arena;
	ARRAY(struct catalog_event) events; /* beside those of the meta */
	struct table event_of_id;	    /* to the index plus one */
	struct table name_of_config;	    /* from type and config */
	bool layouts_differ;
	uint32_t id_offsets, id_distances; /* those of all layouts, as masks of 8-byte steps */
	bool out_of_memory;		   /* set by any addition, and checked once, last */

	/* These may come before the events that they describe. */
	struct blob event_descriptions, groups;

	struct table hiperf_frames; /* by process and index */

	struct buffer pieces; /* of a block or of a split record, until it is whole */
	bool has_block;	      /* sonde wrote the file */
	bool has_ending;      /* and it got to the end */
};

/* Adds an event from the wire form of its attributes. Returns false past MOST_EVENTS. */
bool catalog_add_event(struct catalog *catalog, const uint8_t *attr, size_t attr_bytes);
/* Gives an event more IDs, in wire form. Returns false past MOST_EVENT_IDS. */
bool catalog_add_ids(struct catalog *catalog, size_t event, const uint8_t *ids, size_t count);
void catalog_name_event(struct catalog *catalog, size_t event, const char *name,
			enum name_origin origin);
/* Remembers a name for any event with this type and config. The name must last. */
void catalog_name_config(struct catalog *catalog, uint32_t type, uint64_t config, const char *name);

/* These copy into the catalog. Out of memory, they yield something empty. */
const char *catalog_keep_string(struct catalog *catalog, const void *text, size_t most_bytes);
struct blob catalog_keep(struct catalog *catalog, const void *bytes, size_t size_bytes);

void catalog_free(struct catalog *catalog);

static inline int catalog_event_of_id(const struct catalog *catalog, uint64_t id)
{
	return (int)table_get(&catalog->event_of_id, id, 0) - 1;
}

int catalog_search_event(const struct catalog *catalog, const struct sonde_record *record);

/* Returns the event of a kernel record, or -1. */
static inline int catalog_event_of(const struct catalog *catalog, const struct sonde_record *record)
{
	return catalog->events.count == 1 ? 0 : catalog_search_event(catalog, record);
}

/* Returns the time of a kernel record, or zero. The catalog has an event. */
static inline uint64_t catalog_time_of(const struct catalog *catalog,
				       const struct sonde_record *record)
{
	int event = catalog->layouts_differ ? catalog_search_event(catalog, record) : 0;
	struct sample_layout layout = catalog->events.items[MAX(event, 0)].layout;
	uint32_t offset = record->type == PERF_RECORD_SAMPLE
				  ? layout.time_offset
				  : record->size_bytes - layout.time_from_end;
	uint64_t time_ns;

	if (offset < RECORD_HEADER_BYTES || offset > record->size_bytes - sizeof(time_ns))
		return 0;
	time_ns = load_u64(record->bytes + offset, catalog->meta.swap);
	return time_ns == UINT64_MAX ? 0 : time_ns;
}

#endif

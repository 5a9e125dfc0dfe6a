#include "recorder/roster.h"

int roster_build(struct roster *roster, const struct rig *rig)
{
	const struct event_set *set = &rig->set;

	roster->rig = rig;
	roster->layout = sample_layout_of(roster_attr(roster, 0));
	for (size_t event = 0; event < set->list->all.count; event++) {
		if (roster_attr(roster, event)->sample_type & PERF_SAMPLE_STACK_USER)
			roster->has_stacks = true;
		for (size_t site = 0; site < set->site_count; site++) {
			const struct event_slot *slot = event_set_slot(set, site, event);

			if (slot->handle && !table_put(&roster->by_id, slot->id, 0, event + 1))
				return -ENOMEM;
		}
	}
	return 0;
}

void roster_free(struct roster *roster)
{
	table_free(&roster->by_id);
}

static uint64_t field(const struct sonde_record *record, size_t sample_offset, size_t from_end)
{
	size_t offset =
		record->type == PERF_RECORD_SAMPLE ? sample_offset : record->size_bytes - from_end;

	if (!offset || record->type >= RECORD_USER_START ||
	    offset > record->size_bytes - sizeof(uint64_t))
		return 0;
	return load_u64(record->bytes + offset, false);
}

size_t roster_event(const struct roster *roster, const struct sonde_record *record)
{
	uint64_t id = field(record, roster->layout.id_offset, roster->layout.id_from_end);
	uint64_t found = id ? table_get(&roster->by_id, id, 0) : 0;

	return found ? found - 1 : 0;
}

uint64_t roster_time_ns(const struct roster *roster, const struct sonde_record *record)
{
	if (record->type == RECORD_AUXTRACE)
		return aux_record_time_ns(record);
	return field(record, roster->layout.time_offset, roster->layout.time_from_end);
}

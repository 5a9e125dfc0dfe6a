/* Telling which event a record from the rings belongs to, and when it was made. */
#ifndef RECORDER_ROSTER_H
#define RECORDER_ROSTER_H

#include "base/table.h"
#include "recorder/rig.h"
#include "wire/sample.h"

/* It does not change once built, so any thread may use it. All zero is an empty one. */
struct roster {
	const struct rig *rig;
	struct table by_id;	     /* the event's index, plus one */
	struct sample_layout layout; /* the same for all events */
	bool has_stacks;	     /* some samples carry a copy of the stack */
};

/* Returns 0 or -ENOMEM. */
int roster_build(struct roster *roster, const struct rig *rig);
void roster_free(struct roster *roster);

/* Returns an index into the rig's list; zero for a record that names none of its events. */
size_t roster_event(const struct roster *roster, const struct sonde_record *record);
/* Returns zero for a record of the recorder's own, other than AUXTRACE. */
uint64_t roster_time_ns(const struct roster *roster, const struct sonde_record *record);

static inline const struct attr *roster_attr(const struct roster *roster, size_t event)
{
	return &roster->rig->list.all.items[event].attr;
}

/* Returns the event's index in the file. */
static inline size_t roster_named(const struct roster *roster, size_t event)
{
	return roster->rig->roles.items[event].named;
}

#endif

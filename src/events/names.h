/* The events that every kernel knows by number: hardware, software and cache events. */
#ifndef EVENTS_NAMES_H
#define EVENTS_NAMES_H

#include "wire/attr.h"

struct generic_event {
	const char *name;
	const char *other_name; /* or NULL */
	uint32_t type;
	uint64_t config;
};

/* Hardware and software events. The last has no name. */
extern const struct generic_event generic_events[];

/* What a counting tool measures by itself. */
enum tool_event {
	TOOL_NONE,
	TOOL_DURATION,
	TOOL_USER_TIME,
	TOOL_SYSTEM_TIME,
	TOOL_COUNT
};

extern const char *const tool_event_names[TOOL_COUNT];

/* Writes the usual name of the cache event with an index from zero. Returns false past the last. */
bool cache_event_name(size_t index, char *name, size_t size_bytes);

/* Sets the type and config for any of these names, or a raw one such as r1a8, and returns true. */
bool generic_event_find(const char *name, struct attr *attr);

#endif

/* Which fields `script` prints for an event. */
#ifndef EXPORT_SCRIPT_FIELDS_H
#define EXPORT_SCRIPT_FIELDS_H

#include "base/error.h"
#include "perfdata/meta.h"

enum script_field {
	FIELD_COMM = 1 << 0,
	FIELD_PID = 1 << 1,
	FIELD_TID = 1 << 2,
	FIELD_CPU = 1 << 3,
	FIELD_MISC = 1 << 4,
	FIELD_TIME = 1 << 5,
	FIELD_PERIOD = 1 << 6,
	FIELD_EVENT = 1 << 7,
	FIELD_TRACE = 1 << 8,
	FIELD_ADDR = 1 << 9,
	FIELD_DATA_SRC = 1 << 10,
	FIELD_WEIGHT = 1 << 11,
	FIELD_INS_LAT = 1 << 12,
	FIELD_IP = 1 << 13,
	FIELD_SYM = 1 << 14,
	FIELD_SYMOFF = 1 << 15,
	FIELD_DSO = 1 << 16,
	FIELD_SRCLINE = 1 << 17,
	FIELD_IREGS = 1 << 18,
	FIELD_UREGS = 1 << 19,
	FIELD_BRSTACK = 1 << 20,
	FIELD_BRSTACKSYM = 1 << 21,
	FIELD_BRSTACKOFF = 1 << 22,
	FIELD_PHYS_ADDR = 1 << 23,
	FIELD_DATA_PAGE_SIZE = 1 << 24,
	FIELD_CODE_PAGE_SIZE = 1 << 25,
	FIELD_FLAGS = 1 << 26,
};

enum event_class {
	CLASS_HARDWARE,
	CLASS_SOFTWARE,
	CLASS_TRACEPOINT,
	CLASS_RAW,
	CLASS_BREAKPOINT,
	CLASS_COUNT
};

/* What the -F options asked for. All zero is the default. */
struct field_choice {
	struct {
		uint32_t added, removed;
		bool replaces_default;
	} classes[CLASS_COUNT];
};

/* Applies one -F option, such as "comm,ip", "+srcline,-period" or "trace:time". */
int field_choice_parse(struct field_choice *choice, const char *text, struct sonde_error *error);
/* Returns whether any class of event was asked to print a field. */
bool field_choice_adds(const struct field_choice *choice, enum script_field field);
/* Returns 0, or -ENODATA if a field was asked for that no event of the recording has, and that
 * is not among the sample types of `from_trace`. */
int field_choice_check(const struct field_choice *choice, const struct meta *meta,
		       uint64_t from_trace, struct sonde_error *error);

uint32_t fields_of_event(const struct field_choice *choice, const struct attr *attr,
			 bool call_graphs);

#endif

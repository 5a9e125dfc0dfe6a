#include "export/script_fields.h"

#include "profile/samples.h"

#define HEADING_FIELDS (FIELD_COMM | FIELD_TID | FIELD_CPU | FIELD_TIME | FIELD_EVENT)
#define PLACE_FIELDS (FIELD_IP | FIELD_SYM | FIELD_SYMOFF | FIELD_DSO)
#define MEMORY_FIELDS                                                                   \
	(FIELD_ADDR | FIELD_DATA_SRC | FIELD_WEIGHT | FIELD_INS_LAT | FIELD_PHYS_ADDR | \
	 FIELD_DATA_PAGE_SIZE | FIELD_CODE_PAGE_SIZE)

static const struct {
	const char *name;
	enum script_field field;
	uint64_t needs; /* one of these sample types */
	const char *record_option;
} fields[] = {
	{ "comm", FIELD_COMM, 0, NULL },
	{ "pid", FIELD_PID, PERF_SAMPLE_TID, NULL },
	{ "tid", FIELD_TID, PERF_SAMPLE_TID, NULL },
	{ "cpu", FIELD_CPU, PERF_SAMPLE_CPU, "--sample-cpu" },
	{ "misc", FIELD_MISC, 0, NULL },
	{ "time", FIELD_TIME, PERF_SAMPLE_TIME, NULL },
	{ "period", FIELD_PERIOD, 0, NULL },
	{ "event", FIELD_EVENT, 0, NULL },
	{ "trace", FIELD_TRACE, 0, NULL },
	{ "addr", FIELD_ADDR, PERF_SAMPLE_ADDR, "-d" },
	{ "data_src", FIELD_DATA_SRC, PERF_SAMPLE_DATA_SRC, "-d" },
	{ "weight", FIELD_WEIGHT, PERF_SAMPLE_WEIGHT | PERF_SAMPLE_WEIGHT_STRUCT, "-W" },
	{ "ins_lat", FIELD_INS_LAT, PERF_SAMPLE_WEIGHT_STRUCT, "-W" },
	{ "flags", FIELD_FLAGS, 0, NULL },
	{ "ip", FIELD_IP, 0, NULL },
	{ "sym", FIELD_SYM, 0, NULL },
	{ "symoff", FIELD_SYMOFF, 0, NULL },
	{ "dso", FIELD_DSO, 0, NULL },
	{ "srcline", FIELD_SRCLINE, 0, NULL },
	{ "iregs", FIELD_IREGS, PERF_SAMPLE_REGS_INTR, NULL },
	{ "uregs", FIELD_UREGS, PERF_SAMPLE_REGS_USER, "--call-graph dwarf" },
	{ "brstack", FIELD_BRSTACK, PERF_SAMPLE_BRANCH_STACK, "-b" },
	{ "brstacksym", FIELD_BRSTACKSYM, PERF_SAMPLE_BRANCH_STACK, "-b" },
	{ "brstackoff", FIELD_BRSTACKOFF, PERF_SAMPLE_BRANCH_STACK, "-b" },
	{ "phys_addr", FIELD_PHYS_ADDR, PERF_SAMPLE_PHYS_ADDR, NULL },
	{ "data_page_size", FIELD_DATA_PAGE_SIZE, PERF_SAMPLE_DATA_PAGE_SIZE, NULL },
	{ "code_page_size", FIELD_CODE_PAGE_SIZE, PERF_SAMPLE_CODE_PAGE_SIZE, NULL },
};

static const char *const class_prefixes[CLASS_COUNT] = {
	[CLASS_HARDWARE] = "hw:", [CLASS_SOFTWARE] = "sw:",	 [CLASS_TRACEPOINT] = "trace:",
	[CLASS_RAW] = "raw:",	  [CLASS_BREAKPOINT] = "break:",
};

static int find_field(const char *name, size_t length, uint32_t *field, struct sonde_error *error)
{
	int result;

	for (size_t i = 0; i < COUNT_OF(fields); i++) {
		*field = fields[i].field;
		if (strlen(fields[i].name) == length && !strncmp(fields[i].name, name, length))
			return 0;
	}
	result = fail(error, EINVAL, "field '%.*s' is not supported", (int)MIN(length, 64), name);
	error_remedy(error, "'sonde script --help' lists the fields");
	return result;
}

int field_choice_parse(struct field_choice *choice, const char *text, struct sonde_error *error)
{
	uint32_t named = 0, added = 0, removed = 0, field;
	int first = 0, last = CLASS_COUNT - 1;

	for (int kind = 0; kind < CLASS_COUNT && first != last; kind++) {
		if (!strncmp(text, class_prefixes[kind], strlen(class_prefixes[kind]))) {
			text += strlen(class_prefixes[kind]);
			first = last = kind;
		}
	}
	while (*text) {
		uint32_t *set = *text == '+' ? &added : *text == '-' ? &removed : &named;
		const char *name = text + (set != &named);
		size_t length = strcspn(name, ",");
		int result = find_field(name, length, &field, error);

		if (result)
			return result;
		*set |= field;
		text = name + length + (name[length] == ',');
	}
	if (named && (added || removed))
		return fail(error, EINVAL,
			    "-F takes either plain fields or ones with + and -, not both");
	for (int kind = first; kind <= last; kind++) {
		if (!added && !removed) {
			choice->classes[kind].replaces_default = true;
			choice->classes[kind].added = named;
		}
		choice->classes[kind].added = (choice->classes[kind].added | added) & ~removed;
		choice->classes[kind].removed =
			(choice->classes[kind].removed | removed) & ~(added | named);
	}
	return 0;
}

bool field_choice_adds(const struct field_choice *choice, enum script_field field)
{
	for (int kind = 0; kind < CLASS_COUNT; kind++) {
		if (choice->classes[kind].added & field)
			return true;
	}
	return false;
}

int field_choice_check(const struct field_choice *choice, const struct meta *meta,
		       uint64_t from_trace, struct sonde_error *error)
{
	uint64_t recorded = from_trace;
	int result;

	for (size_t i = 0; i < meta->events.count; i++)
		recorded |= meta->events.items[i].attr.sample_type;
	for (size_t i = 0; i < COUNT_OF(fields); i++) {
		if (!fields[i].needs || (recorded & fields[i].needs) ||
		    !field_choice_adds(choice, fields[i].field))
			continue;
		result = fail(error, ENODATA, "the samples have no '%s' field", fields[i].name);
		if (fields[i].record_option)
			error_remedy(error, "record with %s", fields[i].record_option);
		return result;
	}
	return 0;
}

static enum event_class class_of(const struct attr *attr)
{
	switch (attr->type) {
	case PERF_TYPE_SOFTWARE:
		return CLASS_SOFTWARE;
	case PERF_TYPE_TRACEPOINT:
		return CLASS_TRACEPOINT;
	case PERF_TYPE_RAW:
		return CLASS_RAW;
	case PERF_TYPE_BREAKPOINT:
		return CLASS_BREAKPOINT;
	default:
		return CLASS_HARDWARE;
	}
}

uint32_t fields_of_event(const struct field_choice *choice, const struct attr *attr,
			 bool call_graphs)
{
	enum event_class kind = class_of(attr);
	uint32_t shown = HEADING_FIELDS;

	if (kind == CLASS_TRACEPOINT)
		shown |= FIELD_TRACE | (call_graphs && attr_has_stacks(attr) ? PLACE_FIELDS : 0);
	else
		shown |= FIELD_PERIOD | PLACE_FIELDS | (kind == CLASS_RAW ? MEMORY_FIELDS : 0);
	if (attr->type == PERF_TYPE_HARDWARE && attr->config == PERF_COUNT_HW_BRANCH_INSTRUCTIONS &&
	    !attr->sample_period)
		shown |= FIELD_ADDR; /* the target, where trace gives one */
	if (choice->classes[kind].replaces_default)
		shown = 0;
	shown = (shown | choice->classes[kind].added) & ~choice->classes[kind].removed;
	for (size_t i = 0; i < COUNT_OF(fields); i++) {
		if (fields[i].needs && !(attr->sample_type & fields[i].needs))
			shown &= ~(uint32_t)fields[i].field;
	}
	return kind == CLASS_TRACEPOINT ? shown : shown & ~(uint32_t)FIELD_TRACE;
}

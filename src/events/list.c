/* The grammar of event lists:
 *
 *   list  = item {"," item}
 *   item  = event | [name] "{" event {"," event} "}" [":" modifiers]
 *   event = (name | system ":" name | "mem:" address ["/" length] [":" access])
 *           ["/" terms "/"] [[":"] modifiers]
 */
#include "events/list.h"

#include <ctype.h>
#include <linux/hw_breakpoint.h>
#include <stdio.h>

#include "events/coresight.h"
#include "events/names.h"
#include "events/parser.h"
#include "events/vendor.h"

#define NAME_STOPS ":/,{} "
#define MODIFIERS "ukhIGHpPSDe"
#define EXCLUDE_LEVELS (ATTR_EXCLUDE_USER | ATTR_EXCLUDE_KERNEL | ATTR_EXCLUDE_HV)

enum {
	PRECISE_MAX = 3
};

static void include_level(struct event *event, uint64_t exclusion)
{
	if (!event->levels_chosen)
		event->attr.flags |= EXCLUDE_LEVELS;
	event->levels_chosen = true;
	event->attr.flags &= ~exclusion;
}

static void apply_modifier(struct event *event, char letter, bool leads)
{
	switch (letter) {
	case 'u':
		include_level(event, ATTR_EXCLUDE_USER);
		break;
	case 'k':
		include_level(event, ATTR_EXCLUDE_KERNEL);
		break;
	case 'h':
		include_level(event, ATTR_EXCLUDE_HV);
		break;
	case 'I':
		event->attr.flags |= ATTR_EXCLUDE_IDLE;
		break;
	case 'p':
		event->attr.flags += 1ULL << ATTR_PRECISE_IP_SHIFT;
		break;
	case 'P':
		event->most_precise = true;
		break;
	case 'S':
		event->sample_read = true;
		break;
	case 'D':
		event->attr.flags |= leads ? ATTR_PINNED : 0;
		break;
	case 'e':
		event->attr.flags |= leads ? ATTR_EXCLUSIVE : 0;
		break;
	default:
		break;
	}
}

/* Applies the modifiers that come next to the events from an index on. */
static int parse_modifiers(struct parser *parser, size_t first)
{
	const char *place = parser->at;
	char letters[WORD_BYTES];
	int result = parser_word(parser, NAME_STOPS, letters);
	size_t valid = strspn(letters, MODIFIERS);

	if (result)
		return result;
	if (letters[valid] || !valid) {
		parser_mistake(parser, place + valid, "expected a modifier");
		error_remedy(parser->error, "the modifiers are the letters of " MODIFIERS);
		return -EINVAL;
	}
	for (size_t i = first; i < parser->list->all.count; i++) {
		struct event *event = &parser->list->all.items[i];
		uint64_t *flags = &event->attr.flags;

		for (size_t at = 0; at < valid; at++) {
			if (letters[at] == 'p' &&
			    (*flags & ATTR_PRECISE_IP_MASK) >> ATTR_PRECISE_IP_SHIFT == PRECISE_MAX)
				return parser_mistake(parser, place + at, "more than three p");
			apply_modifier(event, letters[at], event->leader == i);
		}
		if (strchr(letters, 'G'))
			*flags = (*flags & ~ATTR_EXCLUDE_GUEST) | ATTR_EXCLUDE_HOST;
		if (strchr(letters, 'H'))
			*flags &= ~ATTR_EXCLUDE_HOST;
	}
	return 0;
}

static uint32_t take_access(struct parser *parser)
{
	uint32_t access = 0;

	if (parser->at[0] != ':' || !strspn(parser->at + 1, "rwx"))
		return HW_BREAKPOINT_RW;
	for (parser->at++; strspn(parser->at, "rwx"); parser->at++) {
		access |= *parser->at == 'r' ? HW_BREAKPOINT_R : 0;
		access |= *parser->at == 'w' ? HW_BREAKPOINT_W : 0;
		access |= *parser->at == 'x' ? HW_BREAKPOINT_X : 0;
	}
	return access;
}

static int parse_breakpoint(struct parser *parser)
{
	struct event event = { .attr.type = PERF_TYPE_BREAKPOINT };
	uint64_t *address = &event.attr.config1, *length = &event.attr.config2;
	const char *place = parser->at;
	char word[WORD_BYTES];

	if (parser_word(parser, NAME_STOPS, word) || !parse_number(word, address))
		return parser_mistake(parser, place, "expected an address");
	if (parser->at[0] == '/' && isdigit((unsigned char)parser->at[1])) {
		place = ++parser->at;
		if (parser_word(parser, NAME_STOPS, word) || !parse_number(word, length) ||
		    !*length || *length > HW_BREAKPOINT_LEN_8)
			return parser_mistake(parser, place, "expected a length from 1 to 8");
	}
	event.attr.bp_type = take_access(parser);
	if (!*length)
		*length =
			event.attr.bp_type == HW_BREAKPOINT_X ? sizeof(long) : HW_BREAKPOINT_LEN_4;
	return parser_add(parser, event);
}

/* Adds an event for the PMU of that name, or else for each PMU that has an alias of that name. */
static int add_from_pmus(struct parser *parser, const char *place, const char *name)
{
	struct backend *backend = parser->backend;
	int result = backend_list_pmus(backend);

	for (size_t i = 0; !result && *parser->at == '/' && i < backend->pmus.all.count; i++) {
		struct pmu *pmu = &backend->pmus.all.items[i];

		if (strcmp(pmu->name, name) != 0)
			continue;
		result = backend_describe_pmu(backend, pmu);
		if (!result)
			return parser_add(parser,
					  (struct event){ .attr.type = pmu->type, .pmu = pmu });
	}
	for (size_t i = 0; !result && i < backend->pmus.all.count; i++) {
		struct pmu *pmu = &backend->pmus.all.items[i];
		struct event event = { .attr.type = pmu->type, .pmu = pmu };

		result = backend_describe_pmu(backend, pmu);
		if (result || !pmu_value(pmu, PMU_ALIASES, name))
			continue;
		result = parser_apply_alias(parser, place, &event, name);
		if (!result)
			result = parser_add(parser, event);
		if (result)
			return result;
	}
	return result ? fail_system(parser->error, result, "cannot list the PMUs") : 0;
}

static int consider_vendor_name(void *nearest, const char *name, const char *description)
{
	(void)description;
	nearest_consider(nearest, name);
	return 0;
}

/* Adds the event that starts at a place if libpfm4 knows it. Its names may hold colons, so it gets
 * all but the terms and our own modifiers. Returns -ENOENT, and changes nothing, if it does not. */
static int add_from_vendor(struct parser *parser, const char *place)
{
	size_t length = strcspn(place, "/,{} ");
	struct event event = { 0 };
	char name[WORD_BYTES], *colon;
	const char *problem;
	int result;

	if (length >= sizeof(name))
		return -ENOENT;
	snprintf(name, sizeof(name), "%.*s", (int)length, place);
	colon = strrchr(name, ':');
	if (colon && !colon[1 + strspn(colon + 1, MODIFIERS)])
		*colon = '\0';
	result = vendor_event_find(name, &event.attr, &problem);
	if (result == -EINVAL)
		return parser_mistake(parser, place, "%s in '%s'", problem, name);
	if (result)
		return -ENOENT;
	parser->at = place + strlen(name);
	event.levels_chosen = event.attr.flags;
	for (size_t i = 0; i < parser->backend->pmus.all.count; i++) {
		struct pmu *pmu = &parser->backend->pmus.all.items[i];

		if (pmu->type == event.attr.type && !backend_describe_pmu(parser->backend, pmu))
			event.pmu = pmu;
	}
	return parser_add(parser, event);
}

static int add_tool_event(struct parser *parser, enum tool_event tool)
{
	struct attr dummy = { .type = PERF_TYPE_SOFTWARE,
			      .config = PERF_COUNT_SW_DUMMY,
			      .flags = ATTR_EXCLUDE_KERNEL | ATTR_EXCLUDE_HV };

	return parser_add(parser,
			  (struct event){ .attr = dummy, .levels_chosen = true, .tool = tool });
}

static int unknown_event(struct parser *parser, const char *place, const char *name)
{
	const struct pmu_list *pmus = &parser->backend->pmus;
	struct nearest nearest = { .typed = name };
	bool has_terms = *parser->at == '/';
	char cache_name[WORD_BYTES];

	for (size_t i = 0; has_terms && i < pmus->all.count; i++)
		nearest_consider(&nearest, pmus->all.items[i].name);
	for (const struct generic_event *event = generic_events; event->name; event++) {
		nearest_consider(&nearest, event->name);
		if (event->other_name)
			nearest_consider(&nearest, event->other_name);
	}
	for (size_t tool = TOOL_DURATION; tool < TOOL_COUNT; tool++)
		nearest_consider(&nearest, tool_event_names[tool]);
	vendor_events_visit(consider_vendor_name, &nearest);
	for (size_t i = 0; cache_event_name(i, cache_name, sizeof(cache_name)); i++)
		nearest_consider(&nearest, cache_name);
	for (size_t i = 0; i < pmus->all.count; i++) {
		const struct pmu *pmu = &pmus->all.items[i];

		for (size_t j = 0; j < pmu->sections[PMU_ALIASES].count; j++)
			nearest_consider(&nearest, pmu->sections[PMU_ALIASES].items[j].name);
	}
	parser_unknown(parser, place, has_terms ? "PMU or event" : "event", &nearest);
	if (!strcmp(nearest.typed, CORESIGHT_PMU))
		error_remedy(parser->error, has_terms ? "this machine has no CoreSight; trace an "
							"Arm program with --emulate"
						      : "write it as " CORESIGHT_PMU "//");
	return -EINVAL;
}

static bool tracepoint_follows(const struct parser *parser)
{
	return parser->at[0] == ':' &&
	       strspn(parser->at + 1, MODIFIERS) < strcspn(parser->at + 1, NAME_STOPS);
}

/* "A:B" is a tracepoint or, failing that, a vendor's event with a unit mask. */
static int parse_tracepoint(struct parser *parser, const char *place, const char *system)
{
	char name[WORD_BYTES];
	int result, as_vendor;

	parser->at++;
	result = parser_word(parser, NAME_STOPS, name);
	if (!result)
		result = parser_add_tracepoints(parser, place, system, name);
	if (!result || result == -ENOMEM)
		return result;
	as_vendor = add_from_vendor(parser, place);
	return as_vendor == -ENOENT ? result : as_vendor;
}

/* Adds the events that a name stands for, which may be several. */
static int parse_name(struct parser *parser)
{
	size_t first = parser->list->all.count;
	const char *place = parser->at;
	struct attr generic = { 0 };
	char name[WORD_BYTES];
	int result = parser_word(parser, NAME_STOPS, name);

	if (result)
		return result;
	if (!name[0])
		return parser_mistake(parser, place, "expected an event");
	if (!strcmp(name, "mem") && parser_skip(parser, ':'))
		return parse_breakpoint(parser);
	if (generic_event_find(name, &generic))
		return parser_add_generic(parser, &generic);
	for (enum tool_event tool = TOOL_DURATION; tool < TOOL_COUNT; tool++) {
		if (!strcmp(name, tool_event_names[tool]))
			return add_tool_event(parser, tool);
	}
	if (tracepoint_follows(parser))
		return parse_tracepoint(parser, place, name);
	result = add_from_pmus(parser, place, name);
	if (result || parser->list->all.count > first)
		return result;
	result = add_from_vendor(parser, place);
	return result == -ENOENT ? unknown_event(parser, place, name) : result;
}

/* One name stood for an event of each of several PMUs. */
static int name_with_pmu(struct parser *parser, struct event *event, const char *start,
			 const char *suffix)
{
	char name[4 * WORD_BYTES];
	const char *joint = "/";
	int name_length = (int)(suffix - start);

	if (*suffix == '/' && suffix[1] != '/')
		joint = ",";
	suffix += strspn(suffix, ":/");
	snprintf(name, sizeof(name), "%s/%.*s%s%.*s", event->pmu->name, name_length, start, joint,
		 (int)(parser->at - suffix), suffix);
	event->name = arena_string(&parser->list->strings, name, strlen(name));
	return event->name ? 0 : fail_memory(parser->error);
}

/* `suffix` is where the terms and modifiers begin. */
static int name_event(struct parser *parser, struct event *event, const char *start,
		      const char *suffix)
{
	char name[4 * WORD_BYTES];

	if (event->name)
		return 0;
	if (event->tracepoint) {
		snprintf(name, sizeof(name), "%s%.*s", event->tracepoint,
			 (int)(parser->at - suffix), suffix);
		*strchrnul(name, '/') = ':';
	} else {
		snprintf(name, sizeof(name), "%.*s", (int)(parser->at - start), start);
	}
	event->name = arena_string(&parser->list->strings, name, strlen(name));
	return event->name ? 0 : fail_memory(parser->error);
}

static int parse_event(struct parser *parser)
{
	struct event_list *list = parser->list;
	const char *start = parser->at, *suffix;
	size_t first = list->all.count;
	int result = parse_name(parser);

	if (result)
		return result;
	suffix = parser->at;
	for (size_t i = first; !result && *suffix == '/' && i < list->all.count; i++) {
		parser->at = suffix + 1;
		result = parse_terms(parser, &list->all.items[i]);
	}
	if (!result && (parser_skip(parser, ':') || isalpha((unsigned char)*parser->at)))
		result = parse_modifiers(parser, first);
	for (size_t i = first; !result && i < list->all.count; i++) {
		struct event *event = &list->all.items[i];

		if (!event->name && event->pmu && list->all.count - first > 1)
			result = name_with_pmu(parser, event, start, suffix);
		else
			result = name_event(parser, event, start, suffix);
	}
	return result;
}

static int parse_sequence(struct parser *parser, int (*parse_one)(struct parser *parser))
{
	int result;

	do {
		parser->at += strspn(parser->at, " ");
		result = parse_one(parser);
		parser->at += strspn(parser->at, " ");
	} while (!result && parser_skip(parser, ','));
	return result;
}

static int parse_item(struct parser *parser)
{
	const char *brace = parser->at + strcspn(parser->at, NAME_STOPS);
	struct event_list *list = parser->list;
	size_t first = list->all.count;
	int result;

	if (*brace != '{')
		return parse_event(parser);
	parser->at = brace + 1;
	result = parse_sequence(parser, parse_event);
	if (result)
		return result;
	if (!parser_skip(parser, '}'))
		return parser_mistake(parser, parser->at, "expected ',' or '}'");
	for (size_t i = first; i < list->all.count; i++) {
		list->all.items[i].leader = first;
		list->all.items[i].grouped = true;
	}
	result = parser_split_group(parser, first);
	return !result && parser_skip(parser, ':') ? parse_modifiers(parser, first) : result;
}

int event_list_parse(struct event_list *list, struct backend *backend, const char *text,
		     struct sonde_error *error)
{
	struct parser parser = {
		.list = list, .backend = backend, .text = text, .at = text, .error = error
	};
	size_t count_before = list->all.count;
	int result = parse_sequence(&parser, parse_item);

	if (!result && *parser.at)
		result = parser_mistake(&parser, parser.at, "expected ',' or the end");
	if (result)
		list->all.count = count_before;
	return result;
}

static int set_filter(struct event_list *list, size_t first, const char *filter,
		      struct sonde_error *error)
{
	const char *copy = arena_string(&list->strings, filter, strlen(filter));

	for (size_t i = first; copy && i < list->all.count; i++) {
		struct event *event = &list->all.items[i];

		if (event->attr.type < PERF_TYPE_MAX && event->attr.type != PERF_TYPE_TRACEPOINT)
			return fail(error, EINVAL, "%s takes no filter: it is not a tracepoint",
				    event->name);
		event->filter = copy;
	}
	return copy ? 0 : fail_memory(error);
}

int event_list_parse_all(struct event_list *list, struct backend *backend, const char *const *texts,
			 const char *const *filters, struct sonde_error *error)
{
	int result = 0;

	for (size_t i = 0; !result && texts[i]; i++) {
		size_t first = list->all.count;

		result = event_list_parse(list, backend, texts[i], error);
		if (!result && filters && filters[i])
			result = set_filter(list, first, filters[i], error);
	}
	return result;
}

void event_list_free(struct event_list *list)
{
	array_free(&list->all);
	arena_free(&list->strings);
}

/* The terms between an event's slashes. */
#include <inttypes.h>
#include <locale.h>
#include <stdio.h>

#include "events/coresight.h"
#include "events/names.h"
#include "events/parser.h"

struct term {
	const char *place;
	char name[WORD_BYTES];
	char value[WORD_BYTES];
	bool has_value;
};

/* Formats that every event has. */
static const struct pmu_entry common_formats[] = {
	{ "config", "config:0-63" },
	{ "config1", "config1:0-63" },
	{ "config2", "config2:0-63" },
	{ "config3", "config3:0-63" },
};

static int take_term(struct parser *parser, struct term *term)
{
	int result;

	parser->at += strspn(parser->at, " ");
	*term = (struct term){ .place = parser->at };
	result = parser_word(parser, "=,/", term->name);
	if (result)
		return result;
	if (!term->name[0])
		return parser_mistake(parser, parser->at, "expected a term");
	term->has_value = parser_skip(parser, '=');
	if (!term->has_value)
		return 0;
	if (!parser_skip(parser, '\''))
		return parser_word(parser, ",/", term->value);
	result = parser_word(parser, "'", term->value);
	if (!result && !parser_skip(parser, '\''))
		return parser_mistake(parser, parser->at, "expected a closing quote");
	return result;
}

static int term_number(struct parser *parser, const struct term *term, uint64_t *value)
{
	*value = 1;
	if (!term->has_value || parse_number(term->value, value))
		return 0;
	return parser_mistake(parser, term->place, "'%s' needs a number", term->name);
}

static const char *find_format(const struct event *event, const char *name)
{
	for (size_t i = 0; i < COUNT_OF(common_formats); i++) {
		if (!strcmp(name, common_formats[i].name))
			return common_formats[i].value;
	}
	return event->pmu ? pmu_value(event->pmu, PMU_FORMATS, name) : NULL;
}

static int apply_format(struct parser *parser, struct event *event, const struct term *term,
			const char *format)
{
	uint64_t value, maximum = 0;
	struct attr bits = { 0 };
	int result = term_number(parser, term, &value);

	if (result)
		return result;
	result = pmu_format_store(format, value, &event->attr, &maximum);
	if (result == -ERANGE)
		return parser_mistake(parser, term->place, "'%s' is above its maximum of %#" PRIx64,
				      term->name, maximum);
	if (result)
		return parser_mistake(parser, term->place, "'%s' has the unusable format '%s'",
				      term->name, format);
	pmu_format_store(format, maximum, &bits, &maximum);
	event->config_chosen |= bits.config;
	return 0;
}

/* "@NAME" stands for the term sinkid, with the number that the PMU gives that sink. */
static int apply_sink(struct parser *parser, struct event *event, const struct term *term)
{
	const char *format = find_format(event, "sinkid"), *name;
	struct buffer known = { 0 };
	uint64_t id, maximum;
	int result;

	if (!format)
		return parser_mistake(parser, term->place,
				      "this event has no sinks to choose from");
	for (size_t i = 0; (name = cs_sink_at(event->pmu, i, &id)); i++) {
		if (!strcmp(name, term->name + 1) && !term->has_value &&
		    !pmu_format_store(format, id, &event->attr, &maximum))
			return 0;
	}
	result = parser_mistake(parser, term->place, "there is no sink '%s'", term->name + 1);
	cs_sinks_print(event->pmu, &known);
	if (known.size_bytes && !known.failed)
		error_remedy(parser->error, "choose one of %s", (const char *)known.bytes);
	else
		error_remedy(parser->error, "load the driver of one, such as coresight-tmc");
	buffer_free(&known);
	return result;
}

static int apply_rate(struct parser *parser, struct event *event, const struct term *term)
{
	if (!parse_number(term->value, &event->attr.sample_period) || !event->attr.sample_period)
		return parser_mistake(parser, term->place, "'%s' needs a number above zero",
				      term->name);
	event->attr.flags &= ~ATTR_FREQ;
	if (!strcmp(term->name, "freq"))
		event->attr.flags |= ATTR_FREQ;
	return 0;
}

static int apply_name(struct parser *parser, struct event *event, const struct term *term)
{
	if (!term->value[0])
		return parser_mistake(parser, term->place, "'name' needs a value");
	event->name = arena_string(&parser->list->strings, term->value, strlen(term->value));
	return event->name ? 0 : fail_memory(parser->error);
}

static int apply_inherit(struct parser *parser, struct event *event, const struct term *term)
{
	uint64_t value;
	int result = term_number(parser, term, &value);

	event->no_inherit = !strcmp(term->name, "inherit") ? !value : value != 0;
	return result;
}

static const struct {
	const char *name;
	int (*apply)(struct parser *parser, struct event *event, const struct term *term);
} settings[] = {
	{ "period", apply_rate },     { "freq", apply_rate },	       { "name", apply_name },
	{ "inherit", apply_inherit }, { "no-inherit", apply_inherit },
};

static int unknown_term(struct parser *parser, const struct event *event, const struct term *term)
{
	struct nearest nearest = { .typed = term->name };

	for (int section = PMU_FORMATS; event->pmu && section <= PMU_ALIASES; section++) {
		for (size_t i = 0; i < event->pmu->sections[section].count; i++)
			nearest_consider(&nearest, event->pmu->sections[section].items[i].name);
	}
	for (size_t i = 0; i < COUNT_OF(settings); i++)
		nearest_consider(&nearest, settings[i].name);
	for (size_t i = 0; i < COUNT_OF(common_formats); i++)
		nearest_consider(&nearest, common_formats[i].name);
	return parser_unknown(parser, term->place, "term", &nearest);
}

static int apply_term(struct parser *parser, struct event *event, const struct term *term)
{
	const char *format = find_format(event, term->name);
	struct attr generic;

	for (size_t i = 0; i < COUNT_OF(settings); i++) {
		if (!strcmp(term->name, settings[i].name))
			return settings[i].apply(parser, event, term);
	}
	if (term->name[0] == '@')
		return apply_sink(parser, event, term);
	if (format)
		return apply_format(parser, event, term, format);
	if (event->pmu && !term->has_value && generic_event_find(term->name, &generic) &&
	    (generic.type == PERF_TYPE_RAW ||
	     (generic.type != PERF_TYPE_SOFTWARE &&
	      (event->pmu->in_cores || event->pmu->type == PERF_TYPE_RAW)))) {
		parser_bind_generic(parser, event, &generic);
		return 0;
	}
	return unknown_term(parser, event, term);
}

/* An alias leaves a term to the user by giving it the value "?". */
static bool user_gives(const struct parser *parser, const char *place, const char *name)
{
	size_t length = strlen(name);

	while (place > parser->text && place[-1] != '/')
		place--;
	for (; *place && *place != '/'; place += *place == ',') {
		if (!strncmp(place, name, length) && place[length] == '=')
			return true;
		place += strcspn(place, ",/");
	}
	return false;
}

static const char *alias_property(const struct event *event, const char *property)
{
	char name[2 * WORD_BYTES];

	snprintf(name, sizeof(name), "%s.%s", event->alias, property);
	return pmu_value(event->pmu, PMU_ALIASES, name);
}

static int apply_unit(struct parser *parser, struct event *event)
{
	const char *scale = alias_property(event, "scale");
	locale_t plain;

	event->unit = alias_property(event, "unit");
	if (!scale)
		return 0;
	/* The kernel writes a decimal point, whatever the caller's locale. */
	plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
	if (!plain)
		return fail_memory(parser->error);
	event->unit_scale = strtod_l(scale, NULL, plain);
	freelocale(plain);
	return 0;
}

int parser_apply_alias(struct parser *parser, const char *place, struct event *event,
		       const char *alias)
{
	struct parser definition = *parser;
	struct term term;
	int result;

	definition.text = definition.at = pmu_value(event->pmu, PMU_ALIASES, alias);
	event->alias = arena_string(&parser->list->strings, alias, strlen(alias));
	if (!event->alias)
		return fail_memory(parser->error);
	do {
		result = take_term(&definition, &term);
		if (result)
			break;
		if (strcmp(term.value, "?") != 0)
			result = apply_term(&definition, event, &term);
		else if (!user_gives(parser, place, term.name))
			return parser_mistake(parser, place, "'%s' needs the term '%s'", alias,
					      term.name);
	} while (!result && parser_skip(&definition, ','));
	if (result)
		error_prefix(parser->error, "the definition of %s/%s/", event->pmu->name, alias);
	return result ? result : apply_unit(parser, event);
}

int parse_terms(struct parser *parser, struct event *event)
{
	struct term term;
	int result;

	if (parser_skip(parser, '/'))
		return 0;
	do {
		result = take_term(parser, &term);
		if (result)
			return result;
		if (event->pmu && !term.has_value && !find_format(event, term.name) &&
		    pmu_value(event->pmu, PMU_ALIASES, term.name))
			result = parser_apply_alias(parser, term.place, event, term.name);
		else
			result = apply_term(parser, event, &term);
	} while (!result && parser_skip(parser, ','));
	if (!result && !parser_skip(parser, '/'))
		return parser_mistake(parser, parser->at, "expected a closing '/'");
	return result;
}

#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "messages.h"

enum {
	HELP_COLUMN = 32
};

struct parser {
	const struct usage *usage;
	char **next;
};

static const struct option_spec *first_option(const struct usage *usage)
{
	return usage->options->kind ? usage->options : usage->more_options;
}

static const struct option_spec *next_option(const struct usage *usage,
					     const struct option_spec *option)
{
	const struct option_spec *own_end = usage->options;

	if ((++option)->kind)
		return option;
	while (own_end->kind)
		own_end++;
	return option == own_end ? usage->more_options : NULL;
}

static void print_option(const struct option_spec *option)
{
	int width = printf("  ");

	if (option->letter)
		width += printf("-%c%s", option->letter, option->name ? ", " : "");
	else
		width += printf("    ");
	if (option->name)
		width += printf("--%s", option->name);
	if (option->value_name)
		width += printf(option->implied_value ? "[=%s]" : " %s", option->value_name);
	if (width >= HELP_COLUMN) {
		putchar('\n');
		width = 0;
	}
	printf("%*s%s\n", HELP_COLUMN - width, "", option->help);
}

static void print_help(const struct usage *usage)
{
	printf("Usage: sonde %s [OPTION...]%s%s\n\n%s\n\n", usage->command,
	       usage->operands ? " " : "", usage->operands ? usage->operands : "", usage->summary);
	for (const struct option_spec *at = first_option(usage); at; at = next_option(usage, at)) {
		if (at->help)
			print_option(at);
	}
	printf("\nExample:\n  %s\n", usage->example);
}

static const char *store_number(uint64_t *target, const char *value)
{
	bool hexadecimal = value[0] == '0' && tolower((unsigned char)value[1]) == 'x';
	char *end;

	errno = 0;
	*target = strtoull(value, &end, hexadecimal ? 16 : 10);
	if (!isdigit((unsigned char)value[0]) || *end || !*target)
		return "expected a whole number above zero";
	return errno ? "the number is too large" : NULL;
}

static const char *store_percent(double *target, const char *value)
{
	char *end;

	*target = strtod(value, &end);
	if (end == value || (*end && strcmp(end, "%") != 0) || !isfinite(*target) || *target < 0)
		return "expected a percentage, such as 0.5";
	return NULL;
}

const char option_out_of_memory[] = "out of memory";

const char *string_list_add(struct string_list *list, const char *value)
{
	const char **items = reallocarray(list->items, list->count + 1, sizeof(*items));

	if (!items)
		return option_out_of_memory;
	items[list->count++] = value;
	list->items = items;
	return NULL;
}

static const char *store(const struct option_spec *option, const char *value)
{
	switch (option->kind) {
	case OPTION_STRING:
		*(const char **)option->target = value;
		return NULL;
	case OPTION_NUMBER:
		return store_number(option->target, value);
	case OPTION_PERCENT:
		return store_percent(option->target, value);
	case OPTION_LIST:
		return string_list_add(option->target, value);
	default:
		return option->parse(option->target, value);
	}
}

static bool takes_value(const struct option_spec *option)
{
	return option->kind != OPTION_FLAG && option->value_name;
}

/* `value` is the text attached to the option, or NULL. */
static int apply(struct parser *parser, const struct option_spec *option, const char *spelling,
		 const char *value, bool negated)
{
	const char *command = parser->usage->command, *following = *parser->next, *problem;

	if (value && !takes_value(option))
		return usage_error(command, "%s takes no value", spelling);
	if (option->kind == OPTION_FLAG) {
		*(bool *)option->target = !negated;
		return STATUS_OK;
	}
	if (!value && takes_value(option)) {
		if (following &&
		    (!option->implied_value || (option->takes_next && following[0] != '-')))
			value = *parser->next++;
		else if (option->implied_value)
			value = option->implied_value;
		else
			return usage_error(command, "%s needs a value", spelling);
	}
	problem = store(option, value ? value : "");
	if (problem == option_out_of_memory) {
		say("%s", problem);
		return STATUS_FAILED;
	}
	if (problem)
		return usage_error(command, "%s%s%s: %s", spelling, value ? " " : "",
				   value ? value : "", problem);
	return STATUS_OK;
}

static bool is_negation(const char *name, const char *of)
{
	return !strncmp(name, "no-", 3) && !strcmp(name + 3, of);
}

/* Abbreviations are not accepted: one of ours could be the whole name of an option of perf. */
static int parse_long(struct parser *parser, const char *argument)
{
	const struct usage *usage = parser->usage;
	const struct option_spec *opposite = NULL;
	const char *equals = strchr(argument, '='), *value = equals ? equals + 1 : NULL;
	char spelling[64];
	const char *name = spelling + 2;

	snprintf(spelling, sizeof(spelling), "%.*s", (int)strcspn(argument, "="), argument);
	for (const struct option_spec *at = first_option(usage); at; at = next_option(usage, at)) {
		if (!at->name)
			continue;
		if (!strcmp(at->name, name))
			return apply(parser, at, spelling, value, false);
		if (at->kind == OPTION_FLAG &&
		    (is_negation(name, at->name) || is_negation(at->name, name)))
			opposite = at;
	}
	if (opposite)
		return apply(parser, opposite, spelling, value, true);
	return usage_error(usage->command, "option %s is not supported", spelling);
}

static int parse_letters(struct parser *parser, const char *letters)
{
	const struct usage *usage = parser->usage;
	int status = STATUS_OK;

	for (; *letters && !status; letters++) {
		const struct option_spec *at = first_option(usage);
		char spelling[] = { '-', *letters, '\0' };

		while (at && at->letter != *letters)
			at = next_option(usage, at);
		if (!at)
			return usage_error(usage->command, "option %s is not supported", spelling);
		if (takes_value(at))
			return apply(parser, at, spelling, letters[1] ? letters + 1 : NULL, false);
		status = apply(parser, at, spelling, NULL, false);
	}
	return status;
}

int options_parse(const struct usage *usage, int argc, char **argv)
{
	struct parser parser = { .usage = usage, .next = argv + 1 };
	int status = STATUS_OK;

	while (!status && *parser.next && (*parser.next)[0] == '-' && (*parser.next)[1]) {
		const char *argument = *parser.next++;

		if (!strcmp(argument, "--"))
			break;
		if (!strcmp(argument, "--help") || !strcmp(argument, "-h")) {
			print_help(usage);
			return -STATUS_OK - 1;
		}
		status = argument[1] == '-' ? parse_long(&parser, argument)
					    : parse_letters(&parser, argument + 1);
	}
	if (!status && !usage->operands && parser.next < argv + argc)
		status = usage_error(usage->command, "unexpected argument '%s'", *parser.next);
	return status ? -status - 1 : (int)(parser.next - argv);
}

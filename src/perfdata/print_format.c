#include "perfdata/print_format.h"

#include <stddef.h>
#include <string.h>

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
#define DIGITS "0123456789"
#define DEEPEST_NESTING 64
/* Bounds the recursion of libtraceevent's parser. */
#define MOST_OPERATORS 8192

/* The skip functions return what follows a token, or NULL if it is not acceptable. */

static const char *skip_quoted(const char *at)
{
	char quote = *at++;

	for (; *at && *at != quote; at++)
		at += at[0] == '\\' && at[1];
	return *at ? at + 1 : NULL;
}

static const char *skip_field(const char *fields, const char *name)
{
	size_t length = strspn(name, WORD_CHARACTERS);
	const char *end = fields + strlen(fields);

	for (const char *at = fields; length && at < end; at++) {
		at = memmem(at, (size_t)(end - at), name, length);
		if (!at)
			break;
		if (at > fields && strchr(" *", at[-1]) && (at[length] == ';' || at[length] == '['))
			return name + length;
	}
	return NULL;
}

/* A divisor has to be a number that is not zero, with nothing but parentheses around it. */
static const char *skip_divisor(const char *at)
{
	size_t open;

	at += strspn(at, " ");
	open = strspn(at, "(");
	at += open;
	if (*at < '1' || *at > '9')
		return NULL;
	at += strspn(at, WORD_CHARACTERS);
	return strspn(at, ")") >= open ? at + open : NULL;
}

/* An operator has to come between a value and the next word. */
static const char *end_value(const char *at)
{
	return at && !strspn(at + strspn(at, " "), WORD_CHARACTERS "\"'({") ? at : NULL;
}

static const char *skip_token(const char *fields, const char *at)
{
	static const char record[] = "REC->";
	size_t word_length = strspn(at, WORD_CHARACTERS);

	if (*at == '"' || *at == '\'')
		return skip_quoted(at);
	if (*at == '/' || *at == '%')
		return end_value(skip_divisor(at + 1));
	if (!strncmp(at, record, strlen(record)))
		return end_value(skip_field(fields, at + strlen(record)));
	if (*at >= '0' && *at <= '9')
		return end_value(at + word_length);
	if (word_length)
		return at + word_length;
	return strchr(" \t\n,.?:+-*&|^~!<>=()[]{}", *at) ? at + 1 : NULL;
}

bool print_format_is_safe(const char *fields, const char *expression)
{
	static const char openers[] = "([{", closers[] = ")]}";
	char expected[DEEPEST_NESTING];
	size_t depth = 0, operators = 0;
	const char *at;

	for (at = expression; at && *at; at = skip_token(fields, at)) {
		const char *opener = strchr(openers, *at);

		if (opener && depth == DEEPEST_NESTING)
			return false;
		if (opener)
			expected[depth++] = closers[opener - openers];
		else if (strchr(closers, *at) && (!depth || expected[--depth] != *at))
			return false;
		operators += strchr("?+-*/%&|^~!<>=R", *at) != NULL;
		if (operators > MOST_OPERATORS)
			return false;
	}
	return at && !depth;
}

static void blank_attributes(char *fields)
{
	static const char keyword[] = "__attribute__(";

	for (char *at = fields; (at = strstr(at, keyword));) {
		char *start = at;
		size_t depth = 1;

		for (at += strlen(keyword); depth && *at && *at != ';'; at++)
			depth = depth + (*at == '(') - (*at == ')');
		if (!depth)
			memset(start, ' ', (size_t)(at - start));
	}
}

/* These also take NULL, and pass it on. */

static const char *skip_text(const char *at, const char *text)
{
	return at && !strncmp(at, text, strlen(text)) ? at + strlen(text) : NULL;
}

static const char *skip_some(const char *at, const char *characters)
{
	return at && strspn(at, characters) ? at + strspn(at, characters) : NULL;
}

static const char *skip_word(const char *at)
{
	return at ? skip_some(at + strspn(at, " "), WORD_CHARACTERS) : NULL;
}

/* "TYPE NAME", "TYPE NAME[LENGTH]" or "__data_loc TYPE[] NAME". */
static const char *skip_declaration(const char *at)
{
	at = skip_word(at);
	do
		at = skip_word(skip_some(at, " *"));
	while (at && (*at == ' ' || *at == '*'));
	if (!at || *at != '[')
		return at;
	at = skip_text(at + 1 + strspn(at + 1, WORD_CHARACTERS " +-*/<>()"), "]");
	return at && *at == ' ' ? skip_word(at) : at;
}

/* A line for each field, and an empty one. */
static const char *skip_field_lines(const char *at)
{
	while (at && *at != '\n') {
		at = skip_declaration(skip_text(at, "\tfield:"));
		at = skip_some(skip_text(at, ";\toffset:"), DIGITS);
		at = skip_some(skip_text(at, ";\tsize:"), DIGITS);
		if (skip_text(at, ";\t"))
			at = skip_some(skip_text(at, ";\tsigned:"), DIGITS);
		at = skip_text(at, ";\n");
	}
	return skip_text(at, "\n");
}

bool print_format_vet_fields(char *fields)
{
	const char *at;

	blank_attributes(fields);
	at = skip_word(skip_text(fields, "name: "));
	at = skip_some(skip_text(at, "\nID: "), DIGITS);
	/* The fields that all events have come first, and then the event's own. */
	at = skip_field_lines(skip_field_lines(skip_text(at, "\nformat:\n")));
	return at && !*at;
}

#include "perfdata/print_format.h"

#include <stddef.h>
#include <string.h>

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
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

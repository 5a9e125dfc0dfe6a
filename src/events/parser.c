#include "events/parser.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

/* The fewest insertions, deletions and replacements, ignoring case. Both fit in a word. */
static size_t edit_distance(const char *from, const char *to)
{
	size_t costs[WORD_BYTES], length = strlen(to);

	for (size_t j = 0; j <= length; j++)
		costs[j] = j;
	for (; *from; from++) {
		size_t diagonal = costs[0]++;

		for (size_t j = 1; j <= length; j++) {
			bool differ =
				tolower((unsigned char)*from) != tolower((unsigned char)to[j - 1]);
			size_t cost = MIN(diagonal + differ, MIN(costs[j], costs[j - 1]) + 1);

			diagonal = costs[j];
			costs[j] = cost;
		}
	}
	return costs[length];
}

void nearest_consider(struct nearest *nearest, const char *name)
{
	size_t distance, length = strlen(name), typed_length = strlen(nearest->typed);
	size_t farthest = typed_length / 3 + 1;

	/* The distance is at least the difference in length, which rules out most names. */
	if (length >= WORD_BYTES || length > typed_length + farthest ||
	    typed_length > length + farthest)
		return;
	distance = edit_distance(nearest->typed, name);
	if (distance > farthest || (nearest->name[0] && distance >= nearest->distance))
		return;
	memcpy(nearest->name, name, length + 1);
	nearest->distance = distance;
}

int parser_mistake(struct parser *parser, const char *place, const char *format, ...)
{
	char mistake[WORD_BYTES];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(mistake, sizeof(mistake), format, arguments);
	va_end(arguments);
	return fail(parser->error, EINVAL, "%s at column %td of '%s'", mistake,
		    place - parser->text + 1, parser->text);
}

int parser_unknown(struct parser *parser, const char *place, const char *kind,
		   const struct nearest *nearest)
{
	parser_mistake(parser, place, "unknown %s '%s'", kind, nearest->typed);
	if (nearest->name[0])
		error_remedy(parser->error, "did you mean '%s'?", nearest->name);
	return -EINVAL;
}

int parser_word(struct parser *parser, const char *stops, char word[WORD_BYTES])
{
	size_t length = strcspn(parser->at, stops);

	word[0] = '\0';
	if (length >= WORD_BYTES)
		return parser_mistake(parser, parser->at, "the name is too long");
	memcpy(word, parser->at, length);
	word[length] = '\0';
	parser->at += length;
	return 0;
}

bool parser_skip(struct parser *parser, char expected)
{
	if (*parser->at != expected)
		return false;
	parser->at++;
	return true;
}

bool parse_number(const char *word, uint64_t *value)
{
	char *end;

	errno = 0;
	*value = strtoull(word, &end, word[0] == '0' && word[1] == 'x' ? 16 : 10);
	return isdigit((unsigned char)word[0]) && !*end && !errno;
}

int parser_add(struct parser *parser, struct event event)
{
	event.leader = parser->list->all.count;
	event.attr.flags |= ATTR_EXCLUDE_GUEST;
	return array_push(&parser->list->all, event) ? 0 : fail_memory(parser->error);
}

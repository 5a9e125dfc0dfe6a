/* The syntax of the report's --call-graph option. */
#include <ctype.h>
#include <stdio.h>

#include "export/report_graph.h"

static int index_of(const char *word, const char *const *words, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (!strcmp(word, words[i]))
			return (int)i;
	}
	return -1;
}

/* The first number is the threshold and the second the limit. */
static bool parse_number(struct graph_style *style, const char *word, int position)
{
	char *end;
	double number = strtod(word, &end);

	if (*end || number > UINT32_MAX || position > 1)
		return false;
	if (position)
		style->most_branches = (uint32_t)number;
	else
		style->least_percent = number;
	return position || number <= 100;
}

static bool parse_word(struct graph_style *style, const char *word, int *numbers)
{
	static const char *const kinds[] = {
		[GRAPH_ABSOLUTE] = "graph", [GRAPH_FRACTAL] = "fractal", [GRAPH_FLAT] = "flat",
		[GRAPH_FOLDED] = "folded",  [GRAPH_NONE] = "none",
	};
	static const char *const values[] = {
		[GRAPH_PERCENT] = "percent", [GRAPH_PERIOD] = "period", [GRAPH_COUNT] = "count"
	};
	int kind = index_of(word, kinds, COUNT_OF(kinds)),
	    value = index_of(word, values, COUNT_OF(values));

	if (isdigit((unsigned char)word[0]) || word[0] == '.')
		return parse_number(style, word, (*numbers)++);
	if (kind >= 0)
		style->kind = (enum graph_kind)kind;
	else if (value >= 0)
		style->value = (enum graph_value)value;
	else if (name_is_listed("caller,callee", word))
		style->callee_first = !strcmp(word, "callee");
	else
		return !strcmp(word, "function");
	return true;
}

int graph_style_parse(struct graph_style *style, const char *text, struct sonde_error *error)
{
	int numbers = 0, result;

	while (text && *text) {
		size_t length = strcspn(text, ",");
		char word[32];

		snprintf(word, sizeof(word), "%.*s", (int)MIN(length, sizeof(word)), text);
		if (!parse_word(style, word, &numbers)) {
			result = fail(error, EINVAL, "--call-graph '%s' is not supported", word);
			error_remedy(
				error,
				"combine graph|fractal|flat|folded|none, a threshold in percent, "
				"a limit, caller|callee and percent|period|count");
			return result;
		}
		text += length + (text[length] == ',');
	}
	return 0;
}

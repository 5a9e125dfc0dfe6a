#include "profile/itrace.h"

#include <ctype.h>

enum {
	DEFAULT_PERIOD = 100000,
	DEFAULT_CALLCHAIN_DEPTH = 16,
	DEFAULT_LAST_BRANCHES = 64,
	SIZE_MAX_ENTRIES = 1024,
};

static uint64_t take_number(const char **text, uint64_t otherwise)
{
	char *end;
	uint64_t number;

	if (!isdigit((uint8_t) * *text))
		return otherwise;
	number = strtoull(*text, &end, 10);
	*text = end;
	return number;
}

static bool take_period(struct itrace *itrace, const char **text)
{
	static const struct {
		const char *name;
		uint64_t scale;
	} units[] = { { "i", 1 }, { "t", 1 }, { "ns", 1 }, { "us", 1000 }, { "ms", 1000000 } };
	const char *start = *text;
	uint64_t number = take_number(text, DEFAULT_PERIOD);

	itrace->period = MAX(number, 1);
	for (size_t i = 0; *text != start && i < COUNT_OF(units); i++) {
		if (strncmp(*text, units[i].name, strlen(units[i].name)) != 0)
			continue;
		*text += strlen(units[i].name);
		itrace->period_is_time = i && number;
		if (__builtin_mul_overflow(number, units[i].scale, &number))
			return false;
		itrace->period = MAX(number, 1);
		break;
	}
	return itrace->period <= INT64_MAX;
}

static bool take_size(uint32_t *size, const char **text, uint32_t otherwise)
{
	uint64_t number = take_number(text, otherwise);

	*size = (uint32_t)number;
	return number && number <= SIZE_MAX_ENTRIES;
}

static int refuse(struct sonde_error *error, char letter, const char *problem)
{
	int result = fail(error, EINVAL, "--itrace: '%c' %s", letter, problem);

	error_remedy(error, "use i[PERIOD], b, c, r, e, g[DEPTH] and l[COUNT]");
	return result;
}

int itrace_parse(struct itrace *itrace, const char *text, struct sonde_error *error)
{
	*itrace = (struct itrace){ 0 };
	while (text && *text) {
		char letter = *text++;
		bool fits = true;

		if (letter == 'i')
			fits = take_period(itrace, &text);
		else if (letter == 'g')
			fits = take_size(&itrace->callchain_depth, &text, DEFAULT_CALLCHAIN_DEPTH);
		else if (letter == 'l')
			fits = take_size(&itrace->last_branches, &text, DEFAULT_LAST_BRANCHES);
		else if (!strchr("bcre, ", letter))
			return refuse(error, letter, "is not supported");
		if (!fits)
			return refuse(error, letter, "has a number that is out of range");
		itrace->branches |= letter == 'b' || letter == 'c' || letter == 'r';
		itrace->calls |= letter == 'c';
		itrace->returns |= letter == 'r';
		itrace->errors |= letter == 'e';
	}
	if ((itrace->callchain_depth || itrace->last_branches) && !itrace_makes_samples(itrace))
		itrace->period = DEFAULT_PERIOD;
	return 0;
}

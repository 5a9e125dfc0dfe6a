#include "events/cpus.h"

#include <ctype.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>

enum {
	CPU_LIMIT = 16384
};

static bool take_cpu(const char **text, unsigned long *cpu)
{
	char *end;

	if (!isdigit((unsigned char)**text))
		return false;
	*cpu = strtoul(*text, &end, 10);
	*text = end;
	return *cpu < CPU_LIMIT;
}

int cpu_list_parse(struct cpu_list *cpus, const char *text)
{
	uint8_t named[CPU_LIMIT / 8] = { 0 };
	unsigned long highest = 0;

	while (*text) {
		unsigned long first, last;

		if (!take_cpu(&text, &first))
			return -EINVAL;
		last = first;
		if (*text == '-') {
			text++;
			if (!take_cpu(&text, &last) || last < first)
				return -EINVAL;
		}
		if (*text && (*text++ != ',' || !*text))
			return -EINVAL;
		for (unsigned long cpu = first; cpu <= last; cpu++)
			named[cpu / 8] |= 1U << cpu % 8;
		highest = MAX(highest, last);
	}
	for (unsigned long cpu = 0; cpu <= highest; cpu++) {
		if (named[cpu / 8] >> cpu % 8 & 1 && !array_push(cpus, (int)cpu))
			return -ENOMEM;
	}
	return 0;
}

static int compare_cpus(const void *a, const void *b)
{
	return COMPARE(*(const int *)a, *(const int *)b);
}

bool cpu_list_has(const struct cpu_list *cpus, int cpu)
{
	return cpus->count && bsearch(&cpu, cpus->items, cpus->count, sizeof(cpu), compare_cpus);
}

void cpu_list_print(const struct cpu_list *cpus, char *text, size_t size_bytes)
{
	size_t length = 0;

	text[0] = '\0';
	for (size_t i = 0; i < cpus->count && length < size_bytes; i++) {
		bool follows = i && cpus->items[i - 1] + 1 == cpus->items[i];
		bool continues = i + 1 < cpus->count && cpus->items[i] + 1 == cpus->items[i + 1];
		const char *separator = follows ? "-" : ",";

		if (!follows || !continues)
			length += (size_t)snprintf(text + length, size_bytes - length, "%s%d",
						   i ? separator : "", cpus->items[i]);
	}
}

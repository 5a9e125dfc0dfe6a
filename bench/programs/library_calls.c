/* Sorts, matches, prints and parses with the C library, for as many rounds as its argument says. */
#include <fnmatch.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	LINES = 500,
	LINE_BYTES = 48
};

static int by_text(const void *one, const void *other)
{
	return strcmp(one, other);
}

int main(int argc, char **argv)
{
	static char lines[LINES][LINE_BYTES];
	unsigned int random = 1;
	double total = 0;
	regex_t pattern;

	if (argc < 2 || regcomp(&pattern, "[0-9]+(7|3)[a-f]* [0-9.]+5", REG_EXTENDED | REG_NOSUB))
		return 1;
	for (long round = strtol(argv[1], NULL, 10); round > 0; round--) {
		for (int i = 0; i < LINES; i++) {
			random = random * 1103515245 + 12345;
			snprintf(lines[i], LINE_BYTES, "%x %.3f", random, random / 977.0);
		}
		qsort(lines, LINES, LINE_BYTES, by_text);
		for (int i = 0; i < LINES; i++) {
			total += !regexec(&pattern, lines[i], 0, NULL, 0);
			total += !fnmatch("*a*[0-4].?1*", lines[i], 0);
			total += strtod(strchr(lines[i], ' '), NULL);
		}
	}
	regfree(&pattern);
	printf("%g\n", total);
	return 0;
}

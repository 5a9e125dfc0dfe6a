/* A program to profile: it counts sorted words in two ways, one of them needlessly slow.
 *
 *     sonde record -g hotspots && sonde report
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEEP_APART __attribute__((noinline))

enum {
	WORDS = 1000000,
	LETTERS = 5,
	SCANS = 200
};

static char words[WORDS][LETTERS + 1];

static KEEP_APART void invent_words(void)
{
	for (size_t i = 0; i < WORDS; i++) {
		for (size_t letter = LETTERS, rest = i; letter--; rest /= 26)
			words[i][letter] = (char)('a' + rest % 26);
	}
}

static int compare_words(const void *left, const void *right)
{
	return strcmp(left, right);
}

static KEEP_APART size_t count_by_scanning(void)
{
	size_t found = 0;

	for (size_t wanted = 0; wanted < WORDS; wanted += WORDS / SCANS) {
		for (size_t i = 0; i < WORDS; i++)
			found += !compare_words(words[i], words[wanted]);
	}
	return found;
}

static KEEP_APART size_t count_by_bisecting(void)
{
	size_t found = 0;

	for (size_t wanted = 0; wanted < WORDS; wanted++)
		found += !!bsearch(words[wanted], words, WORDS, sizeof(words[0]), compare_words);
	return found;
}

int main(void)
{
	size_t scanned;

	invent_words();
	scanned = count_by_scanning();
	printf("found %zu words by scanning and %zu by bisecting\n", scanned, count_by_bisecting());
	return 0;
}

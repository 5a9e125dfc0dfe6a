/* Printing the counts of `sonde stat` in perf's three layouts. */
#ifndef CLI_STAT_PRINT_H
#define CLI_STAT_PRINT_H

#include <stdio.h>

#include "stat_table.h"

struct stat_layout {
	FILE *out;
	const char *separator; /* for CSV; otherwise NULL */
	bool json;
	bool big_numbers; /* with commas between thousands */
	bool intervals;
	bool repeated;
	char *const *command; /* these two are for the title */
	const struct sonde_target *target;
	uint64_t printed; /* tables so far */
};

void stat_print(struct stat_layout *layout, const struct stat_table *table);

#endif

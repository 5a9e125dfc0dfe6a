/* The counts of `sonde stat`, averaged over runs, and the figures derived from them. */
#ifndef CLI_STAT_TABLE_H
#define CLI_STAT_TABLE_H

#include <sonde/stat.h>

/* A running mean and variance. */
struct average {
	uint64_t count;
	double mean;
	double squares; /* the sum of squared distances from the mean */
};

struct table_row {
	struct sonde_stat_count count; /* of the first run; the table owns its strings */
	struct average value;	       /* of the runs that have one */
	struct average enabled_ns;
	struct average running_ns;
};

/* All zero is an empty table. */
struct stat_table {
	struct table_row *rows;
	size_t count;
	struct average elapsed_ns;
	uint64_t time_ns; /* these are of the last run */
	bool has_times;
	uint64_t user_ns;
	uint64_t system_ns;
};

struct derived_figure {
	char unit[48]; /* empty if there is no figure */
	double value;
	int decimals;
	bool percent;
};

/* Adds a run. Returns false when out of memory. */
bool stat_table_add(struct stat_table *table, const struct sonde_stat_reading *reading);
void stat_table_free(struct stat_table *table);

struct derived_figure stat_table_derive(const struct stat_table *table,
					const struct table_row *row);

/* The standard error of the mean, and the same as a percentage of the mean. */
double average_error(const struct average *average);
double average_error_percent(const struct average *average);

#endif

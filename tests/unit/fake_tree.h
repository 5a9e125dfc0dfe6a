/* A folder that stands in for /proc and /sys. */
#ifndef TESTS_FAKE_TREE_H
#define TESTS_FAKE_TREE_H

#include "unit.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define DEVICES "sys/bus/event_source/devices/"

static inline void put_file(const char *root, const char *name, const char *line)
{
	char path[PATH_MAX];
	FILE *file;

	snprintf(path, sizeof(path), "%s/%s", root, name);
	for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		mkdir(path, 0700);
	}
	file = fopen(path, "w");
	require(file);
	fprintf(file, "%s\n", line);
	fclose(file);
}

static inline int remove_entry(const char *path, const struct stat *status, int kind,
			       struct FTW *walk)
{
	(void)status, (void)kind, (void)walk;
	return remove(path);
}

static inline int remove_tree(const char *root)
{
	return nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

#endif

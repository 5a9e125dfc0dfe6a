/* The file that a recording goes to. It takes its name only once recording has started. */
#ifndef RECORDER_OUTPUT_H
#define RECORDER_OUTPUT_H

#include <limits.h>
#include <stdbool.h>

#include "base/error.h"

struct output {
	int fd;
	bool pipe; /* it cannot seek */
	bool published;
	bool swapped; /* the earlier file has the temporary name */
	char path[PATH_MAX];
	char temporary[PATH_MAX]; /* its name until it is committed; empty if it needs no other */
};

bool output_is_stdout(const char *path);

/* Creates a file with mode 0600 beside the path. A device or a FIFO is opened as it is. */
int output_open(struct output *output, const char *path, struct sonde_error *error);
/* Gives it its name in a way that output_close() undoes, if the file system can do that. */
void output_publish(struct output *output);
/* Gives it its name for good. An earlier file that is not empty gets the suffix ".old". */
int output_commit(struct output *output, struct sonde_error *error);
/* Gives it, committed or not, its name followed by a dot and the time, as perf spells it. */
int output_commit_stamped(struct output *output, struct sonde_error *error);
/* Removes a file that was not committed, and keeps `path`.
 * Returns 0 or the negative errno of a delayed write. */
int output_close(struct output *output);

#endif

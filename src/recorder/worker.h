/* The thread that takes batches of records from the collector, puts them in time order and gives
 * them to the archive. While it loads a binary or waits for the disk, batches queue up in memory,
 * and the rings stay empty. */
#ifndef RECORDER_WORKER_H
#define RECORDER_WORKER_H

#include "recorder/archive.h"

struct worker;

enum batch_kind {
	BATCH_ROUND,
	BATCH_DUMP, /* it ends a file */
	BATCH_LAST,
};

struct worker_options {
	struct archive *archive; /* the worker's until worker_finish() */
	const struct roster *roster;
	/* Beyond this the rings are left to fill, and the kernel counts what is lost. */
	uint64_t queue_limit_bytes;
	/* An eventfd. When the archive fails, the worker adds one to it, and drops what follows. */
	int alarm_fd;
};

/* Returns 0 or a negative errno. */
int worker_start(const struct worker_options *options, struct worker **worker);

/* Hands over what one pass over all rings found, and leaves an empty buffer in its place. Waits if
 * too much is queued. Returns 0 or -ENOMEM. */
int worker_submit(struct worker *worker, struct buffer *records, enum batch_kind kind);
uint64_t worker_cpu_time_ns(const struct worker *worker);

/* Waits until the archive has everything, and frees the worker. Returns 0 or the first failure. */
int worker_finish(struct worker *worker, struct sonde_error *error);

#endif

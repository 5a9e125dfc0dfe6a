/* The thread that takes batches of records from the collector, puts them in time order and gives
 * them to the stream. While it loads a binary or waits for the disk, batches queue up in memory,
 * and the rings stay empty. */
#ifndef RECORDER_WORKER_H
#define RECORDER_WORKER_H

#include "recorder/stream.h"

struct worker;

/* The stream is the worker's until worker_finish(). When it fails, the worker adds one to the
 * eventfd `alarm_fd`, and drops what follows. Returns 0 or a negative errno. */
int worker_start(struct stream *stream, const struct roster *roster, int alarm_fd,
		 struct worker **worker);

/* Hands over what one pass over all rings found, and leaves an empty buffer in its place. Waits if
 * too much is queued. Returns 0 or -ENOMEM. */
int worker_submit(struct worker *worker, struct buffer *records);

/* Waits until all is in the stream, and frees the worker. Returns 0 or the stream's failure. */
int worker_finish(struct worker *worker, struct sonde_error *error);

#endif

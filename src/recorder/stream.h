/* Records in time order on their way to the file: tasks are followed, stacks unwound, addresses
 * noted for their symbols, and loss and throttling counted. */
#ifndef RECORDER_STREAM_H
#define RECORDER_STREAM_H

#include <sonde/recorder.h>

#include "perfdata/writer.h"
#include "recorder/output.h"
#include "recorder/roster.h"

struct stream;

/* What the members point to outlives the stream. */
struct stream_options {
	const struct roster *roster;
	struct meta *meta; /* has the attributes to store; gains build IDs at the end */
	const struct output *output;
	const char *name; /* of the output, for messages */
	int compression_level;
	bool keep_switches; /* also where they only serve to time waits */
	enum arch arch;
	struct notifier notifier;
	struct sonde_recorder_event_summary *events; /* as many as the meta has; kept up to date */
};

/* Writes the start of the file. */
int stream_open(const struct stream_options *options, struct stream **stream,
		struct sonde_error *error);
void stream_free(struct stream *stream);

/* Adds a record from a ring. */
int stream_add(struct stream *stream, const struct sonde_record *record, struct sonde_error *error);
/* Adds a record that the recorder made up, on behalf of the event with an ID. It has time zero,
 * so it comes before all that the rings hold. */
int stream_add_own(struct stream *stream, uint64_t id, const struct sideband *sideband,
		   struct sonde_error *error);
/* Marks that all records up to some time have been added, and flushes when that is due. */
int stream_end_round(struct stream *stream, struct sonde_error *error);

/* The same, and flushes in any case. */
int stream_flush(struct stream *stream, struct sonde_error *error);
uint64_t stream_size_bytes(const struct stream *stream);

/* Stores the symbols and ends the file, also after a failure. Always fills in the figures of
 * the summary. */
int stream_finish(struct stream *stream, struct sonde_recorder_summary *summary,
		  struct sonde_error *error);

#endif

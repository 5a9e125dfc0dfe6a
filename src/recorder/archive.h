/* The files of a recording: usually one, or one for each dump. Every file stands by itself.
 *
 * A flight recorder has a file open only during a dump. In between it keeps the recent side-band
 * records, and folds older ones into a ledger.
 */
#ifndef RECORDER_ARCHIVE_H
#define RECORDER_ARCHIVE_H

#include "recorder/stream.h"

struct archive;

/* What the members point to outlives the archive. */
struct archive_options {
	const struct sonde_recorder_options *options;
	const struct roster *roster;
	struct meta *meta;
	enum arch arch;
};

/* Makes sure that the output can be written, and begins the first file, as yet without its name. */
int archive_open(const struct archive_options *options, struct archive **archive,
		 struct sonde_error *error);
/* Removes a file that was not committed. Takes NULL. */
void archive_free(struct archive *archive);

/* These do as output_publish() and output_commit() with the first file. */
void archive_publish(struct archive *archive);
int archive_commit(struct archive *archive, struct sonde_error *error);

/* These do as those of a stream. Records come in time order, except that a flight recorder's dump
 * starts anew from its oldest sample. */
int archive_add(struct archive *archive, const struct sonde_record *record,
		struct sonde_error *error);
int archive_add_own(struct archive *archive, const struct sideband *sideband,
		    struct sonde_error *error);
int archive_end_round(struct archive *archive, struct sonde_error *error);
int archive_flush(struct archive *archive, struct sonde_error *error);

/* The last records of a file come after the first of these. The second ends it, and goes on. */
int archive_begin_dump(struct archive *archive, struct sonde_error *error);
int archive_end_dump(struct archive *archive, struct sonde_error *error);
/* Ends the last file, also after a failure. */
int archive_finish(struct archive *archive, struct sonde_error *error);

/* Describes the file that was ended last. */
const struct sonde_recorder_summary *archive_summary(const struct archive *archive);

#endif

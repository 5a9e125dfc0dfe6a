/* Writing perf.data that perf 6.1 reads, and that stays readable if the writer is killed. */
#ifndef PERFDATA_WRITER_H
#define PERFDATA_WRITER_H

#include "base/error.h"
#include "perfdata/format.h"
#include "perfdata/meta.h"

struct writer;

struct writer_options {
	bool pipe;	       /* the format for a descriptor that cannot seek */
	int compression_level; /* of zstd; zero for none */
};

/* Starts a recording on a descriptor, which stays the caller's. The name is for messages. */
int writer_open(int fd, const char *name, const struct meta *meta,
		const struct writer_options *options, struct writer **opened,
		struct sonde_error *error);

/* Adds whole records. They may wait in memory until the next flush. */
int writer_add(struct writer *writer, const void *records, size_t size_bytes,
	       struct sonde_error *error);
/* Adds an AUXTRACE record and the trace that follows it, whose size is a multiple of 8. */
int writer_add_auxtrace(struct writer *writer, const uint8_t record[AUXTRACE_RECORD_BYTES],
			struct blob trace, struct sonde_error *error);
/* Marks that every ring has been read once more, which lets readers sort in bounded memory. */
int writer_end_round(struct writer *writer, struct sonde_error *error);
/* Hands all that was added to the kernel. From then on it survives the writer's death. */
int writer_flush(struct writer *writer, struct sonde_error *error);
uint64_t writer_size_bytes(const struct writer *writer);

/* Ends the recording with the final description, which has the same events as the first.
 * After a failed write, it keeps the whole records that fit, and returns that failure. */
int writer_finish(struct writer *writer, const struct meta *meta, struct sonde_error *error);
void writer_free(struct writer *writer);

#endif

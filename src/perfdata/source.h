/* Cutting the records of one input into runs that are each in time order, in the file's order.
 * Compressed records are expanded, and those that describe the recording go to the catalog. */
#ifndef PERFDATA_SOURCE_H
#define PERFDATA_SOURCE_H

#include <zstd.h>

#include "perfdata/catalog.h"
#include "perfdata/chunk.h"
#include "perfdata/input.h"

/* Whole records that lie next to each other. A recorder's own record is a run by itself. */
struct run {
	uint64_t time_ns;  /* of the first record, or zero if it has none */
	uint64_t sequence; /* settles ties between runs */
	uint64_t offset;   /* of the first record in the input, or of its container if `packed` */
	struct chunk *chunk;
	const uint8_t *at;
	uint32_t size_bytes;
	uint32_t loaded_bytes; /* how much of it is in the chunk */
	uint32_t source;
	bool packed; /* it came out of a compressed record */
};

/* Bytes that have been read or expanded but not yet made into runs. */
struct lane {
	struct chunk *chunk;
	uint32_t start, end;
};

/* What all the sources of a recording share. */
struct source_context {
	struct catalog *catalog;
	struct notifier notifier;
	struct chunk_pool pool;
	bool timed; /* otherwise every record gets time zero, which keeps the file's order */
	bool warned_of_damage;
};

struct source {
	struct input input;
	uint64_t offset;     /* of the start of the plain lane */
	uint64_t end_offset; /* of the records, or UINT64_MAX for the end of the input */
	bool cut;	     /* from the header, or found at the end */
	bool ended;
	bool has_text;
	uint64_t latest_ns; /* the time of the last record that had one */
	struct lane plain, unpacked;

	ZSTD_DCtx *zstd;
	ZSTD_inBuffer packed; /* what is left of the current compressed record */
	bool unpacking;
	uint64_t packed_offset, unpacked_bytes;

	/* What followed the last AUXTRACE record, if the input cannot seek. */
	struct buffer payload;
};

/* Makes the next run, which holds a reference to its chunk. `latest_ns` then covers it.
 * Returns 1, 0 at the end, or a negative errno. */
int source_next(struct source *source, struct source_context *context, struct run *run,
		struct sonde_error *error);
/* Frees what only reading on would need. */
void source_end(struct source *source, struct source_context *context);

#endif

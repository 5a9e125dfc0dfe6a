/* Encoding a recording's description: the writer's side of features.h. */
#ifndef PERFDATA_DESCRIBE_H
#define PERFDATA_DESCRIBE_H

#include "perfdata/format.h"
#include "perfdata/meta.h"

/* No compressed record expands to more. perf sizes its buffers by this. */
#define LARGEST_UNPACKED_BYTES (60U << 10)

struct description {
	const struct meta *meta;
	int compression_level;
	uint64_t plain_bytes, packed_bytes;   /* before and after compression */
	uint64_t first_time_ns, last_time_ns; /* of samples; zero if unknown */
	struct buffer auxtrace_index;	      /* a section for each AUXTRACE record */
	bool pipe;
	bool final;
};

/* Returns the smallest size of attribute that holds every event's fields. */
size_t describe_attr_bytes(const struct meta *meta);

/* A feature table for a file that is not finished. It points into the first description. */
struct interim_table {
	uint64_t bits[FEATURE_COUNT / 64];
	struct buffer entries;
};

/* Adds everything from the end of the file header up to the records, to a buffer that starts at
 * the start of the file. Returns where the attributes are. */
struct section describe_file_start(const struct description *description,
				   struct interim_table *table, struct buffer *out);
/* Adds the feature table and the features, which will start at `offset`, and sets their bits. */
void describe_file_end(const struct description *description, uint64_t offset,
		       uint64_t bits[FEATURE_COUNT / 64], struct buffer *out);

/* These add the records that stand in for the two in a pipe. */
void describe_pipe_start(const struct description *description, struct buffer *out);
void describe_pipe_end(const struct description *description, struct buffer *out);

#endif

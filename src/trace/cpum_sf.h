/* The AUX data of the s390 sampling facility, cpum_sf: its blocks by CPU, and their samples in time
 * order. Blocks stay in their file, and are read again a few at a time. */
#ifndef TRACE_CPUM_SF_H
#define TRACE_CPUM_SF_H

#include "base/array.h"
#include "base/error.h"
#include "base/table.h"
#include "wire/cpum_sf.h"

#define SF_NO_CPU UINT32_MAX

/* What one AUXTRACE record holds. */
struct sf_payload {
	uint32_t cpu, tid;
	const uint8_t *bytes;
	size_t size_bytes;
	int fd; /* of a file that has the same bytes at `file_offset`, or -1 */
	uint64_t file_offset;
	uint64_t time_ns; /* for blocks that have none */
};

struct sf_piece {
	int fd;
	uint64_t file_offset, size_bytes, time_ns;
};

/* One AUX area: that of a CPU, or else of a thread. */
struct sf_queue {
	uint32_t cpu, tid;
	ARRAY(struct sf_piece) pieces;
	struct sf_counts counts;
	uint64_t filled_ns; /* of the last block that was added, if samples filled it */

	/* How far it has been read. */
	size_t piece;
	uint64_t piece_offset, block_offset; /* the second counts through all pieces */
	uint8_t *window;
	size_t window_bytes, window_offset;
	struct sf_block block;

	/* For merging: the next sample, its time, and what dates the rest of its block. */
	struct sf_entry entry;
	uint64_t end_ns, step_ns, time_ns;
	uint32_t intervals;
	bool merging;
};

struct sf_trace {
	unsigned int machine_type;
	ARRAY(struct sf_queue) queues;
	struct table queue_of_owner;
	int file, callers_file, spool;
	uint64_t spooled_bytes;
	uint64_t spacing_ns;   /* the shortest time from one entry to the next; zero if unknown */
	ARRAY(uint32_t) heap;  /* of queues, the earliest first */
	ARRAY(uint32_t) fresh; /* queues that have been added to, and are not in the heap */
};

struct sf_sample {
	uint64_t address;
	uint64_t time_ns;	  /* an estimate */
	uint64_t latest_ns;	  /* that of its block */
	uint64_t interval_cycles; /* zero if the block does not say */
	uint32_t cpu, tid;
	uint16_t mode;
};

/* Returns NULL when out of memory. */
struct sf_trace *sf_trace_new(void);
/* Accepts NULL. */
void sf_trace_free(struct sf_trace *trace);

/* The rest return a negative errno when memory runs out or a file fails. */

/* Counts the payload's blocks, and remembers where they are. Returns 0. */
int sf_trace_add(struct sf_trace *trace, const struct sf_payload *payload,
		 struct sonde_error *error);
/* Moves queue->block on. Returns 1, or 0 if there is no more for now. */
int sf_trace_next_block(const struct sf_trace *trace, struct sf_queue *queue,
			struct sonde_error *error);
/* Shows the earliest sample of all queues. Returns 1, or 0 if there is none for now. */
int sf_trace_peek(struct sf_trace *trace, struct sf_sample *sample, struct sonde_error *error);
/* Moves past that sample. Returns 0. */
int sf_trace_pass(struct sf_trace *trace, struct sonde_error *error);
/* Or gives it a later time, up to its `latest_ns`. */
void sf_trace_postpone(struct sf_trace *trace, uint64_t time_ns);

#endif

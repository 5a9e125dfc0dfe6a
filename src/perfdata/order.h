/* Merging the runs of a recording's sources into one stream in time order.
 *
 * A FINISHED_ROUND promises that nothing later is older than the newest record before the previous
 * one, so records up to that time can go. Without rounds, everything waits for the end. What waits
 * in a plain file is dropped from memory and read again when its turn comes.
 */
#ifndef PERFDATA_ORDER_H
#define PERFDATA_ORDER_H

#include "perfdata/source.h"

/* Zero it, then fill in the first three members. */
struct order {
	struct source_context context;
	ARRAY(struct source) sources;
	bool file_order;
	bool ignores_rounds;

	ARRAY(struct queued_run) heap; /* the oldest first */
	uint64_t next_sequence;
	uint64_t limit_ns; /* records up to this time can go */
	uint64_t next_limit_ns, newest_ns;
	uint64_t forced_ns; /* the latest time that went early, for lack of memory */
	uint32_t handed_bytes;
	bool ended, warned_of_disorder;
	int failure; /* returned once the records before it have gone */
	struct sonde_error error;
};

struct placed_record {
	struct sonde_record record;
	uint64_t offset;
	uint32_t source;
	bool packed;
};

/* Reads ahead to the first record that does not describe the recording. */
void order_read_description(struct order *order);
/* Hands out a record, borrowed until the next call. Returns 1, 0 at the end or a negative errno. */
int order_next(struct order *order, struct placed_record *placed, struct sonde_error *error);
/* Whether records are sorted at all. */
bool order_sorts(const struct order *order);
/* The time of what order_next() gives next, or UINT64_MAX at the end. It ends the loan too. */
uint64_t order_peek_time_ns(struct order *order);
void order_free(struct order *order);

#endif

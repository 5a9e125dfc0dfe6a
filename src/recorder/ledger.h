/* The tasks and mappings that exist at one moment, as the side-band records that would bring a new
 * file up to it. Its size follows what is alive, not how long recording has gone on. */
#ifndef RECORDER_LEDGER_H
#define RECORDER_LEDGER_H

#include "base/array.h"
#include "base/strpool.h"
#include "base/table.h"
#include "recorder/stream.h"

/* All zero is an empty one. */
struct ledger {
	struct table processes; /* by pid; the kernel is one of them */
	struct table names;	/* of threads, by pid and tid */
	struct strpool strings;
};

/* Follows an MMAP, MMAP2, KSYMBOL, COMM, FORK or EXIT record. Returns 0 or -ENOMEM. */
int ledger_apply(struct ledger *ledger, const struct sideband *record);
/* Adds its records to a stream, on behalf of the event with an ID. */
int ledger_replay(const struct ledger *ledger, struct stream *stream, uint64_t id,
		  struct sonde_error *error);
void ledger_free(struct ledger *ledger);

#endif

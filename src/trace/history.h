/* Which thread had which name, and which code each process had mapped, at every moment.
 *
 * Trace is decoded after the recording's other records, by several threads and out of order, so it
 * cannot use the machine as it stands. A process's life is cut into epochs instead. One ends at an
 * exec, or when code replaces other code. Code that is only added belongs to the whole epoch. */
#ifndef TRACE_HISTORY_H
#define TRACE_HISTORY_H

#include "base/array.h"
#include "base/table.h"
#include "symbols/machine.h"

/* The space that holds the kernel's code and nothing else. */
#define HISTORY_KERNEL_SPACE 0

struct moment {
	uint64_t order;	  /* the number of the record */
	uint64_t time_ns; /* zero if unknown */
};

struct trace_thread {
	uint32_t pid, tid; /* UINT32_MAX if unknown */
	const char *comm;  /* NULL if unknown */
	uint32_t program;  /* changes at each exec */
	uint32_t space;	   /* of its user code */
};

/* All zero, with a machine, is an empty history. */
struct history {
	struct machine *machine;
	ARRAY(struct epoch *) epochs;
	ARRAY(struct thread_name) names;
	struct table latest_epoch, latest_name;
	uint64_t versions;
};

/* Follows a record that the machine has just applied. Returns 0 or -ENOMEM. */
int history_note(struct history *history, const struct sideband *record, struct moment now);
void history_free(struct history *history);

/* Describes a thread at some time between two records, or at `time_ns` if that is not zero. */
struct trace_thread history_thread(const struct history *history, uint32_t tid, uint64_t from_order,
				   uint64_t to_order, uint64_t time_ns);
/* Returns the mapping at an address, or NULL. Where a space covers several epochs that disagree
 * about the address, there is none, and *ambiguous is set. Not for two threads at once. */
const struct mapping *history_mapping(struct history *history, uint32_t space, uint64_t address,
				      bool *ambiguous);
/* Returns the user space of the latest of those epochs that has the address. */
struct space *history_user_space(struct history *history, uint32_t space, uint64_t address);

#endif

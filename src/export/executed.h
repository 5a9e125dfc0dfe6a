/* How often the code of one binary ran: what the formats for compilers and coverage share. */
#ifndef EXPORT_EXECUTED_H
#define EXPORT_EXECUTED_H

#include "export/format.h"

#define EXECUTED_ELSEWHERE UINT64_MAX /* stands for an offset in another binary */

/* Every instruction from this offset up to the next step's ran so often. */
struct executed_step {
	uint64_t offset, count;
};

/* A taken branch, between offsets. One end may be EXECUTED_ELSEWHERE. */
struct executed_branch {
	uint64_t from, to;
	uint64_t count, mispredicted;
	bool is_call; /* otherwise it is a jump, a return, or of unknown kind */
};

/* The recordings are merged, so nothing is listed twice. */
struct executed {
	const struct module *module;
	ARRAY(struct profile_range) ranges;	/* by offset and size */
	ARRAY(struct executed_branch) branches; /* by target and source */
	ARRAY(struct executed_step) steps;	/* by offset; the last has the count zero */
};

/* Chooses the binary, by the job's `dsos` or else the main program, and says which. Returns 0,
 * -ENODATA, -EINVAL, -ENOENT or -ENOMEM, with the job's error filled in. Free it in every case. */
int executed_init(struct executed *executed, const struct export_job *job);
void executed_free(struct executed *executed);

uint64_t executed_count(const struct executed *executed, uint64_t offset);
/* How often the function that starts at an offset was entered. A loop back to its start does not
 * count. */
uint64_t executed_entries(const struct executed *executed, uint64_t offset);
/* How often an inlined copy of a function was entered at an offset. It may have several ways in. */
uint64_t executed_inlined_entries(const struct executed *executed, uint64_t offset, uint64_t copy);
/* Whether a branch enters a function at its start: a call, or a tail call. */
bool executed_enters(const struct executed *executed, const struct executed_branch *branch);
/* Whether two offsets lie in one function. */
bool executed_together(const struct executed *executed, uint64_t one, uint64_t other);

/* Instructions with one place in the source, which ran equally often. */
struct executed_piece {
	uint64_t offset, count;
	const struct source_frame *frames; /* innermost first */
	size_t frame_count;		   /* at least one */
};

typedef int executed_piece_fn(void *context, const struct executed_piece *piece);

/* Visits all the code that has source lines, or only that of the functions that ran. Returns 0,
 * -ENODATA if there are no lines, or -ENOMEM, which the function may return too. */
int executed_visit(const struct executed *executed, bool everything, executed_piece_fn *function,
		   void *context, struct sonde_error *error);

#endif

/* A trace block by block, on one thread, with each traced thread's call stack as it goes.
 * This is for views that need the order of things: made-up samples, and timelines. */
#ifndef TRACE_FOLLOWER_H
#define TRACE_FOLLOWER_H

#include "trace/call_stack.h"
#include "trace/tally.h"

/* A step or an event. It is borrowed until the next call. */
struct followed {
	const struct walker *walker;
	uint32_t lane;
	bool restarted; /* it does not follow on from what came before in its lane */

	const struct trace_event *event; /* NULL for a step */
	const struct trace_block *block;
	bool taken;

	/* With stacks, for a step: its callers, and the function that it is in. */
	const struct call_stack *stack;
	struct block_label label;
};

struct follower {
	struct playback playback;
	bool with_stacks;
	struct trace_labels labels;
	struct trace_tally tally; /* of events */

	struct trace_batch batch;
	size_t next_step;
	struct followed current;
	ARRAY(struct followed_blocks) blocks;
	ARRAY(struct call_stack) threads;
	struct table thread_index;
	struct call_stack *stack;
	uint32_t last_effect;
	uint64_t last_end;
};

void follower_init(struct follower *follower, struct capture *capture, bool with_stacks);
/* Returns 1, 0 at the end, or a negative errno. */
int follower_next(struct follower *follower, const struct followed **followed,
		  struct sonde_error *error);
void follower_free(struct follower *follower);

enum call_change_kind {
	CALL_ENTERS, /* a function starts running */
	CALL_LEAVES, /* it stops running, or being a caller; each thread's calls nest */
	CALL_CLOCK,  /* a timestamp has moved the thread's time on */
	CALL_GAP,
};

struct call_change {
	enum call_change_kind kind;
	struct trace_thread thread;
	uint32_t thread_number; /* from zero, in the order in which threads appear */
	uint32_t cpu;
	uint32_t depth;
	uint32_t function;     /* a number of its own; zero for all code without symbols */
	uint64_t instructions; /* that the thread has run so far */
	uint64_t time_ns;      /* as walker_sample_time() gives it */
	uint64_t clock_ns;     /* the latest timestamp, as capture_time() gives it */
	const char *gap;       /* its cause */
	/* When it enters: the first of its instructions that ran. */
	const struct mapping *mapping;
	uint64_t address;
};

typedef int call_change_fn(void *context, const struct call_change *change);

/* Reports every change, in order, until the function returns other than 0. At the end everything
 * is left. Returns 0, the function's result, or an error of follower_next(). */
int trace_call_changes(struct capture *capture, call_change_fn *function, void *context,
		       struct sonde_error *error);

#endif

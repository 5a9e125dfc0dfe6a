/* The inside of a flow: where execution is, and how elements move it through the code. */
#ifndef TRACE_FOLLOW_H
#define TRACE_FOLLOW_H

#include "trace/blocks.h"
#include "trace/elements.h"
#include "trace/etm4_format.h"

#define TRACE_BATCH_STEPS 2048
/* One call of trace_follow(), or one packet in a sprint, adds at most so many steps. */
#define TRACE_SPARE_STEPS 64
/* Deeper than any trace unit's: entries that it has dropped are never asked for. */
#define TRACE_RETURN_STACK 16

enum trace_certainty {
	TRACE_PC_UNKNOWN,
	TRACE_PC_STALE,	   /* only with `trust_code`: unknown, and this is where it was lost */
	TRACE_PC_GIVEN,	   /* by the trace */
	TRACE_PC_INFERRED, /* from the code, so an address in the trace must agree */
	TRACE_PC_AWAITED,  /* after an indirect branch: an address, or else the return stack */
};

struct trace_position {
	struct trace_location pc;
	enum trace_certainty certainty;
	struct trace_context context;
	bool has_context;

	struct trace_location returns[TRACE_RETURN_STACK];
	uint32_t return_top; /* wraps around the array */
	uint32_t return_depth;
	bool returns_lost;    /* in a gap since the last sync */
	bool awaited_by_call; /* its own return address is on top, and is not its target */

	/* ETMv3: instructions from `pc` on that ran but are not yet a step. */
	uint32_t open_instructions;
	bool open_executed; /* the atom of the last of them */
	uint64_t open_cycles;
};

/* The atoms of each header, as one word each. */
struct trace_atom_words {
	uint32_t words[UINT8_MAX + 1 - ETM4_FIRST_ATOMS][ETM4_MAX_ATOMS];
	uint8_t counts[UINT8_MAX + 1 - ETM4_FIRST_ATOMS];
};

/* An address that a sprint has read and not yet looked up. */
struct trace_jump {
	uint64_t address;
	uint16_t token;
	uint16_t at_byte;
	uint8_t isa;
};

struct trace_flow {
	struct trace_parser parser;
	struct trace_blocks blocks;
	struct trace_position position;
	uint32_t max_blocks;
	bool flush_announced;
	bool drained; /* the end of the trace is in the queue */
	uint64_t sprint_from_offset;
	size_t sprint_bytes; /* how far the next sprint reads at most */

	bool has_event;
	struct trace_event event;
	size_t step_count;
	trace_step steps[TRACE_BATCH_STEPS + TRACE_SPARE_STEPS];

	struct trace_jump jumps[TRACE_BATCH_STEPS];
	struct trace_atom_words atom_words;
	struct trace_queue queue;
};

/* Works on the element at the front of the queue, and removes it when it is done. Adds steps,
 * and after them at most one event. */
void trace_follow(struct trace_flow *flow, struct trace_element *element);
/* Moves the position past a step. */
void trace_follow_leave(struct trace_flow *flow, trace_step step);

void trace_sprint_prepare(struct trace_atom_words *atom_words);
/* Follows a stretch of ETMv4 atoms and addresses straight from the input, with the same result as
 * the parser, the queue and trace_follow(). Returns false if it used no input. */
bool trace_sprint(struct trace_flow *flow);

#endif

/* From one source's bytes to the blocks that ran.
 *
 *	trace_flow_feed(flow, bytes, size);
 *	while (trace_flow_next(flow, &batch) > 0)
 *		use batch.steps, then batch.event;
 *
 * Steps and events do not depend on how the input is cut. Only their grouping in batches does.
 *
 * Decoding in parallel. Some state crosses a sync: the current address and context until the
 * source repeats them, uncommitted elements, a gap in progress. So pieces overlap, and the join is
 * verified. To start a piece, find a sync at S (trace_find_sync()), pick a cut C some way behind
 * it (TRACE_PRIMING_BYTES; any byte will do), reset a flow to S, feed it [S, C), act on context
 * events but drop all results, and take trace_flow_digest(). The piece before is fed up to C,
 * without trace_flow_finish(), and takes its digest too. If the two are equal, and both flows are
 * in the same space, everything from C on is exactly what the earlier flow would have given. If
 * not, which is rare, drop the later piece and let the earlier flow go on. */
#ifndef TRACE_FLOW_H
#define TRACE_FLOW_H

#include "trace/code.h"
#include "trace/config.h"

#define TRACE_PRIMING_BYTES 1024

/* One run through a block: twice the block's index, plus 1 if its last instruction was taken
 * (executed, if it is no branch). So a step also names an edge, and can index a table. Where an
 * indirect branch went is the start of the next step, or the address of the next event. */
typedef uint32_t trace_step;

static inline uint32_t trace_step_block(trace_step step)
{
	return step >> 1;
}

static inline bool trace_step_taken(trace_step step)
{
	return step & 1;
}

/* An effect is what a profile needs of a step, in four bytes. The flags are set only if taken. */
#define TRACE_EFFECT_INSTRUCTIONS 0x00ffffffU
#define TRACE_EFFECT_INDIRECT (1U << 28)
#define TRACE_EFFECT_EXCEPTION_RETURN (1U << 29)
#define TRACE_EFFECT_RETURN (1U << 30)
#define TRACE_EFFECT_CALL (1U << 31)

enum trace_event_kind {
	/* `context`: reported when it changes, and first after a reset. */
	TRACE_EVENT_CONTEXT,
	TRACE_EVENT_TIMESTAMP, /* `value` */
	TRACE_EVENT_CYCLES,    /* `value` cycles since the last such event */
	/* `value` is the protocol's number for it, `address` the preferred return address. */
	TRACE_EVENT_EXCEPTION,
	/* Only where the protocol has a packet for it; see also TRACE_END_EXCEPTION_RETURN. */
	TRACE_EVENT_EXCEPTION_RETURN,
	/* Tracing was off, as a filter or the driver asked: the next step does not follow on. */
	TRACE_EVENT_TRACE_ON,
	TRACE_EVENT_GAP, /* `cause`, and `address` where code is at fault */
	/* A Q element: `value` instructions (0 if not counted) ran along a path that is unknown. */
	TRACE_EVENT_UNKNOWN_PATH,
	TRACE_EVENT_TRANSACTION_START,
	TRACE_EVENT_TRANSACTION_COMMIT,
	TRACE_EVENT_TRANSACTION_FAIL,
	TRACE_EVENT_MARKER,	     /* an event packet or trigger; `value` is its bit mask */
	TRACE_EVENT_INSTRUMENTATION, /* TRCIT wrote `value` */
	/* The cache is full. After this batch all block indices are void and get reused: collect
	 * whatever is kept per block or step. Not part of the trace. */
	TRACE_EVENT_CACHE_FLUSH,
};

enum trace_gap_cause {
	TRACE_GAP_NO_CODE,    /* the reader has nothing at `address` */
	TRACE_GAP_MISMATCH,   /* the code at `address` cannot have given this trace */
	TRACE_GAP_BAD_PACKET, /* decoding resumes at the next sync */
	TRACE_GAP_OVERFLOW,   /* the source's buffer overflowed */
	TRACE_GAP_TRUNCATED,  /* the trace ends inside a packet */
	TRACE_GAP_NO_SYNC,    /* `value` bytes came before the first sync, or there was none */
	TRACE_GAP_SPECULATION,
	TRACE_GAP_RETURN_UNKNOWN, /* the return stack's entry was pushed during an earlier gap */
	TRACE_GAP_UNSUPPORTED_ISA,
};

struct trace_event {
	enum trace_event_kind kind;
	enum trace_gap_cause cause;
	uint64_t offset; /* of the packet, in the source's own bytes */
	uint64_t value;
	uint64_t address;
	bool has_address;
	struct trace_context context; /* the current one, in every event */
};

/* All of it is borrowed until the next call on the flow. */
struct trace_batch {
	const trace_step *steps;
	size_t count;			  /* may be 0 */
	const struct trace_event *event;  /* what came after the steps, or NULL */
	const struct trace_block *blocks; /* by trace_step_block() */
	const uint32_t *effects;	  /* by step */
	/* Indices are below this. It only grows until a flush; index 0 is never used. */
	uint32_t block_count;
};

struct trace_flow;

/* `max_blocks` caps the cache; 0 means the default. Returns NULL when out of memory. */
struct trace_flow *trace_flow_new(const struct trace_config *config, trace_read_fn *read,
				  void *reader, uint32_t max_blocks);
void trace_flow_free(struct trace_flow *flow);

/* Starts on unrelated bytes, the first of which has this offset. Blocks and the space stay. */
void trace_flow_reset(struct trace_flow *flow, uint64_t offset);
/* The same for another source, which then shares the cached blocks and their indices. Returns
 * false, changing nothing, if that source cuts code into other blocks: it needs its own flow. */
bool trace_flow_reconfigure(struct trace_flow *flow, const struct trace_config *config,
			    uint64_t offset);
/* Lends the next bytes until trace_flow_next() returns 0. */
void trace_flow_feed(struct trace_flow *flow, const uint8_t *bytes, size_t size_bytes);
/* No more bytes follow: what is held back comes out of trace_flow_next(). Reset to go on. */
void trace_flow_finish(struct trace_flow *flow);
/* Returns 1, 0 when it needs more bytes, or -ENOMEM. */
int trace_flow_next(struct trace_flow *flow, struct trace_batch *batch);

/* Says in which address space the following steps run; at first it is 0. The caller numbers the
 * spaces, and blocks are cached per number, so switching costs nothing. Code that was read under
 * a number must never change: when a mapping is replaced, use a new number. Adding code where
 * there was none needs no new number. Call it after an event, typically a context or a timestamp,
 * or before feeding: the flow never decodes past an event that it has not handed out. */
void trace_flow_set_space(struct trace_flow *flow, uint32_t space);

/* A hash of all state that affects later results, apart from the space. It is meaningful once
 * trace_flow_next() has returned 0. */
uint64_t trace_flow_digest(const struct trace_flow *flow);

/* A phrase such as "no code at this address". */
const char *trace_gap_text(enum trace_gap_cause cause);
/* A word such as "irq" for the `value` of an exception event. */
const char *trace_exception_name(const struct trace_config *config, uint64_t number);

#endif

/* One thread's call stack, rebuilt from how control leaves each block and where it arrives.
 *
 * A frame is a caller. The running function has none, so a tail call or a PLT stub just replaces
 * it, as an unwinder would see it. */
#ifndef TRACE_CALL_STACK_H
#define TRACE_CALL_STACK_H

#include "trace/labels.h"
#include "trace/walker.h"

struct call_frame {
	uint64_t return_address;
	uint32_t function;
	uint32_t node; /* the user's */
	bool exception;
	bool kernel;
};

enum call_transfer {
	TRANSFER_PLAIN, /* needs no thought */
	TRANSFER_JUMP,	/* indirect: it may be a longjmp, or the catch of an exception */
	TRANSFER_RETURN,
	TRANSFER_EXCEPTION,
	TRANSFER_EXCEPTION_RETURN,
	TRANSFER_UNSEEN, /* code ran that was filtered out or is missing */
	TRANSFER_LOST,	 /* trace is missing, so nothing is known */
};

/* All zero is a thread of which nothing has been seen. */
struct call_stack {
	ARRAY(struct call_frame) frames;
	struct call_frame running; /* its function is zero if control has left it */
	enum call_transfer pending;
	/* Where it was last seen. */
	const struct capture_source *source;
	uint64_t to_order, timestamp;
	uint32_t program;
};

enum call_outcome {
	CALLS_KNOWN,
	CALLS_PAST_START, /* it came back to a caller that was never seen */
	CALLS_FORGOTTEN,  /* the stack is now empty, and what lies below it is unknown */
};

/* Where a thread is seen, from a walker. */
struct call_sighting {
	struct trace_thread thread;
	const struct capture_source *source;
	uint64_t from_order, to_order;
	uint64_t timestamp; /* the trace's own, from while the thread ran here; zero if unknown */
};

static inline struct call_sighting call_sighting_of(const struct walker *walker)
{
	return (struct call_sighting){ .thread = walker->thread,
				       .source = walker->source,
				       .from_order = walker->segment.from_order,
				       .to_order = walker->segment.to_order };
}

/* Tells threads apart. Every CPU has an idle task, and all of those have the number zero. */
static inline uint64_t call_sighting_key(const struct call_sighting *sighting)
{
	uint32_t tid = sighting->thread.tid;

	return tid && tid != UINT32_MAX ? tid : (sighting->source->cpu + 1ULL) << 32 | tid;
}

/* Whether an event matters to call stacks. */
bool call_event_matters(const struct trace_event *event);

/* Notes where the thread is seen. Returns true if it runs a new program, with an empty stack. */
bool call_stack_see(struct call_stack *stack, const struct call_sighting *sighting);
/* Control arrives at a block. */
enum call_outcome call_stack_arrive(struct call_stack *stack, uint64_t address,
				    struct block_label label);

/* These return 0 or -ENOMEM. */
int call_stack_push(struct call_stack *stack, struct call_frame frame);
/* Control leaves the running function's block, which ends at `end`, by a step with this effect. */
int call_stack_leave(struct call_stack *stack, uint32_t effect, uint64_t end);
int call_stack_event(struct call_stack *stack, enum trace_event_kind kind, unsigned int cause,
		     uint64_t address);

#endif

/* Elements are what packets mean, in terms common to all protocols. They wait in a queue until
 * the trace commits them. */
#ifndef TRACE_ELEMENTS_H
#define TRACE_ELEMENTS_H

#include "trace/flow.h"
#include "trace/parser.h"

enum trace_element_kind {
	TRACE_ELEMENT_ATOMS,	    /* `count` of them in `value`, one for each waypoint */
	TRACE_ELEMENT_INSTRUCTIONS, /* ETMv3: the same, one for each instruction */
	TRACE_ELEMENT_CANCEL,	    /* ETMv3: the last instruction did not complete */
	TRACE_ELEMENT_CYCLES,	    /* ETMv3: `value` cycles, to be reported with the block */
	TRACE_ELEMENT_TARGET,	    /* where the last branch went */
	TRACE_ELEMENT_ADDRESS,	    /* where execution is now, however it got there */
	TRACE_ELEMENT_CONTEXT,
	TRACE_ELEMENT_EXCEPTION, /* execution reached the address, if there is one */
	TRACE_ELEMENT_Q,	 /* `value` instructions, and then the address */
	TRACE_ELEMENT_SOURCE,	 /* the next branch to be taken is at the address */
	TRACE_ELEMENT_REACHED,	 /* PTM: the instruction at the address ran */
	TRACE_ELEMENT_SYNC,	 /* the return stack is empty */
	TRACE_ELEMENT_LOST,	 /* the address is no longer known */
	TRACE_ELEMENT_EVENT,	 /* `event`, with `cause` and `value` */
	TRACE_ELEMENT_NOTHING,	 /* only takes part in speculation */
};

struct trace_element {
	uint64_t offset;
	uint64_t value;
	struct trace_location location;
	struct trace_context context;
	uint32_t count; /* of atoms or other P0 elements, which are what the trace commits */
	uint8_t kind;
	uint8_t event;
	uint8_t cause;
	bool has_address;
};

#define TRACE_QUEUE_ELEMENTS 2048

struct trace_queue {
	uint32_t first; /* `first` and `end` only grow; they wrap around the items */
	uint32_t end;
	uint64_t committed;   /* so many P0 elements at the front can be followed */
	uint64_t speculative; /* and so many come after them */

	bool started;  /* by trace info or an I-sync */
	bool reported; /* what comes before the start is covered by a gap already */
	uint64_t skipped_bytes;
	bool has_waiting; /* an exception or Q whose address is in a later packet */
	bool waiting_at_target;
	bool held_return; /* ETMv3: an exception return that an exception may still cancel */
	struct trace_element waiting;
	struct trace_element items[TRACE_QUEUE_ELEMENTS];
};

void trace_queue_reset(struct trace_queue *queue);
/* Call these only when trace_queue_front() has nothing. */
void trace_queue_packet(struct trace_queue *queue, const struct trace_config *config,
			const struct trace_packet *packet);
void trace_queue_finish(struct trace_queue *queue, uint64_t offset);
uint64_t trace_queue_digest(const struct trace_queue *queue);

static inline struct trace_element *trace_queue_at(struct trace_queue *queue, uint32_t position)
{
	return &queue->items[position % TRACE_QUEUE_ELEMENTS];
}

/* The oldest element, if it can no longer be cancelled. */
static inline struct trace_element *trace_queue_front(struct trace_queue *queue)
{
	struct trace_element *element = trace_queue_at(queue, queue->first);

	return queue->first != queue->end && (!element->count || queue->committed) ? element : NULL;
}

#endif

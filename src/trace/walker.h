/* Decoding pieces: a flow that knows which thread runs, in which address space, and when. */
#ifndef TRACE_WALKER_H
#define TRACE_WALKER_H

#include "trace/flow.h"
#include "trace/pieces.h"

/* Causes of gaps that only a capture knows, after those of enum trace_gap_cause. */
enum {
	WALKER_GAP_LOST = 14,	   /* a buffer overran */
	WALKER_GAP_AMBIGUOUS = 15, /* the code changed, and the trace has no time to say when */
	WALKER_GAP_CAUSES
};

const char *walker_gap_text(unsigned int cause);

/* The public members describe the steps of the latest batch, and so stand before its event. */
struct walker {
	const struct capture_source *source;
	struct capture_segment segment;
	struct trace_thread thread;
	uint32_t space;
	uint64_t time_ns;	       /* from the latest timestamp, or zero */
	const struct mapping *missing; /* what a gap without code lies in, or NULL */
	uint32_t index;		       /* among its pool's walkers */
	uint32_t generation;	       /* changes when block indices are reused; never zero */

	struct capture *capture;
	struct trace_flow *flow;
	struct trace_context context;
	struct trace_event event;
	bool has_context, event_pending, finish_pending, loss_pending;
	uint64_t end_offset;
	uint32_t lane;
	bool busy; /* in the middle of that lane */
};

/* Walkers outlive their pieces, so that blocks are decoded once. All zero is an empty pool. */
struct walkers {
	ARRAY(struct walker *) list;
};

/* Returns the walker that is in the middle of a lane, or NULL. */
struct walker *walkers_in_lane(const struct walkers *pool, uint32_t lane);
/* Returns a walker that has been through the piece's priming, or NULL when out of memory. */
struct walker *walkers_start(struct walkers *pool, struct capture *capture,
			     const struct piece *piece);
void walkers_free(struct walkers *pool);

/* Lends the walker a piece until walker_next() returns 0. */
void walker_feed(struct walker *walker, const struct piece *piece);
/* Like trace_flow_next(). */
int walker_next(struct walker *walker, struct trace_batch *batch);
/* Like trace_flow_digest(), with the thread and the space. */
uint64_t walker_digest(const struct walker *walker);
/* The time for a sample: by the trace if its clock is the recording's, else the segment's end. */
uint64_t walker_sample_time(const struct walker *walker);

/* A whole capture on one thread. All zero, with the splitter's capture, stands at the start. */
struct playback {
	struct capture *capture;
	struct splitter splitter;
	struct walkers pool;
	struct piece piece;
	struct walker *walker; /* that gave the latest batch */
	bool restarted;	       /* that batch is the first of a `first` piece */
};

static inline struct playback playback_of(struct capture *capture)
{
	return (struct playback){ .capture = capture, .splitter.capture = capture };
}

/* Returns 1, 0 at the end, or a negative errno. */
int playback_next(struct playback *playback, struct trace_batch *batch, struct sonde_error *error);
void playback_free(struct playback *playback);

#endif

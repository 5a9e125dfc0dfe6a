/* Puts the logs of several CPUs into the order of their timestamps, so that a thread which moves
 * between CPUs keeps its stack.
 *
 * A slice of a log runs from one sighting to the next. Slices wait here, as another CPU's piece may
 * come later and hold earlier ones. When too many wait, the oldest go on to the tree. */
#ifndef TRACE_CALL_MERGE_H
#define TRACE_CALL_MERGE_H

#include "trace/call_tree.h"

/* All zero, with a tree, is empty. */
struct call_merge {
	struct trace_tree *tree;
	ARRAY(struct waiting_slice) slices;
	ARRAY(uint64_t) lane_timestamps; /* of each lane's last slice */
	uint64_t latest_timestamp, sequence;
	size_t held_bytes;
};

/* Logs come in the order of their pieces. The log may be taken over and left all zero. These return
 * 0 or -ENOMEM. */
int call_merge_add(struct call_merge *merge, const struct piece *piece, struct call_log *log);
int call_merge_finish(struct call_merge *merge);
void call_merge_free(struct call_merge *merge);

#endif

/* What one piece of trace did to call stacks, worked out without knowing the stacks at its start.
 *
 * A stretch of execution in which every return matches a call of the same stretch becomes a small
 * tree of counts. Everything else is left, in order, to the call tree, which has the real stacks.
 */
#ifndef TRACE_CALL_LOG_H
#define TRACE_CALL_LOG_H

#include "trace/call_stack.h"

/* Instructions that ran under a label, called from the parent. A stretch's first node is its root:
 * that has no label, and stands for the callers. */
struct log_node {
	uint32_t parent, label;
	uint64_t instructions;
};

enum log_entry_kind {
	LOG_SIGHTING,
	LOG_EVENT,
	LOG_STRETCH,
};

struct log_stretch {
	uint64_t start, end; /* of its first block and of its last */
	const struct mapping *mapping;
	struct block_label first, last;
	uint32_t last_node, last_effect;
	uint32_t node_count, frame_count; /* the frames are calls that have not returned */
};

struct log_entry {
	enum log_entry_kind kind;
	union {
		struct {
			struct call_sighting sighting;
			uint64_t time_ns;
		};
		struct {
			enum trace_event_kind event;
			unsigned int cause;
			uint64_t address;
		};
		struct log_stretch stretch;
	};
};

/* All zero is an empty log. */
struct call_log {
	ARRAY(struct log_entry) entries;
	ARRAY(struct log_node) nodes;
	ARRAY(struct call_frame) frames;
};

/* Some of a log's entries, from a sighting on, and where their nodes and frames start. */
struct log_slice {
	size_t first_entry, end_entry;
	size_t first_node, first_frame;
};

void call_log_free(struct call_log *log);

struct call_logger;

/* With `timed`, each timestamp gives a new sighting. Returns NULL when out of memory. */
struct call_logger *call_logger_new(struct trace_labels *labels, bool timed);
void call_logger_free(struct call_logger *logger);

/* Empties the log, and writes to it until call_logger_end(). A logger serves one pool of walkers.
 */
void call_logger_begin(struct call_logger *logger, struct call_log *log);
/* Adds the batch's instructions to *instructions. Returns 0 or -ENOMEM. */
int call_logger_add(struct call_logger *logger, const struct walker *walker,
		    const struct trace_batch *batch, uint64_t *instructions);
int call_logger_end(struct call_logger *logger);

#endif

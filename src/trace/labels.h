/* Labels: the places that an exact profile tells apart. Blocks that no view could tell apart share
 * one, so that most steps need no more than an addition. Numbers depend on which thread came
 * first, so nothing may be ordered by them. */
#ifndef TRACE_LABELS_H
#define TRACE_LABELS_H

#include "trace/capture.h"

#define LABEL_NONE 0

struct trace_label {
	const struct mapping *mapping;
	uint64_t address;
	/* Of the one block that it stands for. Zero if it stands for any instructions that are in
	 * the same function, and the same inlined calls, as the one at `address`. */
	uint32_t instructions, size_bytes;
	uint8_t isa;
};

struct block_label {
	uint32_t label;
	uint32_t function : 27; /* zero without a symbol */
	uint32_t at_entry : 1;	/* the block starts the function */
	uint32_t kernel : 1;
	uint32_t shared : 1; /* other blocks may have this label */
	/* If the block that comes next, either way, has a shared label, it is this one. */
	uint32_t same_after : 1;
	uint32_t same_if_taken : 1;
};

/* All zero, with a capture, is an empty set. */
struct trace_labels {
	struct capture *capture;
	bool by_address, by_inlining;
	ARRAY(struct trace_label) list;
	struct table index, functions;
	/* New blocks tend to lie in the function of the one before. */
	const struct symbol *last_symbol;
	uint32_t last_function, last_label;
	const struct image *last_image;
	bool last_is_plain; /* no other symbol starts within it and runs to its end */
};

/* Labels some blocks, under the capture's lock. Returns 0 or -ENOMEM. */
int trace_labels_assign(struct trace_labels *labels, const struct trace_block *blocks, size_t count,
			struct block_label *assigned);
void trace_labels_free(struct trace_labels *labels);

#endif

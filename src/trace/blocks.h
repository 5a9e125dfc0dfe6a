/* The cache of blocks: each is read and classified once, and linked to its successors. */
#ifndef TRACE_BLOCKS_H
#define TRACE_BLOCKS_H

#include "trace/flow.h"
#include "trace/parser.h"

/* A link is the not-taken step of the block that follows a step, or one of these. */
#define TRACE_LINK_UNKNOWN (1U << 30)
#define TRACE_LINK_INDIRECT (1U << 31)

/* The cache may overshoot its cap by a batch, and indices must leave room for those marks. */
#define TRACE_MOST_BLOCKS (1U << 24)

struct trace_target {
	uint64_t address;
	uint32_t space;
	uint32_t tagged_block; /* the index times four, plus the instruction set; 0 if unused */
};

struct trace_blocks {
	trace_read_fn *read;
	void *reader;
	unsigned int optional_waypoints;
	bool trust_code;
	uint32_t space;
	bool out_of_memory;

	/* What the hot loops read is in arrays of its own, to fit more of it in the CPU's caches.
	 */
	struct trace_block *items;
	uint32_t *links;   /* by step */
	uint32_t *effects; /* by step */
	uint32_t count;
	uint32_t capacity;

	uint32_t *slots; /* a hash table of indices, with twice the capacity */
	/* A hash table of the blocks that the trace has named, if they end at a waypoint. */
	struct trace_target *targets;
	uint32_t target_count;
	unsigned int target_shift; /* 64 less the logarithm of its size */
};

/* Returns false when out of memory. The caller has set the first four fields, and zeroed the rest.
 */
bool trace_blocks_init(struct trace_blocks *blocks);
void trace_blocks_destroy(struct trace_blocks *blocks);
void trace_blocks_flush(struct trace_blocks *blocks);

/* These return an index, or 0 if there is no such block or `out_of_memory` was set. Each may move
 * the arrays. */

/* The block up to the next waypoint, or as far as there is code. */
uint32_t trace_blocks_find(struct trace_blocks *blocks, struct trace_location start);
/* The slow half of trace_blocks_enter(). */
uint32_t trace_blocks_add_target(struct trace_blocks *blocks, struct trace_location start);
/* The start of a block, up to a number of instructions or of bytes, whichever is reached first.
 * The result has no ending. */
uint32_t trace_blocks_cut(struct trace_blocks *blocks, uint32_t index, uint32_t instructions,
			  uint64_t size_bytes);

/* Where the search for an address starts. */
static inline struct trace_target *trace_blocks_target(const struct trace_blocks *blocks,
						       uint64_t address, uint32_t space)
{
	const uint64_t golden_ratio = 0x9e3779b97f4a7c15;

	return &blocks->targets[(address + space) * golden_ratio >> blocks->target_shift];
}

/* The entry of a location, or the unused one where it belongs. The table has room behind its end.
 */
static inline struct trace_target *trace_blocks_probe(const struct trace_blocks *blocks,
						      struct trace_location start, uint32_t space)
{
	struct trace_target *target = trace_blocks_target(blocks, start.address, space);

	while (((target->address ^ start.address) | (target->space ^ space) |
		((target->tagged_block & 3) ^ start.isa)) &&
	       target->tagged_block)
		target++;
	return target;
}

/* trace_blocks_find(), for a block that does reach a waypoint. */
static inline uint32_t trace_blocks_enter(struct trace_blocks *blocks, struct trace_location start)
{
	uint32_t index = trace_blocks_probe(blocks, start, blocks->space)->tagged_block >> 2;

	return __builtin_expect(index, 1) ? index : trace_blocks_add_target(blocks, start);
}

static inline bool trace_block_is_closed(const struct trace_block *block)
{
	return block->ending & (TRACE_END_DIRECT | TRACE_END_INDIRECT | TRACE_END_WAYPOINT);
}

/* Whether its last instruction can have an N atom. In T32, an IT may precede the block. */
static inline bool trace_block_can_fall_through(const struct trace_block *block)
{
	return block->isa == TRACE_T32 ||
	       block->ending & (TRACE_END_CONDITIONAL | TRACE_END_WAYPOINT);
}

static inline struct trace_location trace_block_end(const struct trace_block *block)
{
	return (struct trace_location){ block->start + block->size_bytes, block->isa };
}

/* Where execution goes on, unless by a taken indirect branch. */
static inline struct trace_location trace_block_successor(const struct trace_block *block,
							  bool taken)
{
	if (taken && block->ending & TRACE_END_DIRECT)
		return (struct trace_location){ block->target, block->target_isa };
	return trace_block_end(block);
}

#endif

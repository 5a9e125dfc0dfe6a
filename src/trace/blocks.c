#include "trace/blocks.h"

#include "base/array.h"
#include "base/table.h"
#include "trace/opcodes.h"

#define INDEX_MASK (2 * TRACE_MOST_BLOCKS - 1)

enum {
	FIRST_CAPACITY = 4096,
	FIRST_TARGET_BITS = 13,
	/* Longer stretches without a branch, or of zeros, are data or unwritten memory. */
	MAX_BLOCK_INSTRUCTIONS = 1 << 18,
	MAX_ZERO_INSTRUCTIONS = 64,
};

/* Code being read from the start of a block on. */
struct scan {
	struct trace_blocks *blocks;
	struct trace_code code;
	struct trace_block block;
	uint32_t opcode;
};

static bool read_code(struct scan *scan, uint64_t address)
{
	struct trace_blocks *blocks = scan->blocks;

	if (!blocks->read(blocks->reader, scan->block.space, address, &scan->code))
		scan->code.size_bytes = 0;
	return scan->code.size_bytes;
}

static bool start_scan(struct scan *scan, struct trace_blocks *blocks, struct trace_location start,
		       uint32_t space)
{
	*scan = (struct scan){ .blocks = blocks,
			       .block = { .start = start.address,
					  .space = space,
					  .isa = (uint8_t)start.isa,
					  .target_isa = (uint8_t)start.isa } };
	if (!read_code(scan, start.address))
		return false;
	scan->block.cookie = scan->code.cookie;
	return true;
}

/* Halfword by halfword, since an instruction may straddle two mappings. */
static bool take_halfword(struct scan *scan, uint64_t address, uint32_t *halfword)
{
	if (!scan->code.size_bytes)
		read_code(scan, address);
	if (scan->code.size_bytes < 2)
		return false;
	*halfword = load_u16(scan->code.bytes, SWAP_LITTLE_ENDIAN);
	scan->code.bytes += 2;
	scan->code.size_bytes -= 2;
	return true;
}

static bool take_instruction(struct scan *scan)
{
	struct trace_block *block = &scan->block;
	uint64_t address = trace_block_end(block).address;
	uint32_t first, second = 0;
	unsigned int size_bytes;

	if (!take_halfword(scan, address, &first))
		return false;
	size_bytes = trace_instruction_bytes(block->isa, scan->code.bytes - 2);
	if (size_bytes == 4 && !take_halfword(scan, address + 2, &second))
		return false;
	scan->opcode = block->isa == TRACE_T32 ? first << 16 | second : second << 16 | first;
	block->last_bytes = (uint8_t)size_bytes;
	block->size_bytes += size_bytes;
	block->instructions++;
	return true;
}

/* A shortcut through the bulk of the code. Returns how many instructions it took. */
static uint32_t take_ordinary_a64(struct scan *scan)
{
	size_t limit = MIN(scan->code.size_bytes / 4, MAX_BLOCK_INSTRUCTIONS);
	uint32_t count = 0;

	for (; count < limit; count++) {
		uint32_t opcode =
			load_u32(scan->code.bytes + (size_t)4 * count, SWAP_LITTLE_ENDIAN);

		if (!opcode || trace_a64_may_end_block(opcode))
			break;
	}
	if (count) {
		scan->code.bytes += (size_t)4 * count;
		scan->code.size_bytes -= (size_t)4 * count;
		scan->block.size_bytes += 4 * count;
		scan->block.instructions += count;
		scan->block.last_bytes = 4;
	}
	return count;
}

static void scan_to_waypoint(struct scan *scan)
{
	struct trace_block *block = &scan->block;
	unsigned int zeros = 0, it_left = 0;
	/* Zero is UDF in A64. In the other instruction sets it is legal, and useless. */
	unsigned int max_zeros = block->isa == TRACE_A64 ? 1 : MAX_ZERO_INSTRUCTIONS;

	while ((zeros < max_zeros || scan->blocks->trust_code) &&
	       block->instructions < MAX_BLOCK_INSTRUCTIONS) {
		struct trace_opcode_class found;

		if (block->isa == TRACE_A64 && take_ordinary_a64(scan))
			zeros = 0;
		if (!take_instruction(scan))
			return;
		found = trace_classify(block->isa, scan->opcode,
				       trace_block_end(block).address - block->last_bytes,
				       scan->blocks->optional_waypoints);
		if (found.ending) {
			block->ending = found.ending | (it_left ? TRACE_END_CONDITIONAL : 0);
			block->target = found.target;
			block->target_isa = found.target_isa;
			return;
		}
		zeros = scan->opcode ? 0 : zeros + 1;
		if (block->isa == TRACE_T32)
			it_left = it_left ? it_left - 1 : trace_it_length(scan->opcode);
	}
	block->ending = TRACE_END_RUNAWAY;
}

/* A block that was cut is told from the whole one by its size, kept where a target would be. */
static uint32_t cut_size(const struct trace_block *block)
{
	return block->ending ? 0 : (uint32_t)block->target;
}

static uint64_t hash_of(const struct trace_block *block)
{
	return hash_pair(block->start, (uint64_t)block->space << 32 | cut_size(block));
}

/* A slot holds some bits of the hash above the index, which spares most visits to other blocks. */
static uint32_t tag_of(uint64_t hash)
{
	return (uint32_t)(hash >> 32) & ~INDEX_MASK;
}

static uint32_t *slot_at(const struct trace_blocks *blocks, uint64_t position)
{
	return &blocks->slots[position & ((size_t)blocks->capacity * 2 - 1)];
}

static uint32_t look_up(const struct trace_blocks *blocks, const struct trace_block *wanted)
{
	uint64_t hash = hash_of(wanted);

	for (uint64_t at = hash; *slot_at(blocks, at); at++) {
		uint32_t index = *slot_at(blocks, at) ^ tag_of(hash);
		const struct trace_block *block = &blocks->items[index & INDEX_MASK];

		if (index <= INDEX_MASK && block->start == wanted->start &&
		    block->space == wanted->space && block->isa == wanted->isa &&
		    cut_size(block) == cut_size(wanted))
			return index;
	}
	return 0;
}

static void insert(struct trace_blocks *blocks, uint32_t index)
{
	uint64_t hash = hash_of(&blocks->items[index]), at = hash;

	while (*slot_at(blocks, at))
		at++;
	*slot_at(blocks, at) = index | tag_of(hash);
}

static bool grow(struct trace_blocks *blocks, size_t capacity)
{
	struct trace_block *items = reallocarray(blocks->items, capacity, sizeof(*items));
	uint32_t *links = reallocarray(blocks->links, 2 * capacity, sizeof(*links));
	uint32_t *effects = reallocarray(blocks->effects, 2 * capacity, sizeof(*effects));
	uint32_t *slots = calloc(2 * capacity, sizeof(*slots));

	blocks->items = items ? items : blocks->items;
	blocks->links = links ? links : blocks->links;
	blocks->effects = effects ? effects : blocks->effects;
	if (!items || !links || !effects || !slots) {
		free(slots);
		blocks->out_of_memory = true;
		return false;
	}
	free(blocks->slots);
	blocks->slots = slots;
	blocks->capacity = (uint32_t)capacity;
	for (uint32_t index = 1; index < blocks->count; index++)
		insert(blocks, index);
	return true;
}

static uint32_t effect_when_taken(const struct trace_block *block)
{
	return block->instructions |
	       (block->ending & TRACE_END_INDIRECT ? TRACE_EFFECT_INDIRECT : 0) |
	       (block->ending & TRACE_END_EXCEPTION_RETURN ? TRACE_EFFECT_EXCEPTION_RETURN : 0) |
	       (block->ending & TRACE_END_RETURN ? TRACE_EFFECT_RETURN : 0) |
	       (block->ending & TRACE_END_CALL ? TRACE_EFFECT_CALL : 0);
}

static void store(struct trace_blocks *blocks, const struct trace_block *block)
{
	size_t step = (size_t)blocks->count * 2;

	blocks->items[blocks->count++] = *block;
	blocks->effects[step] = block->instructions;
	blocks->effects[step + 1] = effect_when_taken(block);
	blocks->links[step] = TRACE_LINK_UNKNOWN;
	blocks->links[step + 1] =
		block->ending & TRACE_END_INDIRECT ? TRACE_LINK_INDIRECT : TRACE_LINK_UNKNOWN;
}

static uint32_t add(struct trace_blocks *blocks, const struct trace_block *block)
{
	uint32_t index = blocks->count;

	if (!block->instructions || (index == blocks->capacity && !grow(blocks, (size_t)index * 2)))
		return 0;
	store(blocks, block);
	insert(blocks, index);
	return index;
}

/* With so many slots behind the hashed ones, no search can run off the end. */
static size_t most_targets(unsigned int shift)
{
	return ((size_t)1 << (64 - shift)) / 2;
}

static size_t target_slots(unsigned int shift)
{
	return most_targets(shift) * 3;
}

static bool grow_targets(struct trace_blocks *blocks, unsigned int shift)
{
	struct trace_target *old = blocks->targets;
	struct trace_target *fresh = calloc(target_slots(shift), sizeof(*fresh));

	if (!fresh) {
		blocks->out_of_memory = true;
		return false;
	}
	blocks->targets = fresh;
	blocks->target_shift = shift;
	for (size_t i = 0, left = blocks->target_count; left; i++) {
		struct trace_location start = { old[i].address, old[i].tagged_block & 3 };

		if (old[i].tagged_block) {
			*trace_blocks_probe(blocks, start, old[i].space) = old[i];
			left--;
		}
	}
	free(old);
	return true;
}

bool trace_blocks_init(struct trace_blocks *blocks)
{
	if (!grow_targets(blocks, 64 - FIRST_TARGET_BITS) || !grow(blocks, FIRST_CAPACITY))
		return false;
	store(blocks, &(struct trace_block){ 0 });
	return true;
}

void trace_blocks_destroy(struct trace_blocks *blocks)
{
	free(blocks->items);
	free(blocks->links);
	free(blocks->effects);
	free(blocks->slots);
	free(blocks->targets);
}

void trace_blocks_flush(struct trace_blocks *blocks)
{
	memset(blocks->targets, 0, sizeof(*blocks->targets) * target_slots(blocks->target_shift));
	blocks->target_count = 0;
	memset(blocks->slots, 0, sizeof(*blocks->slots) * 2 * blocks->capacity);
	blocks->count = 1;
}

uint32_t trace_blocks_find(struct trace_blocks *blocks, struct trace_location start)
{
	uint32_t index = look_up(blocks, &(struct trace_block){ .start = start.address,
								.space = blocks->space,
								.isa = (uint8_t)start.isa });
	struct scan scan;

	if (index || start.isa == TRACE_JAZELLE || !start_scan(&scan, blocks, start, blocks->space))
		return index;
	scan_to_waypoint(&scan);
	return add(blocks, &scan.block);
}

uint32_t trace_blocks_add_target(struct trace_blocks *blocks, struct trace_location start)
{
	uint32_t index = trace_blocks_find(blocks, start);

	if (!trace_block_is_closed(&blocks->items[index]))
		return 0;
	if (blocks->target_count == most_targets(blocks->target_shift) &&
	    !grow_targets(blocks, blocks->target_shift - 1))
		return 0;
	*trace_blocks_probe(blocks, start, blocks->space) =
		(struct trace_target){ start.address, blocks->space, index << 2 | start.isa };
	blocks->target_count++;
	return index;
}

uint32_t trace_blocks_cut(struct trace_blocks *blocks, uint32_t index, uint32_t instructions,
			  uint64_t size_bytes)
{
	const struct trace_block *whole = &blocks->items[index];
	struct trace_location start = { whole->start, whole->isa };
	struct scan scan;

	instructions = MIN(instructions, whole->instructions);
	if (!start_scan(&scan, blocks, start, whole->space))
		return 0;
	while (scan.block.instructions < instructions && scan.block.size_bytes < size_bytes)
		if (!take_instruction(&scan))
			return 0;
	if (!scan.block.instructions)
		return 0;
	scan.block.target = scan.block.size_bytes;
	index = look_up(blocks, &scan.block);
	return index ? index : add(blocks, &scan.block);
}

/* The fast path. Nearly all of an ETMv4 trace is atoms and branch targets, and a loop that takes
 * them one by one is slow for two reasons: the CPU mispredicts where each packet and each run of
 * atoms ends, and it waits for each block's link before it can load the next. So a sprint makes two
 * passes. The first turns packets into one token per atom without looking at any link. The second
 * turns them into steps in place, with no branch that depends on them, and in several lanes at
 * once.
 *
 * A token is the atom in bit 0. After an address it also holds the step that starts there, and
 * TRACE_LINK_INDIRECT. So a link XOR the next token is the next step, and has a mark left over
 * exactly when something is unusual. Whatever is unusual and more than a missing link calls the
 * sprint off, and the ordinary path takes the same bytes and reports what is wrong with them. */
#include "base/array.h"
#include "trace/follow.h"

#define MARKS (TRACE_LINK_INDIRECT | TRACE_LINK_UNKNOWN)

enum {
	LANES = 4,
	MIN_LANE_STEPS = 16,
	USUAL_ATOMS = 8,
	MIN_REACH_BYTES = 16
};
/* A header, an address and one packet of atoms. */
enum {
	LONGEST_BYTES = ETM4_MAX_ADDRESS_BYTES + 2
};

struct sprint {
	size_t count; /* of tokens */
	size_t jump_count;
	size_t size_bytes;
	struct trace_location recent[TRACE_ADDRESS_HISTORY];
};

void trace_sprint_prepare(struct trace_atom_words *atom_words)
{
	for (unsigned int row = 0; row < COUNT_OF(atom_words->counts); row++) {
		struct etm4_atoms atoms = etm4_atoms_of((uint8_t)(ETM4_FIRST_ATOMS + row));

		atom_words->counts[row] = atoms.count;
		for (unsigned int i = 0; i < atoms.count; i++)
			atom_words->words[row][i] = bit_of(atoms.pattern, i);
	}
}

static inline uint32_t *put_atoms(const struct trace_atom_words *atom_words, uint8_t header,
				  uint32_t *tokens)
{
	const uint32_t *words = atom_words->words[header - ETM4_FIRST_ATOMS];
	size_t count = atom_words->counts[header - ETM4_FIRST_ATOMS];

	memcpy(tokens, words, USUAL_ATOMS * sizeof(*words));
	if (__builtin_expect(count > USUAL_ATOMS, 0))
		memcpy(tokens, words, ETM4_MAX_ATOMS * sizeof(*words));
	return tokens + count;
}

/* The input starts with atoms, and the sprint ends with atoms: it takes an address only together
 * with the atoms after it. Packets start before `limit_bytes`. */
static __attribute__((noinline)) void make_tokens(struct trace_flow *flow, size_t limit_bytes,
						  struct sprint *sprint)
{
	const struct trace_atom_words *atom_words = &flow->atom_words;
	const uint8_t *start = flow->parser.input, *at = start, *limit = start + limit_bytes;
	uint32_t *tokens = flow->steps + flow->step_count, *out = tokens;
	const uint32_t *full = flow->steps + TRACE_BATCH_STEPS;
	struct trace_location *recent = sprint->recent;
	struct trace_jump *jump = flow->jumps;

	memcpy(recent, flow->parser.history.recent, sizeof(sprint->recent));
	while (at < limit && out < full) {
		struct trace_location target;
		int size;

		if (*at >= ETM4_FIRST_ATOMS) {
			out = put_atoms(atom_words, *at++, out);
			continue;
		}
		size = etm4_address(*at, at + 1, recent, &target);
		if (size < 0 || at[size + 1] < ETM4_FIRST_ATOMS)
			break;
		etm4_remember(recent, target);
		__builtin_prefetch(
			trace_blocks_target(&flow->blocks, target.address, flow->blocks.space));
		jump->address = target.address;
		jump->isa = (uint8_t)target.isa;
		jump->token = (uint16_t)(out - tokens);
		jump++->at_byte = (uint16_t)(at - start);
		out = put_atoms(atom_words, at[size + 1], out);
		at += size + 2;
	}
	sprint->count = (size_t)(out - tokens);
	sprint->jump_count = (size_t)(jump - flow->jumps);
	sprint->size_bytes = (size_t)(at - start);
}

/* Puts the block of each address into its token. Returns the first that has none, or NULL. */
static const struct trace_jump *resolve_jumps(struct trace_flow *flow, size_t count)
{
	uint32_t *tokens = flow->steps + flow->step_count;
	bool aarch64 = flow->position.context.aarch64;

	for (const struct trace_jump *jump = flow->jumps; jump < flow->jumps + count; jump++) {
		struct trace_location target = { jump->address, jump->isa };
		uint32_t step = trace_blocks_enter(&flow->blocks, etm4_locate(target, aarch64)) * 2;

		if (!step)
			return jump;
		__builtin_prefetch(&flow->blocks.links[step]);
		tokens[jump->token] |= step | TRACE_LINK_INDIRECT;
	}
	return NULL;
}

/* Where code is often missing, long sprints would mostly be read in vain. So the reach shrinks
 * when that happens, and grows again when it does not. */
static void read_ahead(struct trace_flow *flow, struct sprint *sprint)
{
	size_t limit_bytes =
		MIN(flow->parser.input_bytes - (LONGEST_BYTES - 1), flow->sprint_bytes);
	const struct trace_jump *unknown;

	flow->sprint_bytes = MIN(flow->sprint_bytes * 2 + MIN_REACH_BYTES, UINT16_MAX);
	do {
		make_tokens(flow, MAX(limit_bytes, 1), sprint);
		unknown = resolve_jumps(flow, sprint->jump_count);
		if (unknown)
			limit_bytes = flow->sprint_bytes = unknown->at_byte;
	} while (unknown);
}

static bool is_possible(const struct trace_blocks *blocks, trace_step step)
{
	return trace_step_taken(step) ||
	       trace_block_can_fall_through(&blocks->items[trace_step_block(step)]);
}

/* The step after `step` where link and token leave a mark, or 0 to call the sprint off. */
static __attribute__((noinline)) trace_step mend(struct trace_blocks *blocks, trace_step step,
						 uint32_t token)
{
	uint32_t link = blocks->links[step];

	if (link == TRACE_LINK_INDIRECT || !is_possible(blocks, step))
		return 0;
	if (link == TRACE_LINK_UNKNOWN) {
		const struct trace_block *block = &blocks->items[trace_step_block(step)];
		uint32_t index = trace_blocks_find(
			blocks, trace_block_successor(block, trace_step_taken(step)));

		if (!trace_block_is_closed(&blocks->items[index]))
			return 0;
		link = blocks->links[step] = index * 2;
	}
	/* With branch broadcast, an address follows a direct branch too. */
	if (token & TRACE_LINK_INDIRECT && (token & ~(MARKS | 1)) != link)
		return 0;
	return link | (token & 1);
}

/* Turns the tokens from `at` up to `end` into steps, given the step before. */
static bool run_lane(struct trace_blocks *blocks, uint32_t *at, const uint32_t *end)
{
	for (trace_step step = at[-1]; at < end; at++) {
		trace_step next = blocks->links[step] ^ *at;

		if (__builtin_expect(next & MARKS, 0))
			next = mend(blocks, step, *at);
		if (!next)
			return false;
		*at = step = next;
	}
	return true;
}

/* Lanes start at addresses, where a step does not depend on the one before. Returns the length of
 * the shortest. */
static size_t choose_lanes(const uint32_t *tokens, size_t count, size_t starts[LANES + 1])
{
	size_t shortest = count;

	starts[LANES] = count;
	for (size_t lane = LANES; lane--;) {
		size_t start = count / LANES * lane;

		while (start < starts[lane + 1] && !(tokens[start] & TRACE_LINK_INDIRECT))
			start++;
		starts[lane] = start;
		shortest = MIN(shortest, starts[lane + 1] - start);
	}
	return shortest;
}

/* The hottest loop. It stops before the first row of tokens that leaves a mark, and has no calls,
 * so that all its lanes stay in registers. */
static __attribute__((noinline)) size_t run_rows(const uint32_t *links, uint32_t *const *lanes,
						 size_t row, size_t rows)
{
	uint32_t *lane_0 = lanes[0], *lane_1 = lanes[1], *lane_2 = lanes[2], *lane_3 = lanes[3];
	trace_step step_0 = lane_0[row - 1], step_1 = lane_1[row - 1];
	trace_step step_2 = lane_2[row - 1], step_3 = lane_3[row - 1];

	for (; row < rows; row++) {
		step_0 = links[step_0] ^ lane_0[row];
		step_1 = links[step_1] ^ lane_1[row];
		step_2 = links[step_2] ^ lane_2[row];
		step_3 = links[step_3] ^ lane_3[row];
		if ((step_0 | step_1 | step_2 | step_3) & MARKS)
			break;
		lane_0[row] = step_0;
		lane_1[row] = step_1;
		lane_2[row] = step_2;
		lane_3[row] = step_3;
	}
	return row;
}

static bool run_side_by_side(struct trace_blocks *blocks, uint32_t *const *lanes, size_t rows)
{
	for (size_t row = 1; (row = run_rows(blocks->links, lanes, row, rows)) < rows; row++)
		for (size_t lane = 0; lane < LANES; lane++)
			if (!run_lane(blocks, lanes[lane] + row, lanes[lane] + row + 1))
				return false;
	return true;
}

static bool make_steps(struct trace_blocks *blocks, uint32_t *tokens, size_t count)
{
	size_t starts[LANES + 1];
	size_t rows =
		count >= (size_t)LANES * MIN_LANE_STEPS ? choose_lanes(tokens, count, starts) : 0;
	uint32_t *lanes[LANES];

	if (rows < MIN_LANE_STEPS) {
		tokens[0] &= ~MARKS;
		return run_lane(blocks, tokens + 1, tokens + count);
	}
	for (size_t lane = 0; lane < LANES; lane++) {
		lanes[lane] = tokens + starts[lane];
		*lanes[lane] &= ~MARKS;
	}
	if (!run_side_by_side(blocks, lanes, rows))
		return false;
	/* Each lane also takes the first token of the next, which checks the branch to it. */
	for (size_t lane = 0; lane < LANES; lane++) {
		if (lane + 1 < LANES)
			*lanes[lane + 1] |= TRACE_LINK_INDIRECT;
		if (!run_lane(blocks, lanes[lane] + rows,
			      tokens + MIN(starts[lane + 1] + 1, count)))
			return false;
	}
	return true;
}

static bool can_sprint(const struct trace_flow *flow)
{
	const struct trace_parser *parser = &flow->parser;
	const struct trace_position *position = &flow->position;

	return parser->input_bytes >= LONGEST_BYTES && parser->input[0] >= ETM4_FIRST_ATOMS &&
	       trace_is_etm4(&parser->config) && !parser->config.max_speculation &&
	       !parser->config.return_stack && !parser->held_bytes &&
	       parser->offset >= flow->sprint_from_offset && flow->queue.started &&
	       !flow->queue.has_waiting && position->has_context &&
	       (position->certainty == TRACE_PC_GIVEN || position->certainty == TRACE_PC_INFERRED);
}

bool trace_sprint(struct trace_flow *flow)
{
	trace_step *steps = &flow->steps[flow->step_count];
	uint32_t first =
		can_sprint(flow) ? trace_blocks_enter(&flow->blocks, flow->position.pc) : 0;
	struct sprint sprint;

	if (!first)
		return false;
	read_ahead(flow, &sprint);
	steps[0] |= first * 2 | TRACE_LINK_INDIRECT;
	if (!make_steps(&flow->blocks, steps, sprint.count) ||
	    !is_possible(&flow->blocks, steps[sprint.count - 1])) {
		flow->sprint_from_offset = flow->parser.offset + sprint.size_bytes;
		return false;
	}
	flow->step_count += sprint.count;
	trace_follow_leave(flow, steps[sprint.count - 1]);
	memcpy(flow->parser.history.recent, sprint.recent, sizeof(sprint.recent));
	trace_parser_skip(&flow->parser, sprint.size_bytes);
	return true;
}

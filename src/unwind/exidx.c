#include "unwind/exidx.h"

#include "unwind/layout.h"

#define WORD_BYTES 4
#define ENTRY_BYTES 8
#define EXIDX_CANTUNWIND 1
#define COMPACT_MODEL 0x80000000U
#define PROGRAM_MAX_BYTES 64
#define FRAME_MAX_BYTES (1 << 28)

enum {
	OP_VSP_SUB = 0x40,
	OP_POP_MASK = 0x80,
	OP_VSP_FROM_REGISTER = 0x90,
	OP_POP_RANGE = 0xa0,
	OP_FINISH = 0xb0,
	OP_POP_LOW_MASK = 0xb1,
	OP_VSP_ADD_LARGE = 0xb2,
	OP_POP_VFP_X = 0xb3,
	OP_POP_VFP_X_D8 = 0xb8,
	OP_POP_VFP_D16 = 0xc8,
	OP_POP_VFP = 0xc9,
	OP_POP_VFP_D8 = 0xd0,
};
#define VSP_ADD_LARGE_BASE 0x204
#define VFP_BYTES 8

struct program {
	uint8_t bytes[PROGRAM_MAX_BYTES];
	size_t size_bytes;
};

/* The virtual stack pointer is a register plus an offset, and so is every slot. */
struct virtual_stack {
	unsigned int base;
	int64_t vsp;
	uint32_t popped;
	int32_t slots[ARM_PC + 1];
};

static uint32_t prel31_target(uint32_t place, uint32_t word)
{
	return place + (uint32_t)((int32_t)(word << 1) >> 1);
}

static bool word_at(Elf *elf, uint32_t address, uint32_t *word)
{
	struct cursor cursor = layout_at_address(elf, address);

	*word = cursor_u32(&cursor);
	return !cursor.overrun;
}

/* Returns the address of the second word of the last entry at or below `address`, or zero. */
static uint32_t find_entry(Elf *elf, uint64_t address)
{
	GElf_Phdr segment;
	struct cursor table;
	size_t low = 0, high;

	if (!layout_segment(elf, PT_ARM_EXIDX, &segment))
		return 0;
	table = layout_at_address(elf, segment.p_vaddr);
	high = MIN(segment.p_filesz, cursor_left(&table)) / ENTRY_BYTES;
	while (low < high) {
		size_t middle = low + (high - low) / 2, at = middle * ENTRY_BYTES;

		if (prel31_target(segment.p_vaddr + at, load_u32(table.at + at, table.swap)) <=
		    address)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? segment.p_vaddr + low * ENTRY_BYTES - WORD_BYTES : 0;
}

static void add_bytes(struct program *program, uint32_t word, unsigned int count)
{
	while (count--)
		program->bytes[program->size_bytes++] = word >> (8 * count);
}

static bool load_program(Elf *elf, uint32_t place, struct program *program)
{
	unsigned int more_words = 0;
	uint32_t word;

	if (!word_at(elf, place, &word) || word == EXIDX_CANTUNWIND)
		return false;
	if (!(word & COMPACT_MODEL)) {
		place = prel31_target(place, word);
		if (!word_at(elf, place, &word))
			return false;
	}
	if (!(word & COMPACT_MODEL)) {
		/* A personality routine. Those of GCC and LLVM keep their instructions after it. */
		place += WORD_BYTES;
		if (!word_at(elf, place, &word))
			return false;
		more_words = word >> 24;
		add_bytes(program, word, 3);
	} else if (word >> 24 == COMPACT_MODEL >> 24) {
		add_bytes(program, word, 3);
	} else {
		more_words = word >> 16 & 0xff;
		add_bytes(program, word, 2);
	}
	while (more_words--) {
		place += WORD_BYTES;
		if (program->size_bytes + WORD_BYTES > PROGRAM_MAX_BYTES ||
		    !word_at(elf, place, &word))
			return false;
		add_bytes(program, word, WORD_BYTES);
	}
	return true;
}

static bool pop(struct virtual_stack *state, uint32_t mask)
{
	state->popped |= mask;
	for (unsigned int number = 0; number <= ARM_PC; number++) {
		if (mask >> number & 1) {
			state->slots[number] = state->vsp;
			state->vsp += WORD_BYTES;
		}
	}
	return mask != 0;
}

static bool execute(struct virtual_stack *state, uint8_t op, struct cursor *rest)
{
	if (op < OP_POP_MASK) {
		state->vsp += (op & OP_VSP_SUB ? -WORD_BYTES : WORD_BYTES) * ((op & 0x3f) + 1);
	} else if (op < OP_VSP_FROM_REGISTER) {
		return pop(state, ((op & 15U) << 8 | cursor_u8(rest)) << 4);
	} else if (op < OP_POP_RANGE) {
		state->base = op & 15;
		state->vsp = 0;
		return !state->popped && state->base != ARM_PC;
	} else if (op < OP_FINISH) {
		return pop(state, ((2U << (op & 7)) - 1) << 4 | (op & 8 ? 1U << ARM_LR : 0));
	} else if (op == OP_POP_LOW_MASK) {
		return pop(state, cursor_u8(rest) & 15);
	} else if (op == OP_VSP_ADD_LARGE) {
		state->vsp +=
			VSP_ADD_LARGE_BASE + (int64_t)(uint32_t)cursor_uleb128(rest) * WORD_BYTES;
	} else if (op == OP_POP_VFP_X || op == OP_POP_VFP_D16 || op == OP_POP_VFP) {
		state->vsp += ((cursor_u8(rest) & 15) + 1) * VFP_BYTES;
		state->vsp += op == OP_POP_VFP_X ? WORD_BYTES : 0;
	} else if ((op & ~7) == OP_POP_VFP_X_D8 || (op & ~7) == OP_POP_VFP_D8) {
		state->vsp += ((op & 7) + 1) * VFP_BYTES + (op < OP_POP_VFP_D8 ? WORD_BYTES : 0);
	} else {
		return false;
	}
	return state->vsp < FRAME_MAX_BYTES && state->vsp > -FRAME_MAX_BYTES;
}

static void rule_of_state(const struct virtual_stack *state, struct rule *rule)
{
	unsigned int returns_to = state->popped >> ARM_PC & 1 ? ARM_PC : ARM_LR;

	rule->kind = RULE_STEP;
	rule->cfa = location_register(state->base, state->vsp);
	rule->return_address = location_register(ARM_LR, 0);
	for (unsigned int number = 0; number <= ARM_PC; number++) {
		struct location slot = location_at_cfa(state->slots[number] - state->vsp);

		if (!(state->popped >> number & 1))
			continue;
		if (number == returns_to)
			rule->return_address = slot;
		else
			rule_save(rule, number, slot);
	}
}

bool exidx_rule(const struct site *site, struct rule *rule)
{
	struct virtual_stack state = { .base = ARM_SP };
	struct program program = { 0 };
	Elf *elf = image_elf(site->image);
	struct cursor cursor;
	uint64_t address;
	uint32_t place;

	if (!elf || !image_link_address(site->image, site_lookup_offset(site), &address))
		return false;
	place = find_entry(elf, address);
	if (!place || !load_program(elf, place, &program))
		return false;
	cursor = cursor_over(program.bytes, program.size_bytes, false);
	while (cursor_left(&cursor) && *cursor.at != OP_FINISH)
		if (!execute(&state, cursor_u8(&cursor), &cursor) || cursor.overrun)
			return false;
	rule_of_state(&state, rule);
	/* The table describes a function's body, and not its prologue or epilogue. */
	rule->guessed = site->exact;
	return true;
}

/* Describing the blocks that QEMU translates. */
#include <stdlib.h>
#include <string.h>

#include "plugin.h"

#define NO_NUMBER UINT32_MAX

enum {
	FIRST_WIDE_PREFIX = 0xe8, /* the high byte with which a 32-bit Thumb instruction starts */
};

/* A block as it will be in the store. */
struct draft {
	struct link_block block;
	uint8_t rest[LINK_INSTRUCTIONS_MAX * (1 + LINK_INSTRUCTION_BYTES_MAX) + LINK_TEXT_BYTES];
};

static uint8_t *code_of(struct draft *draft)
{
	return draft->rest + draft->block.instructions;
}

/* What QEMU emulates without reading it, as Arm's kernel helpers, has no size. QEMU 7.2 adds to an
 * instruction's size when it peeks at the next, so sizes go by addresses where they can. */
static void copy_code(struct draft *draft, const struct qemu_plugin_tb *translated)
{
	for (size_t i = 0; i < draft->block.instructions; i++) {
		const struct qemu_plugin_insn *instruction = qemu_plugin_tb_get_insn(translated, i);
		uint64_t address = qemu_plugin_insn_vaddr(instruction);
		uint8_t *code = code_of(draft) + draft->block.size_bytes;
		size_t size_bytes = qemu_plugin_insn_size(instruction);

		if (i + 1 < draft->block.instructions)
			size_bytes =
				qemu_plugin_insn_vaddr(qemu_plugin_tb_get_insn(translated, i + 1)) -
				address;
		if (size_bytes && size_bytes <= LINK_INSTRUCTION_BYTES_MAX) {
			memcpy(code, guest_memory(address), size_bytes);
		} else {
			size_bytes = sizeof(uint32_t);
			memset(code, 0, size_bytes);
		}
		draft->rest[i] = (uint8_t)size_bytes;
		draft->block.size_bytes += size_bytes;
	}
}

static bool starts_with_any(const char *text, const char *const *starts)
{
	while (*starts && strncmp(text, *starts, strlen(*starts)) != 0)
		starts++;
	return *starts;
}

/* Whether QEMU took a word whose top byte is 0xe8 or more for one Arm instruction. */
static bool reads_as_arm(const struct qemu_plugin_insn *instruction, uint8_t top_byte)
{
	static const char *const multiples[] = { "ldm", "stm", "push", "pop", NULL };
	static const char *const others[] = { "b ",  "b\t", "bl", "v", "f",   "mc",    "mr", "ldc",
					      "stc", "svc", "pl", "d", "isb", "clrex", NULL };
	const uint8_t last_multiple = 0xe9;
	char *text = qemu_plugin_insn_disas(instruction);
	bool arm = !text || !text[0] ||
		   starts_with_any(text, top_byte <= last_multiple ? multiples : others);

	free(text);
	return arm;
}

/* The peek is at a wide Thumb instruction that crosses into the next page. */
static void drop_peeked_half(struct draft *draft, const struct qemu_plugin_insn *last)
{
	struct link_block *block = &draft->block;
	uint8_t *size_bytes = &draft->rest[block->instructions - 1];
	const uint8_t *code = code_of(draft), *end = code + block->size_bytes;
	/* With the peek, a short and a wide instruction add up to two of Arm's. */
	bool thumb = block->address % 4 || block->size_bytes != 4 * block->instructions ||
		     *size_bytes != 4;

	if ((block->address + block->size_bytes) % GUEST_PAGE_BYTES || *size_bytes == 2 ||
	    end[-1] < FIRST_WIDE_PREFIX || (*size_bytes == 4 && end[-3] >= FIRST_WIDE_PREFIX))
		return;
	for (; !thumb && code + 4 < end; code += 4) {
		if (code[1] < FIRST_WIDE_PREFIX)
			return;
	}
	if (thumb || !reads_as_arm(last, end[-1])) {
		*size_bytes -= 2;
		block->size_bytes -= 2;
	}
}

static enum link_isa arm_or_thumb(struct draft *draft)
{
	if (draft->block.address % 4 || draft->block.size_bytes != 4 * draft->block.instructions)
		return LINK_T32;
	for (size_t at = 0; at < draft->block.size_bytes; at += 4) {
		if (code_of(draft)[at + 1] < FIRST_WIDE_PREFIX)
			return LINK_A32;
	}
	return LINK_A32_OR_T32;
}

static void add_text(struct draft *draft, const struct qemu_plugin_insn *instruction)
{
	char *text = qemu_plugin_insn_disas(instruction);

	if (!text)
		return;
	draft->block.text_bytes = (uint8_t)strnlen(text, LINK_TEXT_BYTES - 1);
	memcpy(code_of(draft) + draft->block.size_bytes, text, draft->block.text_bytes);
	free(text);
}

static bool a64_accesses(uint32_t opcode)
{
	return (opcode & 0x0a000000) == 0x08000000 || /* loads and stores */
	       (opcode & 0x9e000000) == 0x84000000 || /* those of SVE */
	       (opcode & 0xfe000000) == 0xe0000000 || /* those of SME */
	       (opcode & 0xfff8f000) == 0xd5087000;   /* cache operations */
}

static bool a32_accesses(uint32_t opcode)
{
	return (opcode & 0x0c000000) == 0x04000000 || /* words and bytes */
	       (opcode & 0x0a000000) == 0x08000000 || /* multiple and coprocessor registers */
	       (opcode & 0x0e000090) == 0x00000090;   /* halves, pairs and exclusives */
}

static bool t32_accesses(uint32_t first_half)
{
	return (first_half >= 0x4800 && first_half < 0xa000) || /* short loads and stores */
	       (first_half & 0xf600) == 0xb400 ||		/* PUSH, POP */
	       (first_half & 0xf000) == 0xc000 ||		/* LDM, STM */
	       (first_half & 0xea00) == 0xe800;			/* all wide ones */
}

static bool s390x_accesses(uint8_t opcode)
{
	/* LA, and the groups of immediate, relative and register-to-register instructions. */
	static const uint8_t without_storage[] = { 0x41, 0xa5, 0xa7, 0xc0, 0xc2, 0xec };
	const uint8_t move_long = 0x0e, compare_long = 0x0f, first_with_storage = 0x40;

	if (opcode < first_with_storage)
		return opcode == move_long || opcode == compare_long;
	return !memchr(without_storage, opcode, sizeof(without_storage));
}

/* It may say so of an instruction that does not. */
static bool may_access_memory(enum link_isa isa, const uint8_t *code)
{
	uint32_t half = code[0] | (uint32_t)code[1] << 8;

	switch (isa) {
	case LINK_A64:
		return a64_accesses(half | (uint32_t)code[2] << 16 | (uint32_t)code[3] << 24);
	case LINK_A32:
		return a32_accesses(half | (uint32_t)code[2] << 16 | (uint32_t)code[3] << 24);
	case LINK_T32:
		return t32_accesses(half);
	case LINK_S390X:
		return s390x_accesses(code[0]);
	default:
		return true;
	}
}

/* An addition in line is cheap, but has one counter for all threads; later versions of the
 * interface lack it. Without it a fault is placed at the block's first access. */
static void keep_progress(struct qemu_plugin_insn *instruction, size_t distance)
{
#if PLUGIN_API_VERSION == 1
	if (!guest.threaded)
		qemu_plugin_register_vcpu_insn_exec_inline(instruction, QEMU_PLUGIN_INLINE_ADD_U64,
							   &guest.progress, distance);
#else
	(void)instruction, (void)distance;
#endif
}

static void mark_accesses(struct draft *draft, const struct qemu_plugin_tb *translated)
{
	const uint8_t *code = code_of(draft);
	size_t previous = SIZE_MAX;

	for (size_t i = 0; i < draft->block.instructions; code += draft->rest[i++]) {
		if (!may_access_memory(draft->block.isa, code))
			continue;
		if (previous == SIZE_MAX)
			draft->block.first_access = (uint16_t)i;
		else
			keep_progress(qemu_plugin_tb_get_insn(translated, i), i - previous);
		previous = i;
	}
}

static _Atomic uint32_t *known_slot(const uint8_t *bytes, size_t size_bytes)
{
	uint32_t hash = 0x811c9dc5; /* FNV-1a */

	for (size_t i = 0; i < size_bytes; i++)
		hash = (hash ^ bytes[i]) * 0x01000193;
	return &guest.link->known[(hash ^ hash >> 16) % LINK_KNOWN_SLOTS];
}

static uint32_t store(const struct draft *draft)
{
	const struct link_block *block = &draft->block;
	size_t size_bytes =
		sizeof(*block) + block->instructions + block->size_bytes + block->text_bytes;
	_Atomic uint32_t *slot = known_slot((const uint8_t *)draft, size_bytes);
	struct link *link = guest.link;
	uint32_t number = *slot - 1;
	uint64_t place;

	if (number < LINK_BLOCKS) {
		place = link->places[number] - 1;
		if (place + size_bytes <= LINK_STORE_BYTES &&
		    !memcmp(link->store + place, draft, size_bytes))
			return number;
	}
	place = atomic_fetch_add(&link->stored_bytes, size_bytes);
	if (place + size_bytes > LINK_STORE_BYTES)
		return NO_NUMBER;
	number = atomic_fetch_add(&link->block_count, 1);
	if (number >= LINK_BLOCKS)
		return NO_NUMBER;
	memcpy(link->store + place, draft, size_bytes);
	link->places[number] = (uint32_t)place + 1;
	*slot = number + 1;
	return number;
}

/* By its first translation QEMU has loaded the program. */
static void begin(const struct qemu_plugin_insn *first)
{
	static bool begun;

	if (begun)
		return;
	begun = true;
	guest.base = (uintptr_t)qemu_plugin_insn_haddr(first) - qemu_plugin_insn_vaddr(first);
	queue_watch_faults();
}

void blocks_translate(uint64_t plugin, struct qemu_plugin_tb *translated)
{
	size_t count = qemu_plugin_tb_n_insns(translated);
	struct draft draft;
	uint32_t number;

	(void)plugin;
	if (!count || count > LINK_INSTRUCTIONS_MAX || guest.link->closed)
		return;
	begin(qemu_plugin_tb_get_insn(translated, 0));
	draft.block = (struct link_block){
		.address = qemu_plugin_insn_vaddr(qemu_plugin_tb_get_insn(translated, 0)),
		.instructions = (uint16_t)count,
	};
	copy_code(&draft, translated);
	if (PLUGIN_API_VERSION == 1 && guest.isa == LINK_A32_OR_T32)
		drop_peeked_half(&draft, qemu_plugin_tb_get_insn(translated, count - 1));
	draft.block.isa = guest.isa == LINK_A32_OR_T32 ? arm_or_thumb(&draft) : guest.isa;
	if (draft.block.isa == LINK_A32_OR_T32)
		add_text(&draft, qemu_plugin_tb_get_insn(translated, count - 1));
	mark_accesses(&draft, translated);
	number = store(&draft);
	if (number == NO_NUMBER) {
		/* A stream with holes would mislead, so it ends here. */
		guest.link->missed_blocks++;
		guest.link->closed = 1;
		return;
	}
	mappings_report(draft.block.address);
	qemu_plugin_register_vcpu_tb_exec_cb(translated,
					     guest.threaded ? queue_block : queue_block_alone,
					     QEMU_PLUGIN_CB_NO_REGS, (void *)(uintptr_t)number);
}

/* The host's own, checked copy of the blocks that the plugin has described. */
#include "emulator/internal.h"

_Static_assert(LINK_INSTRUCTIONS_MAX <= MACHINE_BLOCK_INSTRUCTIONS_MAX, "devices rely on it");

enum {
	SIGNAL_MAX = 64
};

static int add_block(struct emulator *emulator, uint32_t number, struct machine_block block,
		     uint16_t first_access)
{
	struct guest_blocks *known = &emulator->known;
	uint64_t weight = block.instructions;

	if (!array_extend(&known->blocks, number + 1) ||
	    !array_extend(&known->first_accesses, number + 1) ||
	    !array_extend(&known->weights, number + 1))
		return -ENOMEM;
	for (size_t i = 0; i < emulator->devices.count; i++) {
		struct machine_devices *devices = emulator->devices.items[i];

		if (devices->ops->describe && devices->ops->describe(devices, number, &block))
			return -ENOMEM;
	}
	if (block.ending & BLOCK_BRANCHES)
		weight |= WEIGHT_BRANCH;
	if (table_get(&known->handlers, block.address, 0))
		weight |= WEIGHT_HANDLER;
	known->blocks.items[number] = block;
	known->first_accesses.items[number] = first_access;
	known->weights.items[number] = weight;
	return 0;
}

static bool sizes_add_up(const struct machine_block *block)
{
	size_t total_bytes = 0;

	for (size_t i = 0; i < block->instructions; i++) {
		uint8_t size_bytes = block->sizes[i];

		if (!size_bytes || size_bytes % 2 || size_bytes > LINK_INSTRUCTION_BYTES_MAX)
			return false;
		total_bytes += size_bytes;
	}
	return total_bytes == block->size_bytes;
}

static uint8_t isa_of(const struct emulator *emulator, const struct machine_block *block,
		      enum link_isa claimed, const char *text)
{
	if (emulator->board.arch != ARCH_ARM)
		return emulator->board.arch == ARCH_ARM64 ? TRACE_A64 : MACHINE_ISA_S390X;
	if (claimed == LINK_A32_OR_T32 && block->size_bytes == 4 * block->instructions)
		return block_arm_or_thumb(block, text);
	return claimed == LINK_A32 ? TRACE_A32 : TRACE_T32;
}

int guest_blocks_describe(struct emulator *emulator, uint32_t number)
{
	const struct link *link = emulator->link;
	size_t place = number < LINK_BLOCKS ? link->places[number] : 0, size_bytes;
	struct machine_block block = { 0 };
	struct link_block stored;
	const uint8_t *copy;

	if (!place-- || place > LINK_STORE_BYTES - sizeof(stored))
		return -EBADMSG;
	memcpy(&stored, link->store + place, sizeof(stored));
	place += sizeof(stored);
	size_bytes = (size_t)stored.instructions + stored.size_bytes;
	if (!stored.instructions || stored.instructions > LINK_INSTRUCTIONS_MAX ||
	    size_bytes + stored.text_bytes > LINK_STORE_BYTES - place)
		return -EBADMSG;
	copy = (const uint8_t *)arena_string(&emulator->known.code,
					     (const char *)link->store + place,
					     size_bytes + stored.text_bytes);
	if (!copy)
		return -ENOMEM;
	block.address = stored.address;
	block.sizes = copy;
	block.code = copy + stored.instructions;
	block.size_bytes = stored.size_bytes;
	block.instructions = stored.instructions;
	if (!sizes_add_up(&block))
		return -EBADMSG;
	block.isa = isa_of(emulator, &block, stored.isa, (const char *)copy + size_bytes);
	block_find_ending(&block);
	return add_block(emulator, number, block, stored.first_access);
}

/* One that is still being written is passed over, and described when it turns up in a queue. */
int guest_blocks_update(struct emulator *emulator)
{
	struct guest_blocks *known = &emulator->known;
	uint32_t count = emulator->link->block_count;

	for (; known->looked_at < MIN(count, LINK_BLOCKS); known->looked_at++) {
		uint32_t number = (uint32_t)known->looked_at;

		if (!guest_blocks_weight(known, number) &&
		    guest_blocks_describe(emulator, number) == -ENOMEM)
			return -ENOMEM;
	}
	return 0;
}

int guest_blocks_add_prefix(struct emulator *emulator, uint32_t number, unsigned int instructions)
{
	struct machine_block block = emulator->known.blocks.items[number];
	uint32_t prefix = atomic_fetch_add(&emulator->link->block_count, 1);

	if (prefix >= LINK_BLOCKS || guest_blocks_weight(&emulator->known, prefix) ||
	    !table_put(&emulator->known.prefixes, number, instructions, prefix + 1))
		return -ENOMEM;
	block.size_bytes =
		(uint16_t)(machine_instruction_address(&block, instructions) - block.address);
	block.instructions = (uint16_t)instructions;
	block_find_ending(&block);
	return add_block(emulator, prefix, block, 0);
}

/* An address stays a handler's for good: blocks that ran before the change may still be queued. */
int guest_blocks_add_handler(struct guest_blocks *known, uint64_t address, int signal)
{
	uint64_t signals = table_get(&known->handlers, address, 0);

	if (signal < 1 || signal > SIGNAL_MAX)
		return -EBADMSG;
	if (!table_put(&known->handlers, address, 0, signals | UINT64_C(1) << (signal - 1)))
		return -ENOMEM;
	for (size_t i = 0; !signals && i < known->weights.count; i++) {
		if (known->weights.items[i] && known->blocks.items[i].address == address)
			known->weights.items[i] |= WEIGHT_HANDLER;
	}
	return 0;
}

void guest_blocks_free(struct guest_blocks *known)
{
	array_free(&known->blocks);
	array_free(&known->weights);
	array_free(&known->first_accesses);
	table_free(&known->prefixes);
	table_free(&known->handlers);
	arena_free(&known->code);
}

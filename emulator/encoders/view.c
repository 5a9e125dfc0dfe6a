#include "emulator/encoders/view.h"

#include "base/array.h"

static bool any_within(const uint64_t *addresses, size_t count, uint64_t start, uint64_t size_bytes)
{
	for (size_t i = 0; i < count; i++) {
		if (addresses[i] - start < size_bytes)
			return true;
	}
	return false;
}

static bool any_ends_in(const struct etm_range *ranges, size_t count,
			const struct machine_block *block)
{
	for (size_t i = 0; i < count; i++) {
		if (ranges[i].first - block->address < block->size_bytes ||
		    ranges[i].last - block->address < block->size_bytes)
			return true;
	}
	return false;
}

/* Whether the comparators say the same of all the block's instructions. */
static bool is_uniform(const struct etm_settings *settings, const struct machine_block *block)
{
	uint64_t start = block->address;

	return !any_ends_in(settings->includes, settings->include_count, block) &&
	       !any_ends_in(settings->excludes, settings->exclude_count, block) &&
	       !any_within(settings->starts, settings->start_count, start, block->size_bytes) &&
	       !any_within(settings->stops, settings->stop_count, start, block->size_bytes);
}

/* A comparator matches any byte of an instruction, so a T32 symbol may keep its low bit. */
static bool view_instruction(struct etm_settings *settings, uint64_t address, uint64_t size_bytes)
{
	bool started = settings->started ||
		       any_within(settings->starts, settings->start_count, address, size_bytes);

	settings->started =
		started && !any_within(settings->stops, settings->stop_count, address, size_bytes);
	return started && (etm_settings_cover(settings, address) ||
			   etm_settings_cover(settings, address + size_bytes - 1));
}

unsigned int encoder_view(struct etm_settings *settings, const struct machine_block *block)
{
	unsigned int first = block->instructions;
	uint64_t address = block->address;

	if (!settings->filtered)
		return 0;
	if (is_uniform(settings, block))
		return settings->started && etm_settings_cover(settings, address) ? 0 : first;
	for (unsigned int i = 0; i < block->instructions; address += block->sizes[i++]) {
		if (view_instruction(settings, address, block->sizes[i]))
			first = MIN(first, i);
	}
	return first;
}

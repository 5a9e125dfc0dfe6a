#include "emulator/coresight/memory.h"

#include "drivers/coresight/registers.h"

#define FIRST_ADDRESS (UINT64_C(0x88) << 28)
#define END_ADDRESS (UINT64_C(1) << 40)

struct soc_region {
	uint64_t address, span_bytes; /* with its holes, and a page after it */
	size_t pages;
	bool contiguous;
	uint8_t *bytes;
	struct soc_region *next;
};

int soc_memory_allocate(struct soc_memory *space, size_t size_bytes, bool contiguous,
			struct cs_memory *memory)
{
	uint64_t span_bytes = (uint64_t)size_bytes * (contiguous ? 1 : 2) + CS_PAGE_BYTES;
	struct soc_region **link = &space->regions, *region;
	uint64_t address = FIRST_ADDRESS;
	uint8_t *bytes;

	for (; *link && (*link)->address - address < span_bytes; link = &(*link)->next)
		address = (*link)->address + (*link)->span_bytes;
	if (span_bytes > END_ADDRESS - address ||
	    (contiguous && size_bytes > space->contiguous_max_bytes))
		return -ENOMEM;
	region = core_alloc(space->core, sizeof(*region));
	bytes = region ? core_alloc(space->core, size_bytes) : NULL;
	if (!bytes) {
		core_release(space->core, region);
		return -ENOMEM;
	}
	*region = (struct soc_region){ address,	   span_bytes, size_bytes / CS_PAGE_BYTES,
				       contiguous, bytes,      *link };
	*link = region;
	*memory = (struct cs_memory){ bytes, size_bytes, region };
	return 0;
}

void soc_memory_release(struct soc_memory *space, struct cs_memory *memory)
{
	struct soc_region **link = &space->regions, *region = memory->bus_data;

	while (*link != region)
		link = &(*link)->next;
	*link = region->next;
	core_release(space->core, region->bytes);
	core_release(space->core, region);
	*memory = (struct cs_memory){ 0 };
}

uint64_t soc_memory_address(const struct cs_memory *memory, size_t offset)
{
	const struct soc_region *region = memory->bus_data;
	uint64_t page = offset / CS_PAGE_BYTES;

	if (!region->contiguous)
		page = 2 * (region->pages - 1 - page);
	return region->address + page * CS_PAGE_BYTES + offset % CS_PAGE_BYTES;
}

uint8_t *soc_memory_at(const struct soc_memory *space, uint64_t address)
{
	const struct soc_region *region = space->regions;
	uint64_t page;

	while (region && address - region->address >= region->span_bytes)
		region = region->next;
	if (!region)
		return NULL;
	page = (address - region->address) / CS_PAGE_BYTES;
	if (!region->contiguous)
		page = page % 2 ? region->pages : region->pages - 1 - page / 2;
	if (page >= region->pages)
		return NULL;
	return region->bytes + page * CS_PAGE_BYTES + address % CS_PAGE_BYTES;
}

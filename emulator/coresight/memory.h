/* The address space in which emulated devices reach memory. It starts above 4 GiB, and pages that
 * need not be contiguous run backwards with holes between them, so that only right tables work. */
#ifndef EMULATOR_CORESIGHT_MEMORY_H
#define EMULATOR_CORESIGHT_MEMORY_H

#include "core/core.h"
#include "drivers/coresight/bus.h"

struct soc_memory {
	struct core *core;
	struct soc_region *regions;  /* by address */
	size_t contiguous_max_bytes; /* larger contiguous requests fail, as if fragmented */
};

/* As in struct cs_bus_ops. */
int soc_memory_allocate(struct soc_memory *space, size_t size_bytes, bool contiguous,
			struct cs_memory *memory);
void soc_memory_release(struct soc_memory *space, struct cs_memory *memory);
uint64_t soc_memory_address(const struct cs_memory *memory, size_t offset);

/* Returns that byte, which the rest of its 4 KiB page follows, or NULL if nothing is there. */
uint8_t *soc_memory_at(const struct soc_memory *space, uint64_t address);

#endif

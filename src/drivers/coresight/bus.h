/* All that the CoreSight drivers need of a machine: registers, memory for devices, and a clock. */
#ifndef DRIVERS_CORESIGHT_BUS_H
#define DRIVERS_CORESIGHT_BUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zeroed pages that devices can reach, coherently. They are contiguous for the processor. */
struct cs_memory {
	uint8_t *bytes; /* NULL for none */
	size_t size_bytes;
	void *bus_data;
};

struct cs_bus;

/* All are called with the core's lock held, except while a system is made. */
struct cs_bus_ops {
	/* An access is complete, and ordered with those to memory, when it returns. */
	uint32_t (*read)(struct cs_bus *bus, uint64_t address);
	void (*write)(struct cs_bus *bus, uint64_t address, uint32_t value);

	uint64_t (*now_ns)(struct cs_bus *bus);
	void (*delay)(struct cs_bus *bus, uint64_t time_ns);

	/* The size is a multiple of 4 KiB. Returns 0 or -ENOMEM. */
	int (*allocate)(struct cs_bus *bus, size_t size_bytes, bool contiguous,
			struct cs_memory *memory);
	void (*release)(struct cs_bus *bus, struct cs_memory *memory);
	/* Where devices see that byte; below 1 TiB. */
	uint64_t (*address_of)(struct cs_bus *bus, const struct cs_memory *memory, size_t offset);
};

/* A bus puts this at the start of its own state. */
struct cs_bus {
	const struct cs_bus_ops *ops;
};

#endif

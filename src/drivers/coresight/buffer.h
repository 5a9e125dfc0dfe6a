/* The memory that a TMC-ETR writes to, with the tables through which it finds the pages. */
#ifndef DRIVERS_CORESIGHT_BUFFER_H
#define DRIVERS_CORESIGHT_BUFFER_H

#include <sys/types.h>

#include "drivers/coresight/bus.h"

/* Where a TMC-ETR behind a CATU believes its buffer to be. */
#define CS_CATU_INPUT_ADDRESS 0x100000

enum cs_buffer_kind {
	CS_BUFFER_AUTOMATIC, /* as a preference only */
	CS_BUFFER_FLAT,
	CS_BUFFER_SCATTER_GATHER,
	CS_BUFFER_CATU,
};

struct cs_buffer {
	struct cs_bus *bus;
	enum cs_buffer_kind kind;
	struct cs_memory data, tables;

	/* The sink's. */
	pid_t owner_pid; /* that opened the event; zero under manual control */
	bool shared;
	unsigned int references;
	struct cs_buffer *next;
};

/* Allocates the memory and writes the tables. The size is a multiple of 4 KiB. Returns 0 or
 * -ENOMEM. */
int cs_buffer_init(struct cs_buffer *buffer, struct cs_bus *bus, enum cs_buffer_kind kind,
		   size_t size_bytes);
void cs_buffer_release(struct cs_buffer *buffer);

/* The value for the TMC's DBA register. */
uint64_t cs_buffer_base(const struct cs_buffer *buffer);
/* The address of the first table, if it has any. */
uint64_t cs_buffer_tables(const struct cs_buffer *buffer);
/* Turns the value of RRP or RWP into an offset. Returns false if it is not in the buffer. */
bool cs_buffer_offset(const struct cs_buffer *buffer, uint64_t pointer, size_t *offset);

#endif

/* One CPU's sample-data blocks, and the circle of tables that lists them. */
#ifndef DRIVERS_CPUM_SF_BUFFER_H
#define DRIVERS_CPUM_SF_BUFFER_H

#include "drivers/cpum_sf/facility.h"

struct sf_buffer {
	uint8_t *blocks, *tables;
	size_t block_count;
	size_t oldest;	  /* the block that is read next */
	uint32_t read_at; /* how many of its bytes have been */
};

/* Returns 0 or -ENOMEM. Free it either way. */
int sf_buffer_init(struct sf_buffer *buffer, size_t block_count);
void sf_buffer_free(struct sf_buffer *buffer);

static inline uint8_t *sf_buffer_oldest(const struct sf_buffer *buffer)
{
	return buffer->blocks + buffer->oldest * SF_BLOCK_BYTES;
}

/* Gives the oldest block back to the facility, empty and asking for an alert, and moves on. */
void sf_buffer_recycle(struct sf_buffer *buffer);
/* Points the controls at the start of the oldest block. */
void sf_buffer_aim(const struct sf_buffer *buffer, struct sf_controls *controls);

#endif

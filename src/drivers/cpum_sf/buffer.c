#include "drivers/cpum_sf/buffer.h"

#include <errno.h>

#include "base/array.h"

enum {
	/* The last entry is a link. */
	BLOCKS_PER_TABLE = SF_BLOCK_BYTES / SF_TABLE_ENTRY_BYTES - 1
};

static uint8_t *table_entry_of(const struct sf_buffer *buffer, size_t block)
{
	return buffer->tables + block / BLOCKS_PER_TABLE * SF_BLOCK_BYTES +
	       block % BLOCKS_PER_TABLE * SF_TABLE_ENTRY_BYTES;
}

int sf_buffer_init(struct sf_buffer *buffer, size_t block_count)
{
	size_t table_count = ROUND_UP(block_count, BLOCKS_PER_TABLE) / BLOCKS_PER_TABLE;

	*buffer = (struct sf_buffer){ .block_count = block_count };
	buffer->blocks =
		aligned_alloc(SF_BLOCK_BYTES, (block_count + table_count) * SF_BLOCK_BYTES);
	if (!buffer->blocks)
		return -ENOMEM;
	buffer->tables = buffer->blocks + block_count * SF_BLOCK_BYTES;
	for (size_t block = 0; block < block_count; block++) {
		uint8_t *entry = table_entry_of(buffer, block);

		sf_table_store(entry, sf_buffer_oldest(buffer), false);
		sf_buffer_recycle(buffer);
		if (buffer->oldest % BLOCKS_PER_TABLE == 0)
			sf_table_store(entry + SF_TABLE_ENTRY_BYTES,
				       table_entry_of(buffer, buffer->oldest), true);
	}
	return 0;
}

void sf_buffer_free(struct sf_buffer *buffer)
{
	free(buffer->blocks);
}

void sf_buffer_recycle(struct sf_buffer *buffer)
{
	uint8_t *block = sf_buffer_oldest(buffer);

	memset(block, 0, SF_ENTRIES_BYTES);
	sf_store_trailer(block, &(struct sf_trailer){ .alert = true });
	buffer->oldest = buffer->oldest + 1 < buffer->block_count ? buffer->oldest + 1 : 0;
	buffer->read_at = 0;
}

void sf_buffer_aim(const struct sf_buffer *buffer, struct sf_controls *controls)
{
	controls->table_entry = table_entry_of(buffer, buffer->oldest);
	controls->data_entry = sf_buffer_oldest(buffer);
}

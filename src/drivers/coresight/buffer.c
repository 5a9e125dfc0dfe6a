#include "drivers/coresight/buffer.h"

#include <errno.h>

#include "base/array.h"
#include "drivers/coresight/registers.h"

static uint64_t page_address(const struct cs_buffer *buffer, const struct cs_memory *memory,
			     size_t page)
{
	return buffer->bus->ops->address_of(buffer->bus, memory, page * CS_PAGE_BYTES);
}

static void store_entry(struct cs_buffer *buffer, size_t slot, size_t entry_bytes, uint64_t value)
{
	for (size_t i = 0; i < entry_bytes; i++)
		buffer->tables.bytes[slot * entry_bytes + i] = (uint8_t)(value >> 8 * i);
}

static void store_sg_entry(struct cs_buffer *buffer, size_t slot, uint64_t address, uint32_t type)
{
	store_entry(buffer, slot, TMC_SG_ENTRY_BYTES,
		    cs_field(TMC_SG_PAGE, (uint32_t)(address / CS_PAGE_BYTES)) | type);
}

/* The last slot of a table links to the next, unless it can hold the last page. */
static size_t sg_table_count(size_t pages)
{
	size_t linked = ROUND_UP(pages - 1, TMC_SG_ENTRIES - 1) / (TMC_SG_ENTRIES - 1);

	return MAX(linked, 1);
}

static void write_sg_tables(struct cs_buffer *buffer, size_t pages)
{
	for (size_t page = 0, slot = 0; page < pages; page++, slot++) {
		bool last = page + 1 == pages;

		if (!last && (slot + 1) % TMC_SG_ENTRIES == 0) {
			size_t next_table = (slot + 1) / TMC_SG_ENTRIES;

			store_sg_entry(buffer, slot++,
				       page_address(buffer, &buffer->tables, next_table),
				       TMC_SG_LINK);
		}
		store_sg_entry(buffer, slot, page_address(buffer, &buffer->data, page),
			       last ? TMC_SG_LAST : TMC_SG_NORMAL);
	}
}

static size_t catu_table_count(size_t pages)
{
	return ROUND_UP(pages, CATU_TABLE_PAGES) / CATU_TABLE_PAGES;
}

static void store_catu_entry(struct cs_buffer *buffer, size_t table, size_t slot, uint64_t address)
{
	store_entry(buffer, table * (CS_PAGE_BYTES / CATU_ENTRY_BYTES) + slot, CATU_ENTRY_BYTES,
		    address | CATU_ENTRY_VALID);
}

static void write_catu_tables(struct cs_buffer *buffer, size_t pages)
{
	for (size_t page = 0; page < pages; page++)
		store_catu_entry(buffer, page / CATU_TABLE_PAGES, page % CATU_TABLE_PAGES,
				 page_address(buffer, &buffer->data, page));
	for (size_t table = 1; table < catu_table_count(pages); table++) {
		store_catu_entry(buffer, table - 1, CATU_LINK_NEXT,
				 page_address(buffer, &buffer->tables, table));
		store_catu_entry(buffer, table, CATU_LINK_PREVIOUS,
				 page_address(buffer, &buffer->tables, table - 1));
	}
}

int cs_buffer_init(struct cs_buffer *buffer, struct cs_bus *bus, enum cs_buffer_kind kind,
		   size_t size_bytes)
{
	size_t pages = size_bytes / CS_PAGE_BYTES;
	size_t tables = kind == CS_BUFFER_CATU ? catu_table_count(pages) : sg_table_count(pages);

	*buffer = (struct cs_buffer){ .bus = bus, .kind = kind };
	if (bus->ops->allocate(bus, size_bytes, kind == CS_BUFFER_FLAT, &buffer->data))
		return -ENOMEM;
	if (kind == CS_BUFFER_FLAT)
		return 0;
	if (bus->ops->allocate(bus, tables * CS_PAGE_BYTES, false, &buffer->tables)) {
		bus->ops->release(bus, &buffer->data);
		return -ENOMEM;
	}
	if (kind == CS_BUFFER_CATU)
		write_catu_tables(buffer, pages);
	else
		write_sg_tables(buffer, pages);
	return 0;
}

void cs_buffer_release(struct cs_buffer *buffer)
{
	buffer->bus->ops->release(buffer->bus, &buffer->data);
	if (buffer->kind != CS_BUFFER_FLAT)
		buffer->bus->ops->release(buffer->bus, &buffer->tables);
}

uint64_t cs_buffer_tables(const struct cs_buffer *buffer)
{
	return page_address(buffer, &buffer->tables, 0);
}

uint64_t cs_buffer_base(const struct cs_buffer *buffer)
{
	if (buffer->kind == CS_BUFFER_FLAT)
		return page_address(buffer, &buffer->data, 0);
	return buffer->kind == CS_BUFFER_CATU ? CS_CATU_INPUT_ADDRESS : cs_buffer_tables(buffer);
}

bool cs_buffer_offset(const struct cs_buffer *buffer, uint64_t pointer, size_t *offset)
{
	size_t size_bytes = buffer->data.size_bytes;

	if (buffer->kind != CS_BUFFER_SCATTER_GATHER) {
		uint64_t distance = pointer - cs_buffer_base(buffer);

		*offset = (size_t)distance;
		return distance < size_bytes;
	}
	for (size_t page = 0; page < size_bytes / CS_PAGE_BYTES; page++) {
		if (pointer - page_address(buffer, &buffer->data, page) < CS_PAGE_BYTES) {
			*offset = page * CS_PAGE_BYTES + pointer % CS_PAGE_BYTES;
			return true;
		}
	}
	return false;
}

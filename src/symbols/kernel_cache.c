#include "symbols/kernel_cache.h"

#include <unistd.h>

#include "base/file.h"
#include "base/table.h"
#include "symbols/cache_files.h"

/* The file is in the host's byte order: this number, a hash of the rest, and a count. Then come
 * the distance, size and name offset of each function, and last the names. */
#define CACHE_MAGIC 0x31304b45444e4f53U /* "SONDEK01" */

enum {
	HEADER_BYTES = 2 * sizeof(uint64_t),
	ENTRY_BYTES = 3 * sizeof(uint32_t),
	CACHE_MAX_BYTES = 64 * 1024 * 1024,
};

bool kernel_cache_find(struct kernel_cache *cache, const struct build_id *id,
		       const char *reference_name, uint64_t reference_address)
{
	struct buffer path = { 0 };
	bool found;

	if (!id->size_bytes || !reference_name ||
	    (strcmp(reference_name, "_text") != 0 && strcmp(reference_name, "_stext") != 0))
		return false;
	found = cache_folder(&path);
	buffer_printf(&path, "/kernel-");
	for (size_t i = 0; i < id->size_bytes; i++)
		buffer_printf(&path, "%02x", id->bytes[i]);
	buffer_printf(&path, "%s", reference_name);
	found = found && !path.failed && path.size_bytes < sizeof(cache->path);
	if (found)
		memcpy(cache->path, path.bytes, path.size_bytes + 1);
	cache->reference_address = reference_address;
	buffer_free(&path);
	return found;
}

static bool parse(const uint8_t *bytes, size_t size_bytes, uint64_t base, struct symtab *table)
{
	struct cursor file = cursor_over(bytes, size_bytes, false);
	uint64_t magic = cursor_u64(&file), hash = cursor_u64(&file);
	uint32_t count = cursor_u32(&file);
	const uint8_t *entry = cursor_take_array(&file, count, ENTRY_BYTES);

	if (!entry || file.overrun || magic != CACHE_MAGIC || !cursor_left(&file) || file.end[-1] ||
	    hash != hash_bytes(bytes + HEADER_BYTES, size_bytes - HEADER_BYTES) ||
	    !array_reserve(&table->entries, count) || !array_reserve(&table->spans.all, count))
		return false;
	for (uint32_t i = 0; i < count; i++, entry += ENTRY_BYTES) {
		struct cursor fields = cursor_over(entry, ENTRY_BYTES, false);
		uint32_t distance = cursor_u32(&fields), span_bytes = cursor_u32(&fields);
		uint32_t name = cursor_u32(&fields);

		if (name >= cursor_left(&file) ||
		    !symtab_add(table, base + distance, span_bytes,
				(struct symtab_entry){ .name = (const char *)file.at + name }))
			return false;
	}
	spans_link(&table->spans);
	return true;
}

bool kernel_cache_load(const struct kernel_cache *cache, struct symtab *table)
{
	struct stat status;
	int fd = file_open_regular(cache->path, &status);
	uint8_t *bytes = NULL;
	bool loaded;

	if (fd < 0)
		return false;
	if (status.st_uid == geteuid() && status.st_size <= CACHE_MAX_BYTES)
		bytes = arena_alloc(&table->arena, (size_t)status.st_size);
	loaded = bytes && file_read_at(fd, bytes, (size_t)status.st_size, 0) == status.st_size &&
		 parse(bytes, (size_t)status.st_size, cache->reference_address, table);
	close(fd);
	if (!loaded)
		symtab_free(table);
	return loaded;
}

static bool encode(const struct symtab *table, uint64_t base, struct buffer *out)
{
	struct buffer names = { 0 };
	uint32_t count = 0;
	uint64_t hash;

	buffer_add_u64(out, CACHE_MAGIC);
	buffer_add_zeros(out, sizeof(hash) + sizeof(count));
	for (size_t i = 0; i < table->spans.all.count; i++) {
		const struct span *span = &table->spans.all.items[i];

		if (span->start == span->end || span->start < base || span->end - base > UINT32_MAX)
			continue;
		buffer_add_u32(out, (uint32_t)(span->start - base));
		buffer_add_u32(out, (uint32_t)(span->end - span->start));
		buffer_add_u32(out, (uint32_t)names.size_bytes);
		buffer_add_string(&names, symtab_entry(table, span)->name);
		count++;
	}
	buffer_add(out, names.bytes, names.size_bytes);
	out->failed |= names.failed;
	buffer_free(&names);
	if (out->failed || !count)
		return false;
	memcpy(out->bytes + HEADER_BYTES, &count, sizeof(count));
	hash = hash_bytes(out->bytes + HEADER_BYTES, out->size_bytes - HEADER_BYTES);
	memcpy(out->bytes + HEADER_BYTES - sizeof(hash), &hash, sizeof(hash));
	return true;
}

void kernel_cache_store(const struct kernel_cache *cache, const struct symtab *table)
{
	struct buffer contents = { 0 };

	if (encode(table, cache->reference_address, &contents))
		cache_replace(cache->path, contents.bytes, contents.size_bytes);
	buffer_free(&contents);
}

#include "symbols/kernel_cache.h"

#include <sys/mman.h>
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

/* The functions of a file that was checked, in rising order. */
struct functions {
	const uint8_t *entries;
	uint32_t count;
	struct cursor names;
	uint64_t base;
};

static bool parse(const uint8_t *bytes, size_t size_bytes, struct functions *functions)
{
	struct cursor file = cursor_over(bytes, size_bytes, false);
	uint64_t magic = cursor_u64(&file), hash = cursor_u64(&file);

	functions->count = cursor_u32(&file);
	functions->entries = cursor_take_array(&file, functions->count, ENTRY_BYTES);
	functions->names = file;
	return !file.overrun && magic == CACHE_MAGIC && cursor_left(&file) && !file.end[-1] &&
	       hash == hash_bytes(bytes + HEADER_BYTES, size_bytes - HEADER_BYTES);
}

/* The span's item is the offset of the name. */
static struct span function_at(const struct functions *functions, size_t index)
{
	const uint8_t *entry = functions->entries + index * ENTRY_BYTES;
	uint64_t start = functions->base + load_u32(entry, false);

	return (struct span){ .start = start,
			      .end = start + load_u32(entry + sizeof(uint32_t), false),
			      .item = load_u32(entry + 2 * sizeof(uint32_t), false) };
}

static bool add_all(const struct functions *functions, struct symtab *table)
{
	size_t names_bytes = cursor_left(&functions->names);
	const char *names = arena_copy(&table->arena, functions->names.at, names_bytes);

	if (!names || !array_reserve(&table->entries, functions->count) ||
	    !array_reserve(&table->spans.all, functions->count))
		return false;
	for (size_t i = 0; i < functions->count; i++) {
		struct span span = function_at(functions, i);

		if (span.item >= names_bytes ||
		    !symtab_add(table, span.start, span.end - span.start,
				(struct symtab_entry){ .name = names + span.item }))
			return false;
	}
	return true;
}

/* A recording has a few hundred of some 100,000 functions, and its user waits while this runs. */
static bool add_wanted(const struct functions *functions, struct image_places wanted,
		       struct symtab *table)
{
	for (size_t i = 0, next = 0; i < functions->count && next < wanted.count; i++) {
		struct span span = function_at(functions, i);
		struct symtab_entry entry = { 0 };

		while (next < wanted.count && wanted.items[next].offset < span.start)
			next++;
		if (next == wanted.count || wanted.items[next].offset >= span.end)
			continue;
		if (span.item >= cursor_left(&functions->names))
			return false;
		entry.name = (const char *)functions->names.at + span.item;
		if (!symtab_add_copy(table, span.start, span.end - span.start, entry,
				     strlen(entry.name)))
			return false;
	}
	return true;
}

bool kernel_cache_load(const struct kernel_cache *cache, struct image_places wanted,
		       struct symtab *table)
{
	struct functions functions = { .base = cache->reference_address };
	struct stat status;
	int fd = file_open_regular(cache->path, &status);
	uint8_t *bytes = MAP_FAILED;
	bool loaded;

	if (fd < 0)
		return false;
	/* Unlike a binary, this file is only ever replaced, so it is safe to map. */
	if (status.st_uid == geteuid() && status.st_size <= CACHE_MAX_BYTES)
		bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE | MAP_POPULATE,
			     fd, 0);
	close(fd);
	if (bytes == MAP_FAILED)
		return false;
	loaded =
		parse(bytes, (size_t)status.st_size, &functions) &&
		(wanted.count ? add_wanted(&functions, wanted, table) : add_all(&functions, table));
	munmap(bytes, (size_t)status.st_size);
	if (loaded)
		spans_link(&table->spans);
	else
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

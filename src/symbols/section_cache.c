#include "symbols/section_cache.h"

#include <libdeflate.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "symbols/cache_files.h"

/* A file holds the contents and then the build ID. Builds share a fixed number of names, so that
 * the cache does not grow with every upgrade. */
enum {
	SMALLEST_BYTES = 128 * 1024,
	LARGEST_BYTES = 16 * 1024 * 1024,
	NAME_COUNT = 64,
	CHECKSUM_BYTES = 4,
};

bool section_cache_find(struct section_cache *cache, const struct binary *binary, size_t index,
			size_t size_bytes)
{
	struct buffer path = { 0 };
	bool found;

	if (size_bytes < SMALLEST_BYTES || size_bytes > LARGEST_BYTES ||
	    !binary->build_id.size_bytes)
		return false;
	found = cache_folder(&path);
	buffer_printf(&path, "/section-%zu", (binary->build_id.bytes[0] + index) % NAME_COUNT);
	found = found && !path.failed && path.size_bytes < sizeof(cache->path);
	if (found)
		memcpy(cache->path, path.bytes, path.size_bytes + 1);
	cache->build_id = binary->build_id;
	cache->size_bytes = size_bytes;
	buffer_free(&path);
	return found;
}

/* A zlib stream ends with the Adler-32 of what it holds, most significant byte first. */
static uint32_t stream_checksum(const uint8_t *packed, size_t packed_bytes)
{
	uint32_t checksum = 0;

	for (size_t at = packed_bytes - MIN(packed_bytes, CHECKSUM_BYTES); at < packed_bytes; at++)
		checksum = checksum << 8 | packed[at];
	return checksum;
}

bool section_cache_load(const struct section_cache *cache, const uint8_t *packed,
			size_t packed_bytes, struct inflated *contents)
{
	size_t file_bytes = cache->size_bytes + sizeof(cache->build_id);
	uint8_t *bytes = MAP_FAILED;
	struct stat status;
	int fd = file_open_regular(cache->path, &status);

	if (fd < 0)
		return false;
	/* Unlike a binary, this file is only ever replaced, so it is safe to map. */
	if (status.st_uid == geteuid() && status.st_size == (off_t)file_bytes)
		bytes = mmap(NULL, file_bytes, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fd, 0);
	close(fd);
	if (bytes == MAP_FAILED)
		return false;
	if (memcmp(bytes + cache->size_bytes, &cache->build_id, sizeof(cache->build_id)) != 0 ||
	    libdeflate_adler32(1, bytes, cache->size_bytes) !=
		    stream_checksum(packed, packed_bytes)) {
		munmap(bytes, file_bytes);
		return false;
	}
	*contents = (struct inflated){ .bytes = bytes, .mapped_bytes = file_bytes };
	return true;
}

void section_cache_store(const struct section_cache *cache, uint8_t *contents)
{
	memcpy(contents + cache->size_bytes, &cache->build_id, sizeof(cache->build_id));
	cache_replace(cache->path, contents, cache->size_bytes + sizeof(cache->build_id));
}

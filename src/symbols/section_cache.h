/* Inflated sections, kept between runs. Inflating the DWARF of a distribution's libc takes longer
 * than all the rest of a short report. */
#ifndef SYMBOLS_SECTION_CACHE_H
#define SYMBOLS_SECTION_CACHE_H

#include <limits.h>

#include "symbols/binary.h"

struct section_cache {
	char path[PATH_MAX];
	struct build_id build_id;
	size_t size_bytes;
};

/* Returns false if a section of this inflated size is not to be kept. */
bool section_cache_find(struct section_cache *cache, const struct binary *binary, size_t index,
			size_t size_bytes);
/* Maps the contents, if they are those of this zlib stream. */
bool section_cache_load(const struct section_cache *cache, const uint8_t *packed,
			size_t packed_bytes, struct inflated *contents);
/* The contents must be followed by room for a struct build_id. */
void section_cache_store(const struct section_cache *cache, uint8_t *contents);

#endif

/* Where instructions start: the parts of a function that are code, Thumb code and data. */
#ifndef EXPORT_ANNOTATION_REGIONS_H
#define EXPORT_ANNOTATION_REGIONS_H

#include "base/array.h"
#include "symbols/image.h"

enum region_kind {
	REGION_CODE,
	REGION_THUMB,
	REGION_DATA,
};

struct region {
	uint64_t address; /* as linked; it ends where the next one starts */
	enum region_kind kind;
};

struct regions {
	ARRAY(struct region) list; /* by address; the first starts with the function */
};

/* Fills in empty regions. Other architectures get one, of code. Returns 0 or -ENOMEM. */
int regions_find(struct regions *regions, struct image *image, enum arch arch, uint64_t address,
		 uint64_t size_bytes);

/* Returns the length of an x86 instruction that Capstone does not know, or else zero. */
size_t region_x86_length(enum arch arch, const uint8_t *code, size_t size_bytes);

#endif

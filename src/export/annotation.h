/* One function as a listing of instructions and source lines, with the samples of each. */
#ifndef EXPORT_ANNOTATION_H
#define EXPORT_ANNOTATION_H

#include "export/annotation_source.h"
#include "profile/profile.h"
#include "symbols/disassembly.h"

/* The samples of one event at one address. */
struct hit {
	uint64_t offset;
	uint64_t samples, weight;
	uint32_t function; /* as the binary has it, never an inlined one */
};

struct hits {
	ARRAY(struct hit) list; /* by function, then by offset */
};

/* Replaces the hits. The profile needs PROFILE_ADDRESSES. Returns 0, or -ENOMEM for
 * profile_fail() to explain. */
int hits_gather(struct hits *hits, const struct sonde_profile *profile, uint32_t event);

struct annotation_line {
	const char *text; /* safe to print */
	const char *file; /* or NULL */
	uint32_t line;
	uint32_t size_bytes; /* zero for a line of source */
	uint64_t offset, address;
	uint64_t samples, weight;
	uint64_t target_offset;
	bool jumps_within; /* to `target_offset`, which is in the same function */
};

/* All zero is an empty listing. */
struct annotation {
	struct image *image;
	const struct symbol *symbol;
	ARRAY(struct annotation_line) lines;
	ARRAY(const char *) notes; /* about sources that are missing or too new */
	uint64_t samples, weight;
	struct arena texts;
};

/* What is kept from one function to the next. Set the first three members and zero the rest. */
struct annotator {
	bool intel_syntax;
	bool no_source;
	struct source_files sources;

	struct disassembler *disassemblers[ARCH_S390X + 1][2]; /* the second is for Thumb */
};

/* Replaces the listing by that of a function, without samples. Returns 0, -ENOMEM, -ENODATA if the
 * code is not to be had, or -ENOENT if Capstone is not. */
int annotation_build(struct annotation *annotation, struct annotator *annotator,
		     const struct sites *sites, uint32_t function, struct sonde_error *error);
/* Replaces the samples of the listing by those among some hits that fall in it. */
void annotation_count(struct annotation *annotation, const struct sites *sites,
		      const struct hit *hits, size_t count);
/* Returns the line of the instruction that holds an offset of the function. */
size_t annotation_find(const struct annotation *annotation, uint64_t offset);

void annotation_free(struct annotation *annotation);
void annotator_free(struct annotator *annotator);

#endif

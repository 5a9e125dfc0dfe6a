/* An open ELF file. It is read, never mapped, so that truncating it cannot raise SIGBUS.
 * All zero is a closed one. */
#ifndef SYMBOLS_BINARY_H
#define SYMBOLS_BINARY_H

#include <gelf.h>
#include <sys/stat.h>

#include "base/array.h"
#include "wire/sideband.h"

struct segment {
	uint64_t offset;
	uint64_t address;
	uint64_t size_bytes;
};

struct segments {
	ARRAY(struct segment) all; /* executable ones first */
};

struct inflated {
	uint8_t *bytes;
	size_t mapped_bytes; /* zero if they are on the heap */
};

void inflated_free(struct inflated contents);

struct binary {
	Elf *elf;
	GElf_Ehdr header;
	struct build_id build_id;
	bool has_descriptor;
	int fd;
	struct stat status; /* when it was opened */
	void *memory;
	ARRAY(struct inflated) inflated; /* contents that stand in for compressed sections */
};

/* These return 0, -ENOEXEC for what is not ELF, or another negative errno. */
int binary_open(struct binary *binary, const char *path);
/* Returns false, with the binary closed, unless the file is that build. */
bool binary_open_build(struct binary *binary, const char *path, const struct build_id *id);
bool binary_keep_if_build(struct binary *binary, const struct build_id *id);
/* Takes over the descriptor, even on failure. */
int binary_from_descriptor(struct binary *binary, int fd);
int binary_from_copy(struct binary *binary, const void *bytes, size_t size_bytes);
/* Opens the MiniDebugInfo inside another binary. */
int binary_from_debugdata(struct binary *binary, const struct binary *outer);
void binary_close(struct binary *binary);

/* Reads the rest of the file, and closes its descriptor. */
void binary_detach(struct binary *binary);
/* Says whether the file still holds the build that it held when it was opened. */
bool binary_intact(struct binary *binary);
size_t binary_read(const struct binary *binary, uint64_t offset, void *bytes, size_t size_bytes);

/* Returns the section if it has contents, or NULL. */
Elf_Scn *binary_section(const struct binary *binary, const char *name, GElf_Shdr *header);
bool binary_has_section(const struct binary *binary, const char *name);
/* Returns a cursor over a section, which is empty if there is none. */
struct cursor binary_contents(const struct binary *binary, const char *name);

/* Returns false when out of memory. */
bool binary_segments(const struct binary *binary, struct segments *segments);
bool segments_address(const struct segments *segments, uint64_t offset, uint64_t *address);

/* Finds the build ID among notes, or leaves it as it is. */
void build_id_from_notes(struct build_id *id, struct cursor notes);
/* Zeros that pad the shorter one do not count. */
bool build_id_equal(const struct build_id *a, const struct build_id *b);
#define BUILD_ID_TEXT_BYTES (2 * BUILD_ID_MAX_BYTES + 1)
void build_id_text(const struct build_id *id, char text[BUILD_ID_TEXT_BYTES]);

static inline bool same_contents_stamp(const struct stat *a, const struct stat *b)
{
	return a->st_size == b->st_size && a->st_mtim.tv_sec == b->st_mtim.tv_sec &&
	       a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

#endif

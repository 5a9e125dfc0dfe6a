/* One build of a binary, or other source of code, and the names in it.
 *
 * A place in an image is an offset: into the file for a binary, and the address itself for the
 * kernel and for JIT code. Everything is loaded on first use, and lives as long as the machine.
 * Every string that is handed out is escaped, and so is safe to print.
 */
#ifndef SYMBOLS_IMAGE_H
#define SYMBOLS_IMAGE_H

#include <libelf.h>
#include <time.h>

#include "base/arch.h"
#include "wire/sideband.h"

struct image;
struct spans;

enum image_kind {
	IMAGE_FILE,
	IMAGE_VDSO,
	IMAGE_JIT, /* anonymous executable memory of one process */
	IMAGE_KERNEL,
	IMAGE_MODULE,
	IMAGE_OTHER, /* a stack, a heap and the like */
};

/* Why an image may lack names. */
enum image_state {
	IMAGE_OK,
	IMAGE_MISSING,	  /* not found, or not readable */
	IMAGE_MISMATCH,	  /* what was found is another build */
	IMAGE_STRIPPED,	  /* has exported symbols at most */
	IMAGE_RESTRICTED, /* the kernel hides its addresses */
};

struct image_info {
	uint32_t index; /* in the machine */
	enum image_kind kind;
	const char *path; /* as perf script shows it */
	const char *name; /* as perf report shows it */
	struct build_id build_id;
	bool marked; /* by machine_mark_sample() */
};

struct symbol {
	uint64_t offset;
	uint64_t size_bytes;
	const char *name;	  /* demangled as perf shows it; equal names have one address */
	const char *linkage_name; /* as in the binary */
};

/* One level of the source code at an instruction. */
struct source_frame {
	const char *function; /* interned like a symbol's name; NULL if unknown */
	const char *linkage_name;
	const char *file; /* NULL if unknown */
	uint32_t line;
	uint32_t discriminator;
	uint32_t function_line; /* where the function is declared */
	const char *function_file;
	/* These tell of this copy of the function, inlined or not. */
	uint64_t copy; /* differs between the copies of one image; zero if there is no function */
	uint64_t entry_offset;
	bool by_llvm; /* which packs several numbers into a discriminator */
};

#define SOURCE_FRAMES_MAX 128

const struct image_info *image_info(const struct image *image);
enum image_state image_state(struct image *image);

/* Returns the function that holds an offset, or NULL. The time matters only where JIT code was
 * replaced; image_varies() says so, and such answers must not be cached. */
const struct symbol *image_symbol(struct image *image, uint64_t offset, uint64_t time_ns);
bool image_varies(struct image *image);

/* Fills in the inlined functions at an offset, innermost first, and last the function that they
 * were inlined into. Files and lines are filled in only with `lines`, which costs more.
 * Returns how many, or 0 without debug information. */
size_t image_source(struct image *image, uint64_t offset, bool lines,
		    struct source_frame frames[SOURCE_FRAMES_MAX]);

/* Adds, for every row of the line tables that has code, the offsets that it covers.
 * Returns 0 or -ENOMEM. */
int image_line_spans(struct image *image, struct spans *spans);

/* Return the binary, and its separate debug file, or NULL. Neither is ever another build. */
Elf *image_elf(struct image *image);
Elf *image_debug_elf(struct image *image);
/* When the binary was last written; zero if it is not a file, or is not to be had. */
struct timespec image_modified(struct image *image);
/* Translates an offset to the address that the binary was linked for. Returns false if unknown. */
bool image_link_address(struct image *image, uint64_t offset, uint64_t *address);

/* libelf and libdw answer "not there" when memory runs out, and so do the functions above; only
 * errno tells. Whoever has read part of an image calls this, which then warns, once for a machine.
 * It is no error, because malloc() can also set errno and then succeed in another way. */
void image_check_memory(struct image *image);

/* Copies code or data from the binary. Returns how many bytes there were. */
size_t image_read(struct image *image, uint64_t offset, void *bytes, size_t size_bytes);

#endif

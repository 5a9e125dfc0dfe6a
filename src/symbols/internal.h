/* What the files of this folder share about a machine and its images. */
#ifndef SYMBOLS_INTERNAL_H
#define SYMBOLS_INTERNAL_H

#include <limits.h>

#include "symbols/binary.h"
#include "symbols/symtab.h"
#include "symbols/tasks.h"

#define NS_PER_SECOND 1000000000
#define KERNEL_PATH "[kernel.kallsyms]"

/* What the records say about an image. The same records give the same identity while recording
 * and while reporting, and that ties saved symbols to their image. */
struct identity {
	const char *path; /* raw, and interned */
	struct build_id build_id;
	uint32_t major, minor;
	uint64_t inode, inode_generation;
	uint64_t variant; /* a module's address; 1 for the vdso of a 32-bit task */
};

/* Symbols that came with the recording. */
struct saved_image {
	struct saved_image *earlier; /* another build with the same identity */
	uint64_t since_ns;
	enum image_state state;
	struct build_id build_id;
	struct segments segments;
	bool absolute; /* embedded symbols with run-time addresses */
	bool maybe_absolute;
	bool unplaced;	       /* the first executable mapping will give the one segment's offset */
	struct symtab symbols; /* an empty name says that nothing has a name there */
	struct buffer contents; /* of the vdso */
};

struct image {
	struct image_info info;
	struct machine *machine;
	struct identity identity;
	enum image_state state;
	uint32_t pid;	     /* of a process that mapped it */
	uint64_t since_ns;   /* when it was first mapped */
	uint64_t start, end; /* where */
	struct saved_image *saved;

	bool binary_sought, debug_sought, symbols_sought;
	bool in_use;		   /* something points into the binary, so it stays open */
	bool rejected;		   /* the binary changed after it was opened */
	bool gain_checked, gained; /* symbols, since the recording */
	bool warned;
	bool replaces_another; /* an earlier image has the same identity */
	bool secured;
	struct stat secured_status;
	const char *found_path;
	struct binary binary, debug, minidebug;
	struct segments segments;
	struct symtab symbols;
	struct source_index *source;
	struct jit_files *jit;
	uint64_t relocation; /* of the kernel: its recorded addresses less its linked ones */
};

struct machine {
	struct machine_options options;
	struct names names;
	struct arena arena;
	struct tasks tasks;
	struct space kernel_space;

	ARRAY(struct image *) images;
	struct table images_by_identity;
	struct table expected_build_ids; /* by path */
	ARRAY(struct saved_image *) saved;
	struct table saved_by_identity;
	struct marks *marks;

	struct image *kernel;
	const char *reference_name; /* a kernel symbol, and where it was while recording */
	uint64_t reference_address;
	struct kallsyms *kallsyms;

	size_t descriptor_count, descriptor_limit;
	size_t next_to_release;
	struct debuginfod *debuginfod;
	bool warned_of_memory;
};

/* catalog.c: which image a record means. These return NULL when out of memory. */
uint64_t identity_hash(const struct identity *identity);
struct image *catalog_user_image(struct machine *machine, const struct sideband *record);
struct image *catalog_jit_image(struct machine *machine, const struct sideband *record);
struct image *catalog_kernel_image(struct machine *machine, const struct sideband *record);
struct image *catalog_ksymbol_image(struct machine *machine, const struct sideband *record);

/* image.c */
/* Returns the image's own symbols, loading them first. */
struct symtab *image_symtab(struct image *image);
/* Translates an offset to the addresses that the symbol table uses. */
bool image_table_address(struct image *image, uint64_t offset, uint64_t *address);
void image_free(struct image *image);

/* locate.c: finding the right build. These return NULL if it is not to be had. */
struct binary *image_binary(struct image *image);
/* Opens the binary of a running process before it can be replaced. */
void image_secure(struct image *image, const struct sideband *record);
/* Says whether a secured file was rewritten in place, so that a new mapping is another build. */
bool image_outdated(struct image *image);
/* Sets the state, and tells the user once. */
void image_mismatch(struct image *image, const char *cause, const char *remedy);
/* Counts a binary that stays open, or closes its descriptor if there are too many. */
void machine_keep_binary(struct machine *machine, struct binary *binary);
/* Formats a path. Returns false if it is too long. */
PRINTF_LIKE(2) bool format_path(char path[PATH_MAX], const char *format, ...);

/* debug_files.c */
struct binary *image_debug_binary(struct image *image);
/* Opens a file from the directories that are indexed by build ID: the binary or its debug file. */
bool open_by_build_id(struct machine *machine, const struct build_id *id, bool debug,
		      struct binary *binary);
void debuginfod_free(struct debuginfod *debuginfod);

/* kernel.c */
/* Says whether the recording was made on the kernel that is running. */
bool kernel_is_running(const struct machine *machine);
/* Fills a table for the kernel or a module, at least for some places, and sets the state. */
void kernel_symbols_load(struct image *image, struct image_places wanted, struct symtab *table);
void kallsyms_free(struct kallsyms *kallsyms);

/* source.c, save.c and restore.c */
void source_index_free(struct source_index *source);
void marks_free(struct marks *marks);
/* Fits a new mapping and the embedded symbols of its image to each other. */
void saved_image_place(struct saved_image *saved, struct mapping *mapping);
void saved_image_free(struct saved_image *saved);

#endif

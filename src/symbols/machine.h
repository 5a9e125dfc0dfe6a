/* The recorded system as it stands at one moment: tasks, their address spaces, and the kernel's. */
#ifndef SYMBOLS_MACHINE_H
#define SYMBOLS_MACHINE_H

#include "base/error.h"
#include "symbols/image.h"

struct machine;

struct machine_options {
	enum arch arch;
	const char *os_release; /* of the recorded kernel, or NULL */
	const char *symfs;	/* a root under which binaries are looked for, or NULL */
	const char *kallsyms;	/* a copy of the recorded /proc/kallsyms, or NULL */
	const char *vmlinux;
	/* When the recording's file was made and last written, since 1970, or zero. They tell files
	 * that changed during the recording from those that changed before or after it. */
	int64_t started_ns, finished_ns;
	bool monotonic_times; /* the records' clock is CLOCK_MONOTONIC, like a jitdump's */
	bool virtual_times;   /* it is an emulator's, and tells nothing of when files changed */
	bool no_demangle;
	/* The tasks are running here and now. Binaries are then secured as they are mapped, so that
	 * replacing one later changes nothing. */
	bool live;
	struct notifier notifier;
};

struct mapping {
	uint64_t start;
	uint64_t end;
	uint64_t image_offset; /* of `start` */
	struct image *image;
	bool executable;
};

/* What one process has mapped. */
struct space {
	/* For caches: while this stays the same, an address that was found in an executable mapping
	 * keeps its meaning. Never zero, and never the same for two spaces of a machine. */
	uint64_t version;
	struct space_mappings *mappings;
};

struct task {
	uint32_t pid;
	uint32_t tid;
	const char
		*comm; /* interned, escaped, and kept as long as the machine; ":TID" if unknown */
	struct space *space;
};

int machine_new(const struct machine_options *options, struct machine **machine);
void machine_free(struct machine *machine);

/* Gives the architecture, if the options did not. */
void machine_learn_arch(struct machine *machine, enum arch arch);

/* Says which build of a path was recorded. Call it before the first record. */
int machine_expect_build_id(struct machine *machine, const char *path, const struct build_id *id,
			    bool padded);

/* Follows an MMAP, MMAP2, COMM, FORK, EXIT or KSYMBOL record, and ignores others. Records come in
 * time order. Tasks and mappings found earlier may be gone afterwards. Returns 0 or -ENOMEM. */
int machine_apply(struct machine *machine, const struct sideband *sideband);

/* Finds a task, or creates it. Returns NULL when out of memory. */
struct task *machine_task(struct machine *machine, uint32_t pid, uint32_t tid);
struct space *machine_kernel_space(struct machine *machine);

/* Returns the mapping that holds an address, or NULL. */
const struct mapping *space_find(struct space *space, uint64_t address);

static inline uint64_t mapping_offset(const struct mapping *mapping, uint64_t address)
{
	return address - mapping->start + mapping->image_offset;
}

/* Notes that the recording holds a sample's address and call chain. Returns 0 or -ENOMEM. */
int machine_mark_sample(struct machine *machine, const struct sonde_sample *sample);
/* Adds the symbols of all marked addresses, in the format of docs/symbols.md. */
int machine_save_symbols(struct machine *machine, struct buffer *out);
/* Takes in saved symbols before the first record. They outrank what is found on disk. */
int machine_load_symbols(struct machine *machine, const uint8_t *bytes, size_t size_bytes,
			 struct sonde_error *error);

/* The symbols that another recorder, such as simpleperf, stored for one path. */
struct embedded_symbols {
	const char *path;
	bool absolute;	       /* they have run-time addresses: the kernel's, or JIT code's */
	uint64_t text_address; /* otherwise, the lowest executable address as linked */
	uint64_t text_offset;  /* where that is in the file, or UINT64_MAX if unknown */
	const struct symbol *symbols; /* `offset` is an address, and `name` is not used */
	size_t count;
};

/* These copy what they are given, before the first record. They return 0 or -ENOMEM. */
int machine_embed_symbols(struct machine *machine, const struct embedded_symbols *embedded);
int machine_embed_kallsyms(struct machine *machine, const void *text, size_t size_bytes);

/* Images are numbered from zero, in the order in which they appeared. */
size_t machine_image_count(const struct machine *machine);
struct image *machine_image(const struct machine *machine, size_t index);

#endif

/* The names of JIT code, from the perf map and the jitdump that a runtime writes. */
#ifndef SYMBOLS_JIT_H
#define SYMBOLS_JIT_H

#include "symbols/internal.h"

struct jit_file {
	const char *path;
	int fd;		   /* negative while closed */
	uint64_t position; /* after the last whole line or record that was read */
	off_t seen_bytes;
};

struct jit_line {
	uint64_t offset; /* into the function */
	uint32_t line, discriminator;
	const char *file;
};

struct jit_files {
	struct jit_file map, dump;
	uint64_t attempts; /* to secure them */
	uint64_t refreshed_ns;
	uid_t process_owner;
	uint32_t inner_pid; /* as the process knows itself */

	uint64_t marker_ns;	  /* when the dump was mapped */
	uint64_t clock_offset_ns; /* from the dump's times to the recording's */
	bool swap, untimed;
	ARRAY(struct jit_line) lines;
	uint64_t pending_address; /* of the function that the latest lines are for */
	size_t pending_line;	  /* the first of them */
	struct table line_ranges; /* first << 32 | count, by the number of the symbol */
	struct table by_code_index;
	struct spans dumped; /* the symbols' spans, without those from the perf map */
};

/* Notes where a process's jitdump is. Returns 0 or -ENOMEM. */
int jit_set_dump(struct image *image, const char *path, uint64_t time_ns);
/* Opens the files of a running process, if they are there yet, so that they outlast removal. */
void jit_secure(struct image *image);
/* Reads what was added to the files since the last call. */
void jit_symbols_load(struct image *image);
/* The same, unless it was done a moment ago. */
void jit_symbols_refresh(struct image *image);
void jit_free(struct jit_files *jit);

void jitdump_read(struct image *image);
size_t jitdump_source(struct image *image, uint64_t address, struct source_frame *frame);

#endif

/* The text of source files, line by line. */
#ifndef EXPORT_ANNOTATION_SOURCE_H
#define EXPORT_ANNOTATION_SOURCE_H

#include <time.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/buffer.h"

struct source_file {
	const char *path;
	int problem; /* zero, or the negative errno of reading it */
	struct timespec modified;
	struct buffer text;
	ARRAY(uint32_t) starts; /* of its lines */
};

/* Set `root` and zero the rest. */
struct source_files {
	const char *root; /* a folder under which files are looked for first, or NULL */
	ARRAY(struct source_file) list;
};

/* The path must outlive the files. The result is borrowed until the next call, and is NULL when
 * out of memory. */
const struct source_file *source_files_get(struct source_files *files, const char *path);
void source_files_free(struct source_files *files);

/* Returns a line, counted from one, without tabs and safe to print. It is empty if the file has no
 * such line, and NULL when out of memory. */
const char *source_file_line(const struct source_file *file, uint32_t line, struct arena *arena);

#endif

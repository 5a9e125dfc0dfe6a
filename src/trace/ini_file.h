/* An INI file as people and tools of any system write it. Names match in any letter case. */
#ifndef TRACE_INI_FILE_H
#define TRACE_INI_FILE_H

#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"

struct ini_entry {
	const char *section, *key, *value;
};

/* All zero is an empty file. */
struct ini_file {
	const char *path;
	ARRAY(struct ini_entry) entries;
};

/* The strings go into the arena. Returns 0, -EBADMSG with the line, or the errno of a failed read.
 * Free the entries in every case. */
int ini_file_read(struct ini_file *file, const char *path, struct arena *arena,
		  struct sonde_error *error);
/* Returns the first value of a key, or NULL. */
const char *ini_file_get(const struct ini_file *file, const char *section, const char *key);

#endif

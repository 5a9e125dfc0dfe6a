/* File access that survives signals, short transfers and paths that came from a recording. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>

#include "base/buffer.h"

/* Opens a regular file for reading and returns its descriptor, or a negative errno: -EISDIR for a
 * directory, -ENODEV for a FIFO, socket or device, which is left unopened. `status` may be NULL.
 * errno keeps its value, so that a search for files does not hide a failed allocation. */
int file_open_regular(const char *path, struct stat *status);

/* Makes a file that has no name, in TMPDIR or else in memory. Returns -1 with errno set if not. */
int file_open_unnamed(void);

/* Adds the rest of a file to the buffer, followed by a terminator that is not counted. Works on
 * /proc and /sys. Returns 0, -EFBIG past the limit, or another negative errno. */
int file_read_rest(int fd, size_t limit_bytes, struct buffer *contents);
/* The same for a regular file by name. */
int file_read(const char *path, size_t limit_bytes, struct buffer *contents);

/* Reads the first line of a small file, without its newline. Returns 0 or a negative errno. */
int file_read_line(const char *path, char *line, size_t size_bytes);

/* Returns how many bytes were read, fewer only at the end of the file, or a negative errno. */
ssize_t file_read_at(int fd, void *bytes, size_t size_bytes, uint64_t offset);

/* Writes everything. Returns 0 or a negative errno. */
int file_write(int fd, const void *bytes, size_t size_bytes);

#endif

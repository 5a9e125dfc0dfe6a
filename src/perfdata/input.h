/* One file or pipe that a recording is read from.
 * Files are read, never mapped, so that one which shrinks meanwhile raises no signal. */
#ifndef PERFDATA_INPUT_H
#define PERFDATA_INPUT_H

#include <sys/types.h>

#include "base/buffer.h"
#include "perfdata/format.h"

struct input {
	char *name; /* for messages */
	int fd;
	bool seekable;
	bool cut;	     /* its gzip wrapper ended early */
	uint64_t size_bytes; /* zero unless seekable */
};

/* Opens a recording and reads its first bytes into `start`, padded with zeros. Whatever needs
 * seeking and cannot do it, such as gzip, is first copied to a file that has no name.
 * Returns how many bytes `start` got, or a negative errno. Close the input either way. */
int input_open(struct input *input, const char *path, uint8_t start[PIPE_HEADER_BYTES],
	       struct sonde_error *error);
/* Opens a regular file of a directory. Returns 0 or a negative errno. Close it either way. */
int input_open_member(struct input *input, const char *directory, const char *name,
		      struct sonde_error *error);
void input_close(struct input *input);

/* Reads what is there, at least one byte unless at the end. A pipe ignores the offset.
 * Returns the number of bytes or a negative errno. */
ssize_t input_read(const struct input *input, void *bytes, size_t size_bytes, uint64_t offset,
		   struct sonde_error *error);

static inline bool input_holds(const struct input *input, struct section section)
{
	return section.offset <= input->size_bytes &&
	       section.size_bytes <= input->size_bytes - section.offset;
}

/* Replaces a buffer's contents with a section of a seekable input.
 * Returns 1, 0 if the file ends before the section does, or a negative errno. */
int input_load(const struct input *input, struct section section, struct buffer *contents,
	       struct sonde_error *error);

/* Describes damage at an offset. Yields -EBADMSG. */
#define fail_corrupt(error, input, offset, ...)                                             \
	(error_set(error, EBADMSG, __VA_ARGS__), input_locate_damage(input, offset, error), \
	 -EBADMSG)
void input_locate_damage(const struct input *input, uint64_t offset, struct sonde_error *error);

#endif

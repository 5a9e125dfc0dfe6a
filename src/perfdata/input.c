#include "perfdata/input.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>
#include <zlib.h>

#include "base/array.h"
#include "base/cursor.h"
#include "base/file.h"

#define COPY_BYTES (128U << 10)
#define LARGEST_COPY_BYTES (64ULL << 30)

void input_locate_damage(const struct input *input, uint64_t offset, struct sonde_error *error)
{
	error_prefix(error, "%s: offset %" PRIu64, input->name, offset);
	error_remedy(error, "the file is damaged; copy or record it again");
}

ssize_t input_read(const struct input *input, void *bytes, size_t size_bytes, uint64_t offset,
		   struct sonde_error *error)
{
	ssize_t got;

	do
		got = input->seekable ? pread(input->fd, bytes, size_bytes, (off_t)offset)
				      : read(input->fd, bytes, size_bytes);
	while (got < 0 && errno == EINTR);
	if (got < 0)
		return fail_system(error, errno, "%s: offset %" PRIu64 ": cannot read", input->name,
				   offset);
	return got;
}

static ssize_t read_fully(const struct input *input, uint8_t *bytes, size_t size_bytes,
			  uint64_t offset, struct sonde_error *error)
{
	size_t done = 0;

	while (done < size_bytes) {
		ssize_t got =
			input_read(input, bytes + done, size_bytes - done, offset + done, error);

		if (got < 0)
			return got;
		if (!got)
			break;
		done += (size_t)got;
	}
	return (ssize_t)done;
}

int input_load(const struct input *input, struct section section, struct buffer *contents,
	       struct sonde_error *error)
{
	ssize_t got;

	contents->size_bytes = 0;
	if (!input_holds(input, section))
		return 0;
	if (section.size_bytes > LARGEST_SECTION_BYTES)
		return fail_corrupt(error, input, section.offset,
				    "a section of %" PRIu64 " bytes is over the limit of 1 GiB",
				    section.size_bytes);
	if (section.size_bytes && !buffer_extend(contents, (size_t)section.size_bytes))
		return fail_memory(error);
	got = read_fully(input, contents->bytes, contents->size_bytes, section.offset, error);
	return got < 0 ? (int)got : (size_t)got == contents->size_bytes;
}

static bool is_gzip(const uint8_t *start)
{
	return start[0] == 0x1f && start[1] == 0x8b;
}

static bool has_magic(const uint8_t *start)
{
	return load_u64(start, false) == FILE_MAGIC || load_u64(start, true) == FILE_MAGIC ||
	       !memcmp(start, FILE_MAGIC_VERSION_1, MAGIC_BYTES);
}

static bool needs_seeking(const uint8_t *start)
{
	return has_magic(start) && load_u64(start + MAGIC_BYTES, false) != PIPE_HEADER_BYTES &&
	       load_u64(start + MAGIC_BYTES, true) != PIPE_HEADER_BYTES;
}

/* A copy of an input, with any gzip wrapper taken off. */
struct copy {
	struct input *input;
	int fd;
	uint64_t size_bytes;
	bool gzip, member_ended, over;
	z_stream zlib;
	uint8_t read[COPY_BYTES], inflated[COPY_BYTES];
};

static int copy_out(struct copy *copy, const uint8_t *bytes, size_t size_bytes,
		    struct sonde_error *error)
{
	int result = copy->size_bytes > LARGEST_COPY_BYTES
			     ? -EFBIG
			     : file_write(copy->fd, bytes, size_bytes);

	if (result < 0) {
		result = fail_system(error, result, "%s: cannot make a temporary copy",
				     copy->input->name);
		error_remedy(error,
			     "unpack it to a file first, or set TMPDIR to a folder with room");
		return result;
	}
	/* The start is enough to show that something else was wrapped. */
	if (!copy->size_bytes && size_bytes >= MAGIC_BYTES && !has_magic(bytes))
		copy->over = true;
	copy->size_bytes += size_bytes;
	return 0;
}

static int copy_inflated(struct copy *copy, size_t size_bytes, uint64_t end_offset,
			 struct sonde_error *error)
{
	z_stream *zlib = &copy->zlib;
	int result = 0;

	zlib->next_in = copy->read;
	zlib->avail_in = (uInt)size_bytes;
	while (!result && !copy->over &&
	       (zlib->avail_in || !(zlib->avail_out || copy->member_ended))) {
		int status;

		if (copy->member_ended && *zlib->next_in != 0x1f) {
			copy->over = true; /* padding, which gzip ignores too */
			break;
		}
		if (copy->member_ended)
			inflateReset(zlib);
		zlib->next_out = copy->inflated;
		zlib->avail_out = sizeof(copy->inflated);
		status = inflate(zlib, Z_NO_FLUSH);
		if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
			return fail_corrupt(error, copy->input, end_offset - zlib->avail_in,
					    "bad gzip data: %s",
					    zlib->msg ? zlib->msg : zError(status));
		copy->member_ended = status == Z_STREAM_END;
		result = copy_out(copy, copy->inflated, sizeof(copy->inflated) - zlib->avail_out,
				  error);
	}
	return result;
}

/* The first `got` bytes are in the copy's buffer already. */
static int copy_all(struct copy *copy, ssize_t got, struct sonde_error *error)
{
	for (uint64_t offset = 0; got > 0 && !copy->over;) {
		int result;

		offset += (uint64_t)got;
		result = copy->gzip ? copy_inflated(copy, (size_t)got, offset, error)
				    : copy_out(copy, copy->read, (size_t)got, error);
		if (result < 0)
			return result;
		got = input_read(copy->input, copy->read, sizeof(copy->read), offset, error);
	}
	return got < 0 ? (int)got : 0;
}

static int replace_with_copy(struct input *input, const uint8_t *start, size_t start_bytes,
			     struct sonde_error *error)
{
	enum {
		GZIP_WINDOW_BITS = MAX_WBITS + 16
	};
	struct copy *copy = calloc(1, sizeof(*copy));
	int result;

	if (!copy || inflateInit2(&copy->zlib, GZIP_WINDOW_BITS) != Z_OK) {
		free(copy);
		return fail_memory(error);
	}
	copy->input = input;
	copy->gzip = is_gzip(start);
	copy->fd = file_open_unnamed();
	memcpy(copy->read, start, start_bytes);
	result = copy->fd < 0 ? fail_system(error, errno, "%s: cannot make a temporary copy",
					    input->name)
			      : copy_all(copy, (ssize_t)start_bytes, error);
	close(input->fd);
	input->fd = copy->fd;
	input->seekable = true;
	input->cut = copy->gzip && !copy->member_ended;
	input->size_bytes = copy->size_bytes;
	inflateEnd(&copy->zlib);
	free(copy);
	return result;
}

static int fail_to_open(const struct input *input, int code, struct sonde_error *error)
{
	int result = fail_system(error, code, "cannot open %s", input->name);

	if (result == -ENOENT)
		error_remedy(error, "make a recording with 'sonde record', or name one with -i");
	else if (result == -EACCES)
		error_remedy(error, "recordings are private to their owner; run as that user");
	return result;
}

int input_open(struct input *input, const char *path, uint8_t start[PIPE_HEADER_BYTES],
	       struct sonde_error *error)
{
	bool standard = !strcmp(path, "-");
	struct stat status;
	ssize_t got;
	int result;

	*input = (struct input){ .name = strdup(standard ? "standard input" : path), .fd = -1 };
	if (!input->name)
		return fail_memory(error);
	input->fd = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
			     : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	if (input->fd < 0 || fstat(input->fd, &status))
		return fail_to_open(input, errno, error);
	if (S_ISCHR(status.st_mode) && isatty(input->fd))
		return fail(error, EINVAL, "%s is a terminal, not a recording", input->name);
	input->seekable = S_ISREG(status.st_mode) && lseek(input->fd, 0, SEEK_CUR) == 0;
	input->size_bytes = input->seekable ? (uint64_t)status.st_size : 0;

	memset(start, 0, PIPE_HEADER_BYTES);
	got = read_fully(input, start, PIPE_HEADER_BYTES, 0, error);
	if (got < 0 || !(is_gzip(start) || (!input->seekable && needs_seeking(start))))
		return (int)got;
	result = replace_with_copy(input, start, (size_t)got, error);
	memset(start, 0, PIPE_HEADER_BYTES);
	return result < 0 ? result : (int)read_fully(input, start, PIPE_HEADER_BYTES, 0, error);
}

int input_open_member(struct input *input, const char *directory, const char *name,
		      struct sonde_error *error)
{
	struct stat status;
	char *path;

	*input = (struct input){ .fd = -1, .seekable = true };
	if (asprintf(&path, "%s/%s", directory, name) < 0)
		return fail_memory(error);
	input->name = path;
	input->fd = file_open_regular(path, &status);
	if (input->fd < 0)
		return fail_to_open(input, input->fd, error);
	input->size_bytes = (uint64_t)status.st_size;
	return 0;
}

void input_close(struct input *input)
{
	if (input->name && input->fd >= 0)
		close(input->fd);
	free(input->name);
	*input = (struct input){ .fd = -1 };
}

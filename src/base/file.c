#include "base/file.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
	READ_STEP_BYTES = 64 * 1024
};

static int check_regular(const struct stat *status)
{
	if (S_ISREG(status->st_mode))
		return 0;
	return S_ISDIR(status->st_mode) ? -EISDIR : -ENODEV;
}

static int open_regular(const char *path, struct stat *status)
{
	int fd, result;

	/* Look first, as opening a device can act on it, and again, as the name may have moved. */
	result = stat(path, status) ? negative_code(errno) : check_regular(status);
	if (result)
		return result;
	fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	if (fd < 0)
		return negative_code(errno);
	result = fstat(fd, status) ? negative_code(errno) : check_regular(status);
	if (result)
		close(fd);
	return result ? result : fd;
}

int file_open_regular(const char *path, struct stat *status)
{
	struct stat unused;
	int earlier_errno = errno, fd = open_regular(path, status ? status : &unused);

	errno = earlier_errno;
	return fd;
}

int file_read_rest(int fd, size_t limit_bytes, struct buffer *contents)
{
	size_t start = contents->size_bytes;

	for (;;) {
		uint8_t *room = buffer_extend(contents, READ_STEP_BYTES);
		ssize_t got;

		if (!room)
			return -ENOMEM;
		got = TEMP_FAILURE_RETRY(read(fd, room, READ_STEP_BYTES));
		contents->size_bytes -= READ_STEP_BYTES - (got > 0 ? (size_t)got : 0);
		if (got <= 0) {
			*room = '\0';
			return got ? negative_code(errno) : 0;
		}
		if (contents->size_bytes - start > limit_bytes)
			return -EFBIG;
	}
}

int file_read(const char *path, size_t limit_bytes, struct buffer *contents)
{
	int fd = file_open_regular(path, NULL), result;

	if (fd < 0)
		return fd;
	result = file_read_rest(fd, limit_bytes, contents);
	close(fd);
	return result;
}

int file_read_line(const char *path, char *line, size_t size_bytes)
{
	int fd = file_open_regular(path, NULL), result;
	ssize_t got;

	line[0] = '\0';
	if (fd < 0)
		return fd;
	got = TEMP_FAILURE_RETRY(read(fd, line, size_bytes - 1));
	result = got < 0 ? negative_code(errno) : 0;
	close(fd);
	line[got < 0 ? 0 : got] = '\0';
	line[strcspn(line, "\n")] = '\0';
	return result;
}

ssize_t file_read_at(int fd, void *bytes, size_t size_bytes, uint64_t offset)
{
	size_t done = 0;

	while (done < size_bytes) {
		ssize_t got = TEMP_FAILURE_RETRY(
			pread(fd, (char *)bytes + done, size_bytes - done, (off_t)(offset + done)));

		if (got < 0)
			return negative_code(errno);
		if (!got)
			break;
		done += (size_t)got;
	}
	return (ssize_t)done;
}

int file_write(int fd, const void *bytes, size_t size_bytes)
{
	for (size_t done = 0; done < size_bytes;) {
		ssize_t put = write(fd, (const char *)bytes + done, size_bytes - done);

		if (put >= 0)
			done += (size_t)put;
		else if (errno == EAGAIN)
			poll(&(struct pollfd){ .fd = fd, .events = POLLOUT }, 1, -1);
		else if (errno != EINTR)
			return negative_code(errno);
	}
	return 0;
}

int file_open_unnamed(void)
{
	const char *folder = secure_getenv("TMPDIR");
	int fd = open(folder && *folder ? folder : "/tmp", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);

	return fd >= 0 ? fd : memfd_create("sonde-input", MFD_CLOEXEC);
}

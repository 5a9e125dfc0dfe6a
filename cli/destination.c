#include "destination.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "messages.h"

static int open_draft(struct destination *destination, const struct stat *old)
{
	mode_t mask = umask(0);
	int fd;

	umask(mask);
	destination->final_path =
		old ? realpath(destination->path, NULL) : strdup(destination->path);
	if (!destination->final_path)
		return -1;
	if (asprintf(&destination->draft_path, "%s.XXXXXX", destination->final_path) < 0) {
		destination->draft_path = NULL;
		return -1;
	}
	fd = mkostemp(destination->draft_path, O_CLOEXEC);
	if (fd >= 0)
		fchmod(fd, old ? old->st_mode & ACCESSPERMS : DEFFILEMODE & ~mask);
	return fd;
}

static int complain(const struct destination *destination)
{
	say("cannot write %s: %s", destination->path, strerror(errno));
	return STATUS_FAILED;
}

static bool is_recording(const char *path)
{
	char magic[sizeof("PERFILE2")] = "";
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	bool whole = fd >= 0 && read(fd, magic, sizeof(magic) - 1) == sizeof(magic) - 1;

	if (fd >= 0)
		close(fd);
	return whole && (!strcmp(magic, "PERFILE2") || !strcmp(magic, "2ELIFREP"));
}

int destination_open(struct destination *destination, const char *path)
{
	struct stat old;
	bool exists;
	int status;

	*destination = (struct destination){ .fd = STDOUT_FILENO };
	if (!path || !strcmp(path, "-"))
		return STATUS_OK;
	destination->path = path;
	exists = !stat(path, &old);
	/* As in "report --html perf.data", which reads as if it named the input. */
	if (exists && S_ISREG(old.st_mode) && is_recording(path)) {
		say("will not write over the recording %s; name another file for the output", path);
		return STATUS_FAILED;
	}
	/* A device or a pipe cannot be replaced, only written to. */
	if (exists && !S_ISREG(old.st_mode))
		destination->fd = open(path, O_WRONLY | O_CLOEXEC);
	else
		destination->fd = open_draft(destination, exists ? &old : NULL);
	if (destination->fd >= 0)
		return STATUS_OK;
	status = complain(destination);
	free(destination->final_path);
	free(destination->draft_path);
	return status;
}

int destination_close(struct destination *destination, int status)
{
	if (destination->path && close(destination->fd) && !status)
		status = complain(destination);
	if (destination->draft_path) {
		if (!status && rename(destination->draft_path, destination->final_path))
			status = complain(destination);
		if (status)
			unlink(destination->draft_path);
	}
	free(destination->final_path);
	free(destination->draft_path);
	return status;
}

#include "recorder/output.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "recorder/clock.h"

#define TEMPORARY_SUFFIX ".XXXXXX"
#define OLD_SUFFIX ".old"
#define STAMP_SUFFIX ".YYYYMMDDhhmmsscc"
#define CENTISECOND_NS (10 * NS_PER_MS)

bool output_is_stdout(const char *path)
{
	return !strcmp(path, "-");
}

static int open_stdout(struct output *output, struct sonde_error *error)
{
	if (isatty(STDOUT_FILENO)) {
		error_set(error, ENOTTY, "will not write a recording to a terminal");
		error_remedy(error, "redirect standard output, or name a file");
		return -ENOTTY;
	}
	output->pipe = true;
	output->fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
	return output->fd < 0 ? fail_system(error, errno, "cannot use standard output") : 0;
}

static int open_special(struct output *output, const char *path, struct sonde_error *error)
{
	output->pipe = true;
	output->fd = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
	return output->fd < 0 ? fail_system(error, errno, "cannot write to %s", path) : 0;
}

int output_open(struct output *output, const char *path, struct sonde_error *error)
{
	struct stat status;
	bool exists = !stat(path, &status);

	*output = (struct output){ .fd = -1 };
	if (output_is_stdout(path))
		return open_stdout(output, error);
	if (exists && !S_ISREG(status.st_mode))
		return open_special(output, path, error);
	if (!*path)
		return fail(error, ENOENT, "the name of the output file is empty");
	/* A link such as /dev/stdout stays; it is the file behind it that is replaced. */
	if (!exists || !realpath(path, output->path))
		snprintf(output->path, sizeof(output->path), "%s", path);
	if (strlen(output->path) + sizeof(STAMP_SUFFIX) > sizeof(output->temporary))
		return fail_system(error, ENAMETOOLONG, "cannot create %s", path);
	stpcpy(stpcpy(output->temporary, output->path), TEMPORARY_SUFFIX);
	output->fd = mkostemp(output->temporary, O_CLOEXEC);
	if (output->fd >= 0)
		return 0;
	output->temporary[0] = '\0';
	return fail_system(error, errno, "cannot create %s", path);
}

static int rename_with(const char *from, const char *to, unsigned int flags)
{
	return renameat2(AT_FDCWD, from, AT_FDCWD, to, flags);
}

void output_publish(struct output *output)
{
	if (!output->temporary[0])
		return;
	output->swapped = !rename_with(output->temporary, output->path, RENAME_EXCHANGE);
	output->published =
		output->swapped || !rename_with(output->temporary, output->path, RENAME_NOREPLACE);
}

int output_commit(struct output *output, struct sonde_error *error)
{
	const char *earlier = output->published ? output->temporary : output->path;
	char old[sizeof(output->path) + sizeof(OLD_SUFFIX)];
	struct stat status;

	if (!output->temporary[0])
		return 0;
	snprintf(old, sizeof(old), "%s" OLD_SUFFIX, output->path);
	if (!stat(earlier, &status) && (status.st_size ? rename(earlier, old) : unlink(earlier)))
		return fail_system(error, errno, "cannot keep the earlier recording as %s", old);
	if (!output->published && rename(output->temporary, output->path))
		return fail_system(error, errno, "cannot create %s", output->path);
	output->temporary[0] = '\0';
	return 0;
}

static void add_stamp(char *end)
{
	struct timespec now;
	struct tm local;

	clock_gettime(CLOCK_REALTIME, &now);
	localtime_r(&now.tv_sec, &local);
	end += strftime(end, sizeof(STAMP_SUFFIX) - 2, ".%Y%m%d%H%M%S", &local);
	snprintf(end, 3, "%02u", (unsigned int)(now.tv_nsec / CENTISECOND_NS) % 100);
}

int output_commit_stamped(struct output *output, struct sonde_error *error)
{
	char stamped[sizeof(output->path)], *end = stpcpy(stamped, output->path);

	for (add_stamp(end); !access(stamped, F_OK) && *end; add_stamp(end))
		nanosleep(&(struct timespec){ .tv_nsec = CENTISECOND_NS }, NULL);
	if (rename(output->temporary[0] ? output->temporary : output->path, stamped))
		return fail_system(error, errno, "cannot create %s", stamped);
	memcpy(output->path, stamped, strlen(stamped) + 1);
	output->temporary[0] = '\0';
	return 0;
}

int output_close(struct output *output)
{
	int fd = output->fd;

	if (output->temporary[0] && output->swapped)
		rename(output->temporary, output->path);
	else if (output->temporary[0])
		unlink(output->published ? output->path : output->temporary);
	output->temporary[0] = '\0';
	output->fd = -1;
	return fd >= 0 && close(fd) && errno != EINTR ? negative_code(errno) : 0;
}

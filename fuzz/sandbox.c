#include "sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

static char folder[] = "sandbox-XXXXXX";

int real_open(const char *path, struct stat *status) __asm__("__real_file_open_regular");
int confined_open(const char *path, struct stat *status) __asm__("__wrap_file_open_regular");

static bool is_under(const char *path, const char *root)
{
	return !strncmp(path, root, strlen(root)) && path[strlen(root)] == '/';
}

int confined_open(const char *path, struct stat *status)
{
	if (strstr(path, "..") || !(is_under(path, folder) || is_under(path, SANDBOX_SYMFS)))
		return -ENOENT;
	return real_open(path, status);
}

static int remove_path(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
	(void)status, (void)kind, (void)walk;
	return remove(path);
}

static void remove_folder(void)
{
	nftw(folder, remove_path, 8, FTW_DEPTH | FTW_PHYS);
}

const char *sandbox_folder(void)
{
	static bool made;

	if (made)
		return folder;
	if (!mkdtemp(folder) || atexit(remove_folder))
		abort();
	/* No build ID may lead to a download, or to a cache of the user's. */
	unsetenv("DEBUGINFOD_URLS");
	setenv("XDG_CACHE_HOME", "/dev/null", true);
	made = true;
	return folder;
}

const char *sandbox_write(const char *name, const void *data, size_t size_bytes)
{
	static char path[PATH_MAX];
	int fd;

	snprintf(path, sizeof(path), "%s/%s", sandbox_folder(), name);
	for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		mkdir(path, 0700);
	}
	/* Some file systems write a file to disk when it is truncated and filled again. */
	unlink(path);
	fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	if (fd < 0 || file_write(fd, data, size_bytes) || close(fd))
		abort();
	return path;
}

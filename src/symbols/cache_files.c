#include "symbols/cache_files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/file.h"

static bool is_ours(const char *path)
{
	struct stat status;

	return !stat(path, &status) && status.st_uid == geteuid();
}

/* Under sudo, HOME may be another user's, and nothing of root's must appear there. */
static bool descend(struct buffer *path, const char *name)
{
	if (path->failed || !is_ours((const char *)path->bytes))
		return false;
	buffer_printf(path, "/%s", name);
	return !path->failed && (!mkdir((const char *)path->bytes, S_IRWXU) || errno == EEXIST);
}

bool cache_folder(struct buffer *path)
{
	const char *root = secure_getenv("XDG_CACHE_HOME");
	bool in_home = !root || root[0] != '/';

	if (in_home)
		root = secure_getenv("HOME");
	if (!root)
		return false;
	buffer_printf(path, "%s", root);
	return (!in_home || descend(path, ".cache")) && descend(path, "sonde") &&
	       !access((const char *)path->bytes, W_OK);
}

/* Going over a limit on file size would raise SIGXFSZ. */
static bool fits_size_limit(size_t size_bytes)
{
	struct rlimit limit;

	return !getrlimit(RLIMIT_FSIZE, &limit) && size_bytes <= limit.rlim_cur;
}

void cache_replace(const char *path, const void *bytes, size_t size_bytes)
{
	char draft[PATH_MAX];
	int fd, failure;

	if (snprintf(draft, sizeof(draft), "%s.XXXXXX", path) >= (int)sizeof(draft) ||
	    !fits_size_limit(size_bytes))
		return;
	fd = mkostemp(draft, O_CLOEXEC);
	if (fd < 0)
		return;
	failure = file_write(fd, bytes, size_bytes);
	if (close(fd) || failure || rename(draft, path))
		unlink(draft);
}

#include "events/tracefs.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/mount.h>
#include <mntent.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/array.h"
#include "base/file.h"

enum {
	FILE_LIMIT_BYTES = 16 << 20
};

static int open_mounted(const char *root, const char *folder)
{
	char path[PATH_MAX];
	int fd, result;

	snprintf(path, sizeof(path), "%s%s", root, folder);
	fd = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
	if (fd < 0)
		return negative_code(errno);
	if (!faccessat(fd, "events", R_OK, AT_EACCESS))
		return fd;
	result = negative_code(errno);
	close(fd);
	return result;
}

static int open_listed(const char *root)
{
	char text[2 * PATH_MAX];
	struct mntent mount;
	int fd = -ENOENT;
	FILE *mounts;

	snprintf(text, sizeof(text), "%s/proc/mounts", root);
	mounts = setmntent(text, "re");
	if (!mounts)
		return fd;
	while (fd < 0 && getmntent_r(mounts, &mount, text, sizeof(text))) {
		if (!strcmp(mount.mnt_type, "tracefs"))
			fd = open_mounted(root, mount.mnt_dir);
	}
	endmntent(mounts);
	return fd;
}

static int open_detached(void)
{
	int context = syscall(SYS_fsopen, "tracefs", FSOPEN_CLOEXEC), fd = -1;

	if (context < 0)
		return -1;
	if (!syscall(SYS_fsconfig, context, FSCONFIG_CMD_CREATE, NULL, NULL, 0))
		fd = syscall(SYS_fsmount, context, FSMOUNT_CLOEXEC, MOUNT_ATTR_RDONLY);
	close(context);
	return fd;
}

int tracefs_open(const char *root, struct sonde_error *error)
{
	int usual = open_mounted(root, "/sys/kernel/tracing"), fd = usual;

	if (fd < 0)
		fd = open_listed(root);
	if (fd < 0 && !*root)
		fd = open_detached();
	if (fd < 0)
		fd = open_mounted(root, "/sys/kernel/debug/tracing");
	if (fd >= 0)
		return fd;
	if (usual == -EACCES) {
		error_set(error, EACCES, "tracepoints need tracefs, which this user may not read");
		error_remedy(error, "run as root, or get read access to /sys/kernel/tracing");
		return -EACCES;
	}
	error_set(error, ENOENT, "tracepoints need tracefs, which is not mounted");
	error_remedy(error, "run as root, or have it mounted: "
			    "mount -t tracefs nodev /sys/kernel/tracing");
	return -ENOENT;
}

int tracefs_read(int tracefs_fd, struct buffer *contents, const char *format, ...)
{
	char path[PATH_MAX];
	va_list arguments;
	int fd, result;

	va_start(arguments, format);
	vsnprintf(path, sizeof(path), format, arguments);
	va_end(arguments);
	fd = openat(tracefs_fd, path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return negative_code(errno);
	result = file_read_rest(fd, FILE_LIMIT_BYTES, contents);
	close(fd);
	return result;
}

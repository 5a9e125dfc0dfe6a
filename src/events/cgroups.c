#include "events/cgroups.h"

#include <fcntl.h>
#include <limits.h>
#include <mntent.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* Where a version 1 hierarchy has the perf_event controller, the unified one does not. */
static bool find_mount(const char *root, char folder[PATH_MAX])
{
	char text[2 * PATH_MAX];
	struct mntent mount;
	FILE *mounts;

	folder[0] = '\0';
	snprintf(text, sizeof(text), "%s/proc/mounts", root);
	mounts = setmntent(text, "re");
	if (!mounts)
		return false;
	while (getmntent_r(mounts, &mount, text, sizeof(text))) {
		if ((!strcmp(mount.mnt_type, "cgroup") && hasmntopt(&mount, "perf_event")) ||
		    (!strcmp(mount.mnt_type, "cgroup2") && !folder[0]))
			snprintf(folder, PATH_MAX, "%s", mount.mnt_dir);
	}
	endmntent(mounts);
	return folder[0];
}

int cgroup_open(const char *root, const char *name, struct sonde_error *error)
{
	char folder[PATH_MAX], path[3 * PATH_MAX];
	int fd;

	if (!find_mount(root, folder)) {
		error_set(error, ENOENT, "cannot find the cgroup '%s': no hierarchy is mounted",
			  name);
		error_remedy(error, "run: mount -t cgroup2 none /sys/fs/cgroup");
		return -ENOENT;
	}
	snprintf(path, sizeof(path), "%s%s/%s", root, folder, name);
	fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (fd >= 0)
		return fd;
	fd = fail_system(error, errno, "cannot open the cgroup '%s'", name);
	error_remedy(error, "name a folder below %s", folder);
	return fd;
}

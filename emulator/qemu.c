#include "emulator/qemu.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "emulator/program.h"

enum {
	ANSWER_MS = 10000,
	FIRST_MAJOR_OF_API_2 = 9,
};

/* From the folder of the command or library: installed, and then in the build tree. */
static const char *const plugin_folders[] = {
	"sonde",
	("../" SONDE_LIBDIR "/sonde"),
	"emulator/plugin",
	"../emulator/plugin",
	"../../emulator/plugin",
};

static pid_t spawn_with_output(char *const *argv, int output_fd)
{
	posix_spawn_file_actions_t actions;
	pid_t pid;

	if (posix_spawn_file_actions_init(&actions))
		return -1;
	if (posix_spawn_file_actions_adddup2(&actions, output_fd, STDOUT_FILENO) ||
	    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) ||
	    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0) ||
	    posix_spawn(&pid, argv[0], &actions, NULL, argv, environ))
		pid = -1;
	posix_spawn_file_actions_destroy(&actions);
	return pid;
}

/* QEMU takes its options in order, so it gets to its version only if it knows -plugin. */
static void ask_version(char *path, char *answer, size_t size_bytes)
{
	char plugin_option[] = "-plugin", any_name[] = "none", version_option[] = "-version";
	char *const argv[] = { path, plugin_option, any_name, version_option, NULL };
	struct pollfd ready = { .events = POLLIN };
	ssize_t length = 0;
	int ends[2];
	pid_t pid;

	answer[0] = '\0';
	if (pipe2(ends, O_CLOEXEC))
		return;
	pid = spawn_with_output(argv, ends[1]);
	close(ends[1]);
	ready.fd = ends[0];
	if (pid > 0 && TEMP_FAILURE_RETRY(poll(&ready, 1, ANSWER_MS)) > 0)
		length = TEMP_FAILURE_RETRY(read(ends[0], answer, size_bytes - 1));
	answer[MAX(length, 0)] = '\0';
	if (pid > 0 && !waitpid(pid, NULL, WNOHANG) && !kill(pid, SIGKILL))
		TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
	close(ends[0]);
}

static bool loads_plugins(struct qemu *qemu)
{
	static const char before_number[] = " version ";
	char answer[256], *number;

	ask_version(qemu->path, answer, sizeof(answer));
	number = strstr(answer, before_number);
	if (!number)
		return false;
	qemu->major = (unsigned int)strtoul(number + strlen(before_number), &number, 10);
	qemu->minor = *number == '.' ? (unsigned int)strtoul(number + 1, NULL, 10) : 0;
	return qemu->major != 0;
}

static int find_program(struct qemu *qemu, enum arch arch, struct sonde_error *error)
{
	static const char *const suffixes[] = { "", "-static" };
	const char *target = arch == ARCH_ARM64 ? "aarch64" : (arch == ARCH_ARM ? "arm" : "s390x");
	int result = fail(error, ENOENT, "qemu-%s is not in PATH", target);

	for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
		char name[NAME_MAX];

		snprintf(name, sizeof(name), "qemu-%s%s", target, suffixes[i]);
		if (!guest_search_path(name, qemu->path))
			continue;
		if (loads_plugins(qemu))
			return 0;
		if (result == -ENOENT)
			result = fail(error, ENOTSUP, "%s does not load plugins", qemu->path);
	}
	error_remedy(error, "%s",
		     result == -ENOENT ? "install the package qemu-user"
				       : "put a dynamically linked QEMU that was configured with "
					 "--enable-plugins first in PATH");
	return result;
}

/* The file that holds this code: the command, or libsonde. */
static bool find_own_file(char path[PATH_MAX])
{
	struct link_map *object = NULL;
	Dl_info found;

	dladdr1(plugin_folders, &found, (void **)&object, RTLD_DL_LINKMAP);
	return realpath(object && object->l_name[0] ? object->l_name : "/proc/self/exe", path);
}

/* A folder above ours may be one, like /tmp, where anybody can leave code. */
static bool is_trusted(const char *path, uid_t installer)
{
	struct stat status;

	return !stat(path, &status) && S_ISREG(status.st_mode) &&
	       (!status.st_uid || status.st_uid == installer || status.st_uid == geteuid());
}

static int find_plugin(struct qemu *qemu, struct sonde_error *error)
{
	int version = qemu->major < FIRST_MAJOR_OF_API_2 ? 1 : 2;
	char own[PATH_MAX], path[2 * PATH_MAX];
	struct stat status;

	if (!find_own_file(own) || stat(own, &status))
		return fail_system(error, errno, "cannot tell where sonde is, to find its plugin");
	*strrchr(own, '/') = '\0';
	for (size_t i = 0; i < COUNT_OF(plugin_folders); i++) {
		snprintf(path, sizeof(path), "%s/%s/qemu-plugin-%d.so", own, plugin_folders[i],
			 version);
		if (realpath(path, qemu->plugin) && is_trusted(qemu->plugin, status.st_uid))
			return 0;
	}
	error_set(error, ENOENT, "sonde's plugin for QEMU, qemu-plugin-%d.so, is missing", version);
	error_remedy(error, "build or install sonde whole, or copy the plugin to %s/sonde/", own);
	return -ENOENT;
}

int qemu_find(struct qemu *qemu, enum arch arch, struct sonde_error *error)
{
	struct sonde_error why;
	int result = find_program(qemu, arch, &why) ?: find_plugin(qemu, &why);

	if (result && error)
		*error = why;
	return result;
}

/* Runs a command under a seccomp filter that denies some system calls, as a container does.
 *
 *     deny CALL[=ERRNO][,CALL[=ERRNO]...] COMMAND [ARGUMENT...]
 *
 * ERRNO is EPERM, which is the default, EACCES or ENOSYS.
 */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
	STATUS_NOT_RUN = 126
};

struct named {
	const char *name;
	unsigned int number;
};

static const struct named calls[] = {
	{ "perf_event_open", SYS_perf_event_open },   { "ptrace", SYS_ptrace },
	{ "process_vm_readv", SYS_process_vm_readv }, { "pidfd_open", SYS_pidfd_open },
	{ "timer_create", SYS_timer_create },	      { NULL, 0 },
};

static const struct named codes[] = {
	{ "EPERM", EPERM },
	{ "EACCES", EACCES },
	{ "ENOSYS", ENOSYS },
	{ NULL, 0 },
};

static unsigned int number_of(const struct named *list, const char *name)
{
	for (; list->name; list++) {
		if (!strcmp(list->name, name))
			return list->number;
	}
	fprintf(stderr, "deny: unknown name '%s'\n", name);
	exit(STATUS_NOT_RUN);
}

static int deny(unsigned int call, unsigned int code)
{
	struct sock_filter steps[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | code),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog filter = { sizeof(steps) / sizeof(*steps), steps };

	return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	       prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

int main(int argc, char **argv)
{
	if (argc < 3) {
		fputs("usage: deny CALL[=ERRNO][,...] COMMAND [ARGUMENT...]\n", stderr);
		return STATUS_NOT_RUN;
	}
	for (char *rest = argv[1]; rest;) {
		char *code = strsep(&rest, ",");
		const char *call = strsep(&code, "=");

		if (deny(number_of(calls, call), code ? number_of(codes, code) : EPERM)) {
			perror("deny: seccomp");
			return STATUS_NOT_RUN;
		}
	}
	execvp(argv[2], argv + 2);
	perror(argv[2]);
	return STATUS_NOT_RUN;
}

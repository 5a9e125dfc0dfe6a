#include "events/child.h"

#include <signal.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	STATUS_NOT_RUN = 127
};

struct child {
	struct backend_command command;
	/* Carries one byte that starts the child, and back the errno of a failed exec. It is a
	 * socket so that writing to a dead child raises no SIGPIPE. -1 once started. */
	int channel;
	char program[];
};

static _Noreturn void hold_then_exec(int channel, const struct launch_options *options)
{
	char go;
	int code;

	if (options->stdout_to_stderr)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	if (TEMP_FAILURE_RETRY(read(channel, &go, sizeof(go))) == sizeof(go)) {
		execvp(options->argv[0], options->argv);
		code = errno;
		send(channel, &code, sizeof(code), MSG_NOSIGNAL);
	}
	_exit(STATUS_NOT_RUN);
}

int child_launch(struct backend *backend, const struct launch_options *options,
		 struct backend_command **command, struct sonde_error *error)
{
	size_t program_bytes = strlen(options->argv[0]) + 1;
	struct child *child = calloc(1, sizeof(*child) + program_bytes);
	int ends[2], result;

	(void)backend;
	if (!child)
		return fail_memory(error);
	memcpy(child->program, options->argv[0], program_bytes);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) {
		result = fail_system(error, errno, "cannot run '%s'", child->program);
		free(child);
		return result;
	}
	child->command.pid = fork();
	if (!child->command.pid) {
		close(ends[0]);
		hold_then_exec(ends[1], options);
	}
	if (child->command.pid < 0) {
		result = fail_system(error, errno, "cannot run '%s'", child->program);
		close(ends[0]);
		close(ends[1]);
		free(child);
		return result;
	}
	close(ends[1]);
	child->channel = ends[0];
	child->command.poll_fd = syscall(SYS_pidfd_open, child->command.pid, 0);
	*command = &child->command;
	return 0;
}

int child_release(struct backend_command *command, struct sonde_error *error)
{
	struct child *child = (struct child *)command;
	int code = 0;

	if (TEMP_FAILURE_RETRY(send(child->channel, "", 1, MSG_NOSIGNAL)) < 0)
		code = ESRCH;
	else if (TEMP_FAILURE_RETRY(read(child->channel, &code, sizeof(code))) != sizeof(code))
		code = 0;
	close(child->channel);
	child->channel = -1;
	if (!code)
		return 0;
	if (code == ENOENT && !strchr(child->program, '/')) {
		error_set(error, code, "cannot run '%s': there is no such command in PATH",
			  child->program);
		if (!access(child->program, X_OK))
			error_remedy(error, "for the one in this folder, write ./%s",
				     child->program);
		return -code;
	}
	error_set_system(error, code, "cannot run '%s'", child->program);
	if (code == ENOENT && !access(child->program, F_OK))
		error_remedy(error, "the file exists, so its interpreter or loader is missing");
	return -code;
}

int child_start(struct backend_command *command, struct sonde_error *error)
{
	int result = child_release(command, error);

	if (result)
		child_wait(command, true);
	return result;
}

int child_wait(struct backend_command *command, bool block)
{
	pid_t found;

	if (command->ended)
		return 0;
	found = TEMP_FAILURE_RETRY(
		wait4(command->pid, &command->wait_status, block ? 0 : WNOHANG, &command->usage));
	/* With SIGCHLD ignored, the child is gone and its status with it. */
	command->ended = found != 0;
	return found < 0 && errno != ECHILD ? negative_code(errno) : 0;
}

int child_signal(struct backend_command *command, int signal)
{
	if (command->ended)
		return -ESRCH;
	return kill(command->pid, signal) ? negative_code(errno) : 0;
}

void child_free(struct backend_command *command)
{
	struct child *child = (struct child *)command;

	if (child->channel >= 0) {
		child_signal(command, SIGKILL);
		close(child->channel);
		child_wait(command, true);
	}
	if (command->poll_fd >= 0)
		close(command->poll_fd);
	free(child);
}

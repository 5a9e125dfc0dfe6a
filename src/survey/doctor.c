/* Running the checks on a child process. */
#include <sonde/survey.h>

#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "events/kernel.h"
#include "survey/checks.h"

enum {
	BURST_CALLS = 5000,
	NAP_NS = 200000,
};

static _Noreturn void be_examined(pid_t parent)
{
	for (;;) {
		for (int i = 0; i < BURST_CALLS; i++) {
			if (getppid() != parent)
				_exit(0);
			for (volatile int spin = 0; spin < 100; spin++)
				continue;
		}
		nanosleep(&(struct timespec){ .tv_nsec = NAP_NS }, NULL);
	}
}

static int run_checks(struct examination *examination, sonde_check_fn *visit, void *context)
{
	int result = 0;

	for (const struct check *check = machine_checks; !result && check->name; check++) {
		struct sonde_error why = { 0 };
		const char *obstacle = check->run(examination, &why);
		const char *details = examination->details.size_bytes
					      ? (const char *)examination->details.bytes
					      : "";

		result = visit(context, &(struct sonde_check){ .name = check->name,
							       .subject = check->subject,
							       .obstacle = obstacle,
							       .cause = obstacle ? why.message : "",
							       .remedy = obstacle ? why.remedy : "",
							       .details = details });
		buffer_free(&examination->details);
	}
	return result;
}

static void end_child(pid_t child)
{
	int status;

	kill(child, SIGKILL);
	while (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && WIFSTOPPED(status))
		continue;
}

int sonde_check_machine(sonde_check_fn *visit, void *context, struct sonde_error *error)
{
	struct examination examination = { 0 };
	pid_t parent = getpid();
	int result;

	examination.child = fork();
	if (examination.child < 0)
		return fail_system(error, errno, "cannot start a process to try things on");
	if (!examination.child)
		be_examined(parent);
	if (kernel_backend_new(NULL, &examination.kernel)) {
		result = fail_memory(error);
	} else {
		permissions_read(examination.kernel->root, &examination.permissions);
		result = run_checks(&examination, visit, context);
		backend_free(examination.kernel);
	}
	end_child(examination.child);
	return result;
}

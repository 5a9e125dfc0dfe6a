/* The timer inside a program that has children of its own, and registers of other machines. */
#include "unit.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/timer/alarm.h"
#include "core/timer/registers.h"
#include "core/timer/tracer.h"

static void run_to_end(struct backend *backend, int expected_status)
{
	char shell[] = "sh", option[] = "-c", script[32];
	char *argv[] = { shell, option, script, NULL };
	struct backend_command *command;

	snprintf(script, sizeof(script), "/bin/true; exit %d", expected_status);
	require(!backend->ops->launch(backend, &(struct launch_options){ .argv = argv }, &command,
				      NULL));
	assert_int_equal(backend->ops->start_command(command, NULL), 0);
	assert_int_equal(backend->ops->wait_command(command, true), 0);
	assert_int_equal(WEXITSTATUS(command->wait_status), expected_status);
	backend->ops->free_command(command);
}

static void expect_exit(pid_t child, int expected_status)
{
	int status = 0;

	assert_int_equal(waitpid(child, &status, 0), child);
	assert_int_equal(WEXITSTATUS(status), expected_status);
}

TEST(other_children_are_left_to_their_parent)
{
	struct backend *first, *second;
	pid_t child = fork();
	siginfo_t end;

	if (!child)
		_exit(3);
	require(!waitid(P_PID, (id_t)child, &end, WEXITED | WNOWAIT));
	require(!tracer_backend_new(&first, NULL) && !tracer_backend_new(&second, NULL));
	run_to_end(first, 4);
	run_to_end(second, 5);
	run_to_end(first, 6);
	backend_free(first);
	backend_free(second);
	expect_exit(child, 3);
}

TEST(a_child_that_was_attached_to_is_counted_and_keeps_its_status)
{
	const struct attr attr = { .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_TASK_CLOCK };
	struct backend_target target = { .cpu = -1 };
	struct backend_event *event;
	struct backend *backend;
	uint64_t count_ns = 0;
	int gate[2];

	require(!pipe(gate));
	target.tid = fork();
	if (!target.tid) {
		close(gate[1]);
		poll(&(struct pollfd){ .fd = gate[0] }, 1, -1);
		while (tracer_clock_ns(CLOCK_THREAD_CPUTIME_ID) < 100000000)
			continue;
		_exit(7);
	}
	require(!tracer_backend_new(&backend, NULL));
	require(!backend->ops->open(backend, &attr, &target, NULL, &event));
	/* The tracer has seized all that were waiting by the end of this. */
	run_to_end(backend, 0);
	close(gate[0]);
	close(gate[1]);
	assert_int_equal(poll(&(struct pollfd){ .fd = event->poll_fd }, 1, 60000), 1);
	assert_int_equal(backend->ops->read(event, &count_ns, sizeof(count_ns)), sizeof(count_ns));
	assert_in_range(count_ns, 80000000, 150000000);
	backend->ops->close(event);
	backend_free(backend);
	expect_exit(target.tid, 7);
}

/* Sizes and offsets are those of each kernel's <asm/ptrace.h>, and perf's numbers those of its
 * <asm/perf_regs.h>. */
TEST(registers_of_every_architecture)
{
	static const struct {
		enum arch kernel;
		size_t set_bytes, word_bytes, pc_offset, sp_offset, perf_pc, perf_sp;
	} sets[] = {
		{ ARCH_X86_64, 216, 8, 128, 152, 8, 7 },  { ARCH_X86_64, 68, 4, 48, 60, 8, 7 },
		{ ARCH_ARM64, 272, 8, 256, 248, 32, 31 }, { ARCH_ARM64, 72, 4, 60, 52, 15, 13 },
		{ ARCH_ARM, 72, 4, 60, 52, 15, 13 },	  { ARCH_S390X, 216, 8, 8, 136, 33, 15 },
	};
	struct tracee_registers registers;

	for (size_t i = 0; i < sizeof(sets) / sizeof(*sets); i++) {
		uint64_t values[TRACEE_WORDS_MAX],
			ones = UINT64_MAX >> (64 - 8 * sets[i].word_bytes);
		uint8_t set[TRACEE_WORDS_MAX * 8] = { 0 };

		memset(set + sets[i].pc_offset, 0xff, sets[i].word_bytes);
		memset(set + sets[i].sp_offset, 0x11, sets[i].word_bytes);
		require(tracee_registers_decode(sets[i].kernel, set, sets[i].set_bytes,
						&registers));
		tracee_registers_for_perf(&registers, values);
		assert_int_equal(tracee_pc(&registers), ones);
		assert_int_equal(values[sets[i].perf_pc], ones);
		assert_int_equal(tracee_sp(&registers), ones / 15);
		assert_int_equal(values[sets[i].perf_sp], ones / 15);
		assert_false(tracee_registers_decode(sets[i].kernel, set, 8, &registers));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(other_children_are_left_to_their_parent),
		cmocka_unit_test(a_child_that_was_attached_to_is_counted_and_keeps_its_status),
		cmocka_unit_test(registers_of_every_architecture),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What only the core can show exactly: throttling, tuning, times, tasks and their records. */
#include "core_rig.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#define TIMES (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)

enum {
	PID = 100
};

static struct rig rig;
static struct probe probe;

static struct core_event *event_of(const struct probe *opened)
{
	return (struct core_event *)opened->event;
}

static void begin(struct attr attr, pid_t tid, int cpu)
{
	rig_open(&rig, PID);
	probe_open(&probe, core_backend(rig.core), &attr, tid, cpu);
	probe_map(&probe, 64);
}

static void end(void)
{
	probe_close(&probe);
	rig_close(&rig);
}

static bool overflow(struct sonde_sample sample, bool may_throttle)
{
	bool refused;

	LOCKED(refused = core_event_overflow(event_of(&probe), &sample, may_throttle));
	return refused;
}

TEST(the_hundredth_interrupt_of_a_tick_throttles_until_the_next)
{
	const struct seen *seen;

	begin(fault_attr(1, 0), PID, -1);
	for (int i = 1; i <= 110; i++)
		assert_int_equal(overflow((struct sonde_sample){ 0 }, true), i >= 100);
	rig_advance(&rig, RIG_TICK_NS - 1);
	assert_false(event_of(&probe)->started);
	rig_advance(&rig, 1);
	assert_true(event_of(&probe)->started);
	assert_int_equal(probe_drain(&probe, &seen), 102);
	assert_int_equal(seen[99].type, PERF_RECORD_THROTTLE);
	assert_int_equal(seen[100].type, PERF_RECORD_SAMPLE);
	assert_int_equal(seen[101].type, PERF_RECORD_UNTHROTTLE);
	assert_int_equal(seen[101].sideband.time_ns - seen[99].sideband.time_ns, RIG_TICK_NS);
	assert_int_equal(seen[101].sideband.throttle.id, seen[100].sample.id);
	end();
}

TEST(the_first_overflow_of_a_count_is_never_throttled)
{
	begin(fault_attr(10, 0), PID, -1);
	for (int i = 0; i < 300; i++)
		rig_fire(rig.task, 10);
	assert_int_equal(probe_count(&probe, PERF_RECORD_SAMPLE), 300);
	rig_fire(rig.task, 1000);
	assert_int_equal(probe_count(&probe, PERF_RECORD_SAMPLE), 2);
	rig_advance(&rig, RIG_TICK_NS);
	rig_fire(rig.task, 35);
	rig_fire(rig.task, 5);
	assert_int_equal(probe_count(&probe, PERF_RECORD_SAMPLE), 4);
	rig_fire(rig.task, UINT64_MAX / 2);
	assert_int_equal(probe_count(&probe, PERF_RECORD_SAMPLE), 96);
	end();
}

TEST(a_member_throttles_its_group_and_a_new_period_lifts_that)
{
	struct attr attr = fault_attr(1, 0);
	struct probe member;

	begin(fault_attr(0, 0), PID, -1);
	require(!probe_try(&member, probe.backend, &attr, (struct backend_target){ PID, -1, 0 },
			   &probe));
	rig_fire(rig.task, 200);
	rig_fire(rig.task, 7);
	assert_int_equal(probe_word(&probe, 0), 200);
	assert_int_equal(probe_count(&probe, PERF_RECORD_THROTTLE), 1);
	require(!member.ops->set_period(member.event, 1000));
	rig_fire(rig.task, 7);
	assert_int_equal(probe_word(&probe, 0), 207);
	assert_int_equal(probe_count(&probe, PERF_RECORD_UNTHROTTLE), 1);
	probe_close(&member);
	end();
}

TEST(tuning_closes_an_eighth_of_the_gap)
{
	begin(fault_attr(1000, ATTR_FREQ), PID, -1);
	rig_fire(rig.task, 1);
	rig.now_ns += 1000;
	rig_fire(rig.task, 1); /* a million a second wants 1,000 */
	assert_int_equal(event_of(&probe)->period, 1 + 125);
	rig_advance(&rig, RIG_TICK_NS - 1000); /* two in a tick want 2 */
	assert_int_equal(event_of(&probe)->period, 126 - 16);
	end();
}

static size_t samples_in_100_ms(void)
{
	for (int i = 0; i < 10000; i++) {
		rig_advance(&rig, 10000);
		rig_fire(rig.task, 10);
	}
	return probe_count(&probe, PERF_RECORD_SAMPLE);
}

TEST(a_frequency_is_reached_and_can_be_changed)
{
	begin(fault_attr(1000, ATTR_FREQ), PID, -1);
	samples_in_100_ms();
	assert_in_range(samples_in_100_ms(), 99, 101);
	require(!probe.ops->set_period(probe.event, 4000));
	samples_in_100_ms();
	assert_in_range(samples_in_100_ms(), 396, 404);
	end();
}

TEST(filters_drop_other_levels_and_the_idle_task)
{
	struct sonde_sample user = { .misc = PERF_RECORD_MISC_USER };
	const struct seen *seen;

	begin(fault_attr(1, ATTR_EXCLUDE_IDLE), -1, 0);
	overflow((struct sonde_sample){ .misc = PERF_RECORD_MISC_KERNEL }, true);
	overflow((struct sonde_sample){ .misc = user.misc, .fields = PERF_SAMPLE_TID }, true);
	overflow(user, true);
	LOCKED(core_task_switch_out(rig.task, false));
	overflow(user, true);
	assert_int_equal(probe_drain(&probe, &seen), 1);
	assert_int_equal(seen->sample.tid, PID);
	end();
}

TEST(chains_and_stacks_are_cut_to_what_was_asked)
{
	static const uint64_t chain[] = { PERF_CONTEXT_KERNEL, 9, PERF_CONTEXT_USER, 1, 2, 3 };
	static const uint8_t stack[1 << 17] = { 42 };
	struct attr attr = fault_attr(1, ATTR_EXCLUDE_CALLCHAIN_KERNEL);
	const struct seen *seen;

	attr.sample_type |= PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER;
	attr.sample_max_stack = 2;
	attr.sample_stack_user = 65528;
	begin(attr, PID, -1);
	overflow((struct sonde_sample){ .callchain = chain,
					.callchain_count = COUNT_OF(chain),
					.stack = stack,
					.stack_size_bytes = sizeof(stack) },
		 true);
	assert_int_equal(probe_drain(&probe, &seen), 1);
	assert_int_equal(seen->sample.callchain_count, 3);
	assert_memory_equal(seen->sample.callchain, chain + 2, 3 * sizeof(*chain));
	assert_in_range(seen->sample.stack_size_bytes, 65400, 65528);
	assert_int_equal(seen->sample.stack[0], 42);
	end();
}

TEST(times_follow_the_task_and_the_cpu)
{
	struct attr attr = fault_attr(0, 0);

	attr.read_format = TIMES;
	begin(attr, PID, 1);
	rig_fire(rig.task, 1);
	rig_advance(&rig, 100);
	LOCKED(core_task_switch_in(rig.task, 1));
	rig_fire(rig.task, 2);
	rig_advance(&rig, 20);
	LOCKED(core_task_switch_out(rig.task, false));
	rig_fire(rig.task, 4);
	rig_advance(&rig, 3);
	assert_int_equal(probe_word(&probe, 0), 2);
	assert_int_equal(probe_word(&probe, 1), 120);
	assert_int_equal(probe_word(&probe, 2), 20);
	end();
}

static struct core_task *fork_running(struct core_task *parent, pid_t pid, pid_t tid)
{
	struct core_task *child;

	LOCKED(child = core_task_fork(parent, pid, tid));
	require(child);
	LOCKED(core_task_switch_in(child, 0));
	return child;
}

TEST(children_inherit_and_the_last_exit_hangs_up)
{
	static const uint32_t types[] = { PERF_RECORD_FORK,   PERF_RECORD_SAMPLE, PERF_RECORD_FORK,
					  PERF_RECORD_SAMPLE, PERF_RECORD_EXIT,	  PERF_RECORD_EXIT,
					  PERF_RECORD_EXIT };
	struct attr threads_only = fault_attr(0, ATTR_INHERIT | ATTR_INHERIT_THREAD);
	struct core_task *thread, *process;
	const struct seen *seen;
	struct probe other;

	begin(fault_attr(5, ATTR_INHERIT | ATTR_TASK), PID, 0);
	probe_open(&other, probe.backend, &threads_only, PID, -1);
	thread = fork_running(rig.task, PID, 101);
	rig_fire(thread, 6);
	process = fork_running(thread, 200, 200);
	rig_fire(process, 7);
	LOCKED(core_task_exit(rig.task), core_task_exit(thread));
	assert_int_equal(probe_poll(&other, 0), POLLHUP);
	assert_int_equal(probe_poll(&probe, 0), 0);
	require(!probe.ops->disable(probe.event, false));
	rig_fire(process, 100);
	require(!probe.ops->enable(probe.event, false));
	assert_int_equal(probe_word(&probe, 0), 13);
	LOCKED(core_task_exit(process));
	assert_int_equal(probe_poll(&probe, 0), POLLHUP);
	assert_int_equal(probe_word(&probe, 0), 13);
	assert_int_equal(probe_word(&other, 0), 6);
	assert_int_equal(probe_drain(&probe, &seen), COUNT_OF(types));
	for (size_t i = 0; i < COUNT_OF(types); i++)
		assert_int_equal(seen[i].type, types[i]);
	assert_int_equal(seen[2].sideband.pid, 200);
	assert_int_equal(seen[2].sideband.task.parent_tid, 101);
	assert_int_equal(seen[3].sample.pid, 200);
	assert_int_equal(seen[3].sample.id, seen[1].sample.id);
	probe_close(&other);
	end();
}

TEST(closing_a_leader_frees_its_members_in_every_child)
{
	struct attr attr = fault_attr(0, ATTR_INHERIT);
	struct core_task *child;
	struct probe member;

	begin(fault_attr(0, ATTR_INHERIT | ATTR_DISABLED), PID, 0);
	require(!probe_try(&member, probe.backend, &attr, (struct backend_target){ PID, 0, 0 },
			   &probe));
	child = fork_running(rig.task, 200, 200);
	rig_fire(child, 1);
	probe_close(&probe);
	rig_fire(child, 2);
	assert_int_equal(probe_word(&member, 0), 2);
	probe_close(&member);
	assert_null(child->context.events);
	rig_close(&rig);
}

TEST(an_exec_enables_and_is_followed_by_its_records)
{
	struct sideband code = { .mmap = {
					 .start = 0x1000, .protection = PROT_EXEC, .path = "/a" } };
	struct sideband data = { .mmap = { .protection = PROT_READ, .path = "/b" } };
	struct attr leaving = fault_attr(0, ATTR_REMOVE_ON_EXEC);
	const struct seen *seen;
	struct probe removed;

	begin(fault_attr(0, ATTR_DISABLED | ATTR_ENABLE_ON_EXEC | ATTR_COMM | ATTR_MMAP2), PID, -1);
	probe_open(&removed, probe.backend, &leaving, PID, -1);
	LOCKED(core_task_mmap(rig.task, &code));
	rig_fire(rig.task, 1);
	LOCKED(core_task_exec(rig.task, "a-name-that-is-too-long"), core_task_mmap(rig.task, &data),
	       core_task_mmap(rig.task, &code));
	rig_fire(rig.task, 2);
	assert_int_equal(probe_word(&probe, 0), 2);
	assert_int_equal(probe_word(&removed, 0), 1);
	assert_int_equal(probe_drain(&probe, &seen), 2);
	assert_string_equal(seen[0].text, "a-name-that-is-");
	assert_int_equal(seen[0].sideband.misc, PERF_RECORD_MISC_COMM_EXEC);
	assert_int_equal(seen[1].type, PERF_RECORD_MMAP2);
	assert_int_equal(seen[1].sideband.mmap.start, 0x1000);
	assert_string_equal(seen[1].text, "/a");
	probe_close(&removed);
	end();
}

TEST(a_cpu_sees_one_task_preempt_another)
{
	const struct seen *seen;

	begin(fault_attr(1, ATTR_CONTEXT_SWITCH), -1, 0);
	rig_fire(fork_running(rig.task, 200, 200), 1);
	assert_int_equal(probe_drain(&probe, &seen), 3);
	assert_int_equal(seen[0].type, PERF_RECORD_SWITCH_CPU_WIDE);
	assert_int_equal(seen[0].sideband.misc,
			 PERF_RECORD_MISC_SWITCH_OUT | PERF_RECORD_MISC_SWITCH_OUT_PREEMPT);
	assert_int_equal(seen[0].sample.tid, PID);
	assert_int_equal(seen[0].sideband.context_switch.other_tid, 200);
	assert_int_equal(seen[1].sideband.context_switch.other_tid, PID);
	assert_int_equal(seen[2].sample.tid, 200);
	end();
}

TEST(what_cannot_be_provided_is_refused_with_a_reason)
{
	struct attr attr = fault_attr(1, ATTR_CONTEXT_SWITCH);
	struct backend_failure failure = { EOPNOTSUPP, &attr, { PID, -1, 0 }, 0 };
	struct sonde_error error;
	struct backend *backend;

	rig_open(&rig, PID);
	backend = core_backend(rig.core);
	rig.host.abilities = 0;
	assert_int_equal(probe_try(&probe, backend, &attr, failure.target, NULL), -EOPNOTSUPP);
	backend->ops->explain(backend, &failure, &error);
	assert_string_equal(error.message, "the core backend cannot see context switches");
	attr = fault_attr(1, 0);
	assert_int_equal(
		probe_try(&probe, backend, &attr, (struct backend_target){ 7, -1, 0 }, NULL),
		-ESRCH);
	assert_int_equal(
		probe_try(&probe, backend, &attr, (struct backend_target){ PID, 2, 0 }, NULL),
		-EINVAL);
	attr.type = PERF_TYPE_HARDWARE;
	assert_int_equal(probe_try(&probe, backend, &attr, failure.target, NULL), -ENOENT);
	rig_close(&rig);
}

static atomic_int rearmed;

static void rearm(int signal, siginfo_t *info, void *context)
{
	uint64_t count;

	(void)signal;
	(void)context;
	if (info->si_code == POLL_HUP && probe.ops->read(probe.event, &count, sizeof(count)) > 0 &&
	    !probe.ops->set_period(probe.event, 3) && !probe.ops->refresh(probe.event, 1))
		rearmed++;
}

static void *fire_until_rearmed(void *unused)
{
	while (rearmed < 200)
		rig_fire(rig.task, 1);
	return unused;
}

TEST(a_handler_controls_the_event_while_other_threads_use_it)
{
	struct sigaction action = { .sa_sigaction = rearm, .sa_flags = SA_SIGINFO };
	pthread_t host;

	begin(fault_attr(1, ATTR_DISABLED), PID, -1);
	sigaction(SIGIO, &action, NULL);
	require(!probe.ops->set_signal(probe.event, SIGIO, gettid()));
	require(!probe.ops->refresh(probe.event, 1));
	require(!pthread_create(&host, NULL, fire_until_rearmed, NULL));
	fire_until_rearmed(NULL);
	pthread_join(host, NULL);
	require(!probe.ops->disable(probe.event, false));
	assert_in_range(probe_count(&probe, PERF_RECORD_SAMPLE), 200, (size_t)rearmed + 1);
	end();
}

int main(void)
{
	const struct CMUnitTest cases[] = {
		cmocka_unit_test(the_hundredth_interrupt_of_a_tick_throttles_until_the_next),
		cmocka_unit_test(the_first_overflow_of_a_count_is_never_throttled),
		cmocka_unit_test(a_member_throttles_its_group_and_a_new_period_lifts_that),
		cmocka_unit_test(tuning_closes_an_eighth_of_the_gap),
		cmocka_unit_test(a_frequency_is_reached_and_can_be_changed),
		cmocka_unit_test(filters_drop_other_levels_and_the_idle_task),
		cmocka_unit_test(chains_and_stacks_are_cut_to_what_was_asked),
		cmocka_unit_test(times_follow_the_task_and_the_cpu),
		cmocka_unit_test(children_inherit_and_the_last_exit_hangs_up),
		cmocka_unit_test(closing_a_leader_frees_its_members_in_every_child),
		cmocka_unit_test(an_exec_enables_and_is_followed_by_its_records),
		cmocka_unit_test(a_cpu_sees_one_task_preempt_another),
		cmocka_unit_test(what_cannot_be_provided_is_refused_with_a_reason),
		cmocka_unit_test(a_handler_controls_the_event_while_other_threads_use_it),
	};

	return cmocka_run_group_tests(cases, NULL, NULL);
}

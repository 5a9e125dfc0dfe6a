/* The same cases for the kernel and the core; the argument names the backend.
 *
 * A worker thread does nothing but cause events: page faults for the kernel, and calls of a
 * software PMU for the core. So counts are exact, whatever the test's own thread touches. */
#include "core_rig.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "events/kernel.h"

enum {
	SAMPLE_BYTES = 48, /* with the fields of fault_attr() */
	PATIENCE_MS = 10000,
};

static struct {
	bool is_core;
	struct backend *backend;
	struct rig rig;
	pthread_t thread;
	pid_t tid;
	sem_t asked, done;
	size_t faults; /* zero tells the worker to end */
	char *page;
} subject;

__attribute__((no_sanitize("address"))) static void cause_one(void)
{
	if (subject.is_core) {
		rig_advance(&subject.rig, 20000);
		rig_fire(subject.rig.task, 1);
		return;
	}
	syscall(SYS_madvise, subject.page, 1L, (long)MADV_DONTNEED);
	*(volatile char *)subject.page = 1;
}

static void *work(void *unused)
{
	subject.tid = gettid();
	while (!sem_post(&subject.done) && !sem_wait(&subject.asked) && subject.faults) {
		for (size_t i = 0; i < subject.faults; i++)
			cause_one();
	}
	if (subject.is_core) {
		core_lock(subject.rig.core);
		core_task_exit(subject.rig.task);
		core_unlock(subject.rig.core);
	}
	return unused;
}

static void cause(size_t faults)
{
	subject.faults = faults;
	sem_post(&subject.asked);
	sem_wait(&subject.done);
}

static void end_worker(void)
{
	if (!subject.faults)
		return;
	subject.faults = 0;
	sem_post(&subject.asked);
	pthread_join(subject.thread, NULL);
}

static int set_up(__attribute__((unused)) void **state)
{
	sem_init(&subject.asked, 0, 0);
	sem_init(&subject.done, 0, 0);
	require(!pthread_create(&subject.thread, NULL, work, NULL));
	sem_wait(&subject.done);
	if (subject.is_core) {
		rig_open(&subject.rig, subject.tid);
		subject.backend = core_backend(subject.rig.core);
	} else {
		require(!kernel_backend_new(NULL, &subject.backend));
	}
	/* The worker's own code and stack are faulted in before anything counts. */
	cause(2);
	cause(2);
	return 0;
}

static int tear_down(__attribute__((unused)) void **state)
{
	end_worker();
	backend_free(subject.backend);
	return 0;
}

static int try_open(struct probe *probe, struct attr attr, const struct probe *leader)
{
	struct backend_target target = { .tid = subject.tid, .cpu = -1 };

	return probe_try(probe, subject.backend, &attr, target, leader);
}

static void open_mapped(struct probe *probe, struct attr attr, size_t pages)
{
	assert_int_equal(try_open(probe, attr, NULL), 0);
	probe_map(probe, pages);
}

static uint64_t id_of(const struct probe *probe)
{
	uint64_t id;

	require(!probe->ops->id(probe->event, &id));
	return id;
}

static size_t samples_from(struct probe *probe, size_t faults)
{
	cause(faults);
	return probe_count(probe, PERF_RECORD_SAMPLE);
}

/* Returns the si_code of the event's next signal, or 0 if none comes in that time. */
static int next_signal(const struct probe *probe, int timeout_ms)
{
	struct timespec timeout = { .tv_sec = timeout_ms / 1000 };
	siginfo_t info;
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGRTMIN);
	if (sigtimedwait(&set, &info, &timeout) < 0)
		return 0;
	assert_int_equal(info.si_fd, probe->event->poll_fd);
	return info.si_code;
}

static void expect_signals(const struct probe *probe, int count, int last_code)
{
	for (int i = 1; i <= count; i++)
		assert_int_equal(next_signal(probe, PATIENCE_MS), i < count ? POLL_IN : last_code);
	assert_int_equal(next_signal(probe, 0), 0);
}

TEST(counts_only_while_enabled)
{
	struct attr attr = fault_attr(0, ATTR_DISABLED);
	struct probe probe;
	uint64_t enabled_ns;

	attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	require(!try_open(&probe, attr, NULL));
	cause(5);
	assert_int_equal(probe_word(&probe, 1), 0);
	require(!probe.ops->enable(probe.event, false));
	cause(70);
	require(!probe.ops->disable(probe.event, false));
	enabled_ns = probe_word(&probe, 1);
	cause(5);
	assert_int_equal(probe_word(&probe, 0), 70);
	assert_true(enabled_ns > 0);
	assert_int_equal(probe_word(&probe, 1), enabled_ns);
	assert_int_equal(probe_word(&probe, 2), enabled_ns);
	probe_close(&probe);
}

TEST(a_period_gives_one_sample_for_each)
{
	const struct seen *seen;
	struct probe probe;

	open_mapped(&probe, fault_attr(10, 0), 4);
	assert_int_equal(samples_from(&probe, 9), 0);
	cause(991);
	assert_int_equal(probe_drain(&probe, &seen), 100);
	for (size_t i = 0; i < 100; i++) {
		assert_int_equal(seen[i].sample.tid, subject.tid);
		assert_int_equal(seen[i].sample.id, id_of(&probe));
		assert_int_equal(seen[i].sample.misc & PERF_RECORD_MISC_CPUMODE_MASK,
				 PERF_RECORD_MISC_USER);
		assert_true(!i || seen[i].sample.time_ns > seen[i - 1].sample.time_ns);
	}
	probe_close(&probe);
}

TEST(asking_for_the_period_samples_every_occurrence)
{
	struct attr attr = fault_attr(10, 0);
	const struct seen *seen;
	struct probe probe;

	attr.sample_type |= PERF_SAMPLE_PERIOD;
	open_mapped(&probe, attr, 4);
	cause(50);
	assert_int_equal(probe_drain(&probe, &seen), 50);
	assert_int_equal(seen[49].sample.period, 1);
	probe_close(&probe);
}

TEST(a_frequency_tunes_the_period_up_from_one)
{
	struct attr attr = fault_attr(100, ATTR_FREQ);
	const struct seen *seen;
	struct probe probe;
	uint64_t longest = 0;
	size_t count;

	attr.sample_type |= PERF_SAMPLE_PERIOD;
	open_mapped(&probe, attr, 64);
	cause(20000);
	count = probe_drain(&probe, &seen);
	assert_in_range(count, 2, 2000);
	assert_int_equal(seen[0].sample.period, 1);
	for (size_t i = 0; i < count; i++)
		longest = MAX(longest, seen[i].sample.period);
	assert_true(longest > 10 || count < 10);
	assert_int_equal(probe_word(&probe, 0), 20000);
	probe_close(&probe);
}

TEST(a_new_period_takes_effect_while_running)
{
	struct probe probe;

	open_mapped(&probe, fault_attr(100, 0), 4);
	assert_int_equal(samples_from(&probe, 1050), 10);
	require(!probe.ops->set_period(probe.event, 20));
	/* The kernel may spend the zeroed remainder on one more sample straight away. */
	assert_in_range(samples_from(&probe, 20), 1, 2);
	assert_int_equal(samples_from(&probe, 1000), 50);
	probe_close(&probe);
}

TEST(bad_requests_get_the_same_errors)
{
	struct backend_mapping odd = { .size_bytes = 4 * ring_page_bytes() };
	struct probe counter, sampler, by_frequency, inherited, refused;
	uint64_t word;
	void *start;

	require(!try_open(&counter, fault_attr(0, 0), NULL));
	require(!try_open(&sampler, fault_attr(10, 0), NULL));
	require(!try_open(&by_frequency, fault_attr(10, ATTR_FREQ), NULL));
	require(!try_open(&inherited, fault_attr(10, ATTR_INHERIT), NULL));
	assert_int_equal(counter.ops->set_period(counter.event, 5), -EINVAL);
	assert_int_equal(counter.ops->refresh(counter.event, 1), -EINVAL);
	assert_int_equal(counter.ops->read(counter.event, &word, 4), -ENOSPC);
	assert_int_equal(counter.ops->pause_output(counter.event, true), -EINVAL);
	assert_int_equal(counter.ops->set_output(counter.event, sampler.event), -EINVAL);
	assert_int_equal(sampler.ops->set_period(sampler.event, 0), -EINVAL);
	assert_int_equal(sampler.ops->set_period(sampler.event, 1ULL << 63), -EINVAL);
	assert_int_equal(sampler.ops->set_filter(sampler.event, "filter 1/1"), -EINVAL);
	assert_int_equal(sampler.ops->map(sampler.event, &odd, &start), -EINVAL);
	assert_int_equal(by_frequency.ops->set_period(by_frequency.event, 1ULL << 40), -EINVAL);
	assert_int_equal(inherited.ops->refresh(inherited.event, 1), -EINVAL);
	assert_int_equal(try_open(&refused, fault_attr(1ULL << 40, ATTR_FREQ), NULL), -EINVAL);
	assert_int_equal(try_open(&refused, fault_attr(0, ATTR_PINNED), &counter), -EINVAL);
	assert_int_equal(try_open(&refused, fault_attr(0, ATTR_INHERIT), &counter), -EINVAL);
	probe_close(&inherited);
	probe_close(&by_frequency);
	probe_close(&sampler);
	probe_close(&counter);
}

TEST(each_overflow_signals_the_chosen_thread)
{
	struct probe probe;

	require(!try_open(&probe, fault_attr(100, 0), NULL));
	require(!probe.ops->set_signal(probe.event, SIGRTMIN, gettid()));
	cause(1000);
	expect_signals(&probe, 10, POLL_IN);
	require(!probe.ops->set_signal(probe.event, 0, 0));
	cause(200);
	assert_int_equal(next_signal(&probe, 0), 0);
	probe_close(&probe);
}

TEST(the_limit_disables_and_can_be_armed_again)
{
	struct probe probe;

	open_mapped(&probe, fault_attr(100, ATTR_DISABLED), 1);
	require(!probe.ops->set_signal(probe.event, SIGRTMIN, gettid()));
	for (int limit = 3; limit > 0; limit--) {
		require(!probe.ops->refresh(probe.event, limit));
		assert_int_equal(samples_from(&probe, 1000), limit);
		expect_signals(&probe, limit, POLL_HUP);
		assert_false(probe_poll(&probe, 0) & POLLHUP);
	}
	probe_close(&probe);
}

TEST(a_leader_gates_its_group_and_reads_it)
{
	struct attr attr = fault_attr(0, 0), leading = fault_attr(10, ATTR_DISABLED);
	struct probe leader, member;
	const struct seen *seen;

	leading.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID;
	leading.sample_type |= PERF_SAMPLE_READ;
	open_mapped(&leader, leading, 1);
	require(!try_open(&member, attr, &leader));
	cause(7);
	require(!leader.ops->enable(leader.event, false));
	cause(5);
	require(!member.ops->disable(member.event, false));
	cause(5);
	assert_int_equal(probe_drain(&leader, &seen), 1);
	assert_int_equal(seen->sample.value_count, 2);
	assert_int_equal(seen->sample.values[0].value, 10);
	assert_int_equal(seen->sample.values[1].value, 5);
	require(!member.ops->enable(member.event, true));
	cause(3);
	require(!member.ops->disable(member.event, true));
	cause(3);
	assert_int_equal(probe_word(&leader, 0), 2);
	assert_int_equal(probe_word(&leader, 1), 13);
	assert_int_equal(probe_word(&leader, 3), 8);
	assert_int_equal(probe_word(&leader, 4), id_of(&member));
	probe_close(&member);
	probe_close(&leader);
}

TEST(events_share_a_forward_ring_as_it_wraps)
{
	struct probe owner, guest;
	const struct seen *seen;

	open_mapped(&owner, fault_attr(2, 0), 1);
	require(!try_open(&guest, fault_attr(3, 0), NULL));
	require(!guest.ops->set_output(guest.event, owner.event));
	for (int pass = 0; pass < 10; pass++) {
		size_t of_guest = 0;

		cause(60);
		assert_int_equal(probe_drain(&owner, &seen), 50);
		for (size_t i = 0; i < 50; i++)
			of_guest += seen[i].sample.id == id_of(&guest);
		assert_int_equal(of_guest, 20);
	}
	probe_close(&guest);
	probe_close(&owner);
}

static void expect_wake_at(struct attr attr, size_t samples)
{
	struct probe probe;

	open_mapped(&probe, attr, 1);
	cause(samples - 1);
	assert_int_equal(probe_poll(&probe, 0), 0);
	cause(1);
	assert_true(probe_poll(&probe, PATIENCE_MS) & POLLIN);
	assert_int_equal(probe_count(&probe, PERF_RECORD_SAMPLE), samples);
	assert_int_equal(probe_poll(&probe, 0), 0);
	probe_close(&probe);
}

TEST(the_reader_wakes_at_the_watermark)
{
	struct attr attr = fault_attr(1, 0);

	expect_wake_at(attr, ring_page_bytes() / 2 / SAMPLE_BYTES + 1);
	attr.wakeup_events = 7;
	expect_wake_at(attr, 7);
	attr.flags |= ATTR_WATERMARK;
	attr.wakeup_events = 10 * SAMPLE_BYTES;
	expect_wake_at(attr, 11);
}

TEST(a_full_ring_counts_what_it_loses)
{
	size_t fitting = (ring_page_bytes() - 1) / SAMPLE_BYTES;
	struct attr attr = fault_attr(1, 0);
	const struct seen *seen;
	struct probe probe;

	attr.read_format = PERF_FORMAT_LOST;
	open_mapped(&probe, attr, 1);
	assert_int_equal(samples_from(&probe, fitting + 25), fitting);
	assert_int_equal(probe_word(&probe, 1), 25);
	cause(1);
	assert_int_equal(probe_drain(&probe, &seen), 2);
	assert_int_equal(seen[0].type, PERF_RECORD_LOST);
	assert_int_equal(seen[0].sideband.lost.count, 25);
	assert_int_equal(seen[0].sideband.lost.id, id_of(&probe));
	assert_int_equal(seen[0].sample.tid, subject.tid);
	assert_int_equal(seen[1].type, PERF_RECORD_SAMPLE);
	probe_close(&probe);
}

TEST(a_backward_ring_keeps_the_newest_and_pauses)
{
	struct attr attr = fault_attr(1, ATTR_WRITE_BACKWARD);
	size_t fitting = ring_page_bytes() / SAMPLE_BYTES;
	const struct seen *seen;
	struct probe probe;

	attr.read_format = PERF_FORMAT_LOST;
	open_mapped(&probe, attr, 1);
	cause(3 * fitting);
	require(!probe.ops->pause_output(probe.event, true));
	cause(4);
	assert_int_equal(probe_drain(&probe, &seen), fitting);
	for (size_t i = 1; i < fitting; i++)
		assert_true(seen[i].sample.time_ns < seen[i - 1].sample.time_ns);
	assert_int_equal(probe_word(&probe, 1), 4);
	require(!probe.ops->pause_output(probe.event, false));
	cause(1);
	assert_int_equal(probe_drain(&probe, &seen), 2);
	assert_int_equal(seen[0].type, PERF_RECORD_LOST);
	assert_int_equal(seen[0].sideband.lost.count, 4);
	probe_close(&probe);
}

TEST(an_exit_is_recorded_and_hangs_up)
{
	struct probe probe;

	open_mapped(&probe, fault_attr(0, ATTR_TASK), 1);
	cause(30);
	assert_int_equal(probe_poll(&probe, 0), 0);
	end_worker();
	assert_true(probe_poll(&probe, PATIENCE_MS) & POLLHUP);
	assert_int_equal(probe_count(&probe, PERF_RECORD_EXIT), 1);
	assert_true(probe_word(&probe, 0) >= 30);
	probe_close(&probe);
}

/* Also asks for PERF_FORMAT_LOST, which came with Linux 6.0. */
static int ask_kernel(void)
{
	struct attr attr = fault_attr(0, 0);
	struct backend *backend;
	struct probe probe;
	int result = kernel_backend_new(NULL, &backend);

	if (result)
		return result;
	attr.read_format = PERF_FORMAT_LOST;
	result = probe_try(&probe, backend, &attr, (struct backend_target){ .cpu = -1 }, NULL);
	if (!result)
		probe_close(&probe);
	backend_free(backend);
	return result;
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
#define EXIT_SKIPPED 77

int main(int argc, char **argv)
{
	const struct CMUnitTest cases[] = {
		CASE(counts_only_while_enabled),
		CASE(a_period_gives_one_sample_for_each),
		CASE(asking_for_the_period_samples_every_occurrence),
		CASE(a_frequency_tunes_the_period_up_from_one),
		CASE(a_new_period_takes_effect_while_running),
		CASE(bad_requests_get_the_same_errors),
		CASE(each_overflow_signals_the_chosen_thread),
		CASE(the_limit_disables_and_can_be_armed_again),
		CASE(a_leader_gates_its_group_and_reads_it),
		CASE(events_share_a_forward_ring_as_it_wraps),
		CASE(the_reader_wakes_at_the_watermark),
		CASE(a_full_ring_counts_what_it_loses),
		CASE(a_backward_ring_keeps_the_newest_and_pauses),
		CASE(an_exit_is_recorded_and_hangs_up),
	};
	sigset_t set;

	subject.is_core = argc < 2 || strcmp(argv[1], "kernel") != 0;
	if (!subject.is_core && ask_kernel())
		return EXIT_SKIPPED;
	subject.page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	/* Workers inherit the mask, so a signal that is sent to one of them is never seen. */
	sigemptyset(&set);
	sigaddset(&set, SIGRTMIN);
	sigprocmask(SIG_BLOCK, &set, NULL);
	return cmocka_run_group_tests(cases, NULL, NULL);
}

/* A process watching itself through the core. Amounts are of CPU time, so load does not matter. */
#include "core_rig.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "core/self.h"
#include "core/self_stack.h"

enum {
	MILLISECOND_NS = 1000000,
	LONGEST_TICK_MS = 10,
};

static struct backend *backend;
static struct probe probe;
static uint64_t spin_return_address;

static uint64_t cpu_time_ns(void)
{
	struct timespec time;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	return (uint64_t)time.tv_sec * 1000 * MILLISECOND_NS + (uint64_t)time.tv_nsec;
}

__attribute__((noinline)) static void spin(uint64_t time_ms)
{
	uint64_t end_ns = cpu_time_ns() + time_ms * MILLISECOND_NS;

	spin_return_address = (uintptr_t)__builtin_return_address(0);
	while (cpu_time_ns() < end_ns) {
		for (volatile int i = 0; i < 100000; i++)
			;
	}
}

/* The kernel looks at a CPU timer only at a tick that finds its thread running. */
static void spin_until_woken(void)
{
	for (int i = 0; i < 5000 && !probe_poll(&probe, 0); i++)
		spin(1);
}

static struct attr software(uint64_t config, uint64_t period, uint64_t flags)
{
	struct attr attr = fault_attr(period, flags);

	attr.config = config;
	return attr;
}

static void begin(struct attr attr, pid_t tid)
{
	require(!core_self_backend_new(&backend));
	probe_open(&probe, backend, &attr, tid, -1);
	probe_map(&probe, 64);
}

static void end(void)
{
	probe_close(&probe);
	backend_free(backend);
}

TEST(a_clock_gives_a_sample_for_each_period_with_its_callers)
{
	struct attr attr = software(PERF_COUNT_SW_CPU_CLOCK, 1000, ATTR_FREQ);
	size_t count, in_spin = 0;
	const struct seen *seen;

	attr.sample_type |= PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_PERIOD;
	attr.wakeup_events = 100;
	begin(attr, 0);
	usleep(20000);
	spin_until_woken();
	require(!probe.ops->disable(probe.event, false));
	count = probe_drain(&probe, &seen);
	assert_in_range(count, 100, probe_word(&probe, 0) / MILLISECOND_NS);
	assert_true(probe_word(&probe, 0) / MILLISECOND_NS < count + 2 * LONGEST_TICK_MS);
	for (size_t i = 0; i < count; i++) {
		const struct sonde_sample *sample = &seen[i].sample;

		assert_int_equal(sample->tid, gettid());
		assert_int_equal(sample->period, MILLISECOND_NS);
		assert_int_equal(sample->callchain[1], sample->ip);
		in_spin +=
			sample->callchain_count > 2 && sample->callchain[2] == spin_return_address;
	}
#if defined(__x86_64__) || defined(__i386__) || defined(__aarch64__)
	assert_true(in_spin > count / 2);
#endif
	end();
}

static volatile sig_atomic_t signals, last_code;

static void on_overflow(int signal, siginfo_t *info, void *context)
{
	(void)signal;
	(void)context;
	signals += info->si_fd == probe.event->poll_fd;
	last_code = info->si_code;
}

TEST(overflows_signal_up_to_the_limit)
{
	struct sigaction action = { .sa_sigaction = on_overflow, .sa_flags = SA_SIGINFO };

	sigaction(SIGRTMIN, &action, NULL);
	begin(software(PERF_COUNT_SW_TASK_CLOCK, 1000ULL * MILLISECOND_NS, ATTR_DISABLED), 0);
	require(!probe.ops->set_signal(probe.event, SIGRTMIN, gettid()));
	require(!probe.ops->refresh(probe.event, 5));
	require(!probe.ops->set_period(probe.event, MILLISECOND_NS));
	for (int i = 0; i < 900 && last_code != POLL_HUP; i++)
		spin(1);
	spin(2 * LONGEST_TICK_MS);
	assert_int_equal(signals, 5);
	assert_int_equal(last_code, POLL_HUP);
	assert_int_equal(probe_count(&probe, PERF_RECORD_SAMPLE), 5);
	end();
}

TEST(a_timer_signal_may_outlive_its_backend)
{
	sigset_t all, previous;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &previous);
	begin(software(PERF_COUNT_SW_CPU_CLOCK, MILLISECOND_NS, 0), 0);
	spin(2 * LONGEST_TICK_MS);
	assert_int_equal(probe_count(&probe, PERF_RECORD_SAMPLE), 0);
	end();
	sigprocmask(SIG_SETMASK, &previous, NULL);
}

static struct {
	pthread_barrier_t step;
	pid_t tid;
} other;

static void fault_and_sleep(void)
{
	char *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	for (int i = 0; i < 500; i++) {
		madvise(page, 1, MADV_DONTNEED);
		*(volatile char *)page = 1;
	}
	munmap(page, 1);
	for (int i = 0; i < 10; i++)
		usleep(1000);
}

static void *work(void *unused)
{
	other.tid = gettid();
	pthread_barrier_wait(&other.step);
	pthread_barrier_wait(&other.step);
	fault_and_sleep();
	spin_until_woken();
	pthread_barrier_wait(&other.step);
	pthread_barrier_wait(&other.step);
	return unused;
}

static void expect_usage(struct probe *faults, struct probe *switches)
{
	assert_in_range(probe_word(faults, 0), 500, 800);
	assert_true(probe_word(switches, 0) >= 5);
	probe_close(faults);
	probe_close(switches);
}

TEST(each_thread_is_counted_and_sampled_apart)
{
	struct attr clock = software(PERF_COUNT_SW_CPU_CLOCK, MILLISECOND_NS, 0);
	struct attr faults = software(PERF_COUNT_SW_PAGE_FAULTS, 0, 0);
	struct attr switches = software(PERF_COUNT_SW_CONTEXT_SWITCHES, 0, 0);
	struct probe own[2], others[2];
	const struct seen *seen;
	pthread_t thread;

	pthread_barrier_init(&other.step, NULL, 2);
	require(!pthread_create(&thread, NULL, work, NULL));
	pthread_barrier_wait(&other.step);
	clock.wakeup_events = 1;
	begin(clock, other.tid);
	for (int i = 0; i < 2; i++) {
		probe_open(&own[i], backend, i ? &switches : &faults, 0, -1);
		probe_open(&others[i], backend, i ? &switches : &faults, other.tid, -1);
	}
	pthread_barrier_wait(&other.step);
	fault_and_sleep();
	pthread_barrier_wait(&other.step);
	expect_usage(&own[0], &own[1]);
	expect_usage(&others[0], &others[1]);
	pthread_barrier_wait(&other.step);
	pthread_join(thread, NULL);
	assert_true(probe_drain(&probe, &seen) > 0);
	assert_int_equal(seen->sample.tid, other.tid);
	assert_true(probe_word(&probe, 0) >= MILLISECOND_NS);
	end();
}

static void *count_own_faults(void *unused)
{
	begin(software(PERF_COUNT_SW_PAGE_FAULTS, 0, 0), 0);
	fault_and_sleep();
	return unused;
}

TEST(a_thread_that_watches_itself_leaves_its_count_and_hangs_up)
{
	pthread_t thread;

	require(!pthread_create(&thread, NULL, count_own_faults, NULL));
	pthread_join(thread, NULL);
	assert_in_range(probe_word(&probe, 0), 500, 800);
	assert_int_equal(probe_poll(&probe, 0), POLLHUP);
	end();
}

static int try_open(struct attr attr, pid_t tid)
{
	struct probe refused;

	return probe_try(&refused, backend, &attr, (struct backend_target){ tid, -1, 0 }, NULL);
}

TEST(nothing_is_swapped_for_what_cannot_be_had)
{
	struct attr cycles = software(PERF_COUNT_HW_CPU_CYCLES, 0, 0);

	cycles.type = PERF_TYPE_HARDWARE;
	require(!core_self_backend_new(&backend));
	assert_int_equal(try_open(cycles, 0), -ENOENT);
	assert_int_equal(try_open(software(PERF_COUNT_SW_CPU_MIGRATIONS, 0, 0), 0), -ENOENT);
	assert_int_equal(try_open(software(PERF_COUNT_SW_PAGE_FAULTS, 1, 0), 0), -EOPNOTSUPP);
	assert_int_equal(try_open(software(PERF_COUNT_SW_CPU_CLOCK, 0, ATTR_INHERIT), 0),
			 -EOPNOTSUPP);
	assert_int_equal(try_open(software(PERF_COUNT_SW_CPU_CLOCK, 0, 0), getppid()), -ESRCH);
	backend_free(backend);
}

TEST(a_wild_frame_pointer_ends_the_chain)
{
#ifdef __x86_64__
	static struct self_stack_reader reader;
	size_t page_bytes = ring_page_bytes();
	uintptr_t *frames = mmap(NULL, 2 * page_bytes, PROT_READ | PROT_WRITE,
				 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	uintptr_t start = (uintptr_t)frames;
	uintptr_t wild[] = { start + page_bytes, start, start + 17, 0, ~(uintptr_t)7 };
	ucontext_t context = { .uc_mcontext.gregs = { [REG_RIP] = 1, [REG_RBP] = (greg_t)start } };
	uint64_t chain[8];

	require(!mprotect((char *)frames + page_bytes, page_bytes, PROT_NONE));
	require(!self_stack_open(&reader));
	for (size_t i = 0; i < COUNT_OF(wild); i++) {
		frames[0] = wild[i];
		frames[1] = 2;
		assert_int_equal(self_stack_walk(&reader, &context, chain, COUNT_OF(chain)), 3);
		assert_int_equal(chain[2], 2);
	}
	self_stack_close(&reader);
	munmap(frames, 2 * page_bytes);
#else
	print_message("the test makes an x86-64 context\n");
	skip();
#endif
}

int main(void)
{
	const struct CMUnitTest cases[] = {
		cmocka_unit_test(a_clock_gives_a_sample_for_each_period_with_its_callers),
		cmocka_unit_test(overflows_signal_up_to_the_limit),
		cmocka_unit_test(a_timer_signal_may_outlive_its_backend),
		cmocka_unit_test(each_thread_is_counted_and_sampled_apart),
		cmocka_unit_test(a_thread_that_watches_itself_leaves_its_count_and_hangs_up),
		cmocka_unit_test(nothing_is_swapped_for_what_cannot_be_had),
		cmocka_unit_test(a_wild_frame_pointer_ends_the_chain),
	};

	return cmocka_run_group_tests(cases, NULL, NULL);
}

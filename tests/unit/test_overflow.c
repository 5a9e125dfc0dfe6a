/* A sampler's signals, limits and changes of rate, on the real kernel. */
#include "sampling.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/wait.h>
#include <time.h>

#include <sonde/overflow.h>

#include "base/array.h"

/* What the handler has seen on one thread. */
static _Thread_local volatile struct seen {
	struct sonde_sampler *sampler;
	void (*reaction)(void);
	int signals[2], last_signals, unhandled, passed_on;
	uint64_t samples, weight, strangers;
} seen;
static struct sigaction previous;

static void on_overflow(int signal, siginfo_t *info, void *context)
{
	const struct sonde_sample *sample;
	bool last;
	int event = sonde_overflow_event(seen.sampler, info, &last);

	(void)signal;
	if (event < 0) {
		seen.unhandled += !sonde_overflow_pass_on(&previous, info, context);
		return;
	}
	seen.signals[event]++;
	seen.last_signals += last;
	while (sonde_sampler_next(seen.sampler, &sample, NULL) > 0) {
		seen.samples++;
		seen.weight += sample->period;
		seen.strangers += sample->tid != (uint32_t)gettid();
	}
	if (seen.reaction)
		seen.reaction();
}

static struct sonde_sampler *watch(const char *events, struct sonde_sampler_options options)
{
	struct sigaction action = { .sa_sigaction = on_overflow,
				    .sa_flags = SA_SIGINFO | SA_RESTART };

	options.signal = options.signal ? options.signal : SIGIO;
	require(!sigaction(options.signal, &action, NULL));
	seen = (struct seen){ .sampler = open_sampler(events, options) };
	return seen.sampler;
}

static void unwatch(void)
{
	struct sonde_sampler *sampler = seen.sampler;

	seen.sampler = NULL;
	sonde_sampler_free(sampler);
}

TEST(faults_give_one_signal_a_period_before_and_after_a_change)
{
	struct sonde_sampler *sampler = watch("page-faults", OPTIONS(.period = 100));

	assert_int_equal(sonde_sampler_start(sampler), 0);
	make_faults(10000);
	assert_int_equal(sonde_sampler_set_period(sampler, 0, 1000), 0);
	assert_int_equal(seen.signals[0], 100);
	assert_int_equal(seen.weight, 10000);
	make_faults(10000);
	assert_int_equal(seen.signals[0], 110);
	assert_int_equal(seen.weight, 20000);
	unwatch();
}

static void alternate_period(void)
{
	require(!sonde_sampler_set_period(seen.sampler, 0, seen.samples % 2 ? 400 : 100));
}

TEST(the_handler_can_change_the_period_at_every_overflow)
{
	struct sonde_sampler *sampler = watch("page-faults", OPTIONS(.period = 100));

	seen.reaction = alternate_period;
	sonde_sampler_start(sampler);
	make_faults(10000);
	assert_int_equal(seen.signals[0], 40);
	assert_int_equal(seen.weight, 10000);
	unwatch();
}

TEST(an_event_stops_at_its_limit_until_it_is_armed_again)
{
	struct sonde_sampler *sampler = watch("page-faults", OPTIONS(.period = 100));

	assert_int_equal(sonde_sampler_arm(sampler, 0, 0), -EINVAL);
	assert_int_equal(sonde_sampler_arm(sampler, 1, 1), -ENOENT);
	assert_int_equal(sonde_sampler_arm(sampler, 0, 3), 0);
	make_faults(1000);
	assert_int_equal(seen.signals[0], 3);
	assert_int_equal(seen.last_signals, 1);
	assert_int_equal(sonde_sampler_set_period(sampler, 0, 200), 0);
	make_faults(1000);
	assert_int_equal(seen.signals[0], 3);
	assert_int_equal(sonde_sampler_arm(sampler, 0, 2), 0);
	make_faults(1000);
	assert_int_equal(seen.signals[0], 5);
	assert_int_equal(seen.last_signals, 2);
	assert_int_equal(seen.weight, 700);
	unwatch();
}

static void arm_once_more(void)
{
	require(!sonde_sampler_arm(seen.sampler, 0, 1));
}

TEST(a_breakpoint_can_be_armed_again_from_the_handler)
{
	static volatile uint64_t watched;
	struct sonde_sampler *sampler;
	char event[64];

	snprintf(event, sizeof(event), "mem:%p/8:w:u", (void *)&watched);
	if (sonde_sampler_new(event, NULL, &sampler, NULL))
		skip_because("this machine has no breakpoints");
	sonde_sampler_free(sampler);
	watch(event, OPTIONS(.period = 10));
	seen.reaction = arm_once_more;
	arm_once_more();
	for (int i = 0; i < 200; i++)
		watched = i;
#ifdef __aarch64__
	/* Arm traps before the write, so one that a signal interrupts is counted again. */
	assert_in_range(seen.last_signals, 20, 22);
#else
	assert_int_equal(seen.last_signals, 20);
#endif
	assert_int_equal(seen.samples, seen.last_signals);
	unwatch();
}

TEST(a_signal_names_its_event)
{
	struct sonde_sampler *sampler = watch("page-faults/period=100/,minor-faults/period=500/",
					      OPTIONS(.signal = SIGRTMIN + 2));

	sonde_sampler_start(sampler);
	make_faults(2000);
	assert_int_equal(seen.signals[0], 20);
	assert_int_equal(seen.signals[1], 4);
	unwatch();
}

static void *sample_own_faults(void *result)
{
	sonde_sampler_start(watch("page-faults", OPTIONS(.period = *(uint64_t *)result)));
	make_faults(6000);
	unwatch();
	*(uint64_t *)result = seen.strangers || seen.unhandled ? 0 : (uint64_t)seen.signals[0];
	return NULL;
}

TEST(each_thread_gets_the_signals_of_its_own_sampler)
{
	uint64_t results[] = { 200, 300 };
	pthread_t threads[COUNT_OF(results)];

	seen = (struct seen){ 0 };
	for (size_t i = 0; i < COUNT_OF(threads); i++)
		require(!pthread_create(&threads[i], NULL, sample_own_faults, &results[i]));
	for (size_t i = 0; i < COUNT_OF(threads); i++)
		pthread_join(threads[i], NULL);
	assert_int_equal(results[0], 30);
	assert_int_equal(results[1], 20);
	assert_int_equal(seen.unhandled, 0);
}

static void earlier_handler(int signal)
{
	seen.passed_on += signal == SIGIO;
}

TEST(foreign_signals_are_passed_on_and_not_counted)
{
	struct f_owner_ex owner = { F_OWNER_TID, gettid() };
	struct sonde_sampler *sampler = watch("page-faults", OPTIONS(.period = 100));
	int ends[2];

	raise(SIGIO);
	assert_int_equal(seen.unhandled, 1);
	previous.sa_handler = earlier_handler;
	raise(SIGIO);
	/* This one's value lies where a descriptor's number would. */
	sigqueue(getpid(), SIGIO,
		 (union sigval){ .sival_int = sonde_ring_fd(sonde_sampler_ring(sampler)) });
	require(!pipe(ends) && !fcntl(ends[0], F_SETOWN_EX, &owner));
	require(!fcntl(ends[0], F_SETSIG, SIGIO) && !fcntl(ends[0], F_SETFL, O_ASYNC));
	require(write(ends[1], "", 1) == 1);
	assert_int_equal(seen.passed_on, 3);
	assert_int_equal(seen.signals[0], 0);
	previous.sa_handler = SIG_DFL;
	close(ends[0]);
	close(ends[1]);
	unwatch();
}

TEST(a_child_that_frees_its_copy_leaves_the_sampler_running)
{
	int status;

	sonde_sampler_start(watch("page-faults", OPTIONS(.period = 1000)));
	if (!fork()) {
		unwatch();
		_exit(0);
	}
	wait(&status);
	assert_int_equal(status, 0);
	make_faults(3000);
	assert_int_equal(seen.signals[0], 3);
	unwatch();
}

static uint64_t cpu_time_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void spin(uint64_t length_ns)
{
	for (uint64_t end_ns = cpu_time_ns() + length_ns; cpu_time_ns() < end_ns;) {
		for (volatile int work = 0; work < 100000; work++)
			continue;
	}
}

static bool near(uint64_t value, uint64_t expected, uint64_t percent)
{
	if (value * 100 >= expected * (100 - percent) && value * 100 <= expected * (100 + percent))
		return true;
	print_message("%llu is not %llu\n", (unsigned long long)value,
		      (unsigned long long)expected);
	return false;
}

/* Nothing is read before the end, so the weights must come from when each sample was taken. */
static bool clock_follows_a_change(const char *backend)
{
	struct sonde_sampler *sampler =
		open_sampler("cpu-clock", OPTIONS(.frequency_hz = 500, .backend = backend));
	uint64_t start_ns = cpu_time_ns(), used_ns, slow = 0, fast = 0, weight_ns = 0;
	const struct sonde_sample *sample;

	sonde_sampler_start(sampler);
	spin(200000000);
	assert_int_equal(sonde_sampler_set_frequency(sampler, 0, 2000), 0);
	spin(200000000);
	sonde_sampler_stop(sampler);
	used_ns = cpu_time_ns() - start_ns;
	while (sonde_sampler_next(sampler, &sample, NULL) > 0) {
		require(sample->period == 500000 || (sample->period == 2000000 && !fast));
		++*(sample->period == 500000 ? &fast : &slow);
		weight_ns += sample->period;
	}
	sonde_sampler_free(sampler);
	return near(fast, 4 * slow, 10) && near(weight_ns, used_ns, 5);
}

/* The clock's timer also runs while a hypervisor has taken the CPU away, and CPU time does not. */
TEST(a_clock_changed_by_frequency_has_that_rate_and_right_weights)
{
	for (int attempt = 1; !clock_follows_a_change("kernel"); attempt++)
		require(attempt < 5);
}

TEST(the_core_changes_a_clock_in_the_same_way)
{
	for (int attempt = 1; !clock_follows_a_change("core"); attempt++)
		require(attempt < 5);
}

TEST(the_core_signals_and_limits_overflows_in_the_same_way)
{
	struct sonde_sampler *sampler =
		watch("cpu-clock", OPTIONS(.frequency_hz = 50, .backend = "core"));

	assert_int_equal(sonde_sampler_arm(sampler, 0, 3), 0);
	for (int round = 0; round < 100 && !seen.last_signals; round++)
		spin(10000000);
	spin(40000000);
	assert_int_equal(seen.last_signals, 1);
	assert_int_equal(seen.samples, 3);
	assert_int_equal(seen.strangers + seen.unhandled, 0);
	assert_int_equal(sonde_ring_wait(sonde_sampler_ring(sampler), 1), 0);
	unwatch();
}

TEST(a_rate_is_changed_only_in_a_unit_and_range_that_the_event_has)
{
	struct sonde_sampler *sampler = open_sampler(
		"cpu-clock,page-faults/period=5/,page-faults/freq=100/,{faults,minor-faults}:S",
		OPTIONS(.period = 100000));

	assert_int_equal(sonde_sampler_arm(sampler, 5, 1), -ENOENT);
	assert_int_equal(sonde_sampler_set_frequency(sampler, 0, 100), 0);
	assert_int_equal(sonde_sampler_set_period(sampler, 0, 2000), -ERANGE);
	assert_int_equal(sonde_sampler_set_frequency(sampler, 0, 0), -ERANGE);
	assert_int_equal(sonde_sampler_set_frequency(sampler, 1, 100), -EOPNOTSUPP);
	assert_int_equal(sonde_sampler_set_period(sampler, 1, UINT64_MAX), -ERANGE);
	assert_int_equal(sonde_sampler_set_period(sampler, 2, 100), -EOPNOTSUPP);
	assert_int_equal(sonde_sampler_set_frequency(sampler, 2, 200), 0);
	assert_int_equal(sonde_sampler_set_frequency(sampler, 2, UINT32_MAX), -ERANGE);
	assert_int_equal(sonde_sampler_set_period(sampler, 4, 100), -EOPNOTSUPP);
	assert_int_equal(sonde_sampler_set_period(sampler, 5, 100), -ENOENT);
	make_faults(100);
	assert_int_equal(totals_of(sampler, 1).count, 0);
	sonde_sampler_free(sampler);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(faults_give_one_signal_a_period_before_and_after_a_change),
		cmocka_unit_test(the_handler_can_change_the_period_at_every_overflow),
		cmocka_unit_test(an_event_stops_at_its_limit_until_it_is_armed_again),
		cmocka_unit_test(a_breakpoint_can_be_armed_again_from_the_handler),
		cmocka_unit_test(a_signal_names_its_event),
		cmocka_unit_test(each_thread_gets_the_signals_of_its_own_sampler),
		cmocka_unit_test(foreign_signals_are_passed_on_and_not_counted),
		cmocka_unit_test(a_child_that_frees_its_copy_leaves_the_sampler_running),
		cmocka_unit_test(a_clock_changed_by_frequency_has_that_rate_and_right_weights),
		cmocka_unit_test(the_core_changes_a_clock_in_the_same_way),
		cmocka_unit_test(the_core_signals_and_limits_overflows_in_the_same_way),
		cmocka_unit_test(a_rate_is_changed_only_in_a_unit_and_range_that_the_event_has),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

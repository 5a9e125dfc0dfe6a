/* The public counters, on the real kernel and on a made-up PMU with registers. */
#include "faults.h"

#include <pthread.h>
#include <sys/wait.h>

#include "events/counters.h"
#include "events/kernel.h"

static struct sonde_counters *open_counters(const char *events, uint32_t scope, int32_t id)
{
	struct sonde_counters_options options = { .size = sizeof(options),
						  .scope = scope,
						  .id = id };
	struct sonde_counters *counters;
	struct sonde_error error;

	if (sonde_counters_new(events, &options, &counters, &error))
		fail_msg("%s\n", error.message);
	return counters;
}

static struct sonde_count first_count(const struct sonde_counters *counters)
{
	struct sonde_count count;

	require(sonde_counters_read(counters, &count, 1) > 0);
	return count;
}

static void expect_faults(const struct sonde_counters *counters, uint64_t faults)
{
	assert_int_equal(first_count(counters).state, SONDE_COUNT_EXACT);
	assert_in_range(first_count(counters).value, faults, faults + STRAY_FAULTS);
}

TEST(only_what_is_between_start_and_stop_counts)
{
	struct sonde_counters *counters = open_counters("page-faults", SONDE_SCOPE_THREAD, 0);

	make_faults(500);
	assert_int_equal(first_count(counters).state, SONDE_COUNT_NOT_COUNTED);
	for (int round = 1; round <= 2; round++) {
		assert_int_equal(sonde_counters_start(counters), 0);
		make_faults(1000);
		assert_int_equal(sonde_counters_stop(counters), 0);
		make_faults(500);
		expect_faults(counters, round * 1000);
	}
	assert_int_equal(sonde_counters_reset(counters), 0);
	assert_int_equal(first_count(counters).state, SONDE_COUNT_NOT_COUNTED);
	sonde_counters_start(counters);
	make_faults(300);
	expect_faults(counters, 300);
	sonde_counters_free(counters);
}

TEST(a_time_that_only_the_command_measures_is_not_a_zero)
{
	struct sonde_counters *counters = open_counters("duration_time", SONDE_SCOPE_THREAD, 0);

	sonde_counters_start(counters);
	assert_int_equal(first_count(counters).state, SONDE_COUNT_NOT_SUPPORTED);
	sonde_counters_free(counters);
}

TEST(a_group_shares_its_times_and_goes_on_without_a_refused_member)
{
	struct sonde_counters *counters =
		open_counters("{task-clock,software/config=999/,page-faults},context-switches:u,"
			      "{software/config=999/,page-faults}",
			      SONDE_SCOPE_THREAD, 0);
	struct sonde_count counts[6];

	sonde_counters_start(counters);
	make_faults(1000);
	sonde_counters_stop(counters);
	assert_int_equal(sonde_counters_read(counters, NULL, 0), 6);
	assert_int_equal(sonde_counters_read(counters, counts, 6), 6);
	assert_int_equal(counts[1].state, SONDE_COUNT_NOT_SUPPORTED);
	assert_string_not_equal(counts[1].reason, "");
	assert_in_range(counts[2].value, 1000, 1000 + STRAY_FAULTS);
	assert_int_equal(counts[2].enabled_ns, counts[0].enabled_ns);
	assert_int_equal(counts[3].state, SONDE_COUNT_NOT_SUPPORTED);
	assert_int_equal(counts[5].state, SONDE_COUNT_NOT_COUNTED);
	assert_non_null(strstr(counts[5].reason, "leader"));
	sonde_counters_free(counters);
}

struct worker {
	pthread_barrier_t barrier;
	pid_t tid;
};

static void *fault_when_told(void *argument)
{
	struct worker *worker = argument;

	worker->tid = gettid();
	pthread_barrier_wait(&worker->barrier);
	pthread_barrier_wait(&worker->barrier);
	make_faults(2000);
	return NULL;
}

static void *fault_at_once(void *argument)
{
	make_faults(4000);
	return argument;
}

TEST(a_process_is_its_present_and_later_threads)
{
	struct sonde_counters *process, *thread;
	pthread_t present, later;
	struct worker worker;

	pthread_barrier_init(&worker.barrier, NULL, 2);
	require(!pthread_create(&present, NULL, fault_when_told, &worker));
	pthread_barrier_wait(&worker.barrier);
	process = open_counters("{page-faults,task-clock}", SONDE_SCOPE_PROCESS, 0);
	thread = open_counters("page-faults", SONDE_SCOPE_THREAD, worker.tid);
	sonde_counters_start(process);
	sonde_counters_start(thread);
	pthread_barrier_wait(&worker.barrier);
	require(!pthread_create(&later, NULL, fault_at_once, NULL));
	make_faults(1000);
	pthread_join(present, NULL);
	pthread_join(later, NULL);
	expect_faults(thread, 2000);
	/* Starting a thread takes faults of its own, hundreds under a sanitizer. */
	assert_in_range(first_count(process).value, 7000, 7900);
	sonde_counters_free(process);
	sonde_counters_free(thread);
}

TEST(mistakes_are_refused_with_their_cause)
{
	static const struct {
		const char *events;
		struct sonde_counters_options options;
		int code;
		const char *words;
	} cases[] = {
		{ "page-fualts", { 0 }, EINVAL, "page-fualts" },
		{ NULL, { 0 }, EINVAL, "no events" },
		{ "cs", { .scope = 9 }, EINVAL, "scope" },
		{ "cs", { .id = -1 }, EINVAL, "-1" },
		{ "cs", { .backend = "other" }, EINVAL, "other" },
		{ "faults", { .id = INT32_MAX }, ESRCH, "faults" },
		{ "cs", { .scope = SONDE_SCOPE_PROCESS, .id = INT32_MAX }, ESRCH, "no process" },
		{ "cs", { .scope = SONDE_SCOPE_CPU, .id = INT32_MAX }, ENODEV, "not online" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct sonde_counters_options options = cases[i].options;
		struct sonde_counters *counters;
		struct sonde_error error;

		options.size = sizeof(options);
		assert_int_equal(sonde_counters_new(cases[i].events, &options, &counters, &error),
				 -cases[i].code);
		assert_null(counters);
		assert_non_null(strstr(error.message, cases[i].words));
	}
}

/* One hardware counter, kept as the kernel keeps it. */
static struct pmu_model {
	struct perf_event_mmap_page page;
	uint64_t value, enabled_ns, running_ns; /* what read() gives */
	uint64_t register_value, timestamp;
	bool in_error;
	int interruptions; /* register reads during which the kernel changes the page */
	int system_calls;
	struct backend_target target;
} model;

static void program_counter(uint64_t value, uint64_t left)
{
	model.value = value;
	model.page.lock += 2;
	model.page.offset = (int64_t)(value + left);
	model.register_value = -left & UINT64_MAX >> (64 - model.page.pmc_width);
}

static void advance_counter(uint64_t events)
{
	model.value += events;
	model.register_value =
		(model.register_value + events) & UINT64_MAX >> (64 - model.page.pmc_width);
}

static uint64_t model_counter(uint32_t number)
{
	assert_int_equal(number, model.page.index - 1);
	if (model.interruptions && model.interruptions--) {
		program_counter(model.value + 5, 1000);
		return 12345;
	}
	return model.register_value;
}

static uint64_t model_timestamp(void)
{
	return model.timestamp;
}

static int model_open(void *context, const uint8_t *attr, const struct backend_target *target,
		      int leader_fd)
{
	(void)context, (void)attr, (void)leader_fd;
	model.target = *target;
	return 100;
}

static ssize_t model_read(void *context, int fd, void *bytes, size_t size_bytes)
{
	uint64_t words[] = { model.value, model.enabled_ns, model.running_ns };

	(void)context, (void)fd, (void)size_bytes;
	model.system_calls++;
	memcpy(bytes, words, sizeof(words));
	return model.in_error ? 0 : sizeof(words);
}

static int model_mmap(void *context, int fd, const struct backend_mapping *mapping, void **start)
{
	(void)context, (void)fd, (void)mapping;
	*start = &model.page;
	return 0;
}

static void model_munmap(void *context, void *start, size_t size_bytes)
{
	(void)context, (void)start, (void)size_bytes;
}

static void model_close(void *context, int fd)
{
	(void)context, (void)fd;
}

static struct sonde_counters *open_model(uint32_t scope)
{
	static const struct kernel_calls calls = { .open = model_open,
						   .read = model_read,
						   .mmap = model_mmap,
						   .munmap = model_munmap,
						   .close = model_close };
	static const struct user_registers registers = { model_counter, model_timestamp };
	struct sonde_counters_options options = { .scope = scope };
	struct sonde_counters *counters;
	struct backend *backend;

	model = (struct pmu_model){ .page = { .index = 3,
					      .cap_user_rdpmc = 1,
					      .cap_user_time = 1,
					      .pmc_width = 48,
					      .time_enabled = 1000,
					      .time_running = 1000 },
				    .enabled_ns = 1000,
				    .running_ns = 1000 };
	require(!kernel_backend_new(&(struct kernel_options){ .calls = &calls }, &backend));
	require(!counters_open(backend, &registers, "cycles", &options, &counters, NULL));
	return counters;
}

TEST(a_register_that_wraps_equals_the_system_call)
{
	static const uint16_t widths[] = { 32, 40, 48, 64 };
	struct sonde_counters *counters = open_model(SONDE_SCOPE_THREAD);

	for (size_t i = 0; i < COUNT_OF(widths); i++) {
		model.page.pmc_width = widths[i];
		program_counter((1ULL << 48) - 150, 100);
		for (int step = 0; step < 300; step++) {
			assert_int_equal(first_count(counters).value, model.value);
			advance_counter(1);
		}
		program_counter(7, (1ULL << (widths[i] - 1)) - 1);
		assert_int_equal(first_count(counters).value, 7);
	}
	assert_int_equal(model.system_calls, 0);
	sonde_counters_free(counters);
}

TEST(a_read_that_the_kernel_interrupts_is_repeated)
{
	struct sonde_counters *counters = open_model(SONDE_SCOPE_THREAD);

	program_counter(50, 100);
	model.interruptions = 2;
	assert_int_equal(first_count(counters).value, 60);
	sonde_counters_free(counters);
}

TEST(times_read_in_user_space_go_on_from_the_page)
{
	struct sonde_counters *counters = open_model(SONDE_SCOPE_THREAD);
	uint64_t updated = 1ULL << 56; /* its product with the multiplier overflows */

	program_counter(600, 100);
	model.page.time_enabled = 2000;
	model.page.time_mult = 1U << 30;
	model.page.time_shift = 31;
	model.page.time_offset = -(updated / 2);
	model.timestamp = updated + 2000;
	assert_int_equal(first_count(counters).enabled_ns, 3000);
	assert_int_equal(first_count(counters).running_ns, 2000);
	assert_int_equal(first_count(counters).value, 900);

	model.page.cap_user_time_short = 1;
	model.page.time_cycles = updated - 10;
	model.page.time_mask = updated - 1;
	model.timestamp = 2000;
	assert_int_equal(first_count(counters).enabled_ns, 3000);
	sonde_counters_free(counters);
}

static void *read_from_thread(void *counters)
{
	first_count(counters);
	return NULL;
}

TEST(only_the_watched_thread_reads_a_register_and_only_while_it_may)
{
	struct sonde_counters *counters = open_model(SONDE_SCOPE_THREAD);
	pthread_t other;
	int status;

	require(!pthread_create(&other, NULL, read_from_thread, counters));
	pthread_join(other, NULL);
	assert_int_equal(model.system_calls, 1);
	if (!fork()) {
		first_count(counters);
		_exit(model.system_calls);
	}
	wait(&status);
	assert_int_equal(WEXITSTATUS(status), 2);
	model.page.cap_user_rdpmc = 0;
	first_count(counters);
	model.page.cap_user_rdpmc = 1;
	model.page.index = 0;
	first_count(counters);
	assert_int_equal(model.system_calls, 3);
	sonde_counters_free(counters);
}

TEST(a_counter_that_was_partly_or_never_scheduled_says_so)
{
	struct sonde_counters *counters = open_model(SONDE_SCOPE_CPU);

	assert_int_equal(model.target.tid, -1);
	assert_int_equal(model.target.cpu, 0);
	model.running_ns = 0;
	assert_int_equal(first_count(counters).state, SONDE_COUNT_NOT_COUNTED);
	model.value = 1ULL << 60;
	model.running_ns = 250;
	assert_int_equal(first_count(counters).state, SONDE_COUNT_SCALED);
	assert_int_equal(first_count(counters).raw_value, 1ULL << 60);
	assert_int_equal(first_count(counters).value, 1ULL << 62);

	sonde_counters_reset(counters);
	model.value += 30;
	model.enabled_ns += 100;
	model.running_ns += 100;
	assert_int_equal(first_count(counters).state, SONDE_COUNT_EXACT);
	assert_int_equal(first_count(counters).value, 30);
	model.in_error = true;
	assert_int_equal(first_count(counters).state, SONDE_COUNT_NOT_COUNTED);
	sonde_counters_free(counters);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_what_is_between_start_and_stop_counts),
		cmocka_unit_test(a_time_that_only_the_command_measures_is_not_a_zero),
		cmocka_unit_test(a_group_shares_its_times_and_goes_on_without_a_refused_member),
		cmocka_unit_test(a_process_is_its_present_and_later_threads),
		cmocka_unit_test(mistakes_are_refused_with_their_cause),
		cmocka_unit_test(a_register_that_wraps_equals_the_system_call),
		cmocka_unit_test(a_read_that_the_kernel_interrupts_is_repeated),
		cmocka_unit_test(times_read_in_user_space_go_on_from_the_page),
		cmocka_unit_test(only_the_watched_thread_reads_a_register_and_only_while_it_may),
		cmocka_unit_test(a_counter_that_was_partly_or_never_scheduled_says_so),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

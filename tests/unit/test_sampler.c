/* A sampler's ring, on the real kernel. */
#include "sampling.h"

#include <pthread.h>
#include <signal.h>

#include "base/array.h"
#include "wire/abi.h"

enum {
	PATIENCE_MS = 30000
};

static uint64_t drain(struct sonde_sampler *sampler)
{
	const struct sonde_sample *sample;
	uint64_t samples = 0;
	int result;

	while ((result = sonde_sampler_next(sampler, &sample, NULL)) > 0)
		samples++;
	assert_int_equal(result, 0);
	return samples;
}

TEST(events_share_a_small_ring_and_kept_plus_lost_is_what_happened)
{
	struct sonde_sampler *sampler = open_sampler("page-faults/period=1/,minor-faults/period=7/",
						     OPTIONS(.ring = RING(.data_bytes = 1)));

	sonde_sampler_start(sampler);
	for (int round = 0; round < 3; round++) {
		make_faults((size_t)getpagesize() / 8);
		drain(sampler);
	}
	sonde_sampler_stop(sampler);
	drain(sampler);
	for (size_t event = 0; event < 2; event++) {
		struct sonde_sampler_totals totals = totals_of(sampler, event);

		assert_true(totals.samples && totals.lost_samples);
		assert_int_equal(totals.samples + totals.lost_samples,
				 totals.count / (event ? 7 : 1));
	}
	sonde_sampler_free(sampler);
}

TEST(samples_that_wrap_come_out_whole_with_their_fields)
{
	struct sonde_sampler *sampler = open_sampler(
		"{page-faults,task-clock}:Su",
		OPTIONS(.period = 10, .fields = PERF_SAMPLE_CALLCHAIN, .stack_bytes = 301,
			.user_registers = 1, .ring = RING(.data_bytes = 1)));
	const struct sonde_sample *sample;
	uint64_t samples = 0;
	size_t event;

	sonde_sampler_start(sampler);
	for (int round = 0; samples < 300; round++) {
		assert_true(round < 1000);
		make_faults(10);
		while (sonde_sampler_next(sampler, &sample, &event) > 0) {
			assert_int_equal(event, 0);
			assert_int_equal(sample->tid, gettid());
			assert_int_equal(sample->value_count, 2);
			assert_int_equal(sample->values[0].value, ++samples * 10);
#ifndef __s390x__ /* where Linux 6.1 leaves user space out of call chains */
			assert_int_equal(sample->callchain[1], sample->ip);
#endif
			assert_int_equal(sample->user_registers.mask, 1);
			assert_int_equal(sample->stack_room_bytes, 304);
		}
	}
	sonde_sampler_free(sampler);
}

TEST(a_backward_ring_goes_round_its_states_and_gives_the_newest_first)
{
	struct sonde_sampler *sampler = open_sampler(
		"page-faults:S",
		OPTIONS(.period = 1, .ring = RING(.data_bytes = 1, .mode = SONDE_RING_BACKWARD)));
	struct sonde_ring *ring = sonde_sampler_ring(sampler);
	const struct sonde_sample *sample;
	uint64_t newest;

	sonde_sampler_start(sampler);
	make_faults((size_t)getpagesize() / 4);
	sonde_sampler_stop(sampler);
	assert_int_equal(sonde_sampler_next(sampler, &sample, NULL), -EBUSY);
	assert_int_equal(sonde_ring_wait(ring, 0), -EINVAL);
	assert_int_equal(sonde_ring_resume(ring), -EALREADY);
	assert_int_equal(sonde_ring_pause(ring), 0);
	assert_int_equal(sonde_ring_state(ring), SONDE_RING_PAUSED);
	assert_int_equal(sonde_ring_pause(ring), -EALREADY);
	assert_int_equal(sonde_ring_resume(ring), -EBUSY);
	for (newest = totals_of(sampler, 0).count; sonde_sampler_next(sampler, &sample, NULL) > 0;)
		assert_int_equal(sample->values[0].value, newest--);
	assert_in_range(totals_of(sampler, 0).samples, getpagesize() / 100, getpagesize() / 40);
	assert_int_equal(sonde_ring_state(ring), SONDE_RING_DRAINED);

	sonde_sampler_start(sampler);
	make_faults(20);
	sonde_sampler_stop(sampler);
	assert_in_range(totals_of(sampler, 0).lost_samples, 20, 20 + STRAY_FAULTS);
	assert_int_equal(sonde_ring_resume(ring), 0);
	assert_int_equal(sonde_ring_pause(ring), 0);
	assert_int_equal(drain(sampler), 0);
	sonde_sampler_free(sampler);
}

/* Each sample carries the counter's value, which shows what its period really was. */
static void expect_weights(uint32_t mode)
{
	struct sonde_sampler *sampler = open_sampler(
		"page-faults:S", OPTIONS(.period = 1, .ring = RING(.data_bytes = 1, .mode = mode)));
	uint64_t began_at[1000] = { 0 }, checked = 0;
	const struct sonde_sample *sample;

	for (uint64_t round = 0; round < COUNT_OF(began_at); round++) {
		began_at[round] = totals_of(sampler, 0).count;
		assert_int_equal(sonde_sampler_set_period(sampler, 0, 99), 0);
		assert_int_equal(sonde_sampler_set_period(sampler, 0, 1 + round % 5), 0);
		sonde_sampler_start(sampler);
		make_faults(1 + round % 5);
		sonde_sampler_stop(sampler);
		if (round % 20 != 19 || (mode == SONDE_RING_BACKWARD && round % 500 != 499))
			continue;
		sonde_ring_pause(sonde_sampler_ring(sampler));
		for (; sonde_sampler_next(sampler, &sample, NULL) > 0; checked++) {
			uint64_t taken = round;

			while (began_at[taken] >= sample->values[0].value)
				taken--;
			assert_int_equal(sample->period, 1 + taken % 5);
		}
		sonde_ring_resume(sonde_sampler_ring(sampler));
	}
	assert_true(checked >= 80);
	sonde_sampler_free(sampler);
}

TEST(unread_samples_keep_the_period_that_they_were_taken_with)
{
	expect_weights(SONDE_RING_FORWARD);
	expect_weights(SONDE_RING_BACKWARD);
}

static pthread_barrier_t barrier;

static void *fault_and_exit(void *tid)
{
	*(pid_t *)tid = gettid();
	pthread_barrier_wait(&barrier);
	pthread_barrier_wait(&barrier);
	make_faults(5000);
	return NULL;
}

static void expect_all_of_another_thread(uint64_t wakeup_bytes)
{
	struct sonde_sampler *sampler;
	uint64_t samples = 0;
	pthread_t thread;
	int result;
	pid_t tid;

	pthread_barrier_init(&barrier, NULL, 2);
	require(!pthread_create(&thread, NULL, fault_and_exit, &tid));
	pthread_barrier_wait(&barrier);
	sampler = open_sampler("page-faults", OPTIONS(.id = tid, .period = 500,
						      .ring = RING(.wakeup_bytes = wakeup_bytes)));
	assert_int_equal(sonde_ring_wait(sonde_sampler_ring(sampler), 1), 0);
	sonde_sampler_start(sampler);
	pthread_barrier_wait(&barrier);
	while ((result = sonde_ring_wait(sonde_sampler_ring(sampler), PATIENCE_MS)) > 0)
		samples += drain(sampler);
	assert_int_equal(result, -EPIPE);
	assert_int_equal(samples, 10);
	pthread_join(thread, NULL);
	sonde_sampler_free(sampler);
}

TEST(a_ring_is_drained_after_its_thread_has_exited)
{
	expect_all_of_another_thread(0);
	expect_all_of_another_thread(65536);
}

static void expect_throttling(uint32_t mode)
{
	struct sonde_sampler_options options =
		OPTIONS(.period = 100, .ring = RING(.data_bytes = 4 << 20, .mode = mode));
	struct sonde_sampler *sampler;
	uint64_t throttles = 0, before;
	struct sonde_record record;

	if (sonde_sampler_new("dummy,sched:sched_stat_runtime", &options, &sampler, NULL))
		skip_because("tracepoints are not permitted");
	sonde_sampler_start(sampler);
	for (int round = 0; round < 3; round++) {
		for (volatile int work = 0; work < 3000000; work++)
			continue;
		usleep(1000);
	}
	sonde_sampler_stop(sampler);
	sonde_ring_pause(sonde_sampler_ring(sampler));
	while (sonde_ring_next(sonde_sampler_ring(sampler), &record) > 0)
		throttles += record.type == PERF_RECORD_THROTTLE;
	require(throttles > 0);
	assert_in_range(totals_of(sampler, 1).throttle_count, throttles - 1, throttles);
	assert_true(totals_of(sampler, 1).throttled_ns > 0);
	assert_int_equal(totals_of(sampler, 0).throttled_ns, 0);

	before = totals_of(sampler, 1).count;
	sonde_sampler_start(sampler);
	usleep(1000);
	assert_true(totals_of(sampler, 1).count > before);
	sonde_sampler_free(sampler);
}

TEST(throttled_time_goes_to_the_event_that_was_throttled)
{
	expect_throttling(SONDE_RING_FORWARD);
	expect_throttling(SONDE_RING_BACKWARD);
}

static void expect_refusal(struct sonde_sampler_options options, int code, const char *words)
{
	struct sonde_sampler *sampler;
	struct sonde_error error;

	assert_int_equal(sonde_sampler_new("cpu-clock", &options, &sampler, &error), -code);
	assert_null(sampler);
	if (!strstr(error.message, words))
		fail_msg("%s\n", error.message);
}

TEST(bad_options_are_refused_with_their_cause)
{
	expect_refusal(OPTIONS(.period = 1, .frequency_hz = 1), EINVAL, "both");
	expect_refusal(OPTIONS(.period = 100), EINVAL, "period of 100");
	expect_refusal(OPTIONS(.frequency_hz = UINT32_MAX), EINVAL, "frequency");
	expect_refusal(OPTIONS(.stack_bytes = 1 << 16), EINVAL, "stack");
	expect_refusal(OPTIONS(.scope = SONDE_SCOPE_PROCESS), EINVAL, "one thread");
	expect_refusal(OPTIONS(.signal = SIGKILL), EINVAL, "signal");
	expect_refusal(OPTIONS(.signal = -1), EINVAL, "signal");
	expect_refusal(OPTIONS(.signal = SIGIO, .signal_tid = INT32_MAX), ESRCH, "no thread");
	expect_refusal(OPTIONS(.ring = RING(.mode = 2)), EINVAL, "mode");
	expect_refusal(OPTIONS(.ring = RING(.data_bytes = UINT64_MAX)), EINVAL, "at most");
	expect_refusal(OPTIONS(.ring = RING(.wakeup_bytes = 1 << 20)), EINVAL, "full");
	expect_refusal(OPTIONS(.ring = RING(.aux_mode = SONDE_AUX_SNAPSHOT)), EINVAL, "size");
	expect_refusal(OPTIONS(.ring = RING(.aux_bytes = 1, .mode = SONDE_RING_BACKWARD)), EINVAL,
		       "forward");
	expect_refusal(OPTIONS(.ring = RING(.aux_bytes = 1)), EOPNOTSUPP, "no trace");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(events_share_a_small_ring_and_kept_plus_lost_is_what_happened),
		cmocka_unit_test(samples_that_wrap_come_out_whole_with_their_fields),
		cmocka_unit_test(a_backward_ring_goes_round_its_states_and_gives_the_newest_first),
		cmocka_unit_test(unread_samples_keep_the_period_that_they_were_taken_with),
		cmocka_unit_test(a_ring_is_drained_after_its_thread_has_exited),
		cmocka_unit_test(throttled_time_goes_to_the_event_that_was_throttled),
		cmocka_unit_test(bad_options_are_refused_with_their_cause),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

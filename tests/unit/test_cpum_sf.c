/* The cpum_sf driver over the facility's model, on a clock that the test moves. */
#include "core_rig.h"

#include "drivers/cpum_sf/buffer.h"
#include "drivers/cpum_sf/driver.h"
#include "emulator/s390/model.h"

enum {
	TID = 4321,
	BLOCKS = 3,
	BASIC_PER_BLOCK = 126,
	PAIRS_PER_BLOCK = 28,
	INTERVAL = 20000,
	ROOMY_TICK_NS = 10 * RIG_TICK_NS, /* in which several blocks are not too many */
};

static struct rig rig;
static struct sf_model model;
static struct sf_driver *driver;
static struct probe probe;
static struct sf_basic running; /* what the CPU is doing */
static bool alerts_masked;

static void open_machine(uint64_t tick_ns)
{
	struct sf_driver_options options = { &model.facility, "IBM,2964", 2, BLOCKS };

	rig_open_with_tick(&rig, TID, tick_ns);
	require(!sf_driver_new(rig.core, &options, &driver));
	running = (struct sf_basic){ .problem_state = true,
				     .level = SF_LEVEL_PARTITION,
				     .address = RIG_IP,
				     .host_parameter = TID };
	alerts_masked = false;
}

static void close_machine(void)
{
	rig_close(&rig);
	sf_driver_free(driver);
}

static struct attr event_attr(uint64_t config, uint64_t period, uint64_t flags)
{
	struct attr attr = fault_attr(period, flags);

	attr.type = PERF_TYPE_RAW;
	attr.config = config;
	attr.sample_type |= PERF_SAMPLE_PERIOD;
	return attr;
}

static void begin_with_tick(struct attr attr, uint64_t tick_ns)
{
	sf_model_init(&model, 2964);
	open_machine(tick_ns);
	probe_open(&probe, core_backend(rig.core), &attr, TID, -1);
	probe_map(&probe, 64);
}

static void begin(struct attr attr)
{
	begin_with_tick(attr, ROOMY_TICK_NS);
}

static void end(void)
{
	probe_close(&probe);
	close_machine();
}

static void run_cycles(uint64_t cycles)
{
	while (sf_model_cycles_left(&model, 0) <= cycles) {
		uint64_t step = sf_model_cycles_left(&model, 0);
		unsigned int alerts;

		cycles -= step;
		rig_advance(&rig, step);
		core_lock(rig.core);
		alerts = sf_model_sample(&model, 0, running, rig.now_ns);
		if (alerts && !alerts_masked)
			sf_driver_alert(driver, 0, alerts);
		core_unlock(rig.core);
	}
	sf_model_pass(&model, 0, cycles);
	rig_advance(&rig, cycles);
}

static void run_entries(uint64_t count)
{
	run_cycles(count * model.cpus[0].interval_cycles);
}

static void expect_samples(size_t count, uint64_t interval)
{
	const struct seen *records;

	assert_int_equal(probe_drain(&probe, &records), count);
	for (size_t i = 0; i < count; i++) {
		assert_int_equal(records[i].type, PERF_RECORD_SAMPLE);
		assert_int_equal(records[i].sample.period, interval);
		assert_int_equal(records[i].sample.ip, RIG_IP);
		assert_int_equal(records[i].sample.pid, TID);
		assert_int_equal(records[i].sample.time_ns,
				 rig.now_ns - (count - 1 - i) * interval);
	}
}

static uint64_t drain_lost(size_t *samples)
{
	const struct seen *records;
	uint64_t lost = 0;

	*samples = 0;
	for (size_t i = probe_drain(&probe, &records); i--;) {
		*samples += records[i].type == PERF_RECORD_SAMPLE;
		if (records[i].type == PERF_RECORD_LOST_SAMPLES)
			lost += records[i].sideband.lost.count;
	}
	return lost;
}

TEST(samples_come_at_alerts_polls_and_stops)
{
	begin(event_attr(SF_CYCLES_BASIC, INTERVAL, 0));
	run_entries(BASIC_PER_BLOCK - 1);
	expect_samples(0, 0);
	run_entries(1);
	expect_samples(BASIC_PER_BLOCK, INTERVAL);
	run_entries(5);
	LOCKED(sf_driver_poll(driver, 0));
	expect_samples(5, INTERVAL);
	run_entries(2 * BLOCKS * BASIC_PER_BLOCK + 2);
	probe.ops->disable(probe.event, false);
	expect_samples(2 * BLOCKS * BASIC_PER_BLOCK + 2, INTERVAL);
	assert_int_equal(probe_word(&probe, 0),
			 ((2 * BLOCKS + 1) * BASIC_PER_BLOCK + 7) * INTERVAL);
	assert_false(model.cpus[0].controls.basic_enabled);
	end();
}

TEST(full_blocks_leaves_the_rest_and_says_so)
{
	struct attr attr = event_attr(SF_CYCLES_BASIC, INTERVAL, 0);
	size_t samples;

	attr.config1 = SF_FULL_BLOCKS;
	begin(attr);
	run_entries(BASIC_PER_BLOCK + 9);
	LOCKED(sf_driver_poll(driver, 0));
	probe.ops->disable(probe.event, false);
	assert_int_equal(drain_lost(&samples), 9);
	assert_int_equal(samples, BASIC_PER_BLOCK);
	end();
}

static void expect_change(uint64_t flags, uint64_t first, uint64_t second, uint64_t interval)
{
	begin(event_attr(SF_CYCLES_BASIC, first, flags));
	run_entries(10);
	assert_int_equal(probe.ops->set_period(probe.event, second), 0);
	expect_samples(10, INTERVAL);
	assert_int_equal(model.cpus[0].controls.interval_cycles, interval);
	run_cycles(7 * interval);
	LOCKED(sf_driver_poll(driver, 0));
	expect_samples(7, interval);
	end();
}

TEST(a_new_period_or_frequency_is_loaded_and_clamped)
{
	expect_change(0, INTERVAL, 50000, 50000);
	expect_change(0, INTERVAL, 1, 10000);
	expect_change(0, INTERVAL, INT64_MAX, 1000000000);
	expect_change(ATTR_FREQ, 50000, 10000, 100000);
	expect_change(ATTR_FREQ, 50000, 3000, 333000);
}

TEST(a_change_while_switched_out_is_loaded_at_the_next_enabling)
{
	begin(event_attr(SF_CYCLES_BASIC, 50000, ATTR_FREQ));
	LOCKED(core_task_switch_out(rig.task, true));
	assert_int_equal(probe.ops->set_period(probe.event, 1000), 0);
	LOCKED(core_task_switch_in(rig.task, 0));
	assert_int_equal(model.cpus[0].controls.interval_cycles, 1000000);
	end();
}

TEST(short_turns_are_sampled_and_other_events_leave_the_place_alone)
{
	struct attr faults = fault_attr(0, 0);
	struct probe other;

	begin(event_attr(SF_CYCLES_BASIC, INTERVAL, 0));
	for (int turn = 0; turn < 40; turn++) {
		run_cycles(INTERVAL / 4);
		LOCKED(core_task_switch_out(rig.task, true), core_task_switch_in(rig.task, 0));
	}
	assert_int_equal(probe_count(&probe, PERF_RECORD_SAMPLE), 10);
	run_entries(3);
	probe_open(&other, core_backend(rig.core), &faults, TID, -1);
	run_entries(3);
	LOCKED(sf_driver_poll(driver, 0));
	expect_samples(6, INTERVAL);
	probe_close(&other);
	end();
}

TEST(a_throttle_loses_the_rest_of_the_block_and_lengthens_the_interval)
{
	size_t samples, limit = RIG_RATE_HZ / (1000000000 / RIG_TICK_NS);

	begin_with_tick(event_attr(SF_CYCLES_BASIC, INTERVAL, 0), RIG_TICK_NS);
	run_entries(BASIC_PER_BLOCK);
	assert_int_equal(drain_lost(&samples), BASIC_PER_BLOCK - limit);
	assert_int_equal(samples, limit);
	assert_false(model.cpus[0].controls.basic_active);
	rig_advance(&rig, RIG_TICK_NS);
	assert_int_equal(probe_count(&probe, PERF_RECORD_UNTHROTTLE), 1);
	assert_int_equal(model.cpus[0].controls.interval_cycles, INTERVAL + INTERVAL / 10);
	end();
}

TEST(entries_that_find_no_block_are_counted)
{
	size_t samples;

	begin(event_attr(SF_CYCLES_BASIC, INTERVAL, 0));
	alerts_masked = true;
	run_entries(BLOCKS * BASIC_PER_BLOCK + 17);
	LOCKED(sf_driver_alert(driver, 0, SF_ALERT_LOSS));
	assert_int_equal(drain_lost(&samples), 17);
	assert_int_equal(samples, BLOCKS * BASIC_PER_BLOCK);
	end();
}

TEST(waiting_invalid_and_excluded_entries_give_no_samples)
{
	begin(event_attr(SF_CYCLES_BASIC, INTERVAL, 0));
	running.wait = true;
	run_entries(1);
	running.wait = false;
	running.invalid = true;
	run_entries(1);
	running.invalid = running.problem_state = false;
	run_entries(1);
	running.problem_state = true;
	run_entries(2);
	LOCKED(sf_driver_poll(driver, 0));
	expect_samples(2, INTERVAL);
	end();
}

static void count_area(const uint8_t *area, size_t blocks, struct sf_counts *counts)
{
	struct perf_event_mmap_page *control = probe.ring.control;

	for (; control->aux_tail < control->aux_head; control->aux_tail += SF_BLOCK_BYTES) {
		struct sf_block block;

		sf_block_open(&block, area + control->aux_tail % (blocks * SF_BLOCK_BYTES),
			      SF_BLOCK_BYTES, 0);
		sf_block_count(block, counts);
		assert_int_equal(block.trailer.interval_cycles, INTERVAL);
		assert_in_range(sf_trailer_time_ns(&block.trailer), 1000 * RIG_TICK_NS, rig.now_ns);
	}
}

TEST(a_full_area_loses_entries_and_the_last_block_is_completed)
{
	size_t blocks = 2 * ring_page_bytes() / SF_BLOCK_BYTES;
	struct backend_mapping mapping = { .size_bytes = blocks * SF_BLOCK_BYTES };
	struct perf_event_mmap_page *control;
	struct sf_counts counts = { 0 };
	bool lacks_room;
	void *area;

	begin(event_attr(SF_CYCLES_BASIC_DIAG, INTERVAL, 0));
	control = probe.ring.control;
	control->aux_offset = mapping.offset = ring_mapping_bytes(&probe.ring.params);
	control->aux_size = mapping.size_bytes;
	require(!probe.ops->map(probe.event, &mapping, &area));
	run_entries((blocks + BLOCKS) * PAIRS_PER_BLOCK + 11);
	LOCKED(lacks_room = sf_driver_lacks_room(driver, 0));
	assert_true(lacks_room);
	for (int round = 0; round <= BLOCKS; round++) {
		count_area(area, blocks, &counts);
		LOCKED(sf_driver_poll(driver, 0));
	}
	run_entries(5);
	probe.ops->disable(probe.event, false);
	count_area(area, blocks, &counts);
	assert_int_equal(counts.samples, (blocks + BLOCKS) * PAIRS_PER_BLOCK + 5);
	assert_int_equal(counts.lost_samples, 11);
	assert_int_equal(counts.invalid_entries, PAIRS_PER_BLOCK - 5);
	assert_int_equal(sf_gap_count(&counts), 0);
	assert_int_equal(probe_count(&probe, PERF_RECORD_SAMPLE), 0);
	end();
}

static int try_event(struct attr attr)
{
	struct backend_target target = { .tid = TID, .cpu = -1 };
	int result = probe_try(&probe, core_backend(rig.core), &attr, target, NULL);

	if (!result)
		probe_close(&probe);
	return result;
}

TEST(events_are_refused_as_the_kernel_refuses_them)
{
	struct attr attr = event_attr(PERF_COUNT_HW_CPU_CYCLES, INTERVAL, 0);

	sf_model_init(&model, 2964);
	model.traits.diagnostic_authorized = false;
	model.traits.min_interval_cycles = 100;
	open_machine(RIG_TICK_NS);
	assert_int_equal(try_event(attr), -ENOENT);
	attr.type = PERF_TYPE_HARDWARE;
	assert_int_equal(try_event(attr), 0);
	attr.sample_type |= PERF_SAMPLE_CALLCHAIN;
	assert_int_equal(try_event(attr), -EOPNOTSUPP);
	attr.sample_period = 0;
	assert_int_equal(try_event(attr), -ENOENT);
	assert_int_equal(try_event(event_attr(SF_CYCLES_BASIC_DIAG, INTERVAL, 0)), -EPERM);
	assert_int_equal(try_event(event_attr(SF_CYCLES_BASIC, 100, 0)), -EINVAL);
	close_machine();
}

/* Loads good controls with one change, and expects a refusal that changes nothing. */
#define EXPECT_REFUSAL(change)                                                          \
	(bad = good, (change),                                                          \
	 assert_int_equal(model.facility.ops->load(&model.facility, 0, &bad), -EINVAL), \
	 assert_false(model.cpus[0].controls.basic_enabled))

TEST(the_model_refuses_bad_controls)
{
	struct sf_controls good = { .basic_enabled = true, .basic_active = true }, bad;
	struct sf_buffer buffer;

	sf_model_init(&model, 2964);
	require(!sf_buffer_init(&buffer, 1));
	sf_buffer_aim(&buffer, &good);
	good.interval_cycles = INTERVAL;
	EXPECT_REFUSAL(bad.basic_enabled = false);
	EXPECT_REFUSAL(bad.diagnostic_active = true);
	EXPECT_REFUSAL(bad.diagnostic_enabled = true);
	EXPECT_REFUSAL(bad.interval_cycles = model.traits.min_interval_cycles - 1);
	EXPECT_REFUSAL(bad.interval_cycles = model.traits.max_interval_cycles + 1);
	EXPECT_REFUSAL(bad.table_entry = NULL);
	EXPECT_REFUSAL(bad.table_entry += 4);
	EXPECT_REFUSAL(bad.table_entry += SF_TABLE_ENTRY_BYTES); /* the link */
	EXPECT_REFUSAL(bad.data_entry += 8);
	EXPECT_REFUSAL(bad.data_entry += SF_ENTRIES_BYTES);
	assert_int_equal(model.facility.ops->load(&model.facility, 0, &good), 0);
	model.traits.basic_authorized = false;
	assert_int_equal(model.facility.ops->load(&model.facility, 0, &good), -EPERM);
	sf_buffer_free(&buffer);
}

static unsigned int fill_block(void)
{
	for (int i = 1; i < BASIC_PER_BLOCK; i++)
		assert_int_equal(sf_model_sample(&model, 0, running, 1), 0);
	return sf_model_sample(&model, 0, running, 1);
}

TEST(the_model_follows_links_and_stops_at_an_invalid_entry)
{
	struct sf_controls controls = { true, true, .interval_cycles = INTERVAL };
	struct sf_buffer buffer;

	sf_model_init(&model, 2964);
	require(!sf_buffer_init(&buffer, 513)); /* two tables */
	sf_buffer_aim(&buffer, &controls);
	require(!model.facility.ops->load(&model.facility, 0, &controls));
	for (size_t i = 0; i < buffer.block_count; i++) {
		assert_ptr_equal(model.cpus[0].controls.data_entry, sf_buffer_oldest(&buffer));
		assert_int_equal(fill_block(), SF_ALERT_REQUESTED);
		sf_buffer_recycle(&buffer);
	}
	assert_ptr_equal(model.cpus[0].controls.table_entry, controls.table_entry);
	sf_table_store(controls.table_entry + SF_TABLE_ENTRY_BYTES, buffer.blocks + 2, false);
	assert_int_equal(fill_block(), SF_ALERT_REQUESTED | SF_ALERT_INVALID_ENTRY);
	assert_int_equal(sf_model_cycles_left(&model, 0), UINT64_MAX);
	sf_buffer_free(&buffer);
}

TEST(the_clock_converts_exactly_after_years)
{
	uint64_t seed = 1;

	assert_int_equal(sf_tod_to_ns(4096), 1000);
	assert_int_equal(sf_tod_to_ns(1ULL << 62), 125ULL << 53);
	for (int i = 0; i < 1000; i++) {
		uint64_t time_ns = next_random(&seed) >> 3;

		assert_int_equal(sf_tod_to_ns(sf_tod_from_ns(time_ns)), time_ns);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(samples_come_at_alerts_polls_and_stops),
		cmocka_unit_test(full_blocks_leaves_the_rest_and_says_so),
		cmocka_unit_test(a_new_period_or_frequency_is_loaded_and_clamped),
		cmocka_unit_test(a_change_while_switched_out_is_loaded_at_the_next_enabling),
		cmocka_unit_test(short_turns_are_sampled_and_other_events_leave_the_place_alone),
		cmocka_unit_test(a_throttle_loses_the_rest_of_the_block_and_lengthens_the_interval),
		cmocka_unit_test(entries_that_find_no_block_are_counted),
		cmocka_unit_test(waiting_invalid_and_excluded_entries_give_no_samples),
		cmocka_unit_test(a_full_area_loses_entries_and_the_last_block_is_completed),
		cmocka_unit_test(events_are_refused_as_the_kernel_refuses_them),
		cmocka_unit_test(the_model_refuses_bad_controls),
		cmocka_unit_test(the_model_follows_links_and_stops_at_an_invalid_entry),
		cmocka_unit_test(the_clock_converts_exactly_after_years),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

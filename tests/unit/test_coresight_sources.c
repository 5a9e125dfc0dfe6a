/* The drivers of CoreSight sources and links, on the emulator's models. */
#include "coresight_rig.h"

#include <pthread.h>
#include <sys/mman.h>

#include "drivers/coresight/etm3_registers.h"
#include "drivers/coresight/etm4_registers.h"

static const struct cs_config plain;
static struct tap tap;

static void begin(enum trace_protocol protocol)
{
	bench_open((struct coresight_board_options){ .protocol = protocol });
}

static void open_tap(struct attr attr, int cpu)
{
	tap_open(&tap, &attr, (struct backend_target){ BENCH_PID, cpu, 0 }, 1,
		 (struct aux_params){ 64 * KIB, false });
}

static struct etm_settings *settings(int cpu)
{
	return coresight_board_source(bench.board, cpu);
}

static void end(void)
{
	bench_expect_idle();
	bench_close(NULL);
}

static void expect_message(const char *message)
{
	assert_string_equal(bench.error.message, message);
}

static int try_open(struct attr attr)
{
	struct backend *backend = core_backend(rig.core);
	struct backend_failure failure = { .attr = &attr, .target = { BENCH_PID, -1, 0 } };
	struct probe probe;

	failure.code = -probe_try(&probe, backend, &attr, failure.target, NULL);
	if (failure.code)
		backend->ops->explain(backend, &failure, &bench.error);
	else
		probe_close(&probe);
	return failure.code;
}

static int set_filter(const char *text)
{
	return tap.probe.ops->set_filter(tap.probe.event, text);
}

TEST(a_source_has_one_owner_and_one_cpu)
{
	for (enum trace_protocol protocol = TRACE_ETM3; protocol <= TRACE_ETM4; protocol++) {
		struct cs_source *source;

		begin(protocol);
		source = cs_system_source(bench.system, 1);
		assert_int_equal(cs_source_enable(source, CS_EVENT, 0, &plain, &bench.fault),
				 -EINVAL);
		assert_int_equal(cs_source_enable(source, CS_EVENT, 1, &plain, &bench.fault), 0);
		assert_int_equal(cs_source_enable(source, CS_EVENT, 1, &plain, &bench.fault),
				 -EBUSY);
		assert_int_equal(bench_enable(1, NULL, NULL), -EBUSY);
		expect_message("etm1: an event is using it");
		assert_int_equal(cs_manual_disable(bench.system, 1, NULL), -EINVAL);
		assert_int_equal(cs_source_disable(source, CS_MANUAL, 1, &bench.fault), -EINVAL);
		assert_int_equal(cs_source_disable(source, CS_EVENT, 0, &bench.fault), -EINVAL);
		assert_true(settings(1)->tracing);
		assert_int_equal(cs_source_disable(source, CS_EVENT, 1, &bench.fault), 0);
		assert_string_equal(bench.notices, "E1D1");
		end();
	}
}

static void *contend(void *wins)
{
	static _Atomic int holders;
	struct cs_source *source = cs_system_source(bench.system, 0);
	struct cs_fault fault;

	for (int i = 0; i < 2000; i++) {
		if (cs_source_enable(source, CS_EVENT, 0, &plain, &fault))
			continue;
		*(int *)wins += holders++ ? -1000000 : 1;
		holders--;
		cs_source_disable(source, CS_EVENT, 0, &fault);
	}
	return NULL;
}

TEST(threads_that_race_for_a_source_never_both_win)
{
	int wins[2] = { 0 };
	pthread_t other;

	begin(TRACE_ETM4);
	require(!pthread_create(&other, NULL, contend, &wins[0]));
	contend(&wins[1]);
	pthread_join(other, NULL);
	assert_true(wins[0] + wins[1] > 0);
	end();
}

TEST(an_event_that_finds_its_source_taken_says_so_in_an_empty_record)
{
	struct haul haul;

	begin(TRACE_ETM4);
	assert_int_equal(bench_enable(0, "tmc_etr1", NULL), 0);
	open_tap(tap_attr(0, NULL), -1);
	tap_enable(&tap);
	haul = tap_take(&tap);
	assert_true(haul.records == 1 && !haul.size_bytes && haul.flags == PERF_AUX_FLAG_TRUNCATED);
	assert_int_equal(cs_fault_explain(&bench.board->pmu.fault, &bench.error), -EBUSY);
	expect_message("etm0: it is under manual control");
	assert_int_equal(cs_system_sink(bench.system, "tmc_etr0")->owner, CS_DISABLED);
	bench_disable(0);
	tap_enable(&tap);
	assert_true(settings(0)->tracing);
	tap_close(&tap);
	end();
}

TEST(sources_follow_an_event_as_it_is_scheduled)
{
	for (enum trace_protocol protocol = TRACE_ETM3; protocol <= TRACE_ETM4; protocol++) {
		begin(protocol);
		open_tap(tap_attr(0, NULL), -1);
		tap_enable(&tap);
		LOCKED(core_task_switch_in(rig.task, 3));
		assert_int_equal(settings(3)->trace_id, 0x16);
		LOCKED(core_task_switch_out(rig.task, false));
		assert_string_equal(bench.notices, "E0D0E3D3");
		bench_expect_idle();
		tap_close(&tap);
		end();
	}
}

TEST(terms_reach_the_registers_and_the_next_run_clears_them)
{
	const uint64_t common = TERM_CYCACC | TERM_CONTEXTID | TERM_TIMESTAMP;
	const uint32_t expected[] = {
		[TRACE_ETM3] = 0x1000d900, [TRACE_PTM] = 0x3000d800, [TRACE_ETM4] = 0x1850
	};

	for (enum trace_protocol protocol = TRACE_ETM3; protocol <= TRACE_ETM4; protocol++) {
		bool old = protocol == TRACE_ETM3;
		const struct etm_settings *now;

		begin(protocol);
		now = settings(0);
		open_tap(tap_attr(common | (old ? TERM_BRANCH_BROADCAST : TERM_RETSTACK), NULL), 0);
		assert_int_equal(set_filter("filter 0x1000/0x100"), 0);
		tap_enable(&tap);
		assert_int_equal(now->registers.cr | now->registers.configr, expected[protocol]);
		assert_true(now->cycle_counts && now->timestamps && now->context_id_bytes == 4);
		assert_true(now->branch_broadcast == old && now->return_stack == !old);
		assert_int_equal(now->sync_period_bytes, protocol == TRACE_ETM4 ? 4096 : 1024);
		tap_close(&tap);

		assert_int_equal(bench_enable(0, NULL, NULL), 0);
		assert_false(now->cycle_counts || now->timestamps || now->context_id_bytes ||
			     now->branch_broadcast || now->return_stack || now->filtered);
		assert_true(now->user);
		bench_disable(0);
		end();
	}
}

TEST(etm4_timestamps_take_a_counter_and_thresholds_have_a_floor)
{
	struct cs_config config = { .features = CS_TIMESTAMPS | CS_CYCLE_COUNTS };
	const struct soc_model *model;

	begin(TRACE_ETM4);
	model = bench_model("etm0");
	assert_int_equal(bench_enable(0, NULL, &config), 0);
	assert_int_equal(SOC_REGISTER(model, TRCTSCTLR), 2);
	assert_int_equal(SOC_REGISTER(model, TRCRSCTLR(2)), 0x20001);
	assert_int_equal(SOC_REGISTER(model, TRCCNTCTLR(0)), 0x10001);
	assert_int_equal(settings(0)->cycle_threshold, 256);
	config.cycle_threshold = 1;
	assert_int_equal(bench_enable(1, NULL, &config), 0);
	assert_int_equal(settings(1)->cycle_threshold, 4);
	bench_close(NULL);
}

TEST(disabling_sets_the_programming_bit_and_powers_down)
{
	const struct cs_config config = { .features = CS_TIMESTAMPS };

	for (enum trace_protocol protocol = TRACE_ETM3; protocol <= TRACE_ETM4; protocol++) {
		struct soc_model *model;

		begin(protocol);
		model = bench_model("etm2");
		assert_int_equal(bench_enable(2, NULL, &config), 0);
		assert_int_equal(SOC_REGISTER(model, CS_CLAIMCLR), CS_CLAIM_SELF_HOSTED);
		assert_int_equal(SOC_REGISTER(model, 0x310), 8);
		SOC_REGISTER(model, protocol == TRACE_ETM4 ? TRCCNTVR(1) : ETMCNTVR(1)) = 77;
		bench_disable(2);
		assert_int_equal(SOC_REGISTER(model, 0x310), 0);
		if (protocol == TRACE_ETM4)
			assert_int_equal(SOC_REGISTER(model, TRCPRGCTLR), 0);
		else
			assert_int_equal(SOC_REGISTER(model, ETMCR) & 0x401, 0x401);
		assert_int_equal(cs_system_source(bench.system, 2)->config.features, 0);
		assert_int_equal(cs_system_source(bench.system, 2)->saved.counters[1], 77);
		end();
	}
}

TEST(privilege_filters_decide_whether_user_code_is_traced)
{
	for (enum trace_protocol protocol = TRACE_ETM3; protocol <= TRACE_ETM4; protocol++) {
		begin(protocol);
		assert_int_equal(
			bench_enable(0, NULL, &(struct cs_config){ .exclude_kernel = true }), 0);
		assert_int_equal(bench_enable(1, NULL, &(struct cs_config){ .exclude_user = true }),
				 0);
		assert_true(settings(0)->user && !settings(0)->filtered && !settings(1)->user);
		if (protocol != TRACE_ETM4) {
			assert_int_equal(SOC_REGISTER(bench_model("etm0"), ETMACTR(0)), 0x2c19);
			assert_int_equal(SOC_REGISTER(bench_model("etm1"), ETMACTR(0)), 0x2419);
		}
		bench_close(NULL);
	}
}

TEST(ranges_cover_exactly_their_bytes)
{
	for (enum trace_protocol protocol = TRACE_ETM3; protocol <= TRACE_ETM4; protocol++) {
		begin(protocol);
		open_tap(tap_attr(0, NULL), -1);
		tap_enable(&tap);
		assert_int_equal(set_filter("filter 0x1000/0x100,start 0x20"), -EOPNOTSUPP);
		assert_int_equal(set_filter("start 0x20/4"), -EINVAL);
		assert_int_equal(set_filter("filter 0xffffff00/0x200"),
				 protocol == TRACE_ETM4 ? 0 : -EINVAL);
		assert_int_equal(set_filter("filter 0x1000/0x100,filter 0x8000/2"), 0);
		assert_true(settings(0)->filtered && settings(0)->started);
		for (uint64_t address = 0; address < 0x9000; address++)
			require(etm_settings_cover(settings(0), address) ==
				(address - 0x1000 < 0x100 || address - 0x8000 < 2));
		tap_close(&tap);
		end();
	}
}

TEST(a_filter_in_a_file_waits_for_its_mapping)
{
	struct sideband mapping = { .mmap = { .start = 0x40000,
					      .size_bytes = 0x1000,
					      .protection = PROT_EXEC,
					      .path = "/proc/self/exe" } };

	for (enum trace_protocol protocol = TRACE_ETM3; protocol <= TRACE_ETM4; protocol++) {
		begin(protocol);
		open_tap(tap_attr(0, NULL), -1);
		assert_int_equal(set_filter("filter 0x10/0x20@/proc/self/exe"), 0);
		tap_enable(&tap);
		assert_false(etm_settings_cover(settings(0), 0x10) ||
			     etm_settings_cover(settings(0), 0x40010));
		LOCKED(core_task_mmap(rig.task, &mapping));
		assert_true(etm_settings_cover(settings(0), 0x40010));
		assert_false(etm_settings_cover(settings(0), 0x40030));
		tap_close(&tap);
		end();
	}
}

TEST(the_start_stop_state_follows_its_thread)
{
	for (enum trace_protocol protocol = TRACE_ETM3; protocol <= TRACE_ETM4; protocol++) {
		begin(protocol);
		open_tap(tap_attr(0, NULL), -1);
		assert_int_equal(set_filter("start 0x1000,stop 0x2000"), 0);
		tap_enable(&tap);
		assert_true(!settings(0)->started && settings(0)->filtered);
		assert_true(settings(0)->start_count == 1 && settings(0)->starts[0] == 0x1000);
		assert_true(settings(0)->stop_count == 1 && settings(0)->stops[0] == 0x2000);
		settings(0)->started = true;
		LOCKED(core_task_switch_in(rig.task, 1));
		assert_true(settings(1)->started);
		settings(1)->started = false;
		LOCKED(core_task_switch_in(rig.task, 0));
		assert_false(settings(0)->started);
		tap_close(&tap);

		open_tap(tap_attr(0, NULL), -1);
		assert_int_equal(set_filter("stop 0x2000"), 0);
		tap_enable(&tap);
		assert_true(settings(0)->started && settings(0)->filtered);
		tap_close(&tap);
		end();
	}
}

TEST(what_the_hardware_lacks_is_refused_by_name)
{
	struct attr attr;

	begin(TRACE_ETM3);
	assert_int_equal(try_open(tap_attr(TERM_RETSTACK, NULL)), EOPNOTSUPP);
	expect_message("etm0: it has no return stack");
	assert_string_equal(bench.error.remedy, "leave out retstack");
	attr = tap_attr(TERM_CYCACC, NULL);
	attr.config3 = 16;
	assert_int_equal(try_open(attr), EOPNOTSUPP);
	end();

	begin(TRACE_ETM4);
	assert_int_equal(try_open(attr), 0);
	assert_int_equal(try_open(tap_attr(TERM_CONTEXTID2, NULL)), EOPNOTSUPP);
	assert_int_equal(try_open(tap_attr(TERM_RETSTACK | TERM_BRANCH_BROADCAST, NULL)), EINVAL);
	assert_int_equal(try_open(tap_attr(1, NULL)), EOPNOTSUPP);
	attr.config2 = 1234;
	assert_int_equal(try_open(attr), EINVAL);
	expect_message("no sink has that ID");

	SOC_REGISTER(bench_model("etm2"), TRCIDR0) &= ~TRCIDR0_TRCBB;
	SOC_REGISTER(bench_model("etm2"), TRCIDR4) &= ~TRCIDR4_NUMACPAIRS;
	require(!cs_etm4_ops.probe(cs_system_source(bench.system, 2), &bench.fault));
	assert_int_equal(try_open(tap_attr(TERM_BRANCH_BROADCAST, NULL)), EOPNOTSUPP);
	expect_message("etm2: it cannot broadcast branches");
	open_tap(tap_attr(0, NULL), -1);
	assert_int_equal(set_filter("stop 0x2000"), -EOPNOTSUPP);
	tap_close(&tap);
	end();
}

TEST(a_claim_anywhere_on_the_path_unwinds_it)
{
	static const char *const names[] = { "catu0",	"tmc_etr2", "replicator1", "replicator0",
					     "funnel0", "funnel1",  "etm0" };

	for (enum trace_protocol protocol = TRACE_ETM3; protocol <= TRACE_ETM4; protocol++) {
		begin(protocol);
		for (size_t i = 0; i < COUNT_OF(names); i++) {
			SOC_REGISTER(bench_model(names[i]), CS_CLAIMCLR) = CS_CLAIM_EXTERNAL;
			assert_int_equal(bench_enable(0, "tmc_etr2", NULL), -EBUSY);
			assert_memory_equal(bench.error.message, names[i], strlen(names[i]));
			assert_int_equal(SOC_REGISTER(bench_model(names[i]), CS_CLAIMCLR), 1);
			bench_expect_idle();
			SOC_REGISTER(bench_model(names[i]), CS_CLAIMCLR) = 0;
		}
		assert_int_equal(bench_enable(0, "tmc_etr2", NULL), 0);
		bench_disable(0);
		end();
	}
}

static struct cs_bus_ops true_bus;
static char claimed[256];

static void spy_on_claims(struct cs_bus *bus, uint64_t address, uint32_t value)
{
	for (size_t i = 0; i < bench.system->count; i++) {
		const struct cs_device *device = &bench.system->drivers[i].device;

		if (address == device->base + CS_CLAIMSET ||
		    address == device->base + CS_CLAIMCLR) {
			strncat(claimed, address % CS_DEVICE_BYTES == CS_CLAIMSET ? "+" : "-", 2);
			strncat(claimed, device->name, CS_NAME_BYTES);
		}
	}
	true_bus.write(bus, address, value);
}

static void race_for_claims(struct cs_bus *bus, uint64_t address, uint32_t value)
{
	bool claims = address % CS_DEVICE_BYTES == CS_CLAIMSET;

	true_bus.write(bus, address, claims ? value | CS_CLAIM_EXTERNAL : value);
}

static void intercept(void (*write)(struct cs_bus *, uint64_t, uint32_t))
{
	static struct cs_bus_ops ops;

	ops = true_bus = *bench.board->soc.bus.ops;
	ops.write = write;
	bench.board->soc.bus.ops = &ops;
}

TEST(a_lost_race_for_a_claim_gives_it_back)
{
	begin(TRACE_ETM4);
	intercept(race_for_claims);
	assert_int_equal(bench_enable(0, NULL, NULL), -EBUSY);
	expect_message("tmc_etr0: an external debugger has claimed it");
	end();
}

TEST(paths_open_from_the_sink_and_share_their_links)
{
	begin(TRACE_ETM4);
	intercept(spy_on_claims);
	assert_int_equal(bench_enable(0, "tmc_etr2", NULL), 0);
	assert_int_equal(bench_enable(2, "tmc_etr2", NULL), 0);
	assert_int_equal(SOC_REGISTER(bench_model("funnel1"), FUNNEL_CTRL), 0x705);
	bench_disable(0);
	assert_int_equal(SOC_REGISTER(bench_model("funnel1"), FUNNEL_CTRL), 0x704);
	assert_int_equal(SOC_REGISTER(bench_model("funnel0"), FUNNEL_CTRL), 0x701);
	bench_disable(2);
	assert_string_equal(claimed,
			    "+catu0+tmc_etr2+replicator1+replicator0+funnel0+funnel1+etm0"
			    "+etm2-etm0"
			    "-etm2-funnel1-funnel0-replicator0-replicator1-tmc_etr2-catu0");
	end();
}

static void expect_time_out(const char *name, uint32_t status, int code, const char *message)
{
	struct soc_model *model = bench_model(name);
	uint64_t before_ns = bench.board->soc.waited_ns;

	model->stuck = true;
	if (status != UINT32_MAX)
		SOC_REGISTER(model, status) = 0;
	assert_int_equal(bench_enable(0, "tmc_etr2", NULL), -code);
	expect_message(message);
	assert_in_range(bench.board->soc.waited_ns - before_ns, 100000, 102000);
	end();
}

TEST(a_time_out_names_the_device_the_register_and_the_bit)
{
	begin(TRACE_ETM3);
	expect_time_out("etm0", ETMSR, ETIME,
			"etm0: timed out waiting for ETMSR.ProgBit (bit 1) to be 1");
	begin(TRACE_PTM);
	expect_time_out("etm0", UINT32_MAX, ETIME,
			"etm0: timed out waiting for ETMSR.ProgBit (bit 1) to be 0");
	begin(TRACE_ETM4);
	expect_time_out("etm0", TRCSTATR, ETIME,
			"etm0: timed out waiting for TRCSTATR.IDLE (bit 0) to be 1");
	begin(TRACE_ETM4);
	expect_time_out("etm0", UINT32_MAX, ETIME,
			"etm0: timed out waiting for TRCSTATR.IDLE (bit 0) to be 0");
	begin(TRACE_ETM4);
	expect_time_out("tmc_etr2", TMC_STS, EBUSY,
			"tmc_etr2: timed out waiting for STS.TMCReady (bit 2) to be 1");
	begin(TRACE_ETM4);
	expect_time_out("catu0", CATU_STATUS, ETIME,
			"catu0: timed out waiting for STATUS.READY (bit 8) to be 1");
}

TEST(a_device_that_hangs_while_it_stops_is_still_given_up)
{
	static const char *const cases[][2] = {
		{ "etm0", "etm0: timed out waiting for TRCSTATR.PMSTABLE (bit 1) to be 1" },
		{ "tmc_etr0", "tmc_etr0: timed out waiting for FFCR.FlushMan (bit 6) to be 0" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		begin(TRACE_ETM4);
		assert_int_equal(bench_enable(0, NULL, NULL), 0);
		bench_model(cases[i][0])->stuck = true;
		assert_int_equal(cs_manual_disable(bench.system, 0, &bench.error), -ETIME);
		expect_message(cases[i][1]);
		end();
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_source_has_one_owner_and_one_cpu),
		cmocka_unit_test(threads_that_race_for_a_source_never_both_win),
		cmocka_unit_test(an_event_that_finds_its_source_taken_says_so_in_an_empty_record),
		cmocka_unit_test(sources_follow_an_event_as_it_is_scheduled),
		cmocka_unit_test(terms_reach_the_registers_and_the_next_run_clears_them),
		cmocka_unit_test(etm4_timestamps_take_a_counter_and_thresholds_have_a_floor),
		cmocka_unit_test(disabling_sets_the_programming_bit_and_powers_down),
		cmocka_unit_test(privilege_filters_decide_whether_user_code_is_traced),
		cmocka_unit_test(ranges_cover_exactly_their_bytes),
		cmocka_unit_test(a_filter_in_a_file_waits_for_its_mapping),
		cmocka_unit_test(the_start_stop_state_follows_its_thread),
		cmocka_unit_test(what_the_hardware_lacks_is_refused_by_name),
		cmocka_unit_test(a_claim_anywhere_on_the_path_unwinds_it),
		cmocka_unit_test(a_lost_race_for_a_claim_gives_it_back),
		cmocka_unit_test(paths_open_from_the_sink_and_share_their_links),
		cmocka_unit_test(a_time_out_names_the_device_the_register_and_the_bit),
		cmocka_unit_test(a_device_that_hangs_while_it_stops_is_still_given_up),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

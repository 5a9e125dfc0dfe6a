/* What the models of CoreSight devices refuse, and what their registers let through. */
#include "coresight_rig.h"

#include "drivers/coresight/etm3_registers.h"
#include "drivers/coresight/etm4_registers.h"

#define WHILE_IT_RAN "it was programmed while it ran"

enum {
	ETM3_RUNS = ETMCR_ETMEN,
	ETM3_HELD = ETMCR_ETMEN | ETMCR_PROGRAMMING,
};

struct write {
	uint32_t offset, value;
};

/* Writes that follow the driver's, which has started CPU 0 and the sink behind the CATU. The first
 * unlocks the device, and the last is refused. */
struct mistake {
	const char *device, *refusal;
	size_t count;
	struct write writes[5];
};

static void expect_refusals(enum trace_protocol protocol, const struct mistake *mistakes,
			    size_t count)
{
	for (const struct mistake *mistake = mistakes; mistake < mistakes + count; mistake++) {
		const struct write *last = &mistake->writes[mistake->count - 1];
		const struct cs_device *device;
		char expected[128];
		uint32_t before;

		bench_open((struct coresight_board_options){ .protocol = protocol });
		device = bench_device(mistake->device);
		require(!bench_enable(0, strcmp(device->name, "tmc_etr1") ? "tmc_etr2" : "tmc_etr1",
				      NULL));
		cs_unlock(device);
		for (const struct write *write = mistake->writes; write < last; write++)
			cs_write(device, write->offset, write->value);
		assert_null(coresight_board_refusal(bench.board));
		before = cs_read(device, last->offset);
		cs_write(device, last->offset, last->value);
		assert_int_equal(cs_read(device, last->offset), before);
		stpcpy(stpcpy(stpcpy(expected, mistake->device), ": "), mistake->refusal);
		bench_close(expected);
	}
}

TEST(etm3_refuses_what_hardware_would)
{
	static const struct mistake mistakes[] = {
		{ "etm0",
		  "it was written while it was locked",
		  2,
		  { { CS_LAR, 0 }, { ETMCR, 1 } } },
		{ "etm0", WHILE_IT_RAN, 1, { { ETMTRACEIDR, 5 } } },
		{ "etm1", "it was programmed without power", 1, { { ETMTRACEIDR, 5 } } },
		{ "etm0", "a read-only register was written", 1, { { ETMIDR, 5 } } },
		{ "etm0",
		  "ETMCR's options were changed outside programming mode",
		  1,
		  { { ETMCR, ETM3_RUNS | ETMCR_TIMESTAMP } } },
		{ "etm0",
		  "it was programmed under the OS lock",
		  3,
		  { { ETMCR, ETM3_HELD }, { ETMOSLAR, CS_LAR_KEY }, { ETMTRACEIDR, 5 } } },
		{ "etm0",
		  "its trace ID is reserved",
		  3,
		  { { ETMCR, ETM3_HELD }, { ETMTRACEIDR, 0x70 }, { ETMCR, ETM3_RUNS } } },
		{ "etm0",
		  "ETMCR asks for an option that it lacks",
		  2,
		  { { ETMCR, ETM3_HELD }, { ETMCR, ETM3_RUNS | ETMCR_RETURN_STACK } } },
		{ "etm0",
		  "the comparators of a range differ in type",
		  4,
		  { { ETMCR, ETM3_HELD },
		    { ETMTECR1, 1 },
		    { ETMACTR(0), 1 },
		    { ETMCR, ETM3_RUNS } } },
	};

	expect_refusals(TRACE_ETM3, mistakes, COUNT_OF(mistakes));
}

TEST(etm4_refuses_what_hardware_would)
{
	static const struct mistake mistakes[] = {
		{ "etm0", WHILE_IT_RAN, 1, { { TRCCONFIGR, TRCCONFIGR_TS } } },
		{ "etm1", "it was programmed under the OS lock", 1, { { TRCTRACEIDR, 5 } } },
		{ "etm1",
		  "it was started without a request for power",
		  2,
		  { { TRCOSLAR, 0 }, { TRCPRGCTLR, 1 } } },
		{ "etm0", "a read-only register was written", 1, { { TRCIDR0, 0 } } },
		{ "etm0",
		  "its trace ID is reserved",
		  3,
		  { { TRCPRGCTLR, 0 }, { TRCTRACEIDR, 0 }, { TRCPRGCTLR, 1 } } },
		{ "etm0",
		  "TRCCONFIGR asks for an option that it lacks",
		  3,
		  { { TRCPRGCTLR, 0 }, { TRCCONFIGR, TRCCONFIGR_VMIDOPT }, { TRCPRGCTLR, 1 } } },
		{ "etm0",
		  "the sync period is reserved",
		  3,
		  { { TRCPRGCTLR, 0 }, { TRCSYNCPR, 7 }, { TRCPRGCTLR, 1 } } },
		{ "etm0",
		  "the cycle threshold is below its minimum",
		  4,
		  { { TRCPRGCTLR, 0 },
		    { TRCCONFIGR, TRCCONFIGR_CCI },
		    { TRCCCCTLR, 3 },
		    { TRCPRGCTLR, 1 } } },
		{ "etm0",
		  "a range ends before it starts",
		  4,
		  { { TRCPRGCTLR, 0 }, { TRCVIIECTLR, 1 }, { TRCACVR(0), 8 }, { TRCPRGCTLR, 1 } } },
	};

	expect_refusals(TRACE_ETM4, mistakes, COUNT_OF(mistakes));
}

TEST(links_and_sinks_refuse_what_hardware_would)
{
	static const struct mistake mistakes[] = {
		{ "funnel0",
		  "its priorities were changed while an input was enabled",
		  1,
		  { { FUNNEL_PRIORITY, 1 } } },
		{ "tmc_etr2", WHILE_IT_RAN, 1, { { TMC_RSZ, 64 } } },
		{ "tmc_etr0", "its buffer is unset", 2, { { TMC_FFCR, 1 }, { TMC_CTL, 1 } } },
		{ "tmc_etr2",
		  "its buffer is misaligned",
		  3,
		  { { TMC_CTL, 0 }, { TMC_DBALO, 0x100004 }, { TMC_CTL, 1 } } },
		{ "tmc_etr2",
		  "it has no scatter-gather mode",
		  3,
		  { { TMC_CTL, 0 },
		    { TMC_AXICTL, TMC_AXICTL_SCATTERGATHERMODE },
		    { TMC_CTL, 1 } } },
		{ "tmc_etr2",
		  "its pointers are not at the start of its buffer",
		  3,
		  { { TMC_CTL, 0 }, { TMC_RWP, 0 }, { TMC_CTL, 1 } } },
		{ "tmc_etr1",
		  "a scatter-gather table is not in memory",
		  3,
		  { { TMC_CTL, 0 }, { TMC_DBAHI, 0 }, { TMC_CTL, 1 } } },
		{ "tmc_etr1",
		  "the scatter-gather tables do not end where RSZ does",
		  3,
		  { { TMC_CTL, 0 }, { TMC_RSZ, 1024 }, { TMC_CTL, 1 } } },
		{ "catu0", WHILE_IT_RAN, 1, { { CATU_MODE, 0 } } },
		{ "catu0",
		  "its table's address is unset or misaligned",
		  3,
		  { { CATU_CONTROL, 0 }, { CATU_SLADDRLO, 8 }, { CATU_CONTROL, 1 } } },
		{ "catu0",
		  "its input address is misaligned",
		  3,
		  { { CATU_CONTROL, 0 }, { CATU_INADDRLO, 4096 }, { CATU_CONTROL, 1 } } },
	};

	expect_refusals(TRACE_ETM4, mistakes, COUNT_OF(mistakes));
}

static uint8_t frames[64 * KIB];

static int read_sink(const char *name, struct cs_reading *reading)
{
	*reading = (struct cs_reading){ .bytes = frames, .room_bytes = sizeof(frames) };
	return cs_manual_read(bench.system, name, reading, NULL);
}

static void begin(const char *sink)
{
	bench_open((struct coresight_board_options){ .protocol = TRACE_ETM4 });
	require(!bench_enable(0, sink, NULL));
}

static void overwrite(const char *name, uint32_t offset, uint32_t value)
{
	cs_unlock(bench_device(name));
	cs_write(bench_device(name), offset, value);
}

TEST(a_bad_entry_in_a_table_is_a_memory_error)
{
	static const struct {
		const char *sink, *refusal;
		size_t offset;
		uint8_t flipped;
	} cases[] = {
		{ "tmc_etr1", "tmc_etr1: its buffer is not in memory", 4, 0x10 },
		{ "tmc_etr1", "tmc_etr1: the scatter-gather tables do not end where RSZ does", 4,
		  3 },
		{ "tmc_etr1", "tmc_etr1: a scatter-gather entry is not valid", 4, 1 },
		{ "tmc_etr2", "tmc_etr2: an entry of the CATU's tables is not valid", 8, 1 },
		{ "tmc_etr2", "tmc_etr2: its buffer is not in memory", 9, 0x10 },
	};
	struct cs_reading reading;

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		begin(cases[i].sink);
		cs_system_sink(bench.system, cases[i].sink)
			->active->tables.bytes[cases[i].offset] ^= cases[i].flipped;
		LOCKED(bench_send(0, 9000));
		assert_int_equal(read_sink(NULL, &reading), -EIO);
		assert_true(reading.lost && !reading.size_bytes);
		bench_close(cases[i].refusal);
	}
}

TEST(trace_goes_only_where_the_registers_send_it)
{
	static const struct {
		const char *device;
		struct write write;
	} blocks[] = { { "etm0", { TRCPRGCTLR, 0 } },
		       { "funnel1", { FUNNEL_CTRL, 0xfe } },
		       { "funnel0", { FUNNEL_CTRL, 0xfe } },
		       { "replicator0", { REPLICATOR_IDFILTER(0), 2 } } };
	struct cs_reading reading;

	for (size_t i = 0; i < COUNT_OF(blocks); i++) {
		begin(NULL);
		overwrite(blocks[i].device, blocks[i].write.offset, blocks[i].write.value);
		LOCKED(bench_send(0, 100));
		assert_int_equal(read_sink(NULL, &reading), 0);
		assert_int_equal(reading.size_bytes, 0);
		bench_close(NULL);
	}
}

TEST(registers_that_the_driver_never_uses_filter_too)
{
	const struct etm_settings *settings;

	begin(NULL);
	settings = coresight_board_source(bench.board, 0);
	overwrite("etm0", TRCPRGCTLR, 0);
	overwrite("etm0", TRCACVR(2), 0x100);
	overwrite("etm0", TRCACVR(3), 0x1ff);
	overwrite("etm0", TRCVIIECTLR, cs_field(TRCVIIECTLR_EXCLUDE, 2));
	overwrite("etm0", TRCTRACEIDR, 0x33);
	overwrite("etm0", TRCPRGCTLR, 1);
	assert_true(settings->filtered && settings->trace_id == 0x33);
	assert_true(etm_settings_cover(settings, 0xff) && etm_settings_cover(settings, 0x200));
	assert_false(etm_settings_cover(settings, 0x100) || etm_settings_cover(settings, 0x1ff));
	bench_close(NULL);
}

TEST(a_flush_stops_the_sink_only_if_that_was_asked_for_before)
{
	const uint32_t both = TMC_FFCR_ENFT | TMC_FFCR_STOPONFL | TMC_FFCR_FLUSHMAN;

	begin(NULL);
	overwrite("tmc_etr0", TMC_FFCR, both);
	assert_false(cs_read(bench_device("tmc_etr0"), TMC_STS) & TMC_STS_TMCREADY);
	overwrite("tmc_etr0", TMC_FFCR, both);
	assert_true(cs_read(bench_device("tmc_etr0"), TMC_STS) & TMC_STS_TMCREADY);
	assert_string_equal(bench.notices, "E0F0F0");
	bench_close(NULL);
}

TEST(runs_of_every_length_come_back_out_of_the_frames)
{
	struct cs_reading reading;
	uint64_t seed = 1;

	begin(NULL);
	for (int cpu = 1; cpu < BENCH_CPUS; cpu++)
		require(!bench_enable(cpu, NULL, NULL));
	for (size_t round = 0; round < 600; round++) {
		for (size_t run = 0; run < round % 61; run++)
			LOCKED(bench_send((int)(next_random(&seed) % BENCH_CPUS),
					  next_random(&seed) % (round % 2 ? 4 : 600)));
		assert_int_equal(read_sink(NULL, &reading), 0);
		bench_expect_frames(frames, reading.size_bytes);
		bench_expect_all_seen();
	}
	bench_close(NULL);
}

TEST(wrong_descriptions_are_refused)
{
	struct cs_description two[2];
	struct cs_system system;
	struct soc *soc;

	begin(NULL);
	soc = &bench.board->soc;
	for (int mistake = 0; mistake < 5; mistake++) {
		for (size_t i = 0; i < COUNT_OF(two); i++) {
			two[i] = soc->descriptions[i];
			two[i].outputs[0].to = NULL;
		}
		two[1].cpu -= mistake == 0;
		two[1].trace_id = mistake == 1 ? two[0].trace_id : mistake == 2 ? 0x70 : 1;
		two[1].outputs[0].to = mistake == 3 ? two : NULL;
		two[1].kind = mistake == 4 ? CS_ETM3 : CS_ETM4;
		assert_int_equal(cs_system_init(&system, rig.core, &soc->bus, two, 2, NULL),
				 mistake == 4 ? -ENODEV : -EINVAL);
	}
	bench_close(NULL);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(etm3_refuses_what_hardware_would),
		cmocka_unit_test(etm4_refuses_what_hardware_would),
		cmocka_unit_test(links_and_sinks_refuse_what_hardware_would),
		cmocka_unit_test(a_bad_entry_in_a_table_is_a_memory_error),
		cmocka_unit_test(trace_goes_only_where_the_registers_send_it),
		cmocka_unit_test(registers_that_the_driver_never_uses_filter_too),
		cmocka_unit_test(a_flush_stops_the_sink_only_if_that_was_asked_for_before),
		cmocka_unit_test(runs_of_every_length_come_back_out_of_the_frames),
		cmocka_unit_test(wrong_descriptions_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

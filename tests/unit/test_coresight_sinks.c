/* The TMC-ETR's driver and the cs_etm PMU's draining, on the emulator's models. */
#include "coresight_rig.h"

enum {
	OWNER = 7,
	OTHER_OWNER = 8,
	THREADS = 8,
};

static const struct {
	const char *name;
	enum cs_buffer_kind kind;
} sinks[] = { { "tmc_etr0", CS_BUFFER_FLAT },
	      { "tmc_etr1", CS_BUFFER_SCATTER_GATHER },
	      { "tmc_etr2", CS_BUFFER_CATU } };

static struct tap taps[BENCH_CPUS];

static void begin(size_t buffer_bytes)
{
	bench_open((struct coresight_board_options){ .protocol = TRACE_ETM4,
						     .buffer_bytes = buffer_bytes });
}

static void end(int tap_count)
{
	for (int i = 0; i < tap_count; i++)
		tap_close(&taps[i]);
	bench_expect_idle();
	bench_close(NULL);
}

static struct cs_etr *sink(const char *name)
{
	return cs_system_sink(bench.system, name);
}

static void trace_thread(const char *name, size_t area_bytes, bool snapshot)
{
	struct attr attr = tap_attr(0, name);

	tap_open(taps, &attr, (struct backend_target){ BENCH_PID, -1, 0 }, OWNER,
		 (struct aux_params){ area_bytes, snapshot });
	tap_enable(taps);
}

static void trace_cpu(int cpu, pid_t owner_pid)
{
	struct attr attr = tap_attr(0, NULL);

	tap_open(&taps[cpu], &attr, (struct backend_target){ -1, cpu, 0 }, owner_pid,
		 (struct aux_params){ 64 * KIB, false });
	tap_enable(&taps[cpu]);
}

static size_t take_whole(struct tap *tap)
{
	struct haul haul = tap_take(tap);

	assert_int_equal(haul.flags, 0);
	bench_expect_frames(haul.frames, haul.size_bytes);
	return haul.size_bytes;
}

static struct haul send_and_stop(size_t size_bytes)
{
	LOCKED(bench_send(0, size_bytes));
	tap_disable(taps);
	return tap_take(taps);
}

/* The sizes lie around the end of a scatter-gather table, and span several tables of a CATU. */
TEST(each_kind_of_buffer_holds_trace_and_wraps)
{
	static const size_t pages[] = { 1, 3, 256, 257, 1024, 1025 };

	for (size_t i = 0; i < COUNT_OF(sinks) * COUNT_OF(pages); i++) {
		const char *name = sinks[i % COUNT_OF(sinks)].name;
		size_t size_bytes = pages[i / COUNT_OF(sinks)] * CS_PAGE_BYTES;
		struct cs_reading reading = { .bytes = malloc(size_bytes),
					      .room_bytes = size_bytes };

		begin(size_bytes);
		assert_int_equal(bench_enable(0, name, NULL), 0);
		assert_int_equal(sink(name)->active->kind, sinks[i % COUNT_OF(sinks)].kind);
		LOCKED(bench_send(0, size_bytes + 777));
		assert_int_equal(cs_manual_read(bench.system, name, &reading, NULL), 0);
		assert_true(reading.lost && reading.size_bytes == size_bytes);
		bench_expect_newest(reading.bytes, size_bytes, size_bytes / 8 * 7 - 300);

		LOCKED(bench_send(0, MIN(size_bytes / 2, 10 * KIB)));
		bench_disable(0);
		assert_int_equal(cs_manual_read(bench.system, NULL, &reading, NULL), 0);
		assert_false(reading.lost);
		bench_expect_frames(reading.bytes, reading.size_bytes);
		bench_expect_all_seen();
		assert_int_equal(cs_manual_read(bench.system, name, &reading, NULL), 0);
		assert_int_equal(reading.size_bytes, 0);
		free(reading.bytes);
		end(0);
	}
}

TEST(a_wrap_gives_an_event_a_barrier_and_the_truncated_flag)
{
	for (size_t i = 0; i < COUNT_OF(sinks); i++) {
		struct haul haul;

		begin(4 * KIB);
		trace_thread(sinks[i].name, 64 * KIB, false);
		haul = send_and_stop(150 * KIB);
		assert_true(haul.flags == PERF_AUX_FLAG_TRUNCATED && haul.size_bytes == 64 * KIB);
		bench_expect_newest(haul.frames, haul.size_bytes, 59 * KIB);
		tap_enable(taps);
		haul = send_and_stop(50 * KIB);
		assert_int_equal(haul.flags, 0);
		bench_expect_frames(haul.frames, haul.size_bytes);
		bench_expect_all_seen();
		end(1);
	}
}

TEST(the_newest_trace_survives_a_small_area)
{
	struct haul haul;

	begin(0);
	trace_thread(NULL, 64 * KIB, false);
	assert_int_equal(sink("tmc_etr0")->active->data.size_bytes, MIB);
	haul = send_and_stop(100 * KIB);
	assert_true(haul.flags == PERF_AUX_FLAG_TRUNCATED && haul.size_bytes == 64 * KIB);
	bench_expect_newest(haul.frames, haul.size_bytes, 59 * KIB);
	end(1);
}

TEST(a_wide_bus_cuts_at_32_bytes)
{
	uint8_t frames[1008];
	struct cs_reading reading = { .bytes = frames, .room_bytes = sizeof(frames) };

	begin(0);
	soc_set_bits(bench_model("tmc_etr0"), CS_DEVID, TMC_DEVID_MEMWIDTH, false);
	soc_set_bits(bench_model("tmc_etr0"), CS_DEVID, cs_field(TMC_DEVID_MEMWIDTH, 5), true);
	require(!cs_etr_probe(sink("tmc_etr0"), &bench.fault) && !bench_enable(0, NULL, NULL));
	LOCKED(bench_send(0, 2000));
	assert_int_equal(cs_manual_read(bench.system, NULL, &reading, NULL), 0);
	assert_true(reading.lost && reading.size_bytes == 992);
	bench_close(NULL);
}

TEST(a_snapshot_keeps_the_newest_and_is_never_truncated)
{
	/* The buffer either wraps, or is larger than the area. */
	for (size_t i = 0; i < 2 * COUNT_OF(sinks); i++) {
		struct haul haul;
		size_t room_bytes;

		begin(i % 2 ? 4 * KIB : 0);
		trace_thread(sinks[i / 2].name, 64 * KIB, true);
		LOCKED(room_bytes = coresight_board_room(bench.board, 0, MIB));
		assert_int_equal(room_bytes, SIZE_MAX);
		haul = send_and_stop(200 * KIB);
		assert_true(haul.flags == PERF_AUX_FLAG_OVERWRITE && haul.size_bytes == 64 * KIB);
		bench_expect_newest(haul.frames, haul.size_bytes, 59 * KIB);
		end(1);
	}
}

TEST(one_owners_cpus_share_a_buffer_that_the_last_drains)
{
	struct cs_etr *etr;

	begin(0);
	etr = sink("tmc_etr0");
	bench.held_bytes = 5;
	for (int cpu = 0; cpu < BENCH_CPUS; cpu++) {
		trace_cpu(cpu, OWNER);
		LOCKED(bench_send(cpu, 1000));
	}
	assert_true(etr->users == BENCH_CPUS && etr->active->references == BENCH_CPUS);
	assert_true(etr->active->owner_pid == OWNER && !etr->buffers->next);
	for (int cpu = 0; cpu < BENCH_CPUS; cpu++) {
		LOCKED(bench_send(BENCH_CPUS - 1, 33));
		tap_disable(&taps[cpu]);
		assert_int_equal(take_whole(&taps[cpu]) != 0, cpu == BENCH_CPUS - 1);
	}
	bench_expect_all_seen();
	for (int cpu = BENCH_CPUS - 1; cpu; cpu--)
		tap_close(&taps[cpu]);
	assert_int_equal(etr->buffers->references, 1);
	end(1);
}

static void expect_busy(struct tap *tap, const char *message)
{
	assert_int_equal(tap_take(tap).flags, PERF_AUX_FLAG_TRUNCATED);
	assert_int_equal(cs_fault_explain(&bench.board->pmu.fault, &bench.error), -EBUSY);
	assert_string_equal(bench.error.message, message);
}

TEST(another_owner_waits_until_the_sink_is_free)
{
	struct cs_reading reading = { 0 };

	begin(0);
	trace_cpu(0, OWNER);
	trace_cpu(1, OTHER_OWNER);
	expect_busy(&taps[1], "tmc_etr0: another owner's event is using it");
	assert_int_equal(bench_enable(2, NULL, NULL), -EBUSY);
	assert_int_equal(cs_manual_read(bench.system, "tmc_etr0", &reading, NULL), -EBUSY);
	assert_string_equal(bench.notices, "E0");

	tap_disable(&taps[0]);
	tap_enable(&taps[1]);
	assert_int_equal(sink("tmc_etr0")->active->owner_pid, OTHER_OWNER);
	tap_disable(&taps[1]);

	assert_int_equal(bench_enable(2, NULL, NULL), 0);
	tap_enable(&taps[0]);
	expect_busy(&taps[0], "tmc_etr0: it is under manual control");
	bench_disable(2);
	end(2);
}

TEST(a_per_thread_event_has_a_buffer_of_its_own)
{
	struct cs_etr *etr;

	begin(0);
	etr = sink("tmc_etr0");
	trace_thread(NULL, 64 * KIB, false);
	trace_cpu(1, OWNER);
	expect_busy(&taps[1], "tmc_etr0: it is writing to the buffer of another event");
	assert_true(etr->active->owner_pid == OWNER && etr->active->references == 1);
	assert_ptr_equal(etr->buffers->next, etr->active);
	LOCKED(bench_send(0, 100), core_task_switch_in(rig.task, 2), bench_send(2, 100),
	       core_task_exit(rig.task));
	take_whole(taps);
	bench_expect_all_seen();
	end(2);
}

TEST(a_cpu_without_a_path_traces_nothing)
{
	struct backend *backend;
	struct pmu *described;

	bench_open((struct coresight_board_options){ .protocol = TRACE_PTM, .unwired_cpus = 5 });
	trace_thread(NULL, 64 * KIB, false);
	trace_cpu(2, OWNER);
	LOCKED(core_task_switch_in(rig.task, 1));
	assert_string_equal(bench.notices, "E1");
	assert_int_equal(tap_take(taps).records + tap_take(&taps[2]).records, 0);
	assert_int_equal(bench_enable(0, NULL, NULL), -ENODEV);
	assert_string_equal(bench.error.message, "CPU 0 has no path to a sink");
	assert_int_equal(bench_enable(3, "tmc_etf0", NULL), -ENODEV);
	assert_int_equal(bench_enable(BENCH_CPUS, NULL, NULL), -ENODEV);

	backend = core_backend(rig.core);
	require(!backend_list_pmus(backend));
	described = backend->pmus.all.items;
	assert_string_equal(described->name, "cs_etm");
	require(!backend_describe_pmu(backend, described));
	assert_string_equal(pmu_value(described, PMU_FILES, "cpu0/sinks"), "");
	assert_string_equal(pmu_value(described, PMU_FILES, "cpu1/sinks"),
			    "tmc_etr0 tmc_etr1 tmc_etr2");
	assert_string_equal(pmu_value(described, PMU_FILES, "cpu1/mgmt/etmidr"), "0x411cf312");
	assert_int_equal(strtoul(pmu_value(described, PMU_FILES, "sinks/tmc_etr1"), NULL, 0),
			 tap_attr(0, "tmc_etr1").config2);
	tap_close(&taps[2]);
	end(1);
}

static void expect_buffer(const char *name, size_t area_bytes, enum cs_buffer_kind kind,
			  size_t size_bytes)
{
	struct cs_buffer *buffer;

	core_lock(rig.core);
	if (!cs_etr_get_buffer(sink(name), OWNER, false, area_bytes, &buffer, &bench.fault)) {
		assert_true(buffer->kind == kind && buffer->data.size_bytes == size_bytes);
		cs_etr_put_buffer(sink(name), buffer);
	} else {
		assert_true(!size_bytes && bench.fault.code == ENOMEM);
	}
	core_unlock(rig.core);
}

TEST(buffers_fall_back_in_kind_and_in_size)
{
	begin(4 * MIB);
	sink("tmc_etr1")->preferred = sink("tmc_etr2")->preferred = CS_BUFFER_AUTOMATIC;
	expect_buffer("tmc_etr0", 8 * MIB, CS_BUFFER_FLAT, 8 * MIB);
	expect_buffer("tmc_etr1", MIB, CS_BUFFER_SCATTER_GATHER, 4 * MIB);
	expect_buffer("tmc_etr2", MIB, CS_BUFFER_CATU, 4 * MIB);
	sink("tmc_etr1")->behind_iommu = true;
	expect_buffer("tmc_etr1", MIB, CS_BUFFER_FLAT, 4 * MIB);

	sink("tmc_etr2")->buffer_bytes = 64 * KIB;
	trace_thread("tmc_etr2", 64 * KIB, false);
	assert_int_equal(sink("tmc_etr2")->active->kind, CS_BUFFER_FLAT);
	LOCKED(bench_send(0, 9000), core_task_switch_out(rig.task, false));
	take_whole(taps);
	bench_expect_all_seen();

	bench.board->soc.memory.contiguous_max_bytes = 3 * MIB;
	expect_buffer("tmc_etr0", 8 * MIB, CS_BUFFER_FLAT, 2 * MIB);
	bench.board->soc.memory.contiguous_max_bytes = 4 * KIB;
	expect_buffer("tmc_etr0", MIB, CS_BUFFER_FLAT, 0);
	expect_buffer("tmc_etr1", MIB, CS_BUFFER_SCATTER_GATHER, 4 * MIB);
	expect_buffer("tmc_etr2", 0, CS_BUFFER_CATU, 64 * KIB);
	end(1);
}

TEST(a_memory_error_is_reported_as_loss)
{
	struct haul haul;

	begin(0);
	trace_thread("tmc_etr1", 64 * KIB, false);
	memset(sink("tmc_etr1")->active->tables.bytes + TMC_SG_ENTRY_BYTES, 0, TMC_SG_ENTRY_BYTES);
	haul = send_and_stop(9000);
	assert_true(haul.flags == PERF_AUX_FLAG_TRUNCATED && !haul.size_bytes);
	assert_int_equal(bench.board->pmu.fault.code, EIO);
	tap_close(taps);
	bench_expect_idle();
	bench_close("tmc_etr1: a scatter-gather entry is not valid");
}

/* Each AUX record can be read by itself, so they are put back into the order of writing. */
static struct {
	size_t count, read_count;
	struct {
		int cpu;
		size_t size_bytes;
	} items[1 << 16];
	uint64_t heads[BENCH_CPUS];
} drains;

static void note_drains(void)
{
	for (int cpu = 0; cpu < BENCH_CPUS; cpu++) {
		uint64_t head = *taps[cpu].reader.head;

		if (head == drains.heads[cpu])
			continue;
		require(drains.count < COUNT_OF(drains.items));
		drains.items[drains.count].cpu = cpu;
		drains.items[drains.count++].size_bytes = head - drains.heads[cpu];
		drains.heads[cpu] = head;
	}
}

static void read_drains(void)
{
	static uint8_t copies[BENCH_CPUS][64 * KIB];
	size_t offsets[BENCH_CPUS] = { 0 };

	for (int cpu = 0; cpu < BENCH_CPUS; cpu++) {
		struct haul haul = tap_take(&taps[cpu]);

		assert_int_equal(haul.flags, 0);
		memcpy(copies[cpu], haul.frames, haul.size_bytes);
	}
	for (; drains.read_count < drains.count; drains.read_count++) {
		int cpu = drains.items[drains.read_count].cpu;
		size_t size_bytes = drains.items[drains.read_count].size_bytes;

		bench_expect_frames(copies[cpu] + offsets[cpu], size_bytes);
		offsets[cpu] += size_bytes;
	}
}

/* The reader stirs only when the program has to wait, and it has to have been woken by then. */
static void send_when_there_is_room(int cpu, size_t wanted_bytes)
{
	size_t room_bytes;
	int woken = 0;

	LOCKED(room_bytes = coresight_board_room(bench.board, cpu, wanted_bytes));
	note_drains();
	if (room_bytes < wanted_bytes) {
		for (int i = 0; i < BENCH_CPUS; i++)
			woken |= probe_poll(&taps[i].probe, 0);
		require(woken & POLLIN);
		read_drains();
		LOCKED(room_bytes = coresight_board_room(bench.board, cpu, wanted_bytes));
		note_drains();
		read_drains();
		LOCKED(room_bytes = coresight_board_room(bench.board, cpu, wanted_bytes));
		require(room_bytes >= wanted_bytes);
	}
	LOCKED(bench_send(cpu, wanted_bytes % 7 ? wanted_bytes : room_bytes));
}

static void run_threads(const char *name, size_t area_bytes)
{
	struct attr attr = tap_attr(TERM_CONTEXTID | TERM_TIMESTAMP, name);
	struct core_task *threads[THREADS] = { rig.task };
	uint64_t seed = area_bytes;

	attr.flags |= ATTR_INHERIT;
	for (int cpu = 0; cpu < BENCH_CPUS; cpu++) {
		tap_open(&taps[cpu], &attr, (struct backend_target){ BENCH_PID, cpu, 0 }, OWNER,
			 (struct aux_params){ area_bytes, false });
		tap_enable(&taps[cpu]);
	}
	for (int i = 1; i < THREADS; i++)
		LOCKED(threads[i] = core_task_fork(rig.task, BENCH_PID, BENCH_PID + i));
	for (int step = 0; step < 1500; step++) {
		int i = (int)(next_random(&seed) % THREADS), cpu = i % BENCH_CPUS;

		LOCKED(core_task_switch_in(threads[i], cpu));
		note_drains();
		send_when_there_is_room(cpu, 1 + next_random(&seed) % 2048);
		if (next_random(&seed) % 3 == 0)
			LOCKED(core_task_switch_out(threads[i], false));
		note_drains();
	}
	assert_null(sink(name)->buffers->next);
	for (int i = 0; i < THREADS; i++) {
		LOCKED(core_task_exit(threads[i]));
		note_drains();
	}
}

TEST(eight_threads_on_four_cpus_lose_nothing_to_a_slow_reader)
{
	for (size_t i = 0; i < 2 * COUNT_OF(sinks); i++) {
		begin(4 * KIB);
		memset(&drains, 0, sizeof(drains));
		bench.held_bytes = 20;
		run_threads(sinks[i / 2].name, i % 2 ? 64 * KIB : ring_page_bytes());
		read_drains();
		bench_expect_all_seen();
		assert_true(bench.sent_bytes[3] > 256 * KIB);
		end(BENCH_CPUS);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_kind_of_buffer_holds_trace_and_wraps),
		cmocka_unit_test(a_wrap_gives_an_event_a_barrier_and_the_truncated_flag),
		cmocka_unit_test(the_newest_trace_survives_a_small_area),
		cmocka_unit_test(a_wide_bus_cuts_at_32_bytes),
		cmocka_unit_test(a_snapshot_keeps_the_newest_and_is_never_truncated),
		cmocka_unit_test(one_owners_cpus_share_a_buffer_that_the_last_drains),
		cmocka_unit_test(another_owner_waits_until_the_sink_is_free),
		cmocka_unit_test(a_per_thread_event_has_a_buffer_of_its_own),
		cmocka_unit_test(a_cpu_without_a_path_traces_nothing),
		cmocka_unit_test(buffers_fall_back_in_kind_and_in_size),
		cmocka_unit_test(a_memory_error_is_reported_as_loss),
		cmocka_unit_test(eight_threads_on_four_cpus_lose_nothing_to_a_slow_reader),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

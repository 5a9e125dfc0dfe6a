/* The core as a driver sees it, through a trace PMU that has room for one event. */
#include "core_rig.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "events/aux_map.h"
#include "ring/aux_writer.h"
#include "ring/writer.h"

enum {
	PID = 100,
	TRACER_TYPE = PERF_TYPE_MAX + 2,
};

static struct rig rig;
static struct probe probe;
static struct aux_reader reader;

static struct {
	struct core_pmu pmu;
	char calls[256]; /* a character for each */
	struct core_event *holder;
	struct core_aux aux;
	size_t written_bytes;
	int held_samples;	   /* handed over at the next stop */
	struct core_filter filter; /* as of the last start */
} tracer;

static void note(char call)
{
	size_t length = strlen(tracer.calls);

	if (length + 1 < sizeof(tracer.calls))
		tracer.calls[length] = call;
}

static void expect_calls(const char *calls)
{
	if (calls)
		assert_string_equal(tracer.calls, calls);
	memset(tracer.calls, 0, sizeof(tracer.calls));
}

static int accept_event(__attribute__((unused)) struct core_event *event)
{
	return 0;
}

static int add(struct core_event *event)
{
	if (tracer.holder)
		return -EBUSY;
	note('A');
	tracer.holder = event;
	return 0;
}

static void remove_event(__attribute__((unused)) struct core_event *event)
{
	note('R');
	tracer.holder = NULL;
}

static void start(struct core_event *event)
{
	note('+');
	tracer.written_bytes = 0;
	core_aux_begin(event, &tracer.aux);
	if (event->filters)
		tracer.filter = event->filters->items[0];
}

static void stop(struct core_event *event)
{
	note('-');
	for (; tracer.held_samples; tracer.held_samples--)
		core_event_overflow(event, &(struct sonde_sample){ 0 }, true);
	if (tracer.aux.event)
		core_aux_end(&tracer.aux, tracer.written_bytes, 0);
}

static void disable(__attribute__((unused)) struct core_pmu *pmu, __attribute__((unused)) int cpu)
{
	note('(');
}

static void enable(__attribute__((unused)) struct core_pmu *pmu, __attribute__((unused)) int cpu)
{
	note(')');
}

static int check_period(__attribute__((unused)) struct core_event *event, uint64_t value)
{
	return value < 100 ? -EINVAL : 0;
}

static int setup_aux(struct core_event *event, const struct core_aux_area *area, void **data)
{
	*data = core_alloc(event->core, area->size_bytes * 16);
	return *data ? 0 : -ENOMEM;
}

static void free_aux(__attribute__((unused)) struct core_pmu *pmu, void *data)
{
	note('F');
	core_release(rig.core, data);
}

static int check_filters(__attribute__((unused)) struct core_event *event,
			 const struct core_filters *filters)
{
	return filters->count > 2 ? -EOPNOTSUPP : 0;
}

static int describe(__attribute__((unused)) struct core_pmu *pmu, struct pmu *description)
{
	return pmu_add_entry(description, PMU_FILES, "sinks/etr0", "0x1234");
}

static struct attr tracer_attr(uint64_t flags)
{
	struct attr attr = fault_attr(1000, flags);

	attr.type = TRACER_TYPE;
	attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	return attr;
}

static void begin(bool snapshot)
{
	static const struct core_pmu_ops ops = {
		.init = accept_event,
		.add = add,
		.remove = remove_event,
		.start = start,
		.stop = stop,
		.disable = disable,
		.enable = enable,
		.check_period = check_period,
		.setup_aux = setup_aux,
		.free_aux = free_aux,
		.check_filters = check_filters,
		.describe = describe,
	};
	struct aux_params params = { ring_page_bytes(), snapshot };
	struct attr attr = tracer_attr(ATTR_DISABLED);

	rig_open(&rig, PID);
	memset(&tracer, 0, sizeof(tracer));
	tracer.pmu = (struct core_pmu){ &ops, "tracer", TRACER_TYPE, CORE_PMU_TRACE, NULL };
	core_add_pmu(rig.core, &tracer.pmu);
	probe_open(&probe, core_backend(rig.core), &attr, PID, -1);
	probe_map(&probe, 1);
	require(!aux_map(&reader, probe.backend, probe.event, &probe.ring, &params, NULL));
	require(!probe.ops->enable(probe.event, false));
	expect_calls(NULL);
}

static void end(void)
{
	aux_unmap(&reader, probe.backend, probe.event);
	probe_close(&probe);
	rig_close(&rig);
}

/* Each byte of trace is its position, modulo a prime. */
static void trace(size_t size_bytes)
{
	for (size_t i = 0; i < size_bytes; i++, tracer.written_bytes++) {
		uint8_t byte = (tracer.aux.head + tracer.written_bytes) % 251;

		core_aux_copy(&tracer.aux, tracer.written_bytes, &byte, 1);
	}
}

static void expect_trace(uint64_t position, size_t size_bytes)
{
	struct aux_chunk chunk;

	assert_int_equal(aux_reader_next(&reader, &chunk), 1);
	assert_int_equal(chunk.size_bytes, size_bytes);
	for (size_t part = 0; part < COUNT_OF(chunk.parts); part++) {
		for (size_t i = 0; i < chunk.parts[part].size_bytes; i++)
			assert_int_equal(chunk.parts[part].bytes[i], position++ % 251);
	}
	aux_reader_release(&reader);
}

static void reschedule(void)
{
	LOCKED(core_task_switch_out(rig.task, true), core_task_switch_in(rig.task, 0));
}

TEST(a_pmu_is_called_in_order_and_described)
{
	struct pmu *listed;

	begin(false);
	reschedule();
	expect_calls("(-R)(A+)");
	assert_int_equal(probe.ops->set_period(probe.event, 99), -EINVAL);
	require(!probe.ops->set_period(probe.event, 500));
	expect_calls("(-+)");
	assert_int_equal(tracer.holder->period, 500);
	require(!backend_list_pmus(probe.backend));
	assert_int_equal(probe.backend->pmus.all.count, 2);
	listed = &probe.backend->pmus.all.items[1];
	require(!backend_describe_pmu(probe.backend, listed));
	assert_string_equal(pmu_value(listed, PMU_FILES, "sinks/etr0"), "0x1234");
	end();
	expect_calls("(-)F(R)");
}

TEST(samples_held_by_a_pmu_come_out_as_it_stops_up_to_the_limit)
{
	begin(false);
	tracer.held_samples = 3;
	require(!probe.ops->disable(probe.event, false));
	assert_int_equal(probe_count(&probe, PERF_RECORD_SAMPLE), 3);
	require(!probe.ops->refresh(probe.event, 1));
	tracer.held_samples = 3;
	LOCKED(core_event_overflow(tracer.holder, &(struct sonde_sample){ 0 }, true));
	assert_null(tracer.holder);
	assert_int_equal(probe_count(&probe, PERF_RECORD_SAMPLE), 1);
	end();
}

TEST(groups_that_do_not_fit_take_turns_unless_one_is_pinned)
{
	struct attr flexible = tracer_attr(0), pinned = tracer_attr(ATTR_PINNED);
	struct probe second, third, fourth;
	uint64_t words[3];

	begin(false);
	probe_open(&second, probe.backend, &flexible, PID, -1);
	for (int i = 0; i < 10; i++)
		rig_advance(&rig, RIG_TICK_NS);
	probe_open(&third, probe.backend, &pinned, PID, -1);
	probe_open(&fourth, probe.backend, &pinned, PID, -1);
	for (int i = 0; i < 4; i++)
		rig_advance(&rig, RIG_TICK_NS);
	assert_int_equal(probe_word(&second, 1), 14 * RIG_TICK_NS);
	assert_int_equal(probe_word(&second, 2), 5 * RIG_TICK_NS);
	assert_int_equal(probe_word(&probe, 2), 5 * RIG_TICK_NS);
	assert_int_equal(probe_word(&third, 2), 4 * RIG_TICK_NS);
	assert_int_equal(fourth.ops->read(fourth.event, words, sizeof(words)), 0);
	probe_close(&fourth);
	probe_close(&third);
	probe_close(&second);
	end();
}

TEST(trace_wraps_and_wakes_at_half)
{
	size_t third = ring_page_bytes() / 3;
	const struct seen *seen;

	begin(false);
	LOCKED(core_event_hardware_id(tracer.holder, 0x10));
	trace(third);
	reschedule();
	assert_int_equal(probe_poll(&probe, 0), 0);
	trace(third);
	reschedule();
	assert_int_equal(probe_poll(&probe, 0), POLLIN);
	assert_int_equal(probe_drain(&probe, &seen), 4);
	assert_int_equal(seen[0].type, PERF_RECORD_ITRACE_START);
	assert_int_equal(seen[0].sideband.tid, PID);
	assert_int_equal(seen[1].sideband.aux_output.hardware_id, 0x10);
	assert_int_equal(seen[3].sideband.aux.offset, third);
	assert_int_equal(seen[3].sideband.aux.size_bytes, third);
	expect_trace(0, 2 * third);
	LOCKED(core_aux_refresh(&tracer.aux));
	assert_int_equal(tracer.aux.room_bytes, ring_page_bytes());
	trace(2 * third);
	reschedule();
	expect_trace(2 * third, 2 * third);
	end();
}

TEST(truncation_or_a_full_area_disables_the_event)
{
	const struct seen *seen;

	begin(false);
	trace(ring_page_bytes());
	LOCKED(core_aux_end(&tracer.aux, ring_page_bytes(), PERF_AUX_FLAG_TRUNCATED));
	expect_calls("(-R)");
	require(!probe.ops->enable(probe.event, false));
	expect_calls("(A+)(-R)");
	assert_int_equal(probe_poll(&probe, 0), POLLIN);
	assert_int_equal(probe_drain(&probe, &seen), 3);
	assert_int_equal(seen[1].sideband.aux.flags, PERF_AUX_FLAG_TRUNCATED);
	assert_int_equal(seen[2].sideband.aux.flags, PERF_AUX_FLAG_TRUNCATED);
	assert_int_equal(seen[2].sideband.aux.size_bytes, 0);
	expect_trace(0, ring_page_bytes());
	require(!probe.ops->enable(probe.event, false));
	expect_calls("(A+)");
	end();
}

TEST(a_snapshot_keeps_the_newest_trace)
{
	size_t total_bytes = 2 * ring_page_bytes() + 100;
	const struct seen *seen;

	begin(true);
	trace(total_bytes);
	require(!probe.ops->disable(probe.event, false));
	assert_int_equal(probe_poll(&probe, 0), 0);
	assert_int_equal(probe_drain(&probe, &seen), 2);
	assert_int_equal(seen[1].sideband.aux.flags, PERF_AUX_FLAG_OVERWRITE);
	assert_int_equal(seen[1].sideband.aux.offset, total_bytes);
	expect_trace(total_bytes - ring_page_bytes(), ring_page_bytes());
	end();
}

TEST(address_filters_are_parsed_and_follow_their_file)
{
	static const char *const bad[] = { "filter 0x10",
					   "halt 1",
					   "start",
					   "start 1x",
					   "filter 1/-1",
					   "stop 1@/",
					   "filter 2/0xffffffffffffffff" };
	struct sideband mapping = { .mmap = { .start = 0x50000,
					      .size_bytes = 0x2000,
					      .file_offset = 0x1000,
					      .protection = PROT_EXEC,
					      .path = "/proc/self/exe" } };

	begin(false);
	for (size_t i = 0; i < COUNT_OF(bad); i++)
		assert_int_equal(probe.ops->set_filter(probe.event, bad[i]), -EINVAL);
	assert_int_equal(probe.ops->set_filter(probe.event, "start 1,stop 2 start 3"), -EOPNOTSUPP);
	assert_int_equal(probe.ops->set_filter(probe.event, "start 1@/no/such/file"), -ENOENT);
	expect_calls("");
	require(!probe.ops->set_filter(probe.event, "stop 0x400, start 16"));
	assert_true(tracer.filter.placed && tracer.filter.action == CORE_FILTER_STOP);
	assert_int_equal(tracer.filter.start, 0x400);
	require(!probe.ops->set_filter(probe.event, "filter 0x1800/0x4000@/proc/self/exe"));
	assert_false(tracer.filter.placed);
	LOCKED(core_task_mmap(rig.task, &mapping));
	assert_true(tracer.filter.placed);
	assert_int_equal(tracer.filter.start, 0x50800);
	assert_int_equal(tracer.filter.placed_bytes, 0x1800);
	LOCKED(core_task_exec(rig.task, "next"));
	assert_false(tracer.filter.placed);
	end();
}

enum {
	SHARED_RECORDS = 5000
};

static uint8_t *map_file(int fd, size_t size_bytes)
{
	void *start = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	require(start != MAP_FAILED);
	return start;
}

/* Each record holds its number, and so does the byte of trace that comes before it. */
static void write_from_child(int fd, const struct ring_params *params)
{
	size_t page_bytes = ring_page_bytes();
	uint8_t *start = map_file(fd, 3 * page_bytes);
	struct sonde_sample identity = { 0 };
	struct ring_writer writer;
	struct aux_writer aux;
	struct attr attr = { 0 };

	ring_writer_init(&writer, start, params, 0);
	aux_writer_init(&aux, start, &(struct aux_params){ page_bytes, false }, 0);
	for (uint64_t i = 0; i < SHARED_RECORDS; i++) {
		uint64_t record[3] = { 0, i, ~i };

		record_put_header((uint8_t *)record, PERF_RECORD_SAMPLE, 0, sizeof(record));
		while (ring_writer_room_bytes(&writer) < sizeof(record) ||
		       !aux_writer_room_bytes(&aux))
			usleep(100);
		ring_copy_in(start + 2 * page_bytes, page_bytes, i, &(uint8_t){ (uint8_t)i }, 1);
		aux_writer_advance(&aux, 1);
		ring_writer_put(&writer, &attr, &identity, (uint8_t *)record);
	}
	_exit(0);
}

TEST(the_writers_work_from_another_process)
{
	size_t page_bytes = ring_page_bytes();
	struct ring_params params = { .data_bytes = page_bytes };
	int fd = memfd_create("ring", MFD_CLOEXEC), status;
	uint64_t records = 0, trace_bytes = 0;
	struct sonde_record record;
	struct aux_chunk chunk;
	struct ring ring;
	uint8_t *start;
	pid_t child;

	require(fd >= 0 && !ftruncate(fd, (off_t)(3 * page_bytes)));
	start = map_file(fd, 3 * page_bytes);
	require(!ring_init(&ring, start, &params));
	aux_reader_init(&reader, &ring, start + 2 * page_bytes,
			&(struct aux_params){ page_bytes, false });
	child = fork();
	require(child >= 0);
	if (!child)
		write_from_child(fd, &params);
	for (bool ended = false; !ended; usleep(100)) {
		ended = waitpid(child, &status, WNOHANG) == child;
		for (ring_begin(&ring); ring_next(&ring, &record) > 0; records++) {
			assert_int_equal(load_u64(record.bytes + 8, false), records);
			assert_int_equal(load_u64(record.bytes + 16, false), ~records);
		}
		ring_release(&ring);
		if (aux_reader_next(&reader, &chunk) > 0) {
			assert_int_equal(chunk.parts[0].bytes[0], (uint8_t)trace_bytes);
			trace_bytes += chunk.size_bytes;
		}
		aux_reader_release(&reader);
	}
	assert_int_equal(records, SHARED_RECORDS);
	assert_int_equal(trace_bytes, SHARED_RECORDS);
	ring_destroy(&ring);
	munmap(start, 3 * page_bytes);
	close(fd);
}

int main(void)
{
	const struct CMUnitTest cases[] = {
		cmocka_unit_test(a_pmu_is_called_in_order_and_described),
		cmocka_unit_test(samples_held_by_a_pmu_come_out_as_it_stops_up_to_the_limit),
		cmocka_unit_test(groups_that_do_not_fit_take_turns_unless_one_is_pinned),
		cmocka_unit_test(trace_wraps_and_wakes_at_half),
		cmocka_unit_test(truncation_or_a_full_area_disables_the_event),
		cmocka_unit_test(a_snapshot_keeps_the_newest_trace),
		cmocka_unit_test(address_filters_are_parsed_and_follow_their_file),
		cmocka_unit_test(the_writers_work_from_another_process),
	};

	return cmocka_run_group_tests(cases, NULL, NULL);
}

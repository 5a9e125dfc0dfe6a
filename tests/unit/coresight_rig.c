#include "coresight_rig.h"

#include "drivers/coresight/terms.h"
#include "events/aux_map.h"

enum {
	RING_PAGES = 8,
	HAUL_MAX_BYTES = 8 << 20,
};

struct rig rig;
struct bench bench;

static void on_notice(__attribute__((unused)) void *context, int cpu, enum etm_notice notice)
{
	size_t length = strlen(bench.notices);

	if (length + 2 < sizeof(bench.notices)) {
		bench.notices[length] = "EFD"[notice];
		bench.notices[length + 1] = (char)('0' + cpu);
	}
	if (notice != ETM_ENABLED)
		bench_send(cpu, bench.held_bytes);
}

void bench_open(struct coresight_board_options options)
{
	static const struct core_host_ops host_ops = { 0 };
	struct core_options core_options = { .host = &rig.host, .cpu_count = BENCH_CPUS };

	rig = (struct rig){ .host = { &host_ops, CORE_HOST_FORKS | CORE_HOST_CPUS, NULL } };
	bench = (struct bench){ 0 };
	require(!core_new(&core_options, &rig.core));
	options.core = rig.core;
	options.cpu_count = BENCH_CPUS;
	options.notice = on_notice;
	require(!coresight_board_new(&options, &bench.board, NULL));
	bench.system = &bench.board->system;
	LOCKED(rig.task = core_task_new(rig.core, BENCH_PID, BENCH_PID, "first"),
	       core_task_switch_in(rig.task, 0));
}

void bench_close(const char *refusal)
{
	const char *found = coresight_board_refusal(bench.board);

	assert_string_equal(found ? found : "", refusal ? refusal : "");
	cs_manual_end(bench.system);
	assert_null(bench.board->soc.memory.regions);
	coresight_board_free(bench.board);
	rig_close(&rig);
}

void bench_expect_idle(void)
{
	for (size_t i = 0; i < bench.system->count; i++) {
		const struct soc_model *model = &bench.board->soc.models[i];
		const union cs_driver *driver = &bench.system->drivers[i];

		assert_false(SOC_REGISTER(model, CS_CLAIMCLR) & CS_CLAIM_SELF_HOSTED);
		assert_true(SOC_REGISTER(model, CS_LSR) & CS_LSR_SLK);
		if (i < BENCH_CPUS)
			assert_false(model->etm.settings.tracing || driver->source.owner);
		else if (driver->device.kind == CS_FUNNEL)
			assert_false(SOC_REGISTER(model, FUNNEL_CTRL) & FUNNEL_CTRL_ENS);
		else if (driver->device.kind == CS_ETR)
			assert_false(SOC_REGISTER(model, TMC_CTL) || driver->etr.owner);
		else if (driver->device.kind == CS_CATU)
			assert_false(SOC_REGISTER(model, CATU_CONTROL));
	}
}

struct soc_model *bench_model(const char *name)
{
	for (size_t i = 0; i < bench.board->soc.count; i++) {
		if (!strcmp(bench.board->soc.models[i].name, name))
			return &bench.board->soc.models[i];
	}
	fail_msg("no device is named %s\n", name);
}

struct cs_device *bench_device(const char *name)
{
	return &bench.system->drivers[bench_model(name) - bench.board->soc.models].device;
}

int bench_enable(int cpu, const char *sink, const struct cs_config *config)
{
	static const struct cs_config plain;

	return cs_manual_enable(bench.system, cpu, sink, config ? config : &plain, &bench.error);
}

void bench_disable(int cpu)
{
	assert_int_equal(cs_manual_disable(bench.system, cpu, NULL), 0);
}

static uint8_t byte_at(int cpu, uint64_t position)
{
	uint64_t mixed = (position * BENCH_CPUS + (uint64_t)cpu) * 0x9e3779b97f4a7c15U;

	return (uint8_t)((mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9U >> 56);
}

void bench_send(int cpu, size_t size_bytes)
{
	uint8_t bytes[5000];

	while (size_bytes) {
		size_t run_bytes = MIN(size_bytes, sizeof(bytes));

		for (size_t i = 0; i < run_bytes; i++)
			bytes[i] = byte_at(cpu, bench.sent_bytes[cpu]++);
		coresight_board_push(bench.board, cpu, bytes, run_bytes);
		size_bytes -= run_bytes;
	}
}

/* Returns how many bytes of known sources the frames hold. */
static size_t deformat(const uint8_t *bytes, size_t size_bytes, bool check)
{
	struct frames frames;
	size_t total_bytes = 0;
	uint8_t data[256];

	frames_init(&frames, FRAMES_MEMORY);
	frames_feed(&frames, bytes, size_bytes);
	for (int id; (id = frames_peek(&frames)) != FRAMES_EMPTY;) {
		int cpu = (id - BENCH_TRACE_ID) / 2;
		size_t count;

		require(id != FRAMES_BARRIER);
		count = frames_take(&frames, data, sizeof(data));
		if (id == FRAME_ID_NULL)
			continue;
		require(cpu >= 0 && cpu < BENCH_CPUS);
		for (size_t i = 0; check && i < count; i++)
			require(data[i] == byte_at(cpu, bench.seen_bytes[cpu]++));
		total_bytes += count;
	}
	return total_bytes;
}

void bench_expect_frames(const uint8_t *frames, size_t size_bytes)
{
	assert_int_equal(size_bytes % FRAME_BYTES, 0);
	if (size_bytes)
		deformat(frames, size_bytes, true);
}

void bench_expect_newest(const uint8_t *frames, size_t size_bytes, size_t least_bytes)
{
	size_t kept_bytes;

	require(size_bytes > FRAME_BYTES);
	for (size_t i = 0; i < FRAME_BYTES; i += 4)
		assert_memory_equal(frames + i, "\xff\xff\xff\x7f", 4);
	kept_bytes = deformat(frames + FRAME_BYTES, size_bytes - FRAME_BYTES, false);
	assert_in_range(kept_bytes, least_bytes, size_bytes);
	bench.seen_bytes[0] = bench.sent_bytes[0] - kept_bytes;
	bench_expect_frames(frames + FRAME_BYTES, size_bytes - FRAME_BYTES);
}

void bench_expect_all_seen(void)
{
	for (int cpu = 0; cpu < BENCH_CPUS; cpu++)
		assert_int_equal(bench.seen_bytes[cpu], bench.sent_bytes[cpu]);
}

struct attr tap_attr(uint64_t config, const char *sink)
{
	struct attr attr = fault_attr(1, ATTR_DISABLED);

	attr.type = CORESIGHT_BOARD_PMU_TYPE;
	attr.config = config;
	attr.config2 = sink ? cs_terms_sink_id(cs_system_sink(bench.system, sink)) : 0;
	return attr;
}

void tap_open(struct tap *tap, const struct attr *attr, struct backend_target target,
	      pid_t owner_pid, struct aux_params area)
{
	struct probe *probe = &tap->probe;

	probe_open(probe, core_backend(rig.core), attr, target.tid, target.cpu);
	((struct core_event *)probe->event)->owner_pid = owner_pid;
	probe_map(probe, RING_PAGES);
	require(!aux_map(&tap->reader, probe->backend, probe->event, &probe->ring, &area, NULL));
}

void tap_enable(struct tap *tap)
{
	require(!tap->probe.ops->enable(tap->probe.event, false));
}

void tap_disable(struct tap *tap)
{
	require(!tap->probe.ops->disable(tap->probe.event, false));
}

void tap_close(struct tap *tap)
{
	aux_unmap(&tap->reader, tap->probe.backend, tap->probe.event);
	probe_close(&tap->probe);
}

struct haul tap_take(struct tap *tap)
{
	static uint8_t frames[HAUL_MAX_BYTES];
	struct haul haul = { .frames = frames };
	struct aux_chunk chunk;
	const struct seen *records;
	size_t count = probe_drain(&tap->probe, &records);

	for (size_t i = 0; i < count; i++) {
		require(records[i].type != PERF_RECORD_LOST);
		if (records[i].type == PERF_RECORD_AUX) {
			haul.records++;
			haul.flags |= records[i].sideband.aux.flags;
		}
	}
	if (aux_reader_next(&tap->reader, &chunk) != 1)
		return haul;
	for (size_t part = 0; part < COUNT_OF(chunk.parts); part++) {
		if (chunk.parts[part].size_bytes)
			memcpy(frames + haul.size_bytes, chunk.parts[part].bytes,
			       chunk.parts[part].size_bytes);
		haul.size_bytes += chunk.parts[part].size_bytes;
	}
	aux_reader_release(&tap->reader);
	return haul;
}

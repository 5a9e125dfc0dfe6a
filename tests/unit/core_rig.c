#include "core_rig.h"

#include <stdio.h>

enum {
	SEEN_MAX = 8192
};

static uint64_t read_clock(void *context)
{
	return ((struct rig *)context)->now_ns;
}

static int init_faults(struct core_event *event)
{
	return event->attr.config == PERF_COUNT_SW_PAGE_FAULTS ? 0 : -ENOENT;
}

void rig_open(struct rig *rig, pid_t tid)
{
	rig_open_with_tick(rig, tid, RIG_TICK_NS);
}

void rig_open_with_tick(struct rig *rig, pid_t tid, uint64_t tick_ns)
{
	static const struct core_host_ops host_ops = { 0 };
	static const struct core_pmu_ops pmu_ops = { .init = init_faults };
	struct core_options options = { .host = &rig->host,
					.cpu_count = 2,
					.tick_ns = tick_ns,
					.sample_rate_hz = RIG_RATE_HZ,
					.clock_ns = read_clock,
					.clock_context = rig };

	*rig = (struct rig){
		.host = { &host_ops, CORE_HOST_FORKS | CORE_HOST_SWITCHES | CORE_HOST_CPUS, NULL },
		.faults = { .ops = &pmu_ops, .name = "software", .type = PERF_TYPE_SOFTWARE },
		.now_ns = 1000 * RIG_TICK_NS,
	};
	require(!core_new(&options, &rig->core));
	core_add_pmu(rig->core, &rig->faults);
	core_lock(rig->core);
	rig->task = core_task_new(rig->core, tid, tid, "first");
	require(rig->task);
	core_task_switch_in(rig->task, 0);
	core_unlock(rig->core);
}

void rig_close(struct rig *rig)
{
	backend_free(core_backend(rig->core));
}

void rig_fire(struct core_task *task, uint64_t amount)
{
	struct sonde_sample sample = { .misc = PERF_RECORD_MISC_USER, .ip = RIG_IP };

	core_lock(task->core);
	core_task_count(task, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS, amount, &sample);
	core_unlock(task->core);
}

void rig_advance(struct rig *rig, uint64_t time_ns)
{
	core_lock(rig->core);
	rig->now_ns += time_ns;
	core_tick(rig->core);
	core_unlock(rig->core);
}

struct attr fault_attr(uint64_t period, uint64_t flags)
{
	return (struct attr){
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = period,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
			       PERF_SAMPLE_ID | PERF_SAMPLE_CPU,
		.flags = ATTR_EXCLUDE_KERNEL | ATTR_EXCLUDE_HV | ATTR_SAMPLE_ID_ALL | flags,
	};
}

int probe_try(struct probe *probe, struct backend *backend, const struct attr *attr,
	      struct backend_target target, const struct probe *leader)
{
	*probe = (struct probe){ .backend = backend, .ops = backend->ops, .attr = *attr };
	return backend->ops->open(backend, attr, &target, leader ? leader->event : NULL,
				  &probe->event);
}

void probe_open(struct probe *probe, struct backend *backend, const struct attr *attr, pid_t tid,
		int cpu)
{
	struct backend_target target = { .tid = tid, .cpu = cpu };

	assert_int_equal(probe_try(probe, backend, attr, target, NULL), 0);
}

void probe_map(struct probe *probe, size_t pages)
{
	bool backward = probe->attr.flags & ATTR_WRITE_BACKWARD;
	struct ring_params params = { pages * ring_page_bytes(), backward, backward };
	struct backend_mapping mapping = { 0, ring_mapping_bytes(&params), backward };
	void *start;

	require(!probe->ops->map(probe->event, &mapping, &start));
	require(!ring_init(&probe->ring, start, &params));
	probe->ring.acknowledge = probe->ops->acknowledge;
	probe->ring.owner = probe->event;
}

void probe_close(struct probe *probe)
{
	if (probe->ring.control)
		probe->ops->unmap(probe->event, probe->ring.control,
				  ring_mapping_bytes(&probe->ring.params));
	ring_destroy(&probe->ring);
	probe->ops->close(probe->event);
}

uint64_t probe_word(const struct probe *probe, size_t index)
{
	uint64_t words[32];

	require(probe->ops->read(probe->event, words, sizeof(words)) >
		(ssize_t)(index * sizeof(*words)));
	return words[index];
}

int probe_poll(const struct probe *probe, int timeout_ms)
{
	struct pollfd entry = { .fd = probe->event->poll_fd, .events = POLLIN };

	require(poll(&entry, 1, timeout_ms) >= 0);
	return entry.revents;
}

static void parse(const struct attr *attr, const struct sonde_record *record, struct seen *seen)
{
	static struct sample_scratch scratch;

	*seen = (struct seen){ .type = record->type };
	if (record->type == PERF_RECORD_SAMPLE) {
		require(!sample_parse(attr, record, false, &scratch, &seen->sample));
		return;
	}
	require(!sideband_parse(attr, record, false, &seen->sideband, &seen->sample));
	if (record->type == PERF_RECORD_COMM)
		snprintf(seen->text, sizeof(seen->text), "%s", seen->sideband.comm.name);
	if (record->type == PERF_RECORD_MMAP || record->type == PERF_RECORD_MMAP2)
		snprintf(seen->text, sizeof(seen->text), "%s", seen->sideband.mmap.path);
}

size_t probe_drain(struct probe *probe, const struct seen **records)
{
	static struct seen seen[SEEN_MAX];
	struct sonde_record record;
	size_t count = 0;
	int result;

	ring_begin(&probe->ring);
	while ((result = ring_next(&probe->ring, &record)) > 0) {
		require(count < SEEN_MAX);
		parse(&probe->attr, &record, &seen[count++]);
	}
	assert_int_equal(result, 0);
	ring_release(&probe->ring);
	*records = seen;
	return count;
}

size_t probe_count(struct probe *probe, uint32_t type)
{
	const struct seen *records;
	size_t matches = 0;

	for (size_t i = probe_drain(probe, &records); i--;)
		matches += records[i].type == type;
	return matches;
}

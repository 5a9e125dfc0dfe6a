/* The PMU that counts instructions and branches, on every architecture. It is exact: it has no
 * skid, is never throttled, and has a counter for every event. */
#include "emulator/devices.h"

enum {
	PMU_TYPE = 64,
	NS_PER_SECOND = 1000000000,
	TYPICAL_BLOCK_INSTRUCTIONS = 6,
	SAMPLE_BYTES = 256, /* without its call chain, and generously */
	DEFAULT_CHAIN_FRAMES = 128,
};

struct counter {
	struct core_event *event;
	struct counter *next;	/* started on the same CPU */
	size_t most_room_bytes; /* that its ring has had, which is about its size */
};

struct counters {
	struct machine_devices devices;
	struct core_pmu pmu;
	struct emulator *emulator;
	struct counter *started[MACHINE_CPUS_MAX];
};

static struct counters *counters_of(const struct core_event *event)
{
	return (struct counters *)((char *)event->pmu - offsetof(struct counters, pmu));
}

static bool counts_branches(const struct core_event *event)
{
	return event->attr.config == PERF_COUNT_HW_BRANCH_INSTRUCTIONS;
}

static int init(struct core_event *event)
{
	const struct attr *attr = &event->attr;
	struct counter *counter;

	if ((attr->type != PERF_TYPE_HARDWARE && attr->type != PMU_TYPE) ||
	    (attr->config != PERF_COUNT_HW_INSTRUCTIONS && !counts_branches(event)))
		return -ENOENT;
	if (attr->sample_type & (EMULATED_UNKNOWN_REGISTERS | EMULATED_UNKNOWN_DATA) ||
	    attr->flags & (ATTR_EXCLUDE_USER | ATTR_USE_CLOCKID))
		return -EOPNOTSUPP;
	counter = core_alloc(event->core, sizeof(*counter));
	if (!counter)
		return -ENOMEM;
	counter->event = event;
	event->pmu_data = counter;
	if (attr->sample_type & PERF_SAMPLE_CALLCHAIN)
		machine_want_call_chains(counters_of(event)->emulator);
	/* The machine's speed is known, so tuning starts close to its goal. */
	if (attr->flags & ATTR_FREQ && attr->sample_period && !event->parent) {
		event->period = NS_PER_SECOND / attr->sample_period /
				(counts_branches(event) ? TYPICAL_BLOCK_INSTRUCTIONS : 1);
		event->period_left = 0;
	}
	return 0;
}

static void destroy(struct core_event *event)
{
	core_release(event->core, event->pmu_data);
}

static void reload(struct core_event *event)
{
	event->last_period = event->period;
	event->period_left = (int64_t)event->period;
}

static void start(struct core_event *event)
{
	struct counter **first = &counters_of(event)->started[event->active_cpu];
	struct counter *counter = event->pmu_data;

	counter->next = *first;
	*first = counter;
	if (event->period_left <= 0)
		reload(event);
}

static void stop(struct core_event *event)
{
	struct counter **link = &counters_of(event)->started[event->active_cpu];

	while (*link != event->pmu_data)
		link = &(*link)->next;
	*link = (*link)->next;
}

/* What the samples of one block can take. */
static size_t burst_bytes(const struct core_event *event)
{
	const struct attr *attr = &event->attr;
	size_t frames = attr->sample_max_stack ? attr->sample_max_stack : DEFAULT_CHAIN_FRAMES;
	size_t samples =
		counts_branches(event) ? 1 : MACHINE_BLOCK_INSTRUCTIONS_MAX / event->period + 1;

	if (!(attr->sample_type & PERF_SAMPLE_CALLCHAIN))
		frames = 0;
	return samples * (SAMPLE_BYTES + frames * sizeof(uint64_t));
}

/* A block has one branch at most, so a batch of no more blocks than the period has left can
 * overflow only in its last. The events of a CPU usually share a ring. */
static void allow(struct machine_devices *devices, int cpu, struct machine_allowance *allowance)
{
	size_t needed_bytes = 0;

	for (struct counter *at = ((struct counters *)devices)->started[cpu]; at; at = at->next) {
		struct core_event *event = at->event;
		size_t room_bytes;

		if (!core_event_samples(event))
			continue;
		if (counts_branches(event))
			allowance->blocks = MIN(allowance->blocks, (uint64_t)event->period_left);
		else
			allowance->instructions =
				MIN(allowance->instructions, (uint64_t)event->period_left);
		room_bytes = core_ring_room_bytes(event);
		at->most_room_bytes = MAX(at->most_room_bytes, room_bytes);
		needed_bytes += burst_bytes(event);
		if (room_bytes < MIN(needed_bytes, at->most_room_bytes / 4 * 3)) {
			allowance->blocks = 0;
			core_event_wake(event);
		}
	}
}

static void count(struct counters *counters, struct core_event *event,
		  const struct machine_batch *batch)
{
	uint64_t amount = counts_branches(event) ? batch->branches : batch->instructions, done = 0;

	while (core_event_samples(event) && amount - done >= (uint64_t)event->period_left) {
		struct sonde_sample sample = { 0 };
		uint64_t instruction;
		bool refused;

		event->count += (uint64_t)event->period_left;
		done += (uint64_t)event->period_left;
		instruction = counts_branches(event) ? batch->instructions : done;
		machine_reach(counters->emulator, instruction);
		machine_sample(counters->emulator, batch, instruction, &sample);
		refused = core_event_overflow(event, &sample, false);
		reload(event);
		if (refused)
			return;
	}
	event->count += amount - done;
	if (core_event_samples(event))
		event->period_left -= (int64_t)(amount - done);
}

/* Those that only count go first, as samples of their group may read them. */
static void run(struct machine_devices *devices, const struct machine_batch *batch)
{
	struct counters *counters = (struct counters *)devices;

	for (int sampling = 0; sampling <= 1; sampling++) {
		for (struct counter *at = counters->started[batch->cpu]; at; at = at->next) {
			if (core_event_samples(at->event) == sampling &&
			    core_event_counts(at->event))
				count(counters, at->event, batch);
		}
	}
}

static void free_counters(struct machine_devices *devices)
{
	free(devices);
}

int emulated_counters_new(const struct machine_board *board, struct machine_devices **devices,
			  struct sonde_error *error)
{
	static const struct machine_devices_ops devices_ops = { .allow = allow,
								.run = run,
								.free = free_counters };
	static const struct core_pmu_ops pmu_ops = {
		.init = init, .destroy = destroy, .start = start, .stop = stop
	};
	struct counters *counters = calloc(1, sizeof(*counters));

	if (!counters)
		return fail_memory(error);
	counters->devices.ops = &devices_ops;
	counters->pmu = (struct core_pmu){
		.ops = &pmu_ops, .name = "emulated", .type = PMU_TYPE, .flags = CORE_PMU_GENERIC
	};
	counters->emulator = board->emulator;
	core_add_pmu(board->core, &counters->pmu);
	*devices = &counters->devices;
	return 0;
}

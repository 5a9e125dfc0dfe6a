/* The core as a backend: its life, lock, clock and PMUs. */
#include <time.h>

#include "core/internal.h"

enum {
	DEFAULT_TICK_NS = 4000000,
	DEFAULT_SAMPLE_RATE_HZ = 100000,
};

/* Commands come from the host, whose operations take no backend. */
struct core_backend {
	struct core core;
	struct backend_ops ops;
};

void core_lock(struct core *core)
{
	sigset_t all, previous;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &previous);
	pthread_mutex_lock(&core->mutex);
	core->holder_mask = previous;
}

void core_unlock(struct core *core)
{
	sigset_t previous = core->holder_mask;
	int saved_errno = errno;

	core_settle(core);
	pthread_mutex_unlock(&core->mutex);
	pthread_sigmask(SIG_SETMASK, &previous, NULL);
	errno = saved_errno;
}

void *core_alloc(struct core *core, size_t size_bytes)
{
	return core_pool_alloc(&core->pool, size_bytes);
}

void core_release(struct core *core, void *memory)
{
	core_pool_release(&core->pool, memory);
}

static uint64_t read_clock(struct core *core, clockid_t clock)
{
	struct timespec now = { 0 };

	if (core->options.clock_ns)
		return core->options.clock_ns(core->options.clock_context);
	clock_gettime(clock, &now);
	return (uint64_t)now.tv_sec * CORE_NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

uint64_t core_sample_rate_hz(const struct core *core)
{
	return core->options.sample_rate_hz;
}

uint64_t core_now_ns(struct core *core)
{
	return read_clock(core, CLOCK_MONOTONIC);
}

uint64_t core_event_now_ns(const struct core_event *event)
{
	return read_clock(event->core, event->attr.flags & ATTR_USE_CLOCKID ? event->attr.clockid
									    : CLOCK_MONOTONIC);
}

struct backend *core_backend(struct core *core)
{
	return &core->backend;
}

struct core_pmu *core_find_pmu(struct backend *backend, const char *name)
{
	struct core_pmu *pmu = core_of(backend)->pmus;

	while (pmu && strcmp(pmu->name, name) != 0)
		pmu = pmu->next;
	return pmu;
}

void core_add_pmu(struct core *core, struct core_pmu *pmu)
{
	struct core_pmu **link = &core->pmus;

	while (*link)
		link = &(*link)->next;
	pmu->next = NULL;
	*link = pmu;
}

static int init_dummy(struct core_event *event)
{
	return event->attr.config == PERF_COUNT_SW_DUMMY ? 0 : -ENOENT;
}

static const struct core_pmu_ops dummy_ops = { .init = init_dummy };

static int list_pmus(struct backend *backend, struct pmu_list *pmus)
{
	struct core *core = core_of(backend);
	int result = 0;

	for (struct core_pmu *pmu = core->pmus; pmu && !result; pmu = pmu->next) {
		struct core_pmu *first = core->pmus;

		while (strcmp(first->name, pmu->name) != 0)
			first = first->next;
		if (first == pmu)
			result = pmu_list_add(pmus, pmu->name, pmu->type);
	}
	return result;
}

static int describe_pmu(struct backend *backend, struct pmu *description)
{
	int result = 0;

	for (struct core_pmu *pmu = core_of(backend)->pmus; pmu && !result; pmu = pmu->next) {
		if (pmu->ops->describe && !strcmp(pmu->name, description->name))
			result = pmu->ops->describe(pmu, description);
	}
	return result;
}

static int list_cpus(struct backend *backend, struct cpu_list *cpus)
{
	for (int cpu = 0; cpu < core_of(backend)->options.cpu_count; cpu++) {
		if (!array_push(cpus, cpu))
			return -ENOMEM;
	}
	return 0;
}

static void read_limits(struct backend *backend, struct backend_limits *limits)
{
	*limits = (struct backend_limits){
		.sample_rate_hz = core_of(backend)->options.sample_rate_hz,
		.ring_bytes = UINT64_MAX,
	};
}

static int refuse_tracefs(struct backend *backend, struct sonde_error *error)
{
	int result = fail(error, EOPNOTSUPP, "the %s backend has no tracepoints", backend->name);

	error_remedy(error, "they need the kernel's own events");
	return result;
}

static int launch(struct backend *backend, const struct launch_options *options,
		  struct backend_command **command, struct sonde_error *error)
{
	struct core_host *host = core_of(backend)->host;

	if (!host->ops->launch)
		return fail(error, EOPNOTSUPP, "this backend cannot run a command");
	return host->ops->launch(host, options, command, error);
}

static void free_state(struct core *core)
{
	core_pool_free(&core->pool);
	buffer_free(&core->record);
	free(core->cpus);
	free(core);
}

static void free_core(struct backend *backend)
{
	struct core *core = core_of(backend);

	if (core->host->ops->free)
		core->host->ops->free(core->host);
	/* The tasks that are left have no events, and go with the pool. */
	pthread_mutex_destroy(&core->mutex);
	free_state(core);
}

static const struct backend_ops core_ops = {
	.open = core_open,
	.close = core_close,
	.enable = core_enable,
	.disable = core_disable,
	.refresh = core_refresh,
	.set_period = core_set_period,
	.set_output = core_set_output,
	.set_filter = core_set_filter,
	.pause_output = core_pause_output,
	.id = core_id,
	.set_signal = core_set_signal,
	.read = core_read,
	.acknowledge = core_acknowledge,
	.map = core_map,
	.unmap = core_unmap,
	.explain = core_explain,
	.limits = read_limits,
	.cpus = list_cpus,
	.list_pmus = list_pmus,
	.describe_pmu = describe_pmu,
	.tracefs = refuse_tracefs,
	.launch = launch,
	.free = free_core,
};

static struct core_options with_defaults(struct core_options options)
{
	options.name = options.name ? options.name : "core";
	options.arch = options.arch ? options.arch : arch_of_host();
	options.cpu_count = MAX(options.cpu_count, 1);
	options.tick_ns = options.tick_ns ? options.tick_ns : DEFAULT_TICK_NS;
	if (!options.sample_rate_hz)
		options.sample_rate_hz = DEFAULT_SAMPLE_RATE_HZ;
	return options;
}

static void become_backend(struct core_backend *whole)
{
	struct core *core = &whole->core;
	const struct core_host_ops *host_ops = core->host->ops;

	whole->ops = core_ops;
	whole->ops.start_command = host_ops->start_command;
	whole->ops.wait_command = host_ops->wait_command;
	whole->ops.signal_command = host_ops->signal_command;
	whole->ops.free_command = host_ops->free_command;
	core->backend = (struct backend){ .ops = &whole->ops,
					  .name = core->options.name,
					  .arch = core->options.arch,
					  .root = "" };
}

int core_new(const struct core_options *options, struct core **made)
{
	struct core_backend *whole = calloc(1, sizeof(*whole));
	struct core *core;

	if (!whole)
		return -ENOMEM;
	core = &whole->core;
	core->options = with_defaults(*options);
	core->cpus = calloc((size_t)core->options.cpu_count, sizeof(*core->cpus));
	if (!core->cpus || !buffer_extend(&core->record, RECORD_MAX_BYTES)) {
		free_state(core);
		return -ENOMEM;
	}
	for (int cpu = 0; cpu < core->options.cpu_count; cpu++)
		core->cpus[cpu].context =
			(struct core_context){ .core = core, .cpu = cpu, .running = true };
	core->interrupts_per_tick =
		(core->options.sample_rate_hz * core->options.tick_ns - 1) / CORE_NS_PER_SECOND + 1;
	pthread_mutex_init(&core->mutex, NULL);
	core->dummy = (struct core_pmu){ .ops = &dummy_ops,
					 .name = "software",
					 .type = PERF_TYPE_SOFTWARE };
	core_add_pmu(core, &core->dummy);
	core->host = options->host;
	core->host->core = core;
	become_backend(whole);
	*made = core;
	return 0;
}

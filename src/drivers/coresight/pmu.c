#include "drivers/coresight/pmu.h"

#include "drivers/coresight/terms.h"

enum {
	/* For what sources send without asking: flushes, exceptions, and their last packets. */
	RESERVE_BYTES_PER_CPU = 256,
	/* For the records that go with a drain. */
	RING_RESERVE_BYTES = 512,
	/* A sink is drained at this part of an area, so that the reader works while it refills. */
	DRAINS_PER_AREA = 4,
};

/* A mapped AUX area. */
struct cs_area {
	struct core_event *event; /* that it was mapped on; NULL once that is closed */
	struct core_aux_area aux;
	struct cs_etr *sink; /* NULL if the event's CPUs have no path to one */
	struct cs_buffer *buffer;
	struct cs_area *next;
};

/* An event's use of a source, from start() to stop(). */
struct cs_run {
	struct core_event *event; /* or NULL */
	struct cs_area *area;
	struct cs_path path;
};

/* The start/stop logic's state belongs to the event, which takes it from CPU to CPU. */
struct event_state {
	bool known, stopped;
};

static struct cs_pmu *pmu_of(const struct core_event *event)
{
	return (struct cs_pmu *)event->pmu;
}

static struct cs_source *source_for(const struct cs_system *system, int event_cpu, int cpu)
{
	return event_cpu < 0 || event_cpu == cpu ? cs_system_source(system, cpu) : NULL;
}

/* Every source that the event may run on has to be able to do what it asks. */
static int check(const struct cs_system *system, const struct attr *attr, int event_cpu,
		 const struct core_filters *filters, struct cs_fault *fault)
{
	struct cs_config config;
	struct cs_etr *sink;
	int result = cs_terms_parse(system, attr, &config, &sink, fault);

	cs_terms_add_filters(filters, &config);
	for (int cpu = 0; cpu < system->cpu_count && !result; cpu++) {
		const struct cs_source *source = source_for(system, event_cpu, cpu);

		result = source ? cs_source_check(source, &config, fault) : 0;
	}
	return result;
}

static int init(struct core_event *event)
{
	struct cs_fault fault;
	int result = check(pmu_of(event)->system, &event->attr, event->cpu, NULL, &fault);

	if (result)
		return result;
	event->pmu_data = core_alloc(event->core, sizeof(struct event_state));
	return event->pmu_data ? 0 : -ENOMEM;
}

static void destroy(struct core_event *event)
{
	for (struct cs_area *area = pmu_of(event)->areas; area; area = area->next) {
		if (area->event == event)
			area->event = NULL;
	}
	core_release(event->core, event->pmu_data);
}

static int check_filters(struct core_event *event, const struct core_filters *filters)
{
	struct cs_fault fault;

	return check(pmu_of(event)->system, &event->attr, event->cpu, filters, &fault);
}

static void explain(struct core_pmu *pmu, const struct backend_failure *failure,
		    struct sonde_error *error)
{
	struct cs_fault fault;

	if (check(((struct cs_pmu *)pmu)->system, failure->attr, failure->target.cpu, NULL, &fault))
		cs_fault_explain(&fault, error);
}

static int describe(struct core_pmu *pmu, struct pmu *description)
{
	return cs_terms_describe(((struct cs_pmu *)pmu)->system, description);
}

/* The sink that the event names, or else the nearest to the first of its CPUs that has one. */
static struct cs_etr *choose_sink(const struct core_event *event)
{
	const struct cs_system *system = pmu_of(event)->system;
	struct cs_etr *named = NULL;
	struct cs_config config;
	struct cs_fault fault;
	struct cs_path path;

	cs_terms_parse(system, &event->attr, &config, &named, &fault);
	for (int cpu = 0; cpu < system->cpu_count; cpu++) {
		struct cs_source *source = source_for(system, event->cpu, cpu);

		if (source && cs_path_find(source, named, &path))
			return path.sink;
	}
	return NULL;
}

static int setup_aux(struct core_event *event, const struct core_aux_area *aux, void **data)
{
	struct cs_area *area = core_alloc(event->core, sizeof(*area));
	struct cs_pmu *pmu = pmu_of(event);

	if (!area)
		return -ENOMEM;
	*area = (struct cs_area){ event, *aux, choose_sink(event), NULL, pmu->areas };
	if (area->sink && cs_etr_get_buffer(area->sink, event->owner_pid, event->cpu >= 0,
					    aux->size_bytes, &area->buffer, &pmu->fault)) {
		core_release(event->core, area);
		return -ENOMEM;
	}
	pmu->areas = area;
	*data = area;
	return 0;
}

static void free_aux(struct core_pmu *base, void *data)
{
	struct cs_pmu *pmu = (struct cs_pmu *)base;
	struct cs_area *area = data, **link = &pmu->areas;

	while (*link != area)
		link = &(*link)->next;
	*link = area->next;
	if (area->sink)
		cs_etr_put_buffer(area->sink, area->buffer);
	core_release(pmu->system->core, area);
}

static int begin_run(struct core_event *event, struct cs_area *area)
{
	struct cs_pmu *pmu = pmu_of(event);
	struct cs_source *source = cs_system_source(pmu->system, event->active_cpu);
	const struct event_state *state = event->pmu_data;
	struct cs_config config;
	struct cs_etr *named;
	struct cs_path path;
	int result;

	if (!source || !area->sink || !cs_path_find(source, area->sink, &path))
		return 0;
	cs_terms_parse(pmu->system, &event->attr, &config, &named, &pmu->fault);
	cs_terms_add_filters(event->filters, &config);
	if (state->known)
		config.stopped = state->stopped;
	result = cs_path_enable(&path, CS_EVENT, area->buffer, &config, &pmu->fault);
	if (!result)
		pmu->runs[source->cpu] = (struct cs_run){ event, area, path };
	return result;
}

static void start(struct core_event *event)
{
	struct core_aux aux;

	if (!core_aux_begin(event, &aux))
		core_aux_end(&aux, 0, begin_run(event, aux.data) ? PERF_AUX_FLAG_TRUNCATED : 0);
}

static void copy_to_aux(void *context, size_t offset, const void *bytes, size_t size_bytes)
{
	core_aux_copy(context, offset, bytes, size_bytes);
}

static void hand_over(const struct cs_run *run, struct cs_capture *capture)
{
	struct core_aux aux;

	/* Where the area is full, the core itself reports the loss. */
	if ((!capture->size_bytes && !capture->lost) || core_aux_begin(run->event, &aux))
		return;
	cs_etr_copy(run->path.sink, capture, aux.room_bytes, copy_to_aux, &aux);
	core_aux_end(&aux, capture->size_bytes,
		     capture->lost && !aux.area.snapshot ? PERF_AUX_FLAG_TRUNCATED : 0);
}

static struct cs_run *run_on(const struct cs_pmu *pmu, int cpu)
{
	return cs_system_source(pmu->system, cpu) && pmu->runs[cpu].event ? &pmu->runs[cpu] : NULL;
}

static void stop(struct core_event *event)
{
	struct cs_pmu *pmu = pmu_of(event);
	struct cs_run *run = run_on(pmu, event->active_cpu);
	struct event_state *state = event->pmu_data;
	const struct cs_source *source;
	struct cs_capture capture;

	if (!run || run->event != event)
		return;
	source = run->path.source;
	state->known = cs_config_has(&source->config, CS_FILTER_START) ||
		       cs_config_has(&source->config, CS_FILTER_STOP);
	cs_path_disable(&run->path, CS_EVENT, &capture, &pmu->fault);
	state->stopped = source->saved.stopped;
	hand_over(run, &capture);
	run->event = NULL;
}

static bool ring_is_short(const struct core_event *event)
{
	return core_ring_room_bytes(event) < RING_RESERVE_BYTES;
}

static bool shares_buffer(const struct cs_area *area, const struct cs_run *run)
{
	return area->buffer == run->area->buffer && area->event;
}

/* Any source may turn out to be the last, so what the sink holds has to fit in every area. */
static size_t capacity_bytes(const struct cs_pmu *pmu, const struct cs_run *run)
{
	/* A buffer that is exactly full reads as wrapped. */
	size_t least_bytes = run->area->buffer->data.size_bytes - CS_FRAME_BYTES;

	for (const struct cs_area *area = pmu->areas; area; area = area->next) {
		if (shares_buffer(area, run)) {
			size_t room_bytes =
				ring_is_short(area->event) ? 0 : core_aux_room_bytes(area->event);

			least_bytes = MIN(least_bytes, room_bytes);
		}
	}
	return least_bytes;
}

static void wake_readers(const struct cs_pmu *pmu, const struct cs_run *run)
{
	for (const struct cs_area *area = pmu->areas; area; area = area->next) {
		if (shares_buffer(area, run) &&
		    (ring_is_short(area->event) ||
		     core_aux_room_bytes(area->event) < area->aux.size_bytes))
			core_event_wake(area->event);
	}
}

static void drain(struct cs_pmu *pmu, const struct cs_run *run)
{
	struct cs_capture capture;

	cs_etr_stop(run->path.sink, &capture, &pmu->fault);
	hand_over(run, &capture);
	cs_etr_restart(run->path.sink, &pmu->fault);
}

size_t cs_pmu_make_room(struct cs_pmu *pmu, int cpu, size_t wanted_bytes)
{
	const struct cs_run *run = run_on(pmu, cpu);
	size_t due_bytes, reserve_bytes, fill_bytes, limit_bytes, room_bytes;

	if (!run || run->area->aux.snapshot)
		return SIZE_MAX;
	due_bytes = MIN(run->area->aux.size_bytes, run->area->buffer->data.size_bytes) /
		    DRAINS_PER_AREA;
	reserve_bytes = MIN((size_t)pmu->system->cpu_count * RESERVE_BYTES_PER_CPU, due_bytes);
	fill_bytes = cs_etr_fill_bytes(run->path.sink);
	limit_bytes = capacity_bytes(pmu, run);
	if (fill_bytes && fill_bytes + reserve_bytes <= core_aux_room_bytes(run->event) &&
	    !ring_is_short(run->event) &&
	    (fill_bytes >= due_bytes || fill_bytes + reserve_bytes > limit_bytes ||
	     limit_bytes - fill_bytes - reserve_bytes < wanted_bytes)) {
		drain(pmu, run);
		fill_bytes = 0;
		limit_bytes = capacity_bytes(pmu, run);
	}
	room_bytes = limit_bytes - MIN(limit_bytes, fill_bytes + reserve_bytes);
	if (room_bytes < wanted_bytes)
		wake_readers(pmu, run);
	return room_bytes;
}

int cs_pmu_init(struct cs_pmu *pmu, struct cs_system *system, uint32_t type)
{
	static const struct core_pmu_ops ops = {
		.init = init,
		.destroy = destroy,
		.start = start,
		.stop = stop,
		.setup_aux = setup_aux,
		.free_aux = free_aux,
		.check_filters = check_filters,
		.describe = describe,
		.explain = explain,
	};

	*pmu = (struct cs_pmu){
		.pmu = { .ops = &ops, .name = CS_PMU_NAME, .type = type, .flags = CORE_PMU_TRACE },
		.system = system,
		.runs = calloc((size_t)system->cpu_count, sizeof(*pmu->runs)),
	};
	return pmu->runs ? 0 : -ENOMEM;
}

void cs_pmu_release(struct cs_pmu *pmu)
{
	free(pmu->runs);
	pmu->runs = NULL;
}

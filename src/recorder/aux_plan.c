#include "recorder/aux_plan.h"

#include "recorder/aux_kind.h"

#define SAMPLE_ID_FIELDS                                                                \
	(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_IDENTIFIER | \
	 PERF_SAMPLE_CPU)

static const struct aux_kind *const kinds[] = { &aux_kind_cs_etm, &aux_kind_cpum_sf };

/* Returns the PMU through which an event writes trace, and gives the kind; or returns NULL. */
static struct pmu *tracing_pmu(struct backend *backend, const struct event *event,
			       const struct aux_kind **kind)
{
	for (size_t i = 0; i < backend->pmus.all.count; i++) {
		struct pmu *pmu = &backend->pmus.all.items[i];

		for (size_t k = 0; k < COUNT_OF(kinds); k++) {
			*kind = kinds[k];
			if (!strcmp(pmu->name, kinds[k]->pmu_name) && kinds[k]->claims(pmu, event))
				return pmu;
		}
	}
	return NULL;
}

static int find_event(struct backend *backend, struct rig *rig, struct sonde_error *error)
{
	struct aux_recording *aux = &rig->aux;
	const struct event *events = rig->list.all.items;

	if (backend_list_pmus(backend))
		return fail_memory(error);
	for (size_t i = 0; i < rig->list.all.count; i++) {
		const struct aux_kind *kind;
		struct pmu *pmu = tracing_pmu(backend, &events[i], &kind);

		if (!pmu)
			continue;
		if (aux->kind) {
			error_set(error, EINVAL, "%s and %s both write hardware trace",
				  events[aux->event].name, events[i].name);
			error_remedy(error, "record one of them at a time");
			return -EINVAL;
		}
		if (backend_describe_pmu(backend, pmu))
			return fail_memory(error);
		*aux = (struct aux_recording){ .kind = kind, .event = i, .pmu = *pmu };
		aux->pmu.cpus = (struct cpu_list){ 0 };
	}
	return 0;
}

static int check_options(const struct sonde_recorder_options *options, const struct aux_kind *kind,
			 struct sonde_error *error)
{
	const struct {
		bool found;
		const char *option, *remedy;
	} refusals[] = {
		{ options->flags & SONDE_RECORD_SNAPSHOT && !kind->snapshot_unit_bytes, "-S",
		  "record all of it, or the ordinary samples of rb0000 with --overwrite" },
		{ options->flags & SONDE_RECORD_OVERWRITE, "--overwrite",
		  kind->snapshot_unit_bytes ? "use -S, which keeps only the latest trace"
					    : "leave it out, or record rb0000" },
		{ options->flags & SONDE_RECORD_OFF_CPU, "--off-cpu", "make a recording for each" },
		{ options->flags & SONDE_RECORD_CLOCK, "-k",
		  "leave it out: the hardware's times convert only to the default clock" },
		{ options->max_overhead_percent > 0, "--max-overhead",
		  "leave it out: there is no rate that sonde could lower" },
		{ options->switch_size_bytes, "a size for --switch-output",
		  "switch on a signal or after a time, or stop with --max-size" },
	};

	for (size_t i = 0; i < COUNT_OF(refusals); i++) {
		if (!refusals[i].found)
			continue;
		error_set(error, EINVAL, "%s does not work with %s", refusals[i].option,
			  kind->pmu_name);
		error_remedy(error, "%s", refusals[i].remedy);
		return -EINVAL;
	}
	return 0;
}

static int check_without_trace(const struct plan *plan, struct sonde_error *error)
{
	if (!(plan->options->flags & SONDE_RECORD_SNAPSHOT))
		return 0;
	error_set(error, EINVAL, "-S takes snapshots of hardware trace, and no event writes any");
	error_remedy(error, "add -e cs_etm//, or keep the latest samples with --overwrite");
	return -EINVAL;
}

/* The event takes no samples, so only the fields that end its other records matter. */
static void drop_sample_fields(const struct plan *plan, const struct rig *rig, struct event *event)
{
	struct attr *attr = &event->attr;

	if (plan->options->call_graph && rig->list.all.count == 1)
		notify(plan->notifier, "%s takes no samples, so no stacks are recorded for it",
		       event->name);
	attr->sample_type &= SAMPLE_ID_FIELDS;
	attr->flags &= ~(ATTR_EXCLUDE_CALLCHAIN_KERNEL | ATTR_EXCLUDE_CALLCHAIN_USER);
	attr->sample_regs_user = attr->branch_sample_type = 0;
}

/* Decoders add events of their own, and match AUX records to areas by their CPU or thread. */
static void identify_records(struct rig *rig)
{
	for (size_t i = 0; i < rig->list.all.count; i++) {
		struct attr *attr = &rig->list.all.items[i].attr;

		attr->sample_type |= PERF_SAMPLE_IDENTIFIER;
		attr->sample_type |= rig->aux.per_cpu ? PERF_SAMPLE_CPU : 0;
		if (rig->aux.timeless)
			attr->sample_type &= ~(uint64_t)PERF_SAMPLE_TIME;
	}
}

int aux_plan_choose(const struct plan *plan, struct rig *rig, struct sonde_error *error)
{
	const struct sonde_recorder_options *options = plan->options;
	struct aux_recording *aux = &rig->aux;
	int result = find_event(plan->backend, rig, error);
	struct event *event;

	if (result || !aux->kind)
		return result ?: check_without_trace(plan, error);
	result = check_options(options, aux->kind, error);
	if (result)
		return result;
	event = &rig->list.all.items[aux->event];
	aux->per_cpu = !(options->flags & SONDE_RECORD_PER_THREAD) || plan->target->cpus_chosen ||
		       plan->target->kind == TARGET_CPUS;
	aux->running = rig->list.all.items[event->leader].attr.flags & ATTR_ENABLE_ON_EXEC;
	if (options->flags & SONDE_RECORD_SNAPSHOT)
		aux->snapshot_bytes =
			options->snapshot_bytes
				? ROUND_UP(options->snapshot_bytes, aux->kind->snapshot_unit_bytes)
				: UINT64_MAX;
	drop_sample_fields(plan, rig, event);
	result = aux->kind->configure(plan, aux, event, error);
	identify_records(rig);
	return result ?: aux->info.failed ? fail_memory(error) : 0;
}

static void add_header(struct buffer *records, uint32_t type, size_t body_bytes)
{
	uint8_t header[RECORD_HEADER_BYTES];

	record_put_header(header, type, 0, (uint16_t)(sizeof(header) + body_bytes));
	buffer_add(records, header, sizeof(header));
}

/* The kernel changes the page under a sequence count. */
static void add_time_conversion(const volatile struct perf_event_mmap_page *page,
				struct buffer *records)
{
	uint64_t words[5];
	uint8_t capabilities[sizeof(uint64_t)] = { 0 };
	uint32_t sequence;

	do {
		sequence = page->lock;
		atomic_thread_fence(memory_order_acquire);
		memcpy(words,
		       (uint64_t[]){ page->time_shift, page->time_mult, page->time_zero,
				     page->time_cycles, page->time_mask },
		       sizeof(words));
		capabilities[0] = page->cap_user_time_zero;
		capabilities[1] = page->cap_user_time_short;
		atomic_thread_fence(memory_order_acquire);
	} while (page->lock != sequence);
	if (!capabilities[0])
		return;
	add_header(records, RECORD_TIME_CONV, sizeof(words) + sizeof(capabilities));
	buffer_add(records, words, sizeof(words));
	buffer_add(records, capabilities, sizeof(capabilities));
}

int aux_plan_preamble(const struct rig *rig, struct buffer *records)
{
	const struct aux_recording *aux = &rig->aux;

	if (!aux->kind)
		return 0;
	add_time_conversion(rig->set.rings.items[0].ring.control, records);
	add_header(records, RECORD_AUXTRACE_INFO, 2 * sizeof(uint32_t) + aux->info.size_bytes);
	buffer_add_u32(records, aux->kind->info_type);
	buffer_add_u32(records, 0);
	buffer_add(records, aux->info.bytes, aux->info.size_bytes);
	return records->failed ? -ENOMEM : 0;
}

/* CoreSight: which CPUs can trace, which options their sources have, and AUXTRACE_INFO. */
#include "events/coresight.h"
#include "recorder/address_filter.h"
#include "recorder/aux_kind.h"
#include "recorder/cs_etm_options.h"

#define MAGIC_ETM3 0x3030303030303030U
#define MAGIC_ETM4 0x4040404040404040U
#define MAGIC_ETE 0x5050505050505050U

enum {
	AUXTRACE_TYPE_CS_ETM = 3,
	VERSION_WITH_IDS = 1,
	VERSION_WITH_ID_RECORDS = 2,
	FRAME_BYTES = 16,
	FIRST_LEGACY_ID = 0x10,
	LAST_TRACE_ID = 0x6f,
	PARAMETERS_MAX = 9,
	INFO_MAX_BYTES = RECORD_MAX_BYTES - 2 * RECORD_HEADER_BYTES,
};

static bool claims(const struct pmu *pmu, const struct event *event)
{
	return event->attr.type == pmu->type;
}

/* Returns NULL for the default. */
static const char *chosen_sink(const struct pmu *pmu, const struct attr *attr)
{
	uint64_t wanted = pmu_term_value(pmu, "sinkid", attr), id;
	const char *name;

	for (size_t i = 0; wanted && (name = cs_sink_at(pmu, i, &id)); i++) {
		if (id == wanted)
			return name;
	}
	return NULL;
}

static int explain_left_out(const struct plan *plan, const struct aux_recording *aux,
			    const struct cpu_list *left_out, const char *sink,
			    struct sonde_error *error)
{
	char cpus[128];

	if (!aux->pmu.cpus.count) {
		error_set(error, ENODEV, "none of these CPUs has a trace source with a path to %s",
			  sink ? sink : "a sink");
		error_remedy(error,
			     "'sonde doctor' shows the sources and the sinks that they reach");
		return -ENODEV;
	}
	cpu_list_print(left_out, cpus, sizeof(cpus));
	if (left_out->count)
		notify(plan->notifier, "what runs on CPU %s is not traced: there is no path to %s",
		       cpus, sink ? sink : "a sink");
	return 0;
}

/* The kernel accepts an event on a CPU without a path, and then traces nothing. */
static int choose_cpus(const struct plan *plan, struct aux_recording *aux, struct event *event,
		       struct sonde_error *error)
{
	const char *sink = chosen_sink(&aux->pmu, &event->attr);
	struct cpu_list left_out = { 0 };
	int result = 0;

	for (size_t i = 0; !result && i < plan->target->cpus.count; i++) {
		int cpu = plan->target->cpus.items[i];
		struct cpu_list *list =
			cs_source_reaches(&aux->pmu, cpu, sink) ? &aux->pmu.cpus : &left_out;

		if (!array_push(list, cpu))
			result = fail_memory(error);
	}
	if (!result)
		result = explain_left_out(plan, aux, &left_out, sink, error);
	array_free(&left_out);
	event->pmu = &aux->pmu;
	return result;
}

static int translate_filter(const struct plan *plan, struct aux_recording *aux, struct event *event,
			    struct sonde_error *error)
{
	const char *limit = pmu_value(&aux->pmu, PMU_FILES, "nr_addr_filters");
	size_t most = limit ? strtoul(limit, NULL, 10) : 0;
	struct address_filter_counts counts;
	int result;

	if (!event->filter)
		return 0;
	result = address_filter_translate(event->filter, plan->backend->root, &aux->filter, &counts,
					  error);
	if (result)
		return result;
	event->filter = (const char *)aux->filter.bytes;
	if (counts.ranges + counts.points > most) {
		error_set(error, EINVAL, "%s takes at most %zu address filters", CORESIGHT_PMU,
			  most);
		error_remedy(error,
			     "join neighbours into one range, as in 'filter first / last @ FILE'");
	} else if (counts.stopping_ranges) {
		error_set(error, EINVAL, "CoreSight stops at an address, not in a range");
		error_remedy(error, "use 'start' and 'stop' in place of 'tracestop'");
	} else if (counts.ranges && counts.points) {
		error_set(error, EINVAL, "CoreSight cannot mix ranges with start and stop");
		error_remedy(error, "use only 'filter', or only 'start' and 'stop'");
	} else if (counts.in_files && plan->target->kind == TARGET_CPUS) {
		error_set(error, EINVAL, "a filter in a file needs a process, not whole CPUs");
		error_remedy(error, "trace a command, or use -p, without -a and -C");
	} else {
		return 0;
	}
	return -EINVAL;
}

/* Returns zero if only the kernel's AUX_OUTPUT_HW_ID records will tell. */
static uint64_t trace_id(const struct pmu *pmu, int cpu)
{
	uint64_t id;

	if (!cs_source_read(pmu, cpu, "mgmt/trctraceid", &id) &&
	    !cs_source_read(pmu, cpu, "mgmt/etmtraceidr", &id))
		id = FIRST_LEGACY_ID + 2 * (uint64_t)cpu;
	return id <= LAST_TRACE_ID ? id : 0;
}

static void add_source(struct aux_recording *aux, const struct attr *attr, int cpu)
{
	static const char *const etm3_files[] = { "mgmt/etmccer", "mgmt/etmidr", NULL };
	static const char *const etm4_files[] = { "trcidr/trcidr0",	"trcidr/trcidr1",
						  "trcidr/trcidr2",	"trcidr/trcidr8",
						  "mgmt/trcauthstatus", NULL };
	const struct pmu *pmu = &aux->pmu;
	enum cs_source_kind kind = cs_source_kind(pmu, cpu);
	bool old = kind == CS_SOURCE_ETM3 || kind == CS_SOURCE_PTM;
	uint64_t values[PARAMETERS_MAX] = { cs_etm_control_register(pmu, attr, old),
					    trace_id(pmu, cpu) };
	size_t count = 2;

	for (const char *const *file = old ? etm3_files : etm4_files; *file; file++)
		cs_source_read(pmu, cpu, *file, &values[count++]);
	if (kind == CS_SOURCE_ETE)
		cs_source_read(pmu, cpu, "mgmt/trcdevarch", &values[count++]);
	if (!old && cs_source_read(pmu, cpu, "ts_source", &values[count]))
		count++;
	if (old)
		buffer_add_u64(&aux->info, MAGIC_ETM3);
	else
		buffer_add_u64(&aux->info, kind == CS_SOURCE_ETE ? MAGIC_ETE : MAGIC_ETM4);
	buffer_add_u64(&aux->info, (uint64_t)cpu);
	buffer_add_u64(&aux->info, count);
	buffer_add(&aux->info, values, count * sizeof(*values));
}

/* perf 6.1 reads version 1 at most. Later readers prefer the ID records in either version. */
static int describe(struct aux_recording *aux, const struct attr *attr, struct sonde_error *error)
{
	const struct cpu_list *cpus = &aux->pmu.cpus;
	uint64_t version = VERSION_WITH_IDS;

	for (size_t i = 0; i < cpus->count; i++) {
		if (!trace_id(&aux->pmu, cpus->items[i]))
			version = VERSION_WITH_ID_RECORDS;
	}
	buffer_add_u64(&aux->info, version);
	buffer_add_u64(&aux->info, (uint64_t)aux->pmu.type << 32 | cpus->count);
	buffer_add_u64(&aux->info, aux->snapshot_bytes != 0);
	for (size_t i = 0; i < cpus->count; i++)
		add_source(aux, attr, cpus->items[i]);
	if (aux->info.size_bytes <= INFO_MAX_BYTES)
		return 0;
	error_set(error, EINVAL, "a recording cannot describe %zu trace sources", cpus->count);
	error_remedy(error, "choose fewer CPUs with -C");
	return -EINVAL;
}

static int configure(const struct plan *plan, struct aux_recording *aux, struct event *event,
		     struct sonde_error *error)
{
	int result = translate_filter(plan, aux, event, error) ?: choose_cpus(plan, aux, event, error)
			     ?: cs_etm_settle_options(&aux->pmu, event, aux->per_cpu,
						      plan->notifier, error);

	event->attr.flags &= ~ATTR_FREQ;
	event->attr.sample_period = 1;
	aux->wants_switches = aux->per_cpu;
	/* When records have times, perf 6.1 decodes nothing until it finds one in the trace. */
	aux->timeless = !aux->per_cpu && !pmu_term_value(&aux->pmu, "timestamp", &event->attr);
	return result ?: describe(aux, &event->attr, error);
}

const struct aux_kind aux_kind_cs_etm = {
	.pmu_name = CORESIGHT_PMU,
	.info_type = AUXTRACE_TYPE_CS_ETM,
	.snapshot_unit_bytes = FRAME_BYTES,
	.claims = claims,
	.configure = configure,
};

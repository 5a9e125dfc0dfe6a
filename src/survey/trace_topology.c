#include "survey/trace_topology.h"

#include "events/coresight.h"

int trace_topology_find(struct backend *backend, struct trace_topology *topology)
{
	int result = backend_list_pmus(backend);

	*topology = (struct trace_topology){ 0 };
	for (size_t i = 0; !result && i < backend->pmus.all.count; i++) {
		struct pmu *pmu = &backend->pmus.all.items[i];

		if (strcmp(pmu->name, CORESIGHT_PMU) != 0)
			continue;
		topology->pmu = pmu;
		result = backend_describe_pmu(backend, pmu)
				 ?: backend->ops->cpus(backend, &topology->cpus);
	}
	return result;
}

bool trace_topology_is_usable(const struct trace_topology *topology)
{
	for (size_t i = 0; i < topology->cpus.count; i++) {
		if (cs_source_reaches(topology->pmu, topology->cpus.items[i], NULL))
			return true;
	}
	return false;
}

typedef bool cpu_test_fn(const struct pmu *pmu, int cpu, const char *word);

static bool is_of_kind(const struct pmu *pmu, int cpu, const char *kind)
{
	return !strcmp(cs_source_kind_name(cs_source_kind(pmu, cpu)), kind);
}

static bool is_cut_off(const struct pmu *pmu, int cpu, const char *unused)
{
	(void)unused;
	return cs_source_kind(pmu, cpu) != CS_SOURCE_NONE && !cs_source_reaches(pmu, cpu, NULL);
}

/* Writes the CPUs that pass a test. Returns false if there are none. */
static bool print_cpus(const struct trace_topology *topology, cpu_test_fn *test, const char *word,
		       char *text, size_t size_bytes)
{
	struct cpu_list passed = { 0 };

	for (size_t i = 0; i < topology->cpus.count; i++) {
		int cpu = topology->cpus.items[i];

		if (test(topology->pmu, cpu, word) && !array_push(&passed, cpu))
			break;
	}
	cpu_list_print(&passed, text, size_bytes);
	array_free(&passed);
	return text[0];
}

void trace_topology_print_sources(const struct trace_topology *topology, struct buffer *text)
{
	const char *separator = "";
	char cpus[256];

	for (int kind = CS_SOURCE_ETE; kind >= CS_SOURCE_NONE; kind--) {
		const char *name = cs_source_kind_name((enum cs_source_kind)kind);

		if (!print_cpus(topology, is_of_kind, name, cpus, sizeof(cpus)))
			continue;
		buffer_printf(text, "%s%s on CPU %s", separator, name, cpus);
		separator = "; ";
	}
	if (print_cpus(topology, is_cut_off, NULL, cpus, sizeof(cpus)))
		buffer_printf(text, "; no path to a sink from CPU %s", cpus);
}

void trace_topology_print_sink(const struct trace_topology *topology, const char *sink,
			       struct buffer *text)
{
	char cpus[256];

	if (print_cpus(topology, cs_source_reaches, sink, cpus, sizeof(cpus)))
		buffer_printf(text, "sink %s, for CPU %s", sink, cpus);
	else
		buffer_printf(text, "sink %s, which no CPU reaches", sink);
}

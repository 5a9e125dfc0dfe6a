#include "drivers/coresight/terms.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/buffer.h"

#define SINK_ID_MASK UINT32_MAX

_Static_assert(CORE_FILTERS_MAX <= CS_FILTERS_MAX, "an event's filters fit in a configuration");

/* The bits of attr.config are the kernel's. */
static const struct {
	const char *name;
	unsigned int bit;
	enum cs_feature feature;
} switches[] = {
	{ "branch_broadcast", 8, CS_BRANCH_BROADCAST },
	{ "cycacc", 12, CS_CYCLE_COUNTS },
	{ "contextid", 14, CS_CONTEXT_IDS },
	{ "contextid1", 14, CS_CONTEXT_IDS },
	{ "contextid2", 15, CS_EL2_CONTEXT_IDS },
	{ "timestamp", 28, CS_TIMESTAMPS },
	{ "retstack", 29, CS_RETURN_STACK },
};

uint32_t cs_terms_sink_id(const struct cs_etr *sink)
{
	uint32_t hash = 2166136261U; /* FNV-1a */

	for (const char *at = sink->device.name; *at; at++)
		hash = (hash ^ (uint8_t)*at) * 16777619U;
	return hash ? hash : 1;
}

static int add_number(struct pmu *description, const char *folder, const char *name, uint32_t value)
{
	char path[2 * CS_NAME_BYTES], text[16];

	snprintf(path, sizeof(path), "%s/%s", folder, name);
	snprintf(text, sizeof(text), "0x%" PRIx32, value);
	return pmu_add_entry(description, PMU_FILES, path, text);
}

static int add_reachable_sinks(const struct cs_system *system, struct cs_source *source,
			       struct pmu *description)
{
	struct buffer names = { 0 };
	struct cs_path path;
	char file[32];
	int result;

	for (struct cs_etr *sink = NULL; (sink = cs_system_next_sink(system, sink));) {
		if (cs_path_find(source, sink, &path))
			buffer_printf(&names, "%s%s", names.bytes ? " " : "", sink->device.name);
	}
	snprintf(file, sizeof(file), "cpu%d/sinks", source->cpu);
	result = names.failed ? -ENOMEM
			      : pmu_add_entry(description, PMU_FILES, file,
					      names.bytes ? (const char *)names.bytes : "");
	buffer_free(&names);
	return result;
}

static int describe_source(const struct cs_system *system, struct cs_source *source,
			   struct pmu *description)
{
	char folder[16];
	int result = add_reachable_sinks(system, source, description);

	snprintf(folder, sizeof(folder), "cpu%d", source->cpu);
	for (const struct cs_id_register *id = source->ids; id->path && !result; id++)
		result = add_number(description, folder, id->path, id->value);
	return result;
}

static int describe_paths(const struct cs_system *system, struct cs_source *source,
			  struct pmu *description)
{
	struct buffer names = { 0 };
	struct cs_path path;
	char key[32];
	int result;

	buffer_printf(&names, "%s", "");
	for (struct cs_etr *sink = NULL; (sink = cs_system_next_sink(system, sink));) {
		if (cs_path_find(source, sink, &path))
			buffer_printf(&names, "%s ", sink->device.name);
	}
	snprintf(key, sizeof(key), "cpu%d/sinks", source->cpu);
	result = names.failed
			 ? -ENOMEM
			 : pmu_add_entry(description, PMU_FILES, key, (const char *)names.bytes);
	buffer_free(&names);
	return result;
}

int cs_terms_describe(const struct cs_system *system, struct pmu *description)
{
	char text[16];
	int failed = 0;

	for (size_t i = 0; i < COUNT_OF(switches); i++) {
		snprintf(text, sizeof(text), "config:%u", switches[i].bit);
		failed |= pmu_add_entry(description, PMU_FORMATS, switches[i].name, text);
	}
	failed |= pmu_add_entry(description, PMU_FORMATS, "sinkid", "config2:0-31");
	failed |= pmu_add_entry(description, PMU_FORMATS, "cc_threshold", "config3:0-11");
	failed |= pmu_add_entry(description, PMU_CAPS, "contextid_bytes", "4");
	snprintf(text, sizeof(text), "%d", CORE_FILTERS_MAX);
	failed |= pmu_add_entry(description, PMU_FILES, "nr_addr_filters", text);
	for (struct cs_etr *sink = NULL; (sink = cs_system_next_sink(system, sink));)
		failed |=
			add_number(description, "sinks", sink->device.name, cs_terms_sink_id(sink));
	for (int cpu = 0; cpu < system->cpu_count; cpu++) {
		if (system->cpus[cpu].source)
			failed |= describe_source(system, system->cpus[cpu].source, description)
					  ?: describe_paths(system, system->cpus[cpu].source,
							    description);
	}
	return failed ? -ENOMEM : 0;
}

int cs_terms_parse(const struct cs_system *system, const struct attr *attr,
		   struct cs_config *config, struct cs_etr **sink, struct cs_fault *fault)
{
	uint64_t unknown = attr->config;

	*config = (struct cs_config){ .cycle_threshold = attr->config3,
				      .exclude_user = attr->flags & ATTR_EXCLUDE_USER,
				      .exclude_kernel = attr->flags & ATTR_EXCLUDE_KERNEL };
	for (size_t i = 0; i < COUNT_OF(switches); i++) {
		uint64_t mask = UINT64_C(1) << switches[i].bit;

		config->features |= attr->config & mask ? switches[i].feature : 0;
		unknown &= ~mask;
	}
	if (unknown || attr->config1 || attr->config2 > SINK_ID_MASK)
		return cs_fail(fault, EOPNOTSUPP, NULL, "cs_etm has no such option",
			       "use only the terms that 'sonde list' shows for it");
	*sink = NULL;
	if (!attr->config2)
		return 0;
	while ((*sink = cs_system_next_sink(system, *sink))) {
		if (cs_terms_sink_id(*sink) == attr->config2)
			return 0;
	}
	return cs_fail(fault, EINVAL, NULL, "no sink has that ID",
		       "name one of the sinks that 'sonde list' shows, as in cs_etm/@NAME/");
}

void cs_terms_add_filters(const struct core_filters *filters, struct cs_config *config)
{
	static const enum cs_filter_kind kinds[] = { [CORE_FILTER_RANGE] = CS_FILTER_RANGE,
						     [CORE_FILTER_START] = CS_FILTER_START,
						     [CORE_FILTER_STOP] = CS_FILTER_STOP };

	config->filter_count = filters ? filters->count : 0;
	for (size_t i = 0; i < config->filter_count; i++) {
		const struct core_filter *given = &filters->items[i];
		struct cs_filter *filter = &config->filters[i];

		/* Until its file is mapped, a filter lies at address zero, where nothing runs. */
		filter->kind = kinds[given->action];
		filter->address = given->placed ? given->start : 0;
		filter->size_bytes = given->size_bytes != 0;
		if (given->placed && given->size_bytes)
			filter->size_bytes = given->placed_bytes;
	}
	config->stopped = cs_config_has(config, CS_FILTER_START);
}

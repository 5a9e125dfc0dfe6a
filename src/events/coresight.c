#include "events/coresight.h"

#include <stdio.h>

#define SINK_FOLDER "sinks/"

enum {
	DEVARCH_ARCHID_MASK = 0xffff,
	DEVARCH_ARCHID_ETE = 0x5a13,
	ETMIDR_MAJOR_SHIFT = 8,
	ETMIDR_MAJOR_MASK = 0xf,
	ETMIDR_MAJOR_PTM = 3,
};

static const char *source_file(const struct pmu *pmu, int cpu, const char *file)
{
	char path[64];

	snprintf(path, sizeof(path), "cpu%d/%s", cpu, file);
	return pmu_value(pmu, PMU_FILES, path);
}

bool cs_source_read(const struct pmu *pmu, int cpu, const char *file, uint64_t *value)
{
	const char *text = source_file(pmu, cpu, file);

	*value = text ? strtoull(text, NULL, 0) : 0;
	return text;
}

enum cs_source_kind cs_source_kind(const struct pmu *pmu, int cpu)
{
	uint64_t value;

	if (cs_source_read(pmu, cpu, "trcidr/trcidr0", &value)) {
		cs_source_read(pmu, cpu, "mgmt/trcdevarch", &value);
		return (value & DEVARCH_ARCHID_MASK) == DEVARCH_ARCHID_ETE ? CS_SOURCE_ETE
									   : CS_SOURCE_ETM4;
	}
	if (!cs_source_read(pmu, cpu, "mgmt/etmidr", &value))
		return CS_SOURCE_NONE;
	return (value >> ETMIDR_MAJOR_SHIFT & ETMIDR_MAJOR_MASK) == ETMIDR_MAJOR_PTM
		       ? CS_SOURCE_PTM
		       : CS_SOURCE_ETM3;
}

const char *cs_source_kind_name(enum cs_source_kind kind)
{
	static const char *const names[] = {
		[CS_SOURCE_NONE] = "no source", [CS_SOURCE_ETM3] = "ETMv3", [CS_SOURCE_PTM] = "PTM",
		[CS_SOURCE_ETM4] = "ETMv4",	[CS_SOURCE_ETE] = "ETE",
	};

	return names[kind];
}

static bool has_word(const char *words, const char *word)
{
	while (*words) {
		size_t length = strcspn(words, " ");

		if (length == strlen(word) && !strncmp(words, word, length))
			return true;
		words += length + (words[length] != '\0');
	}
	return false;
}

bool cs_source_reaches(const struct pmu *pmu, int cpu, const char *sink)
{
	const char *reached = source_file(pmu, cpu, "sinks");

	if (cs_source_kind(pmu, cpu) == CS_SOURCE_NONE)
		return false;
	return !reached || (sink ? has_word(reached, sink) : *reached);
}

const char *cs_sink_at(const struct pmu *pmu, size_t index, uint64_t *id)
{
	for (size_t i = 0; i < pmu->sections[PMU_FILES].count; i++) {
		const struct pmu_entry *entry = &pmu->sections[PMU_FILES].items[i];

		if (!strncmp(entry->name, SINK_FOLDER, strlen(SINK_FOLDER)) && !index--) {
			*id = strtoull(entry->value, NULL, 0);
			return entry->name + strlen(SINK_FOLDER);
		}
	}
	return NULL;
}

void cs_sinks_print(const struct pmu *pmu, struct buffer *text)
{
	const char *name;
	uint64_t id;

	for (size_t i = 0; (name = cs_sink_at(pmu, i, &id)); i++)
		buffer_printf(text, "%s%s", i ? ", " : "", name);
}

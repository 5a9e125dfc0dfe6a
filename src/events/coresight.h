/* What the cs_etm PMU says about its sources and sinks. The PMU has been described. */
#ifndef EVENTS_CORESIGHT_H
#define EVENTS_CORESIGHT_H

#include "base/buffer.h"
#include "events/pmu.h"

#define CORESIGHT_PMU "cs_etm"

enum cs_source_kind {
	CS_SOURCE_NONE,
	CS_SOURCE_ETM3,
	CS_SOURCE_PTM,
	CS_SOURCE_ETM4,
	CS_SOURCE_ETE,
};

/* Reads a file of a CPU's source, such as "trcidr/trcidr0". Returns false, and zero, without it. */
bool cs_source_read(const struct pmu *pmu, int cpu, const char *file, uint64_t *value);
enum cs_source_kind cs_source_kind(const struct pmu *pmu, int cpu);
const char *cs_source_kind_name(enum cs_source_kind kind);

/* Whether a CPU has a source whose trace can get to a sink, or with NULL to any. Where the PMU does
 * not show its connections, every source is taken to reach every sink. */
bool cs_source_reaches(const struct pmu *pmu, int cpu, const char *sink);

/* Returns the name of the sink with an index, and gives its ID. Returns NULL past the last. */
const char *cs_sink_at(const struct pmu *pmu, size_t index, uint64_t *id);
/* Adds their names to a text, with commas between them. */
void cs_sinks_print(const struct pmu *pmu, struct buffer *text);

#endif

/* A source of events, described in the terms of /sys/bus/event_source/devices. */
#ifndef EVENTS_PMU_H
#define EVENTS_PMU_H

#include "base/arena.h"
#include "events/cpus.h"
#include "wire/attr.h"

/* The folders of a PMU. */
enum pmu_section {
	PMU_FORMATS, /* "umask" is "config:8-15" */
	PMU_ALIASES, /* "tsc" is "event=0"; "NAME.scale" and "NAME.unit" go with an alias */
	PMU_CAPS,    /* "max_precise" is "3" */
	/* By path from the PMU's folder: "nr_addr_filters", "sinks/NAME", "cpuN/ts_source",
	 * "cpuN/trcidr/REGISTER" and "cpuN/mgmt/REGISTER". "cpuN/sinks" is no file: it names the
	 * sinks that the CPU's source is connected to, between spaces, and is absent if unknown. */
	PMU_FILES,
	PMU_SECTION_COUNT
};

struct pmu_entry {
	const char *name;
	const char *value;
};

struct pmu {
	const char *name;
	uint32_t type;
	bool in_cores; /* it is the PMU of one kind of core, and says which CPUs those are */
	/* The rest is filled in by backend_describe_pmu(). */
	bool described;
	struct cpu_list cpus; /* empty if it works on all */
	ARRAY(struct pmu_entry) sections[PMU_SECTION_COUNT];
	struct arena strings;
};

/* All zero is an empty list. */
struct pmu_list {
	ARRAY(struct pmu) all;
};

/* These copy their strings, and return 0 or -ENOMEM. */
int pmu_list_add(struct pmu_list *pmus, const char *name, uint32_t type);
int pmu_add_entry(struct pmu *pmu, enum pmu_section section, const char *name, const char *value);
void pmu_list_free(struct pmu_list *pmus);

/* Returns an entry's value, or NULL. Case does not matter. */
const char *pmu_value(const struct pmu *pmu, enum pmu_section section, const char *name);

/* Spreads a value over the bits that a format names. Returns 0, -EBADMSG for a malformed format,
 * or -ERANGE if the value is above *maximum. */
int pmu_format_store(const char *format, uint64_t value, struct attr *attr, uint64_t *maximum);
/* Returns what the attributes hold in a term of the PMU, or zero if it has no such term. */
uint64_t pmu_term_value(const struct pmu *pmu, const char *term, const struct attr *attr);

#endif

/* The cs_etm PMU: events own sources while they are scheduled, and sinks drain into AUX areas. */
#ifndef DRIVERS_CORESIGHT_PMU_H
#define DRIVERS_CORESIGHT_PMU_H

#include "core/pmu.h"
#include "drivers/coresight/system.h"

#define CS_PMU_NAME "cs_etm"

struct cs_pmu {
	struct core_pmu pmu;
	struct cs_system *system;
	struct cs_area *areas;
	struct cs_run *runs; /* by CPU */
	/* The last failure of a device as an event started or stopped. The event's reader sees it
	 * as an empty AUX record that is marked as truncated. */
	struct cs_fault fault;
};

/* Without the lock. The caller then adds `pmu` to the system's core. Returns 0 or -ENOMEM. */
int cs_pmu_init(struct cs_pmu *pmu, struct cs_system *system, uint32_t type);
void cs_pmu_release(struct cs_pmu *pmu);

/* A sink has no interrupt, so whoever can hold the program back calls this in its place, with the
 * lock. It drains the sink of the CPU's event if that is due, and wakes readers who are behind.
 * Returns how many bytes of frames the sink can now take without loss; SIZE_MAX if no event traces
 * there, or in snapshot mode. */
size_t cs_pmu_make_room(struct cs_pmu *pmu, int cpu, size_t wanted_bytes);

#endif

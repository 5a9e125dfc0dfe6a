/* What the files of the cpum_sf driver share. */
#ifndef DRIVERS_CPUM_SF_INTERNAL_H
#define DRIVERS_CPUM_SF_INTERNAL_H

#include "drivers/cpum_sf/buffer.h"
#include "drivers/cpum_sf/driver.h"

/* An event's pmu_data. */
struct sf_event {
	bool by_frequency; /* so a new period is in hertz too */
	bool diagnostic, full_blocks;
	uint64_t interval_cycles; /* what the next enabling of the PMU loads */
	size_t most_room_bytes;	  /* that its ring has had, which is about its size */
};

struct sf_cpu {
	struct core_event *event; /* from add() to remove() */
	bool started;
	struct sf_controls controls; /* with the interval of the entries in the buffer */
	struct sf_buffer buffer;
};

struct sf_driver {
	struct core_pmu pmu;
	struct sf_driver_options options;
	struct sf_information information; /* the same for every CPU */
	struct sf_cpu cpus[];
};

enum sf_reach {
	SF_REACH_FULL_BLOCKS,
	SF_REACH_ALL_ENTRIES,
	SF_REACH_THE_END, /* sampling has stopped: what cannot be handed over is lost */
};

/* Hands over the entries of a started CPU, as samples or as blocks of the AUX area. */
void sf_collect(const struct sf_driver *driver, struct sf_cpu *cpu, enum sf_reach reach);

#endif

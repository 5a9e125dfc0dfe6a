/* The s390 sampling facility as a PMU of the events core, named cpum_sf. docs/s390.md says how its
 * events behave. */
#ifndef DRIVERS_CPUM_SF_DRIVER_H
#define DRIVERS_CPUM_SF_DRIVER_H

#include "core/pmu.h"
#include "drivers/cpum_sf/facility.h"

/* In attr.config1: hand over only the blocks that the facility has filled. */
#define SF_FULL_BLOCKS 4U

struct sf_driver;

struct sf_driver_options {
	struct sf_facility *facility; /* outlives the driver, as does the ID */
	const char *cpu_id;	      /* such as "IBM,2964,400,N96" */
	int cpu_count;
	size_t blocks_per_cpu; /* at least 1 */
};

/* Without the core's lock. Adds the PMU to the core. Returns 0 or -ENOMEM. */
int sf_driver_new(struct core *core, const struct sf_driver_options *options,
		  struct sf_driver **made);
/* After every event has been closed. Accepts NULL. */
void sf_driver_free(struct sf_driver *driver);

/* The rest need the lock, and take the number of a CPU. */

/* The handler of a measurement alert, with its enum sf_alert bits. Hands over the full blocks. */
void sf_driver_alert(struct sf_driver *driver, int number, unsigned int causes);
/* Also hands over the ordinary samples of a block that is not full yet, unless the event wants full
 * blocks. A host calls it as often as it wants samples and their signals to be prompt. */
void sf_driver_poll(struct sf_driver *driver, int number);
/* Whether the reader has left too little room for what may come next. It has then been woken. */
bool sf_driver_lacks_room(struct sf_driver *driver, int number);

#endif

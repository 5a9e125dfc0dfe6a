/* The CoreSight devices of one machine, with their drivers. */
#ifndef DRIVERS_CORESIGHT_SYSTEM_H
#define DRIVERS_CORESIGHT_SYSTEM_H

#include "drivers/coresight/path.h"

/* What firmware would say about a device. */
struct cs_description {
	char name[CS_NAME_BYTES];
	enum cs_kind kind;
	uint64_t base;
	/* A replicator has two. That of a TMC-ETR is its CATU. */
	struct cs_wire {
		const struct cs_description *to; /* in the same array, or NULL */
		unsigned int port;
	} outputs[CS_OUTPUTS_MAX];

	/* A source */
	int cpu;
	uint8_t trace_id;

	/* A TMC-ETR */
	enum cs_buffer_kind preferred;
	bool behind_iommu;
	size_t buffer_bytes; /* zero for 1 MiB */
};

union cs_driver {
	struct cs_device device;
	struct cs_source source;
	struct cs_link link;
	struct cs_etr etr;
};

struct cs_system {
	struct core *core;
	union cs_driver *drivers; /* in the order of their descriptions */
	size_t count;
	struct cs_cpu {
		struct cs_source *source; /* or NULL */
		struct cs_path manual_path;
	} * cpus;
	int cpu_count;
};

/* Without the lock. Probes the devices, and writes to none. Core and bus outlive the system.
 * Returns 0, -EINVAL for a wrong description, -ENODEV or -ENOMEM. */
int cs_system_init(struct cs_system *system, struct core *core, struct cs_bus *bus,
		   const struct cs_description *descriptions, size_t count,
		   struct sonde_error *error);
/* Without the lock, once no event is left. Ends manual control. */
void cs_system_release(struct cs_system *system);

/* These return NULL if there is none. */
struct cs_source *cs_system_source(const struct cs_system *system, int cpu);
struct cs_etr *cs_system_sink(const struct cs_system *system, const char *name);
/* Steps through the sinks, starting from NULL. */
struct cs_etr *cs_system_next_sink(const struct cs_system *system, const struct cs_etr *sink);

#endif

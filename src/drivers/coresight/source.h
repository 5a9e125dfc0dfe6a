/* Trace sources: who owns one, and what it is asked to trace. */
#ifndef DRIVERS_CORESIGHT_SOURCE_H
#define DRIVERS_CORESIGHT_SOURCE_H

#include <stdatomic.h>

#include "drivers/coresight/device.h"

#define CS_FILTERS_MAX 8
#define CS_COMPARATOR_PAIRS_MAX 8
#define CS_COUNTERS_MAX 4
#define CS_ID_REGISTERS_MAX 8

enum cs_feature {
	CS_BRANCH_BROADCAST = 1 << 0,
	CS_CYCLE_COUNTS = 1 << 1,
	CS_CONTEXT_IDS = 1 << 2,
	CS_EL2_CONTEXT_IDS = 1 << 3,
	CS_TIMESTAMPS = 1 << 4,
	CS_RETURN_STACK = 1 << 5,
};

enum cs_filter_kind {
	CS_FILTER_RANGE,
	CS_FILTER_START,
	CS_FILTER_STOP,
};

struct cs_filter {
	enum cs_filter_kind kind;
	uint64_t address;
	uint64_t size_bytes; /* of a range */
};

/* All zero traces everything, with no options. */
struct cs_config {
	unsigned int features;
	uint64_t cycle_threshold; /* zero for the default */
	bool exclude_user, exclude_kernel;
	size_t filter_count;
	struct cs_filter filters[CS_FILTERS_MAX]; /* ranges, or starts and stops */
	bool stopped; /* the start/stop logic begins by waiting for a start address */
};

/* What a source's resources held when it was last disabled. */
struct cs_saved_state {
	bool stopped;
	uint32_t sequencer; /* ETMv3 and PTM */
	uint32_t counters[CS_COUNTERS_MAX];
};

/* A register that a decoder needs, with its path below the CPU's folder in sysfs. */
struct cs_id_register {
	const char *path;
	uint32_t value;
};

struct cs_source {
	struct cs_device device;
	const struct cs_source_ops *ops;
	int cpu;
	uint8_t trace_id;

	/* Found by probe(). */
	unsigned int features;
	unsigned int ranges_max, points_max; /* the latter for starts and stops together */
	unsigned int counter_count;
	uint64_t address_max;
	uint32_t cycle_threshold_min, cycle_threshold_max; /* zero if there is no threshold */
	struct cs_id_register ids[CS_ID_REGISTERS_MAX];	   /* up to one without a path */

	_Atomic enum cs_owner owner;
	struct cs_config config; /* of the present owner */
	struct cs_saved_state saved;
};

/* Each returns 0 or a negative errno. The last two find the device unlocked. */
struct cs_source_ops {
	int (*probe)(struct cs_source *source, struct cs_fault *fault);
	/* Claims and programs it. After a failure it is unclaimed and powered down. */
	int (*enable)(struct cs_source *source, struct cs_fault *fault);
	/* Does all of its work even if the device times out. */
	int (*disable)(struct cs_source *source, struct cs_fault *fault);
};

extern const struct cs_source_ops cs_etm3_ops, cs_etm4_ops;

/* Returns 0, -EOPNOTSUPP for what the hardware lacks, or -EINVAL. */
int cs_source_check(const struct cs_source *source, const struct cs_config *config,
		    struct cs_fault *fault);

/* Takes the source and starts it. `cpu` is the one on whose behalf the caller runs, since only a
 * CPU that is awake can program its source. Needs no lock. Returns 0, -EINVAL for the wrong CPU,
 * -EBUSY if it has an owner or is claimed, -ETIME, or an error of cs_source_check(). */
int cs_source_enable(struct cs_source *source, enum cs_owner owner, int cpu,
		     const struct cs_config *config, struct cs_fault *fault);
/* Stops it and gives it up. Returns 0, -EINVAL for the wrong CPU or owner, which changes nothing,
 * or -ETIME, after which it is given up all the same. */
int cs_source_disable(struct cs_source *source, enum cs_owner owner, int cpu,
		      struct cs_fault *fault);

static inline bool cs_config_has(const struct cs_config *config, enum cs_filter_kind kind)
{
	for (size_t i = 0; i < config->filter_count; i++) {
		if (config->filters[i].kind == kind)
			return true;
	}
	return false;
}

#endif

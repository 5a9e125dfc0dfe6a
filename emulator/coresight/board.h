/* An emulated CoreSight system: models of the devices, their drivers, and the cs_etm PMU.
 *
 *   etm0 .. etmN -> funnels -> replicator -> tmc_etr0 (flat, the default), tmc_etr1
 *                                            (scatter-gather), tmc_etr2 (behind a CATU)
 *
 * The models hold registers and move bytes. What a source says about a program comes from an
 * encoder, which follows struct etm_settings and pushes its packets here. Only making and freeing
 * a board are done without the core's lock. */
#ifndef EMULATOR_CORESIGHT_BOARD_H
#define EMULATOR_CORESIGHT_BOARD_H

#include "core/pmu.h"
#include "trace/config.h"

#define ETM_COMPARATORS_MAX 16
#define CORESIGHT_BOARD_CPUS_MAX 64

struct etm_range {
	uint64_t first, last; /* both included */
};

/* What a source's registers ask for. Only user mode is described, since only that is emulated. */
struct etm_settings {
	bool tracing; /* powered and enabled; if not, the rest is of the last run */
	uint8_t trace_id;
	/* For trace_config_from(), which gives the variant of the protocol. The ID registers are
	 * those of a Cortex-A53 (ETMv4), A7 (ETMv3.5) and A15 (PTM), with more comparators. */
	struct trace_registers registers;
	uint8_t context_id_bytes; /* 0 for none; the PMU asks for 4 */
	bool timestamps;
	bool cycle_counts;
	uint16_t cycle_threshold; /* ETMv4 */
	bool return_stack;
	bool branch_broadcast;
	uint32_t sync_period_bytes; /* 0 for never */

	/* An instruction is traced if `user`, `started` and etm_settings_cover() all hold. */
	bool user;
	bool filtered; /* false if `user` alone decides */
	bool include_all;
	uint8_t include_count, exclude_count, start_count, stop_count;
	struct etm_range includes[ETM_COMPARATORS_MAX / 2], excludes[ETM_COMPARATORS_MAX / 2];
	uint64_t starts[ETM_COMPARATORS_MAX], stops[ETM_COMPARATORS_MAX];
	/* The state of the start/stop logic, and the one member that the encoder writes: true
	 * before an instruction in `starts`, false after one in `stops`. The driver reads it back,
	 * so it follows a thread. */
	bool started;
};

static inline bool etm_ranges_hold(const struct etm_range *ranges, size_t count, uint64_t address)
{
	for (size_t i = 0; i < count; i++) {
		if (address >= ranges[i].first && address <= ranges[i].last)
			return true;
	}
	return false;
}

static inline bool etm_settings_cover(const struct etm_settings *settings, uint64_t address)
{
	return (settings->include_all ||
		etm_ranges_hold(settings->includes, settings->include_count, address)) &&
	       !etm_ranges_hold(settings->excludes, settings->exclude_count, address);
}

/* The listener may push bytes during any of these. */
enum etm_notice {
	/* The settings are new. The first packets, now or with the first block, are a full sync. */
	ETM_ENABLED,
	/* The sink is about to be drained while the source stays enabled. Push all that is held
	 * back. Later bytes land in another AUX record, so they start with a full sync. */
	ETM_FLUSHED,
	/* Push all that is held back. `tracing` is cleared after the call. */
	ETM_DISABLED,
};

typedef void etm_notice_fn(void *context, int cpu, enum etm_notice notice);

struct coresight_board_options {
	struct core *core;	      /* gets the PMU */
	enum trace_protocol protocol; /* TRACE_ETM4, TRACE_ETM3 or TRACE_PTM */
	int cpu_count;
	etm_notice_fn *notice; /* may be NULL */
	void *notice_context;
	size_t buffer_bytes;   /* the least that a sink's buffer has; zero for 1 MiB */
	uint64_t unwired_cpus; /* a bit for each whose source has no path to a sink */
};

struct coresight_board;

/* The PMU is described as in sysfs. CPU n has the trace ID 0x10 + 2n, which is in
 * "cpuN/mgmt/trctraceid" or "cpuN/mgmt/etmtraceidr"; with more than 48 CPUs the IDs are 1 + n.
 * Unlike the kernel's, the ETMv3 and PTM driver traces context IDs: the term `contextid` sets both
 * bits of ETMCR.ContextIDSize, and the cap "contextid_bytes" is 4 to say so.
 * Returns 0, -EINVAL or -ENOMEM. The board is freed after every event has been closed. */
int coresight_board_new(const struct coresight_board_options *options,
			struct coresight_board **made, struct sonde_error *error);
void coresight_board_free(struct coresight_board *board);

/* The pointer stays valid as long as the board. */
struct etm_settings *coresight_board_source(struct coresight_board *board, int cpu);

/* Sends a source's bytes through the funnels and the formatter into the buffer of its sink. They
 * are dropped where hardware would drop them. Long runs are faster, and waste less on IDs. */
void coresight_board_push(struct coresight_board *board, int cpu, const uint8_t *bytes,
			  size_t size_bytes);

/* How many bytes the source can push with nothing lost, in a few runs; SIZE_MAX if it is not
 * tracing, or if the buffer is meant to wrap (snapshots, manual control).
 *
 * If that would be less than `wanted_bytes`, the driver first drains the sink into an AUX area,
 * which sends ETM_FLUSHED to its sources. If it still is, the reader is woken. The answer can stay
 * below `wanted_bytes` for good, but with an idle reader it reaches 2 KiB. About 256 bytes for each
 * CPU are kept in hand, for flushes, exceptions and stops. */
size_t coresight_board_room(struct coresight_board *board, int cpu, size_t wanted_bytes);

/* Without the lock. Returns 0, or the last failure of a device as an event started or stopped. */
int coresight_board_fault(struct coresight_board *board, struct sonde_error *error);

/* The first programming that a model refused, as "DEVICE: why"; NULL if there was none. */
const char *coresight_board_refusal(const struct coresight_board *board);

#endif

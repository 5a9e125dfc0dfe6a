/* What a decoder must know about one trace source, derived from its registers. */
#ifndef TRACE_CONFIG_H
#define TRACE_CONFIG_H

#include <stdbool.h>
#include <stdint.h>

enum trace_protocol {
	TRACE_ETM3,
	TRACE_PTM,
	TRACE_ETM4,
	TRACE_ETE
};

/* Registers that were not recorded are zero. */
struct trace_registers {
	uint32_t cr, ccer, idr;				   /* ETMv3 and PTM */
	uint32_t configr, idr0, idr1, idr2, idr8, devarch; /* ETMv4 and ETE */
	bool m_profile;					   /* the core is a Cortex-M */
};

struct trace_config {
	enum trace_protocol protocol;
	uint8_t minor_version; /* the 5 of ETMv3.5; the revision of ETE */
	uint8_t context_id_bytes;
	uint8_t vmid_bytes;
	bool m_profile;
	bool return_stack;
	bool branch_broadcast;
	/* The caller's choice, not a register's. Where the code contradicts the trace, report the
	 * gap but walk on as OpenCSD does, although such instructions cannot have run. */
	bool trust_code;
	bool waits_are_waypoints; /* WFI and WFE have atoms */

	/* ETMv3 and PTM */
	bool cycle_accurate;
	bool alternative_branches;   /* the alternative encoding of branch addresses */
	bool barriers_are_waypoints; /* DMB and DSB have atoms */
	bool wide_timestamps;	     /* 64 bits instead of 48 */
	bool gray_timestamps;
	bool data_addresses;
	bool data_values;

	/* ETMv4 and ETE */
	bool cycle_counts_commit; /* TRCIDR0.COMMOPT is 0 */
	bool transaction_start_is_p0;
	bool conditional_tracing;
	uint32_t max_speculation; /* TRCIDR8.MAXSPEC */
};

/* ETE is ETMv4 with a few more packets. */
static inline bool trace_is_etm4(const struct trace_config *config)
{
	return config->protocol == TRACE_ETM4 || config->protocol == TRACE_ETE;
}

/* TRACE_ETM3 becomes TRACE_PTM where ETMIDR says so, since perf has one magic number for both. */
struct trace_config trace_config_from(enum trace_protocol protocol,
				      const struct trace_registers *registers);

/* "ETMv3", "PTM", "ETMv4" or "ETE". */
const char *trace_protocol_name(enum trace_protocol protocol);

#endif

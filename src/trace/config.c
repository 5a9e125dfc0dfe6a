#include "trace/config.h"

#include "base/array.h"
#include "trace/bits.h"

enum {
	ETMCR_DATA_VALUES = 2,
	ETMCR_DATA_ADDRESSES = 3,
	ETMCR_BRANCH_BROADCAST = 8,
	ETMCR_CYCLE_ACCURATE = 12,
	ETMCR_RETURN_STACK = 29,
	ETMIDR_ALTERNATIVE_BRANCHES = 20,
	ETMCCER_BARRIER_WAYPOINTS = 24,
	ETMCCER_BINARY_TIMESTAMPS = 28,
	ETMCCER_WIDE_TIMESTAMPS = 29,
	TRCCONFIGR_BB = 3,
	TRCCONFIGR_RS = 12,
	TRCIDR0_COMMOPT = 29,
	TRCIDR0_COMMTRANS = 30,
	TRCIDR2_WFXMODE = 31,
};

enum {
	PTM_MAJOR_VERSION = 3,
	VERSION_IS_IN_DEVARCH = 0xf
};

static void read_etm3(struct trace_config *config, const struct trace_registers *registers)
{
	static const uint8_t context_id_bytes[] = { 0, 1, 2, 4 };
	uint32_t cr = registers->cr, ccer = registers->ccer, idr = registers->idr;
	bool ptm = config->protocol == TRACE_PTM || bits_of(idr, 11, 8) == PTM_MAJOR_VERSION;

	config->protocol = ptm ? TRACE_PTM : TRACE_ETM3;
	config->minor_version = (uint8_t)bits_of(idr, 7, 4);
	config->context_id_bytes = context_id_bytes[bits_of(cr, 15, 14)];
	config->vmid_bytes = 1;
	config->branch_broadcast = bit_of(cr, ETMCR_BRANCH_BROADCAST);
	config->cycle_accurate = bit_of(cr, ETMCR_CYCLE_ACCURATE);
	config->wide_timestamps = bit_of(ccer, ETMCCER_WIDE_TIMESTAMPS);
	if (ptm) {
		config->alternative_branches = true;
		config->return_stack = bit_of(cr, ETMCR_RETURN_STACK);
		config->barriers_are_waypoints = bit_of(ccer, ETMCCER_BARRIER_WAYPOINTS);
		config->gray_timestamps = !bit_of(ccer, ETMCCER_BINARY_TIMESTAMPS);
	} else {
		config->alternative_branches =
			config->minor_version >= 4 && bit_of(idr, ETMIDR_ALTERNATIVE_BRANCHES);
		config->data_values = bit_of(cr, ETMCR_DATA_VALUES);
		config->data_addresses = bit_of(cr, ETMCR_DATA_ADDRESSES);
	}
}

static void read_etm4(struct trace_config *config, const struct trace_registers *registers)
{
	bool ete = config->protocol == TRACE_ETE ||
		   bits_of(registers->idr1, 11, 8) == VERSION_IS_IN_DEVARCH;

	config->protocol = ete ? TRACE_ETE : TRACE_ETM4;
	config->minor_version = (uint8_t)(ete ? bits_of(registers->devarch, 19, 16)
					      : bits_of(registers->idr1, 7, 4));
	config->context_id_bytes = (uint8_t)MIN(bits_of(registers->idr2, 9, 5), 4);
	config->vmid_bytes = (uint8_t)MIN(bits_of(registers->idr2, 14, 10), 4);
	config->return_stack = bit_of(registers->configr, TRCCONFIGR_RS);
	config->branch_broadcast = bit_of(registers->configr, TRCCONFIGR_BB);
	config->conditional_tracing = !ete && bits_of(registers->configr, 10, 8);
	config->data_addresses = !ete && bits_of(registers->configr, 2, 1);
	config->waits_are_waypoints = bit_of(registers->idr2, TRCIDR2_WFXMODE);
	config->cycle_counts_commit = !bit_of(registers->idr0, TRCIDR0_COMMOPT);
	config->transaction_start_is_p0 = !bit_of(registers->idr0, TRCIDR0_COMMTRANS);
	config->max_speculation = registers->idr8;
}

struct trace_config trace_config_from(enum trace_protocol protocol,
				      const struct trace_registers *registers)
{
	struct trace_config config = { .protocol = protocol, .m_profile = registers->m_profile };

	if (trace_is_etm4(&config))
		read_etm4(&config, registers);
	else
		read_etm3(&config, registers);
	return config;
}

const char *trace_protocol_name(enum trace_protocol protocol)
{
	static const char *const names[] = { "ETMv3", "PTM", "ETMv4", "ETE" };

	return names[protocol];
}

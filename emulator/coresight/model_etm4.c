/* ETMv4.0 as in a Cortex-A53, with 8 pairs of comparators. */
#include "drivers/coresight/etm4_registers.h"
#include "emulator/coresight/model.h"

static void reset(struct soc_model *model)
{
	SOC_REGISTER(model, TRCSTATR) = TRCSTATR_IDLE | TRCSTATR_PMSTABLE;
	SOC_REGISTER(model, TRCOSLSR) = TRCOSLSR_OSLK;
	SOC_REGISTER(model, TRCIDR0) = 0x28000ea1;
	SOC_REGISTER(model, TRCIDR1) = 0x4100f403;
	SOC_REGISTER(model, TRCIDR2) = 0x00000488;
	SOC_REGISTER(model, TRCIDR3) = 0x0d7b0004;
	SOC_REGISTER(model, TRCIDR4) = 0x11170008;
	SOC_REGISTER(model, TRCIDR5) = 0x28c7081e;
	SOC_REGISTER(model, CS_AUTHSTATUS) = 0xcc;
	SOC_REGISTER(model, CS_DEVARCH) = 0x47704a13;
}

static uint64_t comparator(const struct soc_model *model, unsigned int index)
{
	return soc_register_pair(model, TRCACVR(index), TRCACVR(index) + 4);
}

static bool matches_user(const struct soc_model *model, unsigned int index)
{
	uint32_t type = SOC_REGISTER(model, TRCACATR(index));

	return !(type & TRCACATR_TYPE) &&
	       !(cs_field_of(type, TRCACATR_EXLEVEL_NS) & TRC_EXLEVEL_EL0);
}

static const char *read_ranges(const struct soc_model *model, uint32_t field,
			       struct etm_range *ranges, uint8_t *count)
{
	uint32_t chosen = cs_field_of(SOC_REGISTER(model, TRCVIIECTLR), field);

	for (; chosen; chosen &= chosen - 1) {
		unsigned int low = 2 * (unsigned int)__builtin_ctz(chosen);
		struct etm_range range = { comparator(model, low), comparator(model, low + 1) };

		if (SOC_REGISTER(model, TRCACATR(low)) != SOC_REGISTER(model, TRCACATR(low + 1)))
			return "the comparators of a range differ in type";
		if (range.first > range.last)
			return "a range ends before it starts";
		if (matches_user(model, low))
			ranges[(*count)++] = range;
	}
	return NULL;
}

static void read_points(const struct soc_model *model, uint32_t field, uint64_t *points,
			uint8_t *count)
{
	uint32_t chosen = cs_field_of(SOC_REGISTER(model, TRCVISSCTLR), field);

	for (; chosen; chosen &= chosen - 1) {
		unsigned int index = (unsigned int)__builtin_ctz(chosen);

		if (matches_user(model, index))
			points[(*count)++] = comparator(model, index);
	}
}

static const char *check_options(const struct soc_model *model)
{
	uint32_t idr0 = SOC_REGISTER(model, TRCIDR0), idr2 = SOC_REGISTER(model, TRCIDR2);
	uint32_t config = SOC_REGISTER(model, TRCCONFIGR), period = SOC_REGISTER(model, TRCSYNCPR);
	uint32_t offered = CS_BIT(0) /* reserved, and one */ |
			   (idr0 & TRCIDR0_TRCBB ? TRCCONFIGR_BB : 0) |
			   (idr0 & TRCIDR0_TRCCCI ? TRCCONFIGR_CCI : 0) |
			   (idr0 & TRCIDR0_TSSIZE ? TRCCONFIGR_TS : 0) |
			   (idr0 & TRCIDR0_RETSTACK ? TRCCONFIGR_RS : 0) |
			   (idr2 & TRCIDR2_CIDSIZE ? TRCCONFIGR_CID : 0);

	if (config & ~offered)
		return "TRCCONFIGR asks for an option that it lacks";
	if (config & TRCCONFIGR_CCI &&
	    cs_field_of(SOC_REGISTER(model, TRCCCCTLR), TRCCCCTLR_THRESHOLD) <
		    cs_field_of(SOC_REGISTER(model, TRCIDR3), TRCIDR3_CCITMIN))
		return "the cycle threshold is below its minimum";
	if (period && (period < TRCSYNCPR_SHORTEST || period > TRCSYNCPR_LONGEST))
		return "the sync period is reserved";
	if (cs_field_of(SOC_REGISTER(model, TRCVICTLR), TRCVICTLR_EVENT) > TRC_RESOURCE_TRUE)
		return "TRCVICTLR names a resource that is not modelled";
	if (config & TRCCONFIGR_BB && SOC_REGISTER(model, TRCBBCTLR))
		return "broadcasting branches in ranges is not modelled";
	return NULL;
}

static struct etm_settings read_options(const struct soc_model *model)
{
	uint32_t config = SOC_REGISTER(model, TRCCONFIGR), view = SOC_REGISTER(model, TRCVICTLR);
	uint32_t period = cs_field_of(SOC_REGISTER(model, TRCSYNCPR), TRCSYNCPR_PERIOD);

	return (struct etm_settings){
		.trace_id = (uint8_t)SOC_REGISTER(model, TRCTRACEIDR),
		.registers = { .configr = config,
			       .idr0 = SOC_REGISTER(model, TRCIDR0),
			       .idr1 = SOC_REGISTER(model, TRCIDR1),
			       .idr2 = SOC_REGISTER(model, TRCIDR2),
			       .idr8 = SOC_REGISTER(model, TRCIDR8),
			       .devarch = SOC_REGISTER(model, CS_DEVARCH) },
		.context_id_bytes = config & TRCCONFIGR_CID ? sizeof(uint32_t) : 0,
		.timestamps = config & TRCCONFIGR_TS,
		.cycle_counts = config & TRCCONFIGR_CCI,
		.cycle_threshold =
			(uint16_t)cs_field_of(SOC_REGISTER(model, TRCCCCTLR), TRCCCCTLR_THRESHOLD),
		.return_stack = config & TRCCONFIGR_RS,
		.branch_broadcast = config & TRCCONFIGR_BB,
		.sync_period_bytes = period ? CS_BIT(period) : 0,
		.user = cs_field_of(view, TRCVICTLR_EVENT) == TRC_RESOURCE_TRUE &&
			!(cs_field_of(view, TRCVICTLR_EXLEVEL_NS) & TRC_EXLEVEL_EL0),
		.include_all = !(SOC_REGISTER(model, TRCVIIECTLR) & TRCVIIECTLR_INCLUDE),
		.started = view & TRCVICTLR_SSSTATUS,
	};
}

static const char *start(struct soc_model *model)
{
	struct etm_settings settings = read_options(model);
	const char *refusal = check_options(model);

	if (!refusal)
		refusal = read_ranges(model, TRCVIIECTLR_INCLUDE, settings.includes,
				      &settings.include_count);
	if (!refusal)
		refusal = read_ranges(model, TRCVIIECTLR_EXCLUDE, settings.excludes,
				      &settings.exclude_count);
	read_points(model, TRCVISSCTLR_START, settings.starts, &settings.start_count);
	read_points(model, TRCVISSCTLR_STOP, settings.stops, &settings.stop_count);
	return refusal ? refusal : soc_source_start(model, &settings);
}

static const char *write_control(struct soc_model *model, bool enabled)
{
	if (enabled && !model->etm.settings.tracing) {
		const char *refusal = SOC_REGISTER(model, TRCPDCR) & TRCPDCR_PU
					      ? start(model)
					      : "it was started without a request for power";

		if (refusal)
			return refusal;
	} else if (!enabled && model->etm.settings.tracing) {
		soc_source_stop(model);
		soc_set_bits(model, TRCVICTLR, TRCVICTLR_SSSTATUS, model->etm.settings.started);
	}
	soc_set_bits(model, TRCPRGCTLR, TRCPRGCTLR_EN, enabled);
	if (!model->stuck)
		soc_set_bits(model, TRCSTATR, TRCSTATR_IDLE | TRCSTATR_PMSTABLE, !enabled);
	return NULL;
}

static bool is_read_only(uint32_t offset)
{
	return offset == TRCSTATR || offset == TRCOSLSR ||
	       (offset >= TRCIDR8 && offset < TRCRSCTLR(TRC_RESOURCE_FIRST_FREE));
}

static const char *write_register(struct soc_model *model, uint32_t offset, uint32_t value)
{
	if (offset == TRCOSLAR) {
		soc_set_bits(model, TRCOSLSR, TRCOSLSR_OSLK, value & TRCOSLAR_OSLK);
		return NULL;
	}
	if (offset == TRCPDCR) {
		SOC_REGISTER(model, offset) = value & TRCPDCR_PU;
		return NULL;
	}
	if (is_read_only(offset))
		return "a read-only register was written";
	if (SOC_REGISTER(model, TRCOSLSR) & TRCOSLSR_OSLK)
		return "it was programmed under the OS lock";
	if (offset == TRCPRGCTLR)
		return write_control(model, value & TRCPRGCTLR_EN);
	if (model->etm.settings.tracing || !(SOC_REGISTER(model, TRCSTATR) & TRCSTATR_IDLE))
		return "it was programmed while it ran";
	SOC_REGISTER(model, offset) = value;
	return NULL;
}

const struct soc_model_ops soc_etm4_ops = { .reset = reset, .write = write_register };

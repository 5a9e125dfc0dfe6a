/* ETMv3.5 as in a Cortex-A7, and PTM 1.1 as in a Cortex-A15, each with 8 pairs of comparators. */
#include "drivers/coresight/etm3_registers.h"
#include "emulator/coresight/model.h"

static void reset(struct soc_model *model)
{
	SOC_REGISTER(model, ETMCR) = ETMCR_POWER_DOWN | ETMCR_PROGRAMMING;
	SOC_REGISTER(model, ETMSR) = ETMSR_PROGBIT;
	SOC_REGISTER(model, ETMOSLSR) = ETMOSLSR_LOCKED;
	SOC_REGISTER(model, ETMCCR) = 0x8d294008;
	SOC_REGISTER(model, ETMIDR) = model->etm.ptm ? 0x411cf312 : 0x410cf250;
	SOC_REGISTER(model, ETMCCER) = model->etm.ptm ? 0x34c01ac2 : 0x344008f2;
}

static bool matches_user(const struct soc_model *model, unsigned int comparator)
{
	uint32_t type = SOC_REGISTER(model, ETMACTR(comparator));
	uint32_t modes = type & ETMACTR_NONSECURE_USER;

	return cs_field_of(type, ETMACTR_ACCESS_TYPE) <= ETMACTR_EXECUTE &&
	       (!modes || modes == ETMACTR_NONSECURE_USER);
}

static const char *read_ranges(const struct soc_model *model, struct etm_settings *settings)
{
	uint32_t control = SOC_REGISTER(model, ETMTECR1);
	bool exclude = control & ETMTECR1_EXCLUDE;

	settings->include_all = exclude;
	for (unsigned int pair = 0; pair < ETM_COMPARATORS_MAX / 2; pair++) {
		uint32_t first = SOC_REGISTER(model, ETMACVR(2 * pair));
		uint32_t end = SOC_REGISTER(model, ETMACVR(2 * pair + 1));

		if (!(cs_field_of(control, ETMTECR1_RANGES) & CS_BIT(pair)))
			continue;
		if (SOC_REGISTER(model, ETMACTR(2 * pair)) !=
		    SOC_REGISTER(model, ETMACTR(2 * pair + 1)))
			return "the comparators of a range differ in type";
		if (first >= end || !matches_user(model, 2 * pair))
			continue;
		if (exclude)
			settings->excludes[settings->exclude_count++] =
				(struct etm_range){ first, end - 1 };
		else if (!first && end == UINT32_MAX)
			settings->include_all = true;
		else
			settings->includes[settings->include_count++] =
				(struct etm_range){ first, end - 1 };
	}
	return NULL;
}

static void read_points(const struct soc_model *model, struct etm_settings *settings)
{
	uint32_t points = SOC_REGISTER(model, ETMTSSCR);

	settings->started = true;
	if (!(SOC_REGISTER(model, ETMTECR1) & ETMTECR1_START_STOP))
		return;
	settings->started = SOC_REGISTER(model, ETMSR) & ETMSR_STARTED;
	for (unsigned int i = 0; i < ETM_COMPARATORS_MAX; i++) {
		uint32_t matched = matches_user(model, i) ? CS_BIT(i) : 0;

		if (cs_field_of(points, ETMTSSCR_START) & matched)
			settings->starts[settings->start_count++] = SOC_REGISTER(model, ETMACVR(i));
		if (cs_field_of(points, ETMTSSCR_STOP) & matched)
			settings->stops[settings->stop_count++] = SOC_REGISTER(model, ETMACVR(i));
	}
}

static const char *start(struct soc_model *model, uint32_t control)
{
	uint32_t ccer = SOC_REGISTER(model, ETMCCER), event = SOC_REGISTER(model, ETMTEEVR);
	struct etm_settings settings = {
		.trace_id = (uint8_t)SOC_REGISTER(model, ETMTRACEIDR),
		.registers = { .cr = control, .ccer = ccer, .idr = SOC_REGISTER(model, ETMIDR) },
		.context_id_bytes =
			(uint8_t)(1 << cs_field_of(control, ETMCR_CONTEXT_ID_SIZE) >> 1),
		.timestamps = control & ETMCR_TIMESTAMP,
		.cycle_counts = control & ETMCR_CYCLE_ACCURATE,
		.return_stack = control & ETMCR_RETURN_STACK,
		.branch_broadcast = control & ETMCR_BRANCH_OUTPUT,
		.sync_period_bytes = cs_field_of(SOC_REGISTER(model, ETMSYNCFR), ETMSYNCFR_BYTES),
		.user = event == ETM_EVENT_ALWAYS,
	};
	const char *refusal = read_ranges(model, &settings);

	if (refusal)
		return refusal;
	if ((settings.timestamps && !(ccer & ETMCCER_TIMESTAMPS)) ||
	    (settings.return_stack && !(ccer & ETMCCER_RETURN_STACK)))
		return "ETMCR asks for an option that it lacks";
	if (event != ETM_EVENT_ALWAYS && event != ETM_EVENT_NEVER)
		return "ETMTEEVR names a resource that is not modelled";
	read_points(model, &settings);
	return soc_source_start(model, &settings);
}

static const char *write_control(struct soc_model *model, uint32_t value)
{
	const uint32_t states = ETMCR_POWER_DOWN | ETMCR_PROGRAMMING;
	uint32_t old = SOC_REGISTER(model, ETMCR);
	bool runs = (value & (states | ETMCR_ETMEN)) == ETMCR_ETMEN;

	if ((old ^ value) & ~states && (old & states) != ETMCR_PROGRAMMING)
		return "ETMCR's options were changed outside programming mode";
	if (runs && SOC_REGISTER(model, ETMOSLSR) & ETMOSLSR_LOCKED)
		return "it was started under the OS lock";
	if (runs && !model->etm.settings.tracing) {
		const char *refusal = start(model, value);

		if (refusal)
			return refusal;
	} else if (!runs && model->etm.settings.tracing) {
		soc_source_stop(model);
		soc_set_bits(model, ETMSR, ETMSR_STARTED, model->etm.settings.started);
	}
	SOC_REGISTER(model, ETMCR) = value;
	if (!model->stuck)
		soc_set_bits(model, ETMSR, ETMSR_PROGBIT, value & ETMCR_PROGRAMMING);
	return NULL;
}

static const char *write_register(struct soc_model *model, uint32_t offset, uint32_t value)
{
	uint32_t control = SOC_REGISTER(model, ETMCR);

	switch (offset) {
	case ETMCR:
		return write_control(model, value);
	case ETMOSLAR:
		soc_set_bits(model, ETMOSLSR, ETMOSLSR_LOCKED, value == CS_LAR_KEY);
		return NULL;
	case ETMPDCR:
		SOC_REGISTER(model, offset) = value & ETMPDCR_POWER_UP;
		return NULL;
	case ETMCCR:
	case ETMIDR:
	case ETMCCER:
	case ETMOSLSR:
		return "a read-only register was written";
	default:
		break;
	}
	if (control & ETMCR_POWER_DOWN || !(SOC_REGISTER(model, ETMPDCR) & ETMPDCR_POWER_UP))
		return "it was programmed without power";
	if (SOC_REGISTER(model, ETMOSLSR) & ETMOSLSR_LOCKED)
		return "it was programmed under the OS lock";
	if (!(control & ETMCR_PROGRAMMING) || !(SOC_REGISTER(model, ETMSR) & ETMSR_PROGBIT))
		return "it was programmed while it ran";
	if (offset == ETMSR)
		soc_set_bits(model, ETMSR, ETMSR_STARTED, value & ETMSR_STARTED);
	else
		SOC_REGISTER(model, offset) = value;
	return NULL;
}

const struct soc_model_ops soc_etm3_ops = { .reset = reset, .write = write_register };

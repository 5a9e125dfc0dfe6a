/* The driver of ETMv4. */
#include "base/array.h"
#include "drivers/coresight/etm4_registers.h"
#include "drivers/coresight/source.h"

enum {
	SYNC_PERIOD_LOG = 12,
	DEFAULT_CYCLE_THRESHOLD = 256,
	TIMESTAMP_COUNTER = 0,
	TIMESTAMP_RESOURCE = TRC_RESOURCE_FIRST_FREE,
};

static const struct cs_flag idle = { TRCSTATR, TRCSTATR_IDLE, "TRCSTATR", "IDLE" };
static const struct cs_flag stable = { TRCSTATR, TRCSTATR_PMSTABLE, "TRCSTATR", "PMSTABLE" };

static unsigned int probe_features(const struct cs_source *source)
{
	const struct cs_device *device = &source->device;
	uint32_t idr0 = cs_read(device, TRCIDR0), idr2 = cs_read(device, TRCIDR2);
	bool can_time = source->counter_count && cs_read(device, TRCIDR4) & TRCIDR4_NUMRSPAIR;
	bool wide_vmid = cs_field_of(idr2, TRCIDR2_VMIDSIZE) == sizeof(uint32_t);

	return (idr0 & TRCIDR0_TRCBB ? CS_BRANCH_BROADCAST : 0) |
	       (idr0 & TRCIDR0_TRCCCI ? CS_CYCLE_COUNTS : 0) |
	       (idr2 & TRCIDR2_CIDSIZE ? CS_CONTEXT_IDS : 0) |
	       (idr2 & TRCIDR2_VMIDOPT && wide_vmid ? CS_EL2_CONTEXT_IDS : 0) |
	       (idr0 & TRCIDR0_TSSIZE && can_time ? CS_TIMESTAMPS : 0) |
	       (idr0 & TRCIDR0_RETSTACK ? CS_RETURN_STACK : 0);
}

static int probe(struct cs_source *source, struct cs_fault *fault)
{
	static const struct {
		const char *path;
		uint32_t offset;
	} ids[] = {
		{ "trcidr/trcidr0", TRCIDR0 },	   { "trcidr/trcidr1", TRCIDR1 },
		{ "trcidr/trcidr2", TRCIDR2 },	   { "trcidr/trcidr8", TRCIDR8 },
		{ "mgmt/trcdevarch", CS_DEVARCH }, { "mgmt/trcauthstatus", CS_AUTHSTATUS },
	};
	const struct cs_device *device = &source->device;
	unsigned int pairs = cs_field_of(cs_read(device, TRCIDR4), TRCIDR4_NUMACPAIRS);
	unsigned int counters = cs_field_of(cs_read(device, TRCIDR5), TRCIDR5_NUMCNTR);
	bool wide = cs_field_of(cs_read(device, TRCIDR2), TRCIDR2_IASIZE) == sizeof(uint64_t);

	if (cs_field_of(cs_read(device, TRCIDR1), TRCIDR1_TRCARCHMAJ) != 4)
		return cs_fail(fault, ENODEV, device, "it is not ETMv4", NULL);
	source->ranges_max = MIN(pairs, CS_COMPARATOR_PAIRS_MAX);
	source->points_max = 2 * source->ranges_max;
	source->counter_count = MIN(counters, CS_COUNTERS_MAX);
	source->address_max = wide ? UINT64_MAX : UINT32_MAX;
	source->cycle_threshold_min = cs_field_of(cs_read(device, TRCIDR3), TRCIDR3_CCITMIN);
	source->cycle_threshold_max = TRCCCCTLR_THRESHOLD;
	source->features = probe_features(source);
	for (size_t i = 0; i < COUNT_OF(ids); i++)
		source->ids[i] =
			(struct cs_id_register){ ids[i].path, cs_read(device, ids[i].offset) };
	source->ids[COUNT_OF(ids)] = (struct cs_id_register){ "mgmt/trctraceid", source->trace_id };
	return 0;
}

static void program_options(const struct cs_source *source)
{
	const struct cs_device *device = &source->device;
	unsigned int features = source->config.features;
	uint32_t threshold = (uint32_t)source->config.cycle_threshold;

	cs_write(
		device, TRCCONFIGR,
		(features & CS_BRANCH_BROADCAST ? TRCCONFIGR_BB : 0) |
			(features & CS_CYCLE_COUNTS ? TRCCONFIGR_CCI : 0) |
			(features & CS_CONTEXT_IDS ? TRCCONFIGR_CID : 0) |
			(features & CS_EL2_CONTEXT_IDS ? TRCCONFIGR_VMID | TRCCONFIGR_VMIDOPT : 0) |
			(features & CS_TIMESTAMPS ? TRCCONFIGR_TS : 0) |
			(features & CS_RETURN_STACK ? TRCCONFIGR_RS : 0));
	cs_write(device, TRCEVENTCTL0R, 0);
	cs_write(device, TRCEVENTCTL1R, 0);
	cs_write(device, TRCSTALLCTLR, 0);
	cs_write(device, TRCSYNCPR, SYNC_PERIOD_LOG);
	if (!threshold)
		threshold = DEFAULT_CYCLE_THRESHOLD;
	cs_write(device, TRCCCCTLR, MAX(threshold, source->cycle_threshold_min));
	cs_write(device, TRCBBCTLR, 0);
	cs_write(device, TRCTRACEIDR, source->trace_id);
}

/* A counter that runs out on every cycle asks for timestamps as often as the unit will give them.
 */
static void program_timestamps(const struct cs_source *source)
{
	const struct cs_device *device = &source->device;
	bool wanted = source->config.features & CS_TIMESTAMPS;
	uint32_t always = cs_field(TRCCNTCTLR_CNTEVENT, TRC_RESOURCE_TRUE) | TRCCNTCTLR_RLDSELF;

	for (unsigned int i = 0; i < source->counter_count; i++) {
		bool used = wanted && i == TIMESTAMP_COUNTER;

		cs_write(device, TRCCNTRLDVR(i), used);
		cs_write(device, TRCCNTVR(i), used);
		cs_write(device, TRCCNTCTLR(i), used ? always : 0);
	}
	if (wanted)
		cs_write(device, TRCRSCTLR(TIMESTAMP_RESOURCE),
			 cs_field(TRCRSCTLR_GROUP, TRC_GROUP_COUNTERS) |
				 cs_field(TRCRSCTLR_SELECT, CS_BIT(TIMESTAMP_COUNTER)));
	cs_write(device, TRCTSCTLR, wanted ? TIMESTAMP_RESOURCE : 0);
}

static void set_comparator(const struct cs_device *device, unsigned int index, uint64_t address,
			   uint32_t excluded_levels)
{
	cs_write_pair(device, TRCACVR(index), TRCACVR(index) + 4, address);
	cs_write_pair(device, TRCACATR(index), TRCACATR(index) + 4,
		      cs_field(TRCACATR_EXLEVEL_NS, excluded_levels));
}

static void program_filters(const struct cs_source *source)
{
	const struct cs_config *config = &source->config;
	const struct cs_device *device = &source->device;
	uint32_t levels = (config->exclude_user ? TRC_EXLEVEL_EL0 : 0) |
			  (config->exclude_kernel ? TRC_EXLEVEL_EL1 | TRC_EXLEVEL_EL2 : 0);
	uint32_t ranges = 0, points = 0;

	for (unsigned int i = 0; i < source->points_max; i++)
		set_comparator(device, i, 0, 0);
	for (unsigned int i = 0; i < config->filter_count; i++) {
		const struct cs_filter *filter = &config->filters[i];
		uint32_t role =
			filter->kind == CS_FILTER_START ? TRCVISSCTLR_START : TRCVISSCTLR_STOP;

		if (filter->kind == CS_FILTER_RANGE) {
			/* A range includes its second address. */
			set_comparator(device, 2 * i, filter->address, levels);
			set_comparator(device, 2 * i + 1, filter->address + filter->size_bytes - 1,
				       levels);
			ranges |= CS_BIT(i);
		} else {
			set_comparator(device, i, filter->address, levels);
			points |= cs_field(role, CS_BIT(i));
		}
	}
	cs_write(device, TRCVIIECTLR, cs_field(TRCVIIECTLR_INCLUDE, ranges));
	cs_write(device, TRCVISSCTLR, points);
	cs_write(device, TRCVICTLR,
		 cs_field(TRCVICTLR_EVENT, TRC_RESOURCE_TRUE) |
			 cs_field(TRCVICTLR_EXLEVEL_NS, levels) |
			 (points && config->stopped ? 0 : TRCVICTLR_SSSTATUS));
}

static void power_down(const struct cs_device *device)
{
	cs_modify(device, TRCPDCR, TRCPDCR_PU, 0);
	cs_write(device, TRCPRGCTLR, 0);
}

static int enable(struct cs_source *source, struct cs_fault *fault)
{
	const struct cs_device *device = &source->device;
	int result;

	cs_write(device, TRCOSLAR, 0);
	result = cs_claim(device, fault);
	if (result)
		return result;
	cs_write(device, TRCPRGCTLR, 0);
	result = cs_await(device, &idle, true, fault);
	if (!result) {
		program_options(source);
		program_timestamps(source);
		program_filters(source);
		cs_modify(device, TRCPDCR, 0, TRCPDCR_PU);
		cs_write(device, TRCPRGCTLR, TRCPRGCTLR_EN);
		result = cs_await(device, &idle, false, fault);
	}
	if (result) {
		power_down(device);
		cs_disclaim(device);
	}
	return result;
}

static int disable(struct cs_source *source, struct cs_fault *fault)
{
	const struct cs_device *device = &source->device;
	int result;

	power_down(device);
	result = cs_await(device, &stable, true, fault);
	source->saved.stopped = !(cs_read(device, TRCVICTLR) & TRCVICTLR_SSSTATUS);
	for (unsigned int i = 0; i < source->counter_count; i++)
		source->saved.counters[i] = cs_read(device, TRCCNTVR(i));
	cs_disclaim(device);
	return result;
}

const struct cs_source_ops cs_etm4_ops = { probe, enable, disable };

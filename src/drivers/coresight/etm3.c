/* The driver of ETMv3 and PTM, which have one programming model. */
#include "base/array.h"
#include "drivers/coresight/etm3_registers.h"
#include "drivers/coresight/source.h"

enum {
	SYNC_PERIOD_BYTES = 1024,
	/* Without ranges, the first pair of comparators filters by privilege. */
	FIRST_POINT_COMPARATOR = 2,
};

static const struct cs_flag progbit = { ETMSR, ETMSR_PROGBIT, "ETMSR", "ProgBit" };

static unsigned int count_of(const struct cs_device *device, uint32_t field, unsigned int most)
{
	unsigned int count = cs_field_of(cs_read(device, ETMCCR), field);

	return MIN(count, most);
}

static int probe(struct cs_source *source, struct cs_fault *fault)
{
	const struct cs_device *device = &source->device;
	uint32_t idr = cs_read(device, ETMIDR), ccer = cs_read(device, ETMCCER);
	uint32_t version = cs_field_of(idr, ETMIDR_VERSION);
	unsigned int pairs = count_of(device, ETMCCR_COMPARATOR_PAIRS, CS_COMPARATOR_PAIRS_MAX);

	if (version != ETMIDR_ETM3_3 && version != ETMIDR_ETM3_5 && version != ETMIDR_PTM1_0 &&
	    version != ETMIDR_PTM1_1)
		return cs_fail(fault, ENODEV, device, "it is not ETMv3.3, ETMv3.5 or PTM", NULL);
	if (!pairs)
		return cs_fail(fault, ENODEV, device, "it has no address comparators", NULL);
	source->features = CS_BRANCH_BROADCAST | CS_CYCLE_COUNTS | CS_CONTEXT_IDS |
			   (ccer & ETMCCER_TIMESTAMPS ? CS_TIMESTAMPS : 0) |
			   (ccer & ETMCCER_RETURN_STACK ? CS_RETURN_STACK : 0);
	source->ranges_max = pairs;
	source->points_max = 2 * pairs - FIRST_POINT_COMPARATOR;
	source->counter_count = count_of(device, ETMCCR_COUNTERS, CS_COUNTERS_MAX);
	/* A range ends before its second address, so it cannot hold the last. */
	source->address_max = UINT32_MAX - 1;
	source->ids[0] = (struct cs_id_register){ "mgmt/etmidr", idr };
	source->ids[1] = (struct cs_id_register){ "mgmt/etmccer", ccer };
	source->ids[2] = (struct cs_id_register){ "mgmt/etmccr", cs_read(device, ETMCCR) };
	source->ids[3] = (struct cs_id_register){ "mgmt/etmtraceidr", source->trace_id };
	return 0;
}

static uint32_t control_options(unsigned int features)
{
	return (features & CS_BRANCH_BROADCAST ? ETMCR_BRANCH_OUTPUT : 0) |
	       (features & CS_CYCLE_COUNTS ? ETMCR_CYCLE_ACCURATE : 0) |
	       (features & CS_CONTEXT_IDS ? ETMCR_CONTEXT_ID_SIZE : 0) |
	       (features & CS_TIMESTAMPS ? ETMCR_TIMESTAMP : 0) |
	       (features & CS_RETURN_STACK ? ETMCR_RETURN_STACK : 0);
}

static void set_comparator(const struct cs_source *source, unsigned int index, uint64_t address)
{
	const struct cs_config *config = &source->config;
	uint32_t type =
		cs_field(ETMACTR_ACCESS_TYPE, ETMACTR_EXECUTE) | ETMACTR_SIZE | ETMACTR_SECURE_NONE;

	if (config->exclude_user)
		type |= config->exclude_kernel ? ETMACTR_NONSECURE_NONE : ETMACTR_NONSECURE_KERNEL;
	else if (config->exclude_kernel)
		type |= ETMACTR_NONSECURE_USER;
	cs_write(&source->device, ETMACVR(index), (uint32_t)address);
	cs_write(&source->device, ETMACTR(index), type);
}

static void program_filters(const struct cs_source *source)
{
	const struct cs_config *config = &source->config;
	const struct cs_device *device = &source->device;
	uint32_t ranges = 0, points = 0, control;

	for (unsigned int i = 0; i < 2 * source->ranges_max; i++) {
		cs_write(device, ETMACVR(i), 0);
		cs_write(device, ETMACTR(i), 0);
	}
	for (unsigned int i = 0; i < config->filter_count; i++) {
		const struct cs_filter *filter = &config->filters[i];
		uint32_t role = filter->kind == CS_FILTER_START ? ETMTSSCR_START : ETMTSSCR_STOP;

		if (filter->kind == CS_FILTER_RANGE) {
			set_comparator(source, 2 * i, filter->address);
			set_comparator(source, 2 * i + 1, filter->address + filter->size_bytes);
			ranges |= CS_BIT(i);
		} else {
			set_comparator(source, FIRST_POINT_COMPARATOR + i, filter->address);
			points |= cs_field(role, CS_BIT(FIRST_POINT_COMPARATOR + i));
		}
	}
	if (!ranges && (config->exclude_user || config->exclude_kernel)) {
		set_comparator(source, 0, 0);
		set_comparator(source, 1, UINT32_MAX);
		ranges = CS_BIT(0);
	}
	control = ranges ? cs_field(ETMTECR1_RANGES, ranges) : ETMTECR1_EXCLUDE;
	cs_write(device, ETMTSSCR, points);
	cs_write(device, ETMTEEVR, ETM_EVENT_ALWAYS);
	cs_write(device, ETMTECR1, control | (points ? ETMTECR1_START_STOP : 0));
	cs_write(device, ETMSR, config->stopped ? 0 : ETMSR_STARTED);
}

/* These have no reset value, and an earlier user may have left anything in them. */
static void quieten_resources(const struct cs_source *source)
{
	enum {
		OUTPUTS_MAX = 4,
		CONTEXT_COMPARATORS_MAX = 3
	};
	const struct cs_device *device = &source->device;
	unsigned int outputs = count_of(device, ETMCCR_OUTPUTS, OUTPUTS_MAX);
	unsigned int contexts =
		count_of(device, ETMCCR_CONTEXT_COMPARATORS, CONTEXT_COMPARATORS_MAX);

	cs_write(device, ETMTRIGGER, ETM_EVENT_NEVER);
	cs_write(device, ETMFFLR, 0);
	for (unsigned int i = 0; i < source->counter_count; i++) {
		cs_write(device, ETMCNTRLDVR(i), 0);
		cs_write(device, ETMCNTENR(i), ETM_EVENT_NEVER);
		cs_write(device, ETMCNTRLDEVR(i), ETM_EVENT_NEVER);
		cs_write(device, ETMCNTVR(i), 0);
	}
	for (unsigned int i = 0; i < ETM_SEQUENCER_TRANSITIONS; i++)
		cs_write(device, ETMSQ12EVR + 4 * i, ETM_EVENT_NEVER);
	cs_write(device, ETMSQR, 0);
	for (unsigned int i = 0; i < outputs; i++)
		cs_write(device, ETMEXTOUTEVR(i), ETM_EVENT_NEVER);
	for (unsigned int i = 0; i < contexts; i++)
		cs_write(device, ETMCIDCVR(i), 0);
	cs_write(device, ETMCIDCMR, 0);
	cs_write(device, ETMEXTINSELR, 0);
	cs_write(device, ETMTSEVR, ETM_EVENT_NEVER);
	cs_write(device, ETMAUXCR, 0);
	cs_write(device, ETMVMIDCVR, 0);
}

static int set_programming(const struct cs_device *device, bool on, struct cs_fault *fault)
{
	cs_modify(device, ETMCR, ETMCR_PROGRAMMING, on ? ETMCR_PROGRAMMING : 0);
	return cs_await(device, &progbit, on, fault);
}

static void power_down(const struct cs_device *device)
{
	cs_modify(device, ETMCR, 0, ETMCR_PROGRAMMING | ETMCR_POWER_DOWN);
	cs_modify(device, ETMPDCR, ETMPDCR_POWER_UP, 0);
	cs_disclaim(device);
}

static int enable(struct cs_source *source, struct cs_fault *fault)
{
	const struct cs_device *device = &source->device;
	int result = cs_claim(device, fault);

	if (result)
		return result;
	cs_modify(device, ETMCR, ETMCR_POWER_DOWN, 0);
	cs_modify(device, ETMPDCR, 0, ETMPDCR_POWER_UP);
	cs_write(device, ETMOSLAR, 0);
	result = set_programming(device, true, fault);
	if (!result) {
		cs_modify(device, ETMCR, ~(ETMCR_PORT_SIZE | ETMCR_PROGRAMMING),
			  control_options(source->config.features) | ETMCR_ETMEN);
		quieten_resources(source);
		program_filters(source);
		cs_write(device, ETMSYNCFR, SYNC_PERIOD_BYTES);
		cs_write(device, ETMTRACEIDR, source->trace_id);
		result = set_programming(device, false, fault);
	}
	if (result)
		power_down(device);
	return result;
}

static int disable(struct cs_source *source, struct cs_fault *fault)
{
	const struct cs_device *device = &source->device;
	int result = set_programming(device, true, fault);

	source->saved.stopped = !(cs_read(device, ETMSR) & ETMSR_STARTED);
	source->saved.sequencer = cs_read(device, ETMSQR);
	for (unsigned int i = 0; i < source->counter_count; i++)
		source->saved.counters[i] = cs_read(device, ETMCNTVR(i));
	power_down(device);
	return result;
}

const struct cs_source_ops cs_etm3_ops = { probe, enable, disable };

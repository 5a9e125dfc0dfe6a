#include "recorder/cs_etm_options.h"

#include "events/coresight.h"

enum {
	TRCIDR0_TRCBB = 1 << 5,
	TRCIDR0_TRCCCI = 1 << 7,
	TRCIDR0_RETSTACK = 1 << 9,
	TRCIDR0_TSSIZE = 0x1f << 24,
	TRCIDR2_CIDSIZE_32_BITS = 4 << 5,
	TRCIDR2_VMIDSIZE_32_BITS = 4 << 10,
	TRCIDR2_VMIDOPT = 3 << 29,
	TRCCONFIGR_BB = 1 << 3,
	TRCCONFIGR_CCI = 1 << 4,
	TRCCONFIGR_CID = 1 << 6,
	TRCCONFIGR_VMID = 1 << 7,
	TRCCONFIGR_TS = 1 << 11,
	TRCCONFIGR_RS = 1 << 12,
	TRCCONFIGR_VMIDOPT = 1 << 15,
	ETMCCER_TIMESTAMPS = 1 << 22,
	ETMCCER_RETURN_STACK = 1 << 23,
	ETMCR_BRANCH_OUTPUT = 1 << 8,
	ETMCR_CYCLE_ACCURATE = 1 << 12,
	ETMCR_CONTEXT_ID_32_BITS = 3 << 14,
	ETMCR_TIMESTAMPS = 1 << 28,
	ETMCR_RETURN_STACK = 1 << 29,
};

enum option_index {
	OPTION_TIMESTAMPS,
	OPTION_CONTEXT_EL1,
	OPTION_CONTEXT_EL2,
	OPTION_CYCLES,
	OPTION_RETURN_STACK,
	OPTION_BROADCAST,
	OPTION_COUNT
};

/* A source has an option if each mask that is not zero meets its register. */
static const struct option {
	const char *term, *what;
	uint32_t trcconfigr, etmcr;
	uint32_t trcidr0, trcidr2[2], etmccer;
} options[OPTION_COUNT] = {
	[OPTION_TIMESTAMPS] = { "timestamp", "timestamps", TRCCONFIGR_TS, ETMCR_TIMESTAMPS,
				.trcidr0 = TRCIDR0_TSSIZE, .etmccer = ETMCCER_TIMESTAMPS },
	[OPTION_CONTEXT_EL1] = { "contextid1", "context IDs", TRCCONFIGR_CID,
				 ETMCR_CONTEXT_ID_32_BITS, .trcidr2 = { TRCIDR2_CIDSIZE_32_BITS } },
	[OPTION_CONTEXT_EL2] = { "contextid2", "the context IDs of EL2",
				 TRCCONFIGR_VMID | TRCCONFIGR_VMIDOPT, 0,
				 .trcidr2 = { TRCIDR2_VMIDSIZE_32_BITS, TRCIDR2_VMIDOPT } },
	[OPTION_CYCLES] = { "cycacc", "cycle counts", TRCCONFIGR_CCI, ETMCR_CYCLE_ACCURATE,
			    .trcidr0 = TRCIDR0_TRCCCI },
	[OPTION_RETURN_STACK] = { "retstack", "a return stack", TRCCONFIGR_RS, ETMCR_RETURN_STACK,
				  .trcidr0 = TRCIDR0_RETSTACK, .etmccer = ETMCCER_RETURN_STACK },
	[OPTION_BROADCAST] = { "branch_broadcast", "branch broadcasting", TRCCONFIGR_BB,
			       ETMCR_BRANCH_OUTPUT, .trcidr0 = TRCIDR0_TRCBB },
};

/* Before Linux 5.12 there is only the term that later stands for either level. */
static const char *term_of(const struct pmu *pmu, enum option_index option)
{
	if (option == OPTION_CONTEXT_EL1 && !pmu_value(pmu, PMU_FORMATS, options[option].term))
		return "contextid";
	return options[option].term;
}

static enum option_index kernel_context_option(const struct pmu *pmu)
{
	const char *plain = pmu_value(pmu, PMU_FORMATS, "contextid");
	const char *el2 = pmu_value(pmu, PMU_FORMATS, options[OPTION_CONTEXT_EL2].term);

	return plain && el2 && !strcmp(plain, el2) ? OPTION_CONTEXT_EL2 : OPTION_CONTEXT_EL1;
}

static bool register_meets(const struct pmu *pmu, int cpu, const char *file, uint32_t mask)
{
	uint64_t value;

	cs_source_read(pmu, cpu, file, &value);
	return !mask || value & mask;
}

static bool source_has(const struct pmu *pmu, int cpu, enum option_index index)
{
	const struct option *option = &options[index];
	enum cs_source_kind kind = cs_source_kind(pmu, cpu);

	if (kind == CS_SOURCE_ETM4 || kind == CS_SOURCE_ETE)
		return register_meets(pmu, cpu, "trcidr/trcidr0", option->trcidr0) &&
		       register_meets(pmu, cpu, "trcidr/trcidr2", option->trcidr2[0]) &&
		       register_meets(pmu, cpu, "trcidr/trcidr2", option->trcidr2[1]);
	/* Linux's driver for these sources has no context IDs, and fails only once it starts. */
	if (index == OPTION_CONTEXT_EL1)
		return pmu_value(pmu, PMU_CAPS, "contextid_bytes");
	return option->etmcr && register_meets(pmu, cpu, "mgmt/etmccer", option->etmccer);
}

/* Returns a CPU whose source lacks the option, or -1. */
static int find_lacking(const struct pmu *pmu, enum option_index option)
{
	for (size_t i = 0; i < pmu->cpus.count; i++) {
		if (!source_has(pmu, pmu->cpus.items[i], option))
			return pmu->cpus.items[i];
	}
	return -1;
}

static bool was_chosen(const struct pmu *pmu, const struct event *event, enum option_index option)
{
	return pmu_term_value(pmu, term_of(pmu, option),
			      &(struct attr){ .config = event->config_chosen });
}

static void turn_on_if_possible(const struct pmu *pmu, struct event *event,
				enum option_index option, const char *consequence,
				const struct notifier *notifier)
{
	const char *format = pmu_value(pmu, PMU_FORMATS, term_of(pmu, option));
	int lacking = format ? find_lacking(pmu, option) : pmu->cpus.items[0];
	uint64_t maximum;

	if (lacking < 0)
		pmu_format_store(format, 1, &event->attr, &maximum);
	else
		notify(notifier, "the source of CPU %d cannot trace %s, so %s", lacking,
		       options[option].what, consequence);
}

int cs_etm_settle_options(const struct pmu *pmu, struct event *event, bool per_cpu,
			  const struct notifier *notifier, struct sonde_error *error)
{
	for (enum option_index option = 0; option < OPTION_COUNT; option++) {
		const char *term = term_of(pmu, option);
		int cpu = pmu_term_value(pmu, term, &event->attr) ? find_lacking(pmu, option) : -1;

		if (cpu < 0)
			continue;
		error_set(error, EINVAL, "the %s of CPU %d cannot trace with %s",
			  cs_source_kind_name(cs_source_kind(pmu, cpu)), cpu, options[option].what);
		error_remedy(error, "leave out the term '%s', or choose other CPUs with -C",
			     option == kernel_context_option(pmu) ? "contextid" : term);
		return -EINVAL;
	}
	if (per_cpu && !was_chosen(pmu, event, OPTION_TIMESTAMPS))
		turn_on_if_possible(pmu, event, OPTION_TIMESTAMPS,
				    "CPUs are not merged in order; perf needs --per-thread",
				    notifier);
	if (per_cpu && !was_chosen(pmu, event, OPTION_CONTEXT_EL1) &&
	    !was_chosen(pmu, event, OPTION_CONTEXT_EL2))
		turn_on_if_possible(
			pmu, event, kernel_context_option(pmu),
			"threads that share a sink may be confused; --per-thread is exact",
			notifier);
	return 0;
}

uint64_t cs_etm_control_register(const struct pmu *pmu, const struct attr *attr, bool etm3)
{
	uint64_t value = 0;

	for (enum option_index option = 0; option < OPTION_COUNT; option++) {
		if (pmu_term_value(pmu, term_of(pmu, option), attr))
			value |= etm3 ? options[option].etmcr : options[option].trcconfigr;
	}
	return value;
}

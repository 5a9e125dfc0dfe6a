/* The public face of manual control. */
#include <sonde/coresight.h>

#include "base/options.h"
#include "drivers/coresight/manual.h"
#include "drivers/coresight/pmu.h"
#include "events/sampler.h"

static int find_system(struct sonde_emulated *emulated, struct cs_system **system,
		       struct sonde_error *error)
{
	struct core_pmu *pmu =
		core_find_pmu(sonde_emulated_sampler(emulated)->backend, CS_PMU_NAME);

	if (!pmu)
		return fail(error, ENODEV, "only emulated Arm machines have CoreSight");
	*system = ((struct cs_pmu *)pmu)->system;
	return 0;
}

static int read_options(const struct sonde_source_options *options, struct cs_config *config,
			struct sonde_error *error)
{
	static const struct {
		enum sonde_source_flag flag;
		enum cs_feature feature;
	} meanings[] = {
		{ SONDE_SOURCE_BRANCH_BROADCAST, CS_BRANCH_BROADCAST },
		{ SONDE_SOURCE_CYCLE_COUNTS, CS_CYCLE_COUNTS },
		{ SONDE_SOURCE_CONTEXT_IDS, CS_CONTEXT_IDS },
		{ SONDE_SOURCE_TIMESTAMPS, CS_TIMESTAMPS },
		{ SONDE_SOURCE_RETURN_STACK, CS_RETURN_STACK },
	};
	uint64_t unknown = options->flags;

	*config = (struct cs_config){
		.filter_count = options->address || options->size_bytes,
		.filters = { { CS_FILTER_RANGE, options->address, options->size_bytes } },
	};
	for (size_t i = 0; i < COUNT_OF(meanings); i++) {
		config->features |= options->flags & meanings[i].flag ? meanings[i].feature : 0;
		unknown &= ~(uint64_t)meanings[i].flag;
	}
	return unknown ? fail(error, EINVAL, "a source has no such flag") : 0;
}

int sonde_source_enable(struct sonde_emulated *emulated, int cpu,
			const struct sonde_source_options *options, struct sonde_error *error)
{
	struct sonde_source_options ours;
	struct cs_system *system;
	struct cs_config config;
	int result = options_copy(&ours, sizeof(ours), options, error);

	if (!result)
		result = read_options(&ours, &config, error);
	if (!result)
		result = find_system(emulated, &system, error);
	return result ? result : cs_manual_enable(system, cpu, ours.sink, &config, error);
}

int sonde_source_disable(struct sonde_emulated *emulated, int cpu, struct sonde_error *error)
{
	struct cs_system *system;
	int result = find_system(emulated, &system, error);

	return result ? result : cs_manual_disable(system, cpu, error);
}

int sonde_source_register(struct sonde_emulated *emulated, int cpu, uint32_t offset,
			  uint32_t *value, struct sonde_error *error)
{
	struct cs_system *system;
	int result = find_system(emulated, &system, error);

	return result ? result : cs_manual_register(system, cpu, offset, value, error);
}

int sonde_sink_read(struct sonde_emulated *emulated, const char *sink, void *frames,
		    size_t *size_bytes, struct sonde_error *error)
{
	struct cs_reading reading = { .bytes = frames, .room_bytes = *size_bytes };
	struct cs_system *system;
	int result = find_system(emulated, &system, error);

	if (!result)
		result = cs_manual_read(system, sink, &reading, error);
	*size_bytes = reading.size_bytes;
	return result ? result : reading.lost;
}

#include "drivers/coresight/source.h"

#include "base/array.h"

static int check_features(const struct cs_source *source, const struct cs_config *config,
			  struct cs_fault *fault)
{
	static const struct {
		enum cs_feature feature;
		const char *reason, *remedy;
	} needs[] = {
		{ CS_BRANCH_BROADCAST, "it cannot broadcast branches",
		  "leave out branch_broadcast" },
		{ CS_CYCLE_COUNTS, "it cannot count cycles", "leave out cycacc" },
		{ CS_CONTEXT_IDS, "it cannot trace context IDs", "use contextid=0" },
		{ CS_EL2_CONTEXT_IDS, "it cannot trace CONTEXTIDR_EL2",
		  "use contextid instead of contextid2" },
		{ CS_TIMESTAMPS, "it has no timestamps", "use timestamp=0" },
		{ CS_RETURN_STACK, "it has no return stack", "leave out retstack" },
	};
	const struct cs_device *device = &source->device;
	uint64_t threshold = config->cycle_threshold;

	for (size_t i = 0; i < COUNT_OF(needs); i++) {
		if (config->features & ~source->features & needs[i].feature)
			return cs_fail(fault, EOPNOTSUPP, device, needs[i].reason, needs[i].remedy);
	}
	if (config->features & CS_BRANCH_BROADCAST && config->features & CS_RETURN_STACK)
		return cs_fail(fault, EINVAL, device,
			       "it cannot use its return stack while it broadcasts branches",
			       "leave out retstack or branch_broadcast");
	if (threshold > source->cycle_threshold_max)
		return cs_fail(fault, EOPNOTSUPP, device, "it has no such cycle threshold",
			       "leave out cc_threshold");
	return 0;
}

static int check_filters(const struct cs_source *source, const struct cs_config *config,
			 struct cs_fault *fault)
{
	const struct cs_device *device = &source->device;
	bool ranges = cs_config_has(config, CS_FILTER_RANGE);

	if (config->filter_count > (ranges ? source->ranges_max : source->points_max))
		return cs_fail(fault, EOPNOTSUPP, device, "it has too few address comparators",
			       "use fewer filters");
	for (size_t i = 0; i < config->filter_count; i++) {
		const struct cs_filter *filter = &config->filters[i];

		if (ranges && filter->kind != CS_FILTER_RANGE)
			return cs_fail(fault, EOPNOTSUPP, device,
				       "it cannot mix ranges with starts and stops",
				       "use filters of one kind");
		if (ranges != (filter->size_bytes != 0))
			return cs_fail(fault, EINVAL, device,
				       "a range needs a size, and a start or stop has none", NULL);
		if (filter->address > source->address_max ||
		    (ranges && filter->size_bytes - 1 > source->address_max - filter->address))
			return cs_fail(fault, EINVAL, device,
				       "a filter lies outside its address space", NULL);
	}
	return 0;
}

int cs_source_check(const struct cs_source *source, const struct cs_config *config,
		    struct cs_fault *fault)
{
	int result = check_features(source, config, fault);

	return result ? result : check_filters(source, config, fault);
}

static int fail_cpu(const struct cs_source *source, struct cs_fault *fault)
{
	return cs_fail(fault, EINVAL, &source->device, "it belongs to another CPU", NULL);
}

static void give_up(struct cs_source *source)
{
	source->config = (struct cs_config){ 0 };
	atomic_store_explicit(&source->owner, CS_DISABLED, memory_order_release);
}

int cs_source_enable(struct cs_source *source, enum cs_owner owner, int cpu,
		     const struct cs_config *config, struct cs_fault *fault)
{
	int result = cpu == source->cpu ? cs_source_check(source, config, fault)
					: fail_cpu(source, fault);
	enum cs_owner holder = CS_DISABLED;

	if (result)
		return result;
	if (!atomic_compare_exchange_strong(&source->owner, &holder, owner))
		return cs_fail(fault, EBUSY, &source->device,
			       holder == CS_MANUAL ? "it is under manual control"
						   : "an event is using it",
			       "stop the other trace first");
	source->config = *config;
	cs_unlock(&source->device);
	result = source->ops->enable(source, fault);
	cs_lock(&source->device);
	if (result)
		give_up(source);
	return result;
}

int cs_source_disable(struct cs_source *source, enum cs_owner owner, int cpu,
		      struct cs_fault *fault)
{
	int result;

	if (cpu != source->cpu)
		return fail_cpu(source, fault);
	if (atomic_load(&source->owner) != owner)
		return cs_fail(fault, EINVAL, &source->device, "the caller has not enabled it",
			       NULL);
	cs_unlock(&source->device);
	result = source->ops->disable(source, fault);
	cs_lock(&source->device);
	give_up(source);
	return result;
}

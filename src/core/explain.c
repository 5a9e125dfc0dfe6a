/* Why the core refused something. */
#include <inttypes.h>

#include "core/internal.h"

static const char *missing_ability(const struct core *core, const struct backend_failure *failure)
{
	unsigned int abilities = core->host->abilities;
	const struct attr *attr = failure->attr;

	if (failure->target.flags & PERF_FLAG_PID_CGROUP)
		return "watch a cgroup";
	if (failure->target.tid < 0 && !(abilities & CORE_HOST_CPUS))
		return "watch whole CPUs";
	if (attr->flags & ATTR_INHERIT && !(abilities & CORE_HOST_FORKS))
		return "follow new threads and processes";
	if (attr->flags & ATTR_CONTEXT_SWITCH && !(abilities & CORE_HOST_SWITCHES))
		return "see context switches";
	if (attr->sample_type & PERF_SAMPLE_BRANCH_STACK)
		return "record branch stacks with this event";
	return "provide this event with these options";
}

static void explain_own(struct core *core, const struct backend_failure *failure,
			struct sonde_error *error)
{
	const char *name = core->backend.name;
	const struct attr *attr = failure->attr;
	int code = failure->code;

	if (failure->mapping_bytes) {
		error_set_system(error, code, "cannot map %zu bytes of rings",
				 failure->mapping_bytes);
		error_remedy(error, "ask for smaller ones");
	} else if (code == ENOENT) {
		error_set(error, code, "the %s backend has no such event", name);
		error_remedy(error, "choose another event, or run where the kernel provides it");
	} else if (code == EOPNOTSUPP) {
		error_set(error, code, "the %s backend cannot %s", name,
			  missing_ability(core, failure));
		error_remedy(error, "do without that, or run where the kernel provides it");
	} else if (code == ESRCH) {
		error_set(error, code, "the %s backend cannot watch thread %d", name,
			  failure->target.tid);
	} else if (code == EMFILE) {
		error_set(error, code, "too many open files: each event needs two");
		error_remedy(error, "raise the limit with ulimit -n");
	} else if (code == EINVAL && attr->flags & ATTR_FREQ &&
		   attr->sample_period > core->options.sample_rate_hz) {
		error_set(error, code, "the frequency is above the limit");
		error_remedy(error, "ask for at most %" PRIu64 " Hz", core->options.sample_rate_hz);
	} else {
		error_set_system(error, code, "the %s backend refuses it", name);
	}
}

void core_explain(struct backend *backend, const struct backend_failure *failure,
		  struct sonde_error *error)
{
	struct core *core = core_of(backend);

	explain_own(core, failure, error);
	for (struct core_pmu *pmu = core->pmus; pmu && !failure->mapping_bytes; pmu = pmu->next) {
		if (pmu->ops->explain && pmu->type == failure->attr->type)
			pmu->ops->explain(pmu, failure, error);
	}
	if (core->host->ops->explain)
		core->host->ops->explain(core->host, failure, error);
}

#include "events/probe.h"

int probe_event(struct backend *backend, const struct attr *attr,
		const struct backend_target *target, struct sonde_error *error)
{
	struct attr disabled = *attr;
	struct backend_failure failure = { .attr = attr, .target = *target };
	struct backend_event *handle;

	disabled.flags |= ATTR_DISABLED;
	failure.code = -backend->ops->open(backend, &disabled, target, NULL, &handle);
	if (!failure.code)
		backend->ops->close(handle);
	else if (error)
		backend->ops->explain(backend, &failure, error);
	return -failure.code;
}

int probe_target(struct backend *backend, const struct backend_target *target,
		 struct sonde_error *error)
{
	static const struct attr least = { .type = PERF_TYPE_SOFTWARE,
					   .config = PERF_COUNT_SW_CPU_CLOCK,
					   .flags = ATTR_USER_ONLY };

	return probe_event(backend, &least, target, error);
}

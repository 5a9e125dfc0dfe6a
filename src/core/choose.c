#include "core/choose.h"

#include "core/timer/tracer.h"
#include "events/kernel.h"

/* Asks for the least that any level of permission allows, on a CPU that cannot exist. Filters and
 * permissions come first, and then the kernel stops before it sets up an event, which can take
 * milliseconds. */
static bool refuses_everything(struct backend *kernel, struct sonde_error *why)
{
	const struct attr attr = { .type = PERF_TYPE_SOFTWARE,
				   .config = PERF_COUNT_SW_DUMMY,
				   .flags = ATTR_DISABLED | ATTR_EXCLUDE_KERNEL | ATTR_EXCLUDE_HV };
	struct backend_failure failure = { .attr = &attr, .target.cpu = INT32_MAX };
	struct backend_event *event;

	failure.code = -kernel->ops->open(kernel, &attr, &failure.target, NULL, &event);
	if (!failure.code)
		kernel->ops->close(event);
	if (failure.code != EPERM && failure.code != EACCES && failure.code != ENOSYS)
		return false;
	kernel->ops->explain(kernel, &failure, why);
	return true;
}

static bool is_automatic(const char *name)
{
	return !name || !strcmp(name, "auto");
}

int backend_choose_with(core_maker_fn *make_core, const char *name, const struct notifier *notifier,
			struct backend **backend, struct sonde_error *error)
{
	bool automatic = is_automatic(name);
	struct backend *kernel;
	struct sonde_error why;

	if (!automatic && !strcmp(name, "core"))
		return make_core(backend, error);
	if (!automatic && strcmp(name, "kernel") != 0) {
		error_set(error, EINVAL, "there is no backend '%s'", name);
		error_remedy(error, "choose kernel, core or auto");
		return -EINVAL;
	}
	if (kernel_backend_new(NULL, &kernel))
		return fail_memory(error);
	if (!automatic || !refuses_everything(kernel, &why)) {
		*backend = kernel;
		return 0;
	}
	backend_free(kernel);
	if (notifier && make_core == tracer_backend_new && tracer_is_denied())
		notify(notifier, "%s", why.message);
	else if (notifier)
		notify(notifier,
		       "%s, so sonde uses its own timer, without kernel stacks or hardware events; "
		       "for those, %s",
		       why.message, why.remedy);
	return make_core(backend, error);
}

int backend_choose(const char *name, const struct notifier *notifier, struct backend **backend,
		   struct sonde_error *error)
{
	return backend_choose_with(tracer_backend_new, name, notifier, backend, error);
}

int backend_choose_to_list(const char *name, const struct notifier *notifier,
			   struct backend **backend, struct sonde_error *error)
{
	int result = backend_choose(name, NULL, backend, error);

	if (result || !(*backend)->user_samples_only || !is_automatic(name))
		return result;
	backend_free(*backend);
	return backend_choose(tracer_is_denied() ? "kernel" : name, notifier, backend, error);
}

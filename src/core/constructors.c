/* The public constructors of counters and samplers. They are here because they choose a backend. */
#include "base/options.h"
#include "core/choose.h"
#include "core/self.h"
#include "events/counters.h"
#include "events/sampler.h"

static int make_self_core(struct backend **backend, struct sonde_error *error)
{
	return core_self_backend_new(backend) ? fail_memory(error) : 0;
}

static int choose_for(const char *events, const char *name, struct notifier notifier,
		      struct backend **backend, struct sonde_error *error)
{
	if (!events)
		return fail(error, EINVAL, "no events are named");
	return backend_choose_with(make_self_core, name, &notifier, backend, error);
}

int sonde_counters_new(const char *events, const struct sonde_counters_options *options,
		       struct sonde_counters **counters, struct sonde_error *error)
{
	struct sonde_counters_options ours;
	struct backend *backend;
	int result = options_copy(&ours, sizeof(ours), options, error);

	*counters = NULL;
	if (!result)
		result = choose_for(events, ours.backend,
				    (struct notifier){ ours.notice, ours.notice_context }, &backend,
				    error);
	if (result)
		return result;
	return counters_open(backend, user_registers_of_host(), events, &ours, counters, error);
}

int sonde_sampler_new(const char *events, const struct sonde_sampler_options *options,
		      struct sonde_sampler **sampler, struct sonde_error *error)
{
	struct sonde_sampler_options ours;
	struct backend *backend;
	int result = options_copy(&ours, sizeof(ours), options, error);

	*sampler = NULL;
	if (!result)
		result = choose_for(events, ours.backend,
				    (struct notifier){ ours.notice, ours.notice_context }, &backend,
				    error);
	return result ? result : sampler_open(backend, events, &ours, sampler, error);
}

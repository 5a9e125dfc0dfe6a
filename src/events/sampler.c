/* Opening and closing a sampler. */
#include "events/sampler.h"

#include <signal.h>
#include <unistd.h>

#include "base/options.h"
#include "events/aux_map.h"
#include "events/scope.h"

#define DEFAULT_RING_BYTES (128U << 10)
#define LARGEST_AREA_BYTES (1U << 30)

static uint64_t whole_area(uint64_t wanted_bytes)
{
	uint64_t size_bytes = ring_page_bytes();

	while (size_bytes < wanted_bytes)
		size_bytes *= 2;
	return size_bytes;
}

static int settle_ring(struct sonde_ring_params *ring, const struct sonde_ring_params *given,
		       struct sonde_error *error)
{
	int result = options_copy(ring, sizeof(*ring), given, error);

	if (result)
		return result;
	if (ring->mode > SONDE_RING_BACKWARD || ring->aux_mode > SONDE_AUX_SNAPSHOT)
		return fail(error, EINVAL, "the ring has an unknown mode");
	if (MAX(ring->data_bytes, ring->aux_bytes) > LARGEST_AREA_BYTES)
		return fail(error, EINVAL, "a ring or an AUX area is at most 1 GiB");
	if (ring->aux_bytes && ring->mode == SONDE_RING_BACKWARD)
		return fail(error, EINVAL, "an AUX area needs a forward ring");
	if (!ring->aux_bytes && ring->aux_mode == SONDE_AUX_SNAPSHOT)
		return fail(error, EINVAL, "snapshot mode needs the size of an AUX area");
	ring->data_bytes = whole_area(ring->data_bytes ? ring->data_bytes : DEFAULT_RING_BYTES);
	ring->aux_bytes = ring->aux_bytes ? whole_area(ring->aux_bytes) : 0;
	if (ring->wakeup_bytes >= ring->data_bytes)
		return fail(error, EINVAL, "the ring would be full before it woke its reader");
	return 0;
}

static int open_events(struct sonde_sampler *sampler, const struct sonde_sampler_options *options,
		       struct sonde_error *error)
{
	struct notifier notifier = { options->notice, options->notice_context };

	/* The kernel cannot map a ring that follows several threads across CPUs. */
	if (options->scope == SONDE_SCOPE_PROCESS) {
		error_set(error, EINVAL, "a sampler watches one thread or one CPU");
		error_remedy(error, "make one for each thread, or use the recorder");
		return -EINVAL;
	}
	return scope_open_set(&sampler->set, sampler->backend, &sampler->list, options->scope,
			      options->id, &notifier, error);
}

static int adopt_events(struct sonde_sampler *sampler, size_t ring_bytes, struct sonde_error *error)
{
	for (size_t i = 0; i < sampler->list.all.count; i++) {
		const struct event_slot *slot = event_set_slot(&sampler->set, 0, i);
		struct sampler_event *event = &sampler->events[i];

		event->handle = slot->handle;
		event->id = slot->id;
		event->period = sampler->list.all.items[i].attr.sample_period;
		if ((event->pace == PACE_SOFTWARE || event->pace == PACE_CLOCK) &&
		    !period_log_init(&event->periods, ring_bytes, event->period))
			return fail_memory(error);
	}
	return 0;
}

static int map_ring(struct sonde_sampler *sampler, const struct sonde_ring_params *params,
		    struct sonde_error *error)
{
	bool backward = params->mode == SONDE_RING_BACKWARD;
	struct ring_params data = { .data_bytes = params->data_bytes,
				    .read_only = backward,
				    .backward = backward };
	struct aux_params aux = { .size_bytes = params->aux_bytes,
				  .snapshot = params->aux_mode == SONDE_AUX_SNAPSHOT };
	struct sonde_ring *ring = &sampler->ring;
	int result = event_set_map(&sampler->set, &data, error);

	if (!result)
		result = adopt_events(sampler, data.data_bytes, error);
	if (result)
		return result;
	ring->sampler = sampler;
	ring->data = &sampler->set.rings.items[0].ring;
	ring->scratch = malloc(sizeof(*ring->scratch));
	if (!ring->scratch || !tally_reserve(&ring->tally, (int)sampler->list.all.count))
		return fail_memory(error);
	return aux.size_bytes ? aux_map(&ring->aux, sampler->backend, sampler->events[0].handle,
					ring->data, &aux, error)
			      : 0;
}

static bool is_own_thread(pid_t tid)
{
	return tid > 0 && !tgkill(getpid(), tid, 0);
}

static int route_signal(struct sonde_sampler *sampler, const struct sonde_sampler_options *options,
			struct sonde_error *error)
{
	pid_t tid = options->signal_tid;
	sigset_t probe;

	if (!options->signal)
		return 0;
	sigemptyset(&probe);
	if (sigaddset(&probe, options->signal) || options->signal == SIGKILL ||
	    options->signal == SIGSTOP)
		return fail(error, EINVAL, "signal %d cannot be handled", options->signal);
	if (!tid)
		tid = options->scope == SONDE_SCOPE_THREAD && is_own_thread(options->id)
			      ? options->id
			      : gettid();
	if (!is_own_thread(tid))
		return fail(error, ESRCH, "this process has no thread %d to signal", tid);
	sampler->signal = options->signal;
	for (size_t i = 0; i < sampler->list.all.count; i++) {
		int result = sampler->backend->ops->set_signal(sampler->events[i].handle,
							       options->signal, tid);

		if (result)
			return fail_system(error, result, "cannot have signals from %s",
					   sampler->list.all.items[i].name);
	}
	return 0;
}

static int set_up(struct sonde_sampler *sampler, const char *events,
		  const struct sonde_sampler_options *options, struct sonde_error *error)
{
	struct sonde_ring_params ring;
	struct backend_limits limits;
	int result = settle_ring(&ring, options->ring, error);

	if (!result)
		result = event_list_parse(&sampler->list, sampler->backend, events, error);
	if (result)
		return result;
	sampler->backend->ops->limits(sampler->backend, &limits);
	sampler->highest_frequency_hz = limits.sample_rate_hz;
	sampler->events = calloc(sampler->list.all.count, sizeof(*sampler->events));
	result =
		sampler->events ? sampler_plan(sampler, options, &ring, error) : fail_memory(error);
	if (!result)
		result = open_events(sampler, options, error);
	if (!result)
		result = map_ring(sampler, &ring, error);
	return result ? result : route_signal(sampler, options, error);
}

int sampler_open(struct backend *backend, const char *events,
		 const struct sonde_sampler_options *options, struct sonde_sampler **sampler,
		 struct sonde_error *error)
{
	struct sonde_sampler *made = calloc(1, sizeof(*made));
	int result;

	if (!made) {
		backend_free(backend);
		return fail_memory(error);
	}
	made->backend = backend;
	made->pid = getpid();
	result = set_up(made, events, options, error);
	if (result)
		sonde_sampler_free(made);
	else
		*sampler = made;
	return result;
}

/* The kernel's rings are not copied by a fork, and something else may since be in their place. */
static void forget_mappings(struct sonde_ring *ring)
{
	ring->data->control = NULL;
	ring->aux.data = NULL;
}

void sonde_sampler_free(struct sonde_sampler *sampler)
{
	if (!sampler)
		return;
	if (sampler->ring.data) {
		/* A child's copy of a descriptor would keep the event, and its signals, going. */
		if (sampler->pid == getpid())
			sonde_sampler_stop(sampler);
		else
			forget_mappings(&sampler->ring);
		aux_unmap(&sampler->ring.aux, sampler->backend, sampler->events[0].handle);
	}
	event_set_close(&sampler->set);
	for (size_t i = 0; sampler->events && i < sampler->list.all.count; i++)
		period_log_destroy(&sampler->events[i].periods);
	tally_free(&sampler->ring.tally);
	free(sampler->ring.scratch);
	free(sampler->events);
	event_list_free(&sampler->list);
	backend_free(sampler->backend);
	free(sampler);
}

struct sonde_ring *sonde_sampler_ring(struct sonde_sampler *sampler)
{
	return &sampler->ring;
}

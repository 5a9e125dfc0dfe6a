/* Feeding recordings into a profile. */
#include "profile/load.h"

#include "profile/branch_stacks.h"

enum {
	RECENT_CONTEXTS = 64,
	EVENTS_MAX = 8192,	      /* a view goes through all stacks for each */
	STACK_COPY_MAX_BYTES = 65528, /* what fits in a record */
};

/* A context as the stream gave it, with the machine's own copy of the comm. */
struct recent_context {
	struct profile_context key;
	uint32_t index;
};

struct loader {
	struct sonde_profile *profile;
	struct samples stream;
	struct backtrace backtrace;
	struct branch_stacks branch_stacks;
	ARRAY(uint32_t) events;		 /* the profile's index for each event of the recording */
	ARRAY(enum thread_state) states; /* beside those */
	struct recent_context recent[RECENT_CONTEXTS];
};

static int learn_events(struct loader *loader)
{
	while (loader->events.count < samples_event_count(&loader->stream)) {
		const struct meta_event *event =
			samples_event(&loader->stream, loader->events.count);
		static const struct attr clock = { .type = PERF_TYPE_SOFTWARE,
						   .config = PERF_COUNT_SW_CPU_CLOCK };
		enum thread_state state =
			wall_clock_state(reader_meta(loader->stream.reader), event);
		int index = state ? profile_event(loader->profile, WALL_CLOCK_EVENT, &clock)
				  : profile_event(loader->profile, event->name, &event->attr);

		if (index < 0 || !array_push(&loader->states, state) ||
		    !array_push(&loader->events, (uint32_t)index))
			return -ENOMEM;
	}
	return 0;
}

static int find_context(struct loader *loader, const struct observation *seen, uint32_t event)
{
	struct profile_context key = {
		.comm = seen->task->comm,
		.pid = seen->sample->pid,
		.tid = seen->sample->tid,
		.cpu = loader->profile->detail & PROFILE_CPUS ? seen->sample->cpu : UINT32_MAX,
		.event = event,
	};
	struct recent_context *recent = &loader->recent[(key.tid + event * 17) % RECENT_CONTEXTS];

	if (recent->key.comm != key.comm || recent->key.tid != key.tid ||
	    recent->key.pid != key.pid || recent->key.cpu != key.cpu ||
	    recent->key.event != event) {
		int index = profile_context(loader->profile, key);

		if (index < 0)
			return index;
		*recent = (struct recent_context){ .key = key, .index = (uint32_t)index };
	}
	return (int)recent->index;
}

static int find_stack(struct loader *loader, const struct observation *seen, enum verdict verdict)
{
	enum thread_state state = loader->states.items[seen->event];
	struct backtrace *backtrace = &loader->backtrace;

	if (backtrace_resolve(backtrace, &loader->stream, seen, 0))
		return -ENOMEM;
	if (!backtrace->sites.count) {
		for (uint32_t level = 0; level < seen->place.count; level++)
			backtrace->sites.items[backtrace->sites.count++] =
				seen->place.first + level;
	}
	if (verdict_is_cut(verdict))
		backtrace->sites.items[backtrace->sites.count++] = SITE_TRUNCATED;
	if (state) {
		uint32_t root = sites_marker(&loader->profile->sites, wall_clock_frame_name(state));

		if (root == SITE_TRUNCATED || !array_push(&backtrace->sites, root))
			return -ENOMEM;
	}
	return 0;
}

static int add_moment(struct sonde_profile *profile, const struct sonde_sample *sample,
		      const struct profile_stack *stack)
{
	if (!stack ||
	    ((profile->detail & PROFILE_TIMELINE) &&
	     !array_push(&profile->moments,
			 (struct profile_moment){ sample->time_ns, sample->period, stack })))
		return -ENOMEM;
	return 0;
}

static int add_mark(struct sonde_profile *profile, const struct sideband *record)
{
	struct profile_mark mark = { .time_ns = record->time_ns, .kind = MARK_LOSS };

	if (record->type == PERF_RECORD_THROTTLE)
		mark.kind = MARK_THROTTLE;
	else if (record->type != PERF_RECORD_LOST)
		return 0;
	return array_push(&profile->marks, mark) ? 0 : -ENOMEM;
}

static void shift_timeline(struct sonde_profile *profile, size_t first_moment, size_t first_mark)
{
	uint64_t start_ns = profile->recordings.items[profile->recordings.count - 1].first_time_ns;

	/* The reader has not seen the samples that are made from trace. */
	if (!start_ns && first_moment < profile->moments.count) {
		start_ns = UINT64_MAX;
		for (size_t i = first_moment; i < profile->moments.count; i++)
			start_ns = MIN(start_ns, profile->moments.items[i].time_ns);
	}
	for (size_t i = first_moment; i < profile->moments.count; i++)
		profile->moments.items[i].time_ns -=
			MIN(profile->moments.items[i].time_ns, start_ns);
	for (size_t i = first_mark; i < profile->marks.count; i++)
		profile->marks.items[i].time_ns -= MIN(profile->marks.items[i].time_ns, start_ns);
}

static int add_sample(struct loader *loader, const struct observation *seen)
{
	struct profile_stack stack = {
		.samples = 1, .weight = seen->sample->period, .self = seen->place.first, .depth = 1
	};
	const uint32_t *sites = &seen->place.first;
	struct profile_event *event;
	enum verdict verdict;
	int context;

	if (seen->gap)
		return array_push(&loader->profile->marks,
				  (struct profile_mark){ seen->sample->time_ns, MARK_TRACE_GAP })
			       ? 0
			       : -ENOMEM;
	if (!seen->is_sample)
		return add_mark(loader->profile, &seen->item->sideband);
	if ((size_t)seen->event >= loader->events.count && learn_events(loader))
		return -ENOMEM;
	event = &loader->profile->events.items[loader->events.items[seen->event]];
	event->samples++;
	event->weight += stack.weight;
	if ((loader->profile->detail & PROFILE_RANGES) &&
	    branch_stacks_add(&loader->branch_stacks, loader->profile, &loader->stream, seen))
		return -ENOMEM;
	if (seen->excluded)
		return 0;
	verdict = backtrace_judge(&loader->stream, seen);
	if (seen->from_trace && verdict > VERDICT_COMPLETE)
		verdict = VERDICT_CUT_TRACE;
	event->verdicts[verdict]++;
	event->state_weights[loader->states.items[seen->event]] += stack.weight;
	context = find_context(loader, seen, loader->events.items[seen->event]);
	if (context < 0)
		return context;
	stack.context = (uint32_t)context;
	if (loader->profile->detail & PROFILE_STACKS) {
		if (find_stack(loader, seen, verdict))
			return -ENOMEM;
		sites = loader->backtrace.sites.items;
		stack.depth = (uint32_t)loader->backtrace.sites.count;
	}
	return add_moment(loader->profile, seen->sample,
			  profile_add(loader->profile, &stack, sites));
}

/* The attributes of stacks that were unwound while recording no longer tell of the copy,
 * which is the largest unless the command line says otherwise. */
static bool has_largest_stack_copy(const struct meta *meta)
{
	for (size_t i = 0; i < meta->events.count; i++) {
		if (meta->events.items[i].attr.sample_stack_user)
			return meta->events.items[i].attr.sample_stack_user >= STACK_COPY_MAX_BYTES;
	}
	for (size_t i = 0; i < meta->command_line.count; i++) {
		const char *mode = strstr(meta->command_line.items[i], "auto,");

		if (mode)
			return strtoull(mode + strlen("auto,"), NULL, 0) >= STACK_COPY_MAX_BYTES;
	}
	return true;
}

static int keep_recording(struct loader *loader)
{
	const struct reader_totals *totals = reader_totals(loader->stream.reader);
	const char *backend = reader_meta(loader->stream.reader)->backend;
	const char *path = loader->stream.path;
	struct sonde_profile *profile = loader->profile;
	struct profile_recording recording = {
		.path = strpool_add_escaped(&profile->sites.names, path, strlen(path)),
		.backend = strpool_add_escaped(&profile->sites.names, backend, strlen(backend)),
		.machine = loader->stream.machine,
		.first_time_ns = totals->first_time_ns,
		.last_time_ns = totals->last_time_ns,
		.lost_samples = totals->all.lost_samples,
		.throttled_ns = totals->all.throttled_ns,
		.moment_end = profile->moments.count,
		.mark_end = profile->marks.count,
		.finished = totals->finished,
		.largest_stack_copy = has_largest_stack_copy(reader_meta(loader->stream.reader)),
	};

	if (!recording.path || !recording.backend || learn_events(loader) ||
	    !array_push(&profile->recordings, recording))
		return -ENOMEM;
	loader->stream.machine = NULL;
	for (size_t i = 0; i < reader_meta(loader->stream.reader)->events.count; i++) {
		struct profile_event *event = &profile->events.items[loader->events.items[i]];

		event->lost_samples += totals->events[i].lost_samples;
		event->throttled_ns += totals->events[i].throttled_ns;
	}
	return 0;
}

static int add_trace(struct loader *loader, struct sonde_error *error)
{
	const struct samples *stream = &loader->stream;

	if (!stream->auxtrace || !stream->auxtrace->add_to_profile)
		return 0;
	return stream->auxtrace->add_to_profile(stream->auxtrace_state, loader->profile, error);
}

static void free_arrays(struct loader *loader)
{
	branch_stacks_free(&loader->branch_stacks);
	array_free(&loader->backtrace.sites);
	array_free(&loader->events);
	array_free(&loader->states);
}

static int check_event_count(const struct samples *stream, struct sonde_error *error)
{
	int result;

	if (samples_event_count(stream) <= EVENTS_MAX)
		return 0;
	result = fail(error, E2BIG, "%s has more than %d events", stream->path, EVENTS_MAX);
	error_remedy(error, "record fewer at a time, or use 'sonde script'");
	return result;
}

static int spill(struct sonde_profile *profile, const struct sonde_input *input,
		 struct sonde_error *error)
{
	struct notifier notifier = { input->notice, input->context };

	return profile_spill(profile, &notifier) ? fail_memory(error) : 0;
}

static int load_recording(struct sonde_profile *profile, const struct sonde_input *input,
			  const char *path, struct sonde_error *error)
{
	size_t first_moment = profile->moments.count, first_mark = profile->marks.count;
	struct loader loader = { .profile = profile };
	const struct observation *seen;
	int result = samples_open(&loader.stream, input, path, &profile->sites, error);

	loader.stream.with_sideband = profile->detail & PROFILE_TIMELINE;
	loader.stream.with_gaps =
		loader.stream.with_sideband && itrace_makes_samples(&loader.stream.itrace);
	while (!result && (result = samples_next(&loader.stream, &seen, error)) > 0) {
		result = check_event_count(&loader.stream, error)
				 ?: (add_sample(&loader, seen) ? fail_memory(error) : 0);
		if (!result && profile_is_full(profile))
			result = spill(profile, input, error);
	}
	if (!result)
		result = check_event_count(&loader.stream, error) ?: add_trace(&loader, error);
	if (!result && keep_recording(&loader))
		result = fail_memory(error);
	if (!result)
		shift_timeline(profile, first_moment, first_mark);
	samples_close(&loader.stream);
	free_arrays(&loader);
	return result;
}

struct loader *loader_new(struct sonde_profile *profile, struct samples **stream)
{
	struct loader *loader = calloc(1, sizeof(*loader));

	if (!loader)
		return NULL;
	loader->profile = profile;
	*stream = &loader->stream;
	return loader;
}

int loader_add(struct loader *loader, const struct observation *seen)
{
	return learn_events(loader) ?: add_sample(loader, seen);
}

void loader_forget_contexts(struct loader *loader)
{
	memset(loader->recent, 0, sizeof(loader->recent));
}

void loader_free(struct loader *loader)
{
	if (!loader)
		return;
	free_arrays(loader);
	free(loader);
}

int profile_load(const struct sonde_input *input, unsigned int detail,
		 struct sonde_profile **profile, struct sonde_error *error)
{
	struct sonde_profile *loaded;
	int result = 0;

	if (profile_new(detail, !input->no_inline, &loaded))
		return fail_memory(error);
	for (size_t i = 0; i < input->path_count && !result; i++)
		result = load_recording(loaded, input, input->paths[i], error);
	/* The view needs the memory of the last ones. */
	if (!result && loaded->stack_file)
		result = spill(loaded, input, error);
	if (!result && (detail & PROFILE_TIMELINE) && profile_complete_timeline(loaded))
		result = fail_memory(error);
	if (result)
		sonde_profile_free(loaded);
	else
		*profile = loaded;
	return result;
}

int sonde_profile_load(const struct sonde_input *input, struct sonde_profile **profile,
		       struct sonde_error *error)
{
	struct sonde_input copy;
	int result = input_copy(&copy, input, error);

	return result ? result
		      : profile_load(&copy, PROFILE_STACKS | PROFILE_ADDRESSES, profile, error);
}

#include "export/joined_samples.h"

/* Times are capped so that sums of a few cannot overflow. */
#define TIME_MAX_NS (UINT64_MAX / 8)

struct sampled_thread {
	ARRAY(struct timed_call) open; /* outermost first */
	uint64_t last_ns, end_ns;
	bool seen;
};

struct joiner {
	struct calls *calls;
	const struct sonde_profile *profile;
	uint32_t event;
	ARRAY(struct sampled_thread) threads; /* by track */
	struct table track_index;
	ARRAY(uint64_t) intervals;
	uint64_t usual_ns; /* between a thread's samples */
	uint64_t lead_ns;  /* by which the earliest call starts before the first sample */
	size_t first_track;
};

typedef int moment_fn(struct joiner *joiner, uint32_t track, const struct profile_moment *moment);

static int visit_moments(struct joiner *joiner, uint32_t recording, moment_fn *function)
{
	const struct sonde_profile *profile = joiner->profile;
	const struct profile_recording *recordings = profile->recordings.items;
	struct calls *calls = joiner->calls;

	for (size_t i = recording ? recordings[recording - 1].moment_end : 0;
	     i < recordings[recording].moment_end; i++) {
		struct profile_moment moment = profile->moments.items[i];
		const struct profile_context *context = stack_context(profile, moment.stack);
		uint64_t thread = (uint64_t)context->pid << 32 | context->tid;
		uint64_t number = table_get(&joiner->track_index, thread, recording);
		struct call_track track = { .pid = context->pid,
					    .tid = context->tid,
					    .recording = recording };

		if (context->event != joiner->event)
			continue;
		if (!number) {
			number = calls->tracks.count + 1;
			if (!array_push(&calls->tracks, track) ||
			    !array_extend(&joiner->threads, number) ||
			    !table_put(&joiner->track_index, thread, recording, number))
				return -ENOMEM;
		}
		calls->tracks.items[number - 1].comm = context->comm;
		moment.time_ns = MIN(moment.time_ns, TIME_MAX_NS);
		if (function(joiner, (uint32_t)number - 1, &moment))
			return -ENOMEM;
	}
	return 0;
}

static int measure_interval(struct joiner *joiner, uint32_t track,
			    const struct profile_moment *moment)
{
	struct sampled_thread *thread = &joiner->threads.items[track];
	bool follows = thread->seen && moment->time_ns > thread->last_ns;
	uint64_t interval_ns = moment->time_ns - thread->last_ns;

	thread->seen = true;
	thread->last_ns = moment->time_ns;
	return follows && !array_push(&joiner->intervals, interval_ns) ? -ENOMEM : 0;
}

/* A sample stands for the time up to it. */
static uint64_t duration_of(const struct joiner *joiner, const struct profile_moment *moment)
{
	bool is_time = weight_is_time(&joiner->profile->events.items[joiner->event].attr);
	uint64_t duration_ns = is_time || !joiner->usual_ns ? moment->weight : joiner->usual_ns;

	return MAX(MIN(duration_ns, TIME_MAX_NS), 1);
}

static int measure_lead(struct joiner *joiner, uint32_t track, const struct profile_moment *moment)
{
	uint64_t duration_ns = duration_of(joiner, moment);

	(void)track;
	joiner->lead_ns = MAX(joiner->lead_ns, duration_ns - MIN(duration_ns, moment->time_ns));
	return 0;
}

static int close_down_to(struct joiner *joiner, struct sampled_thread *thread, size_t depth)
{
	while (thread->open.count > depth) {
		struct timed_call call = thread->open.items[--thread->open.count];

		call.end = thread->end_ns;
		if (calls_add(joiner->calls, call))
			return -ENOMEM;
	}
	return 0;
}

static bool look_alike(const struct sites *sites, uint32_t one, uint32_t other)
{
	const struct function *a = site_function(sites, one), *b = site_function(sites, other);

	return a == b || (!a->name && !b->name && a->module == b->module);
}

static int join_moment(struct joiner *joiner, uint32_t track, const struct profile_moment *moment)
{
	struct sampled_thread *thread = &joiner->threads.items[track];
	const struct profile_stack *stack = moment->stack;
	uint64_t duration_ns = duration_of(joiner, moment);
	uint64_t end_ns = moment->time_ns + joiner->lead_ns;
	struct timed_call call = { .start = thread->end_ns, .track = track };

	/* Samples without times of their own are laid end to end. */
	if (end_ns <= thread->end_ns)
		end_ns = MIN(thread->end_ns + duration_ns, 2 * TIME_MAX_NS);
	/* After a pause in which a whole sample would fit, the thread was not running. */
	if (!thread->open.count || end_ns - thread->end_ns >= 2 * duration_ns) {
		call.start = MAX(end_ns - duration_ns, thread->end_ns);
	} else {
		while (call.depth < MIN(thread->open.count, stack->depth) &&
		       look_alike(&joiner->profile->sites, thread->open.items[call.depth].site,
				  stack->sites[stack->depth - 1 - call.depth]))
			call.depth++;
	}
	if (close_down_to(joiner, thread, call.depth))
		return -ENOMEM;
	for (; call.depth < stack->depth; call.depth++) {
		call.site = stack->sites[stack->depth - 1 - call.depth];
		if (!array_push(&thread->open, call))
			return -ENOMEM;
	}
	thread->end_ns = end_ns;
	return 0;
}

static int add_marks(struct joiner *joiner, uint32_t recording)
{
	static const char *const causes[MARK_KIND_COUNT] = {
		[MARK_LOSS] = "samples were lost",
		[MARK_THROTTLE] = "sampling was throttled",
		[MARK_TRACE_GAP] = "the trace could not be followed",
	};
	const struct profile_recording *recordings = joiner->profile->recordings.items;

	for (size_t i = recording ? recordings[recording - 1].mark_end : 0;
	     i < recordings[recording].mark_end && joiner->first_track < joiner->threads.count;
	     i++) {
		const struct profile_mark *mark = &joiner->profile->marks.items[i];

		if (calls_add_gap(
			    joiner->calls,
			    (struct call_gap){ MIN(mark->time_ns, TIME_MAX_NS) + joiner->lead_ns,
					       causes[mark->kind], (uint32_t)joiner->first_track }))
			return -ENOMEM;
	}
	return 0;
}

static int compare_intervals(const void *left, const void *right)
{
	return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static int join_recording(struct joiner *joiner, uint32_t recording)
{
	joiner->first_track = joiner->threads.count;
	joiner->intervals.count = joiner->lead_ns = 0;
	if (visit_moments(joiner, recording, measure_interval))
		return -ENOMEM;
	array_sort(&joiner->intervals, compare_intervals);
	joiner->usual_ns =
		joiner->intervals.count ? joiner->intervals.items[joiner->intervals.count / 2] : 0;
	if (visit_moments(joiner, recording, measure_lead) ||
	    visit_moments(joiner, recording, join_moment))
		return -ENOMEM;
	for (size_t i = joiner->first_track; i < joiner->threads.count; i++) {
		if (close_down_to(joiner, &joiner->threads.items[i], 0))
			return -ENOMEM;
	}
	return add_marks(joiner, recording);
}

int join_samples(struct calls *calls, const struct sonde_profile *profile, uint32_t event)
{
	struct joiner joiner = { .calls = calls, .profile = profile, .event = event };
	int result = 0;

	for (uint32_t i = 0; !result && i < profile->recordings.count; i++)
		result = join_recording(&joiner, i);
	for (size_t i = 0; i < joiner.threads.count; i++)
		array_free(&joiner.threads.items[i].open);
	array_free(&joiner.threads);
	array_free(&joiner.intervals);
	table_free(&joiner.track_index);
	return result;
}

#include "profile/backtrace.h"

enum {
	/* The default of the kernel.perf_event_max_stack sysctl. */
	KERNEL_FRAMES_DEFAULT = 127,
	/* How many frames at the root of a frame-pointer chain may lie outside an entry function.
	 */
	ROOT_FRAMES = 3,
};

static enum privilege privilege_after(uint64_t marker, enum privilege before)
{
	switch (marker) {
	case (uint64_t)PERF_CONTEXT_USER:
		return PRIVILEGE_USER;
	case (uint64_t)PERF_CONTEXT_KERNEL:
		return PRIVILEGE_KERNEL;
	case (uint64_t)PERF_CONTEXT_HV:
		return PRIVILEGE_HYPERVISOR;
	case (uint64_t)PERF_CONTEXT_GUEST_KERNEL:
		return PRIVILEGE_GUEST_KERNEL;
	case (uint64_t)PERF_CONTEXT_GUEST_USER:
		return PRIVILEGE_GUEST_USER;
	default:
		return before;
	}
}

int backtrace_resolve(struct backtrace *backtrace, const struct samples *stream,
		      const struct observation *seen, uint32_t return_mark)
{
	const struct sonde_sample *sample = seen->sample;
	uint64_t limit = stream->input->max_stack ? stream->input->max_stack : UINT64_MAX;
	enum privilege privilege = seen->privilege;
	struct space *space = samples_space(stream, seen->task, privilege);
	bool is_return = false;
	size_t count = 0;

	if (!array_reserve(&backtrace->sites, SOURCE_FRAMES_MAX + 1))
		return -ENOMEM;
	for (uint32_t i = 0; i < sample->callchain_count && limit; i++) {
		uint64_t entry = sample->callchain[i];
		struct site_range range;

		if (callchain_is_marker(entry)) {
			privilege = privilege_after(entry, privilege);
			space = samples_space(stream, seen->task, privilege);
			is_return = false;
			continue;
		}
		/* The call, not the instruction after it, says which function and line this is. */
		is_return &= entry != 0;
		range = sites_find(stream->sites, space, entry - is_return, privilege,
				   sample->time_ns);
		if (!range.count || !array_reserve(&backtrace->sites, count + range.count + 1))
			return -ENOMEM;
		for (uint32_t level = 0; level < range.count; level++)
			backtrace->sites.items[count++] =
				(range.first + level) | (is_return ? return_mark : 0);
		is_return = true;
		limit--;
	}
	backtrace->sites.count = count;
	return 0;
}

static bool hit_kernel_limit(const struct observation *seen)
{
	uint32_t limit =
		seen->attr->sample_max_stack ? seen->attr->sample_max_stack : KERNEL_FRAMES_DEFAULT;
	uint32_t frames = 0;

	if (seen->sample->callchain_count < limit)
		return false;
	for (uint32_t i = 0; i < seen->sample->callchain_count; i++)
		frames += !callchain_is_marker(seen->sample->callchain[i]);
	return frames == limit;
}

/* The kernel does not say why a frame-pointer chain ended, so judge by where it ended. */
static enum verdict judge_by_root(const struct samples *stream, const struct observation *seen)
{
	const struct sonde_sample *sample = seen->sample;
	enum verdict verdict = VERDICT_CUT_FRAME_POINTERS;
	uint32_t end = sample->callchain_count;

	for (uint32_t outside = 0; outside < ROOT_FRAMES && outside < end; outside++) {
		uint32_t at = end - 1 - outside;
		uint64_t entry = sample->callchain[at];
		bool is_return = at && !callchain_is_marker(sample->callchain[at - 1]) && entry;
		const struct function *function;
		struct site_range range;

		if (callchain_is_marker(entry))
			break;
		range = sites_find(stream->sites, seen->task->space, entry - is_return,
				   PRIVILEGE_USER, sample->time_ns);
		if (!range.count)
			return VERDICT_UNSURE;
		function = site_function(stream->sites, range.first + range.count - 1);
		if (function->is_entry)
			return VERDICT_COMPLETE;
		if (!outside && !function->name && function->module != MODULE_UNKNOWN)
			verdict = VERDICT_UNSURE;
	}
	return hit_kernel_limit(seen) ? VERDICT_CUT_KERNEL_DEPTH : verdict;
}

static bool ends_in_user_code(const struct observation *seen)
{
	const struct sonde_sample *sample = seen->sample;
	enum privilege privilege = seen->privilege;

	/* The last marker decides, and user frames come last. */
	for (uint32_t i = 0; i < sample->callchain_count; i++) {
		if (sample->callchain[i] == (uint64_t)PERF_CONTEXT_USER)
			return i + 1 < sample->callchain_count;
		privilege = privilege_after(sample->callchain[i], privilege);
	}
	return privilege == PRIVILEGE_USER;
}

enum verdict backtrace_judge(const struct samples *stream, const struct observation *seen)
{
	static const enum verdict verdicts[STACK_END_COUNT] = {
		[STACK_COMPLETE] = VERDICT_COMPLETE,
		[STACK_CUT_COPY] = VERDICT_CUT_COPY,
		[STACK_CUT_RULES] = VERDICT_CUT_RULES,
		[STACK_CUT_DEPTH] = VERDICT_CUT_DEPTH,
	};
	const struct sonde_sample *sample = seen->sample;
	enum stack_end end = callchain_end(sample->callchain, sample->callchain_count);

	if (end != STACK_UNMARKED)
		return verdicts[end];
	if (!sample->callchain_count)
		return VERDICT_NO_STACK;
	if (ends_in_user_code(seen))
		return judge_by_root(stream, seen);
	return hit_kernel_limit(seen) ? VERDICT_CUT_KERNEL_DEPTH : VERDICT_COMPLETE;
}

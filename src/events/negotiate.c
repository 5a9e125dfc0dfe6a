#include "events/negotiate.h"

#include <stdio.h>

/* What a recording can do without, newest first. */
static const struct feature {
	uint64_t flags;
	uint64_t read_format;
	const char *notice; /* NULL if nothing is missed */
} features[] = {
	{ 0, PERF_FORMAT_LOST, "count lost samples by event (Linux 6.0): only totals are kept" },
	{ ATTR_BUILD_ID, 0, "report build IDs (Linux 5.12): they are read from the files" },
	{ ATTR_KSYMBOL, 0, "report code that it generates (Linux 5.1): BPF programs lack names" },
	{ ATTR_COMM_EXEC, 0, "tell an exec from a change of name (Linux 3.16)" },
	{ ATTR_MMAP2, 0, "identify mapped files (Linux 3.16): they are known by path alone" },
	{ ATTR_EXCLUDE_GUEST, 0, NULL },
};

#define TOLD_USER_ONLY (1U << COUNT_OF(features))

struct attempt {
	struct backend *backend;
	const struct backend_target *target;
	struct backend_event *leader;
	struct attr wanted;
	bool most_precise;
	uint32_t dropped; /* a bit for each feature */
	struct attr granted;
	struct backend_event *handle;
};

static int try_open(struct attempt *attempt)
{
	struct attr *attr = &attempt->granted;

	*attr = attempt->wanted;
	for (size_t i = 0; i < COUNT_OF(features); i++) {
		if (attempt->dropped >> i & 1) {
			attr->flags &= ~features[i].flags;
			attr->read_format &= ~features[i].read_format;
		}
	}
	if (attempt->most_precise)
		attr->flags |= ATTR_PRECISE_IP_MASK;
	for (;;) {
		int result = attempt->backend->ops->open(attempt->backend, attr, attempt->target,
							 attempt->leader, &attempt->handle);

		if (!result || !attempt->most_precise || !(attr->flags & ATTR_PRECISE_IP_MASK))
			return result;
		attr->flags -= 1ULL << ATTR_PRECISE_IP_SHIFT;
	}
}

/* EINVAL does not say which bit was refused. So features go until it stops, and then those that
 * went before the last get another chance. */
static int open_with_fewer_features(struct attempt *attempt)
{
	int result = try_open(attempt);
	size_t last = 0;

	for (size_t i = 0; result == -EINVAL && i < COUNT_OF(features); i++) {
		if (!(attempt->wanted.flags & features[i].flags) &&
		    !(attempt->wanted.read_format & features[i].read_format))
			continue;
		attempt->dropped |= 1U << i;
		last = i;
		result = try_open(attempt);
	}
	for (size_t i = 0; !result && i < last; i++) {
		if (!(attempt->dropped >> i & 1))
			continue;
		attempt->backend->ops->close(attempt->handle);
		attempt->dropped &= ~(1U << i);
		result = try_open(attempt);
		if (result) {
			attempt->dropped |= 1U << i;
			result = try_open(attempt);
		}
	}
	return result;
}

/* What happens only inside the kernel would open for user space, and then stay at zero. */
bool event_may_narrow_to_user(const struct event *event)
{
	const struct attr *attr = &event->attr;

	if (event->levels_chosen || attr->flags & ATTR_EXCLUDE_KERNEL ||
	    attr->type == PERF_TYPE_TRACEPOINT)
		return false;
	return attr->type != PERF_TYPE_SOFTWARE ||
	       (attr->config != PERF_COUNT_SW_CONTEXT_SWITCHES &&
		attr->config != PERF_COUNT_SW_CPU_MIGRATIONS &&
		attr->config != PERF_COUNT_SW_CGROUP_SWITCHES);
}

static bool first_time(struct negotiation *negotiation, uint32_t notice)
{
	bool told = negotiation->told & notice;

	negotiation->told |= notice;
	return !told;
}

static void note_user_only(struct negotiation *negotiation, struct event *event,
			   const struct backend_failure *refusal)
{
	const char *colon = strrchr(event->name, ':');
	bool ends_in_modifiers =
		strchr(event->name, '/') || (colon && event->attr.type != PERF_TYPE_BREAKPOINT);
	struct sonde_error why;
	char name[1024];
	const char *copy;

	if (first_time(negotiation, TOLD_USER_ONLY)) {
		negotiation->backend->ops->explain(negotiation->backend, refusal, &why);
		notify(negotiation->notifier, "only user space is measured: %s%s%s", why.message,
		       why.remedy[0] ? "; " : "", why.remedy);
	}
	snprintf(name, sizeof(name), "%s%s", event->name, ends_in_modifiers ? "u" : ":u");
	copy = arena_string(&negotiation->list->strings, name, strlen(name));
	if (copy)
		event->name = copy;
}

int negotiate_open(struct negotiation *negotiation, struct event *event,
		   const struct backend_target *target, struct backend_event *leader,
		   struct backend_event **handle)
{
	struct attempt attempt = { .backend = negotiation->backend,
				   .target = target,
				   .leader = leader,
				   .wanted = event->attr,
				   .most_precise = event->most_precise };
	int result = open_with_fewer_features(&attempt);

	if ((result == -EACCES || result == -EPERM) && event_may_narrow_to_user(event)) {
		struct backend_failure refusal = { .code = -result,
						   .attr = &event->attr,
						   .target = *target };

		attempt.dropped = 0;
		attempt.wanted.flags |= ATTR_EXCLUDE_KERNEL | ATTR_EXCLUDE_HV;
		if (attempt.wanted.sample_type & PERF_SAMPLE_CALLCHAIN)
			attempt.wanted.flags |= ATTR_EXCLUDE_CALLCHAIN_KERNEL;
		result = open_with_fewer_features(&attempt);
		/* A PMU that cannot tell the levels apart: the first refusal is the obstacle. */
		if (result == -EINVAL && event->pmu)
			return -refusal.code;
		if (!result)
			note_user_only(negotiation, event, &refusal);
	}
	event->attr = result ? attempt.wanted : attempt.granted;
	if (result)
		return result;
	for (size_t i = 0; i < COUNT_OF(features); i++) {
		if (attempt.dropped >> i & 1 && features[i].notice &&
		    first_time(negotiation, 1U << i))
			notify(negotiation->notifier, "this kernel cannot %s", features[i].notice);
	}
	*handle = attempt.handle;
	return 0;
}

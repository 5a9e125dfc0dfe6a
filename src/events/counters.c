/* Opening and closing counters. */
#include "events/counters.h"

#include <stdio.h>
#include <sys/mman.h>

#include "events/diagnosis.h"
#include "events/negotiate.h"
#include "events/scope.h"

enum {
	ATTACH_ATTEMPTS = 4
};

struct opening {
	struct sonde_counters *counters;
	const struct sonde_counters_options *options;
	struct negotiation negotiation;
	struct sonde_error *error;
};

static int refuse(struct sonde_counters *counters, size_t index, uint32_t state, const char *reason,
		  struct sonde_error *error)
{
	const char *copy = arena_string(&counters->list.strings, reason, strlen(reason));

	if (!copy)
		return fail_memory(error);
	counters->counters[index] = (struct counter){ .refusal = state, .reason = copy };
	return 0;
}

static uint32_t state_of_failure(const struct backend_failure *failure, bool leads)
{
	int code = failure->code;

	if (code == EACCES || code == EPERM || code == ENOSYS)
		return SONDE_COUNT_NOT_PERMITTED;
	/* x86 answers EINVAL for a cache event that the CPU lacks. */
	if (code_means_unsupported(code) ||
	    (code == EINVAL && leads && failure->attr->type == PERF_TYPE_HW_CACHE))
		return SONDE_COUNT_NOT_SUPPORTED;
	return SONDE_COUNT_NOT_COUNTED;
}

/* A refusal at the first site becomes the event's state. Anything else fails the whole. */
static int take_failure(struct opening *opening, size_t index,
			const struct backend_failure *failure, bool leads)
{
	struct sonde_counters *counters = opening->counters;
	uint32_t state = state_of_failure(failure, leads);
	struct sonde_error why;
	char reason[sizeof(why.message) + sizeof(why.remedy) + 2];

	if (failure->code == ESRCH)
		return -ESRCH;
	counters->backend->ops->explain(counters->backend, failure, &why);
	if (state == SONDE_COUNT_NOT_COUNTED || counters->counters[index].negotiated) {
		error_set(opening->error, failure->code, "cannot open %s: %s",
			  counters->list.all.items[index].name, why.message);
		error_remedy(opening->error, "%s", why.remedy);
		return -failure->code;
	}
	snprintf(reason, sizeof(reason), "%s%s%s", why.message, why.remedy[0] ? "; " : "",
		 why.remedy);
	return refuse(counters, index, state, reason, opening->error);
}

/* Only the thread that is watched can read a register, and only a CPU's PMU has one. */
static bool may_have_register(const struct opening *opening, const struct attr *attr,
			      const struct backend_target *site)
{
	return opening->counters->registers && site->tid == 0 && attr->type != PERF_TYPE_SOFTWARE &&
	       attr->type != PERF_TYPE_TRACEPOINT && attr->type != PERF_TYPE_BREAKPOINT;
}

static bool remember_reader(struct sonde_counters *counters)
{
	void *page;

	if (counters->reader)
		return true;
	page = mmap(NULL, ring_page_bytes(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
		    -1, 0);
	if (page == MAP_FAILED)
		return false;
	if (madvise(page, ring_page_bytes(), MADV_WIPEONFORK)) {
		munmap(page, ring_page_bytes());
		return false;
	}
	counters->reader = page;
	*counters->reader = pthread_self();
	return true;
}

/* A failure here only costs a system call for each read. */
static void map_page(struct sonde_counters *counters, struct counter *counter,
		     struct backend_event *handle)
{
	struct backend_mapping mapping = { .size_bytes = ring_page_bytes(), .read_only = true };
	const struct backend_ops *ops = counters->backend->ops;
	void *page;

	if (ops->map(handle, &mapping, &page))
		return;
	if (user_read_allowed(page) && remember_reader(counters))
		counter->page = page;
	else
		ops->unmap(handle, page, mapping.size_bytes);
}

static int open_counter(struct opening *opening, size_t index, const struct backend_target *site,
			struct counter_group *group)
{
	struct sonde_counters *counters = opening->counters;
	struct event *event = &counters->list.all.items[index];
	struct counter *counter = &counters->counters[index];
	struct backend *backend = counters->backend;
	struct backend_failure failure = { .attr = &event->attr, .target = *site };
	struct backend_event *handle;

	if (!event_runs_on(event, site->cpu))
		return refuse(counters, index, SONDE_COUNT_NOT_SUPPORTED,
			      "its PMU is not on this CPU", opening->error);
	if (!array_reserve(&counters->handles, counters->handles.count + 1))
		return fail_memory(opening->error);
	event->attr.flags |= group->leader ? 0 : ATTR_DISABLED;
	if (may_have_register(opening, &event->attr, site))
		user_read_request(backend, event);
	failure.code = counter->negotiated ? -backend->ops->open(backend, &event->attr, site,
								 group->leader, &handle)
					   : -negotiate_open(&opening->negotiation, event, site,
							     group->leader, &handle);
	if (failure.code)
		return take_failure(opening, index, &failure, !group->leader);
	counters->handles.items[counters->handles.count++] = handle;
	counter->negotiated = true;
	if (!group->leader)
		group->leader = handle;
	if (may_have_register(opening, &event->attr, site))
		map_page(counters, counter, handle);
	return 0;
}

static int open_site(struct opening *opening, const struct backend_target *site)
{
	struct sonde_counters *counters = opening->counters;
	const struct event *events = counters->list.all.items;
	size_t count = counters->list.all.count;

	for (size_t at = 0; at < count;) {
		struct counter_group group = {
			.first = at, .grouped = events[at].attr.read_format & PERF_FORMAT_GROUP
		};

		for (; at < count && events[at].leader == group.first; at++) {
			int result = counters->counters[at].refusal
					     ? 0
					     : open_counter(opening, at, site, &group);

			if (result)
				return result;
		}
		group.end = at;
		if (group.leader && !array_push(&counters->groups, group))
			return fail_memory(opening->error);
	}
	return 0;
}

/* Members go first, or each would carry on as a group of its own. */
static void close_down_to(struct sonde_counters *counters, size_t handle_count, size_t group_count)
{
	while (counters->handles.count > handle_count)
		counters->backend->ops->close(counters->handles.items[--counters->handles.count]);
	counters->groups.count = group_count;
}

static int open_sites(struct opening *opening, const struct scope_sites *sites)
{
	struct sonde_counters *counters = opening->counters;
	size_t gone = 0;

	for (size_t i = 0; i < sites->count; i++) {
		size_t handle_count = counters->handles.count, group_count = counters->groups.count;
		int result = open_site(opening, &sites->items[i]);

		if (result && result != -ESRCH)
			return result;
		if (result) {
			close_down_to(counters, handle_count, group_count);
			gone++;
		}
	}
	if (gone == sites->count)
		return fail(opening->error, ESRCH, "there is no running task %d",
			    opening->options->id);
	return 0;
}

/* Both lists are in the same order. */
static bool has_new_thread(const struct scope_sites *before, const struct scope_sites *after)
{
	size_t at = 0;

	for (size_t i = 0; i < after->count; i++) {
		while (at < before->count && before->items[at].tid != after->items[i].tid)
			at++;
		if (at == before->count)
			return true;
	}
	return false;
}

/* A thread that starts meanwhile may or may not have inherited the counters. Opening them on it
 * could count it twice, so the only sure way is to begin again. */
static int open_scope(struct opening *opening)
{
	const struct sonde_counters_options *options = opening->options;
	struct backend *backend = opening->counters->backend;
	struct scope_sites sites = { 0 };
	int result = scope_list_sites(backend, options->scope, options->id, &sites, opening->error);

	for (int attempt = 1; !result; attempt++) {
		struct scope_sites later = { 0 };
		bool raced;

		result = open_sites(opening, &sites);
		raced = !result && options->scope == SONDE_SCOPE_PROCESS &&
			!scope_list_sites(backend, options->scope, options->id, &later, NULL) &&
			has_new_thread(&sites, &later);
		array_free(&sites);
		sites = later;
		if (raced && attempt == ATTACH_ATTEMPTS)
			notify(opening->negotiation.notifier,
			       "threads that started while the counters were opened may be missed");
		if (!raced || attempt == ATTACH_ATTEMPTS)
			break;
		close_down_to(opening->counters, 0, 0);
	}
	array_free(&sites);
	return result;
}

static bool happens_only_in_kernel(const struct attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE &&
	       (attr->config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
		attr->config == PERF_COUNT_SW_CPU_MIGRATIONS ||
		attr->config == PERF_COUNT_SW_CGROUP_SWITCHES);
}

static int prepare_events(struct sonde_counters *counters, uint32_t scope,
			  struct sonde_error *error)
{
	size_t count = counters->list.all.count;

	counters->counters = calloc(count, sizeof(*counters->counters));
	counters->at_reset = calloc(count, sizeof(*counters->at_reset));
	if (!counters->counters || !counters->at_reset)
		return fail_memory(error);
	for (size_t i = 0; i < count; i++) {
		struct event *event = &counters->list.all.items[i];
		struct counter *counter = &counters->counters[i];

		event->attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED |
					  PERF_FORMAT_TOTAL_TIME_RUNNING |
					  (event->grouped ? PERF_FORMAT_GROUP : 0);
		if (scope == SONDE_SCOPE_PROCESS && !event->no_inherit)
			event->attr.flags |= ATTR_INHERIT;
		counter->reason = "";
		if (happens_only_in_kernel(&event->attr) &&
		    event->attr.flags & ATTR_EXCLUDE_KERNEL) {
			counter->refusal = SONDE_COUNT_NOT_SUPPORTED;
			counter->reason = "it happens only in the kernel; leave out the modifier";
		}
	}
	return 0;
}

int counters_open(struct backend *backend, const struct user_registers *registers,
		  const char *events, const struct sonde_counters_options *options,
		  struct sonde_counters **counters, struct sonde_error *error)
{
	struct notifier notifier = { options->notice, options->notice_context };
	struct sonde_counters *made = calloc(1, sizeof(*made));
	struct opening opening = { .counters = made, .options = options, .error = error };
	int result;

	if (!made) {
		backend_free(backend);
		return fail_memory(error);
	}
	made->backend = backend;
	made->registers = registers;
	opening.negotiation = (struct negotiation){ .backend = backend,
						    .list = &made->list,
						    .notifier = &notifier };
	result = event_list_parse(&made->list, backend, events, error);
	if (!result)
		result = prepare_events(made, options->scope, error);
	if (!result)
		result = open_scope(&opening);
	if (result)
		sonde_counters_free(made);
	else
		*counters = made;
	return result;
}

/* Pages exist only where there is one site, whose handles are those of the events not refused. */
static void unmap_pages(struct sonde_counters *counters)
{
	size_t handle = 0;

	/* The child of a fork has no such mappings, and may have others in their place. */
	for (size_t i = 0; *counters->reader && i < counters->list.all.count; i++) {
		const struct counter *counter = &counters->counters[i];

		if (counter->page)
			counters->backend->ops->unmap(counters->handles.items[handle],
						      counter->page, ring_page_bytes());
		handle += counter->negotiated;
	}
	munmap(counters->reader, ring_page_bytes());
}

void sonde_counters_free(struct sonde_counters *counters)
{
	if (!counters)
		return;
	if (counters->reader)
		unmap_pages(counters);
	close_down_to(counters, 0, 0);
	array_free(&counters->handles);
	array_free(&counters->groups);
	free(counters->counters);
	free(counters->at_reset);
	event_list_free(&counters->list);
	backend_free(counters->backend);
	free(counters);
}

/* Opening and closing counters. */
#include "events/counters.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "events/diagnosis.h"
#include "events/scope.h"

/* Only a CPU's own PMU has registers. */
static bool may_have_register(const struct attr *attr)
{
	return attr->type != PERF_TYPE_SOFTWARE && attr->type != PERF_TYPE_TRACEPOINT &&
	       attr->type != PERF_TYPE_BREAKPOINT;
}

static void plan_events(struct sonde_counters *counters, uint32_t scope)
{
	for (size_t i = 0; i < counters->list.all.count; i++) {
		struct event *event = &counters->list.all.items[i];
		struct attr *attr = &event->attr;

		event->optional = true;
		attr->read_format = PERF_FORMAT_TOTAL_TIME_ENABLED |
				    PERF_FORMAT_TOTAL_TIME_RUNNING |
				    (event->grouped ? PERF_FORMAT_GROUP : 0);
		attr->flags |= event->leader == i ? ATTR_DISABLED : 0;
		attr->flags |=
			scope == SONDE_SCOPE_PROCESS && !event->no_inherit ? ATTR_INHERIT : 0;
		if (counters->registers && may_have_register(attr))
			user_read_request(counters->backend, event);
	}
}

static bool happens_only_in_kernel(const struct attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE &&
	       (attr->config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
		attr->config == PERF_COUNT_SW_CPU_MIGRATIONS ||
		attr->config == PERF_COUNT_SW_CGROUP_SWITCHES);
}

/* Returns the text, or NULL when out of memory. */
static const char *explain_refusal(struct sonde_counters *counters, size_t index)
{
	const struct event *event = &counters->list.all.items[index];
	struct backend_failure failure = { .code = event->refusal,
					   .attr = &event->attr,
					   .target = counters->set.slots[index].target };
	struct sonde_error why;
	char reason[sizeof(why.message) + sizeof("; ") + sizeof(why.remedy)];

	counters->backend->ops->explain(counters->backend, &failure, &why);
	snprintf(reason, sizeof(reason), "%s%s%s", why.message, why.remedy[0] ? "; " : "",
		 why.remedy);
	return arena_string(&counters->list.strings, reason, strlen(reason));
}

static bool describe_counter(struct sonde_counters *counters, size_t index)
{
	const struct event *events = counters->list.all.items, *event = &events[index];
	struct sonde_count *blank = &counters->counters[index].blank;

	*blank = (struct sonde_count){ .name = event->name, .reason = "" };
	if (event->refusal) {
		blank->state = code_means_denied(event->refusal) ? SONDE_COUNT_NOT_PERMITTED
								 : SONDE_COUNT_NOT_SUPPORTED;
		blank->reason = explain_refusal(counters, index);
	} else if (event->tool) {
		blank->state = SONDE_COUNT_NOT_SUPPORTED;
		blank->reason = "it is measured only by sonde stat";
	} else if (events[event->leader].refusal) {
		blank->reason = "the leader of its group could not be opened";
	} else if (happens_only_in_kernel(&event->attr) &&
		   event->attr.flags & ATTR_EXCLUDE_KERNEL) {
		blank->state = SONDE_COUNT_NOT_SUPPORTED;
		blank->reason = "it happens only in the kernel; leave out the modifier";
	}
	return blank->reason;
}

static bool list_groups(struct sonde_counters *counters, size_t site)
{
	const struct event *events = counters->list.all.items;
	size_t count = counters->list.all.count;

	for (size_t at = 0; at < count;) {
		struct counter_group group = { .slots = event_set_slot(&counters->set, site, 0),
					       .first = at,
					       .grouped = events[at].grouped };

		while (at < count && events[at].leader == group.first)
			at++;
		group.end = at;
		if (group.slots[group.first].handle && !array_push(&counters->groups, group))
			return false;
	}
	return true;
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

static bool prepare_reading(struct sonde_counters *counters)
{
	size_t count = counters->list.all.count;

	counters->counters = calloc(count, sizeof(*counters->counters));
	counters->at_reset = calloc(count, sizeof(*counters->at_reset));
	if (!counters->counters || !counters->at_reset)
		return false;
	for (size_t i = 0; i < count; i++) {
		struct backend_event *handle = counters->set.slots[i].handle;

		if (!describe_counter(counters, i))
			return false;
		if (handle && counters->registers &&
		    may_have_register(&counters->list.all.items[i].attr))
			map_page(counters, &counters->counters[i], handle);
	}
	for (size_t site = 0; site < counters->set.site_count; site++) {
		if (!list_groups(counters, site))
			return false;
	}
	return true;
}

int counters_open(struct backend *backend, const struct user_registers *registers,
		  const char *events, const struct sonde_counters_options *options,
		  struct sonde_counters **counters, struct sonde_error *error)
{
	struct notifier notifier = { options->notice, options->notice_context };
	struct sonde_counters *made = calloc(1, sizeof(*made));
	int result;

	if (!made) {
		backend_free(backend);
		return fail_memory(error);
	}
	made->backend = backend;
	made->registers = scope_is_caller(options->scope, options->id, gettid()) ? registers : NULL;
	result = event_list_parse(&made->list, backend, events, error);
	if (!result) {
		plan_events(made, options->scope);
		result = scope_open_set(&made->set, backend, &made->list, options->scope,
					options->id, &notifier, error);
	}
	if (!result && !prepare_reading(made))
		result = fail_memory(error);
	if (result)
		sonde_counters_free(made);
	else
		*counters = made;
	return result;
}

/* The child of a fork has none of the pages, and may have other mappings in their place. */
static void unmap_pages(struct sonde_counters *counters)
{
	for (size_t i = 0; *counters->reader && i < counters->list.all.count; i++) {
		if (counters->counters[i].page)
			counters->backend->ops->unmap(counters->set.slots[i].handle,
						      counters->counters[i].page,
						      ring_page_bytes());
	}
	munmap(counters->reader, ring_page_bytes());
}

void sonde_counters_free(struct sonde_counters *counters)
{
	if (!counters)
		return;
	if (counters->reader)
		unmap_pages(counters);
	event_set_close(&counters->set);
	array_free(&counters->groups);
	free(counters->counters);
	free(counters->at_reset);
	event_list_free(&counters->list);
	backend_free(counters->backend);
	free(counters);
}

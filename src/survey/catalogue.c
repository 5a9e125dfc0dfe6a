#include "survey/catalogue.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <unistd.h>

#include "base/options.h"
#include "core/choose.h"
#include "emulator/emulator.h"
#include "events/coresight.h"
#include "events/diagnosis.h"
#include "events/list.h"
#include "events/negotiate.h"
#include "events/probe.h"
#include "events/sysfs.h"
#include "events/vendor.h"
#include "survey/trace_topology.h"

enum {
	NAME_BYTES = 768,
	ACCESS_ABSENT = SONDE_EVENT_NOT_PERMITTED + 1,
};

struct catalogue {
	struct backend *backend;
	struct backend_target subject; /* what events are tried on */
	const char *const *selection;
	struct notifier notifier;
	sonde_listed_event_fn *visit;
	void *context;
	struct sonde_error refusal; /* the first, if its code is set */

	const char *category; /* the one being listed */
	bool whole_category;
	uint32_t shared_access; /* of a category whose events are too many to try one by one */
	int tracefs_fd;
	const char *system;
};

struct category {
	const char *name;
	const char *long_name;
	int (*list)(struct catalogue *catalogue);
};

static const struct category *find_category(const char *word);

static bool is_selected(const struct catalogue *catalogue, const char *name)
{
	if (!name || catalogue->whole_category)
		return name;
	for (const char *const *word = catalogue->selection; *word; word++) {
		if (strpbrk(*word, "*?[") ? !fnmatch(*word, name, FNM_CASEFOLD)
					  : !find_category(*word) && strcasestr(name, *word))
			return true;
	}
	return false;
}

static uint32_t access_of(struct catalogue *catalogue, const struct event *event)
{
	struct backend_target target = catalogue->subject;
	struct attr attr = event->attr;
	struct sonde_error why;
	int result;

	if (event->pmu && !event->pmu->in_cores && event->pmu->cpus.count)
		target = (struct backend_target){ .tid = -1, .cpu = event->pmu->cpus.items[0] };
	attr.flags &= ~ATTR_EXCLUDE_GUEST;
	result = probe_event(catalogue->backend, &attr, &target, &why);
	if (!result)
		return SONDE_EVENT_PERMITTED;
	if (!code_means_denied(-result))
		return ACCESS_ABSENT;
	if (event_may_narrow_to_user(event)) {
		attr.flags |= ATTR_USER_ONLY;
		result = probe_event(catalogue->backend, &attr, &target, NULL);
	}
	if (code_means_unsupported(-result) || (result == -EINVAL && !event->pmu))
		return ACCESS_ABSENT;
	if (!catalogue->refusal.code)
		catalogue->refusal = why;
	return result ? SONDE_EVENT_NOT_PERMITTED : SONDE_EVENT_USER_ONLY;
}

/* The best that any of the events behind a name gets. */
static uint32_t access_by_name(struct catalogue *catalogue, const char *name)
{
	struct event_list list = { 0 };
	uint32_t best = ACCESS_ABSENT;

	event_list_parse(&list, catalogue->backend, name, NULL);
	for (size_t i = 0; i < list.all.count; i++) {
		uint32_t access = access_of(catalogue, &list.all.items[i]);

		best = MIN(best, access);
	}
	event_list_free(&list);
	return best;
}

static int hand_out(struct catalogue *catalogue, struct sonde_listed_event event)
{
	event.category = catalogue->category;
	return event.access == ACCESS_ABSENT ? 0 : catalogue->visit(catalogue->context, &event);
}

static int try_name(struct catalogue *catalogue, const char *name, const char *other_name)
{
	if (!is_selected(catalogue, name) && !is_selected(catalogue, other_name))
		return 0;
	return hand_out(catalogue,
			(struct sonde_listed_event){ .name = name,
						     .other_name = other_name,
						     .access = access_by_name(catalogue, name) });
}

static int list_generic(struct catalogue *catalogue, uint32_t type)
{
	int result = 0;

	for (const struct generic_event *event = generic_events; !result && event->name; event++) {
		if (event->type == type)
			result = try_name(catalogue, event->name, event->other_name);
	}
	return result;
}

/* Where every call is denied, only sysfs tells whether there are hardware counters. */
static bool may_have_counters(struct catalogue *catalogue)
{
	const struct pmu_list *pmus = &catalogue->backend->pmus;

	if (catalogue->backend->guest)
		return true;
	for (size_t i = 0; i < pmus->all.count; i++) {
		if (pmus->all.items[i].in_cores || pmus->all.items[i].type == PERF_TYPE_RAW)
			return true;
	}
	return !probe_target(catalogue->backend, &catalogue->subject, NULL);
}

static int list_hardware(struct catalogue *catalogue)
{
	return may_have_counters(catalogue) ? list_generic(catalogue, PERF_TYPE_HARDWARE) : 0;
}

static int list_software(struct catalogue *catalogue)
{
	return list_generic(catalogue, PERF_TYPE_SOFTWARE);
}

static int list_tools(struct catalogue *catalogue)
{
	int result = 0;

	for (size_t tool = TOOL_DURATION; !result && tool < TOOL_COUNT; tool++) {
		struct sonde_listed_event event = { .name = tool_event_names[tool], .unit = "ns" };

		if (is_selected(catalogue, event.name))
			result = hand_out(catalogue, event);
	}
	return result;
}

static int list_caches(struct catalogue *catalogue)
{
	char name[NAME_BYTES];
	int result = 0;

	if (!may_have_counters(catalogue))
		return 0;
	for (size_t i = 0; !result && cache_event_name(i, name, sizeof(name)); i++)
		result = try_name(catalogue, name, NULL);
	return result;
}

static int list_alias(struct catalogue *catalogue, const struct pmu *pmu,
		      const struct pmu_entry *alias)
{
	char name[NAME_BYTES], unit[NAME_BYTES];
	struct sonde_listed_event event = { .name = name, .encoding = alias->value };

	snprintf(name, sizeof(name), "%s/%s/", pmu->name, alias->name);
	snprintf(unit, sizeof(unit), "%s.unit", alias->name);
	/* A name with a dot is a property of an alias. */
	if (strchr(alias->name, '.') ||
	    (!is_selected(catalogue, name) && !is_selected(catalogue, alias->name)))
		return 0;
	event.unit = pmu_value(pmu, PMU_ALIASES, unit);
	event.access = access_by_name(catalogue, name);
	/* The PMU says that it exists, but it may need terms or a group to open. */
	if (event.access == ACCESS_ABSENT)
		event.access = SONDE_EVENT_PERMITTED;
	return hand_out(catalogue, event);
}

/* `sink` is NULL for the default. */
static int list_trace_event(struct catalogue *catalogue, const struct trace_topology *topology,
			    const char *sink)
{
	struct buffer text = { 0 };
	char name[NAME_BYTES];
	struct sonde_listed_event event = { .name = name };
	int result;

	snprintf(name, sizeof(name), CORESIGHT_PMU "/%s%s/", sink ? "@" : "", sink ? sink : "");
	if (!is_selected(catalogue, name))
		return 0;
	buffer_printf(&text, "CoreSight trace: ");
	if (sink)
		trace_topology_print_sink(topology, sink, &text);
	else
		trace_topology_print_sources(topology, &text);
	event.description = (const char *)text.bytes;
	event.access = access_by_name(catalogue, name);
	if (event.access == ACCESS_ABSENT)
		event.access = SONDE_EVENT_PERMITTED;
	result = text.failed ? -ENOMEM : hand_out(catalogue, event);
	buffer_free(&text);
	return result;
}

static int list_trace(struct catalogue *catalogue)
{
	struct trace_topology topology;
	int result = trace_topology_find(catalogue->backend, &topology);
	const char *sink;
	uint64_t id;

	if (!result && topology.pmu) {
		result = list_trace_event(catalogue, &topology, NULL);
		for (size_t i = 0; !result && (sink = cs_sink_at(topology.pmu, i, &id)); i++)
			result = list_trace_event(catalogue, &topology, sink);
	}
	array_free(&topology.cpus);
	return result;
}

static int list_aliases(struct catalogue *catalogue)
{
	struct backend *backend = catalogue->backend;
	int result = 0;

	for (size_t i = 0; !result && i < backend->pmus.all.count; i++) {
		struct pmu *pmu = &backend->pmus.all.items[i];

		result = backend_describe_pmu(backend, pmu);
		for (size_t j = 0; !result && j < pmu->sections[PMU_ALIASES].count; j++)
			result = list_alias(catalogue, pmu, &pmu->sections[PMU_ALIASES].items[j]);
	}
	return result ?: list_trace(catalogue);
}

static int list_untried(void *context, const char *name, const char *description)
{
	struct catalogue *catalogue = context;

	if (!is_selected(catalogue, name))
		return 0;
	return hand_out(catalogue,
			(struct sonde_listed_event){ .name = name,
						     .description = description,
						     .access = catalogue->shared_access });
}

static int list_vendor_events(struct catalogue *catalogue)
{
	if (!may_have_counters(catalogue))
		return 0;
	catalogue->shared_access = access_by_name(catalogue, "cycles");
	if (catalogue->shared_access == ACCESS_ABSENT)
		return 0;
	return vendor_events_visit(list_untried, catalogue);
}

static int list_tracepoint(void *context, const char *name)
{
	struct catalogue *catalogue = context;
	char full[NAME_BYTES], path[NAME_BYTES];

	snprintf(full, sizeof(full), "%s:%s", catalogue->system, name);
	snprintf(path, sizeof(path), "events/%s/%s/id", catalogue->system, name);
	if (!is_selected(catalogue, full) || faccessat(catalogue->tracefs_fd, path, F_OK, 0))
		return 0;
	return list_untried(catalogue, full, NULL);
}

static int list_system(void *context, const char *system)
{
	struct catalogue *catalogue = context;
	char path[NAME_BYTES];

	catalogue->system = system;
	snprintf(path, sizeof(path), "events/%s/.", system);
	if (faccessat(catalogue->tracefs_fd, path, R_OK, AT_EACCESS))
		return 0;
	return folder_visit(catalogue->tracefs_fd, path, list_tracepoint, catalogue);
}

/* Closing a tracepoint takes the kernel milliseconds, so another event that happens only inside the
 * kernel is tried in their place. */
static int list_tracepoints(struct catalogue *catalogue)
{
	struct sonde_error why;

	catalogue->tracefs_fd = catalogue->backend->ops->tracefs(catalogue->backend, &why);
	if (catalogue->tracefs_fd < 0) {
		notify(&catalogue->notifier, "%s%s%s", why.message, why.remedy[0] ? "; " : "",
		       why.remedy);
		return 0;
	}
	catalogue->shared_access = access_by_name(catalogue, "context-switches");
	return folder_visit(catalogue->tracefs_fd, "events", list_system, catalogue);
}

static const struct category categories[] = {
	{ "hw", "hardware", list_hardware },
	{ "sw", "software", list_software },
	{ "tool", "tool", list_tools },
	{ "cache", "hwcache", list_caches },
	{ "pmu", "pmu", list_aliases },
	{ "vendor", "pfm", list_vendor_events },
	{ "tracepoint", "tracepoint", list_tracepoints },
};

static const struct category *find_category(const char *word)
{
	for (size_t i = 0; i < COUNT_OF(categories); i++) {
		if (!strcmp(word, categories[i].name) || !strcmp(word, categories[i].long_name))
			return &categories[i];
	}
	return NULL;
}

static int list_category(struct catalogue *catalogue, const struct category *category)
{
	const char *const *word = catalogue->selection;
	bool has_patterns = false;

	catalogue->category = category->name;
	catalogue->whole_category = !word || !*word;
	for (; word && *word; word++) {
		catalogue->whole_category |= find_category(*word) == category;
		has_patterns |= !find_category(*word);
	}
	return catalogue->whole_category || has_patterns ? category->list(catalogue) : 0;
}

int catalogue_visit(struct backend *backend, const struct sonde_list_options *options,
		    sonde_listed_event_fn *visit, void *context)
{
	struct catalogue catalogue = { .backend = backend,
				       .selection = options->selection,
				       .notifier = { options->notice, options->notice_context },
				       .visit = visit,
				       .context = context };
	struct launch_options never_run = { .argv = (char *[]){ (char[]){ "true" }, NULL } };
	struct backend_command *command = NULL;
	int result = backend_list_pmus(backend);

	/* Not every backend can watch the calling process. */
	if (backend->ops->launch(backend, &never_run, &command, NULL))
		command = NULL;
	catalogue.subject = (struct backend_target){ .tid = command ? command->pid : 0, .cpu = -1 };
	for (size_t i = 0; !result && i < COUNT_OF(categories); i++)
		result = list_category(&catalogue, &categories[i]);
	if (command)
		backend->ops->free_command(command);
	if (catalogue.refusal.code)
		notify(&catalogue.notifier, "%s; %s", catalogue.refusal.message,
		       catalogue.refusal.remedy);
	return result;
}

int sonde_list_events(const struct sonde_list_options *options, sonde_listed_event_fn *visit,
		      void *context, struct sonde_error *error)
{
	struct sonde_list_options ours;
	struct backend *backend;
	int result = options_copy(&ours, sizeof(ours), options, error);

	if (!result && ours.emulated_arch)
		result = emulator_backend_describe(arch_from_name(ours.emulated_arch), &backend,
						   error);
	else if (!result)
		result = backend_choose_to_list(
			ours.backend, &(struct notifier){ ours.notice, ours.notice_context },
			&backend, error);
	if (result)
		return result;
	result = catalogue_visit(backend, &ours, visit, context);
	backend_free(backend);
	return result < 0 ? fail_system(error, result, "cannot list the events") : result;
}

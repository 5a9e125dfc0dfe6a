/* Finding tracepoints by name or pattern. */
#include <fnmatch.h>
#include <stdio.h>

#include "events/parser.h"
#include "events/sysfs.h"
#include "events/tracefs.h"

struct search {
	struct parser *parser;
	int tracefs_fd;
	const char *system_pattern;
	const char *name_pattern;
	const char *system;	 /* the one being searched */
	struct nearest *nearest; /* if set, names are weighed instead of added */
};

static int add_tracepoint(struct search *search, const char *name)
{
	struct event event = { .attr.type = PERF_TYPE_TRACEPOINT };
	struct buffer id = { 0 };
	char path[2 * WORD_BYTES];
	int length = snprintf(path, sizeof(path), "%s/%s", search->system, name);
	int result = tracefs_read(search->tracefs_fd, &id, "events/%s/id", path);

	if (!result)
		event.attr.config = strtoull((const char *)id.bytes, NULL, 10);
	buffer_free(&id);
	/* Control files lie among the tracepoints' folders. */
	if (result)
		return result == -ENOENT || result == -ENOTDIR ? 0 : result;
	event.tracepoint = arena_string(&search->parser->list->strings, path, length);
	return event.tracepoint ? parser_add(search->parser, event) : -ENOMEM;
}

static int visit_name(void *context, const char *name)
{
	struct search *search = context;
	char full[2 * WORD_BYTES];

	if (!search->nearest)
		return fnmatch(search->name_pattern, name, 0) ? 0 : add_tracepoint(search, name);
	snprintf(full, sizeof(full), "%s:%s", search->system, name);
	nearest_consider(search->nearest, full);
	return 0;
}

static int visit_system(void *context, const char *system)
{
	struct search *search = context;
	char path[2 * WORD_BYTES];
	int result;

	if (!search->nearest && fnmatch(search->system_pattern, system, 0))
		return 0;
	search->system = system;
	snprintf(path, sizeof(path), "events/%s", system);
	result = folder_visit(search->tracefs_fd, path, visit_name, search);
	return result == -ENOTDIR ? 0 : result;
}

int parser_add_tracepoints(struct parser *parser, const char *place, const char *system,
			   const char *name)
{
	struct search search = {
		.parser = parser,
		.tracefs_fd = parser->backend->ops->tracefs(parser->backend, parser->error),
		.system_pattern = system,
		.name_pattern = name,
	};
	size_t count_before = parser->list->all.count;
	char typed[2 * WORD_BYTES];
	struct nearest nearest = { .typed = typed };
	int result;

	snprintf(typed, sizeof(typed), "%s:%s", system, name);
	if (search.tracefs_fd < 0) {
		error_prefix(parser->error, "cannot look up '%s'", typed);
		return search.tracefs_fd;
	}
	result = folder_visit(search.tracefs_fd, "events", visit_system, &search);
	if (result)
		return fail_system(parser->error, result, "cannot look up '%s' in tracefs", typed);
	if (parser->list->all.count > count_before)
		return 0;
	search.nearest = &nearest;
	folder_visit(search.tracefs_fd, "events", visit_system, &search);
	return parser_unknown(parser, place, "tracepoint", &nearest);
}

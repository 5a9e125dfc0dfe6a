#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <sonde/survey.h>

#include "commands.h"
#include "messages.h"
#include "options.h"
#include "quoting.h"

enum {
	NAME_COLUMNS = 50
};

struct listing {
	bool json;
	bool no_descriptions;
	size_t count;
};

static const char *category_label(const char *category)
{
	static const char *const labels[][2] = {
		{ "hw", "Hardware event" },
		{ "sw", "Software event" },
		{ "tool", "Tool event" },
		{ "cache", "Hardware cache event" },
		{ "pmu", "Kernel PMU event" },
		{ "vendor", "Vendor event" },
		{ "tracepoint", "Tracepoint event" },
	};

	for (size_t i = 0; i < sizeof(labels) / sizeof(*labels); i++) {
		if (!strcmp(category, labels[i][0]))
			return labels[i][1];
	}
	return category;
}

static const char *const access_words[] = {
	[SONDE_EVENT_PERMITTED] = "permitted",
	[SONDE_EVENT_USER_ONLY] = "user space only",
	[SONDE_EVENT_NOT_PERMITTED] = "not permitted",
};

static void print_json(const struct sonde_listed_event *event, bool first)
{
	const char *const members[][2] = {
		{ "EventAlias", event->other_name },
		{ "EventType", category_label(event->category) },
		{ "BriefDescription", event->description },
		{ "Encoding", event->encoding },
		{ "CountUnit", event->unit },
		{ "Access", access_words[event->access] },
	};

	printf("%s\n  {\"EventName\": ", first ? "[" : ",");
	put_json_string(event->name, stdout);
	for (size_t i = 0; i < sizeof(members) / sizeof(*members); i++) {
		if (!members[i][1])
			continue;
		printf(", \"%s\": ", members[i][0]);
		put_json_string(members[i][1], stdout);
	}
	putchar('}');
}

static void print_text(const struct listing *listing, const struct sonde_listed_event *event)
{
	size_t width = strlen(event->name);

	fputs("  ", stdout);
	put_printable(event->name, stdout);
	if (event->other_name)
		width += (size_t)printf(" OR %s", event->other_name);
	printf("%*s [%s]", width < NAME_COLUMNS ? (int)(NAME_COLUMNS - width) : 0, "",
	       category_label(event->category));
	if (event->access != SONDE_EVENT_PERMITTED)
		printf(" (%s)", access_words[event->access]);
	if (event->description && !listing->no_descriptions) {
		fputs("\n       ", stdout);
		put_printable(event->description, stdout);
	}
	putchar('\n');
}

static int print_event(void *context, const struct sonde_listed_event *event)
{
	struct listing *listing = context;

	if (listing->json)
		print_json(event, !listing->count);
	else
		print_text(listing, event);
	listing->count++;
	return 0;
}

int command_list(int argc, char **argv)
{
	struct sonde_list_options options = { .size = sizeof(options), .notice = print_notice };
	struct listing listing = { 0 };
	const struct option_spec specs[] = {
		{ OPTION('j', "json", FLAG, &listing.json, NULL, "print a JSON array") },
		{ OPTION(0, "no-desc", FLAG, &listing.no_descriptions, NULL,
			 "leave out the descriptions of vendor events") },
		{ OPTION(0, "backend", STRING, &options.backend, "NAME",
			 "kernel, core or auto (default: auto)") },
		{ OPTION(0, "emulate", STRING, &options.emulated_arch, "ARCH",
			 "list the emulator's events for arm64, arm or s390x") },
		{ 0 },
	};
	const struct usage usage = {
		.command = "list",
		.operands = "[hw|sw|tool|cache|pmu|vendor|tracepoint|PATTERN]...",
		.summary =
			"Lists the events that exist here, and marks those that are not permitted.",
		.example = "sonde list sw 'sched:*'",
		.options = specs,
	};
	int first = options_parse(&usage, argc, argv), result;
	struct sonde_error error;

	if (first < 0)
		return options_status(first);
	for (int i = first; i < argc; i++) {
		if (argv[i][0] == '-')
			return usage_error("list", "%s must come before the patterns", argv[i]);
		if (!strncmp(argv[i], "metric", strlen("metric")) || !strcmp(argv[i], "sdt"))
			return usage_error("list", "the category %s is not supported", argv[i]);
	}
	options.selection = (const char *const *)argv + first;
	result = sonde_list_events(&options, print_event, &listing, &error);
	if (result) {
		report_error(&error);
		return result == -EINVAL ? STATUS_USAGE : STATUS_FAILED;
	}
	if (listing.json)
		puts(listing.count ? "\n]" : "[]");
	else if (!listing.count)
		say("no such events exist here");
	return STATUS_OK;
}

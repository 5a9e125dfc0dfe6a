#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <sonde/export.h>

#include "commands.h"
#include "destination.h"
#include "input.h"
#include "messages.h"

enum {
	STATUS_GROWN = 3
};

struct diff_arguments {
	struct sonde_diff_options options;
	struct string_list before, after;
	const char *html;
	double fail_over; /* negative unless asked for */
	bool json;
};

/* A name with commas is a list of recordings, unless there is a file of that very name. */
static const char *add_recordings(struct string_list *side, char *names)
{
	const char *separators = access(names, F_OK) ? "," : "", *problem = NULL;

	for (const char *name; !problem && (name = strsep(&names, separators));)
		problem = string_list_add(side, name);
	return problem;
}

/* Options may come before, between and after the two operands. */
static int parse(const struct usage *usage, int argc, char **argv, struct diff_arguments *diff)
{
	for (int at; (at = options_parse(usage, argc, argv)) < argc; argc -= at, argv += at) {
		const char *problem;

		if (at < 0)
			return at;
		if (diff->before.count && diff->after.count)
			return -usage_error("diff",
					    "unexpected argument '%s'; join the runs of one side "
					    "with commas",
					    argv[at]) -
			       1;
		problem =
			add_recordings(diff->before.count ? &diff->after : &diff->before, argv[at]);
		if (problem) {
			say("%s", problem);
			return -STATUS_FAILED - 1;
		}
	}
	if (!diff->before.count != !diff->after.count)
		return -usage_error("diff", "give a recording from before and one from after") - 1;
	return 0;
}

static int write_results(const struct sonde_diff *diff, const struct diff_arguments *arguments)
{
	struct destination page;
	struct sonde_error error;
	size_t grown;
	int status = view_status(
		sonde_diff_write(diff, arguments->json ? SONDE_DIFF_JSON : SONDE_DIFF_TEXT,
				 STDOUT_FILENO, &error),
		&error);

	if (!status && arguments->html) {
		status = destination_open(&page, arguments->html);
		if (!status)
			status = destination_close(
				&page, view_status(sonde_diff_write(diff, SONDE_DIFF_HTML, page.fd,
								    &error),
						   &error));
	}
	grown = status || arguments->fail_over < 0
			? 0
			: sonde_diff_count_growth(diff, arguments->fail_over);
	if (!grown)
		return status;
	say("%zu of the changes %s growth of more than %g%%", grown, grown == 1 ? "is" : "are",
	    arguments->fail_over);
	return STATUS_GROWN;
}

static int run(const struct sonde_input *shared, const struct diff_arguments *arguments)
{
	static const char *const previous[] = { "perf.data.old" };
	struct sonde_input before = *shared, after = *shared;
	struct sonde_error error;
	struct sonde_diff *diff;
	int status;

	before.paths = arguments->before.count ? arguments->before.items : previous;
	before.path_count = arguments->before.count ? arguments->before.count : 1;
	after.paths = arguments->after.items;
	after.path_count = arguments->after.count;
	status = view_status(sonde_diff_new(&before, &after, &arguments->options, &diff, &error),
			     &error);
	if (status)
		return status;
	status = write_results(diff, arguments);
	sonde_diff_free(diff);
	return status;
}

int command_diff(int argc, char **argv)
{
	struct diff_arguments diff = { .options.size = sizeof(diff.options), .fail_over = -1 };
	struct input_arguments arguments;
	const struct option_spec options[] = {
		{ OPTION(0, "before", LIST, &diff.before, "FILE",
			 "one run from before; may be repeated") },
		{ OPTION(0, "after", LIST, &diff.after, "FILE",
			 "one run from after; may be repeated") },
		{ OPTION(0, "fail-over", PERCENT, &diff.fail_over, "PERCENT",
			 "exit with 3 if something surely grew by more") },
		{ OPTION(0, "percent-limit", PERCENT, &diff.options.percent_limit, "PERCENT",
			 "ignore changes under this share of the total (2)") },
		{ OPTION('e', "event", STRING, &diff.options.event, "NAME",
			 "compare this event, not the first") },
		{ OPTION(0, "json", FLAG, &diff.json, NULL, "print one JSON object") },
		{ OPTION(0, "html", STRING, &diff.html, "FILE",
			 "also write a differential flame graph") },
		{ 0 },
	};
	const struct usage usage = {
		.command = "diff",
		.operands = "[BEFORE[,BEFORE...] AFTER[,AFTER...]]",
		.summary = "Show which call paths and functions changed by more than chance "
			   "explains.\n"
			   "Without operands, it compares perf.data.old with perf.data.",
		.example = "sonde diff --fail-over 25 old1.data,old2.data new1.data,new2.data",
		.options = options,
		.more_options = arguments.options + INPUT_PATH_OPTIONS,
	};
	int result;

	input_arguments_init(&arguments);
	result = parse(&usage, argc, argv, &diff);
	result = result < 0 ? options_status(result)
			    : run(input_arguments_finish(&arguments), &diff);
	input_arguments_free(&arguments);
	free(diff.before.items);
	free(diff.after.items);
	return result;
}

#include <unistd.h>

#include <sonde/annotate.h>

#include "commands.h"
#include "input.h"

/* As in perf, options may follow the symbol. */
static int parse(const struct usage *usage, int argc, char **argv, const char **symbol)
{
	int first = options_parse(usage, argc, argv);
	struct usage rest = *usage;

	if (first < 0 || first == argc)
		return first;
	*symbol = argv[first];
	rest.operands = NULL;
	return options_parse(&rest, argc - first, argv + first);
}

int command_annotate(int argc, char **argv)
{
	struct sonde_annotate_options annotate = { .size = sizeof(annotate) };
	struct input_arguments arguments;
	struct sonde_error error;
	const struct option_spec options[] = {
		{ OPTION(0, "stdio", FLAG, &arguments.accepted, NULL, "print text, as always") },
		{ OPTION('s', "symbol", STRING, &annotate.symbol, "SYMBOL", "only this function") },
		{ OPTION('l', "print-line", FLAG, &annotate.print_lines, NULL,
			 "rank the source lines, and name them beside samples") },
		{ OPTION('n', "show-nr-samples", FLAG, &annotate.show_samples, NULL,
			 "show counts of samples, without shares") },
		{ OPTION(0, "show-total-period", FLAG, &annotate.show_period, NULL,
			 "show weights, without shares") },
		{ OPTION(0, "no-source", FLAG, &annotate.no_source, NULL,
			 "leave out the source lines") },
		{ OPTION('M', "disassembler-style", STRING, &annotate.syntax, "STYLE",
			 "att or intel, for x86") },
		{ OPTION(0, "percent-limit", PERCENT, &annotate.percent_limit, "PERCENT",
			 "leave out functions under this share") },
		{ 0 },
	};
	const struct usage usage = {
		.command = "annotate",
		.operands = "[SYMBOL]",
		.summary = "Show the code of sampled functions, with each instruction's samples.",
		.example = "sonde annotate -l parse_line",
		.options = options,
		.more_options = arguments.options,
	};
	int result;

	input_arguments_init(&arguments);
	result = parse(&usage, argc, argv, &annotate.symbol);
	if (result < 0)
		result = options_status(result);
	else
		result = view_status(sonde_annotate(input_arguments_finish(&arguments), &annotate,
						    STDOUT_FILENO, &error),
				     &error);
	input_arguments_free(&arguments);
	return result;
}

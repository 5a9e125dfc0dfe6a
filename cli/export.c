#include "export.h"

#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "destination.h"
#include "input.h"
#include "messages.h"

int export_to_file(const struct sonde_input *input, const struct sonde_export_options *export,
		   const char *path)
{
	struct destination destination;
	struct sonde_error error;
	int status;

	if (!path && export->format && !strcmp(export->format, "pprof") && isatty(STDOUT_FILENO))
		return usage_error("export", "pprof is not text: name a file with -o");
	status = destination_open(&destination, path);
	if (status)
		return status;
	status = view_status(sonde_export(input, export, destination.fd, &error), &error);
	return destination_close(&destination, status);
}

int command_export(int argc, char **argv)
{
	struct sonde_export_options export = { .size = sizeof(export) };
	struct input_arguments arguments;
	const char *path = NULL;
	const struct option_spec options[] = {
		{ OPTION(0, "format", STRING, &export.format, "FORMAT",
			 "folded, pprof, firefox, svg, html, chrome, llvm-sample, bolt or lcov") },
		{ OPTION('o', "output", STRING, &path, "FILE",
			 "write here, not to standard output") },
		{ OPTION('e', "event", STRING, &export.event, "NAME",
			 "weigh by this event, not by the first") },
		{ 0 },
	};
	const struct usage usage = {
		.command = "export",
		.summary = "Write a recording in another tool's format.",
		.example = "sonde export --format folded -o stacks.txt",
		.options = options,
		.more_options = arguments.options,
	};
	int result;

	input_arguments_init(&arguments);
	result = options_parse(&usage, argc, argv);
	result = result < 0 ? options_status(result)
			    : export_to_file(input_arguments_finish(&arguments), &export, path);
	input_arguments_free(&arguments);
	return result;
}

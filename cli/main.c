#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "heap.h"
#include "messages.h"
#include "options.h"

struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
	bool fills_tables;
};

static const struct command commands[] = {
	{ "list", command_list, "list the events that exist here", false },
	{ "stat", command_stat, "count events", false },
	{ "record", command_record, "run a command and sample it", false },
	{ "info", command_info, "say what a recording holds and how far to trust it", true },
	{ "report", command_report, "show where the samples of a recording fall", true },
	{ "top", command_top, "show where the time goes, live", false },
	{ "annotate", command_annotate, "show the code of hot functions, with their samples",
	  true },
	{ "script", command_script, "print every sample of a recording", true },
	{ "diff", command_diff, "show what changed between recordings, by call path", true },
	{ "decode", command_decode, "decode hardware trace", true },
	{ "export", command_export, "write a recording in another format", true },
	{ "doctor", command_doctor, "say what this machine permits, and why not", false },
	{ "version", command_version, "print the version", false },
	{ 0 },
};

int command_version(int argc, char **argv)
{
	const struct usage usage = {
		.command = "version",
		.summary = "Print the version.",
		.example = "sonde version",
		.options = (const struct option_spec[]){ { 0 } },
	};
	int result = options_parse(&usage, argc, argv);

	if (result < 0)
		return options_status(result);
	printf("sonde %s\n", sonde_version());
	return STATUS_OK;
}

static void print_overview(FILE *out)
{
	fputs("Usage: sonde COMMAND [OPTION...]\n\nA profiler and tracer for Linux.\n\n", out);
	for (const struct command *command = commands; command->name; command++)
		fprintf(out, "  %-10s%s\n", command->name, command->summary);
	fputs("\n'sonde COMMAND --help' lists a command's options.\n", out);
}

static int run(int argc, char **argv)
{
	const char *name = strcmp(argv[0], "--version") != 0 ? argv[0] : "version";

	for (const struct command *command = commands; command->name; command++) {
		if (strcmp(command->name, name) != 0)
			continue;
		if (command->fills_tables)
			heap_use_huge_pages();
		return command->run(argc, argv);
	}
	say("'%s' is not a sonde command; see 'sonde --help'", name);
	return STATUS_USAGE;
}

int main(int argc, char **argv)
{
	int status = STATUS_OK;

	if (argc < 2) {
		print_overview(stderr);
		return STATUS_USAGE;
	}
	if (argc > 2 && !strcmp(argv[1], "help"))
		status = run(2, (char *[]){ argv[2], (char[]){ "--help" }, NULL });
	else if (!strcmp(argv[1], "help") || !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h"))
		print_overview(stdout);
	else
		status = run(argc - 1, argv + 1);
	if ((fflush(stdout) || ferror(stdout)) && !status && errno != EPIPE) {
		say("cannot write to standard output: %s", strerror(errno));
		return STATUS_FAILED;
	}
	return status;
}

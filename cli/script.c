#include <stdlib.h>
#include <unistd.h>

#include <sonde/export.h>

#include "commands.h"
#include "input.h"

static int run(struct input_arguments *arguments, struct sonde_script_options *script,
	       const struct string_list *fields)
{
	struct sonde_error error;

	input_arguments_finish(arguments);
	/* Samples that scroll past are progress enough. */
	if (isatty(STDOUT_FILENO))
		arguments->input.progress = NULL;
	script->fields = fields->items;
	script->field_count = fields->count;
	return view_status(sonde_script(&arguments->input, script, STDOUT_FILENO, &error), &error);
}

int command_script(int argc, char **argv)
{
	struct sonde_script_options script = { .size = sizeof(script) };
	struct input_arguments arguments;
	struct string_list fields = { 0 };
	const struct option_spec options[] = {
		{ OPTION('F', "fields", LIST, &fields, "LIST",
			 "print these fields, or +add and -remove some") },
		{ OPTION('G', "hide-call-graph", FLAG, &script.hide_call_graph, NULL,
			 "print only the sampled address") },
		{ OPTION(0, "ns", FLAG, &script.nanoseconds, NULL, "print times in nanoseconds") },
		{ OPTION(0, "show-task-events", FLAG, &script.show_task_events, NULL,
			 "print comm, fork and exit records") },
		{ OPTION(0, "show-mmap-events", FLAG, &script.show_mmap_events, NULL,
			 "print mmap records") },
		{ OPTION(0, "show-switch-events", FLAG, &script.show_switch_events, NULL,
			 "print context switches") },
		{ OPTION(0, "show-lost-events", FLAG, &script.show_lost_events, NULL,
			 "print where samples were lost") },
		{ OPTION(0, "reltime", FLAG, &script.relative_time, NULL,
			 "print times since the first sample") },
		{ OPTION(0, "deltatime", FLAG, &script.delta_time, NULL,
			 "print times since the sample before") },
		{ OPTION(0, "header", FLAG, &script.header, NULL,
			 "start with the machine and the events") },
		{ OPTION(0, "header-only", FLAG, &script.header_only, NULL, "print only those") },
		{ 0 },
	};
	const struct usage usage = {
		.command = "script",
		.summary =
			"Print every sample, in the layout of perf script. The fields are comm, "
			"pid, tid, cpu,\n"
			"misc, time, period, event, flags, trace, addr, data_src, weight, ins_lat, "
			"ip, "
			"sym, symoff,\n"
			"dso, srcline, iregs, uregs, brstack, brstacksym, brstackoff, phys_addr,\n"
			"data_page_size and code_page_size.",
		.example = "sonde script -G -F comm,tid,time,ip,sym",
		.options = options,
		.more_options = arguments.options,
	};
	int result;

	input_arguments_init(&arguments);
	result = options_parse(&usage, argc, argv);
	result = result < 0 ? options_status(result) : run(&arguments, &script, &fields);
	input_arguments_free(&arguments);
	free(fields.items);
	return result;
}

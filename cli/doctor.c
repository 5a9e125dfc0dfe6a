#include <stdio.h>
#include <string.h>

#include <sonde/survey.h>

#include "commands.h"
#include "messages.h"
#include "options.h"
#include "quoting.h"

struct findings {
	bool json;
	size_t count;
	bool kernel_samples;
	bool timer_samples;
	char last_cause[sizeof(((struct sonde_error *)NULL)->message)];
};

static void print_json(const struct sonde_check *check, bool first)
{
	printf("%s  {\"name\": \"%s\", \"subject\": \"%s\", \"works\": %s, \"obstacle\": ",
	       first ? "[\n" : ",\n", check->name, check->subject,
	       check->obstacle ? "false" : "true");
	put_json_string(check->obstacle, stdout);
	fputs(", \"cause\": ", stdout);
	put_json_string(check->cause, stdout);
	fputs(", \"remedy\": ", stdout);
	put_json_string(check->remedy, stdout);
	fputs(", \"details\": ", stdout);
	put_json_string(check->details, stdout);
	putchar('}');
}

static void print_text(struct findings *findings, const struct sonde_check *check)
{
	bool repeated = check->obstacle && !strcmp(check->cause, findings->last_cause);

	printf("%-4s %s%s\n", check->obstacle ? "no" : "yes", check->subject,
	       repeated ? ", for the same reason" : "");
	snprintf(findings->last_cause, sizeof(findings->last_cause), "%s", check->cause);
	for (const char *line = check->details; *line; line += *line == '\n') {
		int length = (int)strcspn(line, "\n");

		printf("       %.*s\n", length, line);
		line += length;
	}
	if (check->obstacle && !repeated)
		printf("       cause:  %s\n", check->cause);
	if (check->remedy[0] && !repeated)
		printf("       remedy: %s\n", check->remedy);
}

static int print_check(void *context, const struct sonde_check *check)
{
	struct findings *findings = context;

	if (findings->json)
		print_json(check, !findings->count);
	else
		print_text(findings, check);
	findings->count++;
	findings->kernel_samples |= !check->obstacle && !strcmp(check->name, "sampling");
	findings->timer_samples |= !check->obstacle && !strcmp(check->name, "timer");
	return 0;
}

static const char *conclusion(const struct findings *findings)
{
	if (findings->kernel_samples)
		return "sonde record works here, through the kernel.";
	if (findings->timer_samples)
		return "sonde record works here on a command, with its own timer.";
	return "sonde record cannot work here. sonde stat still gives a command's resource usage.";
}

int command_doctor(int argc, char **argv)
{
	struct findings findings = { 0 };
	const struct option_spec specs[] = {
		{ OPTION('j', "json", FLAG, &findings.json, NULL, "print a JSON array") },
		{ 0 },
	};
	const struct usage usage = {
		.command = "doctor",
		.summary = "Tries each way of profiling, and says what stands in the way.",
		.example = "sonde doctor",
		.options = specs,
	};
	int first = options_parse(&usage, argc, argv);
	struct sonde_error error;

	if (first < 0)
		return options_status(first);
	if (sonde_check_machine(print_check, &findings, &error))
		return report_error(&error);
	printf("\n%s\n", findings.json ? "]" : conclusion(&findings));
	return findings.kernel_samples || findings.timer_samples ? STATUS_OK : STATUS_FAILED;
}

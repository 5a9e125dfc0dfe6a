#include "messages.h"

#include <stdarg.h>
#include <stdio.h>

enum {
	LINE_BYTES = 2048
};

void say(const char *format, ...)
{
	char line[LINE_BYTES];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(line, sizeof(line), format, arguments);
	va_end(arguments);
	/* One write, so that the line is not interleaved with a profiled command's output. */
	fprintf(stderr, "sonde: %s\n", line);
}

int report_error(const struct sonde_error *error)
{
	say("%s%s%s", error->message, error->remedy[0] ? "; " : "", error->remedy);
	return STATUS_FAILED;
}

int usage_error(const char *command, const char *format, ...)
{
	char mistake[LINE_BYTES / 2];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(mistake, sizeof(mistake), format, arguments);
	va_end(arguments);
	say("%s; see 'sonde %s --help'", mistake, command);
	return STATUS_USAGE;
}

void print_notice(void *context, const char *message)
{
	(void)context;
	say("warning: %s", message);
}

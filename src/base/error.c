#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

enum {
	LINE_BYTES = 1024
};

/* Messages quote names from recordings, so they are escaped here, once for every caller. */
static void format_line(char *line, size_t size_bytes, const char *format, va_list arguments)
{
	char raw[LINE_BYTES];

	vsnprintf(raw, sizeof(raw), format, arguments);
	text_escape(line, size_bytes, raw, strlen(raw));
}

static void append_clause(char *line, size_t size_bytes, const char *clause)
{
	size_t used = strlen(line);

	snprintf(line + used, size_bytes - used, ": %s", clause);
}

static void describe(struct sonde_error *error, int code, const char *format, va_list arguments)
{
	error->code = code;
	format_line(error->message, sizeof(error->message), format, arguments);
	error->remedy[0] = '\0';
}

void error_set(struct sonde_error *error, int code, const char *format, ...)
{
	va_list arguments;

	if (!error)
		return;
	va_start(arguments, format);
	describe(error, code, format, arguments);
	va_end(arguments);
}

void error_set_system(struct sonde_error *error, int code, const char *format, ...)
{
	va_list arguments;
	char cause[128];

	if (!error)
		return;
	va_start(arguments, format);
	describe(error, code, format, arguments);
	va_end(arguments);
	append_clause(error->message, sizeof(error->message),
		      strerror_r(code, cause, sizeof(cause)));
}

void error_remedy(struct sonde_error *error, const char *format, ...)
{
	va_list arguments;

	if (!error)
		return;
	va_start(arguments, format);
	format_line(error->remedy, sizeof(error->remedy), format, arguments);
	va_end(arguments);
}

void error_prefix(struct sonde_error *error, const char *format, ...)
{
	char line[sizeof(error->message)];
	va_list arguments;

	if (!error)
		return;
	va_start(arguments, format);
	format_line(line, sizeof(line) / 2, format, arguments);
	va_end(arguments);
	append_clause(line, sizeof(line), error->message);
	memcpy(error->message, line, sizeof(line));
}

void notify(const struct notifier *notifier, const char *format, ...)
{
	char line[LINE_BYTES];
	va_list arguments;

	if (!notifier || !notifier->function)
		return;
	va_start(arguments, format);
	format_line(line, sizeof(line), format, arguments);
	va_end(arguments);
	notifier->function(notifier->context, line);
}

const char *sonde_version(void)
{
	return SONDE_VERSION;
}

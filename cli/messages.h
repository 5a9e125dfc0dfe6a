/* What the command says on standard error, and how it exits. */
#ifndef CLI_MESSAGES_H
#define CLI_MESSAGES_H

#include <sonde/error.h>

enum {
	STATUS_OK = 0,
	STATUS_FAILED = 1,
	STATUS_USAGE = 2,
};

/* Prints one line that starts with "sonde: ". */
__attribute__((format(printf, 1, 2))) void say(const char *format, ...);
/* Prints the error and its remedy on one line. Returns STATUS_FAILED. */
int report_error(const struct sonde_error *error);
/* Prints the mistake and points to the command's help. Returns STATUS_USAGE. */
__attribute__((format(printf, 2, 3))) int usage_error(const char *command, const char *format, ...);
/* A sonde_notice_fn that prints a warning. */
void print_notice(void *context, const char *message);

#endif

/* Command-line parsing with perf's conventions. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum option_kind {
	OPTION_END,
	OPTION_FLAG,	 /* bool; --no-NAME clears it, and --NAME clears one called no-NAME */
	OPTION_STRING,	 /* const char * */
	OPTION_NUMBER,	 /* uint64_t, above zero */
	OPTION_PERCENT,	 /* double, not negative */
	OPTION_LIST,	 /* struct string_list; may be repeated */
	OPTION_CALLBACK, /* whatever `parse` makes of it */
};

/* The strings are those of argv. The caller frees `items`. */
struct string_list {
	const char **items;
	size_t count;
};

/* Returns NULL, or what went wrong. */
const char *string_list_add(struct string_list *list, const char *value);
/* The one problem with a value that is not wrong usage. */
extern const char option_out_of_memory[];

struct option_spec {
	char letter;	  /* or 0 */
	const char *name; /* or NULL */
	enum option_kind kind;
	void *target;
	const char *value_name; /* for the help; a callback without one takes no value */
	const char *help;	/* NULL hides the option */
	/* Returns NULL, or what is wrong with the value. */
	const char *(*parse)(void *target, const char *value);
	/* Makes the value optional, and stands in when it is not attached to the option. */
	const char *implied_value;
	/* Lets an optional value also be the next argument, unless that starts with a dash. */
	bool takes_next;
};

/* Every member is named, so that a table can add the rarer ones after these. */
#define OPTION(letter_, name_, kind_, target_, value_name_, help_)                         \
	.letter = (letter_), .name = (name_), .kind = OPTION_##kind_, .target = (target_), \
	.value_name = (value_name_), .help = (help_)

struct usage {
	const char *command;
	const char *operands; /* for the help; NULL if the command takes none */
	const char *summary;
	const char *example;
	const struct option_spec *options;	/* ends with { 0 } */
	const struct option_spec *more_options; /* shared with other commands; may be NULL */
};

/* Parses argv[1] onwards, up to "--" or the first operand, and returns the index of that operand,
 * or argc. Returns a negative value if the command is over, after --help or a mistake, and
 * options_status() turns that into the exit status. */
int options_parse(const struct usage *usage, int argc, char **argv);

static inline int options_status(int result)
{
	return -result - 1;
}

#endif

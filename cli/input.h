/* The options that every command which reads recordings shares. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include <sonde/profile.h>

#include "options.h"

#define INPUT_OPTIONS_MAX 28
/* How many options at the start name the files, for a command that takes those as operands. */
#define INPUT_PATH_OPTIONS 1

struct input_arguments {
	struct sonde_input input;
	struct option_spec options[INPUT_OPTIONS_MAX];
	struct string_list paths;
	bool accepted; /* the target of options that ask for what sonde does anyway */
	uint64_t started_ns, shown_ns;
	bool progress_shown;
};

/* Fills in `options`, for a usage's more_options. The arguments must not move afterwards. */
void input_arguments_init(struct input_arguments *arguments);
/* Returns the input, once the options are parsed. */
const struct sonde_input *input_arguments_finish(struct input_arguments *arguments);
void input_arguments_free(struct input_arguments *arguments);

/* Turns the result of a view into an exit status, and reports its error. */
int view_status(int result, const struct sonde_error *error);

#endif

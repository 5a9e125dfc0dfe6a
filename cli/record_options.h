/* The command line of `sonde record`. */
#ifndef CLI_RECORD_OPTIONS_H
#define CLI_RECORD_OPTIONS_H

#include <sonde/recorder.h>

#include "target.h"

/* The options point into the rest. */
struct record_request {
	struct sonde_recorder_options options;
	struct sonde_target target;
	struct event_choice events;
	struct emulation_choice emulation;
	const char **command_line;
	bool quiet;
};

/* Returns zero, or a negative value as options_parse() does. Free the request either way. */
int record_request_parse(struct record_request *request, int argc, char **argv);
void record_request_free(struct record_request *request);

#endif

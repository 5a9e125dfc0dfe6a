/* The checks of `sonde doctor`. To add one, write a function and give it a row in the table. */
#ifndef SURVEY_CHECKS_H
#define SURVEY_CHECKS_H

#include "base/buffer.h"
#include "events/diagnosis.h"

struct examination {
	struct backend *kernel;
	struct permissions permissions;
	pid_t child; /* a fork of this process that alternates between running and sleeping */
	struct buffer details; /* lines that the current check may add */
};

struct check {
	const char *name;
	const char *subject;
	/* Returns NULL if it works, or else the obstacle's word, with cause and remedy in `why`. */
	const char *(*run)(struct examination *examination, struct sonde_error *why);
};

/* The last has no name. */
extern const struct check machine_checks[];

#endif

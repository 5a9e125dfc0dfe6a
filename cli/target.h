/* The options that say what to watch, shared by the commands that open events. */
#ifndef CLI_TARGET_H
#define CLI_TARGET_H

#include <sonde/emulation.h>
#include <sonde/target.h>

#include "options.h"

/* The values of -e and, at the same index, of --filter. All zero is an empty choice. */
struct event_choice {
	const char **events; /* ends with NULL; is NULL itself without -e */
	char **filters;	     /* NULL for events without one */
	size_t count;
};

/* --emulate and the options that go with it. All zero is no emulation. */
struct emulation_choice {
	bool wanted;
	struct sonde_emulation emulation;
};

/* Entries for a table of options. The target starts as { .size = sizeof(struct sonde_target) }. */
/* clang-format off */
#define TARGET_OPTIONS(target)                                                                  \
	{ OPTION('p', "pid", STRING, &(target)->pids, "PID,...",                                \
		 "watch running processes, with all their threads") },                          \
	{ OPTION('t', "tid", STRING, &(target)->tids, "TID,...", "watch running threads") },    \
	{ OPTION('a', "all-cpus", CALLBACK, &(target)->all_cpus, NULL,                          \
		 "watch the whole system"), .parse = target_parse_all_cpus },                   \
	{ OPTION('C', "cpu", STRING, &(target)->cpus, "CPUS",                                   \
		 "watch these CPUs, such as 0-3,8") },                                          \
	{ OPTION('G', "cgroup", STRING, &(target)->cgroups, "NAME,...",                         \
		 "watch a cgroup, or one for each event") }

#define EVENT_OPTIONS(choice, help_)                                                            \
	{ OPTION('e', "event", CALLBACK, (choice), "EVENTS", (help_)),                          \
	  .parse = event_choice_add },                                                          \
	{ OPTION(0, "filter", CALLBACK, (choice), "FILTER",                                     \
		 "keep the hits of the last -e that match, such as 'fd == 1'"),                 \
	  .parse = event_choice_add_filter }

#define EMULATION_OPTIONS(choice)                                                               \
	{ OPTION(0, "emulate", FLAG, &(choice)->wanted, NULL,                                   \
		 "run an Arm or s390x program under QEMU, with emulated PMUs") },               \
	{ OPTION(0, "sysroot", STRING, &(choice)->emulation.sysroot, "DIR",                     \
		 "where its loader and libraries are") },                                       \
	{ OPTION(0, "emulate-cpus", NUMBER, &(choice)->emulation.cpu_count, "N",                \
		 "how many CPUs to emulate (default: 4)") },                                    \
	{ OPTION(0, "emulate-with", STRING, &(choice)->emulation.settings, "NAME=VALUE,...",    \
		 "choose the emulated hardware") }
/* clang-format on */

/* Sets *emulation to the choice, or to NULL without --emulate. Returns NULL, or what is wrong. */
const char *emulation_choice_settle(struct emulation_choice *choice,
				    const struct sonde_emulation **emulation);

/* Whether an option named something to watch, so that no command is needed. */
bool target_was_named(const struct sonde_target *target);
void event_choice_free(struct event_choice *choice);

/* For the entries above. */
const char *target_parse_all_cpus(void *all_cpus, const char *value);
const char *event_choice_add(void *target, const char *value);
const char *event_choice_add_filter(void *target, const char *value);

#endif

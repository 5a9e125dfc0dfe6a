/* What to watch, other than a launched command. docs/counting.md describes the targets. */
#ifndef SONDE_TARGET_H
#define SONDE_TARGET_H

#include <stddef.h>
#include <stdint.h>

/* The texts are lists with commas, as on perf's command line. With no member set, the target is
 * the command. With processes, threads or whole CPUs, a command only says how long to watch. */
struct sonde_target {
	size_t size;
	const char *pids; /* processes, with all their threads */
	const char *tids; /* single threads */
	/* Such as "0-3,8": all that runs there or, with pids or tids, only what those do there. */
	const char *cpus;
	/* Folders below the cgroup mount: one for all events, or one for each event in turn, where
	 * an empty name means none. Implies whole CPUs. */
	const char *cgroups;
	uint64_t all_cpus; /* if not zero, all that runs on any CPU */
};

#endif

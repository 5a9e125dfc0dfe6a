/* What /proc tells about a thread. Nothing here allocates, and all fail once it is reaped. */
#ifndef CORE_TIMER_PROCFS_H
#define CORE_TIMER_PROCFS_H

#include "core/core.h"

enum procfs_file {
	PROCFS_SCHEDSTAT,
	PROCFS_STAT,
	PROCFS_STATM,
	PROCFS_MAPS,
	PROCFS_STATUS,
	PROCFS_FILE_COUNT
};

/* A thread's files. They stay open for as long as *spare_fds lasts. */
struct procfs {
	pid_t pid, tid;
	long *spare_fds; /* NULL to keep none */
	int fds[PROCFS_FILE_COUNT];
};

struct procfs_schedule {
	uint64_t cpu_ns;  /* exact off a CPU; on one, up to a tick of the kernel's behind */
	uint64_t wait_ns; /* for a CPU, without a wait that still goes on */
	uint64_t turns;	  /* on a CPU, with the present one */
};

struct procfs_stat {
	char comm[CORE_COMM_BYTES];
	bool runnable;
	int cpu;
	uint64_t cpu_ns, system_ns; /* in steps of 10 ms */
	uint64_t minor_faults;
	uint64_t major_faults;
};

struct procfs_status {
	pid_t pid, parent_pid, tracer_tid;
	uint64_t ignored_signals, caught_signals; /* bit 0 is signal 1 */
	uint64_t sleeps, preemptions;
};

struct procfs procfs_of(pid_t pid, pid_t tid, long *spare_fds);
void procfs_close(struct procfs *files);

/* Returns a descriptor to hand back, or -1. */
int procfs_borrow(struct procfs *files, enum procfs_file file);
void procfs_hand_back(struct procfs *files, enum procfs_file file, int fd);

bool procfs_schedule(struct procfs *files, struct procfs_schedule *schedule);
bool procfs_stat(struct procfs *files, struct procfs_stat *stat);
bool procfs_status(struct procfs *files, struct procfs_status *status);
/* The size of all mappings but private data. It changes with code, and seldom otherwise. */
uint64_t procfs_code_pages(struct procfs *files);

#endif

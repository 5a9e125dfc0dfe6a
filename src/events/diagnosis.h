/* Finding the real obstacle when the kernel refuses an event or a ring. */
#ifndef EVENTS_DIAGNOSIS_H
#define EVENTS_DIAGNOSIS_H

#include "events/backend.h"

/* What decides how much this process may do. */
struct permissions {
	int paranoid;
	bool perfmon;	     /* CAP_PERFMON or CAP_SYS_ADMIN, in the first user namespace */
	bool ipc_lock;	     /* CAP_IPC_LOCK, likewise */
	bool seccomp;	     /* a filter is in force; it need not be about perf events */
	bool foreign_target; /* the task in question is another user's */
	uint64_t sample_rate_hz;
	uint64_t user_lock_bytes; /* perf_event_mlock_kb for all CPUs; shared by the user's rings */
	uint64_t memlock_bytes;	  /* RLIMIT_MEMLOCK, which comes on top; UINT64_MAX for none */
	uint64_t descriptor_limit;
};

enum obstacle {
	OBSTACLE_OTHER,
	OBSTACLE_NO_PERF_EVENTS,
	OBSTACLE_SECCOMP,
	OBSTACLE_PARANOID,
	OBSTACLE_CAPABILITY,
	OBSTACLE_SECURITY_POLICY,
	OBSTACLE_NO_PMU,
	OBSTACLE_MEMLOCK,
	OBSTACLE_DESCRIPTORS,
	OBSTACLE_SAMPLE_RATE,
};

void permissions_read(const char *root, struct permissions *permissions);
/* How much may be mapped if the user has no other rings. UINT64_MAX means any amount. */
uint64_t permissions_ring_bytes(const struct permissions *permissions);

/* Describes a failure and its remedy in `error`. */
enum obstacle diagnose(const struct permissions *permissions, const struct backend_failure *failure,
		       struct sonde_error *error);

/* Whether an errno from opening an event means that nothing here can provide it. */
bool code_means_unsupported(int code);
/* Whether it means that this process is not allowed to. */
bool code_means_denied(int code);

#endif

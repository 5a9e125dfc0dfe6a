/* Events and their rings on any backend, and a core whose clock the test moves. */
#ifndef TESTS_CORE_RIG_H
#define TESTS_CORE_RIG_H

#include "unit.h"

#include <poll.h>

#include "core/pmu.h"
#include "ring/ring.h"

enum {
	RIG_TICK_NS = 1000000,
	RIG_RATE_HZ = 100000, /* so 100 interrupts a tick */
	RIG_IP = 0x1234,
};

/* An event, and the ring that is mapped on it, if any. */
struct probe {
	struct backend *backend;
	const struct backend_ops *ops;
	struct backend_event *event;
	struct attr attr;
	struct ring ring;
};

/* A record as the test sees it. Only its numbers and `text` outlast the next one. */
struct seen {
	uint32_t type;
	struct sonde_sample sample; /* or the trailer */
	struct sideband sideband;
	char text[32]; /* a name or a path */
};

struct rig {
	struct core_host host;
	struct core_pmu faults; /* takes page-faults, which rig_fire() counts */
	struct core *core;
	struct core_task *task;
	uint64_t now_ns;
};

/* Evaluates expressions with the lock of the test's `rig`. */
#define LOCKED(...) (core_lock(rig.core), (__VA_ARGS__), core_unlock(rig.core))

/* Makes a core with two CPUs, and a task that runs on the first. */
void rig_open(struct rig *rig, pid_t tid);
void rig_open_with_tick(struct rig *rig, pid_t tid, uint64_t tick_ns);
void rig_close(struct rig *rig);
/* Counts that many faults at once, in user space. */
void rig_fire(struct core_task *task, uint64_t amount);
/* Moves the clock on, and ticks. */
void rig_advance(struct rig *rig, uint64_t time_ns);

struct attr fault_attr(uint64_t period, uint64_t flags);

int probe_try(struct probe *probe, struct backend *backend, const struct attr *attr,
	      struct backend_target target, const struct probe *leader);
void probe_open(struct probe *probe, struct backend *backend, const struct attr *attr, pid_t tid,
		int cpu);
void probe_map(struct probe *probe, size_t pages);
void probe_close(struct probe *probe);
/* One word of what read() gives. */
uint64_t probe_word(const struct probe *probe, size_t index);
/* What poll() says, after waiting up to that long for something. */
int probe_poll(const struct probe *probe, int timeout_ms);
/* Takes the ring's records. Returns how many, and lends them until the next call. */
size_t probe_drain(struct probe *probe, const struct seen **records);
/* Takes them, and returns how many were of the type. */
size_t probe_count(struct probe *probe, uint32_t type);

#endif

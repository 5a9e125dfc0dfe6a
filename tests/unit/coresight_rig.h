/* An emulated CoreSight board on a core of its own. Its sources send bytes that can be checked. */
#ifndef TESTS_CORESIGHT_RIG_H
#define TESTS_CORESIGHT_RIG_H

#include "core_rig.h"

#include "drivers/coresight/manual.h"
#include "emulator/coresight/board_parts.h"
#include "ring/aux.h"

enum {
	BENCH_CPUS = 4,
	BENCH_PID = 100,
	BENCH_TRACE_ID = 0x10, /* that of CPU 0; the next is two more */
	TERM_BRANCH_BROADCAST = 1 << 8,
	TERM_CYCACC = 1 << 12,
	TERM_CONTEXTID = 1 << 14,
	TERM_CONTEXTID2 = 1 << 15,
	TERM_TIMESTAMP = 1 << 28,
	TERM_RETSTACK = 1 << 29,
};

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

struct bench {
	struct coresight_board *board;
	struct cs_system *system;
	struct cs_fault fault;
	struct sonde_error error;
	char notices[64];  /* E, F or D, and a CPU, for each */
	size_t held_bytes; /* that a source sends when it is flushed or disabled */
	uint64_t sent_bytes[BENCH_CPUS], seen_bytes[BENCH_CPUS];
};

/* A cs_etm event with its rings. */
struct tap {
	struct probe probe;
	struct aux_reader reader;
};

/* Only `core` and `task` are used. The task runs on CPU 0. */
extern struct rig rig;
extern struct bench bench;

/* The core and the count of CPUs are filled in. */
void bench_open(struct coresight_board_options options);
/* Checks that the first refusal was that one, or with NULL that there was none. */
void bench_close(const char *refusal);
/* Checks that no device is claimed, unlocked, owned or passing trace. */
void bench_expect_idle(void);

struct soc_model *bench_model(const char *name);
struct cs_device *bench_device(const char *name);
/* Enables a source under manual control, and returns the result. `config` may be NULL. */
int bench_enable(int cpu, const char *sink, const struct cs_config *config);
void bench_disable(int cpu);

/* With the lock. Sends the source's next bytes. */
void bench_send(int cpu, size_t size_bytes);
/* Checks that the frames hold each source's next bytes. */
void bench_expect_frames(const uint8_t *frames, size_t size_bytes);
/* Checks that they are a barrier, and then at least that many of CPU 0's newest bytes. */
void bench_expect_newest(const uint8_t *frames, size_t size_bytes, size_t least_bytes);
void bench_expect_all_seen(void);

/* Disabled, for user mode only. `sink` may be NULL. */
struct attr tap_attr(uint64_t config, const char *sink);
/* Opens and maps an event as if that process had. */
void tap_open(struct tap *tap, const struct attr *attr, struct backend_target target,
	      pid_t owner_pid, struct aux_params area);
void tap_enable(struct tap *tap);
void tap_disable(struct tap *tap);
void tap_close(struct tap *tap);

struct haul {
	const uint8_t *frames; /* lent until the next call */
	size_t size_bytes;
	size_t records; /* AUX records */
	uint64_t flags; /* of all of them */
};

/* Takes what is new in both rings. */
struct haul tap_take(struct tap *tap);

#endif

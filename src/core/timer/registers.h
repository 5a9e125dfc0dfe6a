/* The general registers of a stopped tracee, and the system call that they describe. */
#ifndef CORE_TIMER_REGISTERS_H
#define CORE_TIMER_REGISTERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/arch.h"

#define TRACEE_WORDS_MAX 34
#define TRACEE_CALL_ARGUMENTS 4
#define TRACEE_FLOATS 16

/* Where things are in the words of NT_PRSTATUS. */
struct tracee_layout {
	enum arch arch;
	uint8_t word_bytes, word_count;
	uint8_t pc, sp;
	uint8_t fp; /* points to the caller's fp and the return address; or TRACEE_NO_WORD */
	uint8_t result, number;
	uint8_t arguments[TRACEE_CALL_ARGUMENTS];
	uint8_t perf_count;
	uint8_t perf_words[TRACEE_WORDS_MAX]; /* for each of perf's registers */
};

#define TRACEE_NO_WORD UINT8_MAX

struct tracee_registers {
	const struct tracee_layout *layout;
	uint64_t words[TRACEE_WORDS_MAX];
	uint64_t floats[TRACEE_FLOATS]; /* only on s390x, where they can hold general registers */
};

struct tracee_call {
	long number;
	uint64_t arguments[TRACEE_CALL_ARGUMENTS];
	int64_t result;
};

/* Takes a register set as a kernel of that architecture gives it. False if it is unknown. */
bool tracee_registers_decode(enum arch kernel, const void *bytes, size_t size_bytes,
			     struct tracee_registers *registers);
/* These fail if the tracee was killed meanwhile. */
bool tracee_registers_get(enum arch kernel, pid_t tid, struct tracee_registers *registers);
bool tracee_registers_set(pid_t tid, const struct tracee_registers *registers);

/* Fills in layout->perf_count values, in perf's order. */
void tracee_registers_for_perf(const struct tracee_registers *registers, uint64_t *values);

static inline uint64_t tracee_pc(const struct tracee_registers *registers)
{
	return registers->words[registers->layout->pc];
}

static inline uint64_t tracee_sp(const struct tracee_registers *registers)
{
	return registers->words[registers->layout->sp];
}

/* The result register, with its sign. */
int64_t tracee_result(const struct tracee_registers *registers);
/* Whether a tracee that stopped for a signal or an interrupt is on its way out of a call. */
bool tracee_leaves_call(pid_t tid, const struct tracee_registers *registers);
/* Describes the call that it leaves. False if that cannot be found out. */
bool tracee_call_get(pid_t tid, const struct tracee_registers *registers, struct tracee_call *call);
/* Changes the registers at the end of a call so that the tracee makes this one next. */
void tracee_call_repeat(struct tracee_registers *registers, const struct tracee_call *call);
/* Arm kernels forget the call before the stop, so a return from a signal handler to the end of a
 * call looks just like the end of that call. */
bool tracee_forgets_calls(const struct tracee_registers *registers);

/* Returns how many bytes were read, which is fewer where the mapping ends. */
size_t tracee_read(pid_t tid, uint64_t address, void *bytes, size_t size_bytes);

#endif

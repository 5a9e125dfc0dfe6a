/* Hiding the stops of a traced thread from its system calls.
 *
 * An interrupt, or a signal that an untraced thread would ignore, cuts a call short as any signal
 * does. The kernel restarts most. Here the others, which fail with EINTR or transfer only a part,
 * are made again and followed to their end with PTRACE_SYSCALL.
 */
#ifndef CORE_TIMER_RESTART_H
#define CORE_TIMER_RESTART_H

#include "core/timer/registers.h"

enum restart_state {
	RESTART_NONE,
	RESTART_REWOUND, /* about to enter the call again */
	RESTART_INSIDE,
};

/* All zero is a thread with nothing to restart. */
struct restart {
	enum restart_state state;
	struct tracee_registers at_end; /* of the call that the program made */
	struct tracee_call call;
	const struct restart_kind *kind; /* or NULL */
	uint64_t done_bytes;
	uint64_t deadline_ns; /* when the thread has to be interrupted; zero for never */
	/* The end of a call that the program's own signal cut short, until the owner zeroes it. */
	uint64_t genuine_pc, genuine_sp;
};

/* Whether the registers may be those of a call that was cut short. It is quick. */
bool restart_may_apply(const struct restart *restart, pid_t tid,
		       const struct tracee_registers *registers);
/* At a stop that the program must not notice. The call began no later than `began_ns`. */
void restart_hide_stop(struct restart *restart, pid_t tid, const struct tracee_registers *registers,
		       uint64_t began_ns);
/* At a stop that cuts a call short with or without a tracer. */
void restart_show_stop(struct restart *restart, pid_t tid, const struct tracee_registers *registers,
		       bool group_stop);
/* At the entry to or exit from a call. With `last`, a partial transfer is not continued. */
void restart_follow(struct restart *restart, pid_t tid, const struct tracee_registers *registers,
		    uint64_t now_ns, bool last);

#endif

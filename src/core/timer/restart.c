#include "core/timer/restart.h"

#include <errno.h>
#include <linux/major.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>

#include "base/array.h"

enum {
	/* The kernel's own codes for a call that it may restart. */
	ERESTARTSYS = 512,
	ERESTART_RESTARTBLOCK = 516,
	CLOSE_ON_32_BITS = 6,
	FLAGS_ARGUMENT = 3,
	LONGEST_TIMEOUT_S = INT32_MAX,
};

enum shape {
	WAITS_MILLISECONDS,
	WAITS_TIMESPEC,
	TRANSFERS,
	TRANSFERS_FROM_MEMORY_DEVICE, /* from anything else, a short read is ordinary */
	TRANSFERS_WITH_WAITALL,
};

struct restart_kind {
	long number;
	enum shape shape;
	uint8_t argument; /* the timeout; or the buffer, which its size follows */
	int timed_out;	  /* the result then */
};

static const struct restart_kind kinds[] = {
#ifdef SYS_epoll_wait
	{ SYS_epoll_wait, WAITS_MILLISECONDS, 3, 0 },
#endif
#ifdef SYS_semtimedop
	{ SYS_semtimedop, WAITS_TIMESPEC, 3, -EAGAIN },
#endif
#ifdef SYS_epoll_pwait2
	{ SYS_epoll_pwait2, WAITS_TIMESPEC, 3, 0 },
#endif
	{ SYS_epoll_pwait, WAITS_MILLISECONDS, 3, 0 },
	{ SYS_rt_sigtimedwait, WAITS_TIMESPEC, 2, -EAGAIN },
	{ SYS_write, TRANSFERS, 1, 0 },
	{ SYS_sendto, TRANSFERS, 1, 0 },
	{ SYS_getrandom, TRANSFERS, 0, 0 },
	{ SYS_read, TRANSFERS_FROM_MEMORY_DEVICE, 1, 0 },
	{ SYS_recvfrom, TRANSFERS_WITH_WAITALL, 1, 0 },
};

/* Only then do the numbers of <sys/syscall.h> apply. */
static bool is_native(const struct tracee_registers *registers)
{
	return registers->layout->word_bytes == sizeof(long);
}

static const struct restart_kind *kind_of(const struct tracee_registers *registers, long number)
{
	for (size_t i = 0; is_native(registers) && i < COUNT_OF(kinds); i++) {
		if (kinds[i].number == number)
			return &kinds[i];
	}
	return NULL;
}

static bool transfers(const struct restart_kind *kind)
{
	return kind && kind->shape >= TRANSFERS;
}

static bool is_memory_device(pid_t tid, int fd)
{
	struct stat status;
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/fd/%d", tid, fd);
	return !stat(path, &status) && S_ISCHR(status.st_mode) &&
	       major(status.st_rdev) == MEM_MAJOR && minor(status.st_rdev) < 10 /* not kmsg */;
}

static bool stopped_part_way(pid_t tid, const struct restart_kind *kind,
			     const struct tracee_call *call)
{
	if (!transfers(kind) || call->result <= 0 ||
	    (uint64_t)call->result >= call->arguments[kind->argument + 1])
		return false;
	if (kind->shape == TRANSFERS_FROM_MEMORY_DEVICE)
		return is_memory_device(tid, (int)call->arguments[0]);
	if (kind->shape == TRANSFERS_WITH_WAITALL) {
		uint64_t flags = call->arguments[FLAGS_ARGUMENT];

		return (flags & (MSG_WAITALL | MSG_PEEK | MSG_DONTWAIT)) == MSG_WAITALL;
	}
	return true;
}

/* Returns zero if the call has no timeout that is known here. */
static uint64_t deadline_of(pid_t tid, const struct restart_kind *kind,
			    const struct tracee_call *call, uint64_t began_ns)
{
	uint64_t value;
	long span[2]; /* seconds and nanoseconds */

	if (!kind || transfers(kind))
		return 0;
	value = call->arguments[kind->argument];
	if (kind->shape == WAITS_MILLISECONDS)
		return (int)value < 0 ? 0 : began_ns + (uint64_t)(int)value * 1000000;
	if (!value || tracee_read(tid, value, span, sizeof(span)) != sizeof(span) ||
	    (unsigned long)span[0] > LONGEST_TIMEOUT_S)
		return 0;
	return began_ns + (uint64_t)span[0] * 1000000000 + (uint64_t)span[1];
}

static void rewind_call(struct restart *restart, pid_t tid)
{
	struct tracee_registers registers = restart->at_end;
	struct tracee_call rest = restart->call;

	if (restart->done_bytes) {
		rest.arguments[restart->kind->argument] += restart->done_bytes;
		rest.arguments[restart->kind->argument + 1] -= restart->done_bytes;
	}
	tracee_call_repeat(&registers, &rest);
	tracee_registers_set(tid, &registers);
	restart->state = RESTART_REWOUND;
}

/* What was transferred outranks an error, as it does within one call. */
static void end_call(struct restart *restart, pid_t tid, int64_t result)
{
	struct tracee_registers *registers = &restart->at_end;

	registers->words[registers->layout->result] =
		restart->done_bytes ? restart->done_bytes : (uint64_t)result;
	tracee_registers_set(tid, registers);
	restart->state = RESTART_NONE;
	restart->done_bytes = restart->deadline_ns = 0;
}

bool restart_may_apply(const struct restart *restart, pid_t tid,
		       const struct tracee_registers *registers)
{
	int64_t result = tracee_result(registers);

	return restart->state != RESTART_NONE ||
	       ((result == -EINTR || result > 0) && tracee_leaves_call(tid, registers));
}

void restart_hide_stop(struct restart *restart, pid_t tid, const struct tracee_registers *registers,
		       uint64_t began_ns)
{
	struct tracee_call *call = &restart->call;

	if (restart->state != RESTART_NONE || !restart_may_apply(restart, tid, registers) ||
	    (tracee_pc(registers) == restart->genuine_pc &&
	     tracee_sp(registers) == restart->genuine_sp) ||
	    !tracee_call_get(tid, registers, call))
		return;
	restart->kind = kind_of(registers, call->number);
	if (stopped_part_way(tid, restart->kind, call))
		restart->done_bytes = (uint64_t)call->result;
	else if (call->result != -EINTR)
		return;
	/* Even a close() that fails has closed its descriptor. */
	if (call->number == (is_native(registers) ? SYS_close : CLOSE_ON_32_BITS))
		return;
	restart->at_end = *registers;
	restart->deadline_ns = deadline_of(tid, restart->kind, call, began_ns);
	rewind_call(restart, tid);
}

void restart_show_stop(struct restart *restart, pid_t tid, const struct tracee_registers *registers,
		       bool group_stop)
{
	if (restart->state == RESTART_REWOUND) {
		end_call(restart, tid, -EINTR);
		registers = &restart->at_end;
	}
	/* More stops follow with the same registers, and must leave the call as it is. */
	if ((group_stop || tracee_forgets_calls(registers)) &&
	    restart_may_apply(restart, tid, registers)) {
		restart->genuine_pc = tracee_pc(registers);
		restart->genuine_sp = tracee_sp(registers);
	}
}

static bool was_interrupted(int64_t result)
{
	return result == -EINTR || (-result >= ERESTARTSYS && -result <= ERESTART_RESTARTBLOCK);
}

void restart_follow(struct restart *restart, pid_t tid, const struct tracee_registers *registers,
		    uint64_t now_ns, bool last)
{
	int64_t result = tracee_result(registers);
	bool unfinished = was_interrupted(result);

	if (restart->state != RESTART_INSIDE) {
		if (restart->state == RESTART_REWOUND)
			restart->state = RESTART_INSIDE;
		return;
	}
	if (restart->done_bytes && result > 0) {
		restart->done_bytes += (uint64_t)result;
		unfinished =
			restart->done_bytes < restart->call.arguments[restart->kind->argument + 1];
	}
	/* If a signal of the program's was the cause, its stop comes next and undoes the rewinding.
	 */
	if (unfinished && restart->deadline_ns && now_ns >= restart->deadline_ns)
		end_call(restart, tid, restart->kind->timed_out);
	else if (unfinished && !(last && restart->done_bytes))
		rewind_call(restart, tid);
	else
		end_call(restart, tid, result);
}

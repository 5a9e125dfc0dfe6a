/* What the guest's system calls tell. Its memory is read only after a call has succeeded with it.
 */
#include <endian.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include "plugin.h"

enum call {
	OTHER,
	CLONE,
	CLONE3,
	FORK,
	EXEC,
	EXIT,
	MMAP,
	MMAP_BY_STRUCT,
	MREMAP,
	MUNMAP,
	OPENAT,
	WRITE,
	PRCTL,
	SIGACTION,
	SIGRETURN,
};

enum {
	CALL_NUMBERS = 436,
	ERRNO_MAX = 4095,
	NAME_BYTES = 16,
	LAST_SPECIAL_HANDLER = 1, /* SIG_IGN */
};

static const uint8_t arm64_calls[CALL_NUMBERS] = {
	[56] = OPENAT,	   [64] = WRITE,  [93] = EXIT,	  [94] = EXIT,	  [134] = SIGACTION,
	[139] = SIGRETURN, [167] = PRCTL, [215] = MUNMAP, [216] = MREMAP, [220] = CLONE,
	[221] = EXEC,	   [222] = MMAP,  [281] = EXEC,	  [435] = CLONE3,
};

/* Both took their first numbers from i386. */
#define OLD_CALLS                                                                                  \
	[1] = EXIT, [2] = FORK, [4] = WRITE, [11] = EXEC, [67] = SIGACTION, [90] = MMAP_BY_STRUCT, \
	[91] = MUNMAP, [119] = SIGRETURN, [120] = CLONE, [163] = MREMAP, [172] = PRCTL,            \
	[173] = SIGRETURN, [174] = SIGACTION, [190] = FORK, [248] = EXIT, [435] = CLONE3

static const uint8_t arm_calls[CALL_NUMBERS] = {
	OLD_CALLS, [192] = MMAP, [322] = OPENAT, [387] = EXEC
};
static const uint8_t s390x_calls[CALL_NUMBERS] = { OLD_CALLS, [288] = OPENAT, [354] = EXEC };

static PER_THREAD struct {
	enum call call;
	uint64_t arguments[3];
	/* The last file opened, if it is the name of a thread. */
	int64_t name_fd;
	pid_t name_tid;
} current;

static bool is_narrow(void)
{
	return guest.isa == LINK_A32_OR_T32;
}

static uint64_t as_word(uint64_t value)
{
	return is_narrow() ? (uint32_t)value : value;
}

static uint64_t read_word(uint64_t address, size_t index)
{
	size_t size_bytes = is_narrow() ? sizeof(uint32_t) : sizeof(uint64_t);
	uint64_t word = 0;

	memcpy(&word, guest_memory(address + index * size_bytes), size_bytes);
	return guest.isa == LINK_S390X ? be64toh(word) : le64toh(word);
}

/* An arm64 pointer may have a tag in its top byte. */
static uint64_t pointer_argument(size_t index)
{
	return current.arguments[index] & (guest.isa == LINK_A64 ? UINT64_MAX >> 8 : UINT64_MAX);
}

static enum call call_of(int64_t number)
{
	if (number < 0 || number >= CALL_NUMBERS)
		return OTHER;
	if (guest.isa == LINK_A64)
		return arm64_calls[number];
	return is_narrow() ? arm_calls[number] : s390x_calls[number];
}

void syscalls_enter(uint64_t plugin, unsigned int vcpu, int64_t number, uint64_t a1, uint64_t a2,
		    uint64_t a3, uint64_t a4, uint64_t a5, uint64_t a6, uint64_t a7, uint64_t a8)
{
	enum call call = call_of(number);

	(void)plugin, (void)vcpu, (void)a4, (void)a5, (void)a6, (void)a7, (void)a8;
	current.call = call;
	current.arguments[0] = as_word(a1);
	current.arguments[1] = as_word(a2);
	current.arguments[2] = as_word(a3);
	if (call == EXIT) {
		queue_push(LINK_MARK(LINK_EXIT, 0));
		link_ring(guest.link);
		return;
	}
	queue_push(LINK_MARK(call == SIGRETURN ? LINK_SIGNAL_RETURN : LINK_SYSTEM_CALL, 0));
	if (call == EXEC)
		guest.link->execs++;
	else if (call == MUNMAP)
		mappings_forget(current.arguments[0], current.arguments[1]);
}

static void tell_child(uint64_t tid)
{
	uint64_t flags = 0;

	if (current.call == CLONE)
		flags = current.arguments[guest.isa == LINK_S390X ? 1 : 0];
	else if (current.call == CLONE3)
		flags = read_word(pointer_argument(0), 0);
	queue_push(LINK_MARK(flags & CLONE_THREAD ? LINK_NEW_THREAD : LINK_NEW_PROCESS, tid));
}

static void tell_name(pid_t tid, const char *name, size_t length)
{
	struct link_mail *mail = queue_mail();

	if (!mail)
		return;
	mail->tid = tid;
	snprintf(mail->text, NAME_BYTES, "%.*s", (int)(length < NAME_BYTES ? length : NAME_BYTES),
		 name);
	queue_send_mail(LINK_RENAME);
}

/* This is how pthread_setname_np() names another thread. */
static void note_open(int64_t fd)
{
	static const char folder[] = "/proc/self/task/";
	const char *path = guest_memory(pointer_argument(1));
	char *rest;
	long tid;

	current.name_tid = 0;
	if (strncmp(path, folder, strlen(folder)) != 0)
		return;
	tid = strtol(path + strlen(folder), &rest, 10);
	if (!strcmp(rest, "/comm")) {
		current.name_fd = fd;
		current.name_tid = (pid_t)tid;
	}
}

static void note_write(size_t size_bytes)
{
	if (current.name_tid && (int64_t)current.arguments[0] == current.name_fd)
		tell_name(current.name_tid, guest_memory(pointer_argument(1)), size_bytes);
	current.name_tid = 0;
}

/* The handler is the first member of the struct on all three architectures. */
static void tell_handler(void)
{
	uint64_t handler = current.arguments[1] ? read_word(pointer_argument(1), 0) : 0;
	struct link_mail *mail = handler > LAST_SPECIAL_HANDLER ? queue_mail() : NULL;
	const uint64_t thumb_bit = 1;

	if (!mail)
		return;
	mail->address = handler & ~thumb_bit;
	mail->signal = (int32_t)current.arguments[0];
	queue_send_mail(LINK_HANDLER);
}

static void note_success(uint64_t result)
{
	switch (current.call) {
	case CLONE:
	case CLONE3:
	case FORK:
		if (result)
			tell_child(result);
		break;
	case MMAP:
		mappings_forget(result, current.arguments[1]);
		break;
	case MMAP_BY_STRUCT:
		mappings_forget(result, read_word(pointer_argument(0), 1));
		break;
	case MREMAP:
		mappings_forget(current.arguments[0], current.arguments[1]);
		mappings_forget(result, current.arguments[2]);
		break;
	case OPENAT:
		note_open((int64_t)result);
		break;
	case WRITE:
		note_write(result);
		break;
	case PRCTL:
		if (current.arguments[0] == PR_SET_NAME)
			tell_name(gettid(), guest_memory(pointer_argument(1)), NAME_BYTES - 1);
		break;
	case SIGACTION:
		tell_handler();
		break;
	default:
		break;
	}
}

void syscalls_leave(uint64_t plugin, unsigned int vcpu, int64_t number, int64_t result)
{
	(void)plugin, (void)vcpu, (void)number;
	if (is_narrow())
		result = (int32_t)result;
	if (current.call == EXEC) {
		guest.link->execs--;
		if (result == -ENOEXEC)
			guest.link->refused_execs++;
	} else if (result >= 0 || result < -ERRNO_MAX) {
		note_success(as_word((uint64_t)result));
	}
}

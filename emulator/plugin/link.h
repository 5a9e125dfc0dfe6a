/* The shared memory between the plugin, inside QEMU, and the emulator's host, inside sonde.
 *
 * Each guest thread has a queue of 32-bit words: the number of every block that it starts, with a
 * few marks between them. The blocks are described once, in a store that all processes share.
 * What is rare and large goes through a queue's mailbox, and its writer waits for the answer.
 * Most of the memory is never touched. The guest can overwrite it, so the host trusts none of it.
 */
#ifndef EMULATOR_PLUGIN_LINK_H
#define EMULATOR_PLUGIN_LINK_H

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define GUEST_PAGE_BYTES 4096

enum {
	LINK_QUEUES = 1024,
	LINK_QUEUE_WORDS = 1 << 18,
	LINK_BATCH_WORDS = 1 << 16, /* the host is woken after each of these */
	LINK_BLOCKS = 1 << 23,
	LINK_STORE_BYTES = 1 << 29,
	LINK_KNOWN_SLOTS = 1 << 16,
	LINK_INSTRUCTIONS_MAX = 512,
	LINK_INSTRUCTION_BYTES_MAX = 6,
	LINK_TEXT_BYTES = 48,
	LINK_LINE_BYTES = 64,
};

/* A mark is a word with one of these in its top byte, and a value in the rest. */
enum link_mark {
	LINK_SYSTEM_CALL = 0x80,
	LINK_SIGNAL_RETURN, /* these two are system calls too */
	LINK_EXIT,
	LINK_NEW_THREAD, /* the value of these two is its ID */
	LINK_NEW_PROCESS,
	/* The last block was cut short, that many instructions or more after its first_access. */
	LINK_FAULT,
};

#define LINK_MARK_SHIFT 24
#define LINK_MARK(kind, value) ((uint32_t)(kind) << LINK_MARK_SHIFT | (uint32_t)(value))
#define LINK_MARK_KIND(word) ((word) >> LINK_MARK_SHIFT)
#define LINK_MARK_VALUE(word) ((word) & ((1U << LINK_MARK_SHIFT) - 1))
#define LINK_IS_MARK(word) (LINK_MARK_KIND(word) >= LINK_SYSTEM_CALL)

enum link_isa {
	LINK_A64,
	LINK_A32,
	LINK_T32,
	LINK_A32_OR_T32, /* the sizes fit both, and QEMU does not say */
	LINK_S390X,
};

/* In the store it is followed by the size of each instruction, the code, and some text. */
struct link_block {
	uint64_t address;
	uint16_t instructions;
	uint16_t size_bytes;
	uint16_t first_access; /* the first instruction that may fault on memory */
	uint8_t isa;
	uint8_t text_bytes; /* for LINK_A32_OR_T32, QEMU's disassembly of the last instruction */
};

enum link_mail_kind {
	LINK_NO_MAIL,
	LINK_MAPPING, /* code is about to run in it for the first time */
	LINK_RENAME,
	LINK_HANDLER,
};

struct link_mail {
	uint64_t address;
	uint64_t size_bytes, file_offset, inode;
	uint32_t major, minor;
	int32_t tid;
	int32_t signal;
	char text[PATH_MAX]; /* a path or a thread's name */
};

enum link_queue_state {
	LINK_QUEUE_FREE,
	LINK_QUEUE_CLAIMED,
	LINK_QUEUE_OPEN,
};

struct link_queue {
	/* The writer's. Positions only grow, and wrap at 32 bits. */
	_Alignas(LINK_LINE_BYTES) _Atomic uint32_t head;
	_Atomic uint32_t limit; /* where it next looks at the tail */
	_Atomic uint32_t fault; /* a LINK_FAULT mark that belongs at the head, or zero */

	_Alignas(LINK_LINE_BYTES) _Atomic uint32_t tail;
	_Atomic uint32_t writer_waits;
	_Atomic uint32_t mail_kind; /* the host answers by clearing it */
	int32_t pid, tid, parent_pid;
	pthread_mutex_t life; /* see link_has_died() */
	struct link_mail mail;
	_Alignas(LINK_LINE_BYTES) uint32_t words[LINK_QUEUE_WORDS];
};

struct link {
	_Atomic uint32_t greeted;  /* by the plugin, once it is loaded */
	_Atomic uint32_t closed;   /* the host has gone, so the program runs on unobserved */
	_Atomic uint32_t doorbell; /* counts the calls for the host */
	_Atomic uint32_t host_sleeps;
	pthread_mutex_t host_life;

	/* What could not be followed. */
	_Atomic uint32_t missed_threads, missed_blocks;
	_Atomic uint32_t execs, refused_execs;

	_Atomic uint32_t queue_count; /* of those that were ever used */
	_Atomic uint32_t queue_states[LINK_QUEUES];
	struct link_queue queues[LINK_QUEUES];

	_Atomic uint32_t block_count;
	_Atomic uint64_t stored_bytes;
	/* By hash, a block's number plus one: forks and new translations mostly repeat old ones. */
	_Atomic uint32_t known[LINK_KNOWN_SLOTS];
	/* Where each block is in the store, plus one; zero until it is complete. */
	_Atomic uint32_t places[LINK_BLOCKS];
	uint8_t store[LINK_STORE_BYTES];
};

/* Sleeps while the word has that value, for less than a second. */
static inline void link_sleep(_Atomic uint32_t *word, uint32_t value, long limit_ns)
{
	struct timespec limit = { .tv_nsec = limit_ns };

	syscall(SYS_futex, word, FUTEX_WAIT, value, &limit, NULL, 0);
}

static inline void link_wake(_Atomic uint32_t *word)
{
	syscall(SYS_futex, word, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

static inline void link_ring(struct link *link)
{
	atomic_fetch_add(&link->doorbell, 1);
	if (atomic_load(&link->host_sleeps))
		link_wake(&link->doorbell);
}

/* Makes a robust mutex, which the calling thread holds for the rest of its life. */
static inline void link_begin_life(pthread_mutex_t *life)
{
	pthread_mutexattr_t attributes;

	pthread_mutexattr_init(&attributes);
	pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
	pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
	pthread_mutex_init(life, &attributes);
	pthread_mutexattr_destroy(&attributes);
	pthread_mutex_lock(life);
}

/* The kernel lets go of such a mutex when its thread exits, is killed or executes a program. Unlike
 * a process ID it is never reused, and looking at it takes no system call. */
static inline bool link_has_died(pthread_mutex_t *life)
{
	int code = pthread_mutex_trylock(life);

	if (!code || code == EOWNERDEAD)
		pthread_mutex_unlock(life);
	return code != EBUSY;
}

#endif

/* The emulated machine, as its devices see it.
 *
 * The machine is a host of the events core (core/core.h). It replays what QEMU has executed on a
 * few virtual CPUs, one batch at a time, and shows each batch to every *device set*: some models of
 * hardware with the PMUs that drive them. A set is listed in emulator/devices.c.
 *
 * A thread keeps the CPU that it was given at birth, and threads that share one take turns. There
 * is one clock, core_now_ns(), and each instruction on any CPU takes one nanosecond of it.
 */
#ifndef EMULATOR_MACHINE_H
#define EMULATOR_MACHINE_H

#include "core/pmu.h"
#include "trace/code.h"

#define MACHINE_CPUS_MAX 64
/* No block has more instructions. */
#define MACHINE_BLOCK_INSTRUCTIONS_MAX 512
/* Follows the values of enum trace_isa. */
#define MACHINE_ISA_S390X (TRACE_JAZELLE + 1)

struct emulator;

/* Instructions that run one after the other. Only the last can branch, but it need not: QEMU also
 * ends a block at a system call, a page boundary and the like. A block never changes, and is shared
 * by all processes; code that changes gets a new one. A fault inside a block is replayed as a
 * shorter block, of the instructions that completed. */
struct machine_block {
	uint64_t address;
	uint64_t target;      /* of a direct branch */
	const uint8_t *code;  /* size_bytes of it, as in the guest's memory; never moves */
	const uint8_t *sizes; /* in bytes, of each instruction; never moves */
	uint16_t size_bytes;
	uint16_t instructions; /* at least 1 */
	uint8_t isa;	       /* enum trace_isa, or MACHINE_ISA_S390X */
	uint8_t target_isa;
	/* enum trace_ending of the last instruction, without optional waypoints. A Thumb branch may
	 * be conditional by an IT in an earlier block, so go by the address that comes next. */
	uint8_t ending;
};

/* Blocks that one thread ran in user mode, with no exception between them. */
struct machine_batch {
	int cpu;
	struct core_task *task;
	const struct machine_block *blocks; /* indexed by number; valid during the call */
	const uint32_t *numbers;	    /* in the order of execution */
	size_t count;			    /* at least 1 */
	uint64_t instructions;		    /* in all of them */
	uint64_t branches;		    /* branch instructions, taken or not */
	/* Where the last block led, which gives the outcome of its branch. It is zero if that
	 * cannot be known: the thread was killed, jumped to no code, or took a signal whose handler
	 * did not return soon. An exception then follows. */
	uint64_t next_address;
	uint8_t next_isa;
};

/* How much of a CPU's execution a device set takes in the next batch. Both start at their maximum,
 * and each set lowers them. */
struct machine_allowance {
	/* Zero makes the program wait; the set is asked again within a millisecond or so. It wakes
	 * the reader itself, with core_event_wake(). It keeps enough room in hand for the
	 * exceptions, switches and stops that may follow a batch, which do not ask. */
	size_t blocks;
	/* At least 1. The batch ends with the block that holds this instruction, counted from 1. */
	uint64_t instructions;
};

enum machine_exception_kind {
	/* The last block ended with it. That includes the return from a signal handler. */
	MACHINE_SYSTEM_CALL,
	/* Between two blocks: the thread is preempted, takes a signal, or is killed. */
	MACHINE_INTERRUPT,
	/* The instruction at `address` did not complete, because of a memory access. */
	MACHINE_DATA_FAULT,
	/* The same for an undefined instruction or a breakpoint. */
	MACHINE_UNDEFINED,
};

/* A thread leaves user mode. Its next batch, if it has one, may start anywhere: at `address`, in a
 * signal handler, or where a handler's signal had struck. There is always an exception between a
 * batch and a switch or an exit, and at most one between two batches. */
struct machine_exception {
	enum machine_exception_kind kind;
	int cpu;
	struct core_task *task;
	uint64_t address; /* of the first instruction that has not run; zero if unknown */
	uint8_t isa;	  /* of that instruction */
};

struct machine_devices;

/* Any of these may be NULL. All but tell() and free() are called on the machine's thread. */
struct machine_devices_ops {
	/* Without the core's lock, so it may allocate. Announces a block before any batch has it.
	 * Numbers are small and nearly dense, but not in order. Returns 0 or -ENOMEM. */
	int (*describe)(struct machine_devices *devices, uint32_t number,
			const struct machine_block *block);

	/* These four are called with the lock held. core_settle() follows each batch. */

	/* Before each batch, with its thread switched in. If the reader has gone, a batch comes
	 * even though the answer was zero, and the set loses data as its hardware would. */
	void (*allow)(struct machine_devices *devices, int cpu,
		      struct machine_allowance *allowance);
	/* The clock is at the start of the batch, unless machine_reach() has moved it. */
	void (*run)(struct machine_devices *devices, const struct machine_batch *batch);
	void (*exception)(struct machine_devices *devices,
			  const struct machine_exception *exception);
	/* The CPU has a new thread, or none (NULL) after an exit. The events of the old one have
	 * been stopped, and those of the new one start next. */
	void (*switched)(struct machine_devices *devices, int cpu, const struct core_task *task);

	/* Without the lock, once the program has ended. Says what went wrong while it ran. */
	void (*tell)(struct machine_devices *devices, const struct notifier *notifier);
	/* Without the lock, after every event has been closed. Frees the set and its PMUs. */
	void (*free)(struct machine_devices *devices);
};

/* A device set puts this at the start of its own state. */
struct machine_devices {
	const struct machine_devices_ops *ops;
};

/* What a device set is built into. */
struct machine_board {
	struct emulator *emulator;
	struct core *core;
	enum arch arch;
	int cpu_count;
	/* The user's choices of hardware, as "name=value,name=value"; never NULL. Read them with
	 * machine_setting(). */
	const char *settings;
};

/* Makes a set and adds its PMUs with core_add_pmu(), without the lock. The board outlives it.
 * Returns 0 or a negative errno. */
typedef int machine_devices_fn(const struct machine_board *board, struct machine_devices **devices,
			       struct sonde_error *error);

/* Copies the value of a setting and returns true, or returns false if the user gave none. A setting
 * that no set asks for while it is made is refused. */
bool machine_setting(const struct machine_board *board, const char *name, char *value,
		     size_t size_bytes);

/* During run(): moves the clock to when that many of the batch's instructions had run, so that what
 * is written next has that time. The clock never goes back. */
void machine_reach(struct emulator *emulator, uint64_t instructions);

/* During run(): sets `misc`, `ip` and the call chain of a sample at one of the batch's
 * instructions, counted from 1, which lies in its last block. The chain is borrowed until the next
 * call, and is there only if machine_want_call_chains() came before the program started. */
void machine_sample(struct emulator *emulator, const struct machine_batch *batch,
		    uint64_t instruction, struct sonde_sample *sample);
/* For a PMU's init(). Following calls and returns takes time, so it is done only on request. */
void machine_want_call_chains(struct emulator *emulator);

/* The address of a block's instruction, counted from 0. */
static inline uint64_t machine_instruction_address(const struct machine_block *block,
						   unsigned int index)
{
	uint64_t address = block->address;

	for (unsigned int i = 0; i < index; i++)
		address += block->sizes[i];
	return address;
}

#endif

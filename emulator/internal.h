/* What the parts of the emulator's host share. */
#ifndef EMULATOR_INTERNAL_H
#define EMULATOR_INTERNAL_H

#include "base/table.h"
#include "emulator/emulator.h"
#include "emulator/plugin/link.h"
#include "emulator/program.h"
#include "emulator/qemu.h"
#include "emulator/shadow.h"

#define EMULATOR_NS_PER_MS 1000000ULL

/* One addition per block gives a batch's instructions, in the low half, and its branches. */
#define WEIGHT_BRANCH (UINT64_C(1) << 32)
#define WEIGHT_HANDLER (UINT64_C(1) << 63) /* a signal handler starts with the block */

struct guest_blocks {
	/* These three are indexed by number. A weight is zero until the block is described. */
	ARRAY(struct machine_block) blocks;
	ARRAY(uint64_t) weights;
	ARRAY(uint16_t) first_accesses;
	size_t looked_at;      /* numbers below it have been tried once */
	struct table prefixes; /* a number and a length give the shorter block's number, plus one */
	struct table handlers; /* an address gives the signals that it has handled, as bits */
	struct arena code;
};

struct guest_thread {
	struct guest_thread *next;
	struct core_task *task;
	int cpu;
	struct link_queue *queue; /* NULL until it has run */
	uint32_t tail;
	bool dead; /* so its queue holds all that it ever will */
	bool in_user_mode;
	uint64_t resume_address; /* where it goes on, unless it takes a signal; zero if unknown */
	uint8_t resume_isa;
	uint64_t instructions;
	uint64_t puzzled_ns; /* the real time since when it waits for a handler to return */
	struct shadow_stack stack;
};

struct emulator {
	struct core_host host;
	struct machine_board board;
	ARRAY(struct machine_devices *) devices;
	struct notifier notifier;
	char *settings;
	uint64_t settings_read; /* a bit for each that a device set asked for */

	struct guest_program program;
	struct qemu qemu;
	struct backend_command command;
	struct backend_command *child; /* QEMU, from the launch until the command is freed */
	struct link *link;

	pthread_t thread;
	bool thread_runs;
	_Atomic uint32_t listening; /* the thread holds host_life */
	_Atomic bool stopping;
	_Atomic bool drained; /* the command has ended, and all that it did has been replayed */
	_Atomic bool awaited; /* the reader may be doing nothing else */
	_Atomic int failure;  /* the negative errno that ended the replay */

	/* The thread's own; what PMUs reach is written with the lock held. */
	struct guest_blocks known;
	struct guest_thread *threads;
	struct guest_thread *running[MACHINE_CPUS_MAX];
	unsigned int births;
	bool queue_taken[LINK_QUEUES];
	uint64_t orphaned_ns[LINK_QUEUES]; /* the real time since when nobody owns up to it */
	bool lossy;			   /* the reader has gone */
	bool exit_seen;
	uint64_t clock_ns, batch_start_ns;
	bool wants_chains;
	uint64_t chain[SHADOW_CHAIN_ENTRIES];
};

uint64_t emulator_real_ns(void);

/* command.c: the operations of struct core_host_ops */

int emulator_launch(struct core_host *host, const struct launch_options *options,
		    struct backend_command **command, struct sonde_error *error);
int emulator_start(struct backend_command *command, struct sonde_error *error);
int emulator_wait(struct backend_command *command, bool block);
int emulator_signal(struct backend_command *command, int signal);
void emulator_free_command(struct backend_command *command);

/* loop.c */

void *emulator_loop(void *argument);

/* blocks.c, without the lock. Those that return int give 0, -ENOMEM or -EBADMSG. */

/* Describes the blocks that have appeared since the last call. */
int guest_blocks_update(struct emulator *emulator);
/* Describes one that has run. */
int guest_blocks_describe(struct emulator *emulator, uint32_t number);
/* Makes the block of the first instructions of another. */
int guest_blocks_add_prefix(struct emulator *emulator, uint32_t number, unsigned int instructions);
int guest_blocks_add_handler(struct guest_blocks *known, uint64_t address, int signal);
void guest_blocks_free(struct guest_blocks *known);

/* Zero for a mark, and for a block that is not described. */
static inline uint64_t guest_blocks_weight(const struct guest_blocks *known, uint32_t word)
{
	return word < known->weights.count ? known->weights.items[word] : 0;
}

/* threads.c, with the lock */

/* Both return NULL without memory. */
struct guest_thread *guest_threads_add_first(struct emulator *emulator, pid_t pid);
struct guest_thread *guest_threads_fork(struct emulator *emulator, struct guest_thread *parent,
					pid_t pid, pid_t tid);
struct guest_thread *guest_threads_find(struct emulator *emulator, pid_t tid);
void guest_threads_switch_to(struct emulator *emulator, struct guest_thread *thread);
/* Tells the devices, unless it has left user mode already. */
void guest_threads_enter_kernel(struct emulator *emulator, struct guest_thread *thread,
				enum machine_exception_kind kind);
void guest_threads_exit(struct emulator *emulator, struct guest_thread *thread);
/* Whether the thread's rings can take its next side-band records. If not, wakes their reader. */
bool guest_threads_have_room(struct emulator *emulator, const struct guest_thread *thread);

/* replay.c, without the lock */

enum replay_result {
	REPLAY_DONE,	/* all that can be replayed yet */
	REPLAY_NO_ROOM, /* the reader has to catch up */
};

/* Replays a thread's queue up to a position. Returns an enum replay_result, -ENOMEM or -EBADMSG. */
int replay_thread(struct emulator *emulator, struct guest_thread *thread, uint32_t head);

/* mail.c, without the lock */

/* Deals with what is in the thread's mailbox, and answers. Returns what replay_thread() does. */
int mail_deliver(struct emulator *emulator, struct guest_thread *thread);

#endif

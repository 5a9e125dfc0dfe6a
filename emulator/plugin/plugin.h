/* What the parts of the plugin share. It is loaded once into a process, so its state is global. */
#ifndef EMULATOR_PLUGIN_PLUGIN_H
#define EMULATOR_PLUGIN_PLUGIN_H

#include "link.h"
#include "qemu_api.h"

/* The fastest model: an offset from the thread pointer, and safe in a signal handler. */
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))

struct guest {
	struct link *link;
	enum link_isa isa;     /* LINK_A32_OR_T32 for 32-bit Arm */
	uintptr_t base;	       /* added to a guest address, it gives QEMU's own */
	_Atomic bool threaded; /* it has had a second thread */
	/* While there is one thread: how many instructions lie between the running block's first
	 * memory access and the latest that it has begun. */
	uint64_t progress;
};

extern struct guest guest;

static inline const void *guest_memory(uint64_t address)
{
	return (const void *)(guest.base + (uintptr_t)address);
}

/* queue.c: the calling thread's queue, which it gets on first use. */

void queue_install(void);
/* What runs at the start of each block, with and without keeping `progress`. */
qemu_execution_fn queue_block_alone, queue_block;
void queue_push(uint32_t word);
/* Returns the mailbox to fill in, or NULL if the thread is not observed. */
struct link_mail *queue_mail(void);
/* Returns once the host has dealt with it, and with all that ran before. */
void queue_send_mail(enum link_mail_kind kind);
/* From now on, a memory fault leaves a mark. QEMU has set up its own signal handlers. */
void queue_watch_faults(void);

/* blocks.c */

qemu_translation_fn blocks_translate;

/* mappings.c */

void mappings_install(void);
/* Reports the mapping that holds the address, unless that was done. */
void mappings_report(uint64_t address);
/* What was mapped there has gone. */
void mappings_forget(uint64_t address, uint64_t size_bytes);

/* syscalls.c */

qemu_syscall_fn syscalls_enter;
qemu_syscall_return_fn syscalls_leave;

#endif

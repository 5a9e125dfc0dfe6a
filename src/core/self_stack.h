/* Where a signal interrupted the calling thread. Safe in a signal handler. */
#ifndef CORE_SELF_STACK_H
#define CORE_SELF_STACK_H

#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

#define SELF_STACK_WINDOW_BYTES 4096 /* no page is smaller, and a pipe takes it whole */

/* Frame pointers may be anything, so memory is read through a pipe, which refuses bad addresses. */
struct self_stack_reader {
	int pipe_fds[2];
	uintptr_t window_start; /* zero for none */
	uintptr_t window[SELF_STACK_WINDOW_BYTES / sizeof(uintptr_t)];
};

/* Returns 0 or a negative errno. */
int self_stack_open(struct self_stack_reader *reader);
void self_stack_close(struct self_stack_reader *reader);

uint64_t self_stack_ip(const ucontext_t *context);
/* Writes a marker, the interrupted address, and the return addresses that frame pointers lead to.
 * Returns how many entries that is. There is room for at least two. */
uint32_t self_stack_walk(struct self_stack_reader *reader, const ucontext_t *context,
			 uint64_t *chain, uint32_t capacity);

#endif

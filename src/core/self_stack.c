#include "core/self_stack.h"

#include <fcntl.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/error.h"
#include "wire/abi.h"

struct interrupted {
	uintptr_t ip, stack_pointer;
	uintptr_t frame_pointer; /* zero where frames have no fixed layout */
};

static struct interrupted registers_of(const ucontext_t *context)
{
	const mcontext_t *saved = &context->uc_mcontext;

#if defined(__x86_64__)
	return (struct interrupted){ saved->gregs[REG_RIP], saved->gregs[REG_RSP],
				     saved->gregs[REG_RBP] };
#elif defined(__i386__)
	return (struct interrupted){ saved->gregs[REG_EIP], saved->gregs[REG_ESP],
				     saved->gregs[REG_EBP] };
#elif defined(__aarch64__)
	return (struct interrupted){ saved->pc, saved->sp, saved->regs[29] };
#elif defined(__arm__)
	return (struct interrupted){ .ip = saved->arm_pc };
#elif defined(__s390x__)
	return (struct interrupted){ .ip = saved->psw.addr };
#else
	(void)saved;
	return (struct interrupted){ 0 };
#endif
}

static uintptr_t without_signature(uintptr_t return_address)
{
#ifdef __aarch64__
	register uintptr_t link __asm__("x30") = return_address;

	__asm__("hint 7" : "+r"(link)); /* XPACLRI, or nothing without pointer authentication */
	return_address = link;
#endif
	return return_address;
}

int self_stack_open(struct self_stack_reader *reader)
{
	return pipe2(reader->pipe_fds, O_CLOEXEC | O_NONBLOCK) ? negative_code(errno) : 0;
}

void self_stack_close(struct self_stack_reader *reader)
{
	close(reader->pipe_fds[0]);
	close(reader->pipe_fds[1]);
}

static bool read_word(struct self_stack_reader *reader, uintptr_t address, uintptr_t *word)
{
	uintptr_t start = address - address % SELF_STACK_WINDOW_BYTES;

	/* Not write(): a sanitizer would object to reading the gaps between variables. */
	if (start != reader->window_start &&
	    (syscall(SYS_write, reader->pipe_fds[1], start, sizeof(reader->window)) <= 0 ||
	     read(reader->pipe_fds[0], reader->window, sizeof(reader->window)) !=
		     sizeof(reader->window)))
		return false;
	reader->window_start = start;
	*word = reader->window[(address - start) / sizeof(*word)];
	return start != 0;
}

uint64_t self_stack_ip(const ucontext_t *context)
{
	return registers_of(context).ip;
}

uint32_t self_stack_walk(struct self_stack_reader *reader, const ucontext_t *context,
			 uint64_t *chain, uint32_t capacity)
{
	struct interrupted at = registers_of(context);
	uintptr_t frame = at.frame_pointer, lowest = at.stack_pointer, return_address;
	uint32_t count = 0;

	chain[count++] = (uint64_t)PERF_CONTEXT_USER;
	chain[count++] = at.ip;
	reader->window_start = 0;
	/* A frame holds the caller's frame pointer, which is higher, and the return address. */
	while (count < capacity && frame && frame >= lowest && frame % sizeof(frame) == 0) {
		lowest = frame + sizeof(frame);
		if (!read_word(reader, frame, &frame) ||
		    !read_word(reader, lowest, &return_address) || !return_address ||
		    return_address >= (uint64_t)PERF_CONTEXT_MAX)
			break;
		chain[count++] = without_signature(return_address);
	}
	return count;
}

/* Prints samples of itself, for any architecture, also under an emulator. A line holds the
 * registers in perf's order, and the stack. The last holds the signal trampoline and its code. */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <ucontext.h>

#define KEPT __attribute__((noinline, used)) static
#define SAMPLES 60
#define REGISTERS 34
#define STACK_MAX_BYTES 16384

static struct sample {
	unsigned long registers[REGISTERS];
	size_t stack_bytes;
	unsigned char stack[STACK_MAX_BYTES];
} samples[SAMPLES];
static volatile int taken, wanted;
static volatile unsigned long sink;
static uintptr_t stack_top, trampoline;

/* Returns the stack pointer. */
static uintptr_t copy_registers(const mcontext_t *context, unsigned long *to)
{
#if defined(__x86_64__)
	const int from[] = { REG_RAX, REG_RBX, REG_RCX, REG_RDX, REG_RSI,
			     REG_RDI, REG_RBP, REG_RSP, REG_RIP };
#elif defined(__i386__)
	const int from[] = { REG_EAX, REG_EBX, REG_ECX, REG_EDX, REG_ESI,
			     REG_EDI, REG_EBP, REG_ESP, REG_EIP };
#endif
#if defined(__x86_64__) || defined(__i386__)
	for (size_t i = 0; i < sizeof(from) / sizeof(*from); i++)
		to[i] = context->gregs[from[i]];
	return to[7];
#elif defined(__aarch64__)
	memcpy(to, context->regs, sizeof(context->regs));
	to[32] = context->pc;
	return to[31] = context->sp;
#elif defined(__arm__)
	memcpy(to, (const char *)context + 3 * sizeof(long), 16 * sizeof(long));
	return context->arm_sp;
#else
	memcpy(to, context->gregs, sizeof(context->gregs));
	to[33] = context->psw.addr;
	return to[15];
#endif
}

static void take_sample(int signal, siginfo_t *info, void *context)
{
	struct sample *sample = &samples[taken];
	uintptr_t sp;

	if (taken >= wanted || signal != info->si_signo)
		return;
	sp = copy_registers(&((ucontext_t *)context)->uc_mcontext, sample->registers);
	sample->stack_bytes = stack_top - sp < STACK_MAX_BYTES ? stack_top - sp : STACK_MAX_BYTES;
	memcpy(sample->stack, (void *)sp, sample->stack_bytes);
	taken++;
}

KEPT void leaf(void)
{
	for (int i = 0; i < 20; i++)
		sink++;
}

KEPT void middle(size_t size_bytes)
{
	volatile char *room = __builtin_alloca(size_bytes);

	room[0] = 1;
	leaf();
	sink += room[0];
}

KEPT void outer(void)
{
	for (wanted += SAMPLES / 2; taken < wanted;)
		middle(sink % 64 + 1);
}

KEPT void handler(int signal)
{
	trampoline = (uintptr_t)__builtin_return_address(0);
	outer();
	sink += signal;
}

static void print_bytes(const unsigned char *bytes, size_t size_bytes)
{
	while (size_bytes--)
		printf("%02x", *bytes++);
	putchar('\n');
}

int main(int argc, char **argv)
{
	const struct timeval period = { .tv_usec = 500 };
	struct sigaction action = { .sa_sigaction = take_sample,
				    .sa_flags = SA_SIGINFO | SA_RESTART };

	stack_top = (uintptr_t)argv;
	sigaction(SIGALRM, &action, NULL);
	/* With an argument, the handler gets the larger kind of signal frame. */
	action = (struct sigaction){ .sa_handler = handler, .sa_flags = argc > 1 ? SA_SIGINFO : 0 };
	sigaction(SIGUSR1, &action, NULL);
	setitimer(ITIMER_REAL, &(struct itimerval){ period, period }, NULL);
	outer();
	raise(SIGUSR1);
	for (int i = 0; i < SAMPLES; i++) {
		for (int number = 0; number < REGISTERS; number++)
			printf("%lx ", samples[i].registers[number]);
		print_bytes(samples[i].stack, samples[i].stack_bytes);
	}
	printf("%lx ", (unsigned long)trampoline);
	print_bytes((const unsigned char *)trampoline, 16);
	return 0;
}

/* Spends its time under a known stack, which the first argument selects. */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#define KEPT __attribute__((noinline, used)) static
#define RUN_CLOCKS (CLOCKS_PER_SEC / 12)
#define ROUNDS 100000

static volatile unsigned long sink;
static long amount;
static char other_stack[1 << 17];
static void (*volatile nowhere)(void);

/* Has a local, so that it sets up a frame pointer where those are asked for. */
KEPT void spin(void)
{
	volatile char local[256];

	for (int i = 0; i < ROUNDS; i++)
		sink += local[0] = 1;
}

KEPT void work(void)
{
	for (clock_t end = clock() + RUN_CLOCKS; clock() < end;)
		spin();
}

KEPT void recurse(long depth)
{
	if (depth > 1)
		recurse(depth - 1);
	else
		work();
	sink++;
}

KEPT void large_frame(void)
{
	char *room = __builtin_alloca(amount);

	memset(room, 1, amount);
	work();
	sink += ((volatile char *)room)[0];
}

KEPT void realigned(void)
{
	_Alignas(128) volatile char aligned[128];
	volatile char *room = __builtin_alloca(amount + 1);

	aligned[0] = room[0] = 1;
	work();
	sink += aligned[0];
}

/* Each caller brings its own leaf, so that a stack shows which caller it must have. */
KEPT void descend(int depth, void (*leaf)(void))
{
	volatile char room[1024];

	for (size_t i = 0; i < sizeof(room); i += 256)
		room[i] = 0;
	if (depth)
		descend(depth - 1, leaf);
	else
		leaf();
	sink += room[0];
}

KEPT void heavy_leaf(void)
{
	for (int i = 0; i < 3; i++)
		spin();
	sink += 3;
}

KEPT void light_leaf(void)
{
	spin();
	sink++;
}

KEPT void heavy(void)
{
	descend(amount, heavy_leaf);
	sink += 3;
}

KEPT void light(void)
{
	descend(amount, light_leaf);
	sink++;
}

KEPT void two_callers(void)
{
	for (clock_t end = clock() + 3 * RUN_CLOCKS; clock() < end;) {
		heavy();
		light();
	}
}

KEPT void handler(int signal)
{
	work();
	if (signal == SIGSEGV)
		_exit(0);
}

KEPT void interrupted(int signal, int flags)
{
	sigaltstack(&(stack_t){ .ss_sp = other_stack, .ss_size = sizeof(other_stack) }, NULL);
	sigaction(signal, &(struct sigaction){ .sa_handler = handler, .sa_flags = flags }, NULL);
	if (signal == SIGSEGV)
		nowhere();
	else
		raise(signal);
	sink++;
}

KEPT void read_clock(void)
{
	struct timespec now;

	for (clock_t end = clock() + RUN_CLOCKS; clock() < end;)
		for (int i = 0; i < ROUNDS / 10; i++)
			clock_gettime(CLOCK_MONOTONIC, &now);
}

KEPT void *thread_main(void *argument)
{
	large_frame();
	sink++;
	return argument;
}

KEPT void coroutine(void)
{
	work();
	sink++;
}

KEPT void switch_context(void)
{
	static ucontext_t ours, theirs;

	getcontext(&theirs);
	theirs.uc_stack = (stack_t){ .ss_sp = other_stack, .ss_size = sizeof(other_stack) };
	theirs.uc_link = &ours;
	makecontext(&theirs, coroutine, 0);
	swapcontext(&ours, &theirs);
}

int main(int argc, char **argv)
{
	const char *mode = argc > 1 ? argv[1] : "";
	pthread_t thread;

	amount = argc > 2 ? atol(argv[2]) : 16;
	if (!strcmp(mode, "recurse"))
		recurse(amount);
	else if (!strcmp(mode, "frame"))
		large_frame();
	else if (!strcmp(mode, "realigned"))
		realigned();
	else if (!strcmp(mode, "callers"))
		two_callers();
	else if (!strcmp(mode, "signal"))
		interrupted(SIGUSR1, 0);
	else if (!strcmp(mode, "altstack"))
		interrupted(SIGUSR1, SA_ONSTACK);
	else if (!strcmp(mode, "null"))
		interrupted(SIGSEGV, SA_SIGINFO);
	else if (!strcmp(mode, "vdso"))
		read_clock();
	else if (!strcmp(mode, "context"))
		switch_context();
	else if (pthread_create(&thread, NULL, thread_main, NULL) || pthread_join(thread, NULL))
		return 1;
	return !sink && !amount;
}

/* Takes every kind of branch, and then does what its first argument says. It is repeatable to the
 * instruction, so that a trace can be compared with another run. With -DLIBRARY=N it is a library.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef LIBRARY
#define LIBRARY 0
#endif
#define OPAQUE __attribute__((noinline, noipa))

OPAQUE int visit(int depth);

int visit(int depth)
{
	return depth < 2 ? depth : visit(depth - 1) ^ (visit(depth - 2) + LIBRARY);
}

#if !LIBRARY

enum {
	THREADS = 8,
	ROUNDS = 4
};

static volatile int sink;
static sigjmp_buf way_back;
static pthread_barrier_t meeting;
static long turns;

/* spin(n) runs 2n + 1 instructions. corners() has what compilers seldom emit: barriers, a block
 * longer than QEMU's, a jump to the next instruction, and T32 code across page boundaries. */
void spin(long count);
void corners(void);
#ifdef __aarch64__
__asm__(".text\n .type spin, %function\n spin: subs x0, x0, #1\n b.ne spin\n ret\n"
	".size spin, . - spin\n"
	".type corners, %function\n corners: isb\n dmb ish\n .rept 1100\n nop\n .endr\n"
	"adr x0, 1f\n br x0\n 1: b 2f\n 2: cbz x0, 3f\n 3: ret\n .size corners, . - corners");
#else
__asm__(".text\n .syntax unified\n .thumb\n"
	".type spin, %function\n spin: subs r0, #1\n bne spin\n bx lr\n .size spin, . - spin\n"
	".type corners, %function\n corners: push {r4, lr}\n isb\n dmb ish\n blx in_arm\n"
	"bl overhang\n"
	"movs r0, #0\n bl straddle\n movs r0, #1\n bl straddle\n b 1f\n 1: pop {r4, pc}\n"
	".size corners, . - corners\n"
	".balign 4096\n .skip 4082\n .type overhang, %function\n"
	"overhang: push {lr}\n bl straddle\n nop\n mov.w r0, #1\n mov.w r0, #2\n pop {pc}\n"
	".size overhang, . - overhang\n"
	".balign 4096\n .skip 4090\n .type straddle, %function\n"
	"straddle: cmp r0, #0\n itt eq\n moveq r0, #2\n bxeq lr\n bx lr\n"
	".size straddle, . - straddle\n"
	".arm\n .balign 4\n .type in_arm, %function\n in_arm: cmp r0, r0\n bxne lr\n svcne #0\n"
	".rept 1100\n addne r0, #1\n .endr\n sub pc, pc, #4\n bxeq lr\n .size in_arm, . - in_arm\n"
#ifdef __thumb__
	".thumb"
#endif
);
#endif

static int compare(const void *one, const void *other)
{
	return *(const int *)one - *(const int *)other;
}

OPAQUE static void choose(unsigned int number)
{
	switch (number % 7) {
	case 0:
		sink += 3;
		break;
	case 1:
		sink = visit(4);
		break;
	case 2:
		sink ^= 9;
		break;
	case 3:
		sink *= 5;
		break;
	case 4:
		spin(number % 40 + 1);
		break;
	default:
		sink = 0;
	}
}

OPAQUE static void wander(long rounds)
{
	unsigned int random = 1;

	while (rounds--) {
		random = random * 1103515245 + 12345;
		choose(random >> 16);
	}
}

OPAQUE static void tour(void)
{
	int numbers[40];

	for (int i = 0; i < 40; i++)
		numbers[i] = i * 37 % 41;
	qsort(numbers, 40, sizeof(*numbers), compare);
	sink = visit(12);
	corners();
	wander(100);
}

static void on_signal(int number)
{
	sink = visit(5);
	if (number == SIGUSR2)
		siglongjmp(way_back, 1);
}

static void take_signals(void)
{
	signal(SIGUSR1, on_signal);
	signal(SIGUSR2, on_signal);
	raise(SIGUSR1);
	if (!sigsetjmp(way_back, 1))
		raise(SIGUSR2);
}

static void load(const char *path)
{
	void *library = dlopen(path, RTLD_NOW);

	if (!library)
		abort();
	sink = ((int (*)(int))dlsym(library, "visit"))(6);
	dlclose(library);
}

static void split(void)
{
	pid_t child = fork();

	spin(child ? 100 : 300);
	if (!child)
		_exit(0);
	waitpid(child, NULL, 0);
}

/* Thread n, from 1, spins n times in each of its turns. */
static void *take_turns(void *number)
{
	void (*volatile call)(long) = spin;

	for (int round = 0; round < ROUNDS; round++) {
		pthread_barrier_wait(&meeting);
		for (long turn = 0; turn < turns / ROUNDS; turn++)
			call((long)number);
	}
	return NULL;
}

static void crowd(void)
{
	pthread_t threads[THREADS];

	pthread_barrier_init(&meeting, NULL, THREADS);
	for (long i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, take_turns, (void *)(i + 1));
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
}

OPAQUE static int faulty(volatile int *nowhere)
{
	sink = 1;
	return *nowhere; /* NOLINT(clang-analyzer-core.NullDereference): the fault to trace */
}

OPAQUE static void doomed(void (*call)(void))
{
	spin(2);
	if (call)
		sink = faulty(NULL);
	else
		call(); /* NOLINT(clang-analyzer-core.CallAndMessage): the other one */
	sink = 0;
}

int main(int argc, char **argv)
{
	const char *what = argc > 1 ? argv[1] : "";

	turns = argc > 2 ? atol(argv[2]) : 0;
	tour();
	if (!strcmp(what, "signals"))
		take_signals();
	if (!strcmp(what, "fork"))
		split();
	if (!strcmp(what, "threads"))
		crowd();
	if (!strcmp(what, "wander"))
		wander(turns);
	for (int i = 2; i < argc && !strcmp(what, "dlopen"); i++)
		load(argv[i]);
	if (!strcmp(what, "fault") || !strcmp(what, "null"))
		doomed(*what == 'f' ? tour : NULL);
	sink = visit(3);
	return 0;
}

#endif

/* A program for the emulator to run. Its first argument names what it does. */
#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define APART __attribute__((noinline, noclone))

enum {
	THREADS = 8,
	PAGE_BYTES = 4096,
};

static volatile long sink;
static volatile long *volatile nowhere;
static volatile sig_atomic_t alarms;
static sigjmp_buf escape;
static long rounds = 1000;
static char **rest;

APART static void leaf(long count)
{
	for (long i = 0; i < count; i++)
		sink = i;
}

APART static void middle(long count)
{
	leaf(count);
	sink = 1;
}

APART static void recurse(int depth) /* NOLINT(misc-no-recursion) */
{
	if (depth)
		recurse(depth - 1);
	else
		leaf(rounds);
	sink = 2;
}

static int compare(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

static int work(void)
{
	int numbers[64];

	for (int i = 0; i < 64; i++)
		numbers[i] = i * 37 % 64;
	qsort(numbers, 64, sizeof(*numbers), compare);
	middle(rounds);
	printf("%d %.2f\n", numbers[63], (double)sink / 3);
	return 7;
}

static int deep(void)
{
	recurse(300);
	return 0;
}

/* Several accesses that succeed share a block with the one that does not. */
APART static void stumble(void)
{
	sink = 1;
	sink = 2;
	*nowhere = 3;
	sink = 4;
	sink = 5;
}

static int crash(void)
{
	stumble();
	return 0;
}

static int trap(void)
{
	sink = 1;
	__builtin_trap();
}

APART static void leave(int signal)
{
	leaf(rounds);
	siglongjmp(escape, signal);
}

APART static int recover(void)
{
	signal(SIGSEGV, leave);
	for (volatile int i = 0; i < 3; i++) {
		if (!sigsetjmp(escape, 1))
			stumble();
	}
	middle(rounds);
	return 0;
}

APART static void on_alarm(int signal)
{
	leaf(rounds);
	alarms += signal == SIGALRM;
}

APART static int interrupted(void)
{
	const struct itimerval often = { { 0, 2000 }, { 0, 2000 } };

	signal(SIGALRM, on_alarm);
	setitimer(ITIMER_REAL, &often, NULL);
	while (alarms < 5)
		middle(3);
	signal(SIGALRM, SIG_IGN);
	return 0;
}

static pthread_barrier_t named;

static void *in_thread(void *index)
{
	pthread_barrier_wait(&named);
	middle(rounds * (long)index);
	return NULL;
}

static int threads(void)
{
	pthread_t all[THREADS];
	char name[16];

	pthread_barrier_init(&named, NULL, THREADS + 1);
	for (long i = 0; i < THREADS; i++) {
		pthread_create(&all[i], NULL, in_thread, (void *)(i + 1));
		snprintf(name, sizeof(name), "worker%ld", i + 1);
		pthread_setname_np(all[i], name);
	}
	pthread_barrier_wait(&named);
	for (int i = 0; i < THREADS; i++)
		pthread_join(all[i], NULL);
	return 0;
}

APART static int forks(void)
{
	for (int i = 1; i <= 3; i++) {
		if (!fork()) {
			prctl(PR_SET_NAME, "child");
			middle(rounds);
			_exit(0);
		}
	}
	while (wait(NULL) > 0)
		continue;
	return 0;
}

/* Each library is likely to be mapped where the one before it was. */
static int libraries(void)
{
	for (char **path = rest; *path; path++) {
		void *library = dlopen(*path, RTLD_NOW);
		void (*spin)(long) = library ? dlsym(library, "spin") : NULL;

		if (!spin)
			return 1;
		spin(rounds);
		dlclose(library);
	}
	return 0;
}

/* Runs ever more no-ops at one address. */
static int generate(void)
{
#if defined(__aarch64__)
	const unsigned int nothing = 0xd503201f, back = 0xd65f03c0;
#elif defined(__arm__)
	const unsigned int nothing = 0xe1a00000, back = 0xe12fff1e;
#else
	const unsigned int nothing = 0x47000000, back = 0x07fe0707;
#endif
	unsigned int *code = mmap(NULL, PAGE_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC,
				  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	for (int length = 0; length < 10; length++) {
		for (int i = 0; i <= length; i++)
			code[i] = i < length ? nothing : back;
		__builtin___clear_cache((char *)code, (char *)code + PAGE_BYTES);
		((void (*)(void))code)();
	}
	return 0;
}

static int execute(void)
{
	execv(rest[0], rest);
	return 9;
}

/* Says that it runs, waits for its input to end, and then has much left to do. */
static int linger(void)
{
	puts("started");
	fflush(stdout);
	while (getchar() != EOF)
		continue;
	middle(rounds);
	puts("finished");
	return 0;
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		int (*run)(void);
	} modes[] = {
		{ "work", work },	{ "deep", deep },	  { "crash", crash },
		{ "trap", trap },	{ "recover", recover },	  { "interrupted", interrupted },
		{ "threads", threads }, { "forks", forks },	  { "libraries", libraries },
		{ "execute", execute }, { "generate", generate }, { "linger", linger },
	};

	if (argc > 2) {
		rounds = strtol(argv[2], NULL, 10);
		rest = argv + 3;
	}
	for (size_t i = 0; argc > 1 && i < sizeof(modes) / sizeof(*modes); i++) {
		if (!strcmp(argv[1], modes[i].name))
			exit(modes[i].run());
	}
	return 2;
}

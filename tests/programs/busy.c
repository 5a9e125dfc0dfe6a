/* Usage: busy spin MS | threads COUNT MS | children COUNT MS | faults COUNT | calls COUNT | forever
 * MS is CPU time, so that the number of samples does not depend on the machine's load. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define KEEP __attribute__((noinline, used))

enum {
	THREADS_MAX = 1000
};

volatile long watched;
static volatile long sink;
static pthread_barrier_t start_line;
static long duration_ms;

static long cpu_time_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

KEEP static void inner(void)
{
	for (int i = 0; i < 200000; i++)
		sink = i;
}

KEEP static void outer(void)
{
	for (long end_ms = cpu_time_ms() + duration_ms; cpu_time_ms() < end_ms;)
		inner();
}

static void touch_pages(long count)
{
	size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE), size_bytes = count * page_bytes;
	volatile char *pages =
		mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise((void *)pages, size_bytes, MADV_NOHUGEPAGE);
	for (size_t at = 0; at < size_bytes; at += page_bytes)
		pages[at] = 1;
}

static void *run_thread(void *unused)
{
	pthread_barrier_wait(&start_line);
	outer();
	return unused;
}

static void run_threads(long count)
{
	static pthread_t threads[THREADS_MAX];

	pthread_barrier_init(&start_line, NULL, count);
	for (long i = 0; i < count; i++) {
		if (i == THREADS_MAX || pthread_create(&threads[i], NULL, run_thread, NULL))
			exit(1);
	}
	for (long i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
}

static void run_children(long count)
{
	for (long i = 0; i < count; i++) {
		if (!fork()) {
			outer();
			_exit(0);
		}
	}
	while (wait(NULL) > 0)
		continue;
}

/* Prints its process ID after each stretch of work, until nobody reads that. */
static void run_forever(void)
{
	duration_ms = 50;
	do
		outer();
	while (printf("%d\n", getpid()) > 0 && !fflush(stdout));
}

int main(int argc, char **argv)
{
	const char *mode = argc > 1 ? argv[1] : "";
	long count = argc > 2 ? strtol(argv[2], NULL, 10) : 0;

	duration_ms = strtol(argv[argc - 1], NULL, 10);
	if (!strcmp(mode, "threads"))
		run_threads(count);
	else if (!strcmp(mode, "children"))
		run_children(count);
	else if (!strcmp(mode, "faults"))
		touch_pages(count);
	else if (!strcmp(mode, "forever"))
		run_forever();
	else if (!strcmp(mode, "spin"))
		outer();
	for (long i = 0; !strcmp(mode, "calls") && i < count; i++)
		watched = getppid();
	return 0;
}

/* Usage: crowd THREADS MS | crowd forks COUNT
 * The first form starts threads and prints "ready". At a line on standard input, each thread uses
 * so much CPU time, half of them in threads that start only then. It prints the total, in ns.
 * The second form forks so many times, now and then to run /bin/true, and prints "ready". It
 * repeats that for each line of input. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
	THREADS_MAX = 1000
};

static pthread_barrier_t start_line;
static long long duration_ns;

static long long cpu_time_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

__attribute__((noinline)) static void *toil(void *unused)
{
	long long end_ns = cpu_time_ns(CLOCK_THREAD_CPUTIME_ID) + duration_ns;

	while (cpu_time_ns(CLOCK_THREAD_CPUTIME_ID) < end_ns) {
		for (volatile int i = 0; i < 50000; i++)
			continue;
	}
	return unused;
}

static void *run_thread(void *delegates)
{
	pthread_t late;

	pthread_setname_np(pthread_self(), "toiler");
	pthread_barrier_wait(&start_line);
	pthread_barrier_wait(&start_line);
	if (!delegates || pthread_create(&late, NULL, toil, NULL))
		return toil(NULL);
	pthread_join(late, NULL);
	return NULL;
}

static int wait_for_line(void)
{
	char line[16];

	puts("ready");
	fflush(stdout);
	return fgets(line, sizeof(line), stdin) != NULL;
}

static void run_forks(long count)
{
	for (long i = 0; i < count; i++) {
		if (!fork())
			_exit(i % 8 ? 0 : execl("/bin/true", "true", NULL));
		wait(NULL);
	}
}

int main(int argc, char **argv)
{
	static pthread_t threads[THREADS_MAX];
	long count;

	if (argc != 3)
		return 2;
	if (!strcmp(argv[1], "forks")) {
		do
			run_forks(strtol(argv[2], NULL, 10));
		while (wait_for_line());
		return 0;
	}
	count = strtol(argv[1], NULL, 10);
	duration_ns = (long long)(strtod(argv[2], NULL) * 1e6);
	pthread_barrier_init(&start_line, NULL, count + 1);
	for (long i = 0; i < count; i++) {
		if (i == THREADS_MAX ||
		    pthread_create(&threads[i], NULL, run_thread, i % 2 ? threads : NULL))
			return 1;
	}
	pthread_barrier_wait(&start_line);
	wait_for_line();
	pthread_barrier_wait(&start_line);
	for (long i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	printf("%lld\n", cpu_time_ns(CLOCK_PROCESS_CPUTIME_ID));
	return 0;
}

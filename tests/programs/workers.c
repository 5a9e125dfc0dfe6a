/* Threads that each cause a known number of page faults and naps.
 *
 *     workers THREADS PAGES NAPS [wait]
 *
 * With "wait", it prints a line when the threads exist, works after reading a line, prints another
 * when the work is done, and ends with its input.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

static pthread_barrier_t step;
static long pages, naps;

static void *work(void *unused)
{
	size_t page_bytes = getpagesize(), size_bytes = (pages + 1) * page_bytes;
	volatile char *memory =
		mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise((void *)memory, size_bytes, MADV_NOHUGEPAGE);
	prctl(PR_SET_NAME, "=a,\"b\033)");
	pthread_barrier_wait(&step);
	pthread_barrier_wait(&step);
	for (long i = 0; i < pages; i++)
		memory[i * page_bytes] = 1;
	for (long i = 0; i < naps; i++)
		usleep(1000);
	pthread_barrier_wait(&step);
	pause();
	return unused;
}

static void exchange_lines(void)
{
	char line[16];

	puts("ready");
	fflush(stdout);
	if (!fgets(line, sizeof(line), stdin))
		exit(0);
}

int main(int argc, char **argv)
{
	long count = strtol(argv[1], NULL, 10);
	pthread_attr_t small;
	pthread_t thread;

	pages = strtol(argv[2], NULL, 10);
	naps = strtol(argv[3], NULL, 10);
	pthread_barrier_init(&step, NULL, count + 1);
	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, 256 << 10);
	for (long i = 0; i < count; i++) {
		if (pthread_create(&thread, &small, work, NULL))
			return 1;
	}
	pthread_barrier_wait(&step);
	if (argc > 4)
		exchange_lines();
	pthread_barrier_wait(&step);
	pthread_barrier_wait(&step);
	if (argc > 4)
		exchange_lines();
	return 0;
}

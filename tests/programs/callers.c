/* Spends three parts of its time in work() under heavy() and one under light(), in one thread,
 * and then one more part in a second thread called "second". */
#include <pthread.h>
#include <sys/prctl.h>
#include <time.h>

#define KEEP_APART __attribute__((noinline))

enum {
	PART_NS = 40 * 1000 * 1000
};

static volatile long sink;

static inline __attribute__((always_inline)) void spin(void)
{
	for (int i = 0; i < 100000; i++)
		sink += i;
}

static long thread_time_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000000000 + now.tv_nsec;
}

static KEEP_APART void work(long parts)
{
	for (long end = thread_time_ns() + parts * PART_NS; thread_time_ns() < end;)
		spin();
}

static KEEP_APART void heavy(void)
{
	work(3);
	sink++;
}

static KEEP_APART void light(void)
{
	work(1);
	sink--;
}

static void *second(void *name)
{
	prctl(PR_SET_NAME, name);
	work(1);
	return NULL;
}

int main(int argc, char **argv)
{
	char name[] = "second";
	pthread_t thread;

	heavy();
	light();
	return pthread_create(&thread, NULL, second, argc > 1 ? argv[1] : name) ||
	       pthread_join(thread, NULL);
}

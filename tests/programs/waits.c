/* Computes for 200 ms, sleeps once for 600 ms, sleeps 100 times for 2 ms, and waits 400 ms for a
 * lock. Prints how long each really took, in nanoseconds. */
#include <pthread.h>
#include <stdio.h>
#include <time.h>

#define KEEP_APART __attribute__((noinline))
#define MS 1000000L

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t taken;
static volatile long sink;

static long now_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000 * MS + now.tv_nsec;
}

static KEEP_APART void compute(void)
{
	for (long end = now_ns(CLOCK_THREAD_CPUTIME_ID) + 200 * MS;
	     now_ns(CLOCK_THREAD_CPUTIME_ID) < end;) {
		for (int i = 0; i < 200000; i++)
			sink += i;
	}
}

static KEEP_APART void long_sleep(void)
{
	nanosleep(&(struct timespec){ .tv_nsec = 600 * MS }, NULL);
	sink++;
}

static KEEP_APART void short_sleeps(void)
{
	for (int i = 0; i < 100; i++)
		nanosleep(&(struct timespec){ .tv_nsec = 2 * MS }, NULL);
}

static KEEP_APART void wait_for_lock(void)
{
	pthread_mutex_lock(&lock);
	pthread_mutex_unlock(&lock);
	sink--;
}

static void *hold_lock(void *unused)
{
	pthread_mutex_lock(&lock);
	pthread_barrier_wait(&taken);
	nanosleep(&(struct timespec){ .tv_nsec = 400 * MS }, NULL);
	pthread_mutex_unlock(&lock);
	return unused;
}

static KEEP_APART void timed(const char *name, void (*phase)(void))
{
	long start_ns = now_ns(CLOCK_MONOTONIC);

	phase();
	printf("%s %ld\n", name, now_ns(CLOCK_MONOTONIC) - start_ns);
}

int main(void)
{
	pthread_t holder;

	timed("compute", compute);
	timed("long_sleep", long_sleep);
	timed("short_sleeps", short_sleeps);
	pthread_barrier_init(&taken, NULL, 2);
	if (pthread_create(&holder, NULL, hold_lock, NULL))
		return 1;
	pthread_barrier_wait(&taken);
	timed("wait_for_lock", wait_for_lock);
	return pthread_join(holder, NULL);
}
